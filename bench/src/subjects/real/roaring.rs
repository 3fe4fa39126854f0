//! roaring 0.11.4: `remove_smallest` of one whole run corrupts the set. Fixed in 0.11.5.

use crate::subject::subject;
use roaring::RoaringBitmap;
use std::{collections::BTreeSet, ops::Range};

/// A start and a short length, because the model holds every member.
fn span(start: u32, length: u8) -> Range<u32> {
    start..start.saturating_add(length.into())
}

subject! {
    "roaring";
    model: BTreeSet<u32>;
    real: RoaringBitmap = RoaringBitmap::new();
    restore by clone;

    op insert(value: u32) { model.insert(value) } == { real.insert(value) }
    op remove(value: u32) { model.remove(&value) } == { real.remove(value) }
    op contains(value: u32) { model.contains(&value) } == { real.contains(value) }
    op insert_range(start: u32, length: u8)
        { span(start, length).filter(|&value| model.insert(value)).count() as u64 }
        == { real.insert_range(span(start, length)) }
    op remove_range(start: u32, length: u8)
        { model.extract_if(span(start, length), |_| true).count() as u64 }
        == { real.remove_range(span(start, length)) }
    op remove_smallest(count: u8) {
        for _ in 0..count {
            model.pop_first();
        }
    } == { real.remove_smallest(count.into()) }
    op min() { model.first().copied() } == { real.min() }
    op len() { model.len() as u64 } == { real.len() }

    measure members: usize { model.len() }
    witness { insert_range(0, 7); insert_range(8, 3); remove_smallest(7); len(); }
}
