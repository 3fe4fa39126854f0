//! A chart as a value, with all that a picture of it needs. Places in the source are left out.

use super::{Chart, ROOT, State, StateKind, Transition};
use crate::source::unplaced;
use crate::{Expr, NOWHERE};
use statewise_engine::Value;

type Read<T> = Result<T, String>;

const KINDS: [(StateKind, &str); 6] = [
    (StateKind::Plain, "plain"),
    (StateKind::Parallel, "parallel"),
    (StateKind::Final, "final"),
    (StateKind::Choice, "choice"),
    (StateKind::History { deep: false }, "history"),
    (StateKind::History { deep: true }, "deep-history"),
];

impl Chart {
    /// It in the shape of JSON. States and transitions keep their indices.
    pub fn to_value(&self) -> Value {
        let vars = self.vars.iter().map(|(name, start)| (&name.value, start.value.clone()));
        Value::map([
            ("states", self.states.iter().map(state_value).collect()),
            ("transitions", self.transitions.iter().map(transition_value).collect()),
            ("vars", Value::map(vars)),
        ])
    }

    /// Reads what [`Chart::to_value`] gave. The chart can be drawn, but is not meant to be run.
    pub fn from_value(value: &Value) -> Result<Chart, String> {
        let mut chart = Chart::default();
        let states = list(value, "states", Some)?;
        if states.is_empty() {
            return Err(damaged("states"));
        }
        for (index, state) in states.iter().enumerate() {
            chart.read_state(index, state, states.len())?;
        }
        for transition in list(value, "transitions", Some)? {
            chart.transitions.push(read_transition(transition, states.len())?);
        }
        chart.vars = named(value, "vars", |start| Some(unplaced(start.clone())))?;
        Ok(chart)
    }

    fn read_state(&mut self, index: usize, value: &Value, states: usize) -> Read<()> {
        let kind = required(value, "kind", |kind| {
            KINDS.iter().find(|(_, name)| *kind == Value::from(*name)).map(|(kind, _)| *kind)
        })?;
        if index != ROOT {
            let parent = required(value, "parent", index_below(index))?;
            self.add_state(required(value, "name", text)?, parent, kind);
        }
        let state = &mut self.states[index];
        state.kind = kind;
        state.initial = list(value, "initial", index_below(states))?;
        state.initial_action = optional(value, "initial_do", text)?;
        state.entry = optional(value, "entry", text)?;
        state.exit = optional(value, "exit", text)?;
        state.holds = named(value, "holds", text)?;
        Ok(())
    }
}

fn state_value(state: &State) -> Value {
    let kind = KINDS.iter().find(|(kind, _)| *kind == state.kind).map(|(_, name)| *name);
    let holds = state.holds.iter().map(|(name, holds)| (&name.value, (&holds.value).into()));
    without_blanks([
        ("name", (&state.name.value).into()),
        ("parent", state.parent.into()),
        ("kind", kind.into()),
        ("initial", state.initial.iter().copied().collect()),
        ("initial_do", code(&state.initial_action)),
        ("entry", code(&state.entry)),
        ("exit", code(&state.exit)),
        ("holds", Value::map(holds)),
    ])
}

fn transition_value(transition: &Transition) -> Value {
    without_blanks([
        ("from", transition.source.into()),
        ("to", transition.targets.iter().copied().collect()),
        ("events", transition.events.iter().map(|event| &event.value).collect()),
        ("when", code(&transition.when)),
        ("internal", transition.internal.then_some(true).into()),
        ("do", code(&transition.action)),
        ("status", transition.status.iter().map(|status| &status.value).collect()),
        ("output", code(&transition.output)),
        ("expect", code(&transition.expect)),
    ])
}

fn read_transition(value: &Value, states: usize) -> Read<Transition> {
    Ok(Transition {
        source: required(value, "from", index_below(states))?,
        targets: list(value, "to", index_below(states))?,
        events: list(value, "events", text)?,
        when: optional(value, "when", text)?,
        internal: value.get("internal") == Some(&Value::Bool(true)),
        action: optional(value, "do", text)?,
        status: list(value, "status", text)?,
        output: optional(value, "output", text)?,
        expect: optional(value, "expect", text)?,
        place: NOWHERE,
    })
}

fn code(code: &Option<Expr>) -> Value {
    code.as_ref().map(|code| &code.value).into()
}

fn without_blanks<const N: usize>(fields: [(&str, Value); N]) -> Value {
    let blanks = [Value::Null, Value::List(Vec::new()), Value::Map(Vec::new())];
    Value::map(fields.into_iter().filter(|(_, value)| !blanks.contains(value)))
}

fn damaged(key: &str) -> String {
    format!("`{key}` is missing or damaged")
}

fn optional<'a, T>(
    map: &'a Value,
    key: &str,
    read: impl Fn(&'a Value) -> Option<T>,
) -> Read<Option<T>> {
    map.get(key).map(|value| read(value).ok_or_else(|| damaged(key))).transpose()
}

fn required<T>(map: &Value, key: &str, read: impl Fn(&Value) -> Option<T>) -> Read<T> {
    optional(map, key, read)?.ok_or_else(|| damaged(key))
}

fn list<'a, T>(map: &'a Value, key: &str, read: impl Fn(&'a Value) -> Option<T>) -> Read<Vec<T>> {
    let items = optional(map, key, |value| match value {
        Value::List(items) => items.iter().map(&read).collect(),
        _ => None,
    });
    items.map(Option::unwrap_or_default)
}

fn named<T>(map: &Value, key: &str, read: impl Fn(&Value) -> Option<T>) -> Read<Vec<(Expr, T)>> {
    let field = |(name, value): &(String, Value)| Some((unplaced(name.clone()), read(value)?));
    let fields = optional(map, key, |value| match value {
        Value::Map(fields) => fields.iter().map(field).collect(),
        _ => None,
    });
    fields.map(Option::unwrap_or_default)
}

fn text(value: &Value) -> Option<Expr> {
    if let Value::Text(text) = value { Some(unplaced(text.clone())) } else { None }
}

fn index_below(limit: usize) -> impl Fn(&Value) -> Option<usize> {
    move |value| match value {
        Value::Int(index) => usize::try_from(*index).ok().filter(|index| *index < limit),
        _ => None,
    }
}
