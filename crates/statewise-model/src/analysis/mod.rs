//! What can be told from a model alone, by running it without the program.

mod alone;
mod check;
mod frontier;
mod guess;
mod inputs;
mod leads;
mod relevance;
mod repeat;
mod sightings;
mod simulate;
mod structure;
mod subtype;
pub(crate) mod suite;

pub use alone::Alone;
pub use check::{Checked, Finding, check};
pub(crate) use guess::Guesses;
pub use subtype::{Kinship, Relation, compare};

use statewise_engine::Value;

/// An operation with its arguments.
pub(crate) type Input = (usize, Vec<Value>);

/// The most states that `check` and `compare` visit.
pub const MOST_STATES: usize = 100_000;

/// Why an answer is bounded, and not exhaustive.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bound {
    /// There are more states than were visited.
    States,
    /// This operation has too many inputs, so only likely ones were tried.
    Sampled(String),
    /// What this operation does depends on the program, so it was not followed.
    NeedsProgram(String),
    /// This operation takes values from the program's output, and was given made-up ones.
    Guessed(String),
    /// The two conditions that the models put on this operation's result cannot be compared.
    Incomparable(String),
    /// The child does not repeat this law of the parent.
    Law(String),
}

impl std::fmt::Display for Bound {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Bound::States => write!(
                f,
                "the variables take too many values, so the search stopped at its limit of {} states, or sooner for large ones",
                statewise_engine::grouped(MOST_STATES as u64)
            ),
            Bound::Sampled(op) => write!(
                f,
                "`{op}` has too many inputs, so only their limits and the model's own numbers and texts were tried"
            ),
            Bound::NeedsProgram(op) => write!(
                f,
                "`{op}` reads `out` or `seen`, and cannot be followed without the program"
            ),
            Bound::Guessed(op) => write!(
                f,
                "`{op}` reads `out`, so without the program it was taken to succeed and to give a new number as its id"
            ),
            Bound::Law(law) => {
                write!(f, "the child does not repeat the law `{law}`, and laws cannot be compared")
            }
            Bound::Incomparable(op) => write!(
                f,
                "the `expect`s of `{op}` differ in their text, their variables or their functions, and cannot be compared"
            ),
        }
    }
}
