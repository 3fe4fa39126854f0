//! What a chart's arrows alone show, whatever its guards say.

use crate::{Chart, ROOT, StateKind};

/// Whether each state could be reached if every guard held. One that could not is surely unreachable.
pub(super) fn within_reach(chart: &Chart) -> Vec<bool> {
    let mut leaving = vec![Vec::new(); chart.states.len()];
    chart
        .transitions
        .iter()
        .for_each(|transition| leaving[transition.source].extend(&transition.targets));
    let has_history: Vec<_> = chart
        .states
        .iter()
        .map(|state| state.children.iter().any(|it| chart.is_history(*it)))
        .collect();
    // A state that is entered on the way to one inside it is not entered by default.
    let (mut reached, mut by_default) =
        (vec![false; chart.states.len()], vec![false; chart.states.len()]);
    let mut waiting = vec![(ROOT, true)];
    while let Some((state, default)) = waiting.pop() {
        if !std::mem::replace(&mut reached[state], true) {
            waiting.push((chart.states[state].parent, false));
            waiting.extend(leaving[state].iter().map(|target| (*target, true)));
            waiting.extend(
                chart
                    .substates(state)
                    .filter(|_| chart.states[state].kind == StateKind::Parallel)
                    .map(|region| (region, true)),
            );
            // A shallow history enters by default whichever substate it remembers.
            waiting.extend(has_history[chart.states[state].parent].then_some((state, true)));
        }
        if default && !std::mem::replace(&mut by_default[state], true) {
            waiting.extend(chart.initial_of(state).into_iter().map(|first| (first, true)));
        }
    }
    reached
}
