//! rangemap 0.1.8: touching ranges with equal values stay apart. Fixed in 0.1.9.

use crate::subject::subject;
use rangemap::RangeMap;
use std::{collections::BTreeMap, ops::Range};

/// Includes both ends, because the map refuses an empty range.
fn span(a: u8, b: u8) -> Range<u16> {
    u16::from(a.min(b))..u16::from(a.max(b)) + 1
}

fn coalesced(points: &BTreeMap<u16, u8>) -> Vec<(Range<u16>, u8)> {
    let mut ranges: Vec<(Range<u16>, u8)> = Vec::new();
    for (&point, &value) in points {
        match ranges.last_mut() {
            Some((range, last)) if range.end == point && *last == value => range.end += 1,
            _ => ranges.push((point..point + 1, value)),
        }
    }
    ranges
}

subject! {
    "rangemap";
    model: BTreeMap<u16, u8>;
    real: RangeMap<u16, u8> = RangeMap::new();
    restore by clone;

    op insert(a: u8, b: u8, value: u8)
        { model.extend(span(a, b).map(|point| (point, value))) }
        == { real.insert(span(a, b), value) }
    op remove(a: u8, b: u8)
        { model.retain(|point, _| !span(a, b).contains(point)) } == { real.remove(span(a, b)) }
    op get(point: u8) { model.get(&point.into()) } == { real.get(&point.into()) }
    op contains_key(point: u8)
        { model.contains_key(&point.into()) } == { real.contains_key(&point.into()) }
    op iter()
        { coalesced(model) }
        == { Vec::from_iter(real.iter().map(|(range, &value)| (range.clone(), value))) }

    measure len: usize { real.iter().count() }
    witness { insert(4, 8, 1); insert(6, 7, 0); insert(8, 8, 0); iter(); }
}
