//! Keeps the peers' runs, which take minutes and do not change with statewise.

use crate::{PACKAGE, Result, cli::name_of, run::Run, worker::Task};
use std::{
    fs,
    path::{Path, PathBuf},
};

pub fn load(task: &Task) -> Option<Run> {
    fs::read_to_string(file(task)).ok()?.parse().ok()
}

pub fn run_and_save(task: &Task) -> Result<Run> {
    let run = task.in_new_process()?;
    fs::create_dir_all(folder(task))?;
    fs::write(file(task), format!("{run}\n"))?;
    Ok(run)
}

fn folder(task: &Task) -> PathBuf {
    Path::new(PACKAGE).join("target/peer-runs").join(&task.subject)
}

fn file(task: &Task) -> PathBuf {
    folder(task).join(format!("{}.{}", name_of(task.tester), task.seed))
}
