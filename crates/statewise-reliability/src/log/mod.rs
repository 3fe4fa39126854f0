//! Fits a profile to a log of real use.

mod columns;
mod counts;
mod rows;
mod sequences;
mod values;
mod walk;

use crate::wording::{listed, quoted};
use crate::{KindOfUse, Profile};
use counts::{Counter, histogram, weights};
use sequences::{Call, Sequence};
use statewise_engine::{Signature, System, Value, counted};
use std::fmt;

/// A profile that was fitted to a log.
#[derive(Clone, Debug, PartialEq)]
pub struct Fitted {
    /// One kind of use, with the log's lengths, weights after each operation, and arguments.
    pub profile: Profile,
    /// How the log was read, and what it never shows.
    pub notes: Vec<String>,
}

/// Why no profile can be fitted to a log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogError {
    /// The line, from 1, if the cause is in one.
    pub line: Option<u64>,
    /// What is wrong.
    pub message: String,
}

impl LogError {
    fn at(line: u64, message: impl Into<String>) -> LogError {
        LogError { line: Some(line), message: message.into() }
    }
}

impl fmt::Display for LogError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.iter().try_for_each(|line| write!(f, "line {line}: "))?;
        f.write_str(&self.message)
    }
}

impl std::error::Error for LogError {}

/// Fits a profile to JSON Lines or CSV in which each row has a sequence id and an operation, and
/// perhaps arguments: under their own names, or as an object under `args`.
pub fn fit(log: &[u8], signature: &Signature) -> Result<Fitted, LogError> {
    read_and_fit(log, signature).map(|(fitted, _)| fitted)
}

/// As [`fit`], and walks the log's sequences on `system` to note the states that they never show.
pub fn fit_on<S: System>(log: &[u8], system: S) -> Result<Fitted, LogError> {
    let (mut fitted, sequences) = read_and_fit(log, &system.signature())?;
    fitted.notes.extend(walk::notes(system, &sequences)?);
    Ok(fitted)
}

fn read_and_fit(log: &[u8], signature: &Signature) -> Result<(Fitted, Vec<Sequence>), LogError> {
    let (sequences, columns) = sequences::read(log, signature)?;
    let mut kind = KindOfUse::new("logged");
    let steps = fit_operations(&mut kind, &sequences, signature);
    let mut notes = vec![format!(
        "{} in {}, by the columns {} and {}, in the order of the rows",
        counted(steps, "step"),
        counted(sequences.len() as u64, "sequence"),
        quoted(&columns.sequence),
        quoted(&columns.op),
    )];
    if steps == sequences.len() as u64 {
        let column = quoted(&columns.sequence);
        notes.push(format!("every sequence has one step, so {column} may be a row's own id"));
    }
    let operations = signature.operations.iter().enumerate();
    let unseen: Vec<_> = (operations.filter(|(op, _)| Some(*op) != signature.init))
        .map(|(_, operation)| &operation.name)
        .filter(|name| kind.weights.iter().all(|(seen, _)| seen != *name))
        .collect();
    if !unseen.is_empty() {
        notes.push(format!("operations that the log never shows: {}", listed(unseen)));
    }
    notes.extend(fit_arguments(&mut kind, &sequences, signature)?);
    Ok((Fitted { profile: kind.into(), notes }, sequences))
}

/// Returns the number of steps.
fn fit_operations(kind: &mut KindOfUse, sequences: &[Sequence], signature: &Signature) -> u64 {
    let zeros = vec![0; signature.operations.len()];
    let (mut all, mut first) = (zeros.clone(), zeros.clone());
    let mut after = vec![zeros.clone(); zeros.len()];
    let mut lengths = Counter::new();
    for Sequence { calls, .. } in sequences {
        *lengths.entry(calls.len().into()).or_default() += 1;
        first[calls[0].op] += 1;
        calls.iter().for_each(|call| all[call.op] += 1);
        calls.windows(2).for_each(|pair| after[pair[0].op][pair[1].op] += 1);
    }
    kind.steps = Some(histogram(lengths).0);
    kind.weights = weights(&all, signature);
    kind.first = weights(&first, signature);
    kind.after = (signature.operations.iter().zip(&after))
        .map(|(operation, next)| (operation.name.clone(), weights(next, signature)))
        .filter(|(_, next)| !next.is_empty())
        .collect();
    all.iter().sum()
}

/// Returns notes on the arguments that do not follow the log.
fn fit_arguments(
    kind: &mut KindOfUse,
    sequences: &[Sequence],
    signature: &Signature,
) -> Result<Vec<String>, LogError> {
    let (mut notes, mut uniform) = (Vec::new(), Vec::new());
    for (op, operation) in signature.operations.iter().enumerate() {
        let calls = sequences.iter().flat_map(|it| it.init.iter().chain(&it.calls));
        let calls: Vec<_> = calls.filter(|call| call.op == op).collect();
        for (index, parameter) in operation.parameters.iter().enumerate() {
            let name = format!("{}.{}", operation.name, parameter.name);
            let mut seen = Counter::new();
            let values = calls.iter().filter_map(|call| call.args[index].as_ref());
            values.for_each(|value: &Value| *seen.entry(value.clone()).or_default() += 1);
            // Nobody has read a log's text, and it might name a file or become a flag.
            if let Some(domain) = &parameter.fixed {
                let all = seen.len();
                seen.retain(|value, _| domain.admit(value).is_some());
                if seen.len() < all {
                    let (name, values) =
                        (quoted(&name), counted((all - seen.len()) as u64, "value"));
                    notes.push(format!("{name} is without {values} that would never be drawn"));
                }
            }
            // The ids of the log's things mean nothing after a reset.
            if seen.is_empty() || parameter.traceable {
                uniform.extend((!calls.is_empty()).then_some(name));
                continue;
            }
            if parameter.fixed.is_none() {
                refuse_text_among_numbers(&calls, index, &name)?;
            }
            let (values, left_out) = histogram(seen);
            if left_out > 0 {
                let rarest = counted(left_out as u64, "rarest value");
                notes.push(format!("{} is without its {rarest}", quoted(&name)));
            }
            kind.args.push((name, values));
        }
    }
    if !uniform.is_empty() {
        let names = listed(uniform);
        notes.push(format!("arguments that are drawn uniformly, and not from the log: {names}"));
    }
    Ok(notes)
}

/// Where no domain tells what an argument may be, text among numbers is a gap or a slip, as `n/a` is.
fn refuse_text_among_numbers(calls: &[&Call], index: usize, name: &str) -> Result<(), LogError> {
    let mut values = calls.iter().filter_map(|call| Some((call.line, call.args[index].as_ref()?)));
    let has_numbers = values.clone().any(|(_, it)| matches!(it, Value::Int(_) | Value::Float(_)));
    match values.find(|(_, value)| has_numbers && matches!(value, Value::Text(_))) {
        Some((line, text)) => {
            let message = format!("{text} is no number, as other values of {} are", quoted(name));
            Err(LogError::at(line, message + "; mend it, or leave it empty"))
        }
        None => Ok(()),
    }
}
