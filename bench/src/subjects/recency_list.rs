//! The model of a cache that evicts its least recently used entry.

pub const CAPACITY: usize = 8;

/// Keys with their values, the least recently used first.
#[derive(Clone, Debug, Default)]
pub struct RecencyList(pub Vec<(u8, u8)>);

impl RecencyList {
    /// Returns the key evicted.
    pub fn insert(&mut self, key: u8, value: u8) -> Option<u8> {
        self.remove(key);
        self.0.push((key, value));
        (self.0.len() > CAPACITY).then(|| self.0.remove(0).0)
    }

    pub fn get(&mut self, key: u8) -> Option<u8> {
        let value = self.remove(key)?;
        self.0.push((key, value));
        Some(value)
    }

    pub fn peek(&self, key: u8) -> Option<u8> {
        Some(self.0[self.position(key)?].1)
    }

    pub fn remove(&mut self, key: u8) -> Option<u8> {
        Some(self.0.remove(self.position(key)?).1)
    }

    pub fn position(&self, key: u8) -> Option<usize> {
        self.0.iter().position(|entry| entry.0 == key)
    }
}
