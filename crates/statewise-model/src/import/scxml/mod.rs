//! SCXML's states and transitions.

mod content;
mod element;

use super::code::append;
use super::{Builder, Text, limit_depth};
use crate::chart::events::descends_from;
use crate::{Expr, ModelError, Name, ROOT, State, StateKind, Transition, suggest};
use element::{attribute, children, tag};
use roxmltree::{Document, Node, ParsingOptions};
use std::collections::HashSet;

/// The events by which an SCXML processor reports its own trouble.
const PLATFORM_ERRORS: [&str; 3] = ["error.execution", "error.communication", "error.platform"];

const ENTITY: &str = "<!ENTITY";

pub(super) fn read(builder: &mut Builder) -> Result<(), ModelError> {
    // A document type is harmless, but a few entities can expand to gigabytes.
    let options =
        ParsingOptions { allow_dtd: !builder.text.0.contains(ENTITY), ..Default::default() };
    let document = Document::parse_with_options(builder.text.0, options)
        .map_err(|error| malformed(builder.text, &error))?;
    let root = document.root_element();
    if tag(root) != "scxml" {
        return Err(ModelError::new(&root.range(), "expected `<scxml>`")
            .hint("an XML file is read as SCXML"));
    }
    for node in root.descendants().filter(Node::is_element) {
        limit_depth(node.ancestors().skip(2).count(), &node.range())?;
        element::check_attributes(builder, node);
    }
    check_data_model(builder, root);
    builder.chart.has_truthy_guards = true;
    let ids = root.descendants().filter_map(|node| Some(attribute(node, "id")?.value)).collect();
    let mut states = vec![root];
    add_states(builder, root, ROOT, &ids, &mut states)?;
    for datamodel in states.iter().flat_map(|node| children(*node)) {
        if tag(datamodel) == "datamodel" {
            content::declare(builder, datamodel)?;
        }
    }
    states.iter().enumerate().try_for_each(|(state, node)| fill(builder, *node, state))
}

fn malformed(text: Text, error: &roxmltree::Error) -> ModelError {
    if let (roxmltree::Error::DtdDetected, Some(entity)) = (error, text.0.matches(ENTITY).next()) {
        return text.error(entity, "entities cannot be declared").hint("write their text in place");
    }
    let position = error.pos();
    let line = text.0.split('\n').nth(position.row as usize - 1).unwrap_or(text.0);
    let column = line.char_indices().nth(position.col as usize - 1);
    let offset = column.map_or(line.len(), |(offset, _)| offset);
    text.error(&line[offset..], format!("this is not valid XML: {error}"))
}

fn check_data_model(builder: &mut Builder, root: Node) {
    let is_other = |name: &Name| !["ecmascript", "null"].contains(&name.value.as_str());
    if let Some(Name { value, place }) = attribute(root, "datamodel").filter(is_other) {
        let problem = format!("the data model `{value}` cannot be run");
        builder.refuse(&place, problem, "only `ecmascript` and `null` can");
    }
    if let Some(binding) = attribute(root, "binding").filter(|binding| binding.value != "early") {
        builder.refuse(&binding.place, "late binding cannot be run", "assign in `<onentry>`");
    }
}

/// Whether the attribute `type` is `special`, and not the `usual` one or absent.
fn has_type(node: Node, special: &str, usual: &str) -> Result<bool, ModelError> {
    match attribute(node, "type") {
        Some(given) if given.value != special && given.value != usual => {
            Err(ModelError::new(&given.place, format!("expected `{usual}` or `{special}`")))
        }
        given => Ok(given.is_some_and(|given| given.value == special)),
    }
}

/// Adds the states within `node`, and lists their elements in `states`, by index.
fn add_states<'a, 'x>(
    builder: &mut Builder,
    node: Node<'a, 'x>,
    parent: usize,
    ids: &HashSet<String>,
    states: &mut Vec<Node<'a, 'x>>,
) -> Result<(), ModelError> {
    for child in children(node) {
        let kind = match (tag(node), tag(child)) {
            ("final" | "history", _) | ("scxml", "history") => continue,
            (_, "state") => StateKind::Plain,
            (_, "parallel") => StateKind::Parallel,
            (_, "final") => StateKind::Final,
            (_, "history") => StateKind::History { deep: has_type(child, "deep", "shallow")? },
            _ => continue,
        };
        let name = attribute(child, "id").filter(|id| !id.value.is_empty()).unwrap_or_else(|| {
            let value = builder.unused_name(tag(child), |name| ids.contains(name));
            Name { value, place: child.range() }
        });
        if builder.find(&name.value).is_some() {
            let message = format!("two states are called `{}`", name.value);
            return Err(ModelError::new(&name.place, message));
        }
        let state = builder.add_state(name, parent, kind);
        states.push(child);
        add_states(builder, child, state, ids, states)?;
    }
    Ok(())
}

