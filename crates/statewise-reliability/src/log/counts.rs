//! Turns counts into weights and histograms that are short enough to read.

use crate::{Bar, Histogram, Weights};
use statewise_engine::{Signature, Value};
use std::cmp::Reverse;
use std::collections::HashMap;

/// More numbers than this are joined into ranges of about equal weight.
const MOST_NUMBERS: usize = 32;

/// Of other values, only this many of the commonest are kept.
const MOST_VALUES: usize = 200;

pub(super) type Counter = HashMap<Value, u64>;

/// `counts` is by operation.
pub(super) fn weights(counts: &[u64], signature: &Signature) -> Weights {
    let seen = signature.operations.iter().zip(counts).filter(|(_, count)| **count > 0);
    seen.map(|(operation, count)| (operation.name.clone(), *count as f64)).collect()
}

fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Int(number) => Some(*number as f64),
        Value::Float(number) => Some(*number),
        _ => None,
    }
}

/// The histogram, and how many values it leaves out. It does not depend on the order of the rows.
pub(super) fn histogram(counter: Counter) -> (Histogram, usize) {
    let mut counts: Vec<_> = counter.into_iter().collect();
    counts.sort_by_cached_key(|(value, count)| (Reverse(*count), value.to_json()));
    if counts.iter().all(|(value, _)| number(value).is_some()) {
        let real = |value: &Value| number(value).unwrap_or_default();
        counts.sort_by(|(a, _), (b, _)| match (a, b) {
            (Value::Int(a), Value::Int(b)) => a.cmp(b),
            _ => real(a).total_cmp(&real(b)),
        });
        if counts.len() > MOST_NUMBERS {
            return (ranges(&counts), 0);
        }
    }
    let left_out = counts.len().saturating_sub(MOST_VALUES);
    let kept = counts.into_iter().take(MOST_VALUES);
    (Histogram { bars: kept.map(|(value, n)| (Bar::Value(value), n as f64)).collect() }, left_out)
}

/// `counts` are of numbers, in order. One that is common by itself keeps a bar of its own.
fn ranges(counts: &[(Value, u64)]) -> Histogram {
    let room = counts.iter().map(|(_, count)| count).sum::<u64>().div_ceil(MOST_NUMBERS as u64);
    let mut ranges: Vec<(&Value, &Value, u64)> = Vec::new();
    for (value, count) in counts {
        match ranges.last_mut() {
            Some((_, max, sum)) if *sum + count <= room => (*max, *sum) = (value, *sum + count),
            _ => ranges.push((value, value, *count)),
        }
    }
    let bar = |min: &Value, max: &Value| match (min, max) {
        _ if min == max => Bar::Value(min.clone()),
        (Value::Int(min), Value::Int(max)) => Bar::Int(*min, *max),
        _ => Bar::Float(number(min).unwrap_or_default(), number(max).unwrap_or_default()),
    };
    Histogram { bars: ranges.into_iter().map(|(min, max, n)| (bar(min, max), n as f64)).collect() }
}
