//! The size of a suite, and estimates of it.

use crate::access::Access;
use crate::{Mealy, Method, Options, Word};

/// The size of a suite. Counts stop at `u64::MAX`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// The number of tests, each of which starts with a reset.
    pub tests: u64,
    /// The number of inputs in all tests together.
    pub symbols: u64,
}

impl Size {
    /// `tests × reset_cost + symbols`.
    pub fn cost(self, reset_cost: u64) -> u64 {
        self.tests.saturating_mul(reset_cost).saturating_add(self.symbols)
    }

    /// Adds the tests of `other`, each made longer by `inputs`.
    fn add_longer(&mut self, other: Self, inputs: usize) {
        self.tests = self.tests.saturating_add(other.tests);
        self.symbols = self.symbols.saturating_add(other.cost(inputs as u64));
    }
}

/// Estimates the size of a suite for a minimal machine without separating any states, so it is quick
/// and errs low. It is a lower bound, except that `Smallest` now and then overlaps traversals.
pub(crate) fn estimate(machine: &Mealy, options: &Options) -> Size {
    let no_words = vec![Vec::new(); machine.states()];
    // `Smallest` may join traversals into one test, and so need no witness for them.
    let separate = options.method != Method::Smallest;
    let size =
        traversals(machine, &Access::new(machine), options.extra_states, &no_words, separate);
    if separate { size } else { Size { tests: size.tests.min(1), ..size } }
}

/// Counts the sequences that leave the witnesses by a transition, go on for `depth` inputs, and end
/// with one of the `words` of the state that they reach.
pub(crate) fn traversals(
    machine: &Mealy,
    access: &Access,
    depth: usize,
    words: &[Vec<Word>],
    with_witnesses: bool,
) -> Size {
    const EMPTY_TEST: Size = Size { tests: 1, symbols: 0 };
    let mut from_state: Vec<Size> = words
        .iter()
        .map(|words| Size {
            tests: words.len().max(1) as u64,
            symbols: words.iter().map(|word| word.len() as u64).sum(),
        })
        .collect();
    for _ in 0..depth {
        let one_step_more = |state| {
            let mut size = Size::default();
            machine.edges_from(state).for_each(|edge| size.add_longer(from_state[edge.target], 1));
            if size.tests == 0 { EMPTY_TEST } else { size }
        };
        from_state = (0..machine.states()).map(one_step_more).collect();
    }
    let mut size = Size::default();
    for edge in machine.edges().filter(|&edge| !access.contains(edge)) {
        let witness = if with_witnesses { access.depth[edge.source] } else { 0 };
        size.add_longer(from_state[edge.target], witness + 1);
    }
    size
}