/// Reads all that `node` holds, apart from states and data.
fn fill(builder: &mut Builder, node: Node, state: usize) -> Result<(), ModelError> {
    set_initial(builder, node, "initial", state)?;
    for child in children(node) {
        match (tag(node), tag(child)) {
            ("state" | "parallel", "history")
            | ("scxml" | "state" | "parallel", "state" | "parallel")
            | ("scxml" | "state", "final")
            | (_, "datamodel") => {}
            ("state" | "parallel", "transition") => add_transition(builder, child, state)?,
            ("history", "transition") => set_default(builder, child, state)?,
            ("scxml" | "state", "initial") => {
                children(child).try_for_each(|node| set_default(builder, node, state))?;
            }
            ("scxml", "script") => {
                let code = content::statements(builder, [child])?;
                append(&mut builder.chart.states[ROOT].entry, code);
            }
            ("state" | "parallel" | "final", "onentry") => {
                let code = content::block(builder, child)?;
                append(&mut builder.chart.states[state].entry, code);
            }
            ("state" | "parallel" | "final", "onexit") => {
                let code = content::block(builder, child)?;
                append(&mut builder.chart.states[state].exit, code);
            }
            _ => element::refuse(builder, child),
        }
    }
    // An outermost final state ends the session, which leaves it at once.
    if let State { kind: StateKind::Final, parent: ROOT, entry, exit, .. } =
        &mut builder.chart.states[state]
    {
        let apart =
            |code: Expr| Expr { place: code.place.clone(), value: content::braces(Some(code)) };
        append(entry, exit.take().map(apart));
    }
    Ok(())
}

/// Reads the transition of `<initial>` or `<history>`.
fn set_default(builder: &mut Builder, node: Node, state: usize) -> Result<(), ModelError> {
    if tag(node) != "transition" || attribute(node, "event").or(attribute(node, "cond")).is_some() {
        let message = "expected a `<transition>` without `event` or `cond`";
        return Err(ModelError::new(&node.range(), message));
    }
    element::required(node, "target")?;
    builder.chart.states[state].initial_action = content::block(builder, node)?;
    set_initial(builder, node, "target", state)
}

fn set_initial(
    builder: &mut Builder,
    node: Node,
    key: &str,
    state: usize,
) -> Result<(), ModelError> {
    let Some(Name { place, .. }) = attribute(node, key) else { return Ok(()) };
    let initial = targets(builder, node, key)?;
    let chart = &mut builder.chart;
    let outer = if chart.is_history(state) { chart.states[state].parent } else { state };
    let is_wrong = |target| {
        !chart.is_inside(target, outer) || outer != state && chart.is_history_of(target, outer)
    };
    if initial.iter().copied().any(is_wrong) {
        let message = format!("expected a state inside `{}`", chart.name(outer));
        return Err(ModelError::new(&place, message));
    }
    if !chart.states[state].initial.is_empty() {
        return Err(ModelError::new(&place, "the initial state is given twice"));
    }
    chart.states[state].initial = initial;
    Ok(())
}

fn targets(builder: &Builder, node: Node, key: &str) -> Result<Vec<usize>, ModelError> {
    let find = |name: &Name| {
        builder.find(&name.value).ok_or_else(|| {
            let known = builder.chart.states.iter().map(|state| state.name.value.as_str());
            ModelError::new(&name.place, format!("there is no state `{}`", name.value))
                .hints(suggest(&name.value, known))
        })
    };
    let names = element::words(builder.text, node, key);
    let states = names.iter().map(find).collect::<Result<Vec<_>, _>>()?;
    if !builder.chart.can_be_active_together(&states) {
        return Err(ModelError::new(
            &names[0].place,
            "several targets must lie in different regions",
        ));
    }
    Ok(states)
}

fn add_transition(builder: &mut Builder, node: Node, source: usize) -> Result<(), ModelError> {
    let descriptors = element::words(builder.text, node, "event");
    let transition = Transition {
        events: descriptors.into_iter().map(|name| event(builder, name)).collect(),
        when: attribute(node, "cond").map(|code| content::expression(builder, code)),
        targets: targets(builder, node, "target")?,
        internal: has_type(node, "internal", "external")?,
        action: content::block(builder, node)?,
        ..Transition::new(source, node.range())
    };
    builder.chart.transitions.push(transition);
    Ok(())
}

/// A descriptor matches every event that begins with its words.
fn event(builder: &mut Builder, Name { value, place }: Name) -> Name {
    let prefix = if value == "*" { "" } else { value.trim_end_matches(".*").trim_end_matches('.') };
    if PLATFORM_ERRORS.iter().any(|error| descends_from(prefix, error)) {
        let hint = "an error in a guard or an action stops the run";
        builder.refuse(&place, format!("`{prefix}` is never raised"), hint);
    } else if prefix.contains('*') {
        let hint = "`*` stands alone, or at the end after a dot";
        builder.refuse(&place, format!("`{value}` describes no event"), hint);
    }
    Name { value: if prefix.is_empty() { "*".to_owned() } else { format!("{prefix}.*") }, place }
}
