//! The states that a program was seen to reach, as a chart.

use super::wording;
use statewise_engine::{Step, Value};
use statewise_explore::{Exploration, label};
use statewise_model::{Chart, Located, NOWHERE, Name, ROOT, StateKind, Transition};

/// The nearest states of an exploration, and the steps between them.
pub struct Graph {
    pub states: Vec<Observed>,
    pub arrows: Vec<Arrow>,
}

pub struct Observed {
    /// The one in which it was first reached.
    pub design_state: Option<String>,
    pub readings: Vec<(String, Value)>,
}

pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub steps: Vec<Step>,
}

/// The states that a program was seen to reach.
pub fn observed(exploration: &Exploration) -> Chart {
    let reachable = &exploration.reachable;
    let state = |(design_state, values): &(Option<String>, Vec<Value>)| {
        let readings = exploration.names.iter().cloned().zip(values.iter().cloned());
        let readings = readings.take(exploration.own_readings).collect();
        Observed { design_state: design_state.clone(), readings }
    };
    let arrow = |(&(from, to), steps): (_, &Vec<Step>)| Arrow { from, to, steps: steps.clone() };
    let graph = Graph {
        states: reachable.descriptions.iter().map(state).collect(),
        arrows: reachable.transitions.iter().map(arrow).collect(),
    };
    graph.chart(graph.states.len())
}

fn name(value: String) -> Name {
    Located { value, place: NOWHERE }
}

impl Graph {
    /// The arrows among the `nearest` states.
    pub fn arrows_among(&self, nearest: usize) -> impl Iterator<Item = &Arrow> {
        self.arrows.iter().filter(move |arrow| arrow.from.max(arrow.to) < nearest)
    }

    /// The `nearest` states. A frame around those of each design state would tangle the arrows.
    pub fn chart(&self, nearest: usize) -> Chart {
        let (mut chart, mut states) = (Chart::default(), Vec::new());
        let drawn = &self.states[..nearest];
        for (number, (state, lines)) in drawn.iter().zip(differences(drawn)).enumerate() {
            let mut title = format!("s{number}");
            title.extend(state.design_state.iter().map(|design| format!(" in {design}")));
            title.extend(lines.iter().map(|line| format!("\n{line}")));
            states.push(chart.add_state(name(title), ROOT, StateKind::Plain));
        }
        for arrow in self.arrows_among(nearest) {
            chart.transitions.push(Transition {
                events: label(&arrow.steps).into_iter().map(name).collect(),
                targets: vec![states[arrow.to]],
                ..Transition::new(states[arrow.from], NOWHERE)
            });
        }
        chart
    }
}

/// For each state, `name = value` for what tells it from others. A box has no room for the rest.
fn differences(states: &[Observed]) -> Vec<Vec<String>> {
    let parts: Vec<_> = states.iter().map(|state| wording::fields(&state.readings)).collect();
    let line = |(name, value): &(String, &Value)| {
        format!("{} = {}", name.strip_prefix("seen.").unwrap_or(name), value.to_json())
    };
    // That a field does not exist yet at reset is no reason to list it in every other box.
    let is_at_reset = |name: &String| parts[0].iter().any(|(known, _)| known == name);
    let tells = |part: &&(String, &Value)| {
        let mut compared = parts.iter().skip(usize::from(!is_at_reset(&part.0)));
        states.len() <= 2 || compared.any(|others| !others.contains(part))
    };
    parts.iter().map(|own| own.iter().filter(tells).map(line).collect()).collect()
}
