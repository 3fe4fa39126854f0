//! How few steps finding and shrinking take, over many seeds. The bounds are about twice the figures.

use statewise::{Check, Machine};
use std::collections::{BTreeSet, VecDeque};

const SEEDS: u64 = 11;

/// Checks the medians of the steps to the failure, of its shrunk length, and of the steps spent shrinking.
#[track_caller]
fn needs<M: Machine + 'static>(to_find: u64, length: usize, to_shrink: u64) {
    let outcomes: Vec<_> =
        (0..SEEDS).map(|seed| Check::<M>::new().seed(seed).steps(100_000).run()).collect();
    let median = |figure: &dyn Fn(&statewise::Outcome) -> u64| {
        let mut figures: Vec<_> = outcomes.iter().map(figure).collect();
        figures.sort_unstable();
        figures[figures.len() / 2]
    };
    let found = median(&|outcome| outcome.steps_to_failure.unwrap());
    let shrunk = median(&|outcome| outcome.failure().unwrap().steps().len() as u64);
    let spent = median(&|outcome| outcome.steps - outcome.steps_to_failure.unwrap());
    assert!(
        found <= to_find && shrunk == length as u64 && spent <= to_shrink,
        "found in {found}, shrunk to {shrunk} in {spent}"
    );
}

#[derive(Default)]
struct Tombstones {
    live: BTreeSet<u64>,
    dead: BTreeSet<u64>,
}

#[statewise::machine]
impl Tombstones {
    #[op]
    fn put(&mut self, key: u64) {
        self.live.insert(key);
    }

    #[op]
    fn delete(&mut self, key: u64) {
        self.dead.extend(self.live.take(&key));
    }

    #[op]
    fn get(&self, key: u64) {
        assert!(!self.dead.contains(&key));
    }
}

#[test]
fn equal_keys_without_any_measure() {
    needs::<Tombstones>(60, 3, 80);
}

#[test]
fn the_same_seed_gives_the_same_run() {
    let run = |seed| {
        format!("{:?}", Check::<Tombstones>::new().seed(seed).run())
            .replace(&format!("seed: {seed}"), "")
    };
    assert!(run(5) == run(5) && run(5) != run(6));
}

#[test]
fn a_depth_that_another_operation_keeps_undoing() {
    #[derive(Default)]
    struct Stack(usize);

    #[statewise::machine]
    impl Stack {
        #[op]
        fn push(&mut self, _value: u8) {
            self.0 += 1;
            assert!(self.0 <= 700);
        }

        #[op]
        fn pop(&mut self) {
            self.0 = self.0.saturating_sub(1);
        }

        #[op]
        fn clear(&mut self) {
            self.0 = 0;
        }

        #[measure]
        fn len(&self) -> usize {
            self.0
        }
    }
    needs::<Stack>(5_000, 701, 5_000);
}

#[test]
fn a_path_through_labels() {
    #[derive(Default)]
    struct Handshake(u8);

    #[statewise::machine]
    impl Handshake {
        #[op]
        fn send(&mut self, #[from(0..6)] message: u8) {
            self.0 = if message == self.0 * 5 % 6 { self.0 + 1 } else { 0 };
        }

        #[op]
        fn close(&mut self) {
            assert!(std::mem::take(&mut self.0) < 9);
        }

        #[measure]
        fn phase(&self) -> char {
            char::from(self.0)
        }
    }
    needs::<Handshake>(8_000, 10, 2_000);
}

#[test]
fn two_measures_and_a_drain() {
    #[derive(Default)]
    struct Queues(usize, usize, bool);

    #[statewise::machine]
    impl Queues {
        #[op]
        fn grow_left(&mut self) {
            self.0 += 1;
        }

        #[op]
        fn grow_right(&mut self) {
            self.1 += 1;
        }

        #[op(when = self.0 + self.1 > 0)]
        fn take(&mut self) {
            self.2 |= self.0 >= 20 && self.1 >= 20;
            if self.0 > 0 {
                self.0 -= 1
            } else {
                self.1 -= 1
            }
            assert!(!self.2 || self.0 > 0);
        }

        #[measure]
        fn left(&self) -> usize {
            self.0
        }

        #[measure]
        fn right(&self) -> usize {
            self.1
        }
    }
    needs::<Queues>(4_000, 60, 14_000);
}

/// A ring that does not unwrap its items when it grows.
#[derive(Default)]
struct Wrapped {
    slots: Vec<u8>,
    head: usize,
    model: VecDeque<u8>,
}

#[statewise::machine]
impl Wrapped {
    #[op]
    fn push(&mut self, item: u8) {
        if self.model.len() == self.slots.len() {
            self.slots.extend([0; 2]);
        }
        let tail = (self.head + self.model.len()) % self.slots.len();
        self.slots[tail] = item;
        self.model.push_back(item);
    }

    #[op]
    fn pop(&mut self) {
        if let Some(item) = self.model.pop_front() {
            assert_eq!(self.slots[self.head], item);
            self.head = (self.head + 1) % self.slots.len();
        }
    }

    #[measure]
    fn len(&self) -> usize {
        self.model.len()
    }
}

#[test]
fn a_failure_that_depends_on_a_layout_is_found_again_in_a_smaller_one() {
    for seed in 0..30 {
        let outcome = Check::<Wrapped>::new().seed(seed).run();
        assert_eq!(outcome.failure().unwrap().steps().len(), 7, "seed {seed}");
    }
}
