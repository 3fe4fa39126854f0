//! The engine behind both doors of statewise.
//!
//! [`test()`] searches a [`System`] for a failing sequence, shrinks it and confirms it from reset.
//! The crate does no I/O: the clock and everything else outside comes from a [`Host`].

mod breach;
mod coverage;
mod domain;
mod explore;
mod hash;
mod host;
mod investigate;
mod job;
mod json;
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
mod step;
mod strategy;
mod system;
mod text;
mod trail;
mod value;

pub use breach::Breach;
pub use coverage::{Counts, Coverage, Move};
pub use domain::{Domain, variant};
pub use explore::{Explorer, Extent, MOST_DRAWN, Reachable, Watcher};
pub use hash::{fingerprint_of, hash_of};
pub use host::{Host, Progress};
pub use job::{Settings, test};
pub use outcome::{Confirmation, Ending, Failure, Outcome, Usage, Verdict};
pub use regions::Region;
pub use rng::Rng;
pub use runner::Runner;
pub use scenario::{Scenario, replay};
pub use search::Preload;
pub use shard::Shard;
pub use step::{Argument, Step, counted, grouped, repeats};
pub use strategy::{Sarte, Setting, Strategy, Suite};
pub use system::{
    Effect, Fault, MeasureKind, Moment, Observation, Operation, Parameter, Shortcuts, Signature,
    Stop, System, Tally, View,
};
pub use text::{Alphabet, Language};
pub use trail::Trail;
pub use value::{Choice, Origin, Pick, Value};
