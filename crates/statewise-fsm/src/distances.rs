//! The distance between two states: the length of the shortest word that separates them, which
//! means that both define it and they answer it differently.

use std::collections::VecDeque;

use crate::partition::Partition;
use crate::{Mealy, Refusal, Word};

/// A partial machine needs a table of all pairs, which takes 400 MB at this size.
const MOST_PARTIAL_STATES: usize = 10_000;

const INSEPARABLE: u32 = u32::MAX;

pub(crate) enum Distances {
    /// In a complete machine the distance is the earliest cut between two positions of the
    /// partition. `earliest[level][i]` is the earliest of the `2^level` cuts from `i` on.
    Cuts { position: Vec<usize>, earliest: Vec<Vec<u32>> },
    /// In a partial machine, being inseparable is not transitive, so no partition describes it.
    Pairs { states: usize, table: Vec<u32> },
}

impl Distances {
    pub(crate) fn new(machine: &Mealy) -> Result<Self, Refusal> {
        if !machine.is_partial() {
            Ok(Self::from_cuts(Partition::new(machine)))
        } else if machine.states() <= MOST_PARTIAL_STATES {
            Ok(Self::from_pairs(machine))
        } else {
            let states = machine.states();
            Err(Refusal::TooManyPartialStates { states, most: MOST_PARTIAL_STATES })
        }
    }

    fn from_cuts(partition: Partition) -> Self {
        let levels = partition.cut.len().ilog2() as usize;
        let mut earliest = vec![partition.cut];
        for level in 0..levels {
            let halves = earliest[level].iter().zip(&earliest[level][1 << level..]);
            earliest.push(halves.map(|(&left, &right)| left.min(right)).collect());
        }
        Self::Cuts { position: partition.position, earliest }
    }

    /// Searches breadth first, backwards from the pairs that one input separates.
    fn from_pairs(machine: &Mealy) -> Self {
        let states = machine.states();
        let mut table = vec![INSEPARABLE; states * states];
        let differ_at_once = |a, b| {
            let differs = |input| machine.separating_prefix(&[input], a, b).is_some();
            (0..machine.inputs()).any(differs)
        };
        let mut reach = |queue: &mut VecDeque<_>, a: usize, b: usize, distance: u32| {
            if table[a * states + b] == INSEPARABLE {
                table[a * states + b] = distance;
                table[b * states + a] = distance;
                queue.push_back((a as u16, b as u16, distance));
            }
        };
        let mut queue = VecDeque::new();
        for a in 0..states {
            (0..a).filter(|&b| differ_at_once(a, b)).for_each(|b| reach(&mut queue, a, b, 1));
        }
        let incoming = machine.incoming();
        while let Some((a, b, distance)) = queue.pop_front() {
            let mut into_b = &incoming[usize::from(b)][..];
            for into_a in &incoming[usize::from(a)] {
                into_b = &into_b[into_b.partition_point(|edge| edge.input < into_a.input)..];
                for edge in into_b.iter().take_while(|edge| edge.input == into_a.input) {
                    reach(&mut queue, into_a.source, edge.source, distance + 1);
                }
            }
        }
        Self::Pairs { states, table }
    }

    #[inline]
    pub(crate) fn between(&self, a: usize, b: usize) -> Option<usize> {
        let distance = match self {
            _ if a == b => INSEPARABLE,
            Self::Pairs { states, table } => table[a * states + b],
            Self::Cuts { position, earliest } => {
                let (low, high) = (position[a].min(position[b]), position[a].max(position[b]));
                let level = (high - low).ilog2() as usize;
                earliest[level][low + 1].min(earliest[level][high + 1 - (1 << level)])
            }
        };
        (distance != INSEPARABLE).then_some(distance as usize)
    }

    /// The greatest distance from a state of a minimal machine to another.
    pub(crate) fn farthest(&self, state: usize) -> usize {
        let others = match self {
            Self::Pairs { states, table } => &table[state * states..][..*states],
            // The last states to part from it stand next to it.
            Self::Cuts { position, earliest } => {
                &earliest[0][position[state]..position.len().min(position[state] + 2)]
            }
        };
        others.iter().copied().filter(|&distance| distance != INSEPARABLE).max().unwrap_or(0)
            as usize
    }

    /// The pairs of states of a minimal machine that no word separates.
    pub(crate) fn inseparable_pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let states = if let Self::Pairs { states, .. } = *self { states } else { 0 };
        let pairs = (0..states).flat_map(|b| (0..b).map(move |a| (a, b)));
        pairs.filter(|&(a, b)| self.between(a, b).is_none())
    }

    /// A shortest word that separates two separable states.
    pub(crate) fn shortest_word(&self, machine: &Mealy, mut a: usize, mut b: usize) -> Word {
        let mut word = Word::new();
        for left in (0..self.between(a, b).expect("the states are separable")).rev() {
            let (from_a, from_b) = machine
                .edges_from(a)
                .filter_map(|edge| Some((edge, machine.edge(b, edge.input)?)))
                .find(|(a, b)| {
                    a.output != b.output || self.between(a.target, b.target) == Some(left)
                })
                .expect("some input brings the difference nearer");
            word.push(from_a.input);
            (a, b) = (from_a.target, from_b.target);
        }
        word
    }
}
