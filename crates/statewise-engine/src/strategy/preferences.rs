//! Reaches each setting once, and tests the other operations there as if the program had no state.

use super::Tester;
use super::adaptive::{Chooser, History};
use crate::reach::{Identity, Input, Menu, Reach};
use crate::runner::{Found, Runner};
use crate::search::{Go, Walk};
use crate::{Effect, Ending, Outcome, Rng, Signature, Step, Stop, System, counted};
use std::sync::Arc;

/// The most inputs that an operation with a large domain gets in one setting, if steps are dear or cheap.
const MOST_DRAWS: [u64; 2] = [32, 1024];

/// Stands among the operations that failed in a setting.
const FINAL_CHECKS: &str = "#[finally]";

/// One setting of the preferences, and what was found there. It prints as a line for people.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    /// The shortest way to it.
    pub witness: Vec<Step>,
    /// How many inputs were tried there.
    pub inputs: u64,
    /// Whether those were all that there are.
    pub whole: bool,
    /// The operations that failed there, each with what went wrong.
    pub failures: Vec<(String, String)>,
}

impl std::fmt::Display for Setting {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let steps: Vec<_> = self.witness.iter().map(ToString::to_string).collect();
        write!(f, "{}: ", if steps.is_empty() { "as at reset".into() } else { steps.join(", ") })?;
        let failed: Vec<_> = self.failures.iter().map(|(op, _)| op.as_str()).collect();
        match (&failed[..], counted(self.inputs, "input")) {
            ([], inputs) if self.whole => write!(f, "passed all {inputs}"),
            ([], inputs) => write!(f, "passed a sample of {inputs}"),
            (failed, _) => write!(f, "FAILED in `{}`", failed.join("`, `")),
        }
    }
}

enum Task {
    Run(Arc<Input>),
    Draw(usize),
    /// Ends the sequence, with its final checks.
    Finish,
}

pub(super) struct Tour<S: System> {
    reach: Reach<S>,
    menu: Menu,
    chooser: Chooser,
    history: History,
    /// Those that have been begun, once all have been found.
    settings: Option<Vec<Setting>>,
    /// What is left to do in the last of them, last first.
    tasks: Vec<Task>,
    is_there: bool,
}

impl<S: System> Tour<S> {
    pub(super) fn new(signature: &Signature, rng: Rng, seed: u64) -> Self {
        let with = |effect| {
            signature.searched().filter(move |op| signature.operations[*op].effect == effect)
        };
        let (setters, others) = (with(Effect::Preference), with(Effect::Readonly).collect());
        let reach = Reach::new(
            signature,
            signature.init.into_iter().chain(setters).collect(),
            Identity::Setting,
            None,
            Some(seed),
        );
        let (menu, chooser) = (Menu::new(others, Some(seed)), Chooser::new(signature, rng));
        Tour {
            reach,
            menu,
            chooser,
            history: History::default(),
            settings: None,
            tasks: Vec::new(),
            is_there: false,
        }
    }

    /// Goes to `state`, and plans what to do there with its share of the budget.
    fn open(&mut self, walk: &mut Walk<S>, state: usize) -> Go<Setting> {
        self.is_there = self.reach.visit(walk, state)?;
        let witness = walk.runner.disclosed(&walk.runner.trail.whole());
        let mut inputs = Vec::new();
        self.menu.sampled.clear();
        if self.is_there {
            self.menu.list(walk.runner, &mut inputs)?;
        }
        let draws = self
            .menu
            .sampled
            .iter()
            .cycle()
            .take(self.menu.sampled.len() * MOST_DRAWS[usize::from(!S::DEAR_STEPS)] as usize);
        let (sampled, listed): (Vec<_>, Vec<_>) =
            inputs.into_iter().partition(|input| self.menu.sampled.contains(&input.0));
        self.tasks = listed
            .into_iter()
            .chain(sampled)
            .map(Task::Run)
            .chain(draws.copied().map(Task::Draw))
            .collect();
        let settings_left = (self.reach.state_count() - state) as u64;
        let share = walk.pace.steps_left(&walk.runner.tally).map_or(u64::MAX, |left| {
            (left / settings_left).saturating_sub(witness.len() as u64 + 1).max(1)
        });
        let whole =
            self.is_there && self.menu.sampled.is_empty() && self.tasks.len() as u64 <= share;
        // A random order gives each operation its part of whatever the budget leaves.
        while self.tasks.len() as u64 > share {
            self.tasks.swap_remove(self.chooser.rng.below(self.tasks.len()));
        }
        self.tasks.push(Task::Finish);
        self.tasks.reverse();
        self.history = History::default();
        Ok(Setting { witness, inputs: 0, whole, failures: Vec::new() })
    }
}

