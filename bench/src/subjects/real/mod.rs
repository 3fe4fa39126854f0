//! Faults in published versions of packages, tested as by a user who does not know them.

mod hashlink;
mod im_range;
mod im_rc;
mod im_remove;
mod imbl;
mod petgraph;
mod priority_queue;
mod rangemap;
mod redb_commit;
mod redb_range;
mod roaring;

pub const FAULTS: &[crate::subject::Entry] = &[
    im_range::ENTRY,
    im_remove::ENTRY,
    im_rc::ENTRY,
    imbl::ENTRY,
    priority_queue::ENTRY,
    rangemap::ENTRY,
    roaring::ENTRY,
    petgraph::ENTRY,
    redb_commit::ENTRY,
    redb_range::ENTRY,
    hashlink::ENTRY,
];
