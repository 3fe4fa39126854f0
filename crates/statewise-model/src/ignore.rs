//! The parts of an output that comparisons leave out.

use crate::{Expr, ModelError, pattern};
use regex_automata::meta::Regex;
use statewise_engine::Value;

const LEFT_OUT: &str = "<ignored>";

/// `system.ignore.output`. Each entry names a field of JSON, and is a pattern in any text.
#[derive(Clone, Debug, Default)]
pub struct Ignore(Vec<(String, Regex)>);

impl Ignore {
    /// Compiles the entries.
    pub fn new(entries: &[Expr]) -> Result<Ignore, ModelError> {
        let compile = |entry: &Expr| {
            Ok((entry.value.clone(), pattern::compile(entry, &pattern::parse(entry)?)?))
        };
        entries.iter().map(compile).collect::<Result<_, _>>().map(Ignore)
    }

    /// Whether nothing is left out.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The entries that `other` lacks.
    pub(crate) fn beyond<'a>(&'a self, other: &'a Ignore) -> impl Iterator<Item = &'a String> {
        let entries = self.0.iter().map(|(entry, _)| entry);
        entries.filter(|entry| other.0.iter().all(|(own, _)| own != *entry))
    }

    /// `text` with a mark in place of each match.
    pub fn text(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (_, regex)| {
            let (mut kept, mut end) = (String::new(), 0);
            for found in regex.find_iter(&text).filter(|found| !found.is_empty()) {
                kept.extend([&text[end..found.start()], LEFT_OUT]);
                end = found.end();
            }
            kept + &text[end..]
        })
    }

    /// Whether an entry is the field's `name`, or a pattern that reaches from that into its value.
    fn names(&self, name: &str, field: &Value) -> bool {
        let spans = |regex: &Regex, gap: &str| {
            let start = format!("{}:{gap}", Value::from(name).to_json());
            let whole = format!("{start}{}", field.to_json());
            regex.find_iter(&whole).any(|found| found.start() <= 1 && found.end() > start.len())
        };
        let is_scalar = !matches!(field, Value::List(_) | Value::Map(_));
        self.0.iter().any(|(entry, regex)| {
            entry == name
                || is_scalar && entry.contains(':') && (spans(regex, "") || spans(regex, " "))
        })
    }

    /// `value` without the named fields, and with a mark in place of each match in a text or a number.
    pub fn value(&self, value: &Value) -> Value {
        match value.plain() {
            _ if self.is_empty() => value.clone(),
            Value::Text(text) => Value::Text(self.text(text)),
            Value::List(items) => items.iter().map(|item| self.value(item)).collect(),
            Value::Map(fields) => {
                let kept = fields.iter().filter(|(name, field)| !self.names(name, field));
                Value::map(kept.map(|(name, field)| (name, self.value(field))))
            }
            scalar if self.text(&scalar.to_json()) == LEFT_OUT => LEFT_OUT.into(),
            scalar => scalar.clone(),
        }
    }
}
