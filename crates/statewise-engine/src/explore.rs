//! Maps the states that a program reaches, without needing to know what is right.

use crate::investigate::Investigation;
use crate::job::{Job, Report};
use crate::pace::Pace;
use crate::reach::{Identity, Input, Reach, Tried};
use crate::runner::{Found, Kind, Runner};
use crate::search::{Go, Walk};
use crate::strategy::Tester;
use crate::{Ending, Host, Outcome, Settings, Step, Stop, System, Value};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

/// Only this many states keep what was seen in them and the steps between them, for a picture.
pub const MOST_DRAWN: usize = 300;

/// The states that were reached.
#[derive(Clone, Debug, Default)]
pub struct Reachable {
    /// For each state of program and model together, the one before it and the step from there.
    ways: Vec<Option<(u32, Arc<Step>)>>,
    /// For each of the program's states, the first of those that has it.
    firsts: Vec<u32>,
    /// How many of the program's states were new at each depth, from 0.
    pub growth: Vec<u64>,
    /// Why there are no more.
    pub extent: Extent,
    /// The operations whose inputs were sampled.
    pub sampled: Vec<String>,
    /// Whether states were told apart by all that they hold, and not just by what can be seen of them.
    pub is_exact: bool,
    /// How many of the program's states lie behind each design state.
    pub behind: BTreeMap<String, u64>,
    /// The design state and the readings of the first states.
    pub descriptions: Vec<(Option<String>, Vec<Value>)>,
    /// The steps between those, by the states before and after.
    pub transitions: BTreeMap<(usize, usize), Vec<Step>>,
}

/// How much of the reachable set has been found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    /// All of it: no input leads to a new state.
    Closed,
    /// Some of it, as inputs or states were left out.
    #[default]
    Sampled,
    /// All of R_k for this k, which was asked for.
    Depth(usize),
    /// All of R_k for this k, and then the budget ended or the run was stopped.
    Budget(usize),
}

impl Reachable {
    /// The number of the program's states. They are numbered from 0, nearest first.
    pub fn count(&self) -> usize {
        self.firsts.len()
    }

    /// The number of states of program and model together.
    pub fn combined_count(&self) -> usize {
        self.ways.len()
    }

    /// The shortest way to `state` among the inputs that were tried.
    pub fn witness(&self, state: usize) -> Vec<Step> {
        let ways = std::iter::successors(
            self.ways[self.firsts[state] as usize].as_ref(),
            |(before, _)| self.ways[*before as usize].as_ref(),
        );
        let mut steps: Vec<_> = ways.map(|(_, step)| Step::clone(step)).collect();
        steps.reverse();
        steps
    }
}

/// Is shown the active states and the readings of each state that is met.
pub type Watcher = Box<dyn FnMut(&[String], &[Value])>;

struct Survey<S: System> {
    reach: Reach<S>,
    found: Reachable,
    /// The program's state in each combined one, and its states by their fingerprints.
    programs: Vec<Option<u32>>,
    numbers: HashMap<u64, u32>,
    pairs: HashSet<(String, u32)>,
    steps: HashMap<Arc<Input>, Arc<Step>>,
    is_done: bool,
}

impl<S: System> Survey<S> {
    fn step(&mut self, runner: &Runner<S>, input: &Arc<Input>) -> Arc<Step> {
        self.steps
            .entry(input.clone())
            .or_insert_with(|| Arc::new(runner.disclose(input.0, &input.1)))
            .clone()
    }

    /// Notes the current state, which is new. Returns the number of the program's part of it.
    fn note(&mut self, runner: &mut Runner<S>, depth: usize) -> Result<Option<u32>, Stop> {
        if runner.awaits_init() {
            return Ok(None);
        }
        let unknown = || {
            Stop::Broken("states cannot be told apart: mark a method with `#[fingerprint]`".into())
        };
        let observation = runner.system.observe(&mut runner.tally)?.ok_or_else(unknown)?;
        let (next, design, found) =
            (self.found.firsts.len() as u32, runner.system.design_state(), &mut self.found);
        let number = observation
            .program
            .map_or(next, |program| *self.numbers.entry(program).or_insert(next));
        if number == next {
            found.firsts.push(found.ways.len() as u32 - 1);
            found.growth.resize(depth + 1, 0);
            found.growth[depth] += 1;
            found.descriptions.extend(
                (found.descriptions.len() < MOST_DRAWN)
                    .then(|| (design.clone(), runner.system.readings())),
            );
        }
        if let Some(design) = design.filter(|design| {
            observation.program.is_none() || self.pairs.insert((design.clone(), number))
        }) {
            *found.behind.entry(design).or_default() += 1;
        }
        runner.show_watcher();
        Ok(Some(number))
    }
}

