#![doc = include_str!("../README.md")]

mod builder;
mod check;
#[cfg(feature = "design")]
mod design;
mod draw;
#[cfg(feature = "explore")]
mod explore;
pub mod generate;
mod host;
mod json;
mod machine;
#[allow(missing_docs, reason = "only the macros use most of it")]
mod offer;
mod panics;
#[cfg(feature = "reliability")]
pub mod reliability;
mod report;
mod representation;
#[allow(missing_docs, reason = "only the macros use it")]
mod results;
mod retry;
mod runtime;
mod script;
mod strategy;
mod subject;
mod watchdog;

pub use check::{Check, check};
pub use draw::Draw;
pub use machine::{Machine, Phase, Predicate};
pub use offer::nth;
pub use runtime::Runtime;
pub use statewise_engine::{
    Confirmation, Coverage, Ending, Failure, Fault, Outcome, Region, Sarte, Setting, Step, Usage,
    Verdict,
};
pub use statewise_macros::{Draw, machine};
#[cfg(feature = "design")]
pub use statewise_model::Method;
pub use strategy::Strategy;
#[cfg(feature = "explore")]
pub use {explore::Exploration, statewise_engine::Extent};

/// What an implementation of [`Machine`] or [`Draw`](trait@Draw) by hand is made of.
pub mod parts {
    pub use statewise_engine::{
        Alphabet, Argument, Domain, Effect, Language, MeasureKind, Operation, Parameter, Rng,
        Signature, Value,
    };
}

/// For the code that the macros write.
#[doc(hidden)]
pub mod __private {
    pub use crate::draw::derived::{field, nested, payload, variant};
    pub use crate::offer::{
        Answer, Argue, ByChoice, ByGenerator, Offer, Probe, Question, ViaDebug, ViaDraw,
        ViaNothing, ViaPick, borrowed, made,
    };
    pub use crate::report::short_name;
    pub use crate::results::{ByLabel, ByNumber, Constructed, Holds, Label, Returned, start};
    pub use statewise_engine::{fingerprint_of, hash_of};
}
