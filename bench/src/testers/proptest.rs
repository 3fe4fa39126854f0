//! proptest-state-machine, with the subject's model as its reference state machine.

use super::{LONG_SEQUENCE, Length};
use crate::subject::{Machine, Subject};
use proptest::strategy::{BoxedStrategy, Just, Strategy, Union};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use proptest_state_machine::{ReferenceStateMachine, StateMachineTest};
use std::marker::PhantomData;

pub struct Reference<S>(PhantomData<S>);

impl<S: Subject> ReferenceStateMachine for Reference<S> {
    type State = S::Model;
    type Transition = S::Step;

    fn init_state() -> BoxedStrategy<S::Model> {
        Just(S::Model::default()).boxed()
    }

    fn transitions(model: &S::Model) -> BoxedStrategy<S::Step> {
        let enabled = S::OPERATIONS.iter().filter(|operation| (operation.enabled)(model));
        Union::new(enabled.map(|operation| (operation.proptest)(model))).boxed()
    }

    fn preconditions(model: &S::Model, step: &S::Step) -> bool {
        S::admits(model, step)
    }

    fn apply(mut model: S::Model, step: &S::Step) -> S::Model {
        S::advance(&mut model, step.clone());
        model
    }
}

impl<S: Subject> StateMachineTest for Machine<S> {
    type SystemUnderTest = Self;
    type Reference = Reference<S>;

    fn init_test(_: &S::Model) -> Self {
        Self::default()
    }

    fn apply(mut machine: Self, _: &S::Model, step: S::Step) -> Self {
        machine.apply_and_check(step);
        machine
    }
}

pub fn check<S: Subject>(seed: u64, length: Length) {
    let mut config =
        Config { rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() };
    let lengths = match length {
        // It has no default of its own; its documentation and examples use this.
        Length::Default => 1..20,
        Length::Long => {
            // The default of 1,024 attempts could not even try deleting each step.
            // `u32::MAX` would ask for that default.
            config.max_shrink_iters = u32::MAX - 1;
            1..LONG_SEQUENCE + 1
        }
    };
    let sequences = Reference::<S>::sequential_strategy(lengths);
    let result = TestRunner::new(config.clone()).run(&sequences, |(model, steps, seen)| {
        Machine::<S>::test_sequential(config.clone(), model, steps, seen);
        Ok(())
    });
    assert!(result.is_ok(), "proptest found a failure");
}
