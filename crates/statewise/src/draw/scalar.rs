//! Numbers, text and other values without parts.

use super::{Draw, LONGEST};
use crate::generate::Ranged;
use statewise_engine::{Alphabet, Domain, Value};
use std::marker::PhantomData;
use std::ops::Bound::{self, Excluded, Included, Unbounded};
use std::ops::RangeBounds;
use std::sync::Arc;
use std::time::Duration;

macro_rules! integers {
    ($($type:ident),+) => {$(
        impl Draw for $type {
            fn domain() -> Domain {
                Self::between(Unbounded, Unbounded)
            }

            #[inline(always)]
            fn from_value(value: &Value) -> Option<Self> {
                match value {
                    Value::Int(number) => Some(*number as $type),
                    _ => None,
                }
            }

            fn to_value(&self) -> Value {
                Value::Int(*self as i128)
            }

            fn to_rust(&self) -> String {
                self.to_string()
            }
        }

        impl Ranged for $type {
            #[inline(always)]
            fn between(start: Bound<&Self>, end: Bound<&Self>) -> Domain {
                // A `u128` from 2^127 on is kept as the negative number with its bits.
                let wide = |number: $type| if number > 0 && (number as i128) < 0 { i128::MAX } else { number as i128 };
                let (min, max) = match (start, end) {
                    (Unbounded, Unbounded) if $type::BITS == 128 => return Domain::Int(i128::MIN, i128::MAX),
                    (Included(&start), _) => (start, end),
                    (Excluded(&$type::MAX), _) => return Domain::empty(),
                    (Excluded(&start), _) => (start + 1, end),
                    (Unbounded, _) => ($type::MIN, end),
                };
                let max = match max {
                    Included(&end) => end,
                    Excluded(&$type::MIN) => return Domain::empty(),
                    Excluded(&end) => end - 1,
                    Unbounded => $type::MAX,
                };
                match (min as i128, max as i128) {
                    _ if min > max => Domain::empty(),
                    (low, high) if low <= high => Domain::Int(low, high),
                    _ => Domain::Int(wide(min), wide(max)),
                }
            }
        }
    )+};
}

integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

macro_rules! floats {
    ($($type:ident),+) => {$(
        /// Finite numbers. NaN is unequal to itself, so it would fail most comparisons with a model.
        impl Draw for $type {
            fn domain() -> Domain {
                Self::between(Unbounded, Unbounded)
            }

            fn from_value(value: &Value) -> Option<Self> {
                match value {
                    Value::Float(number) => Some(*number as $type),
                    Value::Text(name) => name.parse().ok(),
                    _ => None,
                }
            }

            fn to_value(&self) -> Value {
                if self.is_finite() { Value::Float((*self).into()) } else { Value::Text(self.to_string()) }
            }

            fn to_rust(&self) -> String {
                let constant = match *self {
                    $type::INFINITY => "INFINITY",
                    $type::NEG_INFINITY => "NEG_INFINITY",
                    number if number.is_nan() => "NAN",
                    number => return format!("{number:?}"),
                };
                format!("{}::{constant}", stringify!($type))
            }
        }

        impl Ranged for $type {
            fn between(start: Bound<&Self>, end: Bound<&Self>) -> Domain {
                let min = closed(start, $type::next_up, $type::MIN).clamp($type::MIN, $type::INFINITY);
                let max = closed(end, $type::next_down, $type::MAX).clamp($type::NEG_INFINITY, $type::MAX);
                Domain::Float(min.into(), max.into())
            }
        }
    )+};
}

floats!(f32, f64);

/// The last value that `bound` includes.
fn closed<T: Copy>(bound: Bound<&T>, inwards: impl Fn(T) -> T, unbounded: T) -> T {
    match bound {
        Included(value) => *value,
        Excluded(value) => inwards(*value),
        Unbounded => unbounded,
    }
}

