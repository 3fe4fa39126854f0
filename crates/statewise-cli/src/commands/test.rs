use super::{complain_if_broken, load, open_shelf};
use crate::arguments::{Strategy, SuiteSize, Test};
use crate::compare::{Comparing, Lineup};
use crate::terminal::{self, ProgressLine};
use crate::{Exit, report};
use statewise_engine::{Ending, Failure, Host, Outcome, Progress, Settings, Verdict};
use statewise_store::{RunResult, Shelf};
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::{Duration, Instant};

const DEFAULT_TIME: Duration = Duration::from_secs(30);

/// Shrinking a failure may take as long as the search may, and at least this.
const LEAST_SHRINK_TIME: Duration = Duration::from_secs(60);

struct Console<'a> {
    start: Instant,
    line: ProgressLine,
    shelf: &'a Shelf,
}

impl Host for Console<'_> {
    fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    fn interrupted(&self) -> bool {
        terminal::interrupted()
    }

    fn progress(&self, job: usize, progress: Progress) {
        self.line.update(job, progress);
    }

    fn found(&self, draft: &Failure) {
        self.shelf.save_draft(draft);
    }
}

pub fn test(test: &Test) -> Result<Exit, String> {
    let (file, lineup) = load(&test.target)?;
    let (shelf, scenarios, notes) = open_shelf(&file)?;
    let suite = match test.strategy {
        Strategy::Suite if lineup.old.is_some() => {
            return Err(
                "a suite has no upgrade in it, so --upgrade-from needs another strategy".into()
            );
        }
        Strategy::Suite => {
            let templates: Vec<_> = file.program.templates().collect();
            Some(Arc::new(statewise_model::plan(&file.model, &templates, &test.size.options())?)
                as _)
        }
        _ if test.size != SuiteSize::default() => {
            return Err("the options of a suite need --strategy suite".into());
        }
        _ => None,
    };
    let time = test.time.or((test.steps.is_none() && suite.is_none()).then_some(DEFAULT_TIME));
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let settings = Settings {
        seed: test.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000),
        steps: test.steps,
        time,
        shrink_time: time.map(|time| time.max(LEAST_SHRINK_TIME)),
        // Jobs would share the server at a fixed address.
        jobs: if lineup.program.url.is_some() {
            1
        } else {
            test.jobs.map_or_else(cores, usize::from)
        },
        keep_going: test.keep_going,
        side_failures: true,
        scenarios,
        preload: file.preload.clone().filter(|_| suite.is_none()),
        suite,
    };

    terminal::catch_signals();
    let console =
        Console { start: Instant::now(), line: ProgressLine::new(settings.jobs), shelf: &shelf };
    let mut outcome =
        statewise_engine::test(|_| Comparing::new(&lineup, settings.jobs), &settings, &console);
    drop(console);

    outcome.notes.extend(notes);
    if test.jobs.is_some_and(|jobs| usize::from(jobs) > settings.jobs) {
        outcome.notes.push("`system.url` names one server, so there was one job".into());
    }
    refuse_idle_pass(&lineup, &mut outcome);
    let assumptions = assumptions(&lineup, &mut outcome);
    let files = shelf.save(&mut outcome);
    let result =
        RunResult { subject: file.name.clone(), outcome, jobs: settings.jobs, files, assumptions };

    if test.target.json {
        terminal::print_json(&result.to_json());
    } else {
        let text = report::test(&result, &|saved| test.target.replay_command(saved));
        if !text.is_empty() {
            terminal::print(&text);
        }
    }
    complain_if_broken(&result.outcome);
    Ok(Exit::from(&result.outcome))
}

/// A run that never reached the program, or never its new version, has not passed.
fn refuse_idle_pass(lineup: &Lineup, outcome: &mut Outcome) {
    let answered =
        outcome.operations.iter().zip(&lineup.program.ops).filter(|(_, op)| op.is_answered());
    let is_idle = answered.map(|(usage, _)| usage.runs).max() == Some(0);
    let never_upgraded =
        lineup.old.is_some() && outcome.operations.last().is_some_and(|upgrade| upgrade.runs == 0);
    if outcome.verdict() == Verdict::Passed && (is_idle || never_upgraded) {
        outcome.ending = Ending::NothingRan;
        outcome
            .notes
            .extend(never_upgraded.then(|| "no sequence got as far as the upgrade".into()));
    }
}

fn assumptions(lineup: &Lineup, outcome: &mut Outcome) -> Vec<String> {
    let program = &lineup.program;
    let restored =
        matches!(outcome.ending, Ending::Suite(_)) && program.snapshots && !program.has_memory();
    if outcome.recalled == 0 && !restored && !matches!(outcome.ending, Ending::Exhausted(_)) {
        return Vec::new();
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
        assumptions.push(format!("the ignored {ignored} do not affect what the program does"));
    } else if outcome.states == Some(1) && outcome.verdict() == Verdict::Passed {
        outcome.notes.push("the folder never changed; if the program keeps its state elsewhere, set `system.snapshots: false`".into());
    }
    assumptions
}
