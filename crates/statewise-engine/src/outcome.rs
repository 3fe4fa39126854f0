//! What a run found and established.

use crate::{Coverage, Fault, Step};

/// The result of a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The seed that repeats the run.
    pub seed: u64,
    /// Every operation really run, replays and shrinking included.
    pub steps: u64,
    /// Steps whose result was known, so that the program did not run.
    pub recalled: u64,
    /// The steps run when the first failure was met.
    pub steps_to_failure: Option<u64>,
    /// The number of distinct program states seen, where states can be told apart.
    pub states: Option<usize>,
    /// In the first job, the steps so far and the distinct states by then, now and again. Where states
    /// cannot be told apart, those are the combinations of measures.
    pub discovery: Vec<(u64, usize)>,
    /// How often each operation ran.
    pub operations: Vec<Usage>,
    /// What was covered of the design, and seen of the representation states, where there are any.
    pub coverage: Option<Coverage>,
    /// The distinct failures, with those that replay first.
    pub failures: Vec<Failure>,
    /// What an enumeration has proved, however it ended.
    pub established: Option<String>,
    /// What was found in each setting of the preferences.
    pub settings: Vec<crate::Setting>,
    /// Why the run ended.
    pub ending: Ending,
    /// What else the user should know.
    pub notes: Vec<String>,
}

/// How often an operation ran.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Usage {
    /// The operation's name.
    pub name: String,
    /// The times that it really ran.
    pub runs: u64,
    /// The times that it was checked against a known result.
    pub recalled: u64,
}

/// What a run says about the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Steps ran, and none failed.
    Passed,
    /// A sequence fails, and has been replayed from reset.
    Failed,
    /// Neither can be said.
    Inconclusive,
}

impl Verdict {
    /// Its name in a stored result.
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Passed => "passed",
            Verdict::Failed => "failed",
            Verdict::Inconclusive => "inconclusive",
        }
    }
}

/// Why a run ended. Of several jobs' reasons, the one listed last here counts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// The given sequences have run, and no search was asked for.
    Replayed,
    /// Every test of a suite has passed, which establishes this.
    Suite(String),
    /// A strategy has done all that it was to, with this result.
    Finished(String),
    /// For a long while, every step that the search chose had a known result.
    Saturated,
    /// The step budget is spent.
    Steps,
    /// The time is up.
    Time,
    /// Every input has been tried in every reachable state, of which there are this many.
    Exhausted(usize),
    /// Some test of a suite, or some setting of the preferences, was not run to its end.
    CutShort,
    /// Steps ran, but not those that the run was for, as this says.
    Untested(String),
    /// No operation could run.
    NothingRan,
    /// A failure was met.
    Failure,
    /// The test itself is wrong or cannot run: why, and the steps that led there.
    Broken(String, Vec<String>),
    /// The user ended it.
    Interrupted,
}

/// A sequence that goes wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    pub(crate) steps: Vec<Step>,
    /// What goes wrong.
    pub fault: Fault,
    /// Whether it went wrong again from reset.
    pub confirmation: Confirmation,
    /// Whether shrinking ran to its end.
    pub shrunk: bool,
    /// Whether an enumeration has shown that no shorter sequence fails in this way.
    pub shortest: bool,
    /// What may vary in it while it still fails, as far as samples tell.
    pub regions: Vec<crate::Region>,
    /// The step after which the state already looks bad, and the readonly step that shows it.
    pub bad_after: Option<(usize, String)>,
    /// A shell transcript or Rust code that repeats it. Empty unless it has been replayed.
    pub script: String,
    /// The reset, and then what each step did. Empty unless it has been replayed.
    pub moments: Vec<crate::Moment>,
    /// The name of the scenario that it is, if it was given and not found.
    pub scenario: Option<String>,
}

/// The result of replaying a failure from reset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Confirmation {
    /// It failed in the same way.
    Confirmed,
    /// It gave this other answer.
    Differed(String),
    /// The run ended before the replay did.
    Pending,
}

