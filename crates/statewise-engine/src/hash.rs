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

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.write_u64(u64::from_le_bytes(word));
        }
        self.write_usize(bytes.len());
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.0 = mix(self.0, word);
    }

    #[inline]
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

/// A 64-bit hash of a whole state. Small fields share a word, since mixing each one on its own
/// would take longer than a cheap step.
#[inline]
pub fn fingerprint_of<T: Hash + ?Sized>(state: &T) -> u64 {
    let mut hasher = Packed { hash: 1, word: 1 };
    state.hash(&mut hasher);
    hasher.finish()
}

struct Packed {
    hash: u64,
    /// The bytes that are not yet in the hash, behind a 1 that marks their start.
    word: u64,
}

impl Hasher for Packed {
    #[inline]
    fn finish(&self) -> u64 {
        mix(self.hash, self.word)
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|word| self.write_u64(u64::from_le_bytes(*word)));
        rest.iter().for_each(|byte| self.write_u8(*byte));
    }

    #[inline]
    fn write_u8(&mut self, byte: u8) {
        if self.word >> 56 != 0 {
            (self.hash, self.word) = (self.finish(), 1);
        }
        self.word = self.word << 8 | u64::from(byte);
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        // The bytes before it go first, or the order of fields would be lost.
        (self.hash, self.word) = (mix(self.finish(), word), 1);
    }

    /// Lengths and the variants of enums come this way, and most fit a byte.
    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.write_u8(number.min(255) as u8);
        if number >= 255 {
            self.write_u64(number as u64);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn states_that_differ_only_in_order_or_length_have_different_fingerprints() {
        #[derive(Clone, Hash)]
        enum Field {
            Byte(u8),
            Word(u64),
            Count(usize),
        }
        use Field::*;
        let fields = [Byte(0), Byte(1), Word(0), Word(1), Count(0), Count(255), Count(256)];
        let (mut states, mut seen) = (vec![Vec::new()], HashSet::new());
        for _ in 0..5 {
            let longer = |state: &Vec<Field>| {
                fields.clone().map(|field| [state.clone(), vec![field]].concat())
            };
            states = states.iter().flat_map(longer).collect();
            assert!(states.iter().all(|state| seen.insert(fingerprint_of(state))));
        }
    }
}
