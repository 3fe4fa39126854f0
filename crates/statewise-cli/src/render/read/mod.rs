//! Takes a JSON result back into types. Whatever is read here can be rendered without a further check.

mod check;
mod exploration;
mod fields;
mod reliability;
mod run;
mod shard;

pub use exploration::{Explored, Invariant};
pub use reliability::Trials;

use crate::shards::Label;
use fields::{Damage, Field, Read, get};
use statewise_engine::{Value, Verdict};
use statewise_model::Chart;
use statewise_store::{CheckResult, RunResult};

/// The newest version of the result that can be read.
const VERSION: u64 = 1;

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
    pub trials: Option<Trials>,
    pub label: Option<Label>,
}

impl Report {
    pub fn read(json: &Value) -> Result<Report, String> {
        match get(json, "version") {
            Ok(VERSION) => {}
            Ok(version @ 1..) => {
                return Err(format!(
                    "the result has format version {version}, and this statewise reads up to {VERSION}; use a newer one"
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
            let of_trials = run.trials.as_ref().map(|trials| trials.reliability.verdict());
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
            trials: json.get("reliability").map(|_| Trials::read(json)).transpose()?,
        })
    }
}

impl Field for Chart {
    fn read(value: &Value) -> Read<Self> {
        Chart::from_value(value).map_err(Damage::new)
    }
}

impl Field for Verdict {
    fn read(value: &Value) -> Read<Self> {
        match String::read(value)?.as_str() {
            "passed" => Ok(Verdict::Passed),
            "failed" => Ok(Verdict::Failed),
            "inconclusive" => Ok(Verdict::Inconclusive),
            other => Err(Damage::new(format!("there is no verdict {other:?}"))),
        }
    }
}
