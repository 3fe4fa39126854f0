//! What the engine needs from the thing under test.

use crate::{Coverage, Domain, Trail, Value};
use std::ops::Range;

/// A program with state, together with the checks that say what is right.
///
/// Choosing a step (`enabled`, `domain`, `things`) must not change the state.
pub trait System {
    /// A state that can be returned to without replaying its witness.
    type Snapshot;

    /// Whether a step costs far more than the engine's own work on it, as starting a process does.
    const DEAR_STEPS: bool;

    /// The operations and measures.
    fn signature(&self) -> Signature;

    /// Returns to no state at all, and checks it.
    fn reset(&mut self, tally: &mut Tally) -> Result<(), Stop>;

    /// Whether `op` may run now.
    fn enabled(&mut self, op: usize) -> Result<bool, Stop>;

    /// The domain of the parameter of `op` that follows the `earlier` arguments.
    /// It is asked only for parameters without a fixed domain.
    fn domain(&mut self, op: usize, earlier: &[Value]) -> Result<Domain, Stop>;

    /// The things at `positions`, as far as they exist, of a parameter whose domain is
    /// [`Domain::Things`]. `earlier` may be empty for a parameter that is `traceable`.
    fn things(
        &mut self,
        op: usize,
        parameter: usize,
        earlier: &[Value],
        positions: Range<usize>,
    ) -> Result<Vec<Value>, Stop>;

    /// Whether `op` may run on these `args`, which are in their domains.
    #[inline(always)]
    fn accepts(&mut self, _op: usize, _args: &[Value]) -> Result<bool, Stop> {
        Ok(true)
    }

    /// Sequences from reset that should cover what the design still lacks. Asked once, after a reset.
    fn leads(&mut self) -> Result<Vec<Trail>, Stop> {
        Ok(Vec::new())
    }

    /// What has been covered, if there is a design or there are representation states.
    fn coverage(&self) -> Option<Coverage> {
        None
    }

    /// The names of the design states and representation states.
    fn state_names(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether the design state or representation state of this name is active.
    fn is_in(&self, _state: &str) -> bool {
        false
    }

    /// Runs and checks the last step of `trail`, and counts it in `tally`.
    fn apply(&mut self, trail: &Trail, tally: &mut Tally) -> Result<(), Stop>;

    /// Runs the checks that belong at the end of the sequence `trail`. A reset or a restore follows.
    fn finish(&mut self, _trail: &Trail) -> Result<(), Stop> {
        Ok(())
    }

    /// What can be observed of the current state.
    fn view(&self) -> &View;

    /// Identifies the whole state exactly, if that can be done. It may cost more than a step.
    fn fingerprint(&mut self) -> Result<Option<u64>, Stop> {
        Ok(self.view().fingerprint)
    }

    /// Identifies the state as well as can be done. Steps that this takes are counted in `tally`.
    fn observe(&mut self, _tally: &mut Tally) -> Result<Option<Observation>, Stop> {
        Ok(self.fingerprint()?.map(|whole| Observation {
            whole,
            program: self.view().program,
            is_exact: true,
        }))
    }

    /// The values that describe the current state, for people and for test invariants.
    fn readings(&self) -> Vec<Value> {
        Vec::new()
    }

    /// The innermost design states that are active, as one name.
    fn design_state(&self) -> Option<String> {
        None
    }

    /// A snapshot of the current state, if one can be taken.
    fn save(&mut self) -> Option<Self::Snapshot> {
        None
    }

    /// A snapshot of a state that many sequences will start from, which is worth more trouble.
    fn save_start(&mut self) -> Result<Option<Self::Snapshot>, Stop> {
        Ok(self.save())
    }

    /// Returns to a saved state.
    fn restore(&mut self, _snapshot: &Self::Snapshot) -> Result<(), Stop> {
        Ok(())
    }

    /// Limits the reuse of earlier results from the next reset on.
    fn allow(&mut self, _shortcuts: Shortcuts) {}

    /// `thing`, which a step chose, as it may be shown and saved.
    fn disclose(&self, thing: Value) -> Value {
        thing
    }

    /// What the user should know of the run so far, whatever its verdict.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// What the last step did, in a sequence that runs with no shortcuts. It may have failed.
    fn moment(&self) -> Moment {
        Moment::default()
    }

    /// A script that repeats `trail` without statewise, which has just been run with no shortcuts.
    /// `drifts` says that the things chosen in it have other values in each run.
    fn script(&self, trail: &Trail, fault: &Fault, drifts: bool) -> String;
}

/// What can be told of one step of a failure, once it has run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moment {
    /// What the program gave, or the start of that.
    pub output: Option<String>,
    /// The innermost design states after it.
    pub design_state: Option<String>,
    /// The design's transitions that it took, by their index in [`Coverage::transitions`].
    pub transitions: Vec<usize>,
    /// The values that it changed, by name, as they are after it.
    pub readings: Vec<(String, Value)>,
    /// The files that it changed, as lines for people.
    pub files: Vec<String>,
    /// The same for the rows of a database.
    pub rows: Vec<String>,
}

