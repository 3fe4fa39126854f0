//! What `check` notes while it searches a model's states.

use super::Input;
use super::simulate::Event;
use crate::script::Problem;
use crate::{Model, ModelError, Oracle, StateKind};
use foldhash::{HashMap, HashSet};
use std::collections::BTreeMap;

/// The kind of mistake that ends a step.
const ERROR: &str = "error";

/// Where a search saw something: at a node, or after an input there.
pub(super) type Sighting = (usize, Option<Input>);

/// A set of nodes, which are numbered without gaps.
#[derive(Default)]
struct Nodes(Vec<bool>);

impl Nodes {
    fn insert(&mut self, node: usize) {
        self.0.resize(self.0.len().max(node + 1), false);
        self.0[node] = true;
    }

    fn contains(&self, node: usize) -> bool {
        self.0.get(node) == Some(&true)
    }
}

#[derive(Default)]
pub(super) struct Sightings {
    pub states: HashMap<usize, Sighting>,
    pub transitions: HashSet<usize>,
    pub ops: HashSet<usize>,
    /// By where they are written, so that each is reported once.
    pub mistakes: BTreeMap<(usize, &'static str), (ModelError, Sighting)>,
    /// The nodes from which the model is known to move on, and the steps that lead to a node without moving it.
    moving: Nodes,
    idle_steps: HashMap<usize, Vec<usize>>,
    /// The nodes that did not move on under any input, with their design state.
    stuck: BTreeMap<usize, Option<(usize, String)>>,
    expanded: Nodes,
}

impl Oracle {
    /// What is wrong with the invariants in the current state, as far as the model alone can tell,
    /// each with its kind.
    pub(super) fn broken_invariants(&self) -> impl Iterator<Item = (&'static str, ModelError)> {
        let invariants = self.model.invariants.iter().zip(&self.invariants);
        invariants.filter_map(|((name, _), code)| match self.script.holds(code, &[]) {
            Ok(false) => {
                let message = format!("the model breaks its own invariant `{}`", name.value);
                Some(("broken invariant", ModelError::new(&name.place, message)))
            }
            Err(Problem::Model(error)) => Some((ERROR, error)),
            _ => None,
        })
    }
}

impl Sightings {
    pub(super) fn watch(&mut self, oracle: &Oracle, event: Event) {
        match event {
            Event::Step { from, to } => self.step(oracle, from, to),
            Event::Expanded { node } => self.expanded(oracle, node),
            Event::Error { node, input, error } => {
                self.note(ERROR, error, &|| (node, input.cloned()))
            }
        }
    }

    pub(super) fn has_errors(&self) -> bool {
        self.mistakes.keys().any(|(_, kind)| *kind == ERROR)
    }

    fn note(&mut self, kind: &'static str, error: ModelError, at: &dyn Fn() -> Sighting) {
        self.mistakes.entry((error.place().start, kind)).or_insert_with(|| (error, at()));
    }

    fn step(&mut self, oracle: &Oracle, from: Option<(usize, &Input)>, to: Option<usize>) {
        let (model, trace) = (&oracle.model, oracle.charted.trace.borrow());
        let at = || from.map_or((0, None), |(node, input)| (node, Some(input.clone())));
        for state in &trace.entered {
            self.states.entry(*state).or_insert_with(at);
        }
        self.transitions.extend(&trace.taken);
        for (taken, other) in &trace.overlaps {
            let message = format!(
                "the guards of `{}` and `{}` overlap",
                model.chart.describe(*taken),
                model.chart.describe(*other)
            );
            self.note(
                "overlapping guards",
                ModelError::new(&model.chart.transitions[*other].place, message),
                &at,
            );
        }
        for (kind, error) in oracle.broken_invariants() {
            self.note(kind, error, &at);
        }
        let Some((node, (op, args))) = from else { return };
        for output in oracle.outputs(*op, &trace.taken) {
            if let Err(Problem::Model(error)) = oracle.script.run(output, args) {
                self.note(ERROR, error, &at);
            }
        }
        self.ops.insert(*op);
        match to {
            Some(to) if trace.taken.is_empty() && !model.chart.transitions.is_empty() => {
                self.idle_steps.entry(to).or_default().push(node)
            }
            _ => self.moving.insert(node),
        }
    }

    fn expanded(&mut self, oracle: &Oracle, node: usize) {
        self.expanded.insert(node);
        let (chart, position) = (&oracle.model.chart, oracle.script.scope.position.borrow());
        let unfinished = position
            .active
            .iter()
            .find(|state| chart.is_leaf(**state) && chart.states[**state].kind != StateKind::Final);
        if !self.moving.contains(node) && (unfinished.is_some() || chart.is_empty()) {
            self.stuck.insert(node, unfinished.copied().zip(oracle.design_state()));
        }
    }

    /// A dead end is a state from which no steps lead to a transition. Each design state is named once.
    pub(super) fn note_dead_ends(&mut self, model: &Model, nodes: usize) {
        let mut alive: Vec<_> = (0..nodes)
            .filter(|node| self.moving.contains(*node) || !self.expanded.contains(*node))
            .collect();
        while let Some(node) = alive.pop() {
            self.stuck.remove(&node);
            alive.extend(self.idle_steps.remove(&node).unwrap_or_default());
        }
        for (node, state) in std::mem::take(&mut self.stuck) {
            let error = match state {
                Some((leaf, name)) => ModelError::new(
                    &model.chart.states[leaf].name.place,
                    format!("`{name}` is a dead end: no transition can be taken from there on"),
                )
                .hint("if that is meant, make it a final state"),
                None => ModelError::new(
                    &model.ops[0].name.place,
                    "there is a dead end, where no operation is enabled",
                ),
            };
            self.note("dead end", error, &|| (node, None));
        }
    }
}
