//! Drives a system and records the sequence. Every step that the engine takes passes through here.

use crate::origins::Origins;
use crate::{
    Choice, Domain, Ending, Fault, Operation, Outcome, Progress, Shortcuts, Signature, Stop,
    System, Tally, Trail, Usage, Value,
};
use std::collections::HashSet;
use std::sync::Arc;

/// Cheap steps are traced for this long, and after that only if ids have been seen to drift.
const TRACED_STEPS: u64 = 4096;

/// Bounds the memory spent on counting states; past it, the count is a lower bound.
const MOST_STATES: usize = 1 << 22;

/// A system with the sequence that it has run since reset.
pub struct Runner<S: System> {
    /// The system.
    pub system: S,
    /// Its operations.
    pub signature: Arc<Signature>,
    /// The steps since reset.
    pub trail: Trail,
    /// The work so far.
    pub tally: Tally,
    pub(crate) states: HashSet<u64>,
    /// Whether a thing had another value when its step was replayed.
    pub(crate) drifts: bool,
    /// Whether origins matter whatever they cost, as they do once a failure has been met.
    pub always_trace: bool,
    /// False once snapshots have been found to disagree with replays.
    pub(crate) trusts_snapshots: bool,
    /// Those of the last sequence that was replayed as it was given.
    pub(crate) moments: Vec<crate::Moment>,
    pub(crate) watcher: Option<crate::Watcher>,
    /// Whether the watcher is shown every state, and not just those that it is told about.
    pub(crate) watches_every_step: bool,
    /// Whether cheap steps need [`Runner::record`] in this sequence.
    records: bool,
    origins: Origins,
    restored: bool,
    recalled_at_reset: u64,
}

/// A state that can be restored.
pub(crate) struct Saved<S: System> {
    snapshot: S::Snapshot,
    /// Only while they are traced, as copying them would cost more than a cheap step.
    origins: Option<Box<Origins>>,
}

/// A sequence that has just failed.
#[derive(Clone)]
pub(crate) struct Found {
    pub trail: Trail,
    pub fault: Fault,
    /// Whether the check at the end of the sequence failed, and not its last step.
    pub at_end: bool,
    /// Whether it was reached through a snapshot or a recalled result.
    pub by_shortcut: bool,
}

/// What makes two failures the same: the check, the operation that it failed on, and the design state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Kind(String, Option<usize>, Option<String>);

impl Found {
    pub(crate) fn kind(&self) -> Kind {
        let on_step = !self.at_end && !self.trail.is_empty();
        Kind(
            self.fault.check.clone(),
            on_step.then(|| self.trail.last().0),
            self.fault.state.clone(),
        )
    }
}

/// What to do with an argument that is no longer in its domain.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fit {
    /// Refuse the step.
    Strict,
    /// Take the nearest number that is.
    Nearest,
}

/// Why a step cannot run in the current state.
#[derive(Clone, Copy)]
pub(crate) enum Misfit {
    Disabled,
    Argument(usize),
}

impl<S: System> Runner<S> {
    /// The system must be reset before its first step.
    pub fn new(system: S) -> Self {
        let signature = Arc::new(system.signature());
        Runner {
            system,
            trail: Trail::default(),
            tally: Tally::new(signature.operations.len()),
            states: HashSet::new(),
            drifts: false,
            always_trace: S::DEAR_STEPS,
            trusts_snapshots: true,
            origins: Origins::new(&signature),
            moments: Vec::new(),
            watcher: None,
            watches_every_step: false,
            records: false,
            restored: false,
            recalled_at_reset: 0,
            signature,
        }
    }

    /// Limits the reuse of earlier results from the next reset on.
    pub fn allow(&mut self, shortcuts: Shortcuts) {
        self.system.allow(if self.trusts_snapshots { shortcuts } else { Shortcuts::None });
    }

    /// Starts a new sequence.
    pub fn reset(&mut self) -> Result<(), Stop> {
        self.trail.clear();
        self.restored = false;
        self.recalled_at_reset = self.tally.recalled;
        self.origins.reset(self.always_trace || self.drifts || self.tally.steps < TRACED_STEPS);
        self.records = self.origins.active || self.watches_every_step;
        self.system.reset(&mut self.tally)?;
        if self.awaits_init() { Ok(()) } else { self.record() }
    }

    /// Whether the next step must be the constructor.
    #[inline(always)]
    pub fn awaits_init(&self) -> bool {
        self.trail.is_empty() && self.signature.init.is_some()
    }

    /// Runs `op` on the trail's pending arguments.
    #[inline(always)]
    pub fn apply(&mut self, op: usize) -> Result<(), Stop> {
        self.trail.commit(op);
        match self.system.apply(&self.trail, &mut self.tally) {
            Ok(()) if S::DEAR_STEPS || self.records => self.record(),
            result => result,
        }
    }

