//! Takes the fields that every run has back from its JSON.

use super::RunResult;
use crate::fields::{Damage, Field, Named, Read, Wide, get};
use statewise_engine::{
    Confirmation, Counts, Coverage, Ending, Failure, Fault, Moment, Outcome, Region, Setting,
    Usage, Value, Verdict,
};
use std::path::PathBuf;

struct Filed(Failure, Option<PathBuf>);
struct Counted(String, u64);
struct FailedOp(String, String);
struct Design([Counts; 2]);

impl Field for RunResult {
    fn read(json: &Value) -> Read<Self> {
        let Wide(seed) = get(json, "seed")?;
        let mut outcome = Outcome::empty(seed, ending(json)?);
        outcome.steps = get(json, "steps")?;
        outcome.recalled = get(json, "recalled")?;
        outcome.steps_to_failure = get(json, "steps_to_failure")?;
        outcome.states = get(json, "states")?;
        outcome.discovery = get(json, "discovery")?;
        outcome.operations = operations(json)?;
        outcome.coverage = coverage(json)?;
        outcome.settings = get(json, "settings")?;
        outcome.notes = get(json, "notes")?;
        if !matches!(outcome.ending, Ending::Suite(_)) {
            outcome.established = get(json, "guarantee")?;
        }
        let mut filed: Vec<Filed> = get(json, "failures")?;
        filed.iter_mut().for_each(|Filed(it, _)| it.confirmation = Confirmation::Confirmed);
        filed.extend(get::<Vec<Filed>>(json, "unconfirmed")?);
        let files;
        (outcome.failures, files) = filed.into_iter().map(|Filed(it, file)| (it, file)).unzip();
        let result = RunResult::new(&get::<String>(json, "subject")?, outcome, get(json, "jobs")?);
        Ok(RunResult { files, assumptions: get(json, "assumptions")?, ..result })
    }
}

impl Field for Verdict {
    fn read(value: &Value) -> Read<Self> {
        let name = String::read(value)?;
        let all = [Verdict::Passed, Verdict::Failed, Verdict::Inconclusive];
        let verdict = all.into_iter().find(|verdict| verdict.name() == name);
        verdict.ok_or_else(|| Damage::new(format!("there is no verdict {name:?}")))
    }
}

fn ending(json: &Value) -> Read<Ending> {
    Ok(match get::<String>(json, "ending")?.as_str() {
        "replayed" => Ending::Replayed,
        // A suite that did not pass has no guarantee.
        "suite" => Ending::Suite(get::<Option<_>>(json, "guarantee")?.unwrap_or_default()),
        "finished" => Ending::Finished(get(json, "finished")?),
        "cut-short" => Ending::CutShort,
        "saturated" => Ending::Saturated,
        "steps" => Ending::Steps,
        "time" => Ending::Time,
        "exhausted" => Ending::Exhausted(get(json, "exhausted_states")?),
        "nothing-ran" => Ending::NothingRan,
        "untested" => Ending::Untested(get(json, "untested")?),
        "failure" => Ending::Failure,
        "error" => Ending::Broken(get(json, "error")?, Vec::new()),
        "interrupted" => Ending::Interrupted,
        other => return Err(Damage::new(format!("there is no ending {other:?}")).within("ending")),
    })
}

fn operations(json: &Value) -> Read<Vec<Usage>> {
    let (Named(runs), never_ran) = (get(json, "operations")?, get::<Vec<_>>(json, "never_ran")?);
    // Of known results, the JSON tells only whether they kept an operation from being untested.
    let usage = |(name, runs)| {
        let recalled = u64::from(runs == 0 && !never_ran.contains(&name));
        Usage { name, runs, recalled }
    };
    Ok(runs.into_iter().map(usage).collect())
}

fn coverage(json: &Value) -> Read<Option<Coverage>> {
    let Some(Design([states, transitions])) = get(json, "design")? else { return Ok(None) };
    let representation = counts(json, "representation")?;
    Ok(Some(Coverage { states, transitions, representation, ..Coverage::default() }))
}

fn counts(json: &Value, key: &str) -> Read<Counts> {
    Ok(get::<Vec<_>>(json, key)?.into_iter().map(|Counted(name, count)| (name, count)).collect())
}

impl Field for Design {
    fn read(json: &Value) -> Read<Self> {
        Ok(Design([counts(json, "states")?, counts(json, "transitions")?]))
    }
}

impl Field for Counted {
    fn read(json: &Value) -> Read<Self> {
        Ok(Counted(get(json, "name")?, get(json, "count")?))
    }
}

impl Field for Filed {
    fn read(json: &Value) -> Read<Self> {
        let fault = Fault {
            check: get(json, "check")?,
            message: get(json, "message")?,
            expected: get(json, "expected")?,
            actual: get(json, "actual")?,
            state: get(json, "design_state")?,
        };
        let mut failure = Failure::seen(get(json, "steps")?, fault);
        failure.confirmation = get::<Option<_>>(json, "on_replay")?
            .map_or(Confirmation::Pending, Confirmation::Differed);
        failure.shrunk = get(json, "shrunk")?;
        failure.shortest = get(json, "shortest")?;
        failure.regions = get(json, "regions")?;
        failure.bad_after =
            get::<Option<_>>(json, "bad_after_step")?.zip(get(json, "bad_shown_by")?);
        failure.script = get(json, "script")?;
        failure.moments = get(json, "trace")?;
        failure.scenario = get(json, "scenario")?;
        Ok(Filed(failure, get::<Option<String>>(json, "file")?.map(PathBuf::from)))
    }
}

impl Field for Moment {
    fn read(json: &Value) -> Read<Self> {
        Ok(Moment {
            output: get(json, "output")?,
            design_state: get(json, "design_state")?,
            transitions: get(json, "transitions")?,
            readings: get::<Named<_>>(json, "readings")?.0,
            files: get(json, "files")?,
            rows: get(json, "rows")?,
        })
    }
}

impl Field for Region {
    fn read(json: &Value) -> Read<Self> {
        Ok(Region {
            argument: get(json, "argument")?,
            steps: get(json, "steps")?,
            finding: get(json, "finding")?,
        })
    }
}

impl Field for Setting {
    fn read(json: &Value) -> Read<Self> {
        let failures = get::<Vec<_>>(json, "failures")?.into_iter();
        Ok(Setting {
            witness: get(json, "witness")?,
            inputs: get(json, "inputs")?,
            whole: get(json, "all_inputs")?,
            failures: failures.map(|FailedOp(op, message)| (op, message)).collect(),
        })
    }
}

impl Field for FailedOp {
    fn read(json: &Value) -> Read<Self> {
        Ok(FailedOp(get(json, "op")?, get(json, "message")?))
    }
}
