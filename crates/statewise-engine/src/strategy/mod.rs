//! The ways to choose steps, apart from the guided search.

mod adaptive;
mod course;
mod distance;
mod enumerate;
mod preferences;
mod sampling;
mod sarte;

pub use course::Suite;
pub use preferences::Setting;
pub use sarte::Sarte;

use crate::runner::{Found, Runner};
use crate::search::{Go, Walk};
use crate::{Ending, Outcome, Settings, System};
use std::sync::Arc;

/// How steps are chosen.
#[derive(Clone, Debug, Default)]
pub enum Strategy {
    /// The search that is guided by the states it reaches.
    #[default]
    Search,
    /// Operations by their weights, and arguments uniformly.
    Random,
    /// Of several random inputs, the one farthest from those before it.
    Art,
    /// Several inputs in each state, and then on to a state that one of them led to.
    Sarte(Sarte),
    /// Every input in every reachable state, nearest first.
    Enumerate,
    /// Each reachable setting once, and the other operations there.
    Preferences,
    /// Tests that were fixed in advance.
    Suite(Arc<dyn Suite>),
}

/// A strategy at work in one job.
pub(crate) trait Tester<S: System> {
    /// Does a little more. The run ends when it says so.
    fn advance(&mut self, walk: &mut Walk<S>) -> Go<()>;

    /// Whether it comes to an end by itself, however many of its steps have known results.
    fn has_an_end(&self) -> bool {
        true
    }

    /// Its last step has failed, or has been stopped by a shortcut. The system will be in another state when it goes on.
    fn failed(&mut self, _found: Option<&Found>) {}

    /// The fewest steps that a new kind of failure can have, if it has proved that.
    fn least_length(&self) -> Option<usize> {
        None
    }

    /// What it means that the run must end for this reason.
    fn cut_off(&self, ending: Ending) -> Ending {
        ending
    }

    /// Adds what it has established.
    fn conclude(&mut self, _runner: &Runner<S>, _outcome: &mut Outcome) {}
}

impl Strategy {
    /// Whether it visits states in one order, which several jobs cannot share.
    pub fn needs_one_job(&self) -> bool {
        matches!(self, Strategy::Enumerate | Strategy::Preferences)
    }

    pub(crate) fn tester<'a, S: System + 'a>(
        &'a self,
        runner: &Runner<S>,
        settings: &Settings,
        job: usize,
    ) -> Option<Box<dyn Tester<S> + 'a>> {
        let rng = settings.rng(job);
        let signature = &runner.signature;
        Some(match self {
            Strategy::Search => return None,
            Strategy::Random => {
                Box::new(sampling::Sampling::new(signature, rng, settings.depth, false))
            }
            Strategy::Art => {
                Box::new(sampling::Sampling::new(signature, rng, settings.depth, true))
            }
            Strategy::Sarte(sarte) => {
                Box::new(sarte::Rounds::new(signature, rng, *sarte, job, settings.jobs))
            }
            Strategy::Enumerate => Box::new(enumerate::Enumeration::new(signature, rng, settings)),
            Strategy::Preferences => {
                Box::new(preferences::Tour::new(signature, rng, settings.seed))
            }
            Strategy::Suite(suite) => {
                Box::new(course::Course::new(&**suite, settings.shard, job, settings.jobs))
            }
        })
    }
}
