//! Every feature of the library, with the input that grows. Each run checks that it did its work.

use super::machines::{Operations, Overflow, Ring, Stock, size};
use statewise::reliability::KindOfUse;
use statewise::{Check, Extent, Machine, Method, Outcome, Sarte, Strategy, Verdict};
use std::path::PathBuf;

const STEPS: u64 = 1_000_000;
/// For steps that cost much more than those of a trivial machine.
const FEW_STEPS: u64 = 20_000;

/// The name, the usual size, and the run.
pub type Case = (&'static str, usize, fn() -> Outcome);

pub const CASES: [Case; 18] = [
    ("ops-search", 20, || spends::<Operations>(check(), STEPS)),
    ("ops-random", 20, || spends::<Operations>(check().strategy(Strategy::Random), STEPS)),
    ("ops-art", 20, || spends::<Operations>(check().strategy(Strategy::Art), FEW_STEPS)),
    ("ops-sarte", 20, || spends::<Operations>(check().strategy(sarte()), STEPS)),
    ("ops-enumerate", 20, || passes::<Operations>(check().strategy(Strategy::Enumerate))),
    ("ops-preferences", 20, || passes::<Operations<true>>(check().steps(STEPS))),
    ("ops-explore", 20, || explores::<Operations>(check(), 100)),
    ("ops-reliability", 20, trials::<Operations>),
    ("states-predicates", 50, || spends::<Ring>(check(), FEW_STEPS)),
    ("states-search", 50, || spends(designed(), FEW_STEPS)),
    ("states-suite", 50, || {
        passes(designed().strategy(Strategy::Suite { method: Method::Smallest, extra_states: 1 }))
    }),
    ("states-explore", 50, || explores(designed(), size())),
    ("items-search", 1_000, || spends::<Stock>(check(), FEW_STEPS)),
    ("items-sarte", 1_000, || spends::<Stock>(check().strategy(sarte()), FEW_STEPS / 10)),
    ("items-enumerate", 1_000, || {
        spends::<Stock>(check().strategy(Strategy::Enumerate), FEW_STEPS / 10)
    }),
    ("items-reliability", 1_000, trials::<Stock>),
    ("failure-search", 1_000, || overflows(check())),
    ("failure-report", 1_000, || {
        overflows(check().region_steps(10_000).json(scratch("result.json")))
    }),
];

/// A file in the run's own folder.
fn scratch(name: &str) -> PathBuf {
    std::path::absolute(name).expect("there is a current folder")
}

fn check<M: Machine + 'static>() -> Check<M> {
    Check::new().seed(1)
}

fn sarte() -> Strategy {
    Strategy::Sarte(Sarte::default())
}

fn designed() -> Check<Ring> {
    let chart = scratch("ring.mmd");
    std::fs::write(&chart, Ring::chart()).expect("the folder is ours");
    check().design(chart)
}

fn passes<M: Machine + 'static>(check: Check<M>) -> Outcome {
    let outcome = check.run();
    assert_eq!(outcome.verdict(), Verdict::Passed, "{:?}", outcome.ending);
    outcome
}

fn spends<M: Machine + 'static>(check: Check<M>, steps: u64) -> Outcome {
    let outcome = passes(check.steps(steps));
    assert_eq!(outcome.steps, steps);
    outcome
}

fn explores<M: Machine + 'static>(check: Check<M>, states: usize) -> Outcome {
    let found = check.explore();
    assert_eq!((found.states(), found.extent()), (states, Extent::Closed));
    found.outcome().clone()
}

fn trials<M: Machine + 'static>() -> Outcome {
    let run = check::<M>().reliability(KindOfUse::new("use").steps(20)).trials(3_000).run();
    assert_eq!((run.verdict(), run.reliability.trials()), (Verdict::Passed, 3_000));
    run.outcome
}

fn overflows(check: Check<Overflow>) -> Outcome {
    let outcome = check.steps(10 * STEPS).run();
    assert_eq!(outcome.failure().map(|failure| failure.steps().len()), Some(size()));
    outcome
}
