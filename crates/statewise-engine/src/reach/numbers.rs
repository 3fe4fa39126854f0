//! The number of each state, by its fingerprint. A look-up misses the cache once, where one in a
//! `HashMap` misses it twice, and that is the largest part of a cheap step.

const FIRST_SIZE: usize = 16;
const VACANT: u32 = u32::MAX;

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Slot {
    fingerprint: u64,
    number: u32,
}

/// Open addressing with linear probing, at most half full.
pub(super) struct Numbers {
    slots: Vec<Slot>,
    count: usize,
}

impl Numbers {
    pub(super) fn new() -> Numbers {
        Numbers::with_size(FIRST_SIZE)
    }

    fn with_size(size: usize) -> Numbers {
        Numbers { slots: vec![Slot { fingerprint: 0, number: VACANT }; size], count: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline]
    pub(super) fn get(&self, fingerprint: u64) -> Option<u32> {
        Some(self.slots[self.place(fingerprint)].number).filter(|number| *number != VACANT)
    }

    /// The fingerprint must be new.
    pub(super) fn insert(&mut self, fingerprint: u64, number: u32) {
        if self.count * 2 >= self.slots.len() {
            let old = std::mem::replace(self, Numbers::with_size(self.slots.len() * 2));
            for slot in old.slots.into_iter().filter(|slot| slot.number != VACANT) {
                self.insert(slot.fingerprint, slot.number);
            }
        }
        let place = self.place(fingerprint);
        self.slots[place] = Slot { fingerprint, number };
        self.count += 1;
    }

    /// The slot that has `fingerprint`, or that would get it.
    #[inline]
    fn place(&self, fingerprint: u64) -> usize {
        let mask = self.slots.len() - 1;
        let mut place = fingerprint as usize & mask;
        while self.slots[place].number != VACANT && self.slots[place].fingerprint != fingerprint {
            place = (place + 1) & mask;
        }
        place
    }
}
