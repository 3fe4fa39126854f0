//! The size of a suite, and estimates of it.

use crate::access::Access;
use crate::{Mealy, Method, Options, Word};

/// With a choice of two inputs, a suite outgrows any limit long before this.
pub(crate) const MOST_EXTRA_STATES: usize = 100;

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

/// Estimates the size of a suite without separating any states, so it is quick and errs low.
/// It is a lower bound for every method but `Smallest`, which now and then beats it by overlapping
/// traversals.
pub fn estimate(machine: &Mealy, options: &Options) -> Size {
    if options.method == Method::Tour {
        let reachable = Access::new(machine).order;
        let symbols = reachable.iter().flat_map(|&state| machine.edges_from(state)).count() as u64;
        return Size { tests: symbols.min(1), symbols };
    }
    let machine = machine.minimise().machine;
    let no_words = vec![Vec::new(); machine.states()];
    // `Smallest` may join traversals into one test, and so need no witness for them.
    let separate = options.method != Method::Smallest;
    let depth = options.extra_states.min(MOST_EXTRA_STATES);
    let size = traversals(&machine, &Access::new(&machine), depth, &no_words, separate);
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
