//! The one place where a candidate becomes the new best: it is smaller, it was really run, and it
//! fails in the same way.

use super::Shrunk;
use super::prefixes::{Prefix, Prefixes};
use super::simpler::rank;
use crate::hash::mix;
use crate::pace::Pace;
use crate::runner::{Fit, Found, Kind, Runner};
use crate::search::cell_of;
use crate::{Domain, Stop, System, Tally, Trail, Value, hash_of};
use std::time::Duration;

/// Shrinking may spend this many steps, and this many more for each step of the failure.
const BASE_ALLOWANCE: u64 = 500_000;
const ALLOWANCE_PER_STEP: u64 = 200;

const BYTES_PER_EFFORT: usize = 8;

/// At most this many different failures are kept from one shrinking.
const MOST_OTHERS: usize = 8;

pub(super) enum Halt {
    OutOfAllowance,
    /// The sequence as it was found has passed.
    DoesNotFail,
    Stopped(Stop),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Stopped(stop)
    }
}

/// A step of a candidate.
#[derive(Clone)]
pub(super) struct Call {
    /// Its index in the best sequence, which is what the origins of choices refer to.
    pub id: usize,
    pub op: usize,
    pub args: Vec<Value>,
    /// The domain that each argument had when the step ran.
    pub domains: Vec<Domain>,
    /// A hash of what could be observed of the state before it.
    pub view: u64,
    /// The cell of that state.
    pub cell: u64,
    /// Whether it changed what could be observed.
    pub moves: bool,
}

impl Call {
    /// The steps of `trail`, without what only a run can tell.
    pub(super) fn all_of(trail: &Trail) -> impl Iterator<Item = Call> {
        trail.iter().enumerate().map(|(id, (op, args))| Call {
            id,
            op,
            args: args.to_vec(),
            domains: Vec::new(),
            view: 0,
            cell: 0,
            moves: false,
        })
    }
}

pub(super) struct Gate<'a, 'p, S: System> {
    pub best: Vec<Call>,
    found: Found,
    pub kind: Kind,
    pub runner: &'a mut Runner<S>,
    pub pace: &'a Pace<'p>,
    prefixes: Prefixes,
    accepted: usize,
    inspected: bool,
    /// Whether chance has helped where the passes were stuck, so that it is worth more tries.
    pub is_rugged: bool,
    first_effort: u64,
    last_effort: u64,
    deadline: Option<Duration>,
    others: Vec<Found>,
}

/// Orders sequences: shorter first, then those with simpler steps.
fn size(calls: &[Call]) -> (usize, usize, Vec<u128>) {
    let mut ranks = Vec::new();
    for call in calls {
        ranks.push(call.op as u128);
        call.args.iter().zip(&call.domains).for_each(|(arg, domain)| rank(arg, domain, &mut ranks));
    }
    (calls.len(), ranks.len(), ranks)
}

/// The hash of a step. If values `drift`, a thing with an origin counts as that.
fn hash_of_step(op: usize, args: &[Value], drift: bool) -> u64 {
    args.iter().fold(op as u64, |hash, arg| match arg.choice() {
        Some(choice) if drift && choice.origin.is_some() => mix(hash, hash_of(&choice)),
        choice => mix(hash, hash_of(&(arg, choice))),
    })
}

/// The arguments of `call`, with origins that refer to where steps have been `placed`.
/// A step that chose something made by a deleted step has none, and goes too.
fn relink(call: &Call, placed: &[Option<usize>]) -> Option<Vec<Value>> {
    let mut args = call.args.clone();
    for arg in &mut args {
        if let Value::Pick(pick) = arg
            && let Some(origin) = &mut pick.choice.origin
        {
            origin.step = placed[origin.step]?;
        }
    }
    Some(args)
}

impl<'a, 'p, S: System> Gate<'a, 'p, S> {
    pub(super) fn new(
        runner: &'a mut Runner<S>,
        pace: &'a Pace<'p>,
        found: &Found,
        time: Option<Duration>,
    ) -> Self {
        let allowance = BASE_ALLOWANCE + ALLOWANCE_PER_STEP * found.trail.len() as u64;
        Gate {
            best: Call::all_of(&found.trail).collect(),
            inspected: false,
            is_rugged: false,
            found: found.clone(),
            kind: found.kind(),
            prefixes: Prefixes::default(),
            accepted: 0,
            first_effort: runner.tally.effort,
            last_effort: runner.tally.effort + allowance * Tally::STEP,
            deadline: time.map(|time| pace.host.elapsed().saturating_add(time)),
            others: Vec::new(),
            runner,
            pace,
        }
    }

    /// Makes sure that the best has its domains and views, which only a run here gives it.
    pub(super) fn inspect(&mut self) -> Result<(), Halt> {
        if self.accepted == 0 && !self.inspected {
            match self.run(&self.best.clone())? {
                (executed, Some(found)) if found.kind() == self.kind => {
                    (self.best, self.found) = (executed, found)
                }
                _ => return Err(Halt::DoesNotFail),
            }
        }
        self.inspected = true;
        Ok(())
    }

    /// How many candidates have been accepted.
    pub(super) fn accepted(&self) -> usize {
        self.accepted
    }

