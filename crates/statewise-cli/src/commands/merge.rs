use super::{complain_if_broken, refuse_among};
use crate::arguments::Merge;
use crate::render::read::{Content, Report};
use crate::shards::{self, Part};
use crate::{Exit, render, report, terminal};
use statewise_engine::Value;
use std::path::Path;

pub fn merge(merge: &Merge) -> Result<Exit, String> {
    merge.reports.prepare(|path| refuse_among(&merge.results, "one of the results", path))?;
    let mut results = merge.results.iter().map(|path| read(path)).collect::<Result<Vec<_>, _>>()?;
    let (json, report) = match &results[..] {
        [(json, _)] if json.get("shard").is_none() => results.remove(0),
        _ => {
            let parts = merge.results.iter().zip(results).map(|(path, (_, it))| part(path, it));
            let json = shards::join(parts.collect::<Result<_, _>>()?)?.to_json();
            Report::read(&json).map(|report| (json, report))?
        }
    };
    if merge.json {
        terminal::print_json(&json);
    } else {
        terminal::print(&text(&report));
    }
    let exit = match &report.content {
        Content::Run(run) => {
            complain_if_broken(&run.result.outcome);
            Exit::of(&run.result.outcome.ending, report.verdict)
        }
        Content::Check(_) => report.verdict.into(),
        Content::Error(_) => Exit::Unusable,
    };
    Ok(merge.reports.write(|| json, exit))
}

fn read(path: &Path) -> Result<(Value, Report), String> {
    let read = || {
        let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        if text.trim().is_empty() {
            return Err("it is empty, so its run did not come to an end".to_owned());
        }
        let json = Value::from_json(&text)
            .map_err(|why| format!("it is not what --json prints: {why}"))?;
        Report::read(&json).map(|report| (json, report))
    };
    read().map_err(|why| format!("cannot read {}: {why}", path.display()))
}

fn part(path: &Path, report: Report) -> Result<Part<'_>, String> {
    let name = path.display();
    let no_shard =
        || format!("{name} is not from a run with --shard, so it can only be shown alone");
    match report.content {
        Content::Run(mut run) => {
            Ok(Part { path, label: run.label.take().ok_or_else(no_shard)?, run: *run })
        }
        Content::Check(_) => Err(no_shard()),
        Content::Error(error) => Err(format!("{name} is from a run that could not start: {error}")),
    }
}

fn text(report: &Report) -> String {
    let replay = |saved: &Path| match report.subject().contains("::") {
        true => format!("run the Rust test again, which begins with {}", saved.display()),
        false => format!("give `statewise replay` the file {}", saved.display()),
    };
    match &report.content {
        Content::Check(check) => report::check::text(check),
        Content::Run(run) if run.explored.is_none() => match &run.trials {
            Some(trials) => report::trials(&run.result, trials, report.verdict, &replay),
            None => report::test(&run.result, &replay),
        },
        _ => render::Summary::of(report).words(report),
    }
}
