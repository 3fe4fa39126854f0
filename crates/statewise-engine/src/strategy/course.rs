//! Runs the tests of a suite, in place of the search.

use super::Tester;
use crate::runner::{Found, Runner, Saved};
use crate::search::{Go, Walk};
use crate::{Domain, Ending, Outcome, Shard, Stop, System, Value, counted};
use std::iter::Peekable;

/// Jobs take turns at this many tests, since neighbours share the longest prefixes.
const TESTS_A_TURN: usize = 16;

/// Tests that were fixed in advance, and what passing them all establishes.
pub trait Suite: std::fmt::Debug + Send + Sync {
    /// The steps that tests are made of, as an operation and its arguments. A null argument whose
    /// domain depends on the state stands for the simplest value there.
    fn inputs(&self) -> &[(usize, Vec<Value>)];

    /// Each test, as indices of its inputs. Those with a common prefix should come together.
    fn tests(&self) -> Box<dyn Iterator<Item = Vec<usize>> + '_>;

    /// How many tests there are.
    fn test_count(&self) -> u64;

    /// What is established if every test passes, with its assumptions.
    fn claim(&self) -> String;

    /// What else the user should know, whatever the verdict.
    fn notes(&self) -> Vec<String>;
}

/// A state within the current test: after how many inputs, and the length of the trail there.
struct Waypoint<S: System>(usize, usize, Saved<S>);

/// One job's way through a suite.
pub(crate) struct Course<'a, S: System> {
    suite: &'a dyn Suite,
    tests: Peekable<Box<dyn Iterator<Item = Vec<usize>> + 'a>>,
    passed: Ending,
    waypoints: Vec<Waypoint<S>>,
    /// Whether every test so far has run to its end.
    whole: bool,
    /// The first step that the system would not take.
    refused: Option<String>,
}

impl<'a, S: System> Course<'a, S> {
    pub(crate) fn new(suite: &'a dyn Suite, shard: Shard, job: usize, jobs: usize) -> Self {
        // Each shard has a stretch of its own, so that their numbers of jobs need not agree.
        let part = shard.part_of(suite.test_count());
        let tests = suite.tests().take(part.end as usize).skip(part.start as usize);
        let own = tests.enumerate().filter(move |(index, _)| index / TESTS_A_TURN % jobs == job);
        let tests: Box<dyn Iterator<Item = _>> = Box::new(own.map(|(_, test)| test));
        let passed = match shard {
            Shard::WHOLE => Ending::Suite(suite.claim()),
            _ => Ending::Finished(format!(
                "the {} of {shard} passed; only all shards together make the suite",
                counted(part.end - part.start, "test")
            )),
        };
        Course {
            suite,
            tests: tests.peekable(),
            passed,
            waypoints: Vec::new(),
            whole: true,
            refused: None,
        }
    }

    fn run(&mut self, test: &[usize], walk: &mut Walk<S>) -> Go<()> {
        let done = match self.waypoints.last() {
            Some(Waypoint(done, length, saved)) => {
                let witness = walk.runner.trail.prefix(*length);
                walk.runner.restore(saved, witness)?;
                *done
            }
            None => walk.restart().map(|()| 0)?,
        };
        let shared = self
            .tests
            .peek()
            .map_or(0, |next| next.iter().zip(test).take_while(|(a, b)| a == b).count());
        self.waypoints.retain(|waypoint| waypoint.0 <= shared);
        for (index, input) in test.iter().enumerate().skip(done) {
            if index == shared && index > done {
                let length = walk.runner.trail.len();
                self.waypoints
                    .extend(walk.runner.save().map(|saved| Waypoint(index, length, saved)));
            }
            walk.keep_pace()?;
            let (op, args) = &self.suite.inputs()[*input];
            let args = filled(walk.runner, *op, args)?;
            if walk.runner.play(*op, &args)?.is_err() {
                self.whole = false;
                self.refused
                    .get_or_insert_with(|| walk.runner.signature.step(*op, &args).to_string());
                break;
            }
            walk.search.has_run_a_step = true;
        }
        walk.finish()
    }
}

impl<S: System> Tester<S> for Course<'_, S> {
    fn advance(&mut self, walk: &mut Walk<S>) -> Go<()> {
        match self.tests.next() {
            Some(test) => self.run(&test, walk),
            None if self.whole => Err(self.passed.clone().into()),
            None => Err(Ending::CutShort.into()),
        }
    }

    fn failed(&mut self, _: Option<&Found>) {
        // If the failure turns out to be a snapshot's, the tests that passed prove nothing either.
        self.whole = false;
        self.waypoints.clear();
    }

    fn cut_off(&self, ending: Ending) -> Ending {
        if ending == self.passed { ending } else { ending.max(Ending::CutShort) }
    }

    fn conclude(&mut self, _: &Runner<S>, outcome: &mut Outcome) {
        outcome.notes.extend(self.suite.notes());
        outcome.notes.extend(
            self.refused
                .iter()
                .map(|step| format!("a test needs `{step}` where the code does not allow it")),
        );
    }
}

/// `args` with a value in each place that the suite leaves open.
fn filled<S: System>(
    runner: &mut Runner<S>,
    op: usize,
    args: &[Value],
) -> Result<Vec<Value>, Stop> {
    let signature = runner.signature.clone();
    let is_open = |index: usize| {
        args[index] == Value::Null && signature.operations[op].parameters[index].fixed.is_none()
    };
    if !(0..args.len()).any(is_open) || !runner.enabled(op)? {
        return Ok(args.to_vec());
    }
    let mut filled = args.to_vec();
    for (index, arg) in filled.iter_mut().enumerate() {
        match runner.domain(op)? {
            domain if domain.is_empty() => break,
            Domain::Things(_) if is_open(index) => *arg = runner.pick(op, 0)?,
            domain if is_open(index) => *arg = domain.simplest(),
            _ => {}
        }
        runner.trail.args.push(arg.clone());
    }
    runner.trail.drop_pending();
    Ok(filled)
}
