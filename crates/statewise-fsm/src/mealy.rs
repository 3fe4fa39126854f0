//! Deterministic Mealy machines, complete or partial.

use std::fmt;

use crate::access::Access;
use crate::partition::Partition;

/// A transition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    /// The state that it leaves.
    pub source: usize,
    /// The input that takes it.
    pub input: usize,
    /// The answer to that input.
    pub output: usize,
    /// The state that it enters.
    pub target: usize,
}

/// Two edges that leave one state on one input, and differ in output or target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The index of the earlier edge.
    pub first: usize,
    /// The index of the later edge.
    pub second: usize,
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { first, second } = self;
        write!(f, "edges {first} and {second} leave one state on the same input, and differ")
    }
}

impl std::error::Error for Conflict {}

/// A deterministic Mealy machine. It is partial if some state has no edge for some input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mealy {
    states: usize,
    inputs: usize,
    start: usize,
    /// The output and target of each transition, in a row for each state.
    table: Vec<(u32, u32)>,
}

const UNDEFINED: (u32, u32) = (u32::MAX, u32::MAX);

/// The result of [`Mealy::minimise`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Minimised {
    /// The minimal machine. Its states are numbered breadth first, from the start.
    pub machine: Mealy,
    /// How many states were dropped because nothing reaches them.
    pub unreachable: usize,
    /// How many reachable states were dropped because another behaves the same.
    pub merged: usize,
}

impl Mealy {
    /// Builds a machine whose states run from 0 to the highest one named. An edge may be repeated.
    ///
    /// # Errors
    ///
    /// If two edges make the machine nondeterministic.
    ///
    /// # Panics
    ///
    /// If an edge's input is not below `inputs`, or a state or output is not below `u32::MAX`.
    pub fn new(inputs: usize, start: usize, edges: &[Edge]) -> Result<Self, Conflict> {
        let narrow = |index: usize| {
            assert!(index < u32::MAX as usize, "the index {index} is too large");
            index as u32
        };
        let states = edges.iter().map(|e| e.source.max(e.target)).fold(start, usize::max) + 1;
        let mut table = vec![UNDEFINED; narrow(states) as usize * inputs];
        for (second, edge) in edges.iter().enumerate() {
            assert!(edge.input < inputs, "edge {second} has an input that the machine lacks");
            let entry = (narrow(edge.output), narrow(edge.target));
            let earlier = std::mem::replace(&mut table[edge.source * inputs + edge.input], entry);
            if earlier != UNDEFINED && earlier != entry {
                let first = edges
                    .iter()
                    .take_while(|e| (e.source, e.input) != (edge.source, edge.input))
                    .count();
                return Err(Conflict { first, second });
            }
        }
        Ok(Self { states, inputs, start, table })
    }

    /// The number of states, reachable or not.
    pub fn states(&self) -> usize {
        self.states
    }

    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// The state after a reset.
    pub fn start(&self) -> usize {
        self.start
    }

    /// Whether some state has no edge for some input.
    pub fn is_partial(&self) -> bool {
        self.table.contains(&UNDEFINED)
    }

    /// The edge that leaves `source` on `input`, if there is one.
    #[inline]
    pub fn edge(&self, source: usize, input: usize) -> Option<Edge> {
        if input >= self.inputs {
            return None;
        }
        let &(output, target) = self.table.get(source * self.inputs + input)?;
        if target == UNDEFINED.1 {
            return None;
        }
        Some(Edge { source, input, output: output as usize, target: target as usize })
    }

    /// The edges that leave `source`, in order of input.
    pub fn edges_from(&self, source: usize) -> impl Iterator<Item = Edge> {
        (0..self.inputs).filter_map(move |input| self.edge(source, input))
    }

    /// All edges, in order of source and then input.
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        (0..self.states).flat_map(|source| self.edges_from(source))
    }

    /// The outputs for `inputs` after a reset, or `None` if one of the inputs is undefined.
    pub fn run(&self, inputs: &[usize]) -> Option<Vec<usize>> {
        let outputs: Vec<_> = self.walk(self.start, inputs).map(|edge| edge.output).collect();
        (outputs.len() == inputs.len()).then_some(outputs)
    }

    /// Drops unreachable states, and merges those that define the same sequences and answer them
    /// alike. States whose defined inputs differ stay apart, so no sequence becomes defined.
    pub fn minimise(&self) -> Minimised {
        let partition = Partition::new(self);
        let reachable = Access::new(self).order;
        let mut number_of_block = vec![None; self.states];
        let mut originals = Vec::new();
        for &state in &reachable {
            number_of_block[partition.block[state]].get_or_insert_with(|| {
                originals.push(state);
                originals.len() - 1
            });
        }
        let number = |state: usize| {
            number_of_block[partition.block[state]].expect("a reachable state has a number")
        };
        let edges: Vec<_> = originals
            .iter()
            .flat_map(|&state| self.edges_from(state))
            .map(|edge| Edge { source: number(edge.source), target: number(edge.target), ..edge })
            .collect();
        Minimised {
            machine: Self::new(self.inputs, 0, &edges).expect("each block gave one state's edges"),
            unreachable: self.states - reachable.len(),
            merged: reachable.len() - originals.len(),
        }
    }

    /// The edges that `word` takes from `state`, as far as it is defined.
    pub(crate) fn walk(&self, mut state: usize, word: &[usize]) -> impl Iterator<Item = Edge> {
        word.iter()
            .map_while(move |&input| self.edge(state, input).inspect(|edge| state = edge.target))
    }

    /// The shortest prefix of `word` that both states define and answer differently.
    pub(crate) fn separating_prefix<'w>(
        &self,
        word: &'w [usize],
        a: usize,
        b: usize,
    ) -> Option<&'w [usize]> {
        let mut steps = self.walk(a, word).zip(self.walk(b, word));
        steps.position(|(a, b)| a.output != b.output).map(|last| &word[..=last])
    }

    /// For each state, the edges that enter it, in order of input.
    pub(crate) fn incoming(&self) -> Vec<Vec<Edge>> {
        let mut incoming = vec![Vec::new(); self.states];
        for input in 0..self.inputs {
            for edge in (0..self.states).filter_map(|source| self.edge(source, input)) {
                incoming[edge.target].push(edge);
            }
        }
        incoming
    }
}
