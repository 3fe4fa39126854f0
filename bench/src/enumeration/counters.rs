//! Counters that wrap at ten: wide and shallow, with an argument from a fixed range.

use super::checker::Space;

const BASE: u8 = 10;

#[derive(Clone, Debug, Hash, PartialEq)]
pub struct Counters<const COUNT: usize>([u8; COUNT]);

impl<const COUNT: usize> Default for Counters<COUNT> {
    fn default() -> Self {
        Self([0; COUNT])
    }
}

#[statewise::machine(clone)]
impl<const COUNT: usize> Counters<COUNT> {
    #[op]
    fn increment(&mut self, #[from(0..COUNT)] counter: usize) {
        self.0[counter] = (self.0[counter] + 1) % BASE;
    }

    #[invariant]
    fn are_digits(&self) -> bool {
        self.0.iter().all(|&value| value < BASE)
    }

    #[measure]
    fn first(&self) -> u8 {
        self.0[0]
    }

    #[fingerprint]
    fn whole(&self) -> &Self {
        self
    }
}

impl<const COUNT: usize> Space for Counters<COUNT> {
    type Action = usize;

    fn list_actions(&self, actions: &mut Vec<usize>) {
        actions.extend(0..COUNT);
    }

    fn act(&mut self, counter: usize) {
        self.increment(counter);
    }

    fn is_sound(&self) -> bool {
        self.are_digits()
    }
}
