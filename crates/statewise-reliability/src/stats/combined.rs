//! An upper bound on Σ share × failure rate over several kinds of use.
//!
//! Take a statistic T that is 0 only if nothing failed. The largest overall rate at which
//! P(T ≤ what was seen) is above the risk is a valid bound. With no failure it is computed exactly,
//! and otherwise from above. Which T is used never depends on the failures.

use super::binomial::{Count, risk_at_any_stop};
use super::tails::boundary;

/// Pooling costs the factor by which a kind's trials fall short of its share. Beyond this factor,
/// Chernoff's inequality tends to cost less.
const MOST_SHORTFALL: f64 = 1.1;

/// Tilts are tried at this many half-octaves on either side of 1 a failure.
const TILTS: i32 = 28;

#[derive(Clone, Copy)]
struct Kind {
    share: f64,
    count: Count,
}

impl Kind {
    /// What one failure adds to the estimate of the overall rate.
    fn weight(&self) -> f64 {
        self.share / self.count.trials as f64
    }
}

/// The bound for numbers of trials that were fixed beforehand.
pub(crate) fn combined_bound(shares: &[f64], counts: &[Count], risk: f64) -> f64 {
    over_tried_kinds(shares, counts, |kinds| {
        let share: f64 = kinds.iter().map(|kind| kind.share).sum();
        let even_weight = share / total(kinds).trials as f64;
        let is_proportional = heaviest(kinds) <= even_weight * MOST_SHORTFALL;
        if is_proportional || total(kinds).failures == 0 {
            by_total(kinds, risk)
        } else {
            by_weighted_total(kinds, risk)
        }
    })
}

/// A bound that holds after every number of trials at once, if their kinds come in a fixed order.
pub(crate) fn combined_bound_at_any_stop(shares: &[f64], counts: &[Count], risk: f64) -> f64 {
    over_tried_kinds(shares, counts, |kinds| {
        by_total(kinds, risk_at_any_stop(risk, total(kinds).failures))
    })
}

/// A kind without trials may fail every time, so its whole share is added to the others' `bound`.
fn over_tried_kinds(shares: &[f64], counts: &[Count], bound: impl Fn(&[Kind]) -> f64) -> f64 {
    let kinds = shares.iter().zip(counts).map(|(&share, &count)| Kind { share, count });
    let (tried, untried): (Vec<_>, Vec<_>) =
        kinds.filter(|kind| kind.share > 0.0).partition(|kind| kind.count.trials > 0);
    if tried.is_empty() {
        return 1.0;
    }
    (bound(&tried) + untried.iter().map(|kind| kind.share).sum::<f64>()).min(1.0)
}

fn total(kinds: &[Kind]) -> Count {
    kinds.iter().map(|kind| kind.count).sum()
}

fn heaviest(kinds: &[Kind]) -> f64 {
    kinds.iter().map(Kind::weight).fold(0.0, f64::max)
}

/// T is the number of failures. By Hoeffding's theorem the pooled Clopper–Pearson limit bounds its
/// mean, which is then spent on the kinds where a failure weighs most.
fn by_total(kinds: &[Kind], risk: f64) -> f64 {
    let pooled = total(kinds);
    if let [only] = kinds {
        return only.share * pooled.upper_limit(risk);
    } else if pooled.failures == 0 {
        return largest_rate(kinds, |_| 1.0, -risk.ln());
    }
    // The theorem needs the mean to be at least 1 above the count.
    let mut mean =
        (pooled.upper_limit(risk) * pooled.trials as f64).max(pooled.failures as f64 + 1.0);
    let mut kinds = kinds.to_vec();
    kinds.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
    let spend = |kind: &Kind| {
        let spent = mean.min(kind.count.trials as f64);
        mean -= spent;
        spent * kind.weight()
    };
    kinds.iter().map(spend).sum()
}

/// T is the estimate of the overall rate. Chernoff's inequality bounds its tail at every tilt, so
/// the best tilt may be chosen afterwards.
fn by_weighted_total(kinds: &[Kind], risk: f64) -> f64 {
    let estimate: f64 = kinds.iter().map(|kind| kind.weight() * kind.count.failures as f64).sum();
    let at_tilt = |half_octaves: i32| {
        let tilt = (f64::from(half_octaves) / 2.0).exp2() / heaviest(kinds);
        largest_rate(kinds, |kind| -(-tilt * kind.weight()).exp_m1(), tilt * estimate - risk.ln())
    };
    (-TILTS..=TILTS).map(at_tilt).fold(1.0, f64::min)
}

