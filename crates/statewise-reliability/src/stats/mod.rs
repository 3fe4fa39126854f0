//! The statistics. `docs/reliability-methods.md` says why each is valid.
//!
//! `risk` is the chance that a claim is wrong: 1 less the confidence.

mod allocation;
mod bernoulli;
mod binomial;
mod combined;
mod life;
mod tails;

pub(crate) use allocation::{at_least_in_proportion, largest_remainder};
pub(crate) use bernoulli::{BERNOULLI_LEVEL, Bernoulli, FailureOrder, is_checkpoint};
pub(crate) use binomial::{Count, risk_at_any_stop, trials_needed};
pub(crate) use combined::{combined_bound, combined_bound_at_any_stop};
pub use life::Interval;
pub(crate) use life::{median, mttf};

#[cfg(test)]
#[track_caller]
fn assert_close(actual: f64, expected: f64, relative: f64) {
    assert!((actual - expected).abs() <= relative * expected, "{actual:e} is not {expected:e}");
}
