//! A chart that is a Mealy machine as it stands. Learned ones are too large to compile and unfold.

use super::Expected;
use super::machine::{Machine, Numbering};
use crate::{Expr, Model, Op, ROOT, State, StateKind, Transition};
use statewise_engine::{Step, Value};
use statewise_fsm::Edge;
use std::collections::HashMap;

fn is_bare_op(op: &Op) -> bool {
    let Op { name: _, weight, effect: _, args, when, before, status, action, output, expect } = op;
    *weight > 0.0
        && args.is_empty()
        && status.is_empty()
        && [when, before, action, output, expect].iter().all(|code| code.is_none())
}

fn is_bare_state(state: &State) -> bool {
    let State {
        name: _,
        parent,
        children: _,
        kind,
        initial: _,
        initial_action,
        entry,
        exit,
        holds,
    } = state;
    (*parent, *kind) == (ROOT, StateKind::Plain)
        && holds.is_empty()
        && [initial_action, entry, exit].iter().all(|code| code.is_none())
}

pub(super) fn machine(model: &Model, sent: &[&Expr]) -> Option<Machine> {
    let chart = &model.chart;
    let is_bare = model.skips
        && model.vars.is_empty()
        && model.setup.is_empty()
        && model.invariants.is_empty()
        && chart.unsupported.is_empty()
        && sent.iter().all(|code| !model.may_read(&code.value, "inState"));
    if !(is_bare && model.ops.iter().all(is_bare_op) && chart.states.iter().all(is_bare_state)) {
        return None;
    }
    let ops: HashMap<_, _> =
        model.ops.iter().enumerate().map(|(index, op)| (op.name.value.as_str(), index)).collect();
    let (mut outputs, mut numbers, mut edges, mut mentioned) =
        (Numbering::default(), HashMap::new(), Vec::new(), vec![false; ops.len()]);
    for transition in &chart.transitions {
        let Transition {
            source,
            events,
            targets,
            output,
            when: None,
            action: None,
            expect: None,
            status,
            ..
        } = transition
        else {
            return None;
        };
        let ([event], &[target], [], false) =
            (&events[..], &targets[..], &status[..], *source == ROOT)
        else {
            return None;
        };
        let text = output.as_ref().map(|output| output.value.as_str());
        let output = match numbers.get(&text) {
            Some(number) => *number,
            None => {
                let expected = Expected::of_output(text.map(Value::from_json).transpose().ok()?);
                *numbers.entry(text).or_insert(outputs.of(expected))
            }
        };
        let input = *ops.get(event.value.as_str())?;
        mentioned[input] = true;
        // The root is no state of the machine.
        edges.push(Edge { source: source - 1, input, output, target: target.checked_sub(1)? });
    }
    let root = &chart.states[ROOT];
    let start = root.initial.first().or(root.children.first())? - 1;
    let inputs = (0..model.ops.len()).map(|op| (op, Vec::new())).collect();
    let step = |op: &Op| Step { op: op.name.value.clone(), args: Vec::new() };
    (!mentioned.contains(&false)).then_some(Machine {
        inputs,
        steps: model.ops.iter().map(step).collect(),
        outputs: outputs.things,
        edges,
        start,
        looks: Vec::new(),
    })
}
