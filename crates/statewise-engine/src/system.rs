//! What the engine needs from the thing under test.

use crate::{Coverage, Domain, Fault, Signature, Stop, Tally, Trail, Value};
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

    /// If the last step had the whole sequence run again, so that every id may be new: the
    /// [`crate::Runner::origins`] of that run. Otherwise the step would seem to have made them all.
    fn origins_after_replay(&self) -> Option<crate::Origins> {
        None
    }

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
