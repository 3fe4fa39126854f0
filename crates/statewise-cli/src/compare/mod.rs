//! Oracles that compare one run with another: a second version of the program, and laws.

mod against;
mod follower;
mod laws;
mod lineup;
mod shape;
mod structure;
mod system;
mod variation;

pub use lineup::Lineup;
pub use structure::{result, structure};
pub use system::Comparing;
