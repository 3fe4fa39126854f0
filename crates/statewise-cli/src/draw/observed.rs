//! The states that a program was seen to reach, as a chart.

use statewise_engine::counted;
use statewise_explore::{Exploration, label};
use statewise_model::{Chart, Located, NOWHERE, Name, ROOT, StateKind, Transition};
use std::collections::BTreeMap;

fn name(value: String) -> Name {
    Located { value, place: NOWHERE }
}

/// Each state lies inside the design state in which it was first reached.
pub fn observed(exploration: &Exploration) -> Chart {
    let (reachable, mut chart, mut designs) =
        (&exploration.reachable, Chart::default(), BTreeMap::new());
    let mut states = Vec::new();
    for (number, (design, _)) in reachable.descriptions.iter().enumerate() {
        let parent = design.as_ref().map_or(ROOT, |design| {
            let title = format!("{design}: {}", counted(reachable.behind[design], "state"));
            *designs
                .entry(design)
                .or_insert_with(|| chart.add_state(name(title), ROOT, StateKind::Plain))
        });
        let title = [vec![format!("s{number}")], exploration.describe(number)]
            .concat()
            .join("\n")
            .replace("\nseen.", "\n");
        states.push(chart.add_state(name(title), parent, StateKind::Plain));
    }
    for ((from, to), steps) in &reachable.transitions {
        chart.transitions.push(Transition {
            events: label(steps).into_iter().map(name).collect(),
            targets: vec![states[*to]],
            ..Transition::new(states[*from], NOWHERE)
        });
    }
    chart
}
