//! How often a system fails when it is used as a [`Profile`] says.
//!
//! [`run()`] draws independent trials from the profile and gives a [`Reliability`]. [`preview()`]
//! shows what the trials will look like, and [`fit`] makes a profile from a log of real use.
//! The crate does no I/O: the clock comes from a [`statewise_engine::Host`].

mod log;
mod preview;
mod profile;
mod result;
mod run;
mod stats;
mod trial;
mod wording;

pub use log::{Fitted, LogError, fit, fit_on};
pub use preview::{Expectation, Preview, preview};
pub use profile::{Bar, Histogram, KindOfUse, Profile, ProfileError, Weights, proportion};
pub use result::{Life, Reliability};
pub use run::{Error, Notice, Run, Settings, run};
pub use stats::Interval;
