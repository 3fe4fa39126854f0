//! Runs trials on one system.

use super::Settings;
use super::ledger::{Example, Mishap, Record, Sighting};
use super::queue::Queue;
use super::schedule::Schedule;
use crate::result::{Cause, Completion, MOST_GROUPS};
use crate::trial::{Fate, Plan, Trial};
use statewise_engine::{
    Ending, Failure, Fault, Host, Outcome, Rng, Runner, Shortcuts, Stop, System,
};
use std::collections::HashMap;
use std::time::Duration;

/// Blocks and readings of the clock grow apart until they take this long, so that they cost little.
const INTERVAL: Duration = Duration::from_millis(1);
const MOST_TRIALS_A_BLOCK: u64 = 2048;
const MOST_STEPS_A_READING: u64 = 512;

fn next_size(size: u64, took: Duration, most: u64) -> u64 {
    if took < INTERVAL { (size * 2).min(most) } else { size.div_ceil(2) }
}

pub(super) struct Job<'a, S: System> {
    runner: Runner<S>,
    plan: &'a Plan,
    schedule: &'a Schedule,
    seed: u64,
    watch: Watch<'a>,
    /// The length of the shortest example that this job has handed in for each cause.
    shortest: HashMap<Cause, usize>,
}

impl<'a, S: System> Job<'a, S> {
    pub(super) fn new(
        system: S,
        plan: &'a Plan,
        schedule: &'a Schedule,
        settings: &Settings,
        host: &'a dyn Host,
    ) -> Self {
        let mut runner = Runner::new(system);
        runner.allow(Shortcuts::None);
        let watch = Watch { host, stride: 1, countdown: 1, last_reading: host.elapsed() };
        Job { runner, plan, schedule, seed: settings.seed, watch, shortest: HashMap::new() }
    }

    pub(super) fn work(mut self, queue: &Queue) -> Outcome {
        let (host, mut size, mut result) = (self.watch.host, 1, Ok(()));
        while result.is_ok()
            && let Some(block) = queue.claim(size)
        {
            let (began, mut records) = (host.elapsed(), Vec::with_capacity(size as usize));
            result = block
                .clone()
                .try_for_each(|index| self.trial(index, queue).map(|record| records.push(record)));
            match &result {
                Err(Stop::Broken(error)) => queue.close(Completion::Broken(error.clone())),
                Err(_) if !queue.is_closed() => queue.close(Completion::Interrupted),
                _ => {}
            }
            let now = host.elapsed();
            queue.hand_in(block.start, records, now);
            size = next_size(size, now.saturating_sub(began), MOST_TRIALS_A_BLOCK);
        }
        // The queue knows why the run has ended. Only the steps to a mistake are known here alone.
        let mistake = result.err().filter(|stop| matches!(stop, Stop::Broken(_)));
        self.runner.outcome(self.seed, mistake.map_or(Ok(Ending::Steps), Err))
    }

    fn trial(&mut self, index: u64, queue: &Queue) -> Result<Record, Stop> {
        // A trial that fails at its reset shows no state, so the watch must be asked here too.
        if !self.watch.goes_on(S::DEAR_STEPS, queue) {
            return Err(Stop::Interrupted);
        }
        let mut rng = Rng::new(self.seed, index);
        let kind = self.schedule.kind(index, &mut rng);
        let mut trial = Trial::new(&mut self.runner, &self.plan.kinds[kind], rng);
        let end = trial.run(|_| self.watch.goes_on(S::DEAR_STEPS, queue))?;
        let narrowed = trial.narrowed;
        let mishap = match end {
            Fate::Passed => None,
            Fate::Failed { fault, op } => Some(Mishap::Failed(self.sighting(*fault, op).into())),
            Fate::DeadEnd => Some(Mishap::DeadEnd),
            Fate::Endless => Some(Mishap::Endless),
        };
        Ok(Record { kind, steps: self.runner.trail.len() as u64, narrowed, mishap })
    }

    fn sighting(&mut self, fault: Fault, op: Option<usize>) -> Sighting {
        let Runner { signature, trail, .. } = &self.runner;
        let cause = Cause {
            check: fault.check.clone(),
            op: op.map(|op| signature.operations[op].name.clone()),
            state: fault.state.clone(),
        };
        let is_shortest = self.shortest.get(&cause).is_none_or(|length| trail.len() < *length);
        if is_shortest && self.shortest.len() < MOST_GROUPS {
            self.shortest.insert(cause.clone(), trail.len());
        }
        let example = is_shortest.then(|| Example {
            steps: signature.steps(trail),
            seen: Failure::seen(self.runner.disclosed(trail), fault),
        });
        Sighting { cause, example }
    }
}

/// Looks at the clock and the user now and then.
struct Watch<'a> {
    host: &'a dyn Host,
    stride: u64,
    countdown: u64,
    last_reading: Duration,
}

impl Watch<'_> {
    #[inline(always)]
    fn goes_on(&mut self, are_dear: bool, queue: &Queue) -> bool {
        self.countdown -= 1;
        self.countdown > 0 || self.look(are_dear, queue)
    }

    #[cold]
    fn look(&mut self, are_dear: bool, queue: &Queue) -> bool {
        let now = self.host.elapsed();
        let most = if are_dear { 1 } else { MOST_STEPS_A_READING };
        self.stride = next_size(self.stride, now.saturating_sub(self.last_reading), most);
        (self.countdown, self.last_reading) = (self.stride, now);
        if self.host.interrupted() {
            queue.close(Completion::Interrupted);
        } else if queue.deadline.is_some_and(|deadline| now >= deadline) {
            queue.close(Completion::Time);
        }
        !queue.is_closed()
    }
}
