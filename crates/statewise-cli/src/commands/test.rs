use super::{complain_if_broken, load, open_shelf};
use crate::arguments::{Strategy, SuiteSize, Test};
use crate::driver::{CommandSystem, quote};
use crate::terminal::{self, ProgressLine};
use crate::{Exit, report};
use statewise_engine::{Ending, Failure, Host, Progress, Settings, Verdict};
use statewise_store::{RunResult, Shelf};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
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
    let file = load(&test.target)?;
    let (shelf, scenarios, notes) = open_shelf(&file)?;
    let suite = match test.strategy {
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
        jobs: test.jobs.map_or_else(cores, usize::from),
        keep_going: test.keep_going,
        side_failures: true,
        scenarios,
        suite,
    };

    terminal::catch_signals();
    let console =
        Console { start: Instant::now(), line: ProgressLine::new(settings.jobs), shelf: &shelf };
    let mut outcome =
        statewise_engine::test(|_| CommandSystem::new(&file, settings.jobs), &settings, &console);
    drop(console);

    outcome.notes.extend(notes);
    let program = &file.program;
    let mut launched =
        outcome.operations.iter().zip(&program.ops).filter(|(_, op)| op.runs_program).peekable();
    if launched.peek().is_some()
        && launched.all(|(usage, _)| usage.runs == 0)
        && outcome.verdict() == Verdict::Passed
    {
        outcome.ending = Ending::NothingRan;
    }
    let mut assumptions = Vec::new();
    let restored = matches!(outcome.ending, Ending::Suite(_)) && program.snapshots;
    if outcome.recalled > 0 || restored || matches!(outcome.ending, Ending::Exhausted(_)) {
        assumptions.push("the program is deterministic, and its folder holds all of its state, in names, modes and contents (not in file times)".to_owned());
        if !program.ignored.is_empty() {
            assumptions.push("the ignored files do not affect what the program does".to_owned());
        } else if outcome.states == Some(1) && outcome.verdict() == Verdict::Passed {
            outcome.notes.push("the folder never changed; if the program keeps its state elsewhere, set `system.snapshots: false`".into());
        }
    }
    let files = shelf.save(&mut outcome);
    let result =
        RunResult { subject: file.name.clone(), outcome, jobs: settings.jobs, files, assumptions };

    if test.target.json {
        terminal::print_json(&result.to_json());
    } else {
        let word = |path: &Path| quote(&path.to_string_lossy());
        let command = test
            .target
            .command
            .as_ref()
            .map_or(String::new(), |command| format!(" --command {}", quote(command)));
        let command = command + if test.target.as_parent { " --as-parent" } else { "" };
        let text = report::test(&result, &|saved| {
            format!("statewise replay {} {}{command}", word(&test.target.model), word(saved))
        });
        if !text.is_empty() {
            terminal::print(&text);
        }
    }
    complain_if_broken(&result.outcome);
    Ok(Exit::from(&result.outcome))
}
