//! What each attribute means.

use crate::{failure, passes, run, steps};
use statewise::{Check, Ending, Verdict};
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

#[test]
fn an_operation_fails_by_returning_an_error() {
    #[derive(Default)]
    struct Counter(u8);

    #[statewise::machine]
    impl Counter {
        #[op]
        fn up(&mut self) -> Result<u8, &'static str> {
            self.0 += 1;
            if self.0 < 3 { Ok(self.0) } else { Err("full") }
        }
    }
    assert_eq!(steps::<Counter>(), "up up up");
    assert_eq!(failure::<Counter>().fault.message, "`up` returned an error: \"full\"");
}

#[test]
fn guards_weights_and_conditions_decide_what_runs() {
    #[derive(Default)]
    struct Door(bool);

    #[statewise::machine]
    impl Door {
        #[cfg(not(test))]
        #[op(when = self.missing)]
        fn absent(&self, #[from(self.missing)] x: u8) {}

        #[op(when = !self.0)]
        fn open(&mut self) {
            assert!(!std::mem::replace(&mut self.0, true));
        }

        #[op(weight = 10)]
        fn often(&self) {}

        #[op]
        fn seldom(&self) {
            // A panic that the operation expects is no failure.
            assert!(self.0 || std::panic::catch_unwind(|| panic!("expected")).is_err());
        }

        #[op(weight = 0)]
        fn written_only(&self) {}

        #[op]
        fn empty(&self, #[from(0..0)] _x: u8) {}
    }
    let outcome = run::<Door>();
    assert_eq!(
        (outcome.verdict(), outcome.steps, outcome.never_ran()),
        (Verdict::Passed, 20_000, vec!["written_only", "empty"])
    );
    assert!(outcome.operations[1].runs > 3 * outcome.operations[2].runs);
}

#[test]
fn a_run_in_which_nothing_can_be_done_does_not_pass() {
    struct Stuck;

    #[statewise::machine]
    impl Stuck {
        #[init]
        fn new(_size: u8) -> Self {
            Stuck
        }

        #[op(when = false)]
        fn go(&self) {}
    }
    assert_eq!(
        (run::<Stuck>().ending, run::<Stuck>().verdict()),
        (Ending::NothingRan, Verdict::Inconclusive)
    );
    assert!(std::panic::catch_unwind(|| Check::<Stuck>::new().steps(50).assert()).is_err());
}

#[test]
fn init_draws_its_arguments_after_the_old_machine_is_gone() {
    static ALIVE: AtomicU64 = AtomicU64::new(0);
    struct Buffer(usize, usize);

    impl Drop for Buffer {
        fn drop(&mut self) {
            ALIVE.fetch_sub(1, Relaxed);
        }
    }

    #[statewise::machine]
    impl Buffer {
        #[init]
        fn new(#[from(1..100)] room: usize) -> Result<Self, String> {
            if ALIVE.fetch_add(1, Relaxed) > 0 { Err("locked".into()) } else { Ok(Buffer(room, 0)) }
        }

        #[op]
        fn push(&mut self) {
            self.1 += 1;
        }

        #[invariant]
        fn roomy(&self) -> bool {
            self.0 < 50 || self.1 < 2
        }
    }
    assert_eq!(steps::<Buffer>(), "new(50) push push");
}

#[test]
fn invariants_hold_at_reset_and_a_panic_in_drop_is_a_failure() {
    #[derive(Default)]
    struct Leaky<const AT_RESET: bool>(u8);

    impl<const AT_RESET: bool> Drop for Leaky<AT_RESET> {
        fn drop(&mut self) {
            assert!(self.0 < 2);
        }
    }

    #[statewise::machine]
    impl<const AT_RESET: bool> Leaky<AT_RESET> {
        #[op]
        fn take(&mut self) {
            self.0 = self.0.saturating_add(1);
        }

        #[invariant]
        fn sound(&self) {
            assert!(!AT_RESET);
        }
    }
    assert_eq!([steps::<Leaky<true>>(), steps::<Leaky<false>>()], ["", "take take"]);
}

#[test]
fn a_panic_in_a_guard_is_a_mistake_in_the_test_and_no_failure() {
    #[derive(Default)]
    struct Careless(Vec<u8>);

    #[statewise::machine]
    impl Careless {
        #[op(when = self.0[0] > 0)]
        fn go(&self) {}
    }
    let outcome = run::<Careless>();
    assert!(
        outcome.failures.is_empty()
            && matches!(&outcome.ending, Ending::Broken(error, _) if error.starts_with("the `when` of `go` panicked"))
    );
}

#[test]
fn ids_that_differ_in_each_run_and_come_in_no_order_survive_shrinking() {
    static NEXT: AtomicU64 = AtomicU64::new(0);

    /// Each session's id, and how many were opened before it.
    #[derive(Default)]
    struct Sessions(HashMap<u64, usize>);

    #[statewise::machine]
    impl Sessions {
        #[op]
        fn open(&mut self) {
            self.0.insert(NEXT.fetch_add(1, Relaxed), self.0.len());
        }

        #[op]
        fn touch(&self, #[from(self.0.keys())] id: u64) {
            assert!(self.0[&id] != 2 || self.0.len() < 5);
        }
    }
    let failure = failure::<Sessions>();
    assert_eq!(failure.steps().len(), 6);
    assert!(failure.script.contains("statewise::nth(machine.0.keys(), "));
}

#[test]
fn clone_returns_to_states_without_replay() {
    #[derive(Clone, Default)]
    struct Lock(u32);

    #[statewise::machine(clone)]
    impl Lock {
        #[op]
        fn input(&mut self, #[from(0..4)] digit: u32) {
            self.0 = if digit == self.0 * self.0 / 3 % 4 { self.0 + 1 } else { 0 };
            assert!(self.0 < 200);
        }

        #[measure]
        fn position(&self) -> u32 {
            self.0
        }
    }
    // Replaying to each position just once would take 20,000 steps.
    assert!(run::<Lock>().steps_to_failure.unwrap() < 15_000);
}

#[test]
fn a_generic_machine_needs_no_bounds_of_ours() {
    #[derive(Default)]
    struct Set<K>(Vec<K>);

    #[statewise::machine]
    impl<K: PartialEq + Clone> Set<K> {
        #[op]
        fn add(&mut self, key: K) {
            self.0.push(key);
        }

        #[op]
        fn find(&self, #[from(self.0)] key: &K) {
            assert!(self.0.contains(key));
        }

        #[measure]
        fn mode(&self) -> &str {
            if self.0.is_empty() { "empty" } else { "filled" }
        }
    }
    passes::<Set<String>>();
}

#[test]
fn a_failure_that_does_not_replay_is_inconclusive() {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    #[derive(Default)]
    struct Flaky;

    #[statewise::machine]
    impl Flaky {
        #[op]
        fn go(&self) {
            assert_ne!(CALLS.fetch_add(1, Relaxed), 20);
        }
    }
    let outcome = run::<Flaky>();
    assert_eq!(
        (outcome.verdict(), outcome.failures.len(), outcome.failure().is_none()),
        (Verdict::Inconclusive, 1, true)
    );
}

#[test]
fn a_step_that_hangs_is_reported_with_the_steps_before_it() {
    #[derive(Default)]
    struct Sleepy(u8);

    #[statewise::machine]
    impl Sleepy {
        #[op]
        fn go(&mut self) {
            self.0 += 1;
            if self.0 == 3 {
                std::thread::sleep(Duration::from_secs(30));
            }
        }
    }
    let outcome = Check::<Sleepy>::new().timeout(Duration::from_secs(1)).run();
    let failure = outcome.failure().unwrap();
    assert_eq!((failure.steps().len(), failure.fault.check.as_str()), (3, "timeout"));
}

#[test]
fn keys_that_one_step_makes_in_no_order_are_found_again() {
    #[derive(Default)]
    struct Filled(HashMap<u8, u8>);

    #[statewise::machine]
    impl Filled {
        #[op]
        fn apply(&mut self) {
            self.0.extend((0..8).map(|key| (key, 0)));
        }

        #[op]
        fn finish(&self, #[from(self.0)] pair: (u8, u8)) -> Result<(), impl std::fmt::Debug> {
            if pair.0 == 5 { Err("five") } else { Ok(()) }
        }

        #[finally]
        fn check(&mut self) {}
    }
    assert_eq!(steps::<Filled>(), "apply finish([5, 0])");
}

#[test]
fn a_constructor_whose_arguments_often_have_no_value_still_runs() {
    struct Buffer;

    #[statewise::machine]
    impl Buffer {
        #[init]
        fn new(#[from(0..2)] room: u8, #[from(0..room)] used: u8) -> Self {
            assert!(used < room);
            Buffer
        }

        #[op]
        fn go(&self, #[from(["a/b"])] _path: &std::path::Path, #[from([0.0, -0.0])] _zero: f64) {}
    }
    passes::<Buffer>();
}

#[test]
fn a_guard_that_hangs_is_reported() {
    #[derive(Default)]
    struct Slow;

    #[statewise::machine]
    impl Slow {
        #[op(when = { std::thread::sleep(Duration::from_secs(30)); true })]
        fn go(&self) {}
    }
    assert!(matches!(
        Check::<Slow>::new().timeout(Duration::from_millis(300)).run().ending,
        Ending::Broken(..)
    ));
}
