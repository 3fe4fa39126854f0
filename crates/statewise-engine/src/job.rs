//! A whole run: scenarios first, then the search on each job, merged into one outcome.

use crate::investigate::Investigation;
use crate::pace::{Link, Pace};
use crate::runner::Runner;
use crate::search::Search;
use crate::strategy::{Strategy, Tester};
use crate::{Ending, Host, Outcome, Rng, Scenario, Stop, System};
use std::collections::HashSet;
use std::time::Duration;

/// What to run, and for how long.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Decides every random choice.
    pub seed: u64,
    /// The most steps that the search may really run, over all jobs.
    pub steps: Option<u64>,
    /// When the search ends at the latest.
    pub time: Option<Duration>,
    /// The most time to spend on shrinking each failure.
    pub shrink_time: Option<Duration>,
    /// How many systems to search at once. At least 1.
    pub jobs: usize,
    /// Whether to search on for other failures after the first.
    pub keep_going: bool,
    /// Whether different failures that shrinking meets are shrunk and reported too.
    pub side_failures: bool,
    /// Sequences to run first.
    pub scenarios: Vec<Scenario>,
    /// The generated start of every sequence of the search.
    pub preload: Option<crate::Preload>,
    /// How steps are chosen.
    pub strategy: Strategy,
    /// The part of the work that is done here. Shards draw other random choices, and split a suite.
    pub shard: crate::Shard,
    /// The k of R_k, or the length of a random sequence.
    pub depth: Option<usize>,
    /// The most steps to spend on the regions of each failure.
    pub region_steps: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            seed: 0,
            steps: None,
            time: None,
            shrink_time: None,
            jobs: 1,
            keep_going: false,
            side_failures: true,
            scenarios: Vec::new(),
            preload: None,
            strategy: Strategy::Search,
            shard: crate::Shard::WHOLE,
            depth: None,
            region_steps: 0,
        }
    }
}

impl Settings {
    /// The random choices of `job`, which no other job of any shard has.
    pub(crate) fn rng(&self, job: usize) -> Rng {
        Rng::new(self.seed, (self.shard.index - 1) << 32 | job as u64)
    }
}

