//! Checks that failures fall among the trials as they would by chance.
//!
//! Given their number, independent failures are equally likely at any set of places. Both tests are
//! against that, so they need no failure rate.

use super::binomial::Count;
use super::tails::{hypergeometric_tail, ln_choose};

/// The chance, over a whole run, that independent trials are called dependent.
pub(crate) const BERNOULLI_LEVEL: f64 = 0.001;

/// With fewer failures or passes than this, finding nothing says next to nothing.
const FEWEST_TO_TEST: u64 = 10;

/// What the check found. Of several findings, the one listed last here counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Bernoulli {
    #[default]
    Untested,
    Plausible,
    /// Failures come closer together, or more regularly, than by chance.
    Clustering,
    /// The failure rate changes as the trials go on.
    Drift,
}

/// Whether to keep the counts after this many trials: eight times in each doubling.
#[inline]
pub(crate) fn is_checkpoint(trials: u64) -> bool {
    trials.trailing_zeros() + 3 >= trials.max(1).ilog2()
}

/// Where the failures of one kind of use fell, in a few hundred numbers at most.
#[derive(Clone, Default)]
pub(crate) struct FailureOrder {
    count: Count,
    checkpoints: Vec<Count>,
    last_failure: Option<u64>,
    /// Entry i counts neighbouring failures between which the number of passes has i bits.
    gaps: Vec<u64>,
}

impl FailureOrder {
    #[inline]
    pub(crate) fn record(&mut self, failed: bool) {
        self.count.trials += 1;
        if failed {
            self.count.failures += 1;
            if let Some(last) = self.last_failure.replace(self.count.trials) {
                let bits = (u64::BITS - (self.count.trials - last - 1).leading_zeros()) as usize;
                self.gaps.resize(self.gaps.len().max(bits + 1), 0);
                self.gaps[bits] += 1;
            }
        }
        if is_checkpoint(self.count.trials) {
            self.checkpoints.push(self.count);
        }
    }

    /// Independent trials give `Drift` or `Clustering` with a chance of at most `level`.
    pub(crate) fn check(&self, level: f64) -> Bernoulli {
        let Count { trials, failures } = self.count;
        if failures == 0 || failures == trials {
            Bernoulli::Untested
        } else if is_any_unlikely(self.drift_tails(), level / 2.0) {
            Bernoulli::Drift
        } else if is_any_unlikely(self.gap_tails(), level / 2.0) {
            Bernoulli::Clustering
        } else if failures.min(trials - failures) < FEWEST_TO_TEST {
            Bernoulli::Untested
        } else {
            Bernoulli::Plausible
        }
    }

    /// Fisher's exact test of the trials before each checkpoint against those after it.
    fn drift_tails(&self) -> Vec<f64> {
        let Count { trials, failures } = self.count;
        let tail =
            |early: &Count| hypergeometric_tail(trials, failures, early.trials, early.failures);
        self.checkpoints.iter().map(tail).collect()
    }

    /// For each power of 2, how unlikely it is that so many gaps, or so few, are shorter.
    fn gap_tails(&self) -> Vec<f64> {
        let Count { trials, failures } = self.count;
        let tail = |bits: u32| {
            let short: u64 = self.gaps.iter().take(bits as usize + 1).sum();
            let ln_long = ln_choose(trials - (1 << bits), failures) - ln_choose(trials, failures);
            chernoff_tail(short, failures - 1, ln_long)
        };
        (0..=(trials - failures).ilog2()).map(tail).collect()
    }
}

/// Bonferroni's rule over both sides of every tail.
fn is_any_unlikely(tails: Vec<f64>, level: f64) -> bool {
    tails.iter().any(|tail| tail * 2.0 * tails.len() as f64 <= level)
}

/// Bounds the tail at `short` of all `gaps`, of which each is long with the chance exp(`ln_long`).
/// The gaps are negatively associated, so the bound for independent ones holds.
fn chernoff_tail(short: u64, gaps: u64, ln_long: f64) -> f64 {
    // Rounding must not make a short gap impossible.
    let ln_short = (-ln_long.exp_m1()).max(f64::EPSILON).ln();
    let term = |count: u64, ln_chance: f64| match count {
        0 => 0.0,
        _ => count as f64 * (ln_chance - (count as f64 / gaps as f64).ln()),
    };
    (term(short, ln_short) + term(gaps - short, ln_long)).exp()
}

#[cfg(test)]
mod tests {
    use super::*;
    use statewise_engine::Rng;

    fn order(seed: u64, trials: u64, rate: impl Fn(u64) -> f64) -> FailureOrder {
        let (mut rng, mut order) = (Rng::new(seed, 0), FailureOrder::default());
        (0..trials).for_each(|trial| order.record(rng.fraction() < rate(trial)));
        order
    }

    fn check(rate: impl Fn(u64) -> f64) -> Bernoulli {
        order(1, 20_000, rate).check(BERNOULLI_LEVEL)
    }

    #[test]
    fn a_rate_that_changes_is_drift() {
        assert_eq!(check(|trial| trial as f64 / 1e6), Bernoulli::Drift);
        assert_eq!(check(|trial| f64::from(trial > 3)), Bernoulli::Drift);
    }

    #[test]
    fn bursts_and_periods_are_clustering() {
        assert_eq!(check(|trial| f64::from(trial % 1000 / 20 == 25) * 0.2), Bernoulli::Clustering);
        assert_eq!(check(|trial| f64::from(trial % 100 == 99)), Bernoulli::Clustering);
        assert_eq!(check(|trial| f64::from(trial % 2 == 0)), Bernoulli::Clustering);
    }

    #[test]
    fn few_failures_or_few_passes_cannot_be_tested() {
        for rate in [0.0, 2e-4, 1.0 - 2e-4, 1.0] {
            assert_eq!(check(|_| rate), Bernoulli::Untested);
        }
        assert_eq!(check(|_| 0.01), Bernoulli::Plausible);
    }

    #[test]
    fn independent_trials_are_suspected_no_more_often_than_the_level() {
        for rate in [0.005, 0.1, 0.9] {
            let suspected =
                |seed: &u64| order(*seed, 500, |_| rate).check(0.1) > Bernoulli::Plausible;
            assert!((0..300).filter(suspected).count() <= 30);
        }
    }

    #[test]
    fn memory_grows_only_with_the_logarithm_of_the_trials() {
        let order = order(1, 1 << 20, |_| 0.5);
        assert!(order.checkpoints.len() + order.gaps.len() < 200);
    }
}
