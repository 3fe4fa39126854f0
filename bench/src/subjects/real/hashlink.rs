//! hashlink 0.9.0: `LruCache::contains_key` counts as a use. Fixed in 0.9.1.

use crate::subject::subject;
use crate::subjects::recency_list::{CAPACITY, RecencyList};
use hashlink::LruCache;

subject! {
    "hashlink";
    model: RecencyList;
    real: LruCache<u8, u8> = LruCache::new(CAPACITY);
    restore by clone;

    op insert(key: u8, value: u8) {
        let old = model.peek(key);
        model.insert(key, value);
        old
    } == { real.insert(key, value) }
    op get(key: u8) { model.get(key) } == { real.get(&key).copied() }
    op peek(key: u8) { model.peek(key) } == { real.peek(&key).copied() }
    op contains_key(key: u8) { model.peek(key).is_some() } == { real.contains_key(&key) }
    op remove(key: u8) { model.remove(key) } == { real.remove(&key) }
    op remove_lru() { (!model.0.is_empty()).then(|| model.0.remove(0)) } == { real.remove_lru() }

    invariant { model.0.len() } == { real.len() }
    measure len: usize { real.len() }
    witness { insert(0, 0); insert(1, 0); contains_key(0); remove_lru(); }
}
