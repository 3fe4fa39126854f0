//! Unfolds a model's chart, variables and arguments into a graph of its states.

use super::expected::States;
use super::machine::{Machine, Numbering};
use crate::analysis::inputs::MOST_VALUES;
use crate::analysis::relevance::Relevance;
use crate::analysis::simulate::Event;
use crate::analysis::{Bound, Input};
use crate::script::Problem;
use crate::{Expr, Model, ModelError, Oracle};
use statewise_engine::grouped;
use statewise_fsm::Edge;
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

const MOST_STATES: usize = 10_000;
const MOST_EDGES: usize = 200_000;

/// The states that a search has reached. It begins at node 0.
pub(super) struct Graph<N> {
    pub nodes: Vec<N>,
    /// The output of each is the number of the transitions that it takes, in `takings`.
    pub edges: Vec<Edge>,
    pub inputs: Numbering<Input>,
    pub takings: Numbering<Vec<usize>>,
    pub bounds: BTreeSet<Bound>,
}

/// An oracle without a program, in the state after `setup`.
pub(crate) fn lone_oracle(model: &Arc<Model>) -> Result<Oracle, ModelError> {
    let mut oracle = Oracle::alone(model)?;
    match oracle.simulate_reset() {
        Ok(()) => Ok(oracle),
        Err(Problem::Model(error)) => Err(error),
        Err(_) => Err(ModelError::new(
            &crate::NOWHERE,
            "`setup` reads `out` or `seen`, so no suite can be derived without the program",
        )),
    }
}

/// Searches from the oracle's state, and keeps what `describe` says of each node.
pub(super) fn graph<N>(
    oracle: &mut Oracle,
    relevance: &Relevance,
    describe: impl Fn(&Oracle) -> N,
) -> Result<Graph<N>, ModelError> {
    let mut graph = Graph {
        nodes: Vec::new(),
        edges: Vec::new(),
        inputs: Numbering::default(),
        takings: Numbering::default(),
        bounds: BTreeSet::new(),
    };
    let mut mistake = None;
    let explored = oracle.explore(MOST_STATES, relevance, |oracle, _, event| {
        match event {
            Event::Step { from, to: Some(target) } => {
                graph.nodes.extend((target == graph.nodes.len()).then(|| describe(oracle)));
                if let Some((source, input)) =
                    from.filter(|(_, (op, _))| oracle.model.ops[*op].weight > 0.0)
                {
                    let output = graph.takings.of(oracle.charted.trace.borrow().taken.clone());
                    graph.edges.push(Edge {
                        source,
                        input: graph.inputs.of(input.clone()),
                        output,
                        target,
                    });
                }
            }
            Event::Error { error, .. } => mistake = mistake.take().or(Some(error)),
            _ => {}
        }
        if mistake.is_some() || graph.edges.len() > MOST_EDGES {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    graph.bounds = explored.bounds;
    graph.bounds.extend((graph.edges.len() > MOST_EDGES).then_some(Bound::States));
    mistake.map_or(Ok(graph), Err)
}

/// A machine's inputs and observations mean the same in every state. Says what does not, since it
/// reads one of the names that are `changing`.
fn entanglement(model: &Model, sent: &[&Expr], changing: &[&str]) -> Option<String> {
    let sees = |code: &&Expr| {
        ["seen", "file", "json", "files"].iter().any(|name| model.may_read(&code.value, name))
    };
    let holds = model.chart.states.iter().flat_map(|state| &state.holds);
    let observed = holds.chain(&model.observe).map(|(_, code)| code);
    let invariants = model.invariants.iter().map(|(_, code)| code).filter(sees);
    observed.chain(invariants).chain(sent.iter().copied()).find_map(|code| {
        let name = changing.iter().find(|name| model.may_read(&code.value, name))?;
        Some(format!(
            "what is sent or observed depends on `{name}`, which changes (in `{}`)",
            code.value.trim()
        ))
    })
}

/// The model as a Mealy machine, or the reason why it is none.
pub(super) fn machine(
    model: &Arc<Model>,
    sent: &[&Expr],
) -> Result<Result<Machine, String>, ModelError> {
    let mut oracle = lone_oracle(model)?;
    let too_many = |op: &str| format!("`{op}` has too many inputs");
    let needs_program = |op: &str| format!("`{op}` reads `out` or `seen`");
    // This much is plain without a search.
    let is_wide = |parameter: &statewise_engine::Parameter| {
        parameter.fixed.as_ref().is_some_and(|domain| domain.members(MOST_VALUES).is_none())
    };
    if let Some(op) = oracle
        .signature()
        .operations
        .iter()
        .find(|op| op.weight > 0.0 && op.parameters.iter().any(is_wide))
    {
        return Ok(Err(too_many(&op.name)));
    }
    let mut graph = graph(&mut oracle, &Relevance::of_everything(model), |oracle| {
        (oracle.save(), oracle.expected_states())
    })?;
    match graph.bounds.last() {
        None => {}
        Some(Bound::Sampled(op)) => return Ok(Err(too_many(op))),
        Some(Bound::NeedsProgram(op)) => return Ok(Err(needs_program(op))),
        Some(_) => {
            return Ok(Err(format!(
                "it has over {} states or {} transitions",
                grouped(MOST_STATES as u64),
                grouped(MOST_EDGES as u64)
            )));
        }
    }
    // Minimising would merge such a state with one that keeps the invariant, and no test would get there.
    for (vars, _) in &graph.nodes {
        oracle.restore(vars);
        oracle.broken_invariants().next().map_or(Ok(()), |(_, error)| Err(error))?;
    }
    let changes = |index: &usize| {
        graph.nodes.iter().any(|(vars, _)| vars.value(*index) != graph.nodes[0].0.value(*index))
    };
    let changing = (0..model.vars.len()).filter(changes).map(|var| &*model.vars[var].0.value);
    let changing = Vec::from_iter(changing.chain(["inState", "old"]));
    if let Some(obstacle) = entanglement(model, sent, &changing) {
        return Ok(Err(obstacle));
    }
    let mut outputs = Numbering::default();
    for edge in &mut graph.edges {
        let (op, args) = &graph.inputs.things[edge.input];
        oracle.restore(&graph.nodes[edge.source].0);
        edge.output = match oracle.expected(*op, args) {
            Ok(expected) => outputs.of(expected),
            Err(Problem::Model(error)) => return Err(error),
            Err(_) => return Ok(Err(needs_program(&model.ops[*op].name.value))),
        };
    }
    let mut sights = Numbering::default();
    let looks = graph
        .nodes
        .iter()
        .filter(|(_, states)| !states.is_empty())
        .map(|(_, states)| sights.of(states))
        .collect();
    let differ =
        |a: &States, b: &States| a.iter().zip(b).any(|(a, b)| a.is_some() && b.is_some() && a != b);
    if sights
        .things
        .iter()
        .enumerate()
        .any(|(index, a)| sights.things[..index].iter().any(|b| !differ(a, b)))
    {
        return Ok(Err(
            "some of its states have `holds` where others have none to differ from".into()
        ));
    }
    Ok(Ok(Machine {
        steps: oracle.steps(&graph.inputs.things),
        inputs: graph.inputs.things,
        outputs: outputs.things,
        edges: graph.edges,
        start: 0,
        looks,
    }))
}
