//! The `statewise` command.

mod arguments;
mod commands;
mod compare;
mod database;
mod draw;
mod driver;
mod export;
mod file;
mod last_resort;
mod output;
mod render;
mod report;
mod scratch;
mod shards;
mod signals;
mod terminal;

use arguments::{Arguments, Command};
use clap::Parser;
use statewise_engine::{Ending, Outcome, Verdict};
use statewise_store::RunResult;
use std::process::ExitCode;

#[derive(Clone, Copy)]
enum Exit {
    Passed = 0,
    Failed = 1,
    /// Bad usage, an unreadable model, or a program that cannot be started.
    Unusable = 2,
    Inconclusive = 3,
    Interrupted = 130,
}

impl From<&Outcome> for Exit {
    fn from(outcome: &Outcome) -> Exit {
        Exit::of(&outcome.ending, outcome.verdict())
    }
}

impl Exit {
    fn of(ending: &Ending, verdict: Verdict) -> Exit {
        match (ending, verdict) {
            (Ending::Interrupted, _) => Exit::Interrupted,
            (Ending::Broken(..), Verdict::Inconclusive) => Exit::Unusable,
            (_, verdict) => verdict.into(),
        }
    }
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Exit {
        match verdict {
            Verdict::Passed => Exit::Passed,
            Verdict::Failed => Exit::Failed,
            Verdict::Inconclusive => Exit::Inconclusive,
        }
    }
}

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let (reports, json) = command.reports().unwrap_or_default();
    let report_error = move |error: &str| {
        let error = driver::hide_passwords(error);
        terminal::complain(&error);
        if json {
            terminal::print_json(&RunResult::error_json(&error));
        }
        reports.write_error(&RunResult::error_json(&error))
    };
    last_resort::stand_by(report_error.clone());
    let exit = match command {
        Command::Init(init) => commands::init(&init),
        Command::Check(check) => commands::check(&check),
        Command::Suite(suite) => commands::suite(&suite),
        Command::Schema => Ok(commands::schema()),
        Command::Completions(shell) => Ok(commands::completions(&shell)),
        Command::Draw(draw) => commands::draw(&draw),
        Command::Test(test) => commands::test(&test),
        Command::Explore(explore) => commands::explore(&explore),
        Command::Reliability(reliability) => commands::reliability(&reliability),
        Command::Merge(merge) => commands::merge(&merge),
        Command::Replay(replay) => commands::replay(&replay),
    };
    ExitCode::from(exit.unwrap_or_else(|error| report_error(&error)) as u8)
}
