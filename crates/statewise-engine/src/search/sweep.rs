//! Tries every input in every state, breadth first. If that comes to an end, the reachable states
//! are exhausted. It gives up for good where it could not back that claim.

use super::archive::Witness;
use super::walk::{Go, Walk};
use crate::runner::Saved;
use crate::{Domain, Ending, System, Value};
use std::collections::{HashSet, VecDeque};

/// The most inputs that one operation may have in one state.
const MOST_INPUTS: usize = 1024;

/// Bounds the memory of the states that wait their turn.
const MOST_WAITING_BYTES: usize = 64 << 20;
const MOST_STATES: usize = 1 << 20;

type Input = (usize, Vec<Value>);

struct State<S: System> {
    witness: Witness,
    bytes: usize,
    saved: Option<Saved<S>>,
    /// The inputs not yet tried here, last first. They are listed on the first visit.
    untried: Option<Vec<Input>>,
}

pub(super) struct Sweep<S: System> {
    seen: HashSet<u64>,
    waiting: VecDeque<State<S>>,
    bytes: usize,
}

impl<S: System> Default for Sweep<S> {
    fn default() -> Self {
        Sweep { seen: HashSet::new(), waiting: VecDeque::new(), bytes: 0 }
    }
}

impl<S: System> Walk<'_, '_, S> {
    /// Tries one input in the oldest state that has any left.
    pub(super) fn sweep(&mut self) -> Go<()> {
        let Some(mut sweep) = self.search.sweep.take() else { return Ok(()) };
        let result = self.advance(&mut sweep);
        if !matches!(result, Ok(false)) && self.runner.trusts_snapshots {
            self.search.sweep = Some(sweep);
        }
        result.map(drop)
    }

    /// Returns false if the sweep must be given up.
    fn advance(&mut self, sweep: &mut Sweep<S>) -> Go<bool> {
        if sweep.seen.is_empty() {
            self.restart()?;
            return Ok(self.runner.signature.init.is_none() && self.discover(sweep));
        }
        let Some(state) = sweep.waiting.front_mut() else {
            return if self.runner.trusts_snapshots {
                Err(Ending::Exhausted(sweep.seen.len()).into())
            } else {
                self.restart().map(|()| false)
            };
        };
        if !self.return_to(&state.witness, state.saved.as_ref())? {
            return Ok(false);
        }
        if state.untried.is_none() {
            state.untried = self.inputs()?;
        }
        let Some(untried) = &mut state.untried else { return Ok(false) };
        let input = untried.pop();
        if untried.is_empty() {
            sweep.bytes -= state.bytes;
            sweep.waiting.pop_front();
        }
        let Some((op, args)) = input else { return Ok(true) };
        if self.runner.fit(op, &args, crate::runner::Fit::Strict, drop)?.is_err() {
            return Ok(false);
        }
        self.apply(op)?;
        Ok(self.discover(sweep))
    }

    /// Queues the current state if it is new. Returns false if it cannot be told or kept.
    fn discover(&mut self, sweep: &mut Sweep<S>) -> bool {
        let Some(fingerprint) = self.runner.system.view().fingerprint else { return false };
        if sweep.seen.insert(fingerprint) {
            let witness = Witness::of(&self.runner.trail);
            let bytes = witness.trail.footprint();
            sweep.bytes += bytes;
            sweep.waiting.push_back(State {
                witness,
                bytes,
                saved: self.runner.save(),
                untried: None,
            });
        }
        sweep.bytes <= MOST_WAITING_BYTES && sweep.seen.len() <= MOST_STATES
    }

    /// Every input that is enabled now, last first, unless there are too many.
    fn inputs(&mut self) -> Go<Option<Vec<Input>>> {
        let mut inputs = Vec::new();
        for op in self.search.mood.ops.clone() {
            let mut rows = Vec::new();
            let listed = !self.runner.enabled(op)? || self.complete(op, &mut rows)?;
            self.runner.trail.drop_pending();
            if !listed {
                return Ok(None);
            }
            inputs.extend(rows.into_iter().map(|args| (op, args)));
        }
        inputs.reverse();
        Ok(Some(inputs))
    }

    /// Adds to `rows` every way to complete the pending arguments of `op`.
    fn complete(&mut self, op: usize, rows: &mut Vec<Vec<Value>>) -> Go<bool> {
        let pending = self.runner.trail.pending();
        if pending.len() == self.runner.signature.operations[op].parameters.len() {
            rows.extend(self.runner.system.accepts(op, pending)?.then(|| pending.to_vec()));
            return Ok(rows.len() <= MOST_INPUTS);
        }
        let members = match self.runner.domain(op)? {
            Domain::Things(count) if count <= MOST_INPUTS => Some(
                (0..count)
                    .map(|position| self.runner.pick(op, position))
                    .collect::<Result<_, _>>()?,
            ),
            domain => domain.members(MOST_INPUTS),
        };
        let Some(members) = members else { return Ok(false) };
        for member in members {
            self.runner.trail.args.push(member);
            if !self.complete(op, rows)? {
                return Ok(false);
            }
            self.runner.trail.args.pop();
        }
        Ok(true)
    }
}
