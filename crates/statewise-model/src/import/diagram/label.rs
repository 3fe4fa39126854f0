//! Labels of the form `event [guard] / action`.

use super::Dialect;
use crate::import::Builder;
use crate::import::text::{decode_entities, split_while};
use crate::{Expr, Name, Place, Transition};
use statewise_engine::Value;

/// UML's triggers that wait for a time or a change.
const WAITS: [&str; 4] = ["after", "at", "every", "when"];

impl Dialect {
    /// The lines that `text` is shown as. A break within a string is part of that string.
    pub(super) fn shown_lines(self, text: &str) -> Vec<&str> {
        let breaks: &[&str] = match self {
            Dialect::Mermaid => &["<br>", "<br/>", "<br />"],
            Dialect::PlantUml => &[r"\n"],
        };
        let (mut lines, mut start, mut in_string) = (Vec::new(), 0, false);
        for (offset, c) in text.char_indices() {
            in_string ^= c == '"';
            if !in_string
                && let Some(mark) = breaks.iter().find(|it| text[offset..].starts_with(**it))
            {
                lines.push(&text[start..offset]);
                start = offset + mark.len();
            }
        }
        lines.push(&text[start..]);
        lines.into_iter().map(str::trim).filter(|line| !line.is_empty()).collect()
    }

    /// What `text` stands for.
    pub(super) fn decode(self, text: &str) -> String {
        let text = self.shown_lines(text).join("\n");
        if self == Dialect::Mermaid { decode_entities(&text, '#') } else { text }
    }
}

/// Whether a guard is `[else]`, which stays in place until the transitions are put in order.
pub(super) fn is_else(guard: &Option<Expr>) -> bool {
    guard.as_ref().is_some_and(|guard| guard.value == "else")
}

/// A transition from `source` that does what `label` says, and has no target yet.
pub(super) fn read(
    builder: &mut Builder,
    dialect: Dialect,
    label: &str,
    source: usize,
    place: Place,
) -> Transition {
    let mut transition = Transition::new(source, place);
    let (triggers, mut rest) = split_before(label, &['[', '/']);
    if let Some((guard, after)) = split_guard(builder, dialect, rest) {
        transition.when = code(builder, dialect, guard);
        if !is_else(&transition.when) {
            transition.when = transition.when.map(|guard| builder.expression(guard));
        }
        rest = after;
    }
    transition.events = events(builder, dialect, triggers);
    match rest.strip_prefix('/') {
        Some(text) => transition.action = action(builder, dialect, text),
        None if rest.is_empty() => {}
        None => refuse(builder, label),
    }
    transition
}

/// Splits `text` before the first of `marks`. The slash in `<br/>` is no mark.
fn split_before<'t>(text: &'t str, marks: &[char]) -> (&'t str, &'t str) {
    let mut found = text.match_indices(marks).map(|(offset, _)| offset);
    text.split_at(found.find(|offset| !text[*offset..].starts_with("/>")).unwrap_or(text.len()))
}

pub(super) fn action(builder: &mut Builder, dialect: Dialect, text: &str) -> Option<Expr> {
    let action = code(builder, dialect, text)?;
    if Value::from_json(&action.value.replace('\'', "\"")).is_ok() {
        let problem = format!("the action `{}` does nothing", action.value);
        let hint = "what follows a slash is JavaScript; outputs belong in a model file, and prose in a note";
        builder.refuse(&action.place, problem, hint);
    }
    Some(builder.statements(action))
}

fn code(builder: &Builder, dialect: Dialect, text: &str) -> Option<Expr> {
    let value = dialect.decode(text);
    (!value.is_empty()).then(|| builder.text.locate(text.trim(), value))
}

fn refuse(builder: &mut Builder, text: &str) {
    let problem = format!("`{}` is not understood", text.trim());
    builder.refuse(&builder.text.place(text.trim()), problem, "write `event [guard] / action`");
}

/// The guard at the start of `text`, and the action with its slash. Either may hold brackets and
/// slashes, so the guard ends where it first is JavaScript.
fn split_guard<'t>(
    builder: &Builder,
    dialect: Dialect,
    text: &'t str,
) -> Option<(&'t str, &'t str)> {
    let text = text.strip_prefix('[')?;
    let mut splits = text.match_indices(']').filter_map(|(end, _)| {
        let (gap, action) = split_before(&text[end + 1..], &['/']);
        matches!(dialect.decode(gap).as_str(), "" | ";").then_some((&text[..end], action))
    });
    let first = splits.clone().next();
    splits.find(|(guard, _)| builder.compiler.is_expression(&dialect.decode(guard))).or(first)
}

/// The events in `push(x, y), pop`.
fn events(builder: &mut Builder, dialect: Dialect, triggers: &str) -> Vec<Name> {
    let mut in_parentheses = false;
    let triggers = triggers.split(|c| {
        in_parentheses = c == '(' || in_parentheses && c != ')';
        c == ',' && !in_parentheses
    });
    triggers.filter_map(|trigger| event(builder, dialect, trigger.trim())).collect()
}

fn event(builder: &mut Builder, dialect: Dialect, trigger: &str) -> Option<Name> {
    let (written, parameters) = split_while(trigger, |c| c != '(');
    let name = dialect.decode(written).trim_end_matches(';').replace('\n', " ");
    let (first_word, after) = split_while(&name, char::is_alphabetic);
    let has_number =
        after.trim_start().starts_with(|c: char| c.is_ascii_digit()) && after.starts_with(' ');
    if WAITS.contains(&first_word)
        && (has_number || first_word == name && is_wait(first_word, parameters))
    {
        let hint = "a chart has no clock: make the passing of time an operation, or use a guard";
        builder.refuse(&builder.text.place(trigger), format!("`{trigger}` cannot be run"), hint);
    } else if name.starts_with("--")
        || !only_names(&dialect.decode(parameters))
        || name.is_empty() && !parameters.is_empty()
    {
        refuse(builder, trigger);
    }
    (!name.is_empty()).then(|| builder.text.locate(written.trim(), name))
}

/// `at(index)` is a fair name for an operation, and `at(12:00)` is refused for its value.
fn is_wait(word: &str, parameters: &str) -> bool {
    word != "at" && !parameters.is_empty()
}

/// Whether `parameters` just names arguments. A value there would be a condition in disguise.
fn only_names(parameters: &str) -> bool {
    let is_name = |parameter: &str| {
        let name = parameter.split(':').next().unwrap_or_default().trim();
        !name.starts_with(|c: char| c.is_ascii_digit())
            && !["true", "false", "null"].contains(&name)
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    let list =
        parameters.trim_end_matches(';').strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    parameters.is_empty() || list.is_some_and(|list| list.split(',').all(is_name))
}
