//! The subcommands. Each returns its exit code, or the error that stopped it from starting.

mod check;
mod console;
mod describe;
mod draw;
mod evidence;
mod explore;
mod init;
mod merge;
mod reliability;
mod replay;
mod suite;
mod test;

pub use check::check;
pub use describe::{completions, schema};
pub use draw::draw;
pub use explore::explore;
pub use init::init;
pub use merge::merge;
pub use reliability::reliability;
pub use replay::replay;
pub use suite::suite;
pub use test::test;

use crate::arguments::Target;
use crate::compare::Lineup;
use crate::file::{Flags, ModelFile};
use crate::{report, terminal};
use console::Console;
use evidence::{assumptions, refuse_idle_pass};
use statewise_engine::{Ending, Outcome, Scenario, Value};
use statewise_store::Shelf;
use std::path::{Path, PathBuf};

/// The model of a command that runs a program, and the versions of that program.
fn load(target: &Target) -> Result<(ModelFile, Lineup), String> {
    load_with(target, |_| {})
}

/// The same, with a `change` to the model.
fn load_with(
    target: &Target,
    change: impl FnOnce(&mut ModelFile),
) -> Result<(ModelFile, Lineup), String> {
    let flags = Flags { command: target.command.as_deref(), process: target.process.as_deref() };
    let mut file = ModelFile::load(&target.model, flags)?;
    target.reports.prepare(|path| refuse_to_overwrite(&file, path))?;
    if target.as_parent {
        file.model = file.model.as_parent().into();
    }
    change(&mut file);
    let lineup = Lineup::new(&file, target)?;
    Ok((file, lineup))
}

/// The field of a result that holds the model's chart, if it has one.
fn chart_field(file: &ModelFile) -> Vec<(&'static str, Value)> {
    let chart = &file.model.chart;
    Vec::from_iter((!chart.is_empty()).then(|| ("chart", chart.to_value())))
}

/// The model's shelf, the sequences on it, and notes on the files that were passed over.
fn open_shelf(file: &ModelFile) -> Result<(Shelf, Vec<Scenario>, Vec<String>), String> {
    let mut shelf = Shelf::new(&file.folder, &file.name);
    // After a model is renamed, the failures saved under its old name still run.
    let (scenarios, notes) =
        shelf.load(|subject| file.folder.join(subject).is_file() || subject.contains("::"))?;
    Ok((shelf, scenarios, notes))
}

/// Output must not replace the files that it is made from.
fn refuse_to_overwrite(file: &ModelFile, output: &Path) -> Result<(), String> {
    refuse_among(&file.paths, "part of the model", output)
}

/// `what` says what each of the `inputs` is.
fn refuse_among(inputs: &[PathBuf], what: &str, output: &Path) -> Result<(), String> {
    let is_input =
        |real| inputs.iter().any(|input| input.canonicalize().is_ok_and(|it| it == real));
    if output.canonicalize().is_ok_and(is_input) {
        let output = output.display();
        return Err(format!("{output} is {what}, and was left as it is; give another name"));
    }
    Ok(())
}

/// Says why the run broke off, if it did.
fn complain_if_broken(outcome: &Outcome) {
    match &outcome.ending {
        Ending::Broken(error, steps) if steps.is_empty() => terminal::complain(error),
        Ending::Broken(error, steps) => terminal::complain(&format!(
            "{error}\n\nThe steps that led there:\n{}",
            report::steps(steps)
        )),
        _ => {}
    }
}

/// How many jobs to run, where the user has `asked` for some number or none.
fn jobs_for(lineup: &Lineup, asked: Option<u16>, notes: &mut Vec<String>) -> usize {
    if lineup.program.url.is_none() {
        return asked.map_or_else(
            || std::thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        );
    }
    notes.extend(
        (asked > Some(1)).then(|| "`system.url` names one server, so there was one job".into()),
    );
    1
}
