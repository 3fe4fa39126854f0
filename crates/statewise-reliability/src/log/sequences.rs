//! Sorts the rows of a log into sequences of calls.

use super::LogError;
use super::columns::{Columns, find_named, is_same_name};
use super::rows::{self, Row};
use super::values::argument;
use crate::wording::{listed, quoted};
use statewise_engine::{Operation, Signature, Value};
use std::collections::HashMap;

const ARGS: [&str; 4] = ["args", "arguments", "params", "parameters"];

#[derive(Default)]
pub(super) struct Sequence {
    pub init: Option<Call>,
    /// Never empty, and without the constructor.
    pub calls: Vec<Call>,
}

pub(super) struct Call {
    pub line: u64,
    pub op: usize,
    /// By parameter, as far as the log gives them.
    pub args: Vec<Option<Value>>,
}

pub(super) fn read(
    log: &[u8],
    signature: &Signature,
) -> Result<(Vec<Sequence>, Columns), LogError> {
    let (mut sequences, mut by_id) = (Vec::new(), HashMap::new());
    let columns = rows::read(log, |row, columns| {
        let line = row.line;
        let (id, call) = call(row, columns, signature).map_err(|why| LogError::at(line, why))?;
        let index = *by_id.entry(id).or_insert(sequences.len());
        sequences.resize_with(by_id.len(), Sequence::default);
        let sequence = &mut sequences[index];
        if Some(call.op) != signature.init {
            sequence.calls.push(call);
        } else if !sequence.calls.is_empty() || sequence.init.replace(call).is_some() {
            return Err(LogError::at(line, "the constructor can only begin a sequence"));
        }
        Ok(())
    })?;
    sequences.retain(|sequence| !sequence.calls.is_empty());
    match columns {
        Some(columns) if !sequences.is_empty() => Ok((sequences, columns)),
        _ => Err(LogError { line: None, message: "the log has no steps".into() }),
    }
}

/// The sequence id and the call of `row`.
fn call(mut row: Row, columns: &Columns, signature: &Signature) -> Result<(String, Call), String> {
    let mut take = |column: &str| {
        let cell = find_named(&row.cells, |cell| &cell.0, column).map(|at| row.cells.remove(at).1);
        let word = match cell {
            Some(Value::Text(text)) => text.trim().to_owned(),
            None | Some(Value::Null) => String::new(),
            Some(other) => other.to_json(),
        };
        if word.is_empty() { Err(format!("it has no {}", quoted(column))) } else { Ok(word) }
    };
    let (id, name) = (take(&columns.sequence)?, take(&columns.op)?);
    let operations = &signature.operations;
    let op = find_named(operations, |operation| &operation.name, &name).ok_or_else(|| {
        let known = listed(operations.iter().map(|operation| &operation.name));
        format!("there is no operation {}; the system has {known}", quoted(&name))
    })?;
    Ok((id, Call { line: row.line, op, args: arguments(&row.cells, &operations[op])? }))
}

fn arguments(
    cells: &[(String, Value)],
    operation: &Operation,
) -> Result<Vec<Option<Value>>, String> {
    let is_parameter =
        |name: &str| operation.parameters.iter().any(|it| is_same_name(&it.name, name));
    let holds_args =
        |name: &str| ARGS.iter().any(|it| is_same_name(name, it)) && !is_parameter(name);
    let object = match cells.iter().find(|(name, _)| holds_args(name)).map(|(_, args)| args) {
        Some(Value::Text(json)) => Value::from_json(json).ok(),
        other => Some(other.cloned().unwrap_or(Value::Null)),
    };
    let named = match &object {
        Some(Value::Map(named)) => &named[..],
        Some(Value::Null) => &[],
        _ => return Err("its arguments must be a JSON object, such as {\"n\": 1}".into()),
    };
    let value_of = |name: &str| {
        // Exports flatten an object into columns such as `args.title`.
        let places = [(named, name), (cells, &format!("args.{name}")), (cells, name)];
        places.into_iter().find_map(|(cells, name)| {
            let mut alike = cells.iter().filter(|cell| is_same_name(&cell.0, name));
            alike.clone().find(|cell| cell.0 == name).or(alike.next()).map(|cell| cell.1.clone())
        })
    };
    let each = operation.parameters.iter().map(|parameter| {
        let Some(value) = value_of(&parameter.name) else { return Ok(None) };
        argument(&value, parameter.fixed.as_ref()).map_err(|hint| {
            let name = quoted(&format!("{}.{}", operation.name, parameter.name));
            format!("{value} is not among the values of {name}{hint}")
        })
    });
    each.collect()
}
