//! The result of a run, as the one JSON object that `--json` prints.

#[cfg(feature = "reports")]
mod read;

use statewise_engine::{
    Confirmation, Counts, Coverage, Ending, Failure, Moment, Outcome, Region, Setting, Step, Value,
    Verdict,
};
use std::path::PathBuf;

/// The version of the format of results.
pub const RESULT_VERSION: u64 = 1;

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
    /// Fields that the command adds, or puts in place of the usual ones.
    pub more: Vec<(&'static str, Value)>,
}

impl RunResult {
    /// A result with nothing beside its outcome.
    pub fn new(subject: &str, outcome: Outcome, jobs: usize) -> RunResult {
        let files = vec![None; outcome.failures.len()];
        RunResult {
            subject: subject.to_owned(),
            outcome,
            jobs,
            files,
            assumptions: Vec::new(),
            more: Vec::new(),
        }
    }

    /// The result as JSON. It holds no times, so equal runs give equal results.
    pub fn to_json(&self) -> Value {
        let outcome = &self.outcome;
        let failures = |confirmed: bool| {
            outcome
                .failures
                .iter()
                .zip(&self.files)
                .filter(|(failure, _)| failure.is_confirmed() == confirmed)
                .map(failure_json)
                .collect()
        };
        let mut fields = vec![
            ("version", RESULT_VERSION.into()),
            ("verdict", outcome.verdict().name().into()),
            ("subject", (&self.subject).into()),
            ("seed", outcome.seed.into()),
            ("jobs", self.jobs.into()),
            ("steps", outcome.steps.into()),
            ("recalled", outcome.recalled.into()),
            ("steps_to_failure", outcome.steps_to_failure.into()),
            ("states", outcome.states.into()),
            (
                "discovery",
                outcome
                    .discovery
                    .iter()
                    .map(|(steps, states)| Value::List(vec![(*steps).into(), (*states).into()]))
                    .collect(),
            ),
            ("ending", ending_name(&outcome.ending).into()),
            ("exhausted", matches!(outcome.ending, Ending::Exhausted(_)).into()),
            ("assumptions", self.assumptions.iter().collect()),
            (
                "operations",
                Value::map(outcome.operations.iter().map(|usage| (&usage.name, usage.runs.into()))),
            ),
            ("never_ran", outcome.never_ran().into_iter().collect()),
            ("failures", failures(true)),
            ("unconfirmed", failures(false)),
            ("notes", outcome.notes.iter().collect()),
        ];
        if let Some(Coverage { states, transitions, representation, .. }) = &outcome.coverage {
            let list = |counts: &Counts| {
                counts
                    .iter()
                    .map(|(name, count)| {
                        Value::map([("name", name.into()), ("count", (*count).into())])
                    })
                    .collect()
            };
            fields.push((
                "design",
                Value::map([("states", list(states)), ("transitions", list(transitions))]),
            ));
            fields.push(("representation", list(representation)));
        }
        if let (Ending::Suite(claim), Verdict::Passed) = (&outcome.ending, outcome.verdict()) {
            fields.push(("guarantee", claim.into()));
        }
        fields.extend(outcome.established.iter().map(|claim| ("guarantee", claim.into())));
        fields.extend(
            (!outcome.settings.is_empty())
                .then(|| ("settings", outcome.settings.iter().map(setting_json).collect())),
        );
        match &outcome.ending {
            Ending::Broken(error, _) => fields.push(("error", error.into())),
            Ending::Untested(reason) => fields.push(("untested", reason.into())),
            Ending::Finished(claim) => fields.push(("finished", claim.into())),
            Ending::Exhausted(states) => fields.push(("exhausted_states", (*states).into())),
            _ => {}
        }
        for (name, value) in self.more.iter().cloned() {
            match fields.iter_mut().find(|(known, _)| *known == name) {
                Some((_, usual)) => *usual = value,
                None => fields.push((name, value)),
            }
        }
        Value::map(fields)
    }

    /// The result of a run that could not start.
    pub fn error_json(error: &str) -> Value {
        Value::map([
            ("version", RESULT_VERSION.into()),
            ("verdict", Verdict::Inconclusive.name().into()),
            ("ending", "error".into()),
            ("steps", Value::Int(0)),
            ("failures", Value::List(Vec::new())),
            ("error", error.into()),
        ])
    }
}

fn ending_name(ending: &Ending) -> &'static str {
    match ending {
        Ending::Replayed => "replayed",
        Ending::Suite(_) => "suite",
        Ending::Finished(_) => "finished",
        Ending::CutShort => "cut-short",
        Ending::Saturated => "saturated",
        Ending::Steps => "steps",
        Ending::Time => "time",
        Ending::Exhausted(_) => "exhausted",
        Ending::Untested(_) => "untested",
        Ending::NothingRan => "nothing-ran",
        Ending::Failure => "failure",
        Ending::Broken(..) => "error",
        Ending::Interrupted => "interrupted",
    }
}

fn setting_json(setting: &Setting) -> Value {
    let failure = |(op, message): &(String, String)| {
        Value::map([("op", op.into()), ("message", message.into())])
    };
    Value::map([
        ("witness", setting.witness.iter().map(Step::to_value).collect()),
        ("inputs", setting.inputs.into()),
        ("all_inputs", setting.whole.into()),
        ("failures", setting.failures.iter().map(failure).collect()),
    ])
}

fn moment_json(moment: &Moment) -> Value {
    let lines = |lines: &[String]| (!lines.is_empty()).then(|| lines.iter().collect());
    let fields = [
        ("output", moment.output.as_ref().map(Value::from)),
        ("design_state", moment.design_state.as_ref().map(Value::from)),
        (
            "transitions",
            (!moment.transitions.is_empty()).then(|| moment.transitions.iter().copied().collect()),
        ),
        ("readings", (!moment.readings.is_empty()).then(|| Value::Map(moment.readings.clone()))),
        ("files", lines(&moment.files)),
        ("rows", lines(&moment.rows)),
    ];
    Value::map(fields.into_iter().filter_map(|(name, field)| Some((name, field?))))
}

fn region_json(region: &Region) -> Value {
    Value::map([
        ("argument", (&region.argument).into()),
        ("steps", region.steps.iter().copied().collect()),
        ("finding", (&region.finding).into()),
        ("sampled", true.into()),
    ])
}

fn failure_json((failure, file): (&Failure, &Option<PathBuf>)) -> Value {
    let mut fields = vec![
        ("message", (&failure.fault.message).into()),
        ("check", (&failure.fault.check).into()),
        ("design_state", failure.fault.state.as_ref().into()),
        ("steps", failure.steps().iter().map(Step::to_value).collect()),
        ("trace", failure.moments.iter().map(moment_json).collect()),
        ("expected", failure.fault.expected.as_ref().into()),
        ("actual", failure.fault.actual.as_ref().into()),
        ("shrunk", failure.shrunk.into()),
        ("shortest", failure.shortest.into()),
        ("regions", failure.regions.iter().map(region_json).collect()),
        ("bad_after_step", failure.bad_after.as_ref().map(|(step, _)| *step).into()),
        ("bad_shown_by", failure.bad_after.as_ref().map(|(_, look)| look).into()),
        ("scenario", failure.scenario.as_ref().into()),
        ("script", (&failure.script).into()),
        ("file", file.as_ref().map(|file| file.to_string_lossy()).as_deref().into()),
    ];
    if let Confirmation::Differed(answer) = &failure.confirmation {
        fields.push(("on_replay", answer.into()));
    }
    Value::map(fields)
}