/// Up to about eleven days, so that adding one to a clock does not overflow.
impl Draw for Duration {
    fn domain() -> Domain {
        Self::between(Unbounded, Unbounded)
    }

    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Float(seconds) => Some(from_seconds(*seconds)),
            exact => <(u64, u32)>::from_value(exact)
                .map(|(seconds, nanos)| Duration::new(seconds, nanos)),
        }
    }

    fn to_value(&self) -> Value {
        let seconds = self.as_secs_f64();
        if from_seconds(seconds) == *self {
            Value::Float(seconds)
        } else {
            (self.as_secs(), self.subsec_nanos()).to_value()
        }
    }

    fn to_rust(&self) -> String {
        match (self.as_secs(), self.subsec_nanos()) {
            (seconds, 0) => format!("std::time::Duration::from_secs({seconds})"),
            (0..1_000_000, nanos) if nanos % 1_000_000 == 0 => {
                format!("std::time::Duration::from_millis({})", self.as_millis())
            }
            (seconds, nanos) => format!("std::time::Duration::new({seconds}, {nanos})"),
        }
    }
}

impl Ranged for Duration {
    fn between(start: Bound<&Self>, end: Bound<&Self>) -> Domain {
        if end == Excluded(&Duration::ZERO) {
            return Domain::empty();
        }
        let tick = Duration::from_nanos(1);
        let min = closed(start, |start| start.saturating_add(tick), Duration::ZERO);
        let max = closed(end, |end| end - tick, min.saturating_add(Duration::from_secs(1_000_000)));
        // Past some weeks a float no longer holds single nanoseconds, and its rounding must go inwards.
        let (low, high) = (min.as_secs_f64(), max.as_secs_f64());
        let low = if from_seconds(low) < min { low.next_up() } else { low };
        let high = if from_seconds(high) > max { high.next_down() } else { high };
        if low > high && min <= max {
            Domain::OneOf([min.to_value()].into())
        } else {
            Domain::Float(low, high)
        }
    }
}

fn from_seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}

impl Ranged for char {
    fn between(start: Bound<&char>, end: Bound<&char>) -> Domain {
        let all = closed(start, |start| start, '\0')..=closed(end, |end| end, char::MAX);
        let chars: Vec<_> = all.filter(|c| (start, end).contains(c)).collect();
        if chars.is_empty() {
            Domain::empty()
        } else {
            Domain::Text(Arc::new(Alphabet { chars: Some(chars), min: 1, max: 1 }))
        }
    }
}

impl<T> Draw for PhantomData<T> {
    fn domain() -> Domain {
        <()>::domain()
    }

    fn from_value(_: &Value) -> Option<Self> {
        Some(PhantomData)
    }

    fn to_value(&self) -> Value {
        Value::Null
    }

    fn to_rust(&self) -> String {
        "std::marker::PhantomData".into()
    }
}

impl Draw for () {
    fn domain() -> Domain {
        Domain::OneOf([Value::Null].into())
    }

    fn from_value(_: &Value) -> Option<()> {
        Some(())
    }

    fn to_value(&self) -> Value {
        Value::Null
    }

    fn to_rust(&self) -> String {
        "()".into()
    }
}

impl Draw for bool {
    fn domain() -> Domain {
        Domain::bool()
    }

    fn from_value(value: &Value) -> Option<bool> {
        if let Value::Bool(flag) = value { Some(*flag) } else { None }
    }

    fn to_value(&self) -> Value {
        Value::Bool(*self)
    }

    fn to_rust(&self) -> String {
        self.to_string()
    }
}

impl Draw for char {
    fn domain() -> Domain {
        Domain::Text(Arc::new(Alphabet { chars: None, min: 1, max: 1 }))
    }

    fn from_value(value: &Value) -> Option<char> {
        if let Value::Text(text) = value { text.parse().ok() } else { None }
    }

    fn to_value(&self) -> Value {
        Value::Text(self.to_string())
    }

    fn to_rust(&self) -> String {
        format!("{self:?}")
    }
}

impl Draw for String {
    fn domain() -> Domain {
        Domain::Text(Arc::new(Alphabet { chars: None, min: 0, max: LONGEST }))
    }

    fn from_value(value: &Value) -> Option<String> {
        if let Value::Text(text) = value { Some(text.clone()) } else { None }
    }

    fn to_value(&self) -> Value {
        Value::Text(self.clone())
    }

    fn to_rust(&self) -> String {
        format!("String::from({self:?})")
    }
}
