//! The frame that W, Wp and HSI share: each witness, then every word up to the horizon, then
//! words that identify the state reached.

use super::Problem;
use crate::tree::{Place, Tree};
use crate::{Refusal, Word};

/// Runs a state's `outer` words after the longest traversals, and its `inner` words elsewhere.
pub(super) fn build(
    problem: &Problem,
    inner: &[Vec<Word>],
    outer: &[Vec<Word>],
) -> Result<Tree, Refusal> {
    let Problem { machine, options, access, horizon, .. } = problem;
    options.admit(problem.estimate(outer, true))?;
    let mut tree = Tree::new();
    // Each entry has the number of inputs since its sequence left the witnesses.
    let mut pending: Vec<(Place, usize, usize)> = vec![(Tree::ROOT, machine.start(), 0)];
    let mut visited = Vec::new();
    while let Some((place, state, beyond)) = pending.pop() {
        visited.resize(beyond, state);
        if let Some(last) = visited.last_mut() {
            *last = state;
        }
        let goes_on = !horizon.is_reached(&visited);
        for word in if goes_on { &inner[state] } else { &outer[state] } {
            tree.extend(place, word);
        }
        for edge in machine.edges_from(state).take_while(|_| goes_on) {
            let beyond = if beyond == 0 && access.contains(edge) { 0 } else { beyond + 1 };
            pending.push((tree.extend(place, &[edge.input]), edge.target, beyond));
        }
        options.admit(tree.size())?;
    }
    Ok(tree)
}
