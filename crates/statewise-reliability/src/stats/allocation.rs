//! Shares out trials among kinds of use. Shares add up to 1.

/// `number`, or the whole number that it misses only by rounding, as 0.07 × 100 misses 7.
fn snapped(number: f64) -> f64 {
    let whole = number.round();
    if (number - whole).abs() <= whole * 16.0 * f64::EPSILON { whole } else { number }
}

pub(super) fn ceiling(number: f64) -> u64 {
    snapped(number).ceil() as u64
}

/// ⌈p·N⌉ for each share.
pub(crate) fn at_least_in_proportion(shares: &[f64], trials: u64) -> Vec<u64> {
    shares.iter().map(|share| ceiling(share * trials as f64)).collect()
}

/// Exactly `trials` in all: each share's whole part, and one more for the largest remainders.
pub(crate) fn largest_remainder(shares: &[f64], trials: u64) -> Vec<u64> {
    let quotas: Vec<_> = shares.iter().map(|share| snapped(share * trials as f64)).collect();
    let mut counts: Vec<_> = quotas.iter().map(|quota| *quota as u64).collect();
    let mut order: Vec<_> = (0..shares.len()).collect();
    order.sort_by(|a, b| quotas[*b].fract().total_cmp(&quotas[*a].fract()));
    let spare = trials.saturating_sub(counts.iter().sum());
    order.into_iter().take(spare as usize).for_each(|kind| counts[kind] += 1);
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_up_agrees_with_whole_number_arithmetic() {
        for trials in [1, 100, 300, 29_956, 2_995_732_300] {
            for hundredths in 1..100u64 {
                let counts = at_least_in_proportion(&[hundredths as f64 / 100.0], trials);
                assert_eq!(counts, [(hundredths * trials).div_ceil(100)]);
            }
        }
    }

    #[test]
    fn spare_trials_go_to_the_largest_remainders() {
        assert_eq!(largest_remainder(&[0.14, 0.29, 0.57], 10), [1, 3, 6]);
        assert_eq!(largest_remainder(&[0.14, 0.29, 0.57], 100), [14, 29, 57]);
        assert_eq!(largest_remainder(&[1.0 / 3.0; 3], 100), [34, 33, 33]);
        assert_eq!(largest_remainder(&[0.999, 0.001], 10), [10, 0]);
    }
}
