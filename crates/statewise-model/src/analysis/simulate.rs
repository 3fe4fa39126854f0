//! Steps of the model alone, and the search of all its states that `check` and leads share.

use super::frontier::{Frontier, Summary};
use super::inputs::landmarks;
use super::relevance::Relevance;
use super::{Bound, Input};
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
            self.simulate(op, &args)?;
            let step = self.charted.trace.take();
            trace.entered.extend(step.entered);
            trace.taken.extend(step.taken);
        }
        self.charted.trace.replace(trace);
        Ok(())
    }

    /// Takes a step without the program, and returns the transitions that its operation chose.
    pub(super) fn simulate(&mut self, op: usize, args: &[Value]) -> Result<Vec<usize>, Problem> {
        let chosen = self.simulate_choice(op, args)?;
        self.simulate_effect(op, args, &chosen).map(|()| chosen)
    }

    pub(super) fn simulate_choice(
        &mut self,
        op: usize,
        args: &[Value],
    ) -> Result<Vec<usize>, Problem> {
        self.prepare(op, args)?;
        self.select(op, args, false)
    }

    pub(crate) fn simulate_effect(
        &self,
        op: usize,
        args: &[Value],
        chosen: &[usize],
    ) -> Result<(), Problem> {
        self.act(&self.ops[op].action, args)?;
        self.come_to_rest(self.take(op, args, chosen)?)
    }

    pub(super) fn summary(&self, relevance: &Relevance) -> Summary {
        let (vars, position) =
            (self.script.scope.vars.borrow(), self.script.scope.position.borrow());
        let relevant: Vec<_> = vars
            .iter()
            .zip(self.script.var_names())
            .filter(|(_, name)| relevance.includes(name))
            .map(|(value, _)| &**value)
            .collect();
        let measures = relevant.iter().map(|value| crate::oracle::measure(value)[0]).collect();
        Summary {
            key: hash_of(&(&relevant, &*position)),
            measures,
            size: 1 + vars.iter().map(|value| value.nested_count()).sum::<usize>(),
        }
    }

    /// Searches up to `most` states from the current one, and tells `watch` what happens.
    pub(super) fn explore(
        &mut self,
        most: usize,
        relevance: &Relevance,
        mut watch: impl FnMut(&Oracle, &Frontier<Vars>, Event) -> ControlFlow<()>,
    ) -> Exploration {
        let model = self.model.clone();
        let landmarks = landmarks(&[&model]);
        let (mut frontier, mut bounds) = (Frontier::new(most), BTreeSet::new());
        let to = frontier.reach(None, self.summary(relevance), || self.save());
        let mut flow = watch(self, &frontier, Event::Step { from: None, to });
        while flow.is_continue()
            && let Some((node, state)) = frontier.next()
        {
            let mut whole = true;
            for (op, name) in model
                .ops
                .iter()
                .enumerate()
                .filter(|(_, op)| !model.is_only_setup(op))
                .map(|(index, op)| (index, &op.name.value))
            {
                self.restore(&state);
                let listed = self.enabled_inputs(op, relevance, &landmarks);
                let mut troubles = Vec::new();
                let (rows, complete) = listed.unwrap_or_else(|problem| {
                    troubles.push((None, problem));
                    (Vec::new(), true)
                });
                bounds.extend((!complete).then(|| Bound::Sampled(name.clone())));
                for (row, input) in rows.into_iter().map(|args| (op, args)).enumerate() {
                    // Listing the inputs only reads the state.
                    if row > 0 {
                        self.restore(&state);
                    }
                    match self.simulate_choice(op, &input.1).and_then(|chosen| {
                        match self.skips(op, &chosen) {
                            true => Ok(false),
                            false => self.simulate_effect(op, &input.1, &chosen).map(|()| true),
                        }
                    }) {
                        Ok(false) => {}
                        Ok(true) => {
                            let from = Some((node, &input));
                            let to = frontier.reach(from, self.summary(relevance), || self.save());
                            flow = if flow.is_break() {
                                flow
                            } else {
                                watch(self, &frontier, Event::Step { from, to })
                            };
                        }
                        Err(problem) => troubles.push((Some(input), problem)),
                    }
                }
                whole &= complete && troubles.is_empty();
                for (input, problem) in troubles {
                    match problem {
                        Problem::Model(error) => {
                            flow = watch(
                                self,
                                &frontier,
                                Event::Error { node, input: input.as_ref(), error },
                            )
                        }
                        _ => bounds.extend([Bound::NeedsProgram(name.clone())]),
                    }
                }
            }
            self.restore(&state);
            if whole && flow.is_continue() {
                flow = watch(self, &frontier, Event::Expanded { node });
            }
        }
        bounds.extend(frontier.cut.then_some(Bound::States));
        Exploration { frontier, bounds }
    }
}
