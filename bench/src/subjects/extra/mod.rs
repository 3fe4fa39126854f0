//! Invented faults of shapes that the planted and real ones lack.

mod arena;
mod deque;
mod grid;
mod journal;
mod leaderboard;
mod mail;
mod register;
mod trie;

pub const FAULTS: &[crate::subject::Entry] = &[
    grid::ENTRY,
    mail::ENTRY,
    journal::ENTRY,
    leaderboard::ENTRY,
    deque::ENTRY,
    trie::ENTRY,
    arena::ENTRY,
    register::ENTRY,
];
