//! The layout of a GraphWalker file.

use crate::import::Builder;
use crate::{Expr, ModelError, Name, Place, suggest};
use nojson::{JsonParseError, RawJson, RawJsonValue};

/// Keys that only describe an element, or steer GraphWalker's own choice of path.
const IGNORED: [&str; 9] = [
    "properties",
    "requirements",
    "description",
    "editor",
    "generator",
    "weight",
    "dependency",
    "predefinedPathEdgeIds",
    "position",
];

/// A model, a vertex or an edge. Each has just some of these.
#[derive(Default)]
pub(super) struct Element {
    pub place: Place,
    pub id: Option<Name>,
    pub name: Option<Name>,
    pub actions: Vec<Expr>,
    pub blocked: bool,
    pub start: Option<Name>,
    pub vertices: Vec<Element>,
    pub edges: Vec<Element>,
    pub shared: Option<Name>,
    pub source: Option<Name>,
    pub target: Option<Name>,
    pub guard: Option<Expr>,
}

#[derive(Clone, Copy)]
enum Sort {
    Model,
    Vertex,
    Edge,
}

pub(super) fn models(builder: &mut Builder) -> Result<Vec<Element>, ModelError> {
    let text = builder.text;
    let models = RawJson::parse(text.body()).and_then(|json| {
        elements(builder, json.value().to_member("models")?.required()?, Sort::Model)
    });
    models.map_err(|error| {
        let offset = text.place(text.body()).start + error.position();
        let message = match error {
            JsonParseError::InvalidValue { error, .. } => error.to_string(),
            JsonParseError::UnexpectedEos { .. } => "the JSON ends too early".to_owned(),
            _ => "this is not valid JSON".to_owned(),
        };
        ModelError::new(&(offset..offset), message)
    })
}

fn elements(
    builder: &mut Builder,
    list: RawJsonValue,
    sort: Sort,
) -> Result<Vec<Element>, JsonParseError> {
    list.to_array()?.map(|json| element(builder, json, sort)).collect()
}

fn element(
    builder: &mut Builder,
    json: RawJsonValue,
    sort: Sort,
) -> Result<Element, JsonParseError> {
    let mut element =
        Element { place: builder.text.place(json.as_raw_str()), ..Element::default() };
    for (key, value) in json.to_object()?.filter(|(_, value)| !value.kind().is_null()) {
        match (sort, &*key.to_unquoted_string_str()?) {
            (_, "id") => element.id = string(builder, value)?,
            (_, "name") => element.name = string(builder, value)?,
            (_, "actions") => {
                for action in value.to_array()? {
                    element.actions.extend(string(builder, action)?);
                }
            }
            // GraphWalker writes a list where there are no properties.
            (_, "properties") if value.kind().is_object() => {
                let blocked = value.to_member("blocked")?.optional();
                element.blocked =
                    blocked.is_some_and(|it| it.as_raw_str().trim_matches('"') == "true");
            }
            (Sort::Model, "startElementId") => element.start = string(builder, value)?,
            (Sort::Model, "vertices") => element.vertices = elements(builder, value, Sort::Vertex)?,
            (Sort::Model, "edges") => element.edges = elements(builder, value, Sort::Edge)?,
            (Sort::Vertex, "sharedState") => element.shared = string(builder, value)?,
            (Sort::Edge, "sourceVertexId") => element.source = string(builder, value)?,
            (Sort::Edge, "targetVertexId") => element.target = string(builder, value)?,
            (Sort::Edge, "guard") => element.guard = string(builder, value)?,
            (_, name) if IGNORED.contains(&name) => {}
            (_, name) => {
                let hint = suggest(name, ["guard", "actions", "name", "sharedState"])
                    .unwrap_or_else(|| "notes belong in `properties`".to_owned());
                let place = builder.text.place(key.as_raw_str());
                builder.refuse(&place, format!("the meaning of `{name}` is unknown here"), &hint);
            }
        }
    }
    Ok(element)
}

/// A string, unless it is blank, which is how the editor writes an absent one.
fn string(builder: &Builder, json: RawJsonValue) -> Result<Option<Name>, JsonParseError> {
    let value = json.to_unquoted_string_str()?.trim().to_owned();
    let raw = json.as_raw_str();
    Ok((!value.is_empty()).then(|| builder.text.locate(raw[1..raw.len() - 1].trim(), value)))
}
