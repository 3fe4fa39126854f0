//! The testers and their settings.

mod chaos;
mod hegel;
mod proptest;
pub mod statewise;

use crate::{meter, subject::Subject, worker::Task};
use std::panic::catch_unwind;

/// The length limit of the peers' long settings.
const LONG_SEQUENCE: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Tester {
    Statewise,
    StatewiseNoMeasures,
    Proptest,
    ProptestLong,
    Hegel,
    HegelLong,
    Chaos,
    ChaosLong,
}

#[derive(Clone, Copy)]
enum Length {
    Default,
    Long,
}

/// Each peer, with its two settings.
pub const PEERS: [(&str, [Tester; 2]); 3] = [
    ("proptest-state-machine", [Tester::Proptest, Tester::ProptestLong]),
    ("hegeltest", [Tester::Hegel, Tester::HegelLong]),
    ("chaos_theory", [Tester::Chaos, Tester::ChaosLong]),
];

impl Tester {
    pub fn is_peer(self) -> bool {
        !matches!(self, Self::Statewise | Self::StatewiseNoMeasures)
    }
}

/// Returns the shrunk length, if the tester found a failure.
pub fn test<S: Subject>(task: &Task) -> Option<u64> {
    let (check, length): (fn(u64, Length), _) = match task.tester {
        Tester::Proptest => (proptest::check::<S>, Length::Default),
        Tester::ProptestLong => (proptest::check::<S>, Length::Long),
        Tester::Hegel => (hegel::check::<S>, Length::Default),
        Tester::HegelLong => (hegel::check::<S>, Length::Long),
        Tester::Chaos => (chaos::check::<S>, Length::Default),
        Tester::ChaosLong => (chaos::check::<S>, Length::Long),
        Tester::Statewise | Tester::StatewiseNoMeasures => return S::run_statewise(task),
    };
    Some(repeat_until_failure(check, length, task.seed))
}

/// Repeats a peer's test, with its default number of cases and a new seed each time. The meter
/// ends the process if the budget runs out first.
///
/// The peer is credited with the shortest failing sequence that it ran, which is never longer
/// than the one it reports, and exists even when its shrinking is cut short.
fn repeat_until_failure(check: fn(u64, Length), length: Length, seed: u64) -> u64 {
    meter::limit_shrinking();
    let mut round = 0;
    while catch_unwind(|| check(round_seed(seed, round), length)).is_ok() {
        round += 1;
    }
    meter::shortest_failure().expect("the peer stopped, but no step had failed")
}

/// chaos_theory numbers its cases upwards from the seed, so near seeds would share their cases.
fn round_seed(seed: u64, round: u64) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::default().hash_one((seed, round))
}
