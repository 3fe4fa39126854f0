//! Runs a given sequence from reset.

use crate::runner::{Found, Misfit, Runner};
use crate::{Confirmation, Ending, Failure, Outcome, Shortcuts, Step, Stop, System, Trail, Value};

/// A failure tells what this many of its steps did.
const MOST_MOMENTS: usize = 10_000;

/// A sequence that runs before the search: a saved failure, or one that a user wrote.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// What to call it in messages.
    pub name: String,
    /// The steps from reset.
    pub steps: Vec<Step>,
    /// Whether it is a failure that was saved before its shrinking was done.
    pub draft: bool,
}

/// What became of a given sequence.
pub(crate) enum Replayed {
    Passed,
    Failed(Found),
    /// It does not fit the operations, for this reason.
    Misfit(String),
}

/// Really runs each scenario from reset. `after` sees each reset, as `None`, and each step that
/// passed or failed. If one does not fit the operations, the run ends as broken.
pub fn replay<S: System>(
    system: S,
    scenarios: &[Scenario],
    mut after: impl FnMut(&Scenario, &S, Option<Step>),
) -> Outcome {
    let mut runner = Runner::new(system);
    runner.always_trace = true;
    let (mut failures, mut misfits, mut steps_to_failure) = (Vec::new(), Vec::new(), None);
    let ending = scenarios.iter().try_for_each(|scenario| {
        let name = &scenario.name;
        match runner
            .run(&scenario.steps, Shortcuts::None, |system, step| after(scenario, system, step))?
        {
            Replayed::Passed => {}
            Replayed::Misfit(reason) => {
                misfits.push(format!("{name} does not fit the operations: {reason}"));
            }
            Replayed::Failed(found) => {
                steps_to_failure.get_or_insert(runner.tally.steps);
                failures.push(Failure {
                    scenario: Some(name.clone()),
                    ..runner.failure(&found, Confirmation::Confirmed)
                });
            }
        }
        Ok(())
    });
    let done = match runner.tally.steps {
        _ if !misfits.is_empty() => Ending::Broken(misfits.join("\n"), Vec::new()),
        0 if failures.is_empty() => Ending::NothingRan,
        _ => Ending::Replayed,
    };
    Outcome { failures, steps_to_failure, ..runner.outcome(0, ending.map(|()| done)) }
}

impl<S: System> Runner<S> {
    /// Runs `steps` from reset to the check at the end. `after` sees the reset, as `None`, and each step.
    pub(crate) fn run(
        &mut self,
        steps: &[Step],
        shortcuts: Shortcuts,
        after: impl FnMut(&S, Option<Step>),
    ) -> Result<Replayed, Stop> {
        self.allow(shortcuts);
        let replayed = self.run_steps(steps, after);
        self.allow(Shortcuts::All);
        let (result, at_end) = match replayed {
            Ok(Some(reason)) => return Ok(Replayed::Misfit(reason)),
            Ok(None) => (self.finish(), true),
            Err(stop) => (Err(stop), false),
        };
        Ok(self.judge(result, at_end)?.map_or_else(Replayed::Failed, |()| Replayed::Passed))
    }

    /// Returns why a step does not fit, if one does not.
    fn run_steps(
        &mut self,
        steps: &[Step],
        mut after: impl FnMut(&S, Option<Step>),
    ) -> Result<Option<String>, Stop> {
        let mut calls = Vec::new();
        for (number, step) in (1..).zip(steps) {
            match self.signature.resolve(step) {
                Ok(call) => calls.push(call),
                Err(reason) => return Ok(Some(format!("in step {number}, {reason}"))),
            }
        }
        let reset = self.reset();
        let mut readings = Vec::new();
        self.moments.clear();
        self.note_moment(&mut readings);
        after(&self.system, None);
        reset?;
        for (number, (op, args)) in (1..).zip(calls) {
            let played = self.play(op, &args);
            if self.trail.len() == number && !matches!(played, Err(Stop::Interrupted)) {
                self.note_moment(&mut readings);
                after(&self.system, Some(self.disclose(op, self.trail.last().1)));
            }
            let step = || self.signature.step(op, &args);
            let reason = match played? {
                Ok(()) => continue,
                Err(Misfit::Disabled) => format!("`{}` is not enabled", step().op),
                Err(Misfit::Argument(index)) => {
                    let arg = step().args.swap_remove(index);
                    format!(
                        "{} is not among the values that `{}` may have there",
                        arg.value, arg.name
                    )
                }
            };
            return Ok(Some(format!("in step {number}, {reason}")));
        }
        Ok(None)
    }

    /// Keeps the last step's moment, with only those of the `readings` that it changed.
    fn note_moment(&mut self, readings: &mut Vec<(String, Value)>) {
        if self.moments.len() <= MOST_MOMENTS {
            let mut moment = self.system.moment();
            let earlier = std::mem::replace(readings, moment.readings.clone());
            moment.readings.retain(|reading| !earlier.contains(reading));
            self.moments.push(moment);
        }
    }

    /// A step as users see it. A chosen thing is found again by its origin, so its value may be hidden.
    pub(crate) fn disclose(&self, op: usize, args: &[Value]) -> Step {
        let mut step = self.signature.step(op, args);
        for arg in &mut step.args {
            if let Value::Pick(pick) = &mut arg.value {
                pick.value = self.system.disclose(std::mem::replace(&mut pick.value, Value::Null));
            }
        }
        step
    }

    /// The steps of `trail` as they may be shown and saved.
    pub fn disclosed(&self, trail: &Trail) -> Vec<Step> {
        trail.iter().map(|(op, args)| self.disclose(op, args)).collect()
    }

    /// `found` as users see it. A confirmed one must be the sequence that ran last.
    pub(crate) fn failure(&self, found: &Found, confirmation: Confirmation) -> Failure {
        let (script, moments) = match confirmation {
            Confirmation::Confirmed => {
                (self.system.script(&found.trail, &found.fault, self.drifts), self.moments.clone())
            }
            _ => Default::default(),
        };
        Failure {
            confirmation,
            script,
            moments,
            ..Failure::seen(self.disclosed(&found.trail), found.fault.clone())
        }
    }
}
