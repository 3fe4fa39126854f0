//! The mean and the median of the trials to a failure.

use super::binomial::Count;
use super::tails::binomial_split;

/// An estimate with its two-sided confidence interval, in trials.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The estimate, unless too few runs have failed to give one.
    pub estimate: Option<f64>,
    /// The lower limit.
    pub lower: f64,
    /// The upper limit, if there is one.
    pub upper: Option<f64>,
}

/// The MTTF from all trials of a life test, which `ended_by_failure` or else by its last trial.
pub(crate) fn mttf(count: Count, ended_by_failure: bool, risk: f64) -> Interval {
    let free = if ended_by_failure { count.before_last_failure() } else { count };
    let failed = count.failures > 0;
    Interval {
        estimate: failed.then(|| count.trials as f64 / count.failures as f64),
        lower: free.upper_limit(risk / 2.0).recip(),
        upper: failed.then(|| count.lower_limit(risk / 2.0).recip()),
    }
}

/// The median of `runs` lengths, of which some are `finished`, some are known to be above those in
/// `censored`, and the rest are unknown. Each limit takes the unknown as badly as it could be.
pub(crate) fn median(finished: &[u64], censored: &[u64], runs: u64, risk: f64) -> Interval {
    let sorted = |mut lengths: Vec<u64>| {
        lengths.sort_unstable();
        lengths
    };
    let known = sorted(finished.to_vec());
    let begun = sorted(known.iter().copied().chain(censored.iter().map(|n| n + 1)).collect());
    let unbegun = runs - begun.len() as u64;
    let at_least = |rank: u64| rank.checked_sub(unbegun).map_or(1.0, |i| begun[i as usize] as f64);
    let at_most = |rank: u64| known.get(rank as usize).map(|length| *length as f64);
    let exactly = |rank: u64| at_most(rank).filter(|length| *length == at_least(rank));

    let rank = last_unlikely_rank(runs, risk / 2.0);
    let middle = runs.checked_sub(1).and_then(|last| exactly(last / 2).zip(exactly(runs / 2)));
    Interval {
        estimate: middle.map(|(low, high)| low.midpoint(high)),
        lower: rank.map_or(1.0, at_least),
        upper: rank.and_then(|rank| at_most(runs - 1 - rank)),
    }
}

/// The last rank, from 0, whose run is above the median with a chance of at most `risk`.
fn last_unlikely_rank(runs: u64, risk: f64) -> Option<u64> {
    let (mut unlikely, mut likely) = (0, runs);
    while unlikely < likely {
        let rank = unlikely.midpoint(likely);
        if binomial_split(rank, runs, 0.5).0 <= risk { unlikely = rank + 1 } else { likely = rank }
    }
    unlikely.checked_sub(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    #[test]
    fn mttf_agrees_with_scipy() {
        // The rates at which `nbinom.sf(1979, 20, p)` and `nbinom.cdf(1980, 20, p)` are 0.025.
        let interval = mttf(Count { trials: 2_000, failures: 20 }, true, 0.05);
        assert_eq!(interval.estimate, Some(100.0));
        assert_close(interval.lower, 67.5528978, 1e-8);
        assert_close(interval.upper.unwrap(), 163.4345431, 1e-8);
    }

    #[test]
    fn without_a_failure_the_mttf_has_only_a_lower_limit() {
        let interval = mttf(Count { trials: 1_000, failures: 0 }, false, 0.05);
        assert_eq!((interval.estimate, interval.upper), (None, None));
        assert_close(interval.lower, 1.0 / (1.0 - 0.025f64.powf(0.001)), 1e-9);
    }

    #[test]
    fn the_median_agrees_with_scipy() {
        // `quantile_test(range(1, runs + 1)).confidence_interval(0.95)`.
        for (runs, estimate, lower, upper) in
            [(6, 3.5, 1.0, 6.0), (20, 10.5, 6.0, 15.0), (101, 51.0, 41.0, 61.0)]
        {
            let expected = Interval { estimate: Some(estimate), lower, upper: Some(upper) };
            assert_eq!(median(&Vec::from_iter(1..=runs), &[], runs, 0.05), expected);
        }
    }

    #[test]
    fn five_runs_are_too_few_to_bound_the_median() {
        let expected = Interval { estimate: Some(30.0), lower: 1.0, upper: None };
        assert_eq!(median(&[10, 20, 30, 40, 50], &[], 5, 0.05), expected);
    }

    #[test]
    fn unknown_runs_widen_the_medians_interval_both_ways() {
        let expected = Interval { estimate: None, lower: 4.0, upper: Some(15.0) };
        assert_eq!(median(&Vec::from_iter(1..=17), &[30], 20, 0.05), expected);
        assert_eq!(median(&Vec::from_iter(1..=14), &[30], 20, 0.05).upper, None);
    }
}
