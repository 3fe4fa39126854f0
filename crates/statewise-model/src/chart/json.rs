//! A chart as a value, with all that a picture of it needs. Places in the source are left out.

use super::{Chart, ROOT, State, StateKind, Transition};
use crate::source::unplaced;
use crate::{Expr, NOWHERE};
use statewise_engine::Value;
use statewise_store::fields::{Damage, Field, Named, Read, get, needs};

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
}

/// Reads what [`Chart::to_value`] gave. The chart can be drawn, but is not meant to be run.
impl Field for Chart {
    fn read(value: &Value) -> Read<Chart> {
        let mut chart = Chart::default();
        let states: Vec<Value> = get(value, "states")?;
        if states.is_empty() {
            return Err(Damage::new("a state is needed").within("states"));
        }
        for (index, state) in states.iter().enumerate() {
            read_state(&mut chart, index, state, states.len())
                .map_err(|damage| damage.within(&format!("states[{index}]")))?;
        }
        for (index, transition) in get::<Vec<Value>>(value, "transitions")?.iter().enumerate() {
            let transition = read_transition(transition, states.len())
                .map_err(|damage| damage.within(&format!("transitions[{index}]")))?;
            chart.transitions.push(transition);
        }
        let Named(vars) = get(value, "vars")?;
        chart.vars =
            vars.into_iter().map(|(name, start)| (unplaced(name), unplaced(start))).collect();
        Ok(chart)
    }
}

impl Field for Expr {
    fn read(value: &Value) -> Read<Expr> {
        String::read(value).map(unplaced)
    }
}

impl Field for StateKind {
    fn read(value: &Value) -> Read<StateKind> {
        let known = KINDS.iter().find(|(_, name)| *value == Value::from(*name));
        known.map_or_else(|| needs("a kind of state"), |(kind, _)| Ok(*kind))
    }
}

fn read_state(chart: &mut Chart, index: usize, value: &Value, states: usize) -> Read<()> {
    let kind = get(value, "kind")?;
    if index != ROOT {
        let parent = state_below(index, "parent", get(value, "parent")?)?;
        chart.add_state(get(value, "name")?, parent, kind);
    }
    let Named(holds) = get(value, "holds")?;
    let state = &mut chart.states[index];
    state.kind = kind;
    state.initial = states_below(states, "initial", value)?;
    state.initial_action = get(value, "initial_do")?;
    state.entry = get(value, "entry")?;
    state.exit = get(value, "exit")?;
    state.holds = holds.into_iter().map(|(name, holds)| (unplaced(name), holds)).collect();
    Ok(())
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
        source: state_below(states, "from", get(value, "from")?)?,
        targets: states_below(states, "to", value)?,
        events: get(value, "events")?,
        when: get(value, "when")?,
        internal: get::<Option<bool>>(value, "internal")?.unwrap_or_default(),
        action: get(value, "do")?,
        status: get(value, "status")?,
        output: get(value, "output")?,
        expect: get(value, "expect")?,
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

/// `index`, which stands in the field `key`.
fn state_below(limit: usize, key: &str, index: usize) -> Read<usize> {
    if index < limit { Ok(index) } else { Err(Damage::new("there is no such state").within(key)) }
}

fn states_below(limit: usize, key: &str, object: &Value) -> Read<Vec<usize>> {
    get::<Vec<_>>(object, key)?.into_iter().map(|index| state_below(limit, key, index)).collect()
}
