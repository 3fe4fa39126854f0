//! `statewise reliability`: trials that are drawn from a usage profile.

mod fit;
mod monitor;

use super::refuse_idle_pass;
use super::{complain_if_broken, jobs_for, load};
use crate::arguments::Reliability;
use crate::compare::{Comparing, Lineup};
use crate::file::{ModelFile, WrittenProfile};
use crate::shards::Label;
use crate::{Exit, report, signals, terminal};
use monitor::Monitor;
use statewise_engine::{Ending, Host, System, Value};
use statewise_model::{Alone, Model};
use statewise_reliability::{Error, Preview, Profile, Settings};
use statewise_store::{RunResult, Shelf};
use std::sync::Arc;

pub fn reliability(arguments: &Reliability) -> Result<Exit, String> {
    let target = &arguments.target;
    let (file, lineup) = load(target)?;
    if let Some(log) = &arguments.fit {
        return fit::print(&file, log, target.json);
    }
    let alone = alone(&lineup.model)?;
    let profile = profile(arguments, &file, &lineup, &alone)?;
    let mut notes = Vec::new();
    let settings = arguments.settings(jobs_for(&lineup, arguments.jobs, &mut notes))?;
    notes.extend(file.preload.as_ref().map(|_| {
        "a trial starts from reset, so the pre-load was not used; `setup` is part of each".into()
    }));
    notes.extend(
        lineup
            .old
            .as_ref()
            .map(|_| "a trial that does not draw the upgrade runs only the old version".into()),
    );

    signals::catch();
    let shelf = || Shelf::new(&file.folder, &file.name);
    let preview = preview(&file, &lineup, alone, &profile, &settings, &Monitor::new(shelf()));
    match &preview {
        Err(_) if signals::interrupted() => {}
        Err(why) if arguments.preview => return Err(format!("there is no preview: {why}")),
        Err(why) => terminal::inform(&format!("There is no preview: {why}.")),
        Ok(preview) if !arguments.preview => terminal::inform(&preview.to_string()),
        Ok(preview) if target.json => {
            terminal::print_json(&Value::map([("preview", preview.to_json())]));
        }
        Ok(preview) => terminal::print(preview.to_string().trim_end()),
    }
    if arguments.preview {
        return Ok(if preview.is_ok() { Exit::Passed } else { Exit::Interrupted });
    }

    let monitor = Monitor::new(shelf());
    let build = |_| Comparing::new(&lineup, settings.jobs);
    let run =
        statewise_reliability::run(build, &profile, &settings, &monitor, |it| monitor.notify(it));
    monitor.clear();
    let mut run = run.map_err(|error| error.to_string())?;
    run.outcome.notes.extend(notes);
    // Even without a pass there is a bound, and shards without one may add up to a pass.
    if run.reliability.trials() > run.reliability.unfinished_trials() {
        refuse_idle_pass(&lineup, &mut run.outcome);
    }
    let files = monitor.shelf.save(&mut run.outcome);
    let mut more = match run.outcome.ending {
        Ending::NothingRan | Ending::Untested(_) => {
            vec![("trials", Value::Int(0)), ("upper_bound", Value::Null)]
        }
        _ => run.json_fields(),
    };
    more.push(("preview", preview.ok().map(|preview| preview.to_json()).into()));
    more.extend(super::chart_field(&file));
    more.extend(
        arguments.shard.map(|shard| Label::new(shard, "reliability", &file, target, []).field()),
    );
    let assumptions = Vec::from_iter(lineup.assumption());
    let result = RunResult {
        files,
        assumptions,
        more,
        ..RunResult::new(&file.name, run.outcome.clone(), settings.jobs)
    };

    if target.json {
        terminal::print_json(&result.to_json());
    } else {
        let replay = |saved: &_| target.replay_command(saved);
        terminal::print(&report::trials(&result, &run.reliability, run.verdict(), &replay));
    }
    complain_if_broken(&run.outcome);
    let exit = Exit::of(&run.outcome.ending, run.verdict());
    Ok(target.reports.write(|| result.to_json(), exit))
}

fn alone(model: &Arc<Model>) -> Result<Alone, String> {
    Alone::new(model).map_err(|error| model.source.render(&error))
}

/// The profile to draw from, checked against the model.
fn profile(
    arguments: &Reliability,
    file: &ModelFile,
    lineup: &Lineup,
    alone: &Alone,
) -> Result<Profile, String> {
    // The laws and the upgrade come after the model's own operations.
    let mut own = alone.signature();
    own.operations.truncate(file.model.ops.len());
    let flagged = arguments.profile.as_deref().map(WrittenProfile::load).transpose()?;
    let Some(written) = flagged.as_ref().or(file.profile.as_ref()) else {
        return Err(format!(
            "{} has no `profile`, and a reliability figure holds only for a stated way of use.\n\
             Fit one to a log with --fit LOG, or paste this into the model and make it like real use:\n\n{}",
            file.name,
            Profile::starter(&own).to_yaml().trim_end()
        ));
    };
    written.check(&alone.signature(), &alone.all_state_names())?;
    let mut profile = written.profile.clone();
    let upgrade = lineup.old.as_ref().and(lineup.model.ops.last()).map(|op| &op.name.value);
    if let Some(name) = upgrade.filter(|name| !profile.names(name)) {
        return Err(format!(
            "the profile gives `{name}` no weight, so only the old version would be measured"
        ));
    }
    // Left empty, the weights would take in the laws and the upgrade, which no user sends.
    for kind in profile.kinds.iter_mut().filter(|kind| kind.weights.is_empty()) {
        let operations = own.searched().map(|op| &own.operations[op]);
        kind.weights = operations.map(|op| (op.name.clone(), op.weight)).collect();
    }
    Ok(profile)
}

/// What the trials look like on the model alone, or why that cannot be told.
fn preview(
    file: &ModelFile,
    lineup: &Lineup,
    alone: Alone,
    profile: &Profile,
    settings: &Settings,
    host: &dyn Host,
) -> Result<Preview, String> {
    let added = &lineup.model.ops[file.model.ops.len()..];
    if let Some(op) = added.iter().find(|op| profile.names(&op.name.value)) {
        return Err(format!("`{}` cannot be followed without the program", op.name.value));
    }
    statewise_reliability::preview(alone, profile, settings, host).map_err(|error| match error {
        // The profile has been checked, with the states that the model alone lacks.
        Error::Profile(_) => {
            "the profile names a representation state, which only the program can show".into()
        }
        other => other.to_string(),
    })
}
