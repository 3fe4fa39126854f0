//! Takes a failure from its first sighting to a report: replayed from reset, shrunk, and replayed again.

use crate::pace::Pace;
use crate::runner::{Found, Kind, Runner};
use crate::scenario::Replayed;
use crate::search::Witnesses;
use crate::shrink::{Shrunk, shrink};
use crate::{Confirmation, Failure, Fault, Scenario, Settings, Shortcuts, Stop, System};
use std::collections::VecDeque;

/// A failure is replayed this often if the program has been seen to change its answer.
const WARY_REPLAYS: usize = 4;

/// Failures of one kind that do not replay are given up on after this many.
const MOST_TRIES: usize = 4;

pub(crate) struct Investigation<'a> {
    pub failures: Vec<Failure>,
    pub notes: Vec<String>,
    /// What the search knew when it met the failure.
    pub witnesses: Witnesses,
    /// The fewest steps that the failure which is met next can have, where that is proved.
    pub least_length: Option<usize>,
    settings: &'a Settings,
    /// Different failures that were met on the way.
    waiting: VecDeque<Found>,
    tried: Vec<Kind>,
}

impl<'a> Investigation<'a> {
    pub(crate) fn new(settings: &'a Settings) -> Self {
        Investigation {
            failures: Vec::new(),
            notes: Vec::new(),
            least_length: None,
            settings,
            waiting: VecDeque::new(),
            tried: Vec::new(),
            witnesses: Witnesses::new(),
        }
    }

    /// Runs a given sequence. If it fails it is reported as written, unless it is a draft.
    pub(crate) fn scenario<S: System>(
        &mut self,
        runner: &mut Runner<S>,
        pace: &mut Pace,
        scenario: &Scenario,
    ) -> Result<(), Stop> {
        let name = &scenario.name;
        let found = match runner.run(&scenario.steps, Shortcuts::None, |_, _| {})? {
            Replayed::Passed => return Ok(()),
            Replayed::Misfit(reason) => {
                self.notes
                    .push(format!("{name} no longer fits the operations, and was kept: {reason}"));
                return Ok(());
            }
            Replayed::Failed(found) => found,
        };
        pace.steps_to_failure.get_or_insert(runner.tally.steps);
        if scenario.draft {
            return self.investigate(runner, pace, found);
        }
        pace.known.push(found.kind());
        let confirmation = replay(runner, &found, Shortcuts::None)?
            .map_or_else(Confirmation::Differed, |_| Confirmation::Confirmed);
        let failure = runner.failure(&found, confirmation);
        self.failures.push(Failure { scenario: Some(name.clone()), ..failure });
        Ok(())
    }

    pub(crate) fn investigate<S: System>(
        &mut self,
        runner: &mut Runner<S>,
        pace: &mut Pace,
        found: Found,
    ) -> Result<(), Stop> {
        runner.always_trace = true;
        self.waiting.push_back(found);
        while let Some(found) = self.waiting.pop_front() {
            let kind = found.kind();
            if pace.known.contains(&kind) {
                continue;
            }
            // The report stands in the list from the start, so that an interruption shows it.
            let draft = runner.failure(&found, Confirmation::Pending);
            pace.host.found(&draft);
            self.failures.push(draft);
            if !self.settle(runner, pace, found)? {
                self.failures.pop();
                continue;
            }
            // One that came by chance must not hide a real one of its kind.
            self.tried.push(kind.clone());
            let tries = self.tried.iter().filter(|tried| **tried == kind).count();
            if tries == MOST_TRIES || self.failures.last().is_some_and(Failure::is_confirmed) {
                pace.known.push(kind);
            }
        }
        runner.always_trace = S::DEAR_STEPS;
        Ok(())
    }

    /// Improves the last report step by step. Returns false if it was a snapshot's doing.
    fn settle<S: System>(
        &mut self,
        runner: &mut Runner<S>,
        pace: &mut Pace,
        mut found: Found,
    ) -> Result<bool, Stop> {
        let proven = self.least_length.take();
        // Most failures are real, and the replay of a shrunk one costs far less.
        if S::DEAR_STEPS {
            let shrunk = shrink(runner, pace, &found, &self.witnesses, self.settings.shrink_time)?;
            if let Ok(last) = confirm(runner, &shrunk)? {
                return self.conclude(runner, pace, Ok(last), shrunk, proven).map(|()| true);
            }
        }
        // Without shortcuts, shrinking replays it soon enough. Choices need their origins first.
        let has_choices = found.trail.args.iter().any(|arg| arg.choice().is_some());
        if found.by_shortcut || has_choices || S::DEAR_STEPS {
            // For a pre-load's snapshot a server is stopped, which no replay does.
            let is_preloaded = self.settings.preload.is_some();
            match replay(runner, &found, Shortcuts::None)? {
                Ok(again) => found = again,
                // It comes back only with the shortcuts, so they are the cause, and not chance.
                Err(_)
                    if found.by_shortcut
                        && (is_preloaded || replay(runner, &found, Shortcuts::Passed)?.is_ok()) =>
                {
                    self.distrust_snapshots(runner);
                    return Ok(false);
                }
                Err(answer) => {
                    self.report(runner.failure(&found, Confirmation::Differed(answer)));
                    return Ok(true);
                }
            }
            self.report(runner.failure(&found, Confirmation::Confirmed));
        }
        loop {
            let shrunk = shrink(runner, pace, &found, &self.witnesses, self.settings.shrink_time)?;
            match confirm(runner, &shrunk)? {
                Err(_) if shrunk.found.by_shortcut && runner.trusts_snapshots => {
                    self.distrust_snapshots(runner)
                }
                answer => {
                    return self.conclude(runner, pace, answer, shrunk, proven).map(|()| true);
                }
            }
        }
    }

