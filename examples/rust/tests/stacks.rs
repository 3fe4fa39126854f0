//! A stack and a bounded stack, each held against its chart in `../stacks`.

use statewise::{Check, Ending, Method, Outcome, Strategy};

const MAX: usize = 1_000;

/// On an array that starts with room for 5, and doubles.
pub struct Stack {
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

/// With `OVERLAP`, `not_full` is just `size < MAX`, as it was first published. `ROOM` plants
/// a fault, unless it is `MAX`.
pub struct Bounded<const OVERLAP: bool, const ROOM: usize = MAX>(Stack);

#[statewise::machine]
impl<const OVERLAP: bool, const ROOM: usize> Bounded<OVERLAP, ROOM> {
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
        self.0.size < ROOM && (OVERLAP || self.0.size > 0)
    }

    #[state]
    fn full(&self) -> bool {
        self.0.size == ROOM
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

fn run_wp_suite<const ROOM: usize>() -> Outcome {
    let suite = Strategy::Suite { method: Method::Wp, extra_states: 0 };
    Check::<Bounded<false, ROOM>>::new().design("../stacks/bounded.mmd").strategy(suite).run()
}

#[test]
fn the_wp_suite_reaches_full_through_a_thousand_pushes() {
    let outcome = run_wp_suite::<MAX>();
    assert!(
        matches!(&outcome.ending, Ending::Suite(claim) if claim.contains("3 abstract states")),
        "{outcome:?}"
    );
    assert!(outcome.coverage.unwrap().gaps().iter().all(Vec::is_empty));
}

#[test]
fn the_wp_suite_fails_where_the_room_is_off_by_one() {
    assert_eq!(run_wp_suite::<999>().failure().unwrap().steps().len(), 999);
    assert_eq!(run_wp_suite::<1001>().failure().unwrap().steps().len(), 1000);
}