/// What tells a state from others.
#[derive(Clone, Copy, Debug)]
pub struct Observation {
    /// Identifies the program's state and the oracle's together.
    pub whole: u64,
    /// Identifies the program's alone, if that is any different.
    pub program: Option<u64>,
    /// Whether states that it takes for one are sure to be so.
    pub is_exact: bool,
}

/// How far a system may rely on what it has seen before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcuts {
    /// Snapshots, and every known result.
    All,
    /// Snapshots, and known results of steps that passed.
    Passed,
    /// Every step really runs.
    None,
}

/// The parts of a system that never change.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    /// The operations, which the engine names by their index here.
    pub operations: Vec<Operation>,
    /// The constructor with drawn arguments, if there is one. It is the first step of every
    /// sequence, and no other.
    pub init: Option<usize>,
    /// Whether [`System::accepts`] and [`System::leads`] have anything to say.
    pub designed: bool,
    /// Whether [`System::finish`] checks anything.
    pub has_final_checks: bool,
    /// The kind of each entry of [`View::measures`].
    pub measures: Vec<MeasureKind>,
}

impl Signature {
    /// The operations that a strategy may choose: those with a weight, apart from the constructor.
    pub fn searched(&self) -> impl Iterator<Item = usize> {
        (0..self.operations.len())
            .filter(|op| self.operations[*op].weight > 0.0 && self.init != Some(*op))
    }

    /// Whether any operation sets a preference.
    pub fn has_preferences(&self) -> bool {
        self.operations.iter().any(|operation| operation.effect == Effect::Preference)
    }
}

/// What an operation does to the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Anything.
    Any,
    /// Nothing.
    Readonly,
    /// It sets a preference. Then the system checks that the other operations change nothing.
    Preference,
}

/// Something that can be done to a system.
#[derive(Clone, Debug)]
pub struct Operation {
    /// The name in steps.
    pub name: String,
    /// How often the search chooses it, against the others. With 0 it runs only where it is written.
    pub weight: f64,
    /// What it does to the state.
    pub effect: Effect,
    /// Its parameters, in the order in which they are drawn.
    pub parameters: Vec<Parameter>,
}

/// One argument of an operation.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// The name in steps. Parameters of one name share their values.
    pub name: String,
    /// The domain, if it depends on neither the state nor earlier arguments.
    pub fixed: Option<Domain>,
    /// Whether it chooses among things that can be listed without the earlier arguments.
    pub traceable: bool,
}

/// How the search may use a measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeasureKind {
    /// Larger and smaller mean something.
    Number,
    /// Only equality means something.
    Label,
}

/// What can be observed of a state.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// Numbers and labels that steer the search.
    pub measures: Box<[i64]>,
    /// Identifies the state of the program alone.
    pub program: Option<u64>,
    /// Identifies the whole state: the program's and the oracle's.
    pub fingerprint: Option<u64>,
}

/// Why a sequence cannot go on.
#[derive(Clone, Debug)]
pub enum Stop {
    /// The program did wrong.
    Failed(Box<Fault>),
    /// The test itself is wrong or cannot run, which says nothing about the program.
    Broken(String),
    /// The step was cut short, and has no verdict.
    Interrupted,
}

/// What a program did wrong.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fault {
    /// The check that failed, or the place of the panic. It tells failures apart.
    pub check: String,
    /// What went wrong, for people.
    pub message: String,
    /// What should have come.
    pub expected: Option<String>,
    /// What came.
    pub actual: Option<String>,
    /// The design state in which the step began. It tells failures apart too.
    pub state: Option<String>,
}

impl Stop {
    /// The same, with the design `state` in which a failing step began.
    pub fn in_state(self, state: Option<String>) -> Stop {
        match self {
            Stop::Failed(fault) => Fault { state, ..*fault }.into(),
            other => other,
        }
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Stop {
        Stop::Failed(Box::new(fault))
    }
}

/// Counts the work done.
#[derive(Clone, Debug)]
pub struct Tally {
    pub(crate) steps: u64,
    /// How often each operation ran, and how often it was recalled.
    pub(crate) by_op: Box<[(u64, u64)]>,
    pub(crate) recalled: u64,
    /// The cost of all steps, run or recalled, by which the search shares out its time.
    pub(crate) effort: u64,
}

impl Tally {
    /// The effort of a step that really runs. A recalled one costs 1.
    pub(crate) const STEP: u64 = 32;

    pub(crate) fn new(operations: usize) -> Tally {
        Tally { steps: 0, by_op: vec![(0, 0); operations].into(), recalled: 0, effort: 0 }
    }

    /// The steps that have really run.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// `op` really runs on the program.
    #[inline(always)]
    pub fn ran(&mut self, op: usize) {
        self.steps += 1;
        self.by_op[op].0 += 1;
        self.effort += Tally::STEP;
    }

    /// `op` has been done, and was no step of its own: it is made of others, or it asks nothing of the program.
    pub fn did(&mut self, op: usize) {
        self.by_op[op].0 += 1;
        self.effort += 1;
    }

    /// The result of `op` was known, so the program did not run.
    pub fn recalled(&mut self, op: usize) {
        self.by_op[op].1 += 1;
        self.recalled += 1;
        self.effort += 1;
    }
}
