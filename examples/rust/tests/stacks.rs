//! A stack and a bounded stack, each held against its chart in `../stacks`.

use statewise::Check;

const MAX: usize = 1_000;

/// On an array that starts with room for 5, and doubles.
struct Stack {
    slots: Vec<u8>,
    size: usize,
}

#[statewise::machine]
impl Stack {
    #[init]
    fn new() -> Self {
        Stack { slots: vec![0; 5], size: 0 }
    }

    #[op]
    fn push(&mut self, value: u8) {
        if self.size == self.slots.len() {
            self.slots.resize(2 * self.size, 0);
        }
        self.slots[self.size] = value;
        self.size += 1;
        assert_eq!(self.peek(), value);
    }

    #[op(when = self.not_empty())]
    fn pop(&mut self) {
        self.size -= 1;
    }

    /// The chart does not draw it, so it must leave the state as it is.
    #[op(when = self.not_empty())]
    fn top(&self) {
        self.peek();
    }

    fn peek(&self) -> u8 {
        self.slots[self.size - 1]
    }

    #[state]
    fn empty(&self) -> bool {
        self.size == 0
    }

    #[state]
    fn not_empty(&self) -> bool {
        self.size > 0
    }
}

/// With `OVERLAP`, `not_full` is just `size < MAX`, as it was first published.
struct Bounded<const OVERLAP: bool>(Stack);

#[statewise::machine]
impl<const OVERLAP: bool> Bounded<OVERLAP> {
    #[init]
    fn new() -> Self {
        Bounded(Stack::new())
    }

    #[op(when = !self.full())]
    fn push(&mut self, value: u8) {
        self.0.push(value);
    }

    #[op(when = self.not_full() || self.full())]
    fn pop(&mut self) {
        self.0.pop();
    }

    #[measure]
    fn len(&self) -> usize {
        self.0.size
    }

    #[state]
    fn empty(&self) -> bool {
        self.0.empty()
    }

    #[state]
    fn not_full(&self) -> bool {
        self.0.size < MAX && (OVERLAP || self.0.size > 0)
    }

    #[state]
    fn full(&self) -> bool {
        self.0.size == MAX
    }
}

#[test]
fn the_stack_follows_its_chart() {
    Check::<Stack>::new().design("../stacks/stack.mmd").steps(5_000).assert();
}

#[test]
fn the_published_predicates_overlap_at_once() {
    let outcome = Check::<Bounded<true>>::new().design("../stacks/bounded.mmd").run();
    let failure = outcome.failure().unwrap();
    assert_eq!(
        failure.fault.message,
        "representation states overlap: `empty` and `not_full` hold at once"
    );
    assert!(failure.steps().is_empty());
}

#[test]
fn the_corrected_bounded_stack_takes_every_transition() {
    let outcome =
        Check::<Bounded<false>>::new().design("../stacks/bounded.mmd").seed(1).steps(20_000).run();
    assert_eq!(outcome.verdict(), statewise::Verdict::Passed);
    let coverage = outcome.coverage.unwrap();
    assert_eq!((coverage.states.len(), coverage.transitions.len()), (4, 6));
    assert_eq!((coverage.gaps(), coverage.unseen()), ([vec![], vec![]], vec![]));
}
