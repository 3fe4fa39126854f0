//! Writes a profile as the `profile` key of a model file.

use super::{Bar, Histogram, KindOfUse, Profile, Weights};
use statewise_engine::Value;

/// A map or list whose line would be longer than this gets a line for each entry.
const WIDTH: usize = 100;

impl Profile {
    /// The value that [`Profile::from_value`] reads.
    pub fn to_value(&self) -> Value {
        Value::map(self.kinds.iter().map(|it| (&it.name, kind(it))))
    }

    /// YAML to paste into a model file, beginning with `profile:`.
    pub fn to_yaml(&self) -> String {
        let mut yaml = String::new();
        write_entry(&mut yaml, 0, "profile", &self.to_value());
        yaml
    }
}

fn kind(kind: &KindOfUse) -> Value {
    let tables = |tables: &[(String, Weights)]| {
        Value::map(tables.iter().map(|(key, table)| (key, weights(table))))
    };
    let fields = [
        ("share", number(kind.share)),
        ("steps", kind.steps.as_ref().map(histogram).into()),
        ("until", kind.until.as_ref().into()),
        ("dead_end", kind.finishes_at_dead_end.then_some("finish").into()),
        ("weights", weights(&kind.weights)),
        ("states", tables(&kind.states)),
        ("first", weights(&kind.first)),
        ("after", tables(&kind.after)),
        ("args", Value::map(kind.args.iter().map(|(name, values)| (name, histogram(values))))),
    ];
    let unset = [Value::Null, Value::Map(Vec::new())];
    Value::map(fields.into_iter().filter(|(_, value)| !unset.contains(value)))
}

fn number(number: f64) -> Value {
    if number as i64 as f64 == number { Value::Int(number as i128) } else { Value::Float(number) }
}

fn weights(weights: &Weights) -> Value {
    Value::map(weights.iter().map(|(op, weight)| (op, number(*weight))))
}

fn histogram(histogram: &Histogram) -> Value {
    let fields = |bar: &Bar| match bar {
        Bar::Value(value) => vec![("value", value.clone())],
        Bar::Int(min, max) => vec![("min", Value::Int(*min)), ("max", Value::Int(*max))],
        Bar::Float(min, max) => vec![("min", Value::Float(*min)), ("max", Value::Float(*max))],
    };
    match &histogram.bars[..] {
        [(Bar::Value(whole @ Value::Int(_)), 1.0)] => whole.clone(),
        [(only, 1.0)] => Value::map(fields(only)),
        bars => (bars.iter())
            .map(|(bar, weight)| [fields(bar), vec![("weight", number(*weight))]].concat())
            .map(Value::map)
            .collect(),
    }
}

fn write_entry(yaml: &mut String, depth: usize, key: &str, value: &Value) {
    let indent = "  ".repeat(depth);
    let (head, line) = (format!("{indent}{}:", text(key)), flow(value));
    let is_long = head.len() + line.len() >= WIDTH;
    let is_nested = |fields: &[(String, Value)]| {
        fields.iter().any(|(_, value)| depth < 2 || matches!(value, Value::Map(_) | Value::List(_)))
    };
    match value {
        Value::Map(fields) if !fields.is_empty() && (is_long || is_nested(fields)) => {
            *yaml += &format!("{head}\n");
            fields.iter().for_each(|(key, value)| write_entry(yaml, depth + 1, key, value));
        }
        Value::List(items) if !items.is_empty() && is_long => {
            *yaml += &format!("{head}\n");
            items.iter().for_each(|item| *yaml += &format!("{indent}  - {}\n", flow(item)));
        }
        _ => *yaml += &format!("{head} {line}\n"),
    }
}

fn flow(value: &Value) -> String {
    let entry = |(key, value): &(String, Value)| format!("{}: {}", text(key), flow(value));
    match value.plain() {
        Value::Text(words) => text(words),
        Value::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(flow)).join(", ")),
        Value::Map(fields) => {
            format!("{{ {} }}", Vec::from_iter(fields.iter().map(entry)).join(", "))
        }
        scalar => scalar.to_string(),
    }
}

/// Only a word that no version of YAML takes for anything else goes without quotes.
fn text(text: &str) -> String {
    const RESERVED: [&str; 11] =
        ["true", "false", "null", "yes", "no", "on", "off", "y", "n", "inf", "nan"];
    if text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
        && !RESERVED.contains(&text.to_lowercase().as_str())
    {
        return text.to_owned();
    }
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() || "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c) => {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
