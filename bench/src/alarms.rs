//! The verdicts on the Rust examples, for many seeds under every strategy. A correct one must never
//! fail, and each failure of a faulty one must replay.

#[allow(unused)]
#[path = "../../examples/rust/tests/cache.rs"]
mod cache;
#[allow(unused)]
#[path = "../../examples/rust/tests/stacks.rs"]
mod stacks;
#[allow(unused)]
#[path = "../../examples/rust/tests/store.rs"]
mod store;

use crate::report::table::{self, count};
use crate::{PACKAGE, Result};
use statewise::{Check, Failure, Machine, Method, Outcome, Sarte, Strategy, Verdict};

const SEEDS: u64 = 100;
const STEPS: u64 = 5_000;

/// The runs of `M`, which is held against the `chart` of that name.
fn outcomes<M: Machine + 'static>(chart: Option<&str>) -> Vec<Outcome> {
    let sarte = Strategy::Sarte(Sarte::default());
    let suite = chart.map(|_| Strategy::Suite { method: Method::Smallest, extra_states: 0 });
    let run = |strategy, seed| {
        let mut check = Check::<M>::new().seed(seed).strategy(strategy);
        if let Some(chart) = chart {
            check = check.design(format!("{PACKAGE}/../examples/stacks/{chart}"));
        }
        if Some(strategy) == suite { check.run() } else { check.steps(STEPS).run() }
    };
    [Strategy::Search, Strategy::Random, Strategy::Art, sarte, Strategy::Enumerate]
        .into_iter()
        .chain(suite)
        .flat_map(|strategy| (1..=SEEDS).map(move |seed| run(strategy, seed)))
        .collect()
}

pub fn count_false_ones() -> Result<()> {
    let bounded = Some("bounded.mmd");
    let examples = [
        ("cache", true, outcomes::<cache::Cache<false>>(None)),
        ("store", true, outcomes::<store::Disk<false>>(None)),
        ("stack", true, outcomes::<stacks::Stack>(Some("stack.mmd"))),
        ("bounded stack", true, outcomes::<stacks::Bounded<false>>(bounded)),
        ("faulty cache", false, outcomes::<cache::Cache<true>>(None)),
        ("faulty store", false, outcomes::<store::Disk<true>>(None)),
        ("faulty bounded stack", false, outcomes::<stacks::Bounded<false, 999>>(bounded)),
    ];
    let mut is_sound = true;
    let rows = examples.map(|(name, is_correct, outcomes)| {
        let with = |verdict| outcomes.iter().filter(|it| it.verdict() == verdict).count();
        let failures = || outcomes.iter().flat_map(|outcome| &outcome.failures);
        is_sound &= failures().all(Failure::is_confirmed)
            && (!is_correct || with(Verdict::Passed) == outcomes.len());
        let steps = outcomes.iter().map(|outcome| outcome.steps as usize).sum();
        let counts = [Verdict::Passed, Verdict::Failed, Verdict::Inconclusive].map(with);
        let cells = counts.into_iter().chain([steps]).map(|number| count(Some(number as f64)));
        [name.to_owned()].into_iter().chain(cells).collect()
    });
    let header = ["Example", "Passed", "Failed", "Inconclusive", "Steps"];
    table::print(&format!("{SEEDS} seeds under every strategy"), &header, rows);
    if is_sound { Ok(()) } else { Err("there was a false alarm".into()) }
}
