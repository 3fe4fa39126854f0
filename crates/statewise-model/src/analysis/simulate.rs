//! Steps of the model alone, and the search of all its states that `check` and leads share.

use super::frontier::{Frontier, Summary};
use super::inputs::landmarks;
use super::relevance::Relevance;
use super::{Bound, Input};
use crate::oracle::measure;
use crate::script::{NoFiles, Problem};
use crate::{Model, ModelError, Oracle, Vars};
use statewise_engine::{Value, hash_of};
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;

/// What happens in a search of the model's states.
pub(super) enum Event<'a> {
    /// The oracle has just come from reset, or by an input from a node, to a state that has this node.
    Step { from: Option<(usize, &'a Input)>, to: Option<usize> },
    /// The model's own code went wrong at a node.
    Error { node: usize, input: Option<&'a Input>, error: ModelError },
    /// Every input that a node has, has been tried.
    Expanded { node: usize },
}

/// What becomes of a step for which the chart has no enabled transition.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Undrawn {
    Send,
    AsTheModelSays,
}

pub(super) struct Exploration {
    pub frontier: Frontier<Vars>,
    pub bounds: BTreeSet<Bound>,
}

impl Oracle {
    /// An oracle without a program, which can observe nothing.
    pub(super) fn alone(model: &Arc<Model>) -> Result<Oracle, ModelError> {
        let oracle = Oracle::new(model.clone(), Rc::new(NoFiles))?;
        oracle.script.scope.blind.set(true);
        Ok(oracle)
    }

    /// Goes to the state after `setup`.
    pub(super) fn simulate_reset(&mut self) -> Result<(), Problem> {
        self.clear();
        self.enter_chart()?;
        let mut trace = self.charted.trace.take();
        for (op, args, _) in self.setup().to_vec() {
            self.simulate(op, &args, Undrawn::Send)?;
            let step = self.charted.trace.take();
            trace.entered.extend(step.entered);
            trace.taken.extend(step.taken);
        }
        self.charted.trace.replace(trace);
        Ok(())
    }

    /// Takes a step without the program. Returns whether it was sent.
    pub(super) fn simulate(
        &mut self,
        op: usize,
        args: &[Value],
        undrawn: Undrawn,
    ) -> Result<bool, Problem> {
        self.guessing(op, |oracle, output| {
            oracle.prepare(op, args)?;
            oracle.script.scope.output.replace(output);
            let chosen = oracle.select(op, args, false)?;
            if undrawn == Undrawn::AsTheModelSays && oracle.skips(op, &chosen) {
                return Ok(false);
            }
            oracle.take_effect(op, args, &chosen).map(|()| true)
        })
    }

    /// Begins a step without the program, and returns the transitions that it will take.
    pub(super) fn simulate_choice(&self, op: usize, args: &[Value]) -> Result<Vec<usize>, Problem> {
        self.prepare(op, args)?;
        self.select(op, args, false)
    }

    /// The current state, as far as the `relevant` variables tell it from others.
    pub(super) fn summary(&self, relevant: &[usize]) -> Summary {
        let (vars, position) =
            (self.script.scope.vars.borrow(), self.script.scope.position.borrow());
        Summary {
            key: relevant.iter().fold(hash_of(&*position), |key, var| hash_of(&(key, &vars[*var]))),
            size: 1 + vars.iter().map(|value| value.nested_count()).sum::<usize>(),
        }
    }

    /// The number or the size that each of the `relevant` variables has.
    pub(super) fn magnitudes(&self, relevant: &[usize]) -> Vec<i64> {
        let vars = self.script.scope.vars.borrow();
        relevant.iter().map(|var| measure(&vars[*var])[0]).collect()
    }

    /// Searches up to `most` states from the current one, and tells `watch` what happens.
    pub(super) fn explore(
        &mut self,
        most: usize,
        relevance: &Relevance,
        watch: impl FnMut(&Oracle, &Frontier<Vars>, Event) -> ControlFlow<()>,
    ) -> Exploration {
        let model = self.model.clone();
        let ops: Vec<_> =
            (0..model.ops.len()).filter(|op| !model.is_only_setup(&model.ops[*op])).collect();
        let mut search = Search {
            oracle: self,
            relevance,
            relevant: relevance.vars_of(&model),
            landmarks: landmarks(&[&model]),
            found: Exploration { frontier: Frontier::new(most), bounds: BTreeSet::new() },
            watch,
            is_stopped: false,
        };
        search.arrive(None);
        while !search.is_stopped
            && let Some((node, state)) = search.found.frontier.next()
        {
            let mut is_whole = true;
            ops.iter().for_each(|op| is_whole &= search.expand(node, &state, *op));
            search.oracle.restore(&state);
            if is_whole {
                search.tell(Event::Expanded { node });
            }
        }
        let mut found = search.found;
        found.bounds.extend(found.frontier.cut.then_some(Bound::States));
        found
    }
}

struct Search<'a, W> {
    oracle: &'a mut Oracle,
    relevance: &'a Relevance,
    relevant: Vec<usize>,
    landmarks: Vec<Value>,
    found: Exploration,
    watch: W,
    is_stopped: bool,
}

impl<W: FnMut(&Oracle, &Frontier<Vars>, Event) -> ControlFlow<()>> Search<'_, W> {
    fn tell(&mut self, event: Event) {
        self.is_stopped =
            self.is_stopped || (self.watch)(self.oracle, &self.found.frontier, event).is_break();
    }

    /// Notes the state that the oracle has come to.
    fn arrive(&mut self, from: Option<(usize, &Input)>) {
        let (oracle, relevant) = (&*self.oracle, &self.relevant);
        let describe = || (oracle.magnitudes(relevant), oracle.save());
        let to = self.found.frontier.reach(from, oracle.summary(relevant), describe);
        self.tell(Event::Step { from, to });
    }

    /// Tries the inputs of `op` at `node`. Returns whether that has shown all that it can do there.
    fn expand(&mut self, node: usize, state: &Vars, op: usize) -> bool {
        self.oracle.restore(state);
        let (rows, mut is_whole) =
            match self.oracle.enabled_inputs(op, self.relevance, &self.landmarks) {
                Ok(listed) => listed,
                Err(problem) => {
                    self.note(problem, node, op, None);
                    return false;
                }
            };
        if !is_whole {
            self.found.bounds.insert(Bound::Sampled(self.name(op)));
        }
        for (row, input) in rows.into_iter().map(|args| (op, args)).enumerate() {
            // Listing the inputs only reads the state.
            if row > 0 {
                self.oracle.restore(state);
            }
            match self.oracle.simulate(op, &input.1, Undrawn::AsTheModelSays) {
                Ok(true) => self.arrive(Some((node, &input))),
                Ok(false) => {}
                Err(problem) => {
                    self.note(problem, node, op, Some(&input));
                    is_whole = false;
                }
            }
        }
        is_whole
    }

    fn note(&mut self, problem: Problem, node: usize, op: usize, input: Option<&Input>) {
        match problem {
            Problem::Model(error) => self.tell(Event::Error { node, input, error }),
            _ => self.found.bounds.extend([Bound::NeedsProgram(self.name(op))]),
        }
    }

    fn name(&self, op: usize) -> String {
        self.oracle.model.ops[op].name.value.clone()
    }
}
