//! `statewise check`: mistakes that the model has by itself.

use super::simulate::Event;
use super::{Bound, Input, MOST_STATES, structure};
use crate::script::Problem;
use crate::{Model, ModelError, Oracle, ROOT, StateKind};
use foldhash::{HashMap, HashSet};
use statewise_engine::Step;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

/// Something that is, or may be, wrong with a model.
#[derive(Clone, Debug)]
pub struct Finding {
    /// Its sort, such as `unreachable state`.
    pub kind: &'static str,
    /// What and where.
    pub error: ModelError,
    /// Steps from reset that show it, or that lead to where it is.
    pub witness: Option<Vec<Step>>,
}

/// The answer of [`check`].
#[derive(Clone, Debug)]
pub struct Checked {
    /// What is surely wrong.
    pub mistakes: Vec<Finding>,
    /// What a bounded search did not reach, though it may be reachable.
    pub undecided: Vec<Finding>,
    /// How many states of the model were visited.
    pub states: usize,
    /// Why the answer is not exhaustive, if it is not.
    pub bounds: Vec<Bound>,
    /// The variables whose values were not told apart, as they cannot affect where the model goes.
    pub left_out: Vec<String>,
}

/// Where a search saw something: at a node, or after an input there.
type Sighting = (usize, Option<Input>);

#[derive(Default)]
struct Sightings {
    states: HashMap<usize, Sighting>,
    transitions: HashSet<usize>,
    ops: HashSet<usize>,
    /// By where they are written, so that each is reported once.
    mistakes: BTreeMap<(usize, &'static str), (ModelError, Sighting)>,
    /// The nodes from which the model is known to move on, and the steps that lead to a node without moving it.
    moving: HashSet<usize>,
    idle_steps: HashMap<usize, Vec<usize>>,
    /// The nodes that did not move on under any input, with their design state.
    stuck: BTreeMap<usize, Option<(usize, String)>>,
    expanded: HashSet<usize>,
}

impl Sightings {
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
        for ((name, _), code) in model.invariants.iter().zip(&oracle.invariants) {
            match oracle.script.holds(code, &[]) {
                Ok(false) => self.note(
                    "broken invariant",
                    ModelError::new(
                        &name.place,
                        format!("the model breaks its own invariant `{}`", name.value),
                    ),
                    &at,
                ),
                Err(Problem::Model(error)) => self.note("error", error, &at),
                _ => {}
            }
        }
        let Some((node, (op, args))) = from else { return };
        for output in oracle.outputs(*op, &trace.taken) {
            if let Err(Problem::Model(error)) = oracle.script.run(output, args) {
                self.note("error", error, &at);
            }
        }
        self.ops.insert(*op);
        match to {
            Some(to) if trace.taken.is_empty() && !model.chart.transitions.is_empty() => {
                self.idle_steps.entry(to).or_default().push(node)
            }
            _ => self.moving.extend([node]),
        }
    }

    fn expanded(&mut self, oracle: &Oracle, node: usize) {
        self.expanded.insert(node);
        let (chart, position) = (&oracle.model.chart, oracle.script.scope.position.borrow());
        let unfinished = position
            .active
            .iter()
            .find(|state| chart.is_leaf(**state) && chart.states[**state].kind != StateKind::Final);
        if !self.moving.contains(&node) && (unfinished.is_some() || chart.is_empty()) {
            self.stuck.insert(node, unfinished.copied().zip(oracle.design_state()));
        }
    }

