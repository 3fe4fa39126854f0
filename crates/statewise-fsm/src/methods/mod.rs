//! The constructions. `docs/suite-methods.md` gives the argument for each.

pub mod hsi;
pub mod smallest;
pub mod tour;
mod traversal;
pub mod w;
pub mod wp;

use crate::access::Access;
use crate::distances::Distances;
use crate::{Mealy, Options, Refusal};

/// A minimal machine, with what every complete method needs to know of it.
pub(crate) struct Problem<'a> {
    pub machine: &'a Mealy,
    pub options: &'a Options,
    pub access: Access,
    pub distances: Distances,
}

impl<'a> Problem<'a> {
    pub fn new(machine: &'a Mealy, options: &'a Options) -> Result<Self, Refusal> {
        let distances = Distances::new(machine)?;
        Ok(Self { machine, options, access: Access::new(machine), distances })
    }

    /// The states that can be separated from `state`.
    pub fn rivals(&self, state: usize) -> impl Iterator<Item = usize> {
        (0..self.machine.states()).filter(move |&s| self.distances.between(state, s).is_some())
    }
}
