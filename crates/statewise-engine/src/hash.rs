//! Hashing that is the same in every run and on every platform, unlike the standard library's.

use std::hash::{Hash, Hasher};

/// Folds `word` into the hash `state`.
#[inline(always)]
pub(crate) fn mix(state: u64, word: u64) -> u64 {
    let mut x = (state.wrapping_mul(0x2545_f491_4f6c_dd1d) ^ word).wrapping_add(0x9e37_79b9);
    x = (x ^ x >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    x = (x ^ x >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    x ^ x >> 32
}

/// A 64-bit hash of `value` that does not change from run to run.
pub fn hash_of<T: Hash + ?Sized>(value: &T) -> u64 {
    let mut hasher = Stable(1);
    value.hash(&mut hasher);
    hasher.0
}

struct Stable(u64);

impl Hasher for Stable {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.write_u64(u64::from_le_bytes(word));
        }
        self.write_usize(bytes.len());
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = mix(self.0, word);
    }

    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }
}

/// For maps whose keys are hashes already.
pub(crate) type Prehashed = std::hash::BuildHasherDefault<Unchanged>;

#[derive(Default)]
pub(crate) struct Unchanged(u64);

impl Hasher for Unchanged {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = hash_of(&(self.0, bytes));
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = word;
    }
}
