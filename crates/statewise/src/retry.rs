//! Runs a failure once more, after the search has ended.

use crate::script::{Checks, script};
use crate::subject::Subject;
use crate::watchdog::supervise;
use crate::{Machine, Phase};
use statewise_engine::{Confirmation, Failure, Fault, Outcome, Scenario, Trail};
use std::time::Duration;

/// Replays a sequence that hung. It is not shrunk, since each try could leave a thread spinning.
pub(crate) fn hang<M: Machine + 'static>(trail: &Trail, timeout: Duration) -> Failure {
    let signature = M::signature();
    let message =
        format!("it hangs: there was no end within {}", humantime::format_duration(timeout));
    let mut failure = Failure::seen(
        signature.steps(trail),
        Fault { check: Fault::TIMEOUT.into(), message, ..Fault::default() },
    );
    failure.script =
        script::<M>(&signature, trail, Checks::After(&[Phase::Check, Phase::Finish]), false);
    let scenarios =
        [Scenario { name: "the sequence".into(), steps: failure.steps().to_vec(), draft: false }];
    let replayed = supervise(timeout, move |watch| {
        statewise_engine::replay(
            Subject::<M>::new(signature, None, watch),
            &scenarios,
            |_, _, _| {},
        )
    });
    failure.confirmation = match replayed {
        Err(Some(again)) if again.len() == trail.len() => Confirmation::Confirmed,
        Err(_) => Confirmation::Differed("it hung at another step".into()),
        Ok(_) => Confirmation::Differed("nothing hung".into()),
    };
    failure
}

/// Pasted code checks the invariants only at its end. If they have effects that the failure needs,
/// such as filling a cache or giving tasks a turn, it gets them after every step.
pub(crate) fn verify_script<M: Machine + 'static>(outcome: &mut Outcome, timeout: Duration) {
    let ends =
        |failure: &&mut Failure| failure.is_confirmed() && !failure.fault.is_of(Fault::TIMEOUT);
    let Some(failure) = outcome.failures.first_mut().filter(ends) else { return };
    let scenarios =
        [Scenario { name: String::new(), steps: failure.steps().to_vec(), draft: false }];
    let thorough = supervise(timeout, move |watch| {
        let replay = |every_check: bool| {
            let mut subject = Subject::<M>::new(M::signature(), None, watch);
            subject.pastes_every_check = every_check;
            subject.skip_checks_before(if every_check { 0 } else { scenarios[0].steps.len() });
            statewise_engine::replay(subject, &scenarios, |_, _, _| {}).failures.pop()
        };
        (!M::rust(Phase::Check, false).is_empty() && replay(false).is_none())
            .then(|| replay(true))?
    });
    if let Ok(Some(thorough)) = thorough {
        failure.script = thorough.script;
    }
}
