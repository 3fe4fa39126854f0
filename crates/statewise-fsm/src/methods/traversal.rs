//! The frame that W, Wp and HSI share: each witness, then every word of up to k + 1 inputs, then
//! words that identify the state reached.

use super::Problem;
use crate::size::estimate_with;
use crate::tree::{Place, Tree};
use crate::{Refusal, Word};

/// Runs a state's `outer` words after the longest traversals, and its `inner` words elsewhere.
pub(super) fn build(
    problem: &Problem,
    inner: &[Vec<Word>],
    outer: &[Vec<Word>],
) -> Result<Tree, Refusal> {
    let Problem { machine, options, access, .. } = problem;
    options.admit(estimate_with(machine, access, options, outer))?;
    let mut tree = Tree::new();
    let longest = options.extra_states + 1;
    // Each entry has the number of inputs since its sequence left the witnesses.
    let mut pending: Vec<(Place, usize, usize)> = vec![(Tree::ROOT, machine.start(), 0)];
    while let Some((place, state, beyond)) = pending.pop() {
        for word in if beyond < longest { &inner[state] } else { &outer[state] } {
            tree.extend(place, word);
        }
        for edge in machine.edges_from(state).take_while(|_| beyond < longest) {
            let beyond = if beyond == 0 && access.contains(edge) { 0 } else { beyond + 1 };
            pending.push((tree.extend(place, &[edge.input]), edge.target, beyond));
        }
        options.admit(tree.size())?;
    }
    Ok(tree)
}
