//! A whole run: trials on every job, and then the shrinking of what failed.

mod error;
mod examples;
mod job;
mod ledger;
mod pilot;
mod queue;
mod schedule;
mod settings;

pub use error::Error;
pub use pilot::Notice;
pub use settings::{Settings, Shard};

use crate::result::Completion;
use crate::trial::Plan;
use crate::{Profile, Reliability};
use job::Job;
use ledger::Ledger;
use pilot::Pilot;
use queue::Queue;
use schedule::Schedule;
use statewise_engine::{Ending, Host, Outcome, System, Verdict};

/// What a run found.
#[derive(Clone, Debug)]
pub struct Run {
    /// The figures, and the verdict of the run.
    pub reliability: Reliability,
    /// The steps, and one failure of each group: the confirmed first, and then the commonest.
    /// Its own verdict knows nothing of a target.
    pub outcome: Outcome,
}

/// Runs trials of `profile`. `build` makes each job's system, on that job's thread, and then one
/// for each failure that is shrunk. `notify` hears what the run is about to take.
pub fn run<S: System>(
    build: impl Fn(usize) -> Result<S, String> + Sync,
    profile: &Profile,
    settings: &Settings,
    host: &dyn Host,
    notify: impl Fn(Notice) + Sync,
) -> Result<Run, Error> {
    settings.check().map_err(Error::Settings)?;
    let first = build(0).map_err(Error::System)?;
    let plan = Plan::new(profile, &first.signature(), &first.state_names(), settings.stress)?;
    let schedule = Schedule::new(&plan.shares, settings).map_err(Error::Settings)?;
    notify(Notice::Planned { trials: schedule.len(), at_most: schedule.runs.is_some() });

    let pilot = Pilot::new(&schedule, settings, host.elapsed(), &notify);
    let ledger = Ledger::new(profile, &plan, &schedule, settings);
    let queue = Queue::new(ledger, pilot, &schedule, settings);
    let work = |job, system| Job::new(job, system, &plan, &schedule, settings, host).work(&queue);
    let other_job = |job| {
        let _guard = queue.closing_on_panic();
        let built = build(job).map_err(|error| queue.close(Completion::Broken(error)));
        built.ok().map(|system| work(job, system))
    };
    let mut outcome = std::thread::scope(|scope| {
        let _guard = queue.closing_on_panic();
        let others: Vec<_> =
            (1..settings.jobs).map(|job| scope.spawn(move || other_job(job))).collect();
        let mut all = work(0, first);
        for other in others {
            if let Some(one) = other.join().unwrap_or_else(|it| std::panic::resume_unwind(it)) {
                all.add_work(&one);
                all.ending = all.ending.max(one.ending);
            }
        }
        all
    });

    let mut findings = queue.into_findings();
    outcome.steps_to_failure = findings.steps_to_failure;
    outcome.states = None;
    outcome.ending = outcome.ending.max(ending(&findings.reliability.completion));
    examples::shrink_each(&build, &mut findings, &mut outcome, settings, host);
    let reliability = findings.reliability;
    if reliability.verdict() == Verdict::Inconclusive {
        outcome.ending = outcome.ending.max(Ending::CutShort);
    }
    Ok(Run { reliability, outcome })
}

fn ending(completion: &Completion) -> Ending {
    match completion {
        Completion::Complete => Ending::Steps,
        Completion::Time | Completion::OutOfReach(_) => Ending::CutShort,
        Completion::Broken(error) => Ending::Broken(error.clone(), Vec::new()),
        Completion::Interrupted => Ending::Interrupted,
    }
}
