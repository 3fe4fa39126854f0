//! Reads a profile from the value of a model file's `profile` key.

use super::{Bar, Histogram, KindOfUse, Profile, ProfileError, Weights};
use crate::wording::listed;
use statewise_engine::Value;

type Read<T> = Result<T, ProfileError>;

const KIND_KEYS: [&str; 9] =
    ["share", "steps", "until", "dead_end", "weights", "states", "first", "after", "args"];
const BAR_KEYS: [&str; 4] = ["value", "min", "max", "weight"];

impl Profile {
    /// Reads what [`Profile::to_yaml`] writes under `profile`. It checks the shape, and leaves
    /// names and numbers to [`Profile::check`].
    pub fn from_value(value: &Value) -> Result<Profile, ProfileError> {
        let kinds = entries(value, "names to kinds of use", kind)?;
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
    let args = |args: &Value| entries(args, "parameters to histograms", histogram);
    Ok(KindOfUse {
        name: String::new(),
        share: field(value, "share", number)?.unwrap_or(1.0),
        steps: field(value, "steps", histogram)?,
        until: field(value, "until", state)?,
        finishes_at_dead_end: field(value, "dead_end", finishes)?.unwrap_or(false),
        weights: field(value, "weights", weights)?.unwrap_or_default(),
        states: tables("states", "states to weights")?.unwrap_or_default(),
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

fn weights(value: &Value) -> Read<Weights> {
    let weights = entries(value, "operations to weights", |weight| match weight {
        Value::Map(_) => expected("a number (weights by state go under `states`)", weight),
        _ => number(weight),
    })?;
    if weights.is_empty() { expected("at least one operation", value) } else { Ok(weights) }
}

fn histogram(value: &Value) -> Read<Histogram> {
    let bars = match value {
        Value::List(items) => (items.iter().enumerate())
            .map(|(index, item)| bar(item).map_err(|error| error.under(index)))
            .collect::<Read<_>>()?,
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
    Ok((bar, field(value, "weight", number)?.unwrap_or(1.0)))
}
