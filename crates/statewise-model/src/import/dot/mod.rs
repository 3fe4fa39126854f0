//! Mealy machines in DOT. The parser is our own, because the published ones give no places or are GPL.

mod graph;
mod label;
mod tokens;

use super::Builder;
use crate::{ModelError, ROOT, StateKind, Transition};
use graph::{Edge, Graph, Node};
use statewise_engine::Value;
use tokens::{Kind, Token};

pub(super) fn read(builder: &mut Builder) -> Result<(), ModelError> {
    let graph = graph::parse(builder.text)?;
    let is_marker = start_markers(&graph);
    let states: Vec<_> = (graph.nodes.iter().zip(is_marker))
        .map(|(node, is_marker)| (!is_marker).then(|| add_state(builder, node)))
        .collect();
    let mut start = None;
    for edge in &graph.edges {
        let error = |message| Err(ModelError::new(&edge.place, message));
        match (states[edge.source], states[edge.target]) {
            (Some(source), Some(target)) => add_transitions(builder, edge, source, target),
            (_, None) => return error("this edge leads to the marker of the start state"),
            (None, target) if start.is_none() || start == target => start = target,
            (None, _) => return error("this marks a second start state"),
        }
    }
    let is_red = |(node, _): &(&Node, _)| node.attributes.is_any("color", &["red"]);
    let red = graph.nodes.iter().zip(&states).filter(is_red).find_map(|(_, state)| *state);
    builder.chart.states[ROOT].initial.extend(start.or(red));
    Ok(())
}

/// For each node, whether it only points at the start state.
fn start_markers(graph: &Graph) -> Vec<bool> {
    let is_unseen = |Node { attributes, .. }: &Node| {
        attributes.is_any("shape", &["point", "none", "plain", "plaintext"])
            || attributes.is_any("style", &["invis"])
    };
    let mut unseen: Vec<_> = graph.nodes.iter().map(is_unseen).collect();
    for edge in &graph.edges {
        unseen[edge.target] = false;
        unseen[edge.source] &= edge.label.is_none_or(|label| label.raw.is_empty());
    }
    let nodes = graph.nodes.iter().zip(unseen);
    nodes.map(|(node, unseen)| unseen || node.name.value.starts_with("__start")).collect()
}

fn add_state(builder: &mut Builder, Node { name, attributes }: &Node) -> usize {
    let hint = "DOT is read as a Mealy machine, whose edges say `input / output`";
    let has_fields = attributes.get("label").is_some_and(|label| label.raw.contains('|'));
    if has_fields && attributes.is_any("shape", &["record", "Mrecord"]) {
        builder.refuse(&name.place, "the output of a state cannot be checked", hint);
    } else if attributes.is_any("shape", &["doublecircle"]) {
        builder.refuse(&name.place, "an accepting state cannot be checked", hint);
    }
    builder.chart.is_partial = true;
    builder.add_state(name.clone(), ROOT, StateKind::Plain)
}

fn add_transitions(builder: &mut Builder, edge: &Edge, source: usize, target: usize) {
    let bare =
        || Transition { targets: vec![target], ..Transition::new(source, edge.place.clone()) };
    let content = edge.label.map(Token::content).unwrap_or_default();
    let reactions = edge.label.and_then(|label| label::reactions(Token { raw: &content, ..label }));
    let Some((label, reactions)) = edge.label.zip(reactions) else {
        builder.refuse(&edge.place, "this edge names no clear input", "label it `input / output`");
        return builder.chart.transitions.push(bare());
    };
    let text = builder.text;
    // The parts of a joined label are no slices of the text.
    let locate =
        |part, value| text.locate(if label.kind == Kind::Joined { label.raw } else { part }, value);
    for (input, output) in reactions {
        let events = vec![builder.exact_event(locate(input, label.decode(input)))];
        let output =
            output.map(|output| locate(output, Value::Text(label.decode(output)).to_json()));
        builder.chart.transitions.push(Transition { events, output, ..bare() });
    }
}
