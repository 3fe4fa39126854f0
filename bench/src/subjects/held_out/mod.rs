//! Invented faults that show whether tuning is general. Do not read them while tuning.

mod batches;
mod editor;
mod encoder;
mod members;
mod outline;
mod settings;
mod spool;
mod updater;

pub const FAULTS: &[crate::subject::Entry] = &[
    batches::ENTRY,
    updater::ENTRY,
    spool::ENTRY,
    editor::ENTRY,
    members::ENTRY,
    settings::ENTRY,
    outline::ENTRY,
    encoder::ENTRY,
];
