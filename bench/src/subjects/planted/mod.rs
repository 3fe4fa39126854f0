//! Small programs with a fault put in.

mod bank;
mod kv;
mod lock;
mod lru;
mod ring;
mod stack;

pub const FAULTS: &[crate::subject::Entry] =
    &[kv::ENTRY, stack::ENTRY, ring::ENTRY, lock::ENTRY, lru::ENTRY, bank::ENTRY];
