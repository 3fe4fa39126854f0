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
pub use settings::Settings;

use crate::result::Completion;
use crate::trial::Plan;
use crate::{Profile, Reliability};
use job::Job;
use ledger::Ledger;
use pilot::Pilot;
use queue::Queue;
use schedule::Schedule;
use statewise_engine::{Ending, Host, Outcome, System, Value, Verdict};

const STACK: usize = 16 << 20;

/// What a run found.
#[derive(Clone, Debug)]
pub struct Run {
    /// The figures.
    pub reliability: Reliability,
    /// The steps, and one failure of each group: the confirmed first, and then the commonest.
    /// Its own verdict knows nothing of a target, so ask [`Run::verdict`].
    pub outcome: Outcome,
}

impl Run {
    /// That of the figures, except that a run which broke off or tested nothing has not passed.
    pub fn verdict(&self) -> Verdict {
        let is_void = matches!(
            self.outcome.ending,
            Ending::NothingRan | Ending::Untested(_) | Ending::Broken(..)
        );
        match self.reliability.verdict() {
            Verdict::Passed if is_void => Verdict::Inconclusive,
            verdict => verdict,
        }
    }

    /// The fields to put in a result: `verdict`, and those of [`Reliability::json_fields`].
    pub fn json_fields(&self) -> Vec<(&'static str, Value)> {
        [vec![("verdict", self.verdict().name().into())], self.reliability.json_fields()].concat()
    }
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
    let other_shares = settings.other_shares_of(profile).map_err(Error::Settings)?;
    notify(Notice::Planned { trials: schedule.len(), at_most: schedule.runs.is_some() });

    let pilot = Pilot::new(&schedule, settings, host.elapsed(), &notify);
    let ledger = Ledger::new(profile, &plan, other_shares, &schedule, settings);
    let queue = Queue::new(ledger, pilot, &schedule, settings);
    let work = |system| Job::new(system, &plan, &schedule, settings, host).work(&queue);
    let other_job = |job| {
        let _guard = queue.closing_on_panic();
        let built = build(job).map_err(|error| queue.close(Completion::Broken(error)));
        built.ok().map(work)
    };
    let mut outcome = std::thread::scope(|scope| {
        let _guard = queue.closing_on_panic();
        let start = |job| job_thread().spawn_scoped(scope, move || other_job(job));
        let others: Vec<_> =
            (1..settings.jobs).map(|job| start(job).expect("a thread can be started")).collect();
        let mut all = work(first);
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
    let Reliability { never_drawn, without_weight, .. } = &mut findings.reliability;
    for (op, usage) in outcome.operations.iter().enumerate().filter(|(_, it)| it.runs == 0) {
        let idle = if plan.weighs(op) { &mut *never_drawn } else { &mut *without_weight };
        idle.push(usage.name.clone());
    }
    examples::shrink_each(&build, &mut findings, &mut outcome, settings, host);
    Ok(Run { reliability: findings.reliability, outcome })
}

/// A trial must not depend on its job, so each has the first one's name, which snapshot libraries
/// read, and room for as deep a recursion.
fn job_thread() -> std::thread::Builder {
    let name = std::thread::current().name().unwrap_or("statewise").to_owned();
    std::thread::Builder::new().name(name).stack_size(STACK)
}

fn ending(completion: &Completion) -> Ending {
    match completion {
        Completion::Complete => Ending::Steps,
        Completion::Time | Completion::OutOfReach(_) => Ending::CutShort,
        Completion::Broken(error) => Ending::Broken(error.clone(), Vec::new()),
        Completion::Interrupted => Ending::Interrupted,
    }
}