    /// The effort of shrinking so far, in real steps.
    pub(super) fn steps_spent(&self) -> u64 {
        (self.runner.tally.effort - self.first_effort) / Tally::STEP
    }

    pub(super) fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_sub(self.pace.host.elapsed()))
    }

    /// How many steps at the start and at the end cannot be deleted: the constructor, and the one that fails.
    pub(super) fn pinned(&self) -> (usize, usize) {
        (usize::from(self.runner.signature.init.is_some()), usize::from(!self.found.at_end))
    }

    /// The name of the parameter at `index` of `op`.
    pub(super) fn parameter(&self, op: usize, index: usize) -> &str {
        &self.runner.signature.operations[op].parameters[index].name
    }

    /// Makes `candidate` the best, if it is smaller and fails in the same way.
    pub(super) fn accept(&mut self, candidate: &[Call]) -> Result<bool, Halt> {
        let smaller = |calls: &[Call], best: &[Call]| {
            calls.len() < best.len() || calls.len() == best.len() && size(calls) < size(best)
        };
        if !smaller(candidate, &self.best) {
            return Ok(false);
        }
        let Some(proposal) = self.untried(candidate) else { return Ok(false) };
        let (executed, found) = self.run(candidate)?;
        self.prefixes.note_proposal(proposal);
        match found {
            Some(found) if found.kind() == self.kind && smaller(&executed, &self.best) => {
                (self.best, self.found) = (executed, found);
                self.accepted += 1;
                return Ok(true);
            }
            Some(found) if found.kind() != self.kind => self.keep_other(found),
            _ => {}
        }
        Ok(false)
    }

    fn untried(&self, candidate: &[Call]) -> Option<Prefix> {
        let (mut placed, mut places) = (vec![None; self.best.len()], 0..);
        let steps = candidate.iter().filter_map(|call| {
            let args = relink(call, &placed)?;
            placed[call.id] = places.next();
            Some(hash_of_step(call.op, &args, self.runner.drifts))
        });
        self.prefixes.untried(steps, self.found.at_end)
    }

    /// Runs what fits of `candidate`, up to its first failure.
    fn run(&mut self, candidate: &[Call]) -> Result<(Vec<Call>, Option<Found>), Halt> {
        let host = self.pace.host;
        host.progress(self.pace.job, self.runner.progress(Some(self.best.len())));
        if host.interrupted() {
            return Err(Stop::Interrupted.into());
        }
        let late = self.time_left().is_some_and(|left| left.is_zero());
        if late || self.runner.tally.effort > self.last_effort {
            return Err(Halt::OutOfAllowance);
        }
        let mut executed = Vec::with_capacity(candidate.len());
        let (mut prefix, mut placed) = (Prefix::default(), vec![None; self.best.len()]);
        let mut result = self.runner.reset();
        for call in candidate {
            if result.is_err() {
                break;
            }
            let Some(args) = relink(call, &placed) else { continue };
            let (view, cell) = (
                self.view(),
                cell_of(&self.runner.signature.measures, &self.runner.system.view().measures),
            );
            let mut domains = Vec::with_capacity(args.len());
            if self
                .runner
                .fit(call.op, &args, Fit::Nearest, |domain| domains.push(domain))?
                .is_err()
            {
                continue;
            }
            let args = self.runner.trail.pending().to_vec();
            result = self.runner.apply(call.op);
            prefix = prefix.then(hash_of_step(call.op, &args, self.runner.drifts));
            self.note(prefix, &result);
            placed[call.id] = Some(executed.len());
            executed.push(Call {
                id: executed.len(),
                op: call.op,
                args,
                domains,
                view,
                cell,
                moves: self.view() != view,
            });
        }
        // Large arguments cost as much as many steps.
        self.last_effort = self
            .last_effort
            .saturating_sub((self.runner.trail.footprint() / BYTES_PER_EFFORT) as u64);
        let at_end = result.is_ok() && self.found.at_end;
        if at_end {
            result = self.runner.finish();
            self.note(prefix.ended(), &result);
        }
        Ok((executed, self.runner.judge(result, at_end)?.err()))
    }

    fn view(&self) -> u64 {
        let view = self.runner.system.view();
        view.fingerprint.unwrap_or_else(|| {
            view.measures.iter().fold(0, |hash, measure| mix(hash, *measure as u64))
        })
    }

    fn note(&mut self, prefix: Prefix, result: &Result<(), Stop>) {
        if let Ok(()) | Err(Stop::Failed(_)) = result {
            self.prefixes.note(prefix, result.is_err());
        }
    }

    fn keep_other(&mut self, found: Found) {
        let room = self.others.len() < MOST_OTHERS;
        match self.others.iter_mut().find(|other| other.kind() == found.kind()) {
            Some(other) if found.trail.len() < other.trail.len() => *other = found,
            None if room => self.others.push(found),
            _ => {}
        }
    }

    pub(super) fn into_shrunk(self, complete: bool) -> Shrunk {
        Shrunk {
            found: self.found,
            complete,
            unsteady: self.prefixes.unsteady,
            others: self.others,
        }
    }
}
