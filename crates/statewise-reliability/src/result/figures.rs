//! Decides which figures the counts can bear, and works them out.

use super::{Completion, KindRecord, LifeRecord, Reliability};
use crate::Interval;
use crate::stats::{
    Bernoulli, Count, combined_bound, combined_bound_at_any_stop, median, mttf, risk_at_any_stop,
};
use statewise_engine::Verdict;

/// The figures of a life test, in trials.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Life {
    /// The mean time to failure, which takes the trials to be independent.
    pub mttf: Interval,
    /// The median length of a run, which takes only the runs to be independent.
    pub median: Interval,
}

/// What a figure can rest on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Basis {
    /// The trials ended by a rule that was fixed beforehand, and for which exact limits are known.
    Planned,
    /// They ended at some other point, so only limits that hold at every point will do.
    AnyStop,
    Nothing,
}

impl Reliability {
    /// With a target, it passes only if the target is shown. Without one, it passes only if every
    /// planned trial ran and passed. Otherwise it has failed if a failure replays.
    pub fn verdict(&self) -> Verdict {
        let is_whole = self.completion == Completion::Complete && self.basis() != Basis::Nothing;
        let is_clean = self.failed_trials() + self.unfinished_trials() == 0;
        if self.is_target_shown().unwrap_or(is_whole && is_clean) {
            Verdict::Passed
        } else if self.groups.iter().any(|group| group.is_confirmed) {
            Verdict::Failed
        } else {
            Verdict::Inconclusive
        }
    }

    /// The one-sided bound on the share of sequences that fail. There is none if the run was cut
    /// short, a shard is missing, or the trials do not look independent.
    pub fn upper_bound(&self) -> Option<f64> {
        (self.basis() == Basis::Planned).then(|| self.bound_of(&self.counts()))
    }

    /// For a run that was cut short, a wider bound that holds wherever trials are stopped.
    pub fn bound_so_far(&self) -> Option<f64> {
        (self.basis() == Basis::AnyStop).then(|| {
            let mut counts = self.counts();
            // The rule looks only at the total of the failures.
            counts[0].failures += self.stray_failures;
            let (shares, counts) = self.strata(&counts);
            combined_bound_at_any_stop(&shares, &counts, self.risk())
        })
    }

    /// The bound from the same trials under [`other_shares`](crate::Settings::other_shares).
    pub fn other_shares_bound(&self) -> Option<f64> {
        self.bound_with(self.other_shares.as_ref()?)
    }

    /// A bound that holds under all shares at once.
    pub fn worst_case_bound(&self) -> Option<f64> {
        self.kinds.iter().filter_map(|kind| self.bound_of_kind(kind)).reduce(f64::max)
    }

    /// The trials at each checkpoint, with the bound had the run been planned to end there. It is
    /// for drawing: only the last is a claim, and without that there are none.
    pub fn history(&self) -> impl Iterator<Item = (u64, Option<f64>)> {
        let has_bounds = self.basis() == Basis::Planned;
        self.history.iter().map(move |counts| {
            let trials = counts.iter().map(|count| count.trials).sum();
            (trials, has_bounds.then(|| self.bound_of(counts)))
        })
    }

    /// The figures of a life test, unless its trials can bear none.
    pub fn life(&self) -> Option<Life> {
        let life = self.life.as_ref()?;
        let mut count: Count = self.counts().into_iter().sum();
        let mttf = match self.basis() {
            Basis::Planned => mttf(count, life.has_every_run(), self.risk()),
            Basis::AnyStop => {
                let risk = risk_at_any_stop(self.risk(), count.failures);
                let counted = mttf(count, false, risk);
                count.failures += self.stray_failures;
                Interval { lower: mttf(count, false, risk).lower, ..counted }
            }
            Basis::Nothing => return None,
        };
        Some(Life { mttf, median: median(&life.finished, &life.censored, life.runs, self.risk()) })
    }

    pub(super) fn is_target_shown(&self) -> Option<bool> {
        // Where the trials needed are exactly enough, the bound is the target but for rounding.
        let target = self.terms.failure_rate? * (1.0 + 1e-12);
        Some(self.upper_bound().is_some_and(|bound| bound <= target))
    }

    pub(super) fn basis(&self) -> Basis {
        let is_merged = self.shards.len() > 1;
        let is_censored = self.life.as_ref().is_some_and(|life| !life.has_every_run());
        match self.completion {
            _ if self.trials() == 0 || self.bernoulli() > Bernoulli::Plausible => Basis::Nothing,
            // A shard may be missing, or cut short, because of what it met.
            _ if self.lacks_shards => Basis::Nothing,
            Completion::Complete if is_merged && is_censored => Basis::AnyStop,
            Completion::Complete => Basis::Planned,
            Completion::Time | Completion::Interrupted if !is_merged => Basis::AnyStop,
            _ => Basis::Nothing,
        }
    }

    pub(super) fn bernoulli(&self) -> Bernoulli {
        self.kinds.iter().map(|kind| kind.bernoulli).max().unwrap_or_default()
    }

    fn risk(&self) -> f64 {
        1.0 - self.terms.confidence
    }

    /// Where kinds are drawn by share, all trials are alike and make up one stratum.
    fn strata(&self, counts: &[Count]) -> (Vec<f64>, Vec<Count>) {
        match self.life {
            Some(_) => (vec![1.0], vec![counts.iter().copied().sum()]),
            None => (self.kinds.iter().map(|kind| kind.share).collect(), counts.to_vec()),
        }
    }

    /// The bound, had the run been planned to end at these counts by kind.
    fn bound_of(&self, counts: &[Count]) -> f64 {
        let (shares, mut counts) = self.strata(counts);
        let is_last = |life: &LifeRecord| life.runs > 0 && counts[0].failures == life.runs;
        if self.life.as_ref().is_some_and(is_last) {
            counts[0] = counts[0].before_last_failure();
        }
        combined_bound(&shares, &counts, self.risk())
    }

    fn bound_with(&self, shares: &[f64]) -> Option<f64> {
        (self.basis() == Basis::Planned && self.life.is_none())
            .then(|| combined_bound(shares, &self.counts(), self.risk()))
    }

    pub(super) fn bound_with_equal_shares(&self) -> Option<f64> {
        self.bound_with(&vec![(self.kinds.len() as f64).recip(); self.kinds.len()])
    }

    pub(super) fn bound_of_kind(&self, kind: &KindRecord) -> Option<f64> {
        let count = kind.count();
        match self.life {
            _ if self.kinds.len() == 1 => self.upper_bound(),
            _ if self.basis() != Basis::Planned => None,
            // How many trials a kind gets in a life test depends on the failures.
            Some(_) => Some(count.upper_limit(risk_at_any_stop(self.risk(), count.failures))),
            None => Some(count.upper_limit(self.risk())),
        }
    }
}
