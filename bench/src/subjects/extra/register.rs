//! An arithmetic boundary, shallow among many operations: a saturating register wraps when its
//! least value is divided by -1.

use crate::subject::subject;

/// Computes exactly, and then saturates.
fn update(model: &mut i32, exact: impl FnOnce(i64) -> i64) {
    *model = exact((*model).into()).clamp(i32::MIN.into(), i32::MAX.into()) as i32;
}

subject! {
    "register";
    model: i32;
    real: i32 = 0;

    op set(n: i32) { *model = n } == { *real = n }
    op clear() { *model = 0 } == { *real = 0 }
    op add(n: i32) { update(model, |x| x + i64::from(n)) } == { *real = real.saturating_add(n) }
    op subtract(n: i32)
        { update(model, |x| x - i64::from(n)) } == { *real = real.saturating_sub(n) }
    op multiply(n: i32)
        { update(model, |x| x * i64::from(n)) } == { *real = real.saturating_mul(n) }
    // The fault: `checked_div` refuses an overflow as well as a zero.
    op divide(n: i32)
        { update(model, |x| x.checked_div(n.into()).unwrap_or(x)) }
        == { *real = real.checked_div(n).unwrap_or(*real) }
    op negate() { update(model, |x| -x) } == { *real = real.saturating_neg() }
    op abs() { update(model, i64::abs) } == { *real = real.saturating_abs() }
    op sign() { update(model, i64::signum) } == { *real = real.signum() }
    op square() { update(model, |x| x * x) } == { *real = real.saturating_pow(2) }
    op at_least(n: i32) { update(model, |x| x.max(n.into())) } == { *real = n.max(*real) }
    op at_most(n: i32) { update(model, |x| x.min(n.into())) } == { *real = n.min(*real) }
    op average(n: i32) { update(model, |x| (x + i64::from(n)) / 2) } == { *real = real.midpoint(n) }
    op shift_right(bits: u8 in (0..32)) { update(model, |x| x >> bits) } == { *real >>= bits }

    invariant { model } == { real }
    witness { set(i32::MIN); divide(-1); }
}
