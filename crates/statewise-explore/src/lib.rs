//! Explores a program: the states that it reaches, and the invariants that hold in them.

mod exploration;
mod invariants;
mod report;

pub use exploration::{Exploration, Readings, explore};
pub use invariants::{Invariant, Miner, yaml};
pub use report::{INEXACT, headline, label, sequence};
