//! im 15.0.0: `OrdMap::range` passes its end, or panics. Fixed in 15.1.0.

use crate::subject::subject;
use im::OrdMap;
use std::collections::BTreeMap;

subject! {
    "im-range";
    model: BTreeMap<u16, u8>;
    real: OrdMap<u16, u8> = OrdMap::new();
    restore by clone;

    op insert(key: u16, value: u8) { model.insert(key, value) } == { real.insert(key, value) }
    op remove(key: u16) { model.remove(&key) } == { real.remove(&key) }
    op get(key: u16) { model.get(&key) } == { real.get(&key) }
    op get_min() { model.keys().next() } == { real.get_min().map(|(key, _)| key) }
    op get_max() { model.keys().next_back() } == { real.get_max().map(|(key, _)| key) }
    op range(a: u16, b: u16)
        { Vec::from_iter(model.range(a.min(b)..a.max(b))) }
        == { Vec::from_iter(real.range(a.min(b)..a.max(b))) }

    invariant { model.len() } == { real.len() }
    measure len: usize { real.len() }
    witness { insert(0, 0); range(0, 1); }
}
