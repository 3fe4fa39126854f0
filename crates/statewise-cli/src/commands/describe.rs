//! Tells editors and shells about statewise.

use crate::arguments::{Arguments, Completions};
use crate::{Exit, terminal};
use clap::CommandFactory;

pub fn schema() -> Exit {
    terminal::print_json(&crate::file::schema());
    Exit::Passed
}

pub fn completions(completions: &Completions) -> Exit {
    let mut script = Vec::new();
    clap_complete::generate(completions.shell, &mut Arguments::command(), "statewise", &mut script);
    terminal::print(String::from_utf8_lossy(&script).trim_end());
    Exit::Passed
}