    /// A dead end is a state from which no steps lead to a transition. Each design state is named once.
    fn note_dead_ends(&mut self, model: &Model, nodes: usize) {
        let mut alive: Vec<_> = (0..nodes)
            .filter(|node| self.moving.contains(node) || !self.expanded.contains(node))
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

/// Searches the model's states. An error means that the model cannot be run at all.
pub fn check(model: &Arc<Model>) -> Result<Checked, ModelError> {
    let mut oracle = Oracle::alone(model)?;
    oracle.charted.thorough.set(true);
    let (mut seen, relevance) = (Sightings::default(), super::relevance::Relevance::new(model));
    let explored = match oracle.simulate_reset() {
        Err(Problem::Model(error)) => return Err(error),
        Err(_) => None,
        Ok(()) => Some(oracle.explore(MOST_STATES, &relevance, |oracle, _, event| {
            match event {
                Event::Step { from, to } => seen.step(oracle, from, to),
                Event::Expanded { node } => seen.expanded(oracle, node),
                Event::Error { node, input, error } => {
                    seen.note("error", error, &|| (node, input.cloned()))
                }
            }
            ControlFlow::Continue(())
        })),
    };
    let states = explored.as_ref().map_or(0, |explored| explored.frontier.len());
    seen.note_dead_ends(model, states);
    let witness = |(node, last): &Sighting| {
        let inputs = explored.as_ref()?.frontier.witness(*node, last.as_ref());
        Some(inputs.iter().map(|(op, args)| oracle.signature().step(*op, args)).collect())
    };
    let bounds: Vec<_> =
        explored.as_ref().map_or(vec![Bound::NeedsProgram("setup".into())], |explored| {
            explored.bounds.iter().cloned().collect()
        });
    // What lies behind an error was not reached, but may well be once that is mended.
    let certain = bounds.is_empty() && !seen.mistakes.keys().any(|(_, kind)| *kind == "error");
    let finding = |((_, kind), (error, at)): (&(usize, &'static str), &(ModelError, Sighting))| {
        Finding { kind, error: error.clone(), witness: witness(at) }
    };
    let mut checked = Checked {
        mistakes: seen.mistakes.iter().map(finding).collect(),
        undecided: Vec::new(),
        states,
        bounds,
        left_out: model
            .vars
            .iter()
            .map(|(name, _)| name.value.clone())
            .filter(|name| !relevance.includes(name))
            .collect(),
    };

    let (chart, within_reach) = (&model.chart, structure::within_reach(&model.chart));
    let mut add = |certain: bool, kind, place, [sure, unsure]: [String; 2], witness| {
        let list = if certain { &mut checked.mistakes } else { &mut checked.undecided };
        list.push(Finding {
            kind,
            error: ModelError::new(place, if certain { sure } else { unsure }),
            witness,
        });
    };
    let reached = |state: usize| state == ROOT || seen.states.contains_key(&state);
    for state in chart.real_states().filter(|state| {
        !reached(*state)
            && (reached(chart.states[*state].parent)
                || !within_reach[*state] && within_reach[chart.states[*state].parent])
    }) {
        let name = &chart.states[state].name;
        add(
            certain || !within_reach[state],
            "unreachable state",
            &name.place,
            [
                format!("`{}` is unreachable", name.value),
                format!("`{}` was not reached", name.value),
            ],
            None,
        );
    }
    for (index, transition) in chart.transitions.iter().enumerate().filter(|(index, transition)| {
        reached(transition.source) && !seen.transitions.contains(index)
    }) {
        let name = chart.describe(index);
        let messages = [
            format!("`{name}` can never be taken: it can never be taken"),
            format!("`{name}` was not taken"),
        ];
        add(
            certain,
            "dead transition",
            &transition.place,
            messages,
            seen.states.get(&transition.source).and_then(witness),
        );
    }
    for (_, op) in model
        .ops
        .iter()
        .enumerate()
        .filter(|(index, op)| op.weight > 0.0 && !seen.ops.contains(index))
    {
        let name = &op.name.value;
        if !needs_program(&explored, name) {
            add(
                certain,
                "dead operation",
                &op.name.place,
                [format!("`{name}` is never enabled"), format!("`{name}` was not seen enabled")],
                None,
            );
        }
    }
    Ok(checked)
}

fn needs_program(explored: &Option<super::simulate::Exploration>, op: &str) -> bool {
    explored
        .as_ref()
        .is_none_or(|explored| explored.bounds.contains(&Bound::NeedsProgram(op.to_owned())))
}