    fn record(&mut self) -> Result<(), Stop> {
        if self.states.len() < MOST_STATES {
            self.states.extend(self.system.view().program);
        }
        if self.origins.active {
            self.origins.update(&mut self.system, self.trail.len())?;
            self.records = self.origins.active || self.watches_every_step;
        }
        if self.watches_every_step {
            self.show_watcher();
        }
        Ok(())
    }

    pub(crate) fn show_watcher(&mut self) {
        if let Some(watcher) = &mut self.watcher {
            let mut states = self.system.state_names();
            states.retain(|state| self.system.is_in(state));
            watcher(&states, &self.system.readings());
        }
    }

    /// Runs the checks at the end of the sequence. A reset must follow.
    pub fn finish(&mut self) -> Result<(), Stop> {
        if self.awaits_init() { Ok(()) } else { self.system.finish(&self.trail) }
    }

    /// Whether `op` may run now.
    #[inline]
    pub fn enabled(&mut self, op: usize) -> Result<bool, Stop> {
        match self.signature.init {
            Some(init) if self.trail.is_empty() || op == init => {
                Ok(self.trail.is_empty() && op == init)
            }
            _ => self.system.enabled(op),
        }
    }

    /// The domain of the next argument of `op`.
    pub fn domain(&mut self, op: usize) -> Result<Domain, Stop> {
        let earlier = self.trail.pending();
        match &self.signature.operations[op].parameters[earlier.len()].fixed {
            Some(domain) => Ok(domain.clone()),
            None => self.system.domain(op, earlier),
        }
    }

    /// The existing thing at `position`, as the next argument of `op`.
    pub fn pick(&mut self, op: usize, position: usize) -> Result<Value, Stop> {
        let earlier = self.trail.pending();
        let thing = self.system.things(op, earlier.len(), earlier, position..position + 1)?.pop();
        let thing = thing.ok_or_else(|| {
            let name = &self.signature.operations[op].name;
            Stop::Broken(format!("the choices of `{name}` changed between two looks at one state"))
        })?;
        let origin = self.origins.origin_at(op, earlier.len(), position);
        Ok(Value::picked(thing, Choice { position, origin }))
    }

    /// Finds a recorded thing among the `count` that exist now: by origin, value, or position.
    fn pick_again(
        &mut self,
        op: usize,
        wanted: &Value,
        count: usize,
    ) -> Result<Option<Value>, Stop> {
        let parameter = self.trail.pending().len();
        let choice = wanted.choice();
        let recorded = choice.map(|choice| choice.position.min(count - 1));
        let by_origin = choice
            .and_then(|choice| self.origins.position_of(op, parameter, wanted.plain(), choice));
        if let Some(position) = by_origin.or(recorded).filter(|position| *position < count) {
            let thing = self.pick(op, position)?;
            if by_origin.is_some() || thing.plain() == wanted.plain() {
                return Ok(Some(thing));
            }
        }
        let things = self.system.things(op, parameter, self.trail.pending(), 0..count)?;
        let by_value = things.iter().position(|thing| thing == wanted.plain());
        by_value.or(recorded).map(|position| self.pick(op, position)).transpose()
    }

    /// Makes recorded `args` the pending arguments of `op`, and shows `each` domain on the way.
    pub(crate) fn fit(
        &mut self,
        op: usize,
        args: &[Value],
        fit: Fit,
        mut each: impl FnMut(Domain),
    ) -> Result<Result<(), Misfit>, Stop> {
        if !self.enabled(op)? {
            return Ok(Err(Misfit::Disabled));
        }
        for (index, arg) in args.iter().enumerate() {
            let domain = self.domain(op)?;
            let member = match (&domain, arg) {
                _ if domain.is_empty() => None,
                (Domain::Things(count), _) => self.pick_again(op, arg, *count)?,
                (Domain::Int(min, max), Value::Int(n)) if fit == Fit::Nearest => {
                    Some(Value::Int(*n.clamp(min, max)))
                }
                (Domain::Text(language), Value::Text(text)) if fit == Fit::Strict => {
                    language.allows(text).then(|| arg.clone())
                }
                _ => domain.admit(arg),
            };
            let Some(member) = member else {
                self.trail.drop_pending();
                return Ok(Err(Misfit::Argument(index)));
            };
            // Under a looser fit the sequence itself has changed, and ids may change with it.
            self.drifts |=
                fit == Fit::Strict && arg.choice().is_some() && member.plain() != arg.plain();
            self.trail.args.push(member);
            each(domain);
        }
        if !self.system.accepts(op, self.trail.pending())? {
            self.trail.drop_pending();
            return Ok(Err(Misfit::Disabled));
        }
        Ok(Ok(()))
    }

