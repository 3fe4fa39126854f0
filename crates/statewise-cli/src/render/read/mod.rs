//! Takes a JSON result back into types. Whatever is read here can be rendered without a further check.

mod exploration;

pub use exploration::{Explored, Invariant};

use crate::shards::Label;
use statewise_engine::{Value, Verdict};
use statewise_model::Chart;
use statewise_reliability::Reliability;
use statewise_store::fields::{Damage, Field, Read, get};
use statewise_store::{CheckResult, RESULT_VERSION, RunResult};

pub struct Report {
    pub verdict: Verdict,
    pub content: Content,
}

pub enum Content {
    Run(Box<Run>),
    Check(CheckResult),
    /// Why a run could not start.
    Error(String),
}

/// What a command that runs the program has found.
pub struct Run {
    pub result: RunResult,
    pub chart: Option<Chart>,
    pub explored: Option<Explored>,
    pub trials: Option<Reliability>,
    pub label: Option<Label>,
}

impl Report {
    pub fn read(json: &Value) -> Result<Report, String> {
        match get(json, "version") {
            Ok(RESULT_VERSION) => {}
            Ok(version @ 1..) => {
                return Err(format!(
                    "the result has format version {version}, and this statewise reads up to {RESULT_VERSION}; use a newer one"
                ));
            }
            _ => return Err("this is not a result of statewise: it has no `version`".into()),
        }
        Report::of_this_version(json).map_err(|damage| format!("the result is damaged: {damage}"))
    }

    fn of_this_version(json: &Value) -> Read<Report> {
        let stated = get(json, "verdict")?;
        let (borne_out, content) = if json.get("model_states").is_some() {
            let check = CheckResult::read(json)?;
            (check.verdict(), Content::Check(check))
        } else if json.get("subject").is_none() {
            (Verdict::Inconclusive, Content::Error(get(json, "error")?))
        } else {
            let run = Run::read(json)?;
            // Only the trials know of a target, which may be shown in spite of failures.
            let of_trials = run.trials.as_ref().map(Reliability::verdict);
            (of_trials.unwrap_or(run.result.outcome.verdict()), Content::Run(run.into()))
        };
        // A command may claim less than its run did, but never more.
        if stated != borne_out && stated != Verdict::Inconclusive {
            return Err(Damage::new("the rest does not bear it out").within("verdict"));
        }
        Ok(Report { verdict: stated, content })
    }

    /// The model file or Rust type, or the tool's own name if no model was read.
    pub fn subject(&self) -> &str {
        match &self.content {
            Content::Run(run) => &run.result.subject,
            Content::Check(check) => &check.subject,
            Content::Error(_) => "statewise",
        }
    }
}

impl Field for Run {
    fn read(json: &Value) -> Read<Self> {
        Ok(Run {
            result: RunResult::read(json)?,
            chart: get(json, "chart")?,
            explored: get(json, "exploration")?,
            label: get(json, "shard")?,
            trials: get(json, "reliability")?,
        })
    }
}
