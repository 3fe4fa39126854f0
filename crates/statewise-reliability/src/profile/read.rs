//! Reads a profile from the value of a model file's `profile` key.

use super::spelling::{self, proportion};
use super::{Bar, Histogram, KindOfUse, Profile, ProfileError, TYPICAL, Weights};
use crate::wording::listed;
use statewise_engine::Value;

type Read<T> = Result<T, ProfileError>;

const KIND_KEYS: [&str; 9] =
    ["share", "steps", "until", "dead_end", "weights", "states", "first", "after", "args"];
const BAR_KEYS: [&str; 4] = ["value", "min", "max", "weight"];

/// Among weights by state, the names for every other state.
const ELSEWHERE: [&str; 3] = ["default", "otherwise", "*"];

impl Profile {
    /// Reads what [`Profile::to_yaml`] writes under `profile`. It checks the shape, and leaves
    /// names and numbers to [`Profile::check`].
    pub fn from_value(value: &Value) -> Result<Profile, ProfileError> {
        let has_an_end = value.get("steps").or(value.get("until")).is_some();
        if has_an_end && only_keys(value, &KIND_KEYS).is_ok() {
            return Ok(KindOfUse { name: TYPICAL.into(), ..kind(value)? }.into());
        }
        let kinds = entries(value, "names to kinds of use", kind)?;
        let shares =
            kinds.iter().filter_map(|(name, _)| Some((name, value.get(name)?.get("share")?)));
        refuse_mixed_units(shares)?;
        let has_share = |name: &str| value.get(name).and_then(|kind| kind.get("share")).is_some();
        if kinds.iter().any(|(name, _)| has_share(name))
            && let Some((name, _)) = kinds.iter().find(|(name, _)| !has_share(name))
        {
            return Err(ProfileError::new("it needs a `share`, as others have one").under(name));
        }
        let named = |(name, kind)| KindOfUse { name, ..kind };
        Ok(Profile { kinds: kinds.into_iter().map(named).collect() })
    }
}

fn expected<T>(what: &str, value: &Value) -> Read<T> {
    Err(ProfileError::new(format!("expected {what}, and found {value}")))
}

fn entries<T>(value: &Value, of: &str, read: impl Fn(&Value) -> Read<T>) -> Read<Vec<(String, T)>> {
    let Value::Map(fields) = value else { return expected(&format!("a map from {of}"), value) };
    let entry = |(key, value): &(String, Value)| {
        Ok((key.clone(), read(value).map_err(|error| error.under(key))?))
    };
    fields.iter().map(entry).collect()
}

fn field<T>(map: &Value, key: &str, read: impl Fn(&Value) -> Read<T>) -> Read<Option<T>> {
    map.get(key).map(read).transpose().map_err(|error| error.under(key))
}

fn only_keys(value: &Value, known: &[&str]) -> Read<()> {
    let Value::Map(fields) = value else {
        return expected(&format!("a map with keys among {}", listed(known)), value);
    };
    fields.iter().find(|(key, _)| !known.contains(&key.as_str())).map_or(Ok(()), |(key, _)| {
        Err(ProfileError::new(format!("unknown key; the keys are {}", listed(known))).under(key))
    })
}

fn kind(value: &Value) -> Read<KindOfUse> {
    only_keys(value, &KIND_KEYS)?;
    let tables = |key, of| field(value, key, |tables| entries(tables, of, weights));
    let (general, mut states) = field(value, "weights", weights_by_state)?.unwrap_or_default();
    states.extend(tables("states", "states to weights")?.unwrap_or_default());
    Ok(KindOfUse {
        name: String::new(),
        share: field(value, "share", weight)?.unwrap_or(1.0),
        steps: field(value, "steps", lengths)?,
        until: field(value, "until", state)?,
        finishes_at_dead_end: field(value, "dead_end", finishes)?.unwrap_or(false),
        weights: general,
        states,
        first: field(value, "first", weights)?.unwrap_or_default(),
        after: tables("after", "operations to weights")?.unwrap_or_default(),
        args: field(value, "args", args)?.unwrap_or_default(),
    })
}

fn number(value: &Value) -> Read<f64> {
    match value {
        Value::Int(number) => Ok(*number as f64),
        Value::Float(number) => Ok(*number),
        _ => expected("a number", value),
    }
}

fn weight(value: &Value) -> Read<f64> {
    match value {
        Value::Text(text) => proportion(text)
            .map_or_else(|| expected("a number such as 3, 0.25, 25% or 1/4", value), Ok),
        _ => number(value),
    }
}

/// Beside `90%`, a bare `10` is surely meant as 10%, and would count as 1,000%.
fn refuse_mixed_units<'a>(
    mut weights: impl Iterator<Item = (&'a String, &'a Value)> + Clone,
) -> Read<()> {
    let is_percentage = |value: &Value| matches!(value, Value::Text(it) if it.contains('%'));
    let has_percentage = weights.clone().any(|(_, value)| is_percentage(value));
    match weights.find(|(_, value)| has_percentage && number(value).is_ok_and(|it| it >= 1.0)) {
        Some((key, value)) => {
            let message = format!("{value} stands among percentages; give all a `%`, or none");
            Err(ProfileError::new(message).under(key))
        }
        None => Ok(()),
    }
}

