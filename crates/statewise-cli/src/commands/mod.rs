//! The subcommands. Each returns its exit code, or the error that stopped it from starting.

mod check;
mod draw;
mod init;
mod replay;
mod suite;
mod test;

pub use check::check;
pub use draw::draw;
pub use init::init;
pub use replay::replay;
pub use suite::suite;
pub use test::test;

use crate::arguments::Target;
use crate::compare::Lineup;
use crate::file::{Flags, ModelFile};
use crate::{report, terminal};
use statewise_engine::{Ending, Outcome, Scenario};
use statewise_store::Shelf;

/// The model of a command that runs a program, and the versions of that program.
fn load(target: &Target) -> Result<(ModelFile, Lineup), String> {
    let flags = Flags { command: target.command.as_deref(), process: target.process.as_deref() };
    let mut file = ModelFile::load(&target.model, flags)?;
    if target.as_parent {
        file.model = file.model.as_parent().into();
    }
    let lineup = Lineup::new(&file, target.against.as_deref(), target.upgrade_from.as_deref())?;
    Ok((file, lineup))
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
fn refuse_to_overwrite(file: &ModelFile, output: &std::path::Path) -> Result<(), String> {
    let is_input =
        |real| file.paths.iter().any(|input| input.canonicalize().is_ok_and(|input| input == real));
    if output.canonicalize().is_ok_and(is_input) {
        return Err(format!(
            "{} is part of the model, and was left as it is; give another name",
            output.display()
        ));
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
