//! Tail probabilities by direct summation, which stays accurate for billions of trials.

use statrs::function::factorial::ln_binomial;

/// Up to here a sum of logarithms is cheap, and spares the difference of two huge ones.
const MOST_FACTORS: u64 = 64;

/// The logarithm of the number of ways to choose `k` of `n`.
pub(super) fn ln_choose(n: u64, k: u64) -> f64 {
    match n.checked_sub(k).map(|rest| rest.min(k)) {
        None => f64::NEG_INFINITY,
        Some(fewer @ ..=MOST_FACTORS) => {
            (0..fewer).map(|i| ((n - i) as f64 / (i + 1) as f64).ln()).sum()
        }
        Some(_) => ln_binomial(n, k),
    }
}

/// The sum of falling terms, given by the first one's logarithm and each one's ratio to the last.
fn falling_sum(ln_first: f64, ratios: impl Iterator<Item = f64>) -> f64 {
    let (mut term, mut sum) = (1.0, 1.0);
    for ratio in ratios {
        term *= ratio;
        sum += term;
        if term < sum * f64::EPSILON {
            break;
        }
    }
    ln_first.exp() * sum
}

/// The chances of at most `k` and of more than `k` events in `n` trials.
/// It needs `k < n` and `0 < p < 1`.
pub(super) fn binomial_split(k: u64, n: u64, p: f64) -> (f64, f64) {
    let ln_term = |j: u64| ln_choose(n, j) + j as f64 * p.ln() + (n - j) as f64 * (-p).ln_1p();
    let rise = |j: u64| (n - j) as f64 / (j + 1) as f64 * (p / (1.0 - p));
    if (k + 1) as f64 <= (n + 1) as f64 * p {
        let at_most = falling_sum(ln_term(k), (0..k).rev().map(|j| rise(j).recip()));
        (at_most, 1.0 - at_most)
    } else {
        let more = falling_sum(ln_term(k + 1), (k + 1..n).map(rise));
        (1.0 - more, more)
    }
}

/// The chance that `drawn` of `all` things include `hits` of the `marked` ones, or a number that is
/// further from the mean on the same side.
pub(super) fn hypergeometric_tail(all: u64, marked: u64, drawn: u64, hits: u64) -> f64 {
    let unmarked = all - marked;
    let ln_term =
        ln_choose(drawn, hits) + ln_choose(all - drawn, marked - hits) - ln_choose(all, marked);
    let rise = |j: u64| {
        (marked - j) as f64 * (drawn - j) as f64
            / ((j + 1) as f64 * (unmarked + j + 1 - drawn) as f64)
    };
    if hits as f64 * all as f64 <= marked as f64 * drawn as f64 {
        let fewest = drawn.saturating_sub(unmarked);
        falling_sum(ln_term, (fewest..hits).rev().map(|j| rise(j).recip()))
    } else {
        falling_sum(ln_term, (hits..marked.min(drawn)).map(rise))
    }
}

/// The neighbouring numbers in `0..=max` between which `is_past` turns true.
pub(super) fn boundary(max: f64, is_past: impl Fn(f64) -> bool) -> (f64, f64) {
    // Positive floats are ordered as their bits are, so tiny numbers take no longer to find.
    let (mut before, mut past) = (0, max.to_bits());
    while past - before > 1 {
        let middle = before + (past - before) / 2;
        if is_past(f64::from_bits(middle)) { past = middle } else { before = middle }
    }
    (f64::from_bits(before), f64::from_bits(past))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    #[test]
    fn hypergeometric_tails_agree_with_scipy() {
        assert_close(hypergeometric_tail(1_000, 50, 400, 8), 1.686720805e-04, 1e-8);
        assert_close(hypergeometric_tail(1_000, 50, 400, 35), 1.050851280e-05, 1e-8);
        assert_close(hypergeometric_tail(1_000, 900, 400, 340), 1.670321034e-05, 1e-8);
    }
}
