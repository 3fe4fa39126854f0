//! GraphWalker's models, joined at their shared states into one flat chart.

mod file;
mod variables;

use super::code::append;
use super::{Builder, Text};
use crate::{Expr, ModelError, Name, ROOT, StateKind, Transition};
use file::Element;
use nojson::RawJson;
use std::collections::HashMap;

/// The state of each vertex of one model, by id. A blocked vertex has none.
type States<'m> = HashMap<&'m str, Option<usize>>;

pub(super) fn is_model(text: Text) -> bool {
    match RawJson::parse(text.body()) {
        Ok(json) => json.value().to_member("models").is_ok_and(|it| it.optional().is_some()),
        // A broken model should be told what is wrong with it as one.
        Err(_) => text.0.contains("\"models\"") && text.0.contains("\"vertices\""),
    }
}

pub(super) fn read(builder: &mut Builder) -> Result<(), ModelError> {
    let models = file::models(builder)?;
    models.iter().for_each(|model| variables::declare(builder, model));
    let mut shared = HashMap::new();
    let mut states = Vec::new();
    for model in &models {
        let own = add_vertices(builder, model, &mut shared)?;
        for edge in &model.edges {
            add_edge(builder, model, edge, &own)?;
        }
        states.push(own);
    }
    refuse_random_choices(builder);
    match models
        .iter()
        .zip(&states)
        .find_map(|(model, own)| Some((model, model.start.as_ref()?, own)))
    {
        Some((model, id, states)) => set_start(builder, model, id, states)?,
        None => builder.refuse(&(0..0), "no model says where to start", "add `startElementId`"),
    }
    Ok(())
}

fn has_id(element: &Element, id: &Name) -> bool {
    element.id.as_ref().is_some_and(|own| own.value == id.value)
}

fn actions(builder: &mut Builder, element: &Element) -> Option<Expr> {
    let mut code = None;
    for action in &element.actions {
        append(&mut code, Some(builder.global_statements(action.clone())));
    }
    code
}

fn add_vertices<'m>(
    builder: &mut Builder,
    model: &'m Element,
    shared: &mut HashMap<&'m str, usize>,
) -> Result<States<'m>, ModelError> {
    let mut states = States::new();
    for vertex in &model.vertices {
        let missing = || ModelError::new(&vertex.place, "this vertex has no `id`");
        let id = vertex.id.as_ref().ok_or_else(missing)?;
        let state = (!vertex.blocked).then(|| add_vertex(builder, vertex, id, shared));
        if states.insert(&id.value, state).is_some() {
            return Err(ModelError::new(
                &id.place,
                format!("two vertices have the id `{}`", id.value),
            ));
        }
    }
    Ok(states)
}

fn add_vertex<'m>(
    builder: &mut Builder,
    vertex: &'m Element,
    id: &Name,
    shared: &mut HashMap<&'m str, usize>,
) -> usize {
    let entry = actions(builder, vertex);
    let key = vertex.shared.as_ref().map(|key| key.value.as_str());
    if let Some(&state) = key.and_then(|key| shared.get(key)) {
        if entry.is_some() || builder.chart.states[state].entry.is_some() {
            let problem = "the actions of a shared state depend on a random jump between models";
            builder.refuse(&vertex.place, problem, "move them to the edges that lead there");
        }
        return state;
    }
    let state =
        builder.add_state(vertex.name.as_ref().unwrap_or(id).clone(), ROOT, StateKind::Plain);
    builder.chart.states[state].entry = entry;
    shared.extend(key.map(|key| (key, state)));
    state
}

fn state_of(id: &Name, states: &States) -> Result<Option<usize>, ModelError> {
    let unknown = || ModelError::new(&id.place, format!("there is no vertex `{}`", id.value));
    states.get(id.value.as_str()).copied().ok_or_else(unknown)
}

fn add_edge(
    builder: &mut Builder,
    model: &Element,
    edge: &Element,
    states: &States,
) -> Result<(), ModelError> {
    match &edge.source {
        Some(id) => {
            if let Some(source) = state_of(id, states)? {
                add_transition(builder, edge, source, states)?;
            }
        }
        None if edge.blocked || model.start.as_ref().is_some_and(|id| has_id(edge, id)) => {}
        None => {
            let hint = "add `sourceVertexId`, or make it the start element";
            builder.refuse(&edge.place, "this edge comes from nowhere", hint);
        }
    }
    Ok(())
}

/// Adds the transition for `edge` unless it is blocked, and says whether it did.
fn add_transition(
    builder: &mut Builder,
    edge: &Element,
    source: usize,
    states: &States,
) -> Result<bool, ModelError> {
    let missing = || ModelError::new(&edge.place, "this edge has no `targetVertexId`");
    let target = state_of(edge.target.as_ref().ok_or_else(missing)?, states)?;
    let Some(target) = target.filter(|_| !edge.blocked) else { return Ok(false) };
    if edge.name.is_none() {
        builder.refuse(&edge.place, "nothing says when this edge is taken", "give it a `name`");
    }
    let transition = Transition {
        events: edge.name.iter().map(|name| builder.exact_event(name.clone())).collect(),
        when: edge.guard.clone().map(|guard| builder.expression(guard)),
        targets: vec![target],
        action: actions(builder, edge),
        ..Transition::new(source, edge.place.clone())
    };
    builder.chart.transitions.push(transition);
    Ok(true)
}

/// A start edge is a step like any other, so it needs a state that has no other way out.
fn set_start(
    builder: &mut Builder,
    model: &Element,
    id: &Name,
    states: &States,
) -> Result<(), ModelError> {
    let start = match model.edges.iter().find(|edge| has_id(edge, id)) {
        None => state_of(id, states)?,
        Some(edge) => {
            let transitions = &builder.chart.transitions;
            let source = transitions.iter().find(|it| it.place == edge.place).map(|it| it.source);
            if transitions.iter().filter(|it| Some(it.source) == source).count() == 1 {
                source
            } else {
                let name = Name { value: "start".to_owned(), place: id.place.clone() };
                let start = builder.add_state(name, ROOT, StateKind::Plain);
                add_transition(builder, edge, start, states)?.then_some(start)
            }
        }
    };
    let blocked = || ModelError::new(&id.place, "the start element is blocked");
    builder.chart.states[ROOT].initial = vec![start.ok_or_else(blocked)?];
    Ok(())
}

/// GraphWalker picks any enabled edge, where a chart takes the first.
fn refuse_random_choices(builder: &mut Builder) {
    let transitions = std::mem::take(&mut builder.chart.transitions);
    let code = |code: &Option<Expr>| code.as_ref().map(|code| code.value.clone());
    let mut namesakes: HashMap<_, Vec<&Transition>> = HashMap::new();
    for edge in &transitions {
        let Some(Name { value: name, place }) = edge.events.first() else { continue };
        let competes = |other: &&Transition| {
            (edge.when.is_none() || other.when.is_none() || code(&edge.when) == code(&other.when))
                && (edge.targets != other.targets || code(&edge.action) != code(&other.action))
        };
        let earlier = namesakes.entry((edge.source, name)).or_default();
        if earlier.iter().any(competes) {
            let state = builder.chart.name(edge.source);
            let problem =
                format!("GraphWalker picks at random among the edges `{name}` from `{state}`");
            builder.refuse(
                place,
                problem,
                "give them different names, or guards that exclude each other",
            );
        }
        earlier.push(edge);
    }
    builder.chart.transitions = transitions;
}