/// The largest Σ share·θ for which −Σ trials·ln(1 − damping·θ) is within `budget`.
fn largest_rate(kinds: &[Kind], damping: impl Fn(&Kind) -> f64, budget: f64) -> f64 {
    let dampings: Vec<_> = kinds.iter().map(damping).collect();
    // The best rates, if each unit of the budget has this price: their sum, and what they cost.
    let at_price = |price: f64| {
        kinds.iter().zip(&dampings).fold((0.0, 0.0), |(sum, cost), (kind, damping)| {
            let rate = (damping.recip() - price / kind.weight()).clamp(0.0, 1.0);
            (sum + kind.share * rate, cost - kind.count.trials as f64 * (-damping * rate).ln_1p())
        })
    };
    let (_, price) = boundary(f64::MAX, |price| at_price(price).1 <= budget);
    let (sum, cost) = at_price(price);
    // This is the Lagrange dual, which is above the maximum at any price.
    sum + price * (budget - cost)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::tails::ln_choose;
    use crate::stats::{assert_close, at_least_in_proportion, trials_needed};

    fn bound(kinds: &[(f64, u64, u64)]) -> f64 {
        let split = |&(share, trials, failures)| (share, Count { trials, failures });
        let (shares, counts): (Vec<_>, Vec<_>) = kinds.iter().map(split).unzip();
        combined_bound(&shares, &counts, 0.05)
    }

    #[test]
    fn a_mismatched_profile_gives_the_check_value() {
        assert_close(bound(&[(0.99, 6_000, 0), (0.01, 24_000, 0)]), 4.942e-4, 1e-4);
    }

    #[test]
    fn proportional_trials_lose_nothing_against_one_kind() {
        assert_close(bound(&[(0.2, 6_000, 0), (0.8, 24_000, 0)]), bound(&[(1.0, 30_000, 0)]), 1e-9);
        assert_close(bound(&[(0.2, 6_000, 3), (0.8, 24_000, 1)]), bound(&[(1.0, 30_000, 4)]), 1e-9);
    }

    #[test]
    fn the_trials_needed_show_the_target_with_several_kinds() {
        let shares = [0.07, 0.33, 0.6];
        for target in [0.3, 1e-2, 1e-4, 1e-9] {
            let trials = at_least_in_proportion(&shares, trials_needed(target, 0.05));
            let kinds: Vec<_> = shares.iter().zip(trials).map(|(p, n)| (*p, n, 0)).collect();
            assert!(bound(&kinds) <= target);
        }
    }

    #[test]
    fn a_kind_without_trials_costs_its_whole_share() {
        assert_close(bound(&[(0.9, 6_000, 0), (0.1, 0, 0)]), 0.1 + 0.9 * 4.992e-4, 1e-6);
    }

    #[test]
    fn failures_of_a_rare_kind_that_was_tried_often_cost_little() {
        let clean = bound(&[(0.99, 6_000, 0), (0.01, 24_000, 0)]);
        let failing = bound(&[(0.99, 6_000, 0), (0.01, 24_000, 24)]);
        assert!(clean < failing && failing < 1.2 * clean, "{failing}");
    }

    #[test]
    fn coverage_summed_over_every_outcome_is_at_least_the_confidence() {
        let chance = |n: u64, k: u64, p: f64| {
            ln_choose(n, k).exp() * p.powi(k as i32) * (1.0 - p).powi((n - k) as i32)
        };
        for (share, n, m) in [(0.5, 12, 12), (0.32, 6, 14), (0.9, 6, 14), (0.2, 20, 3)] {
            let outcomes: Vec<_> = (0..=n)
                .flat_map(|j| (0..=m).map(move |k| (j, k)))
                .map(|(j, k)| (j, k, bound(&[(share, n, j), (1.0 - share, m, k)])))
                .collect();
            let rates = || (0..=40).map(|step| f64::from(step) / 40.0);
            for (a, b) in rates().flat_map(|a| rates().map(move |b| (a, b))) {
                let truth = share * a + (1.0 - share) * b;
                let wrong = outcomes.iter().filter(|(_, _, bound)| *bound < truth - 1e-12);
                let risk: f64 = wrong.map(|(j, k, _)| chance(n, *j, a) * chance(m, *k, b)).sum();
                assert!(risk <= 0.05, "{risk} at the rates {a} and {b}, with {n} and {m} trials");
            }
        }
    }
}
