//! The counts of a run. Every figure is worked out from them, so merging shards only adds them up.

mod figures;
mod json;
mod merge;
mod read;
mod text;

pub use figures::Life;

use crate::stats::{Bernoulli, Count};

/// Bounds the memory if every failure looks new. Those beyond it are counted, and not grouped.
pub(crate) const MOST_GROUPS: usize = 256;

/// The most runs of a life test. Each one's length is kept, and the median takes longer with more.
pub(crate) const MOST_RUNS: u64 = 100_000_000;

/// What trials have established. Its text is a report for people, without the failing sequences.
#[derive(Clone, Debug, PartialEq)]
pub struct Reliability {
    pub(crate) terms: Terms,
    /// The indices of the shards that were counted.
    pub(crate) shards: Vec<u64>,
    /// Whether this is a merge that does not have each shard exactly once.
    pub(crate) lacks_shards: bool,
    pub(crate) completion: Completion,
    pub(crate) kinds: Vec<KindRecord>,
    /// By kind, the shares under which the bound is also given.
    pub(crate) other_shares: Option<Vec<f64>>,
    /// Failures of trials that were not counted, because an earlier one was cut short.
    pub(crate) stray_failures: u64,
    /// Operations that never ran, as the profile gives them no weight.
    pub(crate) without_weight: Vec<String>,
    /// Operations that never ran, although it does.
    pub(crate) never_drawn: Vec<String>,
    /// The commonest first.
    pub(crate) groups: Vec<Group>,
    /// The counts by kind, at checkpoints and at the end.
    pub(crate) history: Vec<Vec<Count>>,
    pub(crate) life: Option<LifeRecord>,
}

/// What was fixed before the first trial. Shards of one run agree on it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Terms {
    /// A hash of the profile.
    pub profile: String,
    pub seed: u64,
    pub confidence: f64,
    pub failure_rate: Option<f64>,
    pub planned_trials: u64,
    pub life_test: Option<u64>,
    pub stress: Option<f64>,
    pub shard_count: u64,
}

/// Why the trials ended. Of several reasons, the one listed last here counts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Completion {
    Complete,
    Time,
    /// They would take about this many seconds.
    OutOfReach(u64),
    Broken(String),
    Interrupted,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct KindRecord {
    pub name: String,
    pub share: f64,
    pub trials: u64,
    pub failures: u64,
    pub dead_ends: u64,
    /// Trials that did not reach their ending state.
    pub endless: u64,
    /// Trials in which some of the profile's argument values could not be used.
    pub narrowed: u64,
    pub steps: u64,
    pub bernoulli: Bernoulli,
}

impl KindRecord {
    /// An unfinished trial might have failed, so it counts as if it had.
    fn count(&self) -> Count {
        Count { trials: self.trials, failures: self.failures + self.dead_ends + self.endless }
    }
}

/// What makes two failures the same.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cause {
    pub check: String,
    pub op: Option<String>,
    pub state: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Group {
    pub cause: Cause,
    /// By kind.
    pub counts: Vec<u64>,
    pub is_confirmed: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct LifeRecord {
    /// The runs that were asked for.
    pub runs: u64,
    /// The lengths of those that ended in a failure.
    pub finished: Vec<u64>,
    /// The lengths of those that were stopped first.
    pub censored: Vec<u64>,
}

impl LifeRecord {
    pub(crate) fn has_every_run(&self) -> bool {
        self.finished.len() as u64 == self.runs
    }
}

impl Reliability {
    /// The trials that ran to their end and were counted.
    pub fn trials(&self) -> u64 {
        self.kinds.iter().map(|kind| kind.trials).sum()
    }

    /// The trials that failed, whether or not their failure replays.
    pub fn failed_trials(&self) -> u64 {
        self.kinds.iter().map(|kind| kind.failures).sum::<u64>() + self.stray_failures
    }

    /// The trials that met a dead end or never reached their ending state. They count against the
    /// bound.
    pub fn unfinished_trials(&self) -> u64 {
        self.kinds.iter().map(|kind| kind.dead_ends + kind.endless).sum()
    }

    /// The failure rate that was to be shown, if any.
    pub fn target(&self) -> Option<f64> {
        self.terms.failure_rate
    }

    /// Whether the trials followed the profile, and not its extremes.
    pub fn describes_real_use(&self) -> bool {
        self.terms.stress.is_none()
    }

    /// In a life test, the trials of each run that ended in a failure.
    pub fn run_lengths(&self) -> &[u64] {
        self.life.as_ref().map_or(&[], |life| &life.finished)
    }

    /// The trials of each run that was stopped first.
    pub fn censored_lengths(&self) -> &[u64] {
        self.life.as_ref().map_or(&[], |life| &life.censored)
    }

    pub(crate) fn steps(&self) -> u64 {
        self.kinds.iter().map(|kind| kind.steps).sum()
    }

    pub(crate) fn counts(&self) -> Vec<Count> {
        self.kinds.iter().map(KindRecord::count).collect()
    }

    /// The group of `cause`, which is begun if there is room.
    pub(crate) fn group_of(&mut self, cause: &Cause) -> Option<&mut Group> {
        let known = self.groups.iter().position(|group| group.cause == *cause);
        let index = known.unwrap_or(self.groups.len());
        if known.is_none() && index < MOST_GROUPS {
            let counts = vec![0; self.kinds.len()];
            self.groups.push(Group { cause: cause.clone(), counts, is_confirmed: false });
        }
        self.groups.get_mut(index)
    }

    pub(crate) fn rank_groups(&mut self) {
        let mut groups = std::mem::take(&mut self.groups);
        groups.sort_by(|a, b| self.rate_of(b).total_cmp(&self.rate_of(a)));
        self.groups = groups;
    }

    /// The estimated share of real sequences that meet the failures of `group`.
    fn rate_of(&self, group: &Group) -> f64 {
        let part = |(kind, count): (&KindRecord, &u64)| {
            kind.share * *count as f64 / kind.trials.max(*count).max(1) as f64
        };
        self.kinds.iter().zip(&group.counts).map(part).sum()
    }
}
