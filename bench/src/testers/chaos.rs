//! chaos_theory, in the `repeat` and `select` pattern of its guide.

use super::{LONG_SEQUENCE, Length};
use crate::subject::{Machine, Subject};
use chaos_theory::{Effect, Env, Source};

pub fn check<S: Subject>(seed: u64, length: Length) {
    let names: Vec<_> = S::OPERATIONS.iter().map(|operation| operation.name).collect();
    // It goes at most 65 steps past the least length, whatever the upper limit.
    let least_length = match length {
        Length::Default => 0,
        Length::Long => LONG_SEQUENCE - 65,
    };
    Env::builder().with_rng_seed(seed as u32).build().check(|source| {
        let mut machine = Machine::<S>::default();
        source.repeat_n("step", least_length.., |source| {
            source.select("operation", &names, |source, _, index| step(&mut machine, source, index))
        });
    });
}

fn step<S: Subject>(machine: &mut Machine<S>, source: &mut Source, index: usize) -> Effect {
    let operation = &S::OPERATIONS[index];
    if !(operation.enabled)(&machine.model) {
        return Effect::Noop;
    }
    machine.apply_and_check((operation.chaos)(&machine.model, source));
    Effect::Success
}
