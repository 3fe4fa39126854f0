//! Drives a system and records the sequence. Every step that the engine takes passes through here.

mod fit;
mod snapshots;

pub(crate) use fit::{Fit, Misfit};
pub(crate) use snapshots::Saved;

use crate::origins::Origins;
use crate::{
    Domain, Ending, Fault, Operation, Outcome, Progress, Shortcuts, Signature, Stop, System, Tally,
    Trail, Usage,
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
    /// With the names of all states that it may be told of.
    pub(crate) watcher: Option<(crate::Watcher, Vec<String>)>,
    /// Whether the watcher is shown every state, and not just those that it is told about.
    pub(crate) watches_every_step: bool,
    /// Whether cheap steps need [`Runner::record`] in this sequence.
    records: bool,
    origins: Origins,
    restored: bool,
    recalled_at_reset: u64,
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
            match self.system.origins_after_replay() {
                Some(origins) => self.origins = origins,
                None => self.origins.update(&mut self.system, self.trail.len())?,
            }
            self.records = self.origins.active || self.watches_every_step;
        }
        if self.watches_every_step {
            self.show_watcher();
        }
        Ok(())
    }

    /// Which of its steps made each thing.
    pub fn origins(&self) -> &Origins {
        &self.origins
    }

    pub(crate) fn show_watcher(&mut self) {
        if let Some((watcher, states)) = &mut self.watcher {
            let active = states.iter().filter(|state| self.system.is_in(state));
            watcher(&Vec::from_iter(active.cloned()), &self.system.readings());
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
