//! Outputs and files as values, so that they can be compared part by part.

use statewise_engine::Value;
use statewise_model::{Ignore, Output};

/// The one field of a map that stands for a line of text. No JSON has it.
pub const WORDS: &str = "\0words";

/// These end a word. Colons, dots and dashes do not, so that a time or an id stays one.
const PUNCTUATION: &str = ",;\"'()[]{}<>|=&?";

pub fn is_word(token: &str) -> bool {
    !token.starts_with(|c: char| c.is_whitespace() || PUNCTUATION.contains(c))
}

fn json(text: &str, ignore: &Ignore) -> Option<Value> {
    let value =
        text.trim_start().starts_with(['{', '[']).then(|| Value::from_json(text).ok())??;
    Some(ignore.value(&value))
}

pub fn words(line: &str) -> Value {
    let kind = |c: char| (c.is_whitespace(), PUNCTUATION.contains(c));
    let chars: Vec<_> = line.chars().collect();
    let tokens = chars.chunk_by(|a, b| kind(*a) == kind(*b) && !kind(*a).1);
    Value::map([(WORDS, tokens.map(|token| Value::Text(token.iter().collect())).collect())])
}

/// `text` as JSON if it is that, and otherwise as a list of lines, each of JSON or of words.
pub fn structure(text: &str, ignore: &Ignore) -> Value {
    json(text, ignore).unwrap_or_else(|| {
        let lines: Option<Value> = text.lines().map(|line| json(line, ignore)).collect();
        lines.unwrap_or_else(|| ignore.text(text).split('\n').map(words).collect())
    })
}

/// A step's status, with the `text` of its output.
pub fn result(output: &Output, text: &str, ignore: &Ignore) -> Value {
    Value::map([("status", Value::Int(output.status.into())), ("output", structure(text, ignore))])
}

/// `value` with each line of words as text again.
pub fn readable(value: &Value) -> Value {
    match (value, value.get(WORDS)) {
        (_, Some(Value::List(tokens))) => {
            Value::Text(tokens.iter().map(statewise_model::spell).collect())
        }
        (Value::List(items), _) => items.iter().map(readable).collect(),
        (Value::Map(fields), _) => {
            Value::map(fields.iter().map(|(name, field)| (name, readable(field))))
        }
        (other, _) => other.clone(),
    }
}
