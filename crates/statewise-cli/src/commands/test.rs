use super::evidence::assumption_of_a_proof;
use super::{
    Console, assumptions, complain_if_broken, jobs_for, load_with, open_shelf, refuse_idle_pass,
};
use crate::arguments::{self, Budget, Rounds, SuiteSize, Test};
use crate::compare::{Comparing, Lineup};
use crate::file::ModelFile;
use crate::shards::Label;
use crate::{Exit, report, signals, terminal};
use statewise_engine::{Effect, Ending, Settings, Shard, Strategy, counted};
use statewise_store::RunResult;
use std::sync::Arc;

pub fn test(test: &Test) -> Result<Exit, String> {
    let enumerates = test.strategy == Some(arguments::Strategy::Enumerate);
    let (file, lineup) = load_with(
        &test.target,
        if enumerates { ModelFile::merge_preload } else { |_: &mut _| {} },
    )?;
    let (shelf, scenarios, mut notes) = open_shelf(&file)?;
    notes.extend(lineup.missing_upgrades(&scenarios));
    let strategy = strategy(test, &file, &lineup)?;
    let has_an_end = matches!(strategy, Strategy::Suite(_)) || test.rounds.sequences.is_some();
    let starts_at_reset = strategy.needs_one_job() || matches!(strategy, Strategy::Suite(_));
    notes.extend(
        (starts_at_reset && file.preload.is_some())
            .then(|| "this strategy starts from reset, so the pre-load was not used".into()),
    );
    let settings = Settings {
        jobs: if strategy.needs_one_job() { 1 } else { jobs_for(&lineup, test.jobs, &mut notes) },
        keep_going: test.keep_going,
        scenarios,
        preload: file.preload.clone().filter(|_| !starts_at_reset),
        strategy,
        depth: test.depth,
        region_steps: test.region_steps,
        shard: test.shard.unwrap_or(Shard::WHOLE),
        ..test.budget.settings(has_an_end)
    };

    let label =
        test.shard.map(|shard| label(test, shard, &file, &settings.strategy)).transpose()?;

    signals::catch();
    let build = |_| Comparing::new(&lineup, settings.jobs);
    let mut outcome =
        statewise_engine::test(build, &settings, &Console::new(settings.jobs, Some(&shelf)));

    outcome.notes.extend(notes);
    refuse_idle_pass(&lineup, &mut outcome);
    let program = &lineup.program;
    let restores = program.snapshots && !program.has_memory();
    let mut assumptions = assumptions(program, &mut outcome, starts_at_reset && restores);
    assumptions.extend(lineup.assumption());
    if starts_at_reset || matches!(outcome.ending, Ending::Exhausted(_)) {
        assumptions.extend(assumption_of_a_proof(&file));
    }
    let files = shelf.save(&mut outcome);
    let mut more = super::chart_field(&file);
    more.extend(label.map(|label| label.field()));
    let result = RunResult {
        files,
        assumptions,
        more,
        ..RunResult::new(&file.name, outcome, settings.jobs)
    };

    if test.target.json {
        terminal::print_json(&result.to_json());
    } else {
        let text = report::test(&result, &|saved| test.target.replay_command(saved));
        if !text.is_empty() {
            terminal::print(&text);
        }
    }
    complain_if_broken(&result.outcome);
    Ok(test.target.reports.write(|| result.to_json(), Exit::from(&result.outcome)))
}

/// What the result of this `shard` says of the run that it is part of.
fn label(
    test: &Test,
    shard: Shard,
    file: &ModelFile,
    strategy: &Strategy,
) -> Result<Label, String> {
    let (name, claim) = match strategy {
        Strategy::Suite(suite) if suite.test_count() < shard.count => {
            let tests = counted(suite.test_count(), "test");
            return Err(format!(
                "the suite has {tests}, which is too few for {} shards",
                shard.count
            ));
        }
        Strategy::Suite(suite) => (format!("suite {:?}", test.size.options()), Some(suite.claim())),
        Strategy::Search => ("search".into(), None),
        Strategy::Random => ("random".into(), None),
        Strategy::Art => ("art".into(), None),
        Strategy::Sarte(sarte) => (format!("{sarte:?}"), None),
        Strategy::Enumerate | Strategy::Preferences => {
            return Err(
                "enumerate and preferences cannot be split into shards; use --strategy search"
                    .into(),
            );
        }
    };
    let Budget { seed, steps, time } = test.budget;
    let settings = [
        ("--strategy", name.into()),
        ("--seed", seed.into()),
        ("--steps", steps.into()),
        ("--time", time.map(|time| humantime::format_duration(time).to_string()).into()),
        ("--depth", test.depth.into()),
        ("--keep-going", test.keep_going.into()),
    ];
    Ok(Label { claim, ..Label::new(shard, "test", file, &test.target, settings) })
}

fn strategy(test: &Test, file: &ModelFile, lineup: &Lineup) -> Result<Strategy, String> {
    use arguments::Strategy::{Art, Enumerate, Preferences, Random, Sarte, Search, Suite};
    let has_preferences = file.model.ops.iter().any(|op| op.effect == Effect::Preference);
    let chosen = test.strategy.unwrap_or(
        if has_preferences && lineup.old.is_none() && file.preload.is_none() {
            Preferences
        } else {
            Search
        },
    );
    let refusal = match chosen {
        _ if chosen != Suite && test.size != SuiteSize::default() => {
            "the options of a suite need --strategy suite"
        }
        _ if chosen != Sarte && test.rounds != Rounds::default() => {
            "the options of SARTE need --strategy sarte"
        }
        Search | Sarte | Preferences | Suite if test.depth.is_some() => {
            "--depth needs --strategy enumerate, random or art"
        }
        Suite | Preferences if lineup.old.is_some() => {
            "this strategy has no upgrade in it, so --upgrade-from needs another"
        }
        Preferences if file.preload.is_some() => {
            "settings are reached from reset, so a model with `preload` needs another strategy"
        }
        Preferences if !has_preferences => "no operation of the model has `preference: true`",
        Preferences => return Ok(Strategy::Preferences),
        Search => return Ok(Strategy::Search),
        Random => return Ok(Strategy::Random),
        Art => return Ok(Strategy::Art),
        Sarte => return Ok(Strategy::Sarte(test.rounds.sarte())),
        Enumerate => return Ok(Strategy::Enumerate),
        Suite => {
            return Ok(Strategy::Suite(Arc::new(file.suite(&file.model, &test.size.options())?)));
        }
    };
    Err(refusal.into())
}
