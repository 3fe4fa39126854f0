//! `--fit`: a profile from a log of real use.

use super::alone;
use crate::file::ModelFile;
use crate::{Exit, terminal};
use statewise_engine::{System, Value};
use statewise_reliability::{Fitted, fit, fit_on};
use std::path::Path;

pub fn print(file: &ModelFile, path: &Path, as_json: bool) -> Result<Exit, String> {
    let name = path.display();
    let log = std::fs::read(path).map_err(|error| format!("cannot read {name}: {error}"))?;
    let model = alone(&file.model)?;
    let signature = model.signature();
    // A model that needs its program cannot follow the log, and that costs only a note.
    let fitted = fit_on(&log, model).or_else(|hindrance| {
        let mut fitted = fit(&log, &signature)?;
        let why = hindrance.message.lines().next().unwrap_or_default();
        fitted.notes.push(format!("the log was not followed through the model's states: {why}"));
        Ok(fitted)
    });
    let Fitted { profile, notes } =
        fitted.map_err(|error: statewise_reliability::LogError| format!("{name}: {error}"))?;
    if as_json {
        let fields = [("profile", profile.to_value()), ("notes", notes.iter().collect())];
        terminal::print_json(&Value::map(fields));
    } else {
        let comments: String = notes.iter().map(|note| format!("# Note: {note}.\n")).collect();
        terminal::print(&(comments + profile.to_yaml().trim_end()));
    }
    Ok(Exit::Passed)
}
