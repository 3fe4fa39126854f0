//! Uses the library as its users do.

// Pasted code stands here just as it is printed.
#![allow(clippy::useless_vec, clippy::unnecessary_owned_empty_strings)]

mod arguments;
mod attributes;
#[cfg(feature = "design")]
mod designs;
mod endings;
#[cfg(feature = "explore")]
mod exploring;
mod pasting;
mod quality;
#[cfg(feature = "reliability")]
mod reliability;
mod runtimes;
mod sessions;
mod strategies;

use statewise::{Check, Failure, Machine, Outcome};

fn run<M: Machine + 'static>() -> Outcome {
    Check::<M>::new().seed(1).steps(20_000).run()
}

#[track_caller]
fn failure<M: Machine + 'static>() -> Failure {
    let outcome = run::<M>();
    outcome.failure().unwrap_or_else(|| panic!("no failure: {outcome:?}")).clone()
}

/// The shrunk steps, as in `put(key: 0, value: 1) get(0)`.
#[track_caller]
fn steps<M: Machine + 'static>() -> String {
    failure::<M>().steps().iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn passes<M: Machine + 'static>() {
    let outcome = run::<M>();
    assert!(
        outcome.verdict() == statewise::Verdict::Passed && outcome.never_ran().is_empty(),
        "{outcome:?}"
    );
}
