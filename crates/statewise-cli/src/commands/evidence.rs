//! What a run without a failure may claim, and what that rests on.

use crate::compare::Lineup;
use crate::driver::Program;
use crate::file::ModelFile;
use statewise_engine::{Ending, Outcome, Verdict};

/// What `outcome` takes for granted. The run may also have relied on states that were `restored`.
pub fn assumptions(program: &Program, outcome: &mut Outcome, restored: bool) -> Vec<String> {
    if outcome.recalled == 0 && !restored && !matches!(outcome.ending, Ending::Exhausted(_)) {
        return Vec::from_iter(
            outcome.established.as_ref().map(|_| "the program is deterministic".into()),
        );
    }
    let places = if program.database.is_some() {
        "its folder and its database hold"
    } else {
        "its folder holds"
    };
    let mut assumptions = vec![format!(
        "the program is deterministic, and {places} all of its state, in names, modes and contents (not in file times)"
    )];
    if !program.ignored.is_empty() || !program.ignored_columns.is_empty() {
        let ignored =
            if program.ignored_columns.is_empty() { "files" } else { "files and columns" };
        assumptions.push(format!(
            "the ignored {ignored} affect the program only as far as `observe` shows"
        ));
    } else if outcome.states == Some(1) && outcome.verdict() == Verdict::Passed {
        outcome.notes.push("the folder never changed; if the program keeps its state elsewhere, set `system.snapshots: false`".into());
    }
    assumptions
}

/// A run that has not tested what it was to has not passed.
pub fn refuse_idle_pass(lineup: &Lineup, outcome: &mut Outcome) {
    if outcome.verdict() != Verdict::Passed {
        return;
    }
    if lineup.is_idle() {
        outcome.ending = Ending::NothingRan;
    } else if let Some(omission) = lineup.omission() {
        outcome.ending = Ending::Untested(omission.into());
    } else {
        outcome.notes.splice(..0, lineup.account());
    }
}

/// A proof takes equal variables for equal states of the model, and cannot look inside a closure.
pub fn assumption_of_a_proof(file: &ModelFile) -> Option<String> {
    (!file.model.functions.is_empty())
        .then(|| "no closure among the model's `functions` keeps state".into())
}
