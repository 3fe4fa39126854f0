//! The engine behind both doors of statewise.
//!
//! [`test()`] searches a [`System`] for a failing sequence, shrinks it and confirms it from reset.
//! The crate does no I/O: the clock and everything else outside comes from a [`Host`].

mod breach;
mod coverage;
mod domain;
mod explore;
mod fault;
mod hash;
mod host;
mod investigate;
mod job;
mod json;
mod members;
mod origins;
mod outcome;
mod pace;
mod reach;
mod regions;
mod rng;
mod runner;
mod sample;
mod scenario;
mod search;
mod shard;
mod shrink;
mod signature;
mod step;
mod strategy;
mod system;
mod tally;
mod text;
mod trail;
mod value;
mod wording;

pub use breach::Breach;
pub use coverage::{Counts, Coverage, Move};
pub use domain::{Domain, variant};
pub use explore::{Explorer, Extent, MOST_DRAWN, Reachable, Watcher};
pub use fault::{Fault, Stop};
pub use hash::{fingerprint_of, hash_of};
pub use host::{Host, Progress};
pub use job::{Settings, test};
pub use origins::Origins;
pub use outcome::{Confirmation, Ending, Failure, Outcome, Usage, Verdict};
pub use regions::Region;
pub use rng::Rng;
pub use runner::Runner;
pub use scenario::{Scenario, replay};
pub use search::Preload;
pub use shard::Shard;
pub use signature::{Effect, MeasureKind, Operation, Parameter, Signature};
pub use step::{Argument, Step};
pub use strategy::{Sarte, Setting, Strategy, Suite};
pub use system::{Moment, Observation, Shortcuts, System, View};
pub use tally::Tally;
pub use text::{Alphabet, Language};
pub use trail::Trail;
pub use value::{Choice, Origin, Pick, Value};
pub use wording::{counted, grouped, repeats};
