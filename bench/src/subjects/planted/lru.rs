//! After a get of a full cache's oldest key and two new inserts, the second evicts the wrong key.

use crate::subject::subject;
use crate::subjects::recency_list::{CAPACITY, RecencyList};

#[derive(Clone, Default)]
struct Cache {
    entries: RecencyList,
    /// New keys inserted since the last hit, if that hit was on the oldest key of a full cache.
    inserts_since_rescue: Option<usize>,
}

impl Cache {
    fn insert(&mut self, key: u8, value: u8) -> Option<u8> {
        if let (None, Some(inserts)) = (self.entries.peek(key), &mut self.inserts_since_rescue) {
            *inserts += 1;
            if *inserts == 2 {
                // The fault.
                self.entries.0.swap(0, 1);
            }
        }
        self.entries.insert(key, value)
    }

    fn get(&mut self, key: u8) -> Option<u8> {
        let is_rescue = self.entries.position(key)? == 0 && self.entries.0.len() == CAPACITY;
        self.inserts_since_rescue = is_rescue.then_some(0);
        self.entries.get(key)
    }
}

subject! {
    "lru";
    model: RecencyList;
    real: Cache = Cache::default();
    restore by clone;

    op insert(key: u8, value: u8) { model.insert(key, value) } == { real.insert(key, value) }
    op get(key: u8) { model.get(key) } == { real.get(key) }

    measure len: usize { real.entries.0.len() }
    witness { insert(key, 0) for key in 0..8; get(0); insert(8, 0); insert(9, 0); }
}
