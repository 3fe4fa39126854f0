//! Counts the memory that snapshots and known results hold.

use std::cell::Cell;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Meter(Rc<Cell<usize>>);

/// Bytes that count against a [`Meter`] until this is dropped.
pub struct Charge(Meter, usize);

impl Meter {
    pub fn bytes(&self) -> usize {
        self.0.get()
    }

    pub fn charge(&self, bytes: usize) -> Charge {
        self.0.set(self.bytes() + bytes);
        Charge(self.clone(), bytes)
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.0.0.set(self.0.bytes() - self.1);
    }
}