impl Failure {
    /// A failure that has just been seen: neither replayed nor shrunk.
    pub fn seen(steps: Vec<Step>, fault: Fault) -> Failure {
        Failure {
            steps,
            fault,
            confirmation: Confirmation::Pending,
            shrunk: false,
            shortest: false,
            regions: Vec::new(),
            bad_after: None,
            script: String::new(),
            moments: Vec::new(),
            scenario: None,
        }
    }

    /// What is known of it beyond its steps, as a paragraph for people.
    pub fn findings(&self) -> Option<String> {
        let mut lines =
            Vec::from_iter(self.shortest.then(|| {
                "Enumeration proves that no shorter sequence fails in this way.".to_owned()
            }));
        lines.extend((!self.regions.is_empty()).then(|| "What matters, by sampling:".into()));
        lines.extend(self.regions.iter().map(|region| format!("  {region}")));
        lines.extend(self.bad_after.iter().map(|(step, look)| format!("The state looks bad from step {step} on: `{look}` fails after it, and passes before it.")));
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// What failures have in common if they count as one: the check, the design state and the last operation.
    pub fn kind(&self) -> impl std::hash::Hash + Eq + use<> {
        let op = self.steps.last().map(|step| step.op.clone());
        (self.fault.check.clone(), self.fault.state.clone(), op)
    }

    /// The sequence from reset.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Whether it has failed in the same way when replayed from reset.
    pub fn is_confirmed(&self) -> bool {
        self.confirmation == Confirmation::Confirmed
    }
}

impl Outcome {
    /// The outcome of a run in which nothing happened.
    pub fn empty(seed: u64, ending: Ending) -> Outcome {
        Outcome {
            seed,
            steps: 0,
            recalled: 0,
            steps_to_failure: None,
            states: None,
            discovery: Vec::new(),
            operations: Vec::new(),
            coverage: None,
            failures: Vec::new(),
            established: None,
            settings: Vec::new(),
            ending,
            notes: Vec::new(),
        }
    }

    /// Adds the steps and coverage of `other`, which ran the same operations.
    pub fn add_work(&mut self, other: &Outcome) {
        self.steps += other.steps;
        self.recalled += other.recalled;
        for (total, usage) in self.operations.iter_mut().zip(&other.operations) {
            total.runs += usage.runs;
            total.recalled += usage.recalled;
        }
        if let Some((total, coverage)) = self.coverage.as_mut().zip(other.coverage.clone()) {
            total.merge(coverage);
        }
    }

    /// Takes in all that `other` did and found, in another part of the same run.
    pub fn absorb(&mut self, other: Outcome) {
        self.add_work(&other);
        self.steps_to_failure =
            self.steps_to_failure.into_iter().chain(other.steps_to_failure).min();
        self.failures.extend(other.failures);
        if other.ending > self.ending {
            self.ending = other.ending;
        }
        for note in other.notes {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
    }

    /// The first failure that replays from reset.
    pub fn failure(&self) -> Option<&Failure> {
        self.failures.iter().find(|failure| failure.is_confirmed())
    }

    /// What the run says about the program.
    pub fn verdict(&self) -> Verdict {
        use Ending::{Exhausted, Finished, Replayed, Saturated, Steps, Suite, Time};
        match self.ending {
            _ if self.failure().is_some() => Verdict::Failed,
            Replayed | Suite(_) | Finished(_) | Saturated | Steps | Time | Exhausted(_)
                if self.failures.is_empty() =>
            {
                Verdict::Passed
            }
            _ => Verdict::Inconclusive,
        }
    }

    /// The operations that never ran.
    pub fn never_ran(&self) -> Vec<&str> {
        let unused = self.operations.iter().filter(|usage| usage.runs + usage.recalled == 0);
        unused.map(|usage| usage.name.as_str()).collect()
    }
}
