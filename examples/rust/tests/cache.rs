//! A cache against a model: a plain list that is too slow to ship, and too simple to be wrong.

use std::collections::HashMap;

const CAPACITY: usize = 8;

/// With `FAULTY`, writing to a key that is there does not count as a use.
#[derive(Default)]
struct Lru<const FAULTY: bool> {
    /// Each value, with the time of its last use.
    entries: HashMap<u16, (u8, u64)>,
    clock: u64,
}

impl<const FAULTY: bool> Lru<FAULTY> {
    fn put(&mut self, key: u16, value: u8) {
        self.clock += 1;
        let used = self.entries.get(&key).filter(|_| FAULTY).map_or(self.clock, |entry| entry.1);
        self.entries.insert(key, (value, used));
        if self.entries.len() > CAPACITY {
            let oldest = self.entries.values().map(|entry| entry.1).min();
            self.entries.retain(|_, entry| Some(entry.1) != oldest);
        }
    }

    fn get(&mut self, key: u16) -> Option<u8> {
        self.clock += 1;
        let entry = self.entries.get_mut(&key)?;
        entry.1 = self.clock;
        Some(entry.0)
    }
}

#[derive(Default)]
pub struct Cache<const FAULTY: bool> {
    cache: Lru<FAULTY>,
    /// The least recently used first.
    model: Vec<(u16, u8)>,
}

#[statewise::machine]
impl<const FAULTY: bool> Cache<FAULTY> {
    #[op]
    fn put(&mut self, key: u16, value: u8) {
        self.cache.put(key, value);
        self.model.retain(|entry| entry.0 != key);
        self.model.push((key, value));
        if self.model.len() > CAPACITY {
            self.model.remove(0);
        }
    }

    #[op]
    fn get(&mut self, key: u16) {
        let index = self.model.iter().position(|entry| entry.0 == key);
        let entry = index.map(|index| self.model.remove(index));
        self.model.extend(entry);
        assert_eq!(self.cache.get(key), entry.map(|entry| entry.1));
    }

    #[invariant]
    fn bounded(&self) -> bool {
        self.cache.entries.len() <= CAPACITY
    }

    #[measure]
    fn len(&self) -> usize {
        self.cache.entries.len()
    }
}

#[test]
fn the_cache_agrees_with_its_model() {
    statewise::check::<Cache<false>>();
}

#[test]
fn the_faulty_cache_evicts_a_key_that_was_just_written() {
    let outcome = statewise::Check::<Cache<true>>::new().seed(1).run();
    // Nine keys to force an eviction, one of them written twice, and a get to see it.
    assert_eq!(outcome.failure().unwrap().steps().len(), 11);
}
