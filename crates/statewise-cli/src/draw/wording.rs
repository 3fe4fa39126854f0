//! What a picture says about states and transitions, before any format escapes it.

use statewise_engine::Value;
use statewise_model::{Chart, Expr, ROOT, StateKind, Transition};

/// `event [guard] / action → output`, without the parts that `transition` lacks.
pub fn label(transition: &Transition) -> String {
    joined([cause_and_action(transition), result(transition)])
}

/// `event [guard] / action`.
pub fn cause_and_action(transition: &Transition) -> String {
    let events: Vec<_> = transition.events.iter().map(|event| event.value.as_str()).collect();
    joined([
        events.join(", "),
        phrase("[", &transition.when, "]"),
        phrase("/ ", &transition.action, ""),
    ])
}

/// What `transition` says beyond its cause and its action.
pub fn result(transition: &Transition) -> String {
    let statuses: Vec<_> = transition.status.iter().map(|status| status.value.trim()).collect();
    let is_internal = transition.internal && !transition.targets.is_empty();
    joined([
        phrase("→ ", &transition.output, ""),
        if statuses.is_empty() { String::new() } else { format!("status {}", statuses.join(", ")) },
        phrase("expect ", &transition.expect, ""),
        if is_internal { "(internal)".into() } else { String::new() },
    ])
}

/// `label` as listed in a box. The mark tells it from a transition that leaves no state.
pub fn self_loop(label: &str) -> String {
    format!("↻ {label}")
}

/// The label of the arrow from the initial marker in `state`, or from a history state.
pub fn initial_label(chart: &Chart, state: usize) -> String {
    phrase("/ ", &chart.states[state].initial_action, "")
}

/// The entry and exit actions of `state`.
pub fn actions(chart: &Chart, state: usize) -> Vec<String> {
    let state = &chart.states[state];
    let lines = [phrase("entry / ", &state.entry, ""), phrase("exit / ", &state.exit, "")];
    lines.into_iter().filter(|line| !line.is_empty()).collect()
}

/// The representation states of `state`.
pub fn conditions(chart: &Chart, state: usize) -> Vec<String> {
    let line = |(name, condition): &(Expr, Expr)| match name.value == chart.name(state) {
        true => format!("holds {}", condition.value.trim()),
        false => format!("holds {}: {}", name.value, condition.value.trim()),
    };
    chart.states[state].holds.iter().map(line).collect()
}

/// `var name = value` for each variable, with the value in JSON.
pub fn variables(chart: &Chart) -> impl Iterator<Item = String> {
    chart.vars.iter().map(|(name, value)| format!("var {} = {}", name.value, value.value.to_json()))
}

/// All that is listed in the box of `state`, but for transitions.
pub fn listing(chart: &Chart, state: usize) -> Vec<String> {
    let variables = variables(chart).take(if state == ROOT { usize::MAX } else { 0 });
    variables.chain(actions(chart, state)).chain(conditions(chart, state)).collect()
}

/// The letter by which a history state is known.
pub fn history_mark(deep: bool) -> &'static str {
    if deep { "H*" } else { "H" }
}

/// Where the initial marker in `state` points, or the default arrow of a history state.
/// What goes without saying, as that all regions are entered, has no arrow.
pub fn initial_targets(chart: &Chart, state: usize) -> Vec<usize> {
    match chart.states[state].kind {
        StateKind::Parallel | StateKind::History { .. } => chart.states[state].initial.clone(),
        _ => chart.initial_of(state),
    }
}

/// `readings` with each object taken apart, as `name.field`.
pub fn fields(readings: &[(String, Value)]) -> Vec<(String, &Value)> {
    let mut parts = Vec::new();
    for (name, value) in readings {
        match value {
            Value::Map(inner) if !inner.is_empty() => parts.extend(
                fields(inner).into_iter().map(|(field, it)| (format!("{name}.{field}"), it)),
            ),
            _ => parts.push((name.clone(), value)),
        }
    }
    parts
}

/// A stand-in for a character that XML forbids, that nobody could see, or that reorders others.
pub fn visible(c: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\n' => c,
        '\t' => ' ',
        '\0'..' ' => char::from_u32(CONTROL_PICTURES + c as u32).unwrap_or(c),
        '\u{7f}'..='\u{9f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}'
        | '\u{fffe}'
        | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}

fn phrase(before: &str, code: &Option<Expr>, after: &str) -> String {
    code.as_ref().map_or_else(String::new, |code| format!("{before}{}{after}", code.value.trim()))
}

fn joined<const N: usize>(parts: [String; N]) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}
