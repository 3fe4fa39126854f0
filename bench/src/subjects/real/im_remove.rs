//! im 15.0.0: `OrdMap::remove` panics in a three-level tree. Fixed in 15.1.0.
//!
//! `range` is left out, because its own fault would always be found first.

use crate::subject::subject;
use im::OrdMap;
use std::collections::BTreeMap;

subject! {
    "im-remove";
    model: BTreeMap<u16, u8>;
    real: OrdMap<u16, u8> = OrdMap::new();
    restore by clone;

    op insert(key: u16, value: u8) { model.insert(key, value) } == { real.insert(key, value) }
    op remove(key: u16) { model.remove(&key) } == { real.remove(&key) }
    op get(key: u16) { model.get(&key) } == { real.get(&key) }
    op get_min() { model.keys().next() } == { real.get_min().map(|(key, _)| key) }
    op get_max() { model.keys().next_back() } == { real.get_max().map(|(key, _)| key) }

    invariant { model.len() } == { real.len() }
    measure len: usize { real.len() }
    witness { insert(key, 0) for key in 0..=3232; remove(1088); }
}
