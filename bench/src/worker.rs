//! Each run has a process of its own, which keeps the testers' output and panic hooks apart.

use crate::{Result, cli::name_of, meter, run::Run, subjects, testers::Tester};
use std::process::{Command, Stdio};

#[derive(clap::Args)]
pub struct Task {
    pub subject: String,
    #[arg(id = "TESTER")]
    pub tester: Tester,
    pub seed: u64,
    /// The steps allowed before the first failure
    pub budget: u64,
}

impl Task {
    /// Runs in this process, and ends it with the result as the last line of output.
    pub fn perform(&self) -> Result<()> {
        let subject = subjects::named(&self.subject)?;
        meter::limit_search(self.budget);
        meter::finish((subject.test)(self))
    }

    pub fn in_new_process(&self) -> Result<Run> {
        let words = [
            "worker",
            &self.subject,
            &name_of(self.tester),
            &self.seed.to_string(),
            &self.budget.to_string(),
        ];
        // By way of /proc, so that a rebuild during a long benchmark does not swap the program.
        let output = Command::new("/proc/self/exe")
            .args(words)
            .env("RUST_BACKTRACE", "0")
            .stderr(Stdio::null())
            .output()?;
        let text = String::from_utf8_lossy(&output.stdout);
        let run = text.lines().last().and_then(|line| line.parse().ok());
        run.ok_or_else(|| {
            let (command, status) = (words.join(" "), output.status);
            format!("`{command}` gave no result ({status}); run it to see why").into()
        })
    }
}
