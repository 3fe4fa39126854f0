//! A deleted key can still be read.

use crate::subject::subject;
use std::collections::BTreeMap;

#[derive(Clone, Default)]
struct Store {
    rows: BTreeMap<u16, u8>,
    cache: BTreeMap<u16, u8>,
}

impl Store {
    fn put(&mut self, key: u16, value: u8) {
        self.rows.insert(key, value);
        self.cache.insert(key, value);
    }

    fn delete(&mut self, key: u16) {
        // The fault: the cache keeps its copy.
        self.rows.remove(&key);
    }

    fn get(&self, key: u16) -> Option<&u8> {
        self.cache.get(&key).or_else(|| self.rows.get(&key))
    }
}

subject! {
    "kv";
    model: BTreeMap<u16, u8>;
    real: Store = Store::default();
    restore by clone;

    op put(key: u16, value: u8) { model.insert(key, value); } == { real.put(key, value) }
    op delete(key: u16) { model.remove(&key); } == { real.delete(key) }
    op get(key: u16) { model.get(&key) } == { real.get(key) }

    measure len: usize { real.rows.len() }
    witness { put(0, 0); delete(0); get(0); }
}
