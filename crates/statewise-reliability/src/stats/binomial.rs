//! Exact limits of one failure rate.

use super::allocation::ceiling;
use super::tails::{binomial_split, boundary};

/// Trials, and how many of them count as failures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Count {
    pub trials: u64,
    pub failures: u64,
}

impl Count {
    /// The one-sided Clopper–Pearson upper limit.
    pub(crate) fn upper_limit(self, risk: f64) -> f64 {
        let Count { trials, failures } = self;
        match failures {
            _ if failures >= trials => 1.0,
            0 => -(risk.ln() / trials as f64).exp_m1(),
            _ => boundary(1.0, |rate| binomial_split(failures, trials, rate).0 <= risk).1,
        }
    }

    /// The one-sided Clopper–Pearson lower limit.
    pub(crate) fn lower_limit(self, risk: f64) -> f64 {
        let Some(fewer) = self.failures.min(self.trials).checked_sub(1) else { return 0.0 };
        boundary(1.0, |rate| binomial_split(fewer, self.trials, rate).1 > risk).0
    }

    /// The count before its last trial, which was a failure that ended the test.
    pub(crate) fn before_last_failure(self) -> Count {
        Count { trials: self.trials - 1, failures: self.failures - 1 }
    }
}

impl std::iter::Sum for Count {
    fn sum<I: Iterator<Item = Count>>(counts: I) -> Count {
        counts.fold(Count::default(), |sum, count| Count {
            trials: sum.trials + count.trials,
            failures: sum.failures + count.failures,
        })
    }
}

/// The trials that must all pass to show a failure rate below `rate`.
pub(crate) fn trials_needed(rate: f64, risk: f64) -> u64 {
    ceiling(risk.ln() / (-rate).ln_1p()).max(1)
}

/// The part of `risk` that a limit may take after this many `failures`, if it is to hold wherever
/// the trials are stopped. The parts add up to `risk`.
pub(crate) fn risk_at_any_stop(risk: f64, failures: u64) -> f64 {
    risk / ((failures + 1) as f64 * (failures + 2) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;
    use statewise_engine::Rng;

    fn clean(trials: u64) -> Count {
        Count { trials, failures: 0 }
    }

    #[test]
    fn clean_trials_give_the_check_values() {
        assert_close(clean(30_000).upper_limit(0.05), 9.985e-5, 1e-4);
        assert_close(clean(6_000).upper_limit(0.05), 4.992e-4, 1e-4);
    }

    #[test]
    fn trials_needed_gives_the_check_values() {
        assert_eq!(trials_needed(1e-4, 1.0 - 0.95), 29_956);
        assert_eq!(trials_needed(1e-3, 1.0 - 0.99), 4_603);
        assert_eq!(trials_needed(1e-9, 1.0 - 0.95), 2_995_732_273);
        assert_eq!(trials_needed(0.1, 0.9 * 0.9), 2);
    }

    #[test]
    fn n_clean_trials_give_63_percent_confidence_in_one_over_n() {
        assert!(clean(10_000).upper_limit(1.0 - 0.632) < 1e-4);
        assert!(clean(10_000).upper_limit(1.0 - 0.633) > 1e-4);
    }

    #[test]
    fn limits_agree_with_scipy() {
        // `beta.ppf(risk, k, n - k + 1)` and `beta.isf(risk, k + 1, n - k)`.
        for (failures, trials, risk, lower, upper) in [
            (1, 10, 0.05, 5.116196892e-03, 3.941633024e-01),
            (9, 10, 0.05, 6.058366976e-01, 9.948838031e-01),
            (3, 1_000, 0.01, 4.363865641e-04, 1.000979199e-02),
            (50, 100, 0.025, 3.983211295e-01, 6.016788705e-01),
            (7, 30_000, 0.4, 2.013079098e-04, 2.796524674e-04),
            (200, 10_000_000, 0.05, 1.773206792e-05, 2.248740714e-05),
            (5_000_000, 10_000_000, 0.05, 4.997398758e-01, 5.002601242e-01),
            (2, 3_000_000_000, 0.05, 1.184538369e-10, 2.098597872e-09),
            (40, 5_000, 1e-12, 2.026386039e-03, 2.052829415e-02),
        ] {
            assert_close(Count { trials, failures }.lower_limit(risk), lower, 1e-6);
            assert_close(Count { trials, failures }.upper_limit(risk), upper, 1e-6);
        }
    }

    #[test]
    fn stopping_when_the_limit_looks_best_fools_only_the_fixed_rule() {
        const RATE: f64 = 0.1;
        // A limit is below the rate exactly if so few failures are that unlikely at the rate.
        let fooled = |risk: fn(u64) -> f64| {
            let is_fooled = |seed: &u64| {
                let (mut rng, mut failures) = (Rng::new(*seed, 0), 0);
                (1..=300).any(|trials| {
                    failures += u64::from(rng.fraction() < RATE);
                    failures < trials && binomial_split(failures, trials, RATE).0 < risk(failures)
                })
            };
            (0..400).filter(is_fooled).count()
        };
        assert!(fooled(|_| 0.05) > 50);
        assert!(fooled(|failures| risk_at_any_stop(0.05, failures)) <= 20);
    }
}
