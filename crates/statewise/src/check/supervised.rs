//! Runs the engine on a thread that is watched for a hang.

use super::Check;
use crate::Machine;
use crate::builder::Builder;
use crate::host::TestHost;
use crate::retry::hang;
use crate::watchdog::{DESCRIPTION_HANGS, supervise};
use statewise_engine::{Ending, Host, Outcome, Scenario, Settings, Trail};
use statewise_store::Shelf;
use std::marker::PhantomData;
use std::sync::Arc;

const DEFAULT_REGION_STEPS: u64 = 10_000;

impl<M: Machine + 'static> Check<M> {
    /// Does `work` on a thread of its own. If the machine hangs there, returns the steps up to that.
    fn supervised<T: Send + 'static>(
        &self,
        host: &Arc<TestHost>,
        work: impl FnOnce(Builder<M>, &dyn Host) -> T + Send + 'static,
    ) -> Result<T, Option<Trail>> {
        let (host, design) = (host.clone(), self.design.clone());
        supervise(self.step_timeout(), move |watch| {
            work(Builder { design: design.as_deref(), watch, machine: PhantomData }, &*host)
        })
    }

    /// Does `work` that has an end of its own, and panics if it cannot be done.
    #[cfg(feature = "explore")]
    #[track_caller]
    pub(crate) fn work<T: Send + 'static>(
        self,
        work: impl FnOnce(Builder<M>, &Settings, &dyn Host) -> Result<T, String> + Send + 'static,
    ) -> T {
        let check = Check {
            strategy: Some(crate::Strategy::Enumerate),
            ..self.or(Check::from_environment())
        };
        let settings = check.settings();
        match check
            .supervised(&TestHost::new(None), move |builder, host| work(builder, &settings, host))
        {
            Ok(Ok(done)) => done,
            Ok(Err(error)) => panic!(
                "{}",
                crate::report::complaint::<M>(
                    &Outcome::empty(0, Ending::Broken(error, Vec::new())),
                    &[]
                )
            ),
            Err(None) => panic!("in {}, {DESCRIPTION_HANGS}", crate::report::short_name::<M>()),
            Err(Some(trail)) => {
                let steps = M::signature().steps(&trail);
                panic!(
                    "{} hangs after these steps: {}",
                    crate::report::short_name::<M>(),
                    steps.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }

    pub(super) fn search(
        &self,
        shelf: Option<Shelf>,
        scenarios: Vec<Scenario>,
    ) -> (Outcome, Arc<TestHost>) {
        let region_steps =
            self.region_steps.unwrap_or(if shelf.is_some() { DEFAULT_REGION_STEPS } else { 0 });
        let settings =
            Settings { side_failures: shelf.is_some(), scenarios, region_steps, ..self.settings() };
        let (seed, strategy, host) = (settings.seed, self.strategy, TestHost::new(shelf));
        let timeout = self.step_timeout();
        let searched = self.supervised(&host, move |builder, host| {
            match builder.strategy(strategy, settings.depth) {
                Ok(strategy) => statewise_engine::test(
                    |_| builder.subject(),
                    &Settings { strategy, ..settings },
                    host,
                ),
                Err(error) => Outcome::empty(seed, Ending::Broken(error, Vec::new())),
            }
        });
        let outcome = searched.unwrap_or_else(|trail| {
            let mut outcome = Outcome::empty(seed, Ending::Failure);
            (outcome.steps, outcome.failures) = host.abandon();
            match trail {
                None => outcome.ending = Ending::Broken(DESCRIPTION_HANGS.into(), Vec::new()),
                Some(trail) if trail.is_empty() && !outcome.failures.is_empty() => outcome
                    .notes
                    .push("after this failure, dropping or making the machine hung".into()),
                Some(trail) => outcome.failures.insert(0, hang::<M>(&trail, timeout)),
            }
            outcome
        });
        (outcome, host)
    }
}