    /// Reports what has been `shrunk`, whose replay has just given this `answer`.
    fn conclude<S: System>(
        &mut self,
        runner: &mut Runner<S>,
        pace: &Pace,
        answer: Result<Found, String>,
        shrunk: Shrunk,
        proven: Option<usize>,
    ) -> Result<(), Stop> {
        if self.settings.side_failures {
            self.waiting.extend(shrunk.others);
        }
        let last = match answer {
            Ok(last) => last,
            Err(answer) => {
                self.report(Failure {
                    shrunk: shrunk.complete,
                    ..runner.failure(&shrunk.found, Confirmation::Differed(answer))
                });
                return Ok(());
            }
        };
        if shrunk.unsteady {
            self.notes.push("one sequence both passed and failed during shrinking, so the program is not deterministic".into());
        }
        if proven.is_some_and(|proven| last.trail.len() < proven) {
            self.notes.push(
                "shrinking beat the enumeration, so the fingerprint leaves out some of the state"
                    .into(),
            );
        }
        let shortest = proven == Some(last.trail.len());
        let failure = Failure {
            shrunk: shrunk.complete,
            shortest,
            ..runner.failure(&last, Confirmation::Confirmed)
        };
        self.report(failure.clone());
        // Each try at a hang would take the whole time-out.
        if self.settings.region_steps > 0 && !last.fault.is_of(Fault::TIMEOUT) {
            let (regions, bad_after) =
                crate::regions::find(runner, pace, &last, self.settings.region_steps)?;
            self.report(Failure { regions, bad_after, ..failure });
        }
        Ok(())
    }

    /// Passes on the mistake in the test that ended the current sequence, unless a shortcut caused it.
    /// Returns the failure that the sequence has without shortcuts, if it has one.
    pub(crate) fn mistake<S: System>(
        &mut self,
        runner: &mut Runner<S>,
        error: String,
    ) -> Result<Option<Found>, Stop> {
        if !S::DEAR_STEPS || !runner.took_shortcut() {
            return Err(Stop::Broken(error));
        }
        runner.trail.drop_pending();
        let steps = runner.signature.steps(&runner.trail);
        if let Replayed::Failed(found) = runner.run(&steps, Shortcuts::None, |_, _| {})? {
            return Ok(Some(found));
        }
        // One that comes in choosing the next step shows only now.
        for op in 0..runner.signature.operations.len() {
            if runner.enabled(op)? && !runner.signature.operations[op].parameters.is_empty() {
                runner.domain(op)?;
            }
        }
        self.distrust_snapshots(runner);
        Ok(None)
    }

    fn report(&mut self, failure: Failure) {
        self.failures.pop();
        self.failures.push(failure);
    }

    fn distrust_snapshots<S: System>(&mut self, runner: &mut Runner<S>) {
        runner.trusts_snapshots = false;
        runner.allow(Shortcuts::None);
        self.notes.push("a restored state behaved unlike a replayed one, so states were reached by replay from then on".into());
    }
}

/// Replays what has been `shrunk`, and several times if the program has been seen to change its answer.
fn confirm<S: System>(
    runner: &mut Runner<S>,
    shrunk: &Shrunk,
) -> Result<Result<Found, String>, Stop> {
    let mut answer = Ok(shrunk.found.clone());
    for _ in 0..if shrunk.unsteady { WARY_REPLAYS } else { 1 } {
        let Ok(last) = &answer else { break };
        answer = replay(runner, last, Shortcuts::None)?;
    }
    Ok(answer)
}

/// Runs `found` from reset. Returns the same failure as it came this time, or the other answer.
fn replay<S: System>(
    runner: &mut Runner<S>,
    found: &Found,
    shortcuts: Shortcuts,
) -> Result<Result<Found, String>, Stop> {
    let steps = runner.signature.steps(&found.trail);
    Ok(match runner.run(&steps, shortcuts, |_, _| {})? {
        Replayed::Failed(again) if again.kind() == found.kind() => Ok(again),
        Replayed::Failed(other) => Err(format!(
            "step {} failed in another way: {}",
            other.trail.len(),
            other.fault.message
        )),
        Replayed::Passed => Err("every step passed".into()),
        Replayed::Misfit(reason) => Err(reason),
    })
}
