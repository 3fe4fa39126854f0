//! An overwriting ring of 64 does not move its head when a push wraps.

use crate::subject::subject;
use std::collections::VecDeque;

const CAPACITY: usize = 64;

#[derive(Clone)]
struct Ring {
    slots: [u8; CAPACITY],
    head: usize,
    len: usize,
}

impl Ring {
    fn push(&mut self, value: u8) {
        self.slots[(self.head + self.len) % CAPACITY] = value;
        // The fault: a full ring should move its head past the slot just overwritten.
        self.len = CAPACITY.min(self.len + 1);
    }

    fn pop(&mut self) -> Option<u8> {
        let value = self.peek()?;
        self.head = (self.head + 1) % CAPACITY;
        self.len -= 1;
        Some(value)
    }

    fn peek(&self) -> Option<u8> {
        (self.len > 0).then(|| self.slots[self.head])
    }
}

subject! {
    "ring";
    model: VecDeque<u8>;
    real: Ring = Ring { slots: [0; CAPACITY], head: 0, len: 0 };
    restore by clone;

    op push(value: u8) {
        if model.len() == CAPACITY {
            model.pop_front();
        }
        model.push_back(value)
    } == { real.push(value) }
    op pop() { model.pop_front() } == { real.pop() }
    op peek() { model.front().copied() } == { real.peek() }

    invariant { model.front().copied() } == { real.peek() }
    measure len: usize { real.len }
    witness { push(0) for _ in 0..CAPACITY; push(1); }
}