fn state(value: &Value) -> Read<String> {
    match value {
        Value::Text(name) => Ok(name.clone()),
        _ => expected("the name of a state", value),
    }
}

fn finishes(value: &Value) -> Read<bool> {
    match value {
        Value::Text(word) if word == "finish" => Ok(true),
        _ => expected("`finish`", value),
    }
}

/// A map to weights, or a list of operations that are used alike.
fn weights(value: &Value) -> Read<Weights> {
    let name = |item: &Value| match item {
        Value::Text(op) => Ok((op.clone(), 1.0)),
        _ => expected("the name of an operation", item),
    };
    let weights = match value {
        Value::List(items) => items.iter().map(name).collect::<Read<_>>()?,
        _ => weighted(value, "operations to weights")?,
    };
    if weights.is_empty() { expected("at least one operation", value) } else { Ok(weights) }
}

fn weighted(value: &Value, of: &str) -> Read<Weights> {
    if let Value::Map(fields) = value {
        refuse_mixed_units(fields.iter().map(|(key, value)| (key, value)))?;
    }
    entries(value, of, weight)
}

fn is_nested(value: &Value) -> bool {
    matches!(value, Value::Map(_) | Value::List(_))
}

/// The weights where no others apply, and those that are nested under the name of a state.
fn weights_by_state(value: &Value) -> Read<(Weights, Vec<(String, Weights)>)> {
    let (nested, plain): (Vec<_>, Vec<_>) = match value {
        Value::Map(fields) => fields.iter().cloned().partition(|(_, value)| is_nested(value)),
        _ => Default::default(),
    };
    if nested.is_empty() {
        return Ok((weights(value)?, Vec::new()));
    }
    let mut general = weighted(&Value::Map(plain), "operations to weights")?;
    let mut states = entries(&Value::Map(nested), "states to weights", weights)?;
    let elsewhere = states.extract_if(.., |(name, _)| ELSEWHERE.contains(&name.as_str()));
    general.extend(elsewhere.flat_map(|(_, weights)| weights));
    Ok((general, states))
}

/// Histograms by parameter, which may be nested under the name of their operation.
fn args(value: &Value) -> Read<Vec<(String, Histogram)>> {
    let of = "parameters to histograms";
    let read = |value: &Value| match value {
        Value::Map(fields) if fields.iter().any(|(key, it)| key != "value" && is_nested(it)) => {
            let named = entries(value, of, histogram)?.into_iter();
            Ok(named.map(|(parameter, it)| (format!(".{parameter}"), it)).collect())
        }
        _ => Ok(vec![(String::new(), histogram(value)?)]),
    };
    let flat = entries(value, of, read)?.into_iter().flat_map(|(key, inner)| {
        inner.into_iter().map(move |(rest, histogram)| (format!("{key}{rest}"), histogram))
    });
    Ok(flat.collect())
}

/// No length is text, so here text may be a range.
fn lengths(value: &Value) -> Read<Histogram> {
    let mut lengths = histogram(value)?;
    for (bar, _) in &mut lengths.bars {
        if let Bar::Value(Value::Text(text)) = bar {
            *bar = spelling::key(text);
        }
    }
    Ok(lengths)
}

fn histogram(value: &Value) -> Read<Histogram> {
    let is_of_a_bar = |(key, _): &(String, Value)| BAR_KEYS.contains(&key.as_str());
    let bars = match value {
        Value::List(items) => (items.iter().enumerate())
            .map(|(index, item)| bar(item).map_err(|error| error.under(index)))
            .collect::<Read<_>>()?,
        Value::Map(fields) if !fields.iter().any(is_of_a_bar) => {
            let weights = weighted(value, "values to weights")?.into_iter();
            weights.map(|(key, weight)| (spelling::key(&key), weight)).collect()
        }
        only => vec![bar(only)?],
    };
    Ok(Histogram { bars })
}

fn bar(value: &Value) -> Read<(Bar, f64)> {
    if !matches!(value, Value::Map(_)) {
        return Ok((Bar::Value(value.clone()), 1.0));
    }
    only_keys(value, &BAR_KEYS)?;
    let bar = match (value.get("value"), value.get("min"), value.get("max")) {
        (Some(only), None, None) => Bar::Value(only.clone()),
        (None, Some(Value::Int(min)), Some(Value::Int(max))) => Bar::Int(*min, *max),
        (None, Some(min), Some(max)) => Bar::Float(
            number(min).map_err(|error| error.under("min"))?,
            number(max).map_err(|error| error.under("max"))?,
        ),
        _ => return expected("either `value`, or `min` and `max`", value),
    };
    Ok((bar, field(value, "weight", weight)?.unwrap_or(1.0)))
}
