//! The flags that say what to run.

use crate::driver::{hide_passwords, quote};
use crate::render::Reports;
use clap::Args;
use std::path::{Path, PathBuf};

/// What every command that runs a program takes.
#[derive(Args)]
pub struct Target {
    /// The model file, or a chart
    pub model: PathBuf,
    /// The program to run, in place of the model's
    #[arg(long, value_name = "CMD")]
    pub command: Option<String>,
    /// A long-lived process to run in place of the model's program: a line in, a line out
    #[arg(long, value_name = "CMD", conflicts_with = "command")]
    pub process: Option<String>,
    /// Another version of the program, whose statuses and outputs must agree with the program's
    #[arg(long, value_name = "CMD", group = "other")]
    pub against: Option<String>,
    /// An old version that runs the start of each sequence, and leaves its state to the program
    #[arg(long, value_name = "CMD", group = "other")]
    pub upgrade_from: Option<String>,
    /// What that other version runs in place of `system.prepare`. Repeat it for several, or give '' for none
    #[arg(long, value_name = "CMD", requires = "other")]
    pub other_prepare: Vec<String>,
    /// Run the model against a subtype's program: guards are preconditions, and `holds` is left out
    #[arg(long)]
    pub as_parent: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reports: Reports,
}

impl Target {
    /// The shell command that replays the `saved` failure in the same way.
    pub fn replay_command(&self, saved: &Path) -> String {
        let files = [&self.model, saved].map(|path| quote(&path.to_string_lossy())).join(" ");
        format!("statewise replay {files} {}", self.program_flags()).trim_end().to_owned()
    }

    /// The flags that say which programs run, as a shell takes them.
    pub fn program_flags(&self) -> String {
        let flags = [
            ("command", &self.command),
            ("process", &self.process),
            ("against", &self.against),
            ("upgrade-from", &self.upgrade_from),
        ];
        let mut words = Vec::from_iter(
            flags
                .iter()
                .filter_map(|(flag, value)| Some(format!("--{flag} {}", quote(value.as_ref()?)))),
        );
        words.extend(
            self.other_prepare.iter().map(|command| format!("--other-prepare {}", quote(command))),
        );
        words.extend(self.as_parent.then(|| "--as-parent".into()));
        hide_passwords(&words.join(" "))
    }
}