/// Searches for failing sequences. `build` makes each job's system, on that job's thread.
pub fn test<S: System>(
    build: impl Fn(usize) -> Result<S, String> + Sync,
    settings: &Settings,
    host: &dyn Host,
) -> Outcome {
    let jobs = if settings.strategy.needs_one_job() { 1 } else { settings.jobs };
    // Results are by setting, so one that fails must not hide the others.
    let keep_going = settings.keep_going || matches!(settings.strategy, Strategy::Preferences);
    let settings = &Settings { jobs, keep_going, ..settings.clone() };
    let run = |(job, link)| {
        let mut pace = Pace::new(job, link, settings, host);
        build(job).map(|system| run_job(system, &mut pace, settings)).unwrap_or_else(|error| {
            let ending = Ending::Broken(error, Vec::new());
            pace.end_run(0, &ending);
            Report {
                outcome: Outcome::empty(settings.seed, ending),
                states: HashSet::new(),
                searched: false,
            }
        })
    };
    let mut links = Link::between(settings.jobs).into_iter().enumerate();
    let first = links.next().expect("there is at least one job");
    std::thread::scope(|scope| {
        let others: Vec<_> = links.map(|link| scope.spawn(|| run(link))).collect();
        let mut report = run(first);
        for other in others {
            report.merge(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        report.into_outcome()
    })
}

fn run_job<S: System>(system: S, pace: &mut Pace, settings: &Settings) -> Report {
    let mut runner = Runner::new(system);
    let mut tester = settings.strategy.tester(&runner, settings, pace.job);
    Job { runner: &mut runner, pace, investigation: Investigation::new(settings) }
        .run(tester.as_deref_mut())
}

pub(crate) struct Job<'a, 'p, S: System> {
    pub runner: &'a mut Runner<S>,
    pub pace: &'a mut Pace<'p>,
    pub investigation: Investigation<'a>,
}

impl<S: System> Job<'_, '_, S> {
    /// Runs the scenarios, and then `tester` or else the search.
    pub(crate) fn run(mut self, mut tester: Option<&mut (dyn Tester<S> + '_)>) -> Report {
        let (settings, job) = (self.pace.settings, self.pace.job);
        // From a pre-load, a sweep would not reach every state.
        let sweeps = job == 0 && settings.shard.index == 1 && settings.preload.is_none();
        let mut search = Search::new(&self.runner.signature, settings.rng(job), sweeps);
        let ending = self.search_to_end(&mut search, tester.as_deref_mut());
        let Job { runner, pace, investigation } = self;
        let mut outcome = Outcome {
            steps_to_failure: pace.steps_to_failure,
            failures: investigation.failures,
            discovery: std::mem::take(&mut pace.discovery),
            ..runner.outcome(settings.seed, ending)
        };
        outcome.notes.splice(..0, investigation.notes);
        outcome.notes.extend(search.shortfall.map(|steps| {
            format!(
                "the pre-load ended after {}, as no further one could be taken",
                crate::counted(steps as u64, "step")
            )
        }));
        tester.into_iter().for_each(|tester| tester.conclude(runner, &mut outcome));
        if outcome.ending > Ending::Time && outcome.ending != Ending::CutShort {
            pace.end_run(outcome.steps, &outcome.ending);
        }
        Report {
            outcome,
            states: std::mem::take(&mut runner.states),
            searched: search.has_run_a_step,
        }
    }

    fn search_to_end(
        &mut self,
        search: &mut Search<S>,
        mut tester: Option<&mut (dyn Tester<S> + '_)>,
    ) -> Result<Ending, Stop> {
        let Job { runner, pace, investigation } = self;
        let settings = pace.settings;
        if pace.job == 0 {
            for scenario in &settings.scenarios {
                investigation.scenario(runner, pace, scenario)?;
            }
        }
        let ending = loop {
            if !investigation.failures.is_empty() && !settings.keep_going {
                return Ok(Ending::Failure);
            }
            let found = match search.next_failure(runner, pace, tester.as_deref_mut()) {
                Ok(Ok(found)) => Some(found),
                Ok(Err(ending)) => break ending,
                Err(Stop::Broken(error)) => investigation.mistake(runner, error)?,
                Err(stop) => return Err(stop),
            };
            tester.iter_mut().for_each(|tester| tester.failed(found.as_ref()));
            let Some(found) = found else { continue };
            let at_reset = found.trail.is_empty() && !found.at_end;
            if !pace.known.contains(&found.kind()) {
                match pace.claim(&runner.tally, found.kind()) {
                    Ok(true) => {
                        investigation.witnesses = search.witnesses();
                        investigation.least_length =
                            tester.as_ref().and_then(|tester| tester.least_length());
                        investigation.investigate(runner, pace, found)?;
                    }
                    Ok(false) => {}
                    Err(ending) => break ending,
                }
                if !settings.keep_going {
                    pace.end_round();
                }
            }
            // No sequence gets past a failing reset.
            if at_reset && !investigation.failures.is_empty() {
                return Ok(Ending::Failure);
            }
        };
        Ok(tester.map_or(ending.clone(), |tester| tester.cut_off(ending)))
    }
}

/// What one or more jobs found.
pub(crate) struct Report {
    pub outcome: Outcome,
    pub states: HashSet<u64>,
    searched: bool,
}

impl Report {
    fn merge(&mut self, other: Report) {
        self.outcome.absorb(other.outcome);
        self.states.extend(other.states);
        self.searched |= other.searched;
    }

    pub(crate) fn into_outcome(self) -> Outcome {
        let mut outcome = self.outcome;
        outcome.states = (!self.states.is_empty()).then_some(self.states.len()).or(outcome.states);
        if !self.searched && outcome.failures.is_empty() {
            outcome.ending = outcome.ending.max(Ending::NothingRan);
        }
        if outcome.failures.is_empty() {
            outcome.steps_to_failure = None;
        }
        outcome.failures.sort_by_key(|failure| !failure.is_confirmed());
        // Two jobs can meet the same failure in one round while each shrinks another.
        let mut seen = HashSet::new();
        outcome
            .failures
            .retain(|failure| seen.insert(failure.kind()) || failure.scenario.is_some());
        outcome
    }
}
