//! Comparing and showing values by structure.

use statewise_engine::Value;
use std::collections::{BTreeMap, HashMap};

/// JSON up to this long is shown on one line.
const ONE_LINE: usize = 72;

/// Whether two values are equal, whatever the order of their fields.
pub fn same(a: &Value, b: &Value) -> bool {
    match (a.plain(), b.plain()) {
        (Value::Int(whole), Value::Float(float)) | (Value::Float(float), Value::Int(whole)) => {
            float.fract() == 0.0 && *float as i128 == *whole
        }
        (Value::Float(a), Value::Float(b)) => a == b,
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::Map(a), Value::Map(b)) => {
            let by_name: HashMap<_, _> = b.iter().map(|(name, value)| (name, value)).collect();
            a.len() == b.len()
                && a.iter().all(|(name, a)| by_name.get(name).is_some_and(|b| same(a, b)))
        }
        (a, b) => a == b,
    }
}

/// Two values as JSON, laid out alike so that a diff of their lines shows what differs.
pub fn side_by_side(values: [&Value; 2]) -> [String; 2] {
    let long = values.iter().any(|value| value.to_json().len() > ONE_LINE);
    values.map(sorted).map(|value| if long { value.to_spaced_json(2) } else { value.to_json() })
}

/// `value` with all fields in the order of their names.
pub(crate) fn sorted(value: &Value) -> Value {
    match value {
        Value::List(items) => items.iter().map(sorted).collect(),
        Value::Map(fields) => Value::map(
            fields.iter().map(|(name, field)| (name, sorted(field))).collect::<BTreeMap<_, _>>(),
        ),
        other => other.clone(),
    }
}

/// `text`, or its start if it is long.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(2000) {
        Some((end, _)) => format!("{}… ({} more bytes)", &text[..end], text.len() - end),
        None => text.to_owned(),
    }
}
