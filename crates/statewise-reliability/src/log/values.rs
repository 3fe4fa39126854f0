//! Reads a cell as an argument.

use super::columns::find_named;
use crate::trial::admit;
use statewise_engine::{Domain, Value};

const NUMBER_HINT: &str = "; write a number as 1234.5, without a separator of thousands or a unit";

/// The argument that `cell` gives, if it gives one. The error is a hint to end a message with.
pub(super) fn argument(cell: &Value, domain: Option<&Domain>) -> Result<Option<Value>, String> {
    if matches!((cell, domain), (Value::Text(it), None | Some(Domain::Int(..))) if is_grouped(it)) {
        return Err(NUMBER_HINT.into());
    }
    let spelt = if let Value::Text(text) = cell { scalar(text.trim()) } else { None };
    let as_whole = |value: &Value| match value {
        Value::Float(number) if *number as i64 as f64 == *number => {
            Some(Value::Int(*number as i128))
        }
        _ => None,
    };
    let whole = as_whole(spelt.as_ref().unwrap_or(cell));
    let Some(domain) = domain else {
        let value = whole.or(spelt).unwrap_or_else(|| cell.clone());
        return Ok(Some(value).filter(|it| *it != Value::Null));
    };
    let as_text = matches!(cell, Value::Int(_)).then(|| Value::Text(cell.to_json()));
    let mut readings = [Some(cell.clone()), spelt, whole, as_text].into_iter().flatten();
    match readings.find_map(|value| admit(domain, &value)).or_else(|| listed_alike(cell, domain)) {
        None if *cell != Value::Null => Err(hint(cell, domain)),
        member => Ok(member),
    }
}

/// Whether `text` may be a number with separators, as 1,200 and 1.200 are in different countries.
fn is_grouped(text: &str) -> bool {
    let is_separator = |c: char| ",.'".contains(c) || c.is_whitespace();
    let groups: Vec<_> = text.trim().trim_start_matches(['-', '+']).split(is_separator).collect();
    let is_digits = |group: &&str| !group.is_empty() && group.bytes().all(|b| b.is_ascii_digit());
    let [first, second, ..] = groups[..] else { return false };
    let has_thousands = first.len() <= 3 && !first.starts_with('0') && second.len() == 3;
    groups.iter().all(is_digits) && (has_thousands || text.contains(','))
}

/// What a table's cell would be in JSON.
fn scalar(text: &str) -> Option<Value> {
    let flag = text.to_lowercase().parse().ok().map(Value::Bool);
    flag.or_else(|| Value::from_json(text.strip_prefix('+').unwrap_or(text)).ok())
}

/// The listed word that `cell` is, in another spelling.
fn listed_alike(cell: &Value, domain: &Domain) -> Option<Value> {
    let Value::Text(text) = cell else { return None };
    let word = |value: &Value| if let Value::Text(it) = value { Some(it.clone()) } else { None };
    let words: Vec<_> = match domain {
        Domain::OneOf(values) => values.iter().filter_map(word).collect(),
        Domain::Variants(variants) => variants.iter().map(|(name, _)| name.clone()).collect(),
        _ => return None,
    };
    domain.admit(&Value::from(&words[find_named(&words, |word| word, text)?]))
}

fn hint(cell: &Value, domain: &Domain) -> String {
    match (domain, cell) {
        (Domain::Int(..) | Domain::Float(..), Value::Text(text)) if scalar(text).is_none() => {
            NUMBER_HINT.into()
        }
        (Domain::Int(min, max), _) => format!(", which are whole numbers from {min} to {max}"),
        (Domain::Float(min, max), _) => format!(", which are from {min:?} to {max:?}"),
        (Domain::OneOf(values), _) => format!(", which are {}", Value::List(values.to_vec())),
        _ => String::new(),
    }
}
