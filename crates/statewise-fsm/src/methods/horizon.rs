//! How far a traversal must go.
//!
//! If the shortest way from a witness to a fault ran through the whole traversal, no pair of a
//! model state and an implementation state would come up twice on it, or be a witness's pair. The
//! traversal may stop once that would take more states than the implementation has.

use crate::Mealy;
use crate::distances::Distances;

/// Each state that may be merged makes traversals an input longer, as an extra state does. Beyond
/// this many, the suite would be far larger than was asked for.
const MOST_MERGEABLE: usize = 2;

pub(crate) struct Horizon {
    /// How many implementation states a traversal must account for, beyond one of each kind. No
    /// traversal is shorter than this, unless it meets a state without transitions.
    pub length: usize,
    /// The kind of each state, where some are inseparable. States of different kinds are separable.
    kinds: Option<Vec<usize>>,
}

impl Horizon {
    /// The usual k + 1 inputs, which are enough if all states are separable.
    pub(crate) fn plain(extra_states: usize) -> Self {
        Self { length: extra_states + 1, kinds: None }
    }

    /// A horizon that allows for inseparable states being merged, unless there are too many.
    pub(crate) fn counting(
        extra_states: usize,
        machine: &Mealy,
        distances: &Distances,
    ) -> Option<Self> {
        let mut kinds: Vec<_> = (0..machine.states()).collect();
        // No way to a fault leads through a final state, or a start that nothing enters. Such a
        // state is left out of the count, since it may make all states one kind.
        let pairs = |left_out: [Option<usize>; 2]| {
            let counted = move |state| !left_out.contains(&Some(state));
            distances.inseparable_pairs().filter(move |&(a, b)| counted(a) && counted(b))
        };
        let last = (0..machine.states()).find(|&state| machine.edges_from(state).next().is_none());
        let first = Some(machine.start()).filter(|&start| {
            machine.edges().all(|edge| edge.target != start)
                && pairs([None, last]).any(|(a, b)| a == start || b == start)
        });
        let mut mergeable = [first, last].iter().flatten().count();
        for (a, b) in pairs([first, last]) {
            let (kept, dropped) = (kinds[a], kinds[b]);
            if kept != dropped {
                kinds.iter_mut().filter(|kind| **kind == dropped).for_each(|kind| *kind = kept);
                mergeable += 1;
            }
            if mergeable > MOST_MERGEABLE {
                return None;
            }
        }
        Some(Self { length: extra_states + 1 + mergeable, kinds: Some(kinds) })
    }

    /// Whether a traversal may stop, given the state after each of its inputs.
    pub(crate) fn is_reached(&self, visited: &[usize]) -> bool {
        let Some(kinds) = &self.kinds else { return visited.len() >= self.length };
        // Visits to different states of one kind may meet the same implementation state, so only
        // the most visited state of each kind counts.
        let mut sorted = visited.to_vec();
        sorted.sort_unstable_by_key(|&state| (kinds[state], state));
        let most_visits = |kind: &[usize]| kind.chunk_by(|a, b| a == b).map(<[_]>::len).max();
        let of_kinds = sorted.chunk_by(|&a, &b| kinds[a] == kinds[b]);
        of_kinds.filter_map(most_visits).sum::<usize>() >= self.length
    }
}
