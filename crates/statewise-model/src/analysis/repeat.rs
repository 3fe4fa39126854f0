//! Finds state that a model keeps outside its variables, as a closure among its `functions` can.

use super::Input;
use super::relevance::Relevance;
use super::simulate::Event;
use crate::script::Problem;
use crate::{Function, Model, ModelError, Oracle};
use statewise_engine::{Value, hash_of};
use std::ops::ControlFlow;
use std::sync::Arc;

/// Such state mostly shows in the first steps.
const MOST_STATES: usize = 200;

/// Runs the model twice from reset. Nothing else can make the two runs differ.
pub(super) fn refuse_hidden_state(model: &Arc<Model>) -> Result<(), ModelError> {
    let Some(Function::Named(_, first) | Function::Script(first)) = model.functions.first() else {
        return Ok(());
    };
    let (mut oracle, relevance) = (Oracle::alone(model)?, Relevance::new(model));
    let (earlier, later) = (record(&mut oracle, &relevance), record(&mut oracle, &relevance));
    if earlier.iter().zip(&later).take_while(|(a, b)| a.and(**b).is_some()).all(|(a, b)| a == b) {
        return Ok(());
    }
    let message =
        "one of the `functions` holds state that no reset clears: the same steps gave other values";
    Err(ModelError::new(&first.place, message).hint("move the variable of a closure to `vars`"))
}

/// A hash of the state and the outputs after each step, and then one for the end. There is none
/// for an error, which may be a time-out.
fn record(oracle: &mut Oracle, relevance: &Relevance) -> Vec<Option<u64>> {
    if oracle.simulate_reset().is_err() {
        return vec![None];
    }
    let mut hashes = Vec::new();
    oracle.explore(MOST_STATES, relevance, |oracle, _, event| {
        let hash = match event {
            Event::Step { from, .. } => from
                .map_or(Some(Vec::new()), |(_, input)| outputs(oracle, input))
                .map(|outputs| hash_of(&(oracle.fingerprint(), outputs))),
            Event::Error { .. } => None,
            Event::Expanded { .. } => return ControlFlow::Continue(()),
        };
        hashes.push(hash);
        if hash.is_some() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    hashes.push(Some(0));
    hashes
}

/// What the step that has just been taken must give, as far as the model alone can tell.
fn outputs(oracle: &Oracle, (op, args): &Input) -> Option<Vec<Value>> {
    let taken = oracle.taken();
    let values = oracle.outputs(*op, &taken).map(|code| match oracle.script.run(code, args) {
        Err(Problem::Model(_)) => None,
        value => Some(value.unwrap_or(Value::Null)),
    });
    values.collect()
}
