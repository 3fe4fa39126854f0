//! Writes a suite for other tools to run. The model's text stays text in each language.

mod jsonl;
mod methods;
mod pytest;
mod rust;

use crate::arguments::Export;
use statewise_engine::Value;
use statewise_model::{Expected, Model, Plan};
use std::io::Write;

/// Streams a suite.
pub type Writer<'a> = dyn Fn(&mut dyn Write) -> std::io::Result<()> + 'a;

/// Refuses what the format cannot say before anything is written.
pub fn prepare<'a>(
    format: Export,
    plan: &'a Plan,
    model: &Model,
    constructor: &str,
) -> Result<Box<Writer<'a>>, String> {
    if plan.outputs.iter().any(|expected| expected.is_open) {
        return Err("a written suite cannot hold an `expect`, several outputs for one step, or a result that reads `out` or `seen`; run it with `statewise test --strategy suite`".into());
    }
    if !model.setup.is_empty() || !model.invariants.is_empty() {
        crate::terminal::warn(
            "`setup` and `invariants` are not written; your reset must do the setup",
        );
    }
    Ok(match format {
        Export::Jsonl => jsonl::writer(plan),
        Export::Pytest => pytest::writer(plan)?,
        Export::Rust => rust::writer(plan, constructor)?,
    })
}

/// Writes the `texts` at `indices`, with commas between them.
fn write_list(sink: &mut dyn Write, texts: &[String], indices: &[usize]) -> std::io::Result<()> {
    let mut list = Vec::with_capacity(16 * indices.len());
    for index in indices {
        list.extend_from_slice(if list.is_empty() { b"" } else { b", " });
        list.extend_from_slice(texts[*index].as_bytes());
    }
    sink.write_all(&list)
}

/// A result as JSON, with its `states` as the format writes them.
fn record(expected: &Expected, states: Value) -> Value {
    let output = expected.output.clone().map(|output| ("output", output));
    let always = [("status", Value::List(expected.statuses.clone())), ("states", states)];
    Value::map(output.into_iter().chain(always))
}

/// Of each group that is checked after a step, all its representation states and the right ones.
fn checked<'a>(
    groups: &'a [Vec<String>],
    expected: &'a Expected,
) -> impl Iterator<Item = (&'a Vec<String>, &'a Vec<String>)> {
    groups.iter().zip(&expected.states).filter_map(|(all, right)| Some((all, right.as_ref()?)))
}

/// The representation states of each group.
fn groups(plan: &Plan) -> Vec<Vec<String>> {
    let count = plan.outputs.first().map_or(0, |expected| expected.states.len());
    let names = |group: usize| {
        plan.outputs
            .iter()
            .flat_map(|expected| expected.states[group].clone().unwrap_or_default())
            .collect::<std::collections::BTreeSet<_>>()
    };
    (0..count).map(|group| names(group).into_iter().collect()).collect()
}
