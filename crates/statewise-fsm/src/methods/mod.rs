//! The constructions. `docs/suite-methods.md` gives the argument for each.

mod horizon;
pub mod hsi;
pub mod smallest;
pub mod tour;
mod traversal;
pub mod w;
pub mod wp;

use crate::access::Access;
use crate::distances::Distances;
use crate::size::traversals;
use crate::{Edge, Mealy, Options, Refusal, Size, Word};
pub(crate) use horizon::Horizon;

/// A minimal machine, with what every complete method needs to know of it.
pub(crate) struct Problem<'a> {
    pub machine: &'a Mealy,
    pub options: &'a Options,
    pub access: Access,
    pub distances: Distances,
    pub horizon: Horizon,
    /// For each state, the edges that enter it.
    pub incoming: Vec<Vec<Edge>>,
}

impl<'a> Problem<'a> {
    pub(crate) fn new(machine: &'a Mealy, options: &'a Options) -> Result<Self, Refusal> {
        let distances = Distances::new(machine)?;
        // Each state needs a word as long as this, and long words are slow to find.
        options
            .admit_forecast((0..machine.states()).map(|s| distances.farthest(s) as u64).sum())?;
        let (access, horizon) = (Access::new(machine), Horizon::plain(options.extra_states));
        Ok(Self { machine, options, access, distances, horizon, incoming: machine.incoming() })
    }

    /// The size of the longest traversals, each followed by the `words` of its state.
    pub(crate) fn estimate(&self, words: &[Vec<Word>], with_witnesses: bool) -> Size {
        traversals(self.machine, &self.access, self.horizon.length - 1, words, with_witnesses)
    }

    /// The edges by which a traversal goes on, given the state after each of its inputs.
    pub(crate) fn continuations(&self, visited: &[usize]) -> impl Iterator<Item = Edge> + use<'a> {
        let (machine, goes_on) = (self.machine, !self.horizon.is_reached(visited));
        let last = visited.last().copied().filter(|_| goes_on);
        last.into_iter().flat_map(move |state| machine.edges_from(state))
    }

    /// The cost of a suite, wide enough to compare two whatever a reset costs.
    pub(crate) fn cost(&self, size: Size) -> u128 {
        u128::from(size.tests) * u128::from(self.options.reset_cost) + u128::from(size.symbols)
    }

    /// What a new test costs by the time that it is in `state`.
    pub(crate) fn restart_cost(&self, state: usize) -> f32 {
        // A dearer reset changes no choice, and would drown the inputs in rounding.
        (self.options.reset_cost.min(10_000) as usize + self.access.depth[state]) as f32
    }

    /// The states that can be separated from `state`.
    pub(crate) fn rivals(&self, state: usize) -> impl Iterator<Item = usize> {
        (0..self.machine.states()).filter(move |&s| self.distances.between(state, s).is_some())
    }
}
