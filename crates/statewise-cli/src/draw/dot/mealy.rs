//! A flat Mealy machine in DOT, in the form that can be read back.

use super::quoted;
use crate::draw::wording;
use statewise_engine::Value;
use statewise_model::{Chart, ROOT, StateKind, Transition};

/// Nothing, if that form would leave out any part of `chart`.
pub fn lines(chart: &Chart) -> Option<Vec<String>> {
    let [initial] = chart.initial_of(ROOT)[..] else { return None };
    if !(0..chart.states.len()).all(|state| is_bare(chart, state)) {
        return None;
    }
    let id = |state| (state != ROOT).then(|| quoted(chart.name(state)));
    let mut lines = vec![r#"__start0 [label="", shape=none];"#.to_owned()];
    for state in chart.substates(ROOT) {
        lines.push(format!("{0} [label={0}, shape=circle];", id(state)?));
    }
    lines.push(format!("__start0 -> {};", id(initial)?));
    for transition in &chart.transitions {
        let [target] = transition.targets[..] else { return None };
        let (from, to) = (id(transition.source)?, id(target)?);
        lines.push(format!("{from} -> {to} [label={}];", quoted(&label(transition)?)));
    }
    Some(lines)
}

/// Whether `state` is no more than a name, and that can serve as its id.
fn is_bare(chart: &Chart, index: usize) -> bool {
    let (state, name) = (&chart.states[index], chart.name(index));
    state.parent == ROOT
        && state.kind == StateKind::Plain
        && state.initial_action.is_none()
        && wording::listing(chart, index).is_empty()
        && !name.starts_with("__start")
        && name.chars().all(|c| c != '\n' && wording::visible(c) == c)
}

fn label(transition: &Transition) -> Option<String> {
    let Transition { events, when: None, action: None, expect: None, output, status, .. } =
        transition
    else {
        return None;
    };
    let ([input], []) = (&events[..], &status[..]) else { return None };
    let input = &input.value;
    let Some(output) = output else { return (!input.contains('/')).then(|| input.clone()) };
    let output = string_literal(output.value.trim())?;
    // Readers split at the first slash, or at one between spaces if there is any.
    let slash = if input.contains('/') || output.contains(" / ") { " / " } else { "/" };
    (!input.contains(" / ")).then(|| format!("{input}{slash}{output}"))
}

fn string_literal(code: &str) -> Option<String> {
    if let Ok(Value::Text(text)) = Value::from_json(code) {
        return Some(text);
    }
    let text = code.strip_prefix('\'')?.strip_suffix('\'')?;
    (!text.contains(['\'', '\\'])).then(|| text.to_owned())
}
