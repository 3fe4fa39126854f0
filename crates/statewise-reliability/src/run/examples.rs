//! Has the engine replay and shrink the shortest example of each group of failures.

use super::Settings;
use super::ledger::{Example, Findings};
use statewise_engine::{Confirmation, Ending, Failure, Host, Outcome, Scenario, System, test};
use std::time::Duration;

/// Rarer groups than the first so many are replayed, and not shrunk.
const MOST_SHRUNK: usize = 20;

pub(super) fn shrink_each<S: System>(
    build: &(impl Fn(usize) -> Result<S, String> + Sync),
    findings: &mut Findings,
    outcome: &mut Outcome,
    settings: &Settings,
    host: &dyn Host,
) {
    for (rank, group) in findings.reliability.groups.iter_mut().enumerate() {
        let Some(Example { steps, seen }) = findings.examples.remove(&group.cause) else {
            continue;
        };
        if outcome.ending == Ending::Interrupted {
            outcome.failures.push(seen);
            continue;
        }
        let settings = statewise_engine::Settings {
            seed: settings.seed,
            steps: Some(0),
            shrink_time: if rank < MOST_SHRUNK {
                settings.shrink_time
            } else {
                Some(Duration::ZERO)
            },
            side_failures: false,
            scenarios: vec![Scenario { name: "a failed trial".into(), steps, draft: true }],
            ..Default::default()
        };
        let mut replay = test(build, &settings, host);
        // Coverage is to show what the profile reaches, and shrinking goes elsewhere.
        replay.coverage = None;
        outcome.add_work(&replay);
        if replay.ending > Ending::Failure {
            outcome.ending = outcome.ending.clone().max(replay.ending.clone());
        }
        let failure = after_replay(seen, replay);
        group.is_confirmed = failure.is_confirmed();
        outcome.failures.push(failure);
    }
    outcome.failures.sort_by_key(|failure| !failure.is_confirmed());
}

fn after_replay(mut seen: Failure, mut replay: Outcome) -> Failure {
    let answer = match replay.failures.pop() {
        Some(it)
            if (&it.fault.check, &it.fault.state) == (&seen.fault.check, &seen.fault.state) =>
        {
            return it;
        }
        Some(other) => format!("it failed in another way: {}", other.fault.message),
        None if replay.ending > Ending::Failure => return seen,
        None if replay.notes.is_empty() => "every step passed".to_owned(),
        None => "one of its steps could not run".to_owned(),
    };
    seen.confirmation = Confirmation::Differed(answer);
    seen
}
