//! Grow, then drain: a large queue that gives memory back keeps the slots from the start of its
//! buffer, not from its head.

use crate::subject::subject;
use std::collections::VecDeque;

const SMALLEST_BUFFER_WORTH_SHRINKING: usize = 256;

struct Queue {
    slots: Vec<u8>,
    head: usize,
    len: usize,
}

impl Queue {
    fn slot(&self, index: usize) -> usize {
        (self.head + index) % self.slots.len()
    }

    fn get(&self, index: usize) -> Option<u8> {
        (index < self.len).then(|| self.slots[self.slot(index)])
    }

    fn push(&mut self, value: u8) {
        if self.len == self.slots.len() {
            self.slots.rotate_left(std::mem::take(&mut self.head));
            self.slots.resize(self.len * 2, 0);
        }
        let slot = self.slot(self.len);
        self.slots[slot] = value;
        self.len += 1;
    }

    fn pop(&mut self) -> Option<u8> {
        let value = self.get(0)?;
        self.head = self.slot(1);
        self.len -= 1;
        let capacity = self.slots.len();
        if capacity >= SMALLEST_BUFFER_WORTH_SHRINKING && self.len <= capacity / 4 {
            // The fault: the head should be rotated to the start first.
            self.slots.truncate(capacity / 2);
            self.head = 0;
        }
        Some(value)
    }
}

subject! {
    "deque";
    model: VecDeque<u8>;
    real: Queue = Queue { slots: vec![0; 4], head: 0, len: 0 };

    op push(value: u8) { model.push_back(value) } == { real.push(value) }
    op pop() { model.pop_front() } == { real.pop() }
    op back() { model.back().copied() } == { real.get(real.len.saturating_sub(1)) }
    op get(index: usize below (model.len() + 1))
        { model.get(index).copied() } == { real.get(index) }
    op is_empty() { model.is_empty() } == { real.len == 0 }

    invariant { model.front().copied() } == { real.get(0) }
    measure len: usize { real.len }
    witness { push(1); push(0) for _ in 0..128; pop() for _ in 0..65; }
}
