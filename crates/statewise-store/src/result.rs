//! The result of a run, as the one JSON object that `--json` prints.

use crate::saved::step_json;
use serde_json::{Map, Value as Json, json};
use statewise_engine::{Confirmation, Ending, Failure, Outcome, Verdict};
use std::path::PathBuf;

const VERSION: u64 = 1;

/// An outcome with what a report needs beside it. Every report is rendered from this.
#[derive(Clone, Debug)]
pub struct RunResult {
    /// The model file or Rust type that was tested.
    pub subject: String,
    /// What the run found.
    pub outcome: Outcome,
    /// The number of jobs, which is needed with the seed to repeat the run.
    pub jobs: usize,
    /// Where each failure is saved.
    pub files: Vec<Option<PathBuf>>,
    /// What the result takes for granted about the program.
    pub assumptions: Vec<String>,
}

impl RunResult {
    /// The result as JSON. It holds no times, so equal runs give equal results.
    pub fn to_json(&self) -> Json {
        let outcome = &self.outcome;
        let failures = outcome.failures.iter().zip(&self.files);
        let (confirmed, unconfirmed): (Vec<_>, Vec<_>) =
            failures.partition(|(failure, _)| failure.is_confirmed());
        let list = |failures: Vec<_>| failures.into_iter().map(failure_json).collect::<Json>();
        let operations: Map<_, _> = outcome
            .operations
            .iter()
            .map(|usage| (usage.name.clone(), usage.runs.into()))
            .collect();
        let mut json = json!({
            "version": VERSION,
            "verdict": verdict_name(outcome.verdict()),
            "subject": self.subject,
            "seed": outcome.seed,
            "jobs": self.jobs,
            "steps": outcome.steps,
            "recalled": outcome.recalled,
            "steps_to_failure": outcome.steps_to_failure,
            "states": outcome.states,
            "ending": ending_name(&outcome.ending),
            "exhausted": matches!(outcome.ending, Ending::Exhausted(_)),
            "assumptions": self.assumptions,
            "operations": operations,
            "never_ran": outcome.never_ran(),
            "failures": list(confirmed),
            "unconfirmed": list(unconfirmed),
            "notes": outcome.notes,
        });
        if let Ending::Broken(error, _) = &outcome.ending {
            json["error"] = error.as_str().into();
        }
        json
    }

    /// The result of a run that could not start.
    pub fn error_json(error: &str) -> Json {
        json!({ "version": VERSION, "verdict": verdict_name(Verdict::Inconclusive), "ending": "error", "steps": 0, "failures": [], "error": error })
    }
}

fn verdict_name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "passed",
        Verdict::Failed => "failed",
        Verdict::Inconclusive => "inconclusive",
    }
}

fn ending_name(ending: &Ending) -> &'static str {
    match ending {
        Ending::Replayed => "replayed",
        Ending::Saturated => "saturated",
        Ending::Steps => "steps",
        Ending::Time => "time",
        Ending::Exhausted(_) => "exhausted",
        Ending::NothingRan => "nothing-ran",
        Ending::Failure => "failure",
        Ending::Broken(..) => "error",
        Ending::Interrupted => "interrupted",
    }
}

fn failure_json((failure, file): (&Failure, &Option<PathBuf>)) -> Json {
    let mut json = json!({
        "message": failure.fault.message,
        "check": failure.fault.check,
        "steps": failure.steps().iter().map(step_json).collect::<Json>(),
        "expected": failure.fault.expected,
        "actual": failure.fault.actual,
        "shrunk": failure.shrunk,
        "script": failure.script,
        "file": file.as_ref().map(|file| file.display().to_string()),
    });
    if let Confirmation::Differed(answer) = &failure.confirmation {
        json["on_replay"] = answer.as_str().into();
    }
    json
}