impl<S: System> Tester<S> for Tour<S> {
    fn advance(&mut self, walk: &mut Walk<S>) -> Go<()> {
        let Some(settings) = &self.settings else {
            if self.reach.advance(walk, Walk::test)?.is_none() {
                self.settings = Some(Vec::new());
            } else if !self.reach.merges() && !walk.runner.awaits_init() {
                return Err(Stop::Broken(
                    "settings cannot be told apart, as the state has no fingerprint".into(),
                )
                .into());
            }
            return Ok(());
        };
        // Before the constructor there is no setting.
        let first = usize::from(walk.runner.signature.init.is_some());
        let next = first + settings.len();
        let Some(task) = self.tasks.pop() else {
            if next >= self.reach.state_count() {
                let tested = counted(settings.len() as u64, "setting");
                let which = match (self.reach.is_whole(), self.reach.is_exact()) {
                    _ if settings.iter().all(|setting| setting.inputs == 0) => {
                        return Err(Ending::Untested(
                            "no operation but the preferences could run".into(),
                        )
                        .into());
                    }
                    (false, _) => "a sample",
                    (true, true) => "all that can be reached",
                    (true, false) => {
                        "all that differ in what is observed or in the last input of a preference"
                    }
                };
                return Err(Ending::Finished(format!(
                    "no failure found in {tested}, which is {which}"
                ))
                .into());
            }
            let setting = self.open(walk, next)?;
            self.settings.get_or_insert_default().push(setting);
            return Ok(());
        };
        if !self.is_there {
            self.is_there = self.reach.visit(walk, next - 1)?;
        }
        walk.keep_pace()?;
        let (op, fits) = match &task {
            Task::Finish if std::mem::take(&mut self.is_there) => return walk.finish(),
            Task::Finish => return Ok(()),
            Task::Run(input) => (input.0, self.is_there && walk.runner.offer(input.0, &input.1)?),
            Task::Draw(op) => (
                *op,
                self.is_there
                    && self.chooser.choose_args(walk.runner, *op, Some(&mut self.history))?,
            ),
        };
        let setting = self.settings.iter_mut().flatten().last().expect("a setting has been opened");
        setting.whole &= fits;
        setting.inputs += u64::from(fits);
        if fits { walk.test(op) } else { Ok(()) }
    }

    fn failed(&mut self, found: Option<&Found>) {
        self.reach.displace();
        self.is_there = false;
        let (Some(setting), Some(found)) = (self.settings.iter_mut().flatten().last(), found)
        else {
            return;
        };
        if found.at_end {
            return setting.failures.push((FINAL_CHECKS.into(), found.fault.message.clone()));
        } else if found.trail.is_empty() {
            return;
        }
        let failed = found.trail.last().0;
        self.tasks.retain(|task| {
            !matches!(task, Task::Draw(op) if *op == failed)
                && !matches!(task, Task::Run(input) if input.0 == failed)
        });
        setting.whole = false;
        setting.failures.push((self.reach.name(failed).to_owned(), found.fault.message.clone()));
    }

    fn cut_off(&self, ending: Ending) -> Ending {
        if matches!(ending, Ending::Finished(_) | Ending::Untested(_)) {
            ending
        } else {
            ending.max(Ending::CutShort)
        }
    }

    fn conclude(&mut self, _: &Runner<S>, outcome: &mut Outcome) {
        outcome.settings = self.settings.take().unwrap_or_default();
        outcome.notes.extend(self.reach.gaps());
        if outcome.failures.is_empty() {
            // What seemed to fail was a snapshot's doing.
            outcome.settings.iter_mut().for_each(|setting| setting.failures.clear());
        }
        if outcome.ending == Ending::CutShort {
            outcome.notes.push(format!(
                "when the budget ended, {} had been found, and testing had begun in {}; a time or an id that is stored with a setting makes it a new one",
                counted(self.reach.state_count() as u64, "setting"),
                outcome.settings.len(),
            ));
        }
    }
}