    /// Makes `args`, which were listed in this state or an equal one, the pending ones. Returns whether they fit.
    #[inline]
    pub(crate) fn offer(&mut self, op: usize, args: &[Value]) -> Result<bool, Stop> {
        // After a replay, things may have other values.
        let is_a_clone = self.restored && !S::DEAR_STEPS;
        if !is_a_clone && args.iter().any(|arg| arg.choice().is_some()) {
            return Ok(self.fit(op, args, Fit::Strict, drop)?.is_ok());
        }
        self.trail.args.extend_from_slice(args);
        Ok(true)
    }

    /// Runs a step that was chosen in another run, or on another system. Returns whether it fits here.
    pub fn repeat(&mut self, op: usize, args: &[Value]) -> Result<bool, Stop> {
        self.play(op, args).map(|fitted| fitted.is_ok())
    }

    /// Runs a recorded step, unless it does not fit the current state.
    pub(crate) fn play(&mut self, op: usize, args: &[Value]) -> Result<Result<(), Misfit>, Stop> {
        let fitted = self.fit(op, args, Fit::Strict, drop)?;
        if fitted.is_ok() {
            self.apply(op)?;
        }
        Ok(fitted)
    }

    fn traced_origins(&self) -> Option<Box<Origins>> {
        self.origins.active.then(|| Box::new(self.origins.clone()))
    }

    pub(crate) fn save(&mut self) -> Option<Saved<S>> {
        let snapshot = self.trusts_snapshots.then(|| self.system.save())??;
        Some(Saved { snapshot, origins: self.traced_origins() })
    }

    pub(crate) fn save_start(&mut self) -> Result<Option<Saved<S>>, Stop> {
        let snapshot = if self.trusts_snapshots { self.system.save_start()? } else { None };
        Ok(snapshot.map(|snapshot| Saved { snapshot, origins: self.traced_origins() }))
    }

    /// Returns to the saved state that `witness` leads to.
    pub(crate) fn restore(&mut self, saved: &Saved<S>, witness: Trail) -> Result<(), Stop> {
        self.trail = witness;
        self.load(saved)
    }

    /// The same, where the witness is a `path`.
    pub(crate) fn restore_path(
        &mut self,
        saved: &Saved<S>,
        path: &crate::reach::Path,
    ) -> Result<(), Stop> {
        // Beside a dear step, writing out the witness costs nothing.
        self.trail.set(path, S::DEAR_STEPS);
        self.load(saved)?;
        self.origins.active &= S::DEAR_STEPS;
        Ok(())
    }

    fn load(&mut self, saved: &Saved<S>) -> Result<(), Stop> {
        match &saved.origins {
            Some(origins) => self.origins.clone_from(origins),
            None => self.origins.active = false,
        }
        self.records = self.origins.active || self.watches_every_step;
        self.restored = true;
        self.system.restore(&saved.snapshot)
    }

    /// Whether the current state was reached through a snapshot or a recalled result.
    pub(crate) fn took_shortcut(&self) -> bool {
        self.restored || self.tally.recalled > self.recalled_at_reset
    }

    /// The current sequence as a failure.
    pub(crate) fn found(&self, fault: Fault, at_end: bool) -> Found {
        let by_shortcut = self.took_shortcut();
        Found { trail: self.trail.whole(), fault, at_end, by_shortcut }
    }

    /// Separates a failure of the program, which is an answer, from the stops that end the run.
    pub(crate) fn judge<T>(
        &self,
        result: Result<T, Stop>,
        at_end: bool,
    ) -> Result<Result<T, Found>, Stop> {
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(Stop::Failed(fault)) => Ok(Err(self.found(*fault, at_end))),
            Err(stop) => Err(stop),
        }
    }

    /// The counts of the work so far, as the outcome of a run with this `ending`.
    pub fn outcome(&self, seed: u64, ending: Result<Ending, Stop>) -> Outcome {
        let ending = ending.unwrap_or_else(|stop| match stop {
            Stop::Broken(error) => Ending::Broken(
                error,
                self.disclosed(&self.trail.whole()).iter().map(ToString::to_string).collect(),
            ),
            _ => Ending::Interrupted,
        });
        let usage = |(operation, &(runs, recalled)): (&Operation, _)| Usage {
            name: operation.name.clone(),
            runs,
            recalled,
        };
        Outcome {
            steps: self.tally.steps,
            recalled: self.tally.recalled,
            states: (!self.states.is_empty()).then_some(self.states.len()),
            operations: self
                .signature
                .operations
                .iter()
                .zip(&self.tally.by_op)
                .map(usage)
                .collect(),
            coverage: self.system.coverage(),
            notes: self.system.notes(),
            ..Outcome::empty(seed, ending)
        }
    }

    pub(crate) fn progress(&self, shrinking: Option<usize>) -> Progress {
        Progress { steps: self.tally.steps, states: self.states.len(), shrinking }
    }
}