impl<S: System> Tester<S> for Survey<S> {
    fn advance(&mut self, walk: &mut Walk<S>) -> Go<()> {
        let Some(Tried { from, to, is_new }) = self.reach.advance(walk, Walk::test)? else {
            self.is_done = true;
            return Err(Ending::Finished("no step failed".into()).into());
        };
        walk.search.has_run_a_step = true;
        if is_new {
            let way = from
                .as_ref()
                .map(|(before, input)| (*before as u32, self.step(walk.runner, input)));
            self.found.ways.push(way);
            self.programs.push(None);
            let last = self.programs.len() - 1;
            self.programs[last] =
                self.note(walk.runner, from.as_ref().map_or(0, |_| self.reach.depth() + 1))?;
        }
        let drawn = |state: usize| {
            self.programs[state].map(|number| number as usize).filter(|number| *number < MOST_DRAWN)
        };
        if let Some((before, input)) = &from
            && let Some(pair) = drawn(*before).zip(to.and_then(drawn))
        {
            let step = self.step(walk.runner, input);
            let steps = self.found.transitions.entry(pair).or_default();
            steps.extend((!steps.contains(&step)).then(|| Step::clone(&step)));
        }
        Ok(())
    }

    fn failed(&mut self, _: Option<&Found>) {
        self.reach.displace();
    }

    fn conclude(&mut self, _: &Runner<S>, outcome: &mut Outcome) {
        self.found.is_exact = self.reach.is_exact();
        self.found.sampled = self.reach.sampled().map(str::to_owned).collect();
        self.found.extent = match self.reach.depth() {
            _ if !self.reach.is_whole() => Extent::Sampled,
            _ if self.reach.is_closed() => Extent::Closed,
            depth if self.is_done => Extent::Depth(depth),
            depth => Extent::Budget(depth),
        };
        outcome.notes.extend(self.reach.gaps());
    }
}

/// An exploration, which can be followed by searches that its watcher sees too.
pub struct Explorer<'a, S: System> {
    runner: Runner<S>,
    host: &'a dyn Host,
    report: Report,
    known: Vec<Kind>,
    /// What was found.
    pub reachable: Reachable,
}

impl<'a, S: System> Explorer<'a, S> {
    /// Finds R_k for the depth in `settings`, and shows each state to `watcher`. A step that fails leads nowhere.
    pub fn new(system: S, settings: &Settings, host: &'a dyn Host, watcher: Watcher) -> Self {
        let mut runner = Runner::new(system);
        runner.watcher = Some((watcher, runner.system.state_names()));
        let ops = runner.signature.init.into_iter().chain(runner.signature.searched()).collect();
        let mut survey = Survey {
            reach: Reach::new(
                &runner.signature,
                ops,
                Identity::Observed,
                settings.depth,
                Some(settings.seed),
            ),
            found: Reachable::default(),
            programs: Vec::new(),
            numbers: HashMap::new(),
            pairs: HashSet::new(),
            steps: HashMap::new(),
            is_done: false,
        };
        let mut known = Vec::new();
        let report = run(&mut runner, settings, host, &mut known, Some(&mut survey));
        Explorer { runner, host, report, known, reachable: survey.found }
    }

    /// What has happened so far.
    pub fn outcome(&self) -> &Outcome {
        &self.report.outcome
    }

    /// Runs the guided search, and shows the watcher every state on its way.
    pub fn search(&mut self, settings: &Settings) {
        if matches!(
            self.outcome().ending,
            Ending::Broken(..) | Ending::Interrupted | Ending::Failure
        ) {
            return;
        }
        self.runner.watches_every_step = true;
        let Report { outcome: mut later, states, .. } =
            run(&mut self.runner, settings, self.host, &mut self.known, None);
        if self.reachable.extent == Extent::Closed && !states.is_subset(&self.report.states) {
            self.reachable.extent = Extent::Sampled;
            later.notes.push("a further search met a state that looks like none of these, so the program holds more than is observed".into());
        }
        let earlier = std::mem::replace(&mut self.report.outcome, later);
        let all = &mut self.report.outcome;
        all.failures.splice(..0, earlier.failures);
        all.discovery = earlier.discovery;
        all.steps_to_failure = earlier.steps_to_failure.or(all.steps_to_failure);
        all.notes.retain(|note| !earlier.notes.contains(note));
        all.notes.splice(..0, earlier.notes);
        if !matches!(all.ending, Ending::Broken(..) | Ending::Interrupted) {
            all.ending = earlier.ending;
        }
    }

    /// What was found, and what happened.
    pub fn finish(self) -> (Reachable, Outcome) {
        let states = Some(self.reachable.count());
        (self.reachable, Outcome { states, ..self.report.into_outcome() })
    }
}

fn run<S: System>(
    runner: &mut Runner<S>,
    settings: &Settings,
    host: &dyn Host,
    known: &mut Vec<Kind>,
    tester: Option<&mut (dyn Tester<S> + '_)>,
) -> Report {
    let settings = &Settings { jobs: 1, keep_going: true, ..settings.clone() };
    let mut pace = Pace::alone(settings, host);
    pace.known = std::mem::take(known);
    let report =
        Job { runner, pace: &mut pace, investigation: Investigation::new(settings) }.run(tester);
    *known = pace.known;
    report
}
