//! The programs under test, a file each.

mod counter;
mod extra;
mod held_out;
mod microwave;
mod planted;
mod real;
mod recency_list;

use crate::{Result, subject::Entry};

/// A subject without a fault, for measuring the testers themselves.
pub const CORRECT: &Entry = &counter::ENTRY;

/// Only the comparison of strategies uses these.
pub const MICROWAVE: &[Entry] = microwave::FAULTS;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Group {
    /// Small programs with a fault put in
    Planted,
    /// Faults in published versions of packages
    Real,
    /// Faults of further shapes
    Extra,
    /// Faults not to be read while tuning, which show whether the tuning is general
    HeldOut,
}

pub fn faults() -> impl Iterator<Item = (Group, &'static Entry)> {
    let groups = [
        (Group::Planted, planted::FAULTS),
        (Group::Real, real::FAULTS),
        (Group::Extra, extra::FAULTS),
        (Group::HeldOut, held_out::FAULTS),
    ];
    groups.into_iter().flat_map(|(group, faults)| faults.iter().map(move |fault| (group, fault)))
}

pub fn named(name: &str) -> Result<&'static Entry> {
    let mut all = faults().map(|(_, fault)| fault).chain(MICROWAVE).chain([CORRECT]);
    all.find(|subject| subject.name == name)
        .ok_or_else(|| format!("no subject is named {name}").into())
}
