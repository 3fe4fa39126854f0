//! A model as numbered states, inputs and outputs.

use super::Expected;
use crate::analysis::Input;
use statewise_engine::{Step, Value};
use statewise_fsm::Edge;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

pub(super) struct Machine {
    pub inputs: Vec<Input>,
    /// Each input with its names.
    pub steps: Vec<Step>,
    pub outputs: Vec<Expected>,
    pub edges: Vec<Edge>,
    pub start: usize,
    /// What a look at the representation shows in each state, if anything can be seen.
    pub looks: Vec<usize>,
}

/// Gives equal things one number.
pub(super) struct Numbering<T> {
    numbers: HashMap<T, usize>,
    pub things: Vec<T>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Numbering { numbers: HashMap::new(), things: Vec::new() }
    }
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    pub(super) fn of(&mut self, thing: T) -> usize {
        *self.numbers.entry(thing).or_insert_with_key(|thing| {
            self.things.push(thing.clone());
            self.things.len() - 1
        })
    }
}

/// For each state in turn, a loop on `input` that gives its output.
pub(super) fn look_edges(
    outputs: impl Iterator<Item = usize>,
    input: usize,
) -> impl Iterator<Item = Edge> {
    outputs.enumerate().map(move |(state, output)| Edge {
        source: state,
        input,
        output,
        target: state,
    })
}

impl Machine {
    /// Why different outputs of one input might both fit one answer, which would void a suite's proof.
    pub(super) fn ambiguity(&self) -> Option<String> {
        let mut firsts = vec![None; self.inputs.len()];
        let sort = |expected: &Expected| {
            expected.output.as_ref().map(|output| matches!(output, Value::Text(_)))
        };
        let has_one_status = |expected: &Expected| matches!(expected.statuses[..], [Value::Int(_)]);
        // A program that speaks JSON may give a text in quotes.
        let texts: HashSet<_> = self.outputs.iter().filter_map(|it| it.output.as_ref()).collect();
        let is_quotation = |expected: &Expected| match &expected.output {
            Some(Value::Text(text)) if text.starts_with('"') => {
                Value::from_json(text).is_ok_and(|quoted| texts.contains(&quoted))
            }
            _ => false,
        };
        // Over HTTP, the default status stands for every one below 400.
        let mut successes = vec![[false; 2]; self.inputs.len()];
        self.edges.iter().find_map(|edge| {
            let first = &self.outputs[*firsts[edge.input].get_or_insert(edge.output)];
            let this = &self.outputs[edge.output];
            let success = &mut successes[edge.input];
            success[0] |= this.statuses == [Value::Int(0)];
            success[1] |= matches!(this.statuses[..], [Value::Int(200..400)]);
            let statuses_overlap = *success == [true; 2]
                || first.statuses != this.statuses
                    && !(has_one_status(first) && has_one_status(this));
            let trouble = if this.is_open {
                "has an `expect`, or several outputs or statuses for one step"
            } else if sort(first) != sort(this) {
                "has an output that is checked in some states only, \
                 or as text in some and as JSON in others"
            } else if is_quotation(this) {
                "gives a text that is another one in quotes"
            } else if statuses_overlap {
                "allows several statuses in some states"
            } else {
                return None;
            };
            Some(format!("`{}` {trouble}", self.steps[edge.input].op))
        })
    }
}
