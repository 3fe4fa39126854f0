//! Each run has a process of its own, which keeps the testers' output and panic hooks apart.

use crate::strategies::Setting;
use crate::{Result, cli::name_of, meter, run::Run, subjects, testers::Tester};
use std::process::{Command, Stdio};
use std::str::FromStr;

#[derive(clap::Args)]
pub struct Task {
    pub subject: String,
    #[arg(id = "TESTER")]
    pub tester: Tester,
    pub seed: u64,
    /// The steps allowed before the first failure
    pub budget: u64,
    /// A column of `strategies`, for statewise. The run then ends at the first failure
    pub setting: Option<Setting>,
}

impl Task {
    /// Runs in this process, and ends it with the result as the last line of output.
    pub fn perform(&self) -> Result<()> {
        let subject = subjects::named(&self.subject)?;
        meter::limit_search(self.budget);
        if self.setting.is_some() {
            meter::forbid_shrinking();
        }
        meter::finish((subject.test)(self))
    }

    pub fn in_new_process(&self) -> Result<Run> {
        let mut words = vec!["worker".to_owned(), self.subject.clone(), name_of(self.tester)];
        words.extend([self.seed, self.budget].map(|number| number.to_string()));
        words.extend(self.setting.map(|setting| setting.to_string()));
        result_of(&words)
    }
}

/// Runs this program with `words`, and reads the last line of its output.
pub fn result_of<T: FromStr>(words: &[String]) -> Result<T> {
    // By way of /proc, so that a rebuild during a long benchmark does not swap the program.
    let output = Command::new("/proc/self/exe")
        .args(words)
        .env("RUST_BACKTRACE", "0")
        .stderr(Stdio::null())
        .output()?;
    let text = String::from_utf8_lossy(&output.stdout);
    let result = text.lines().last().and_then(|line| line.parse().ok());
    result.ok_or_else(|| {
        let (command, status) = (words.join(" "), output.status);
        format!("`{command}` gave no result ({status}); run it to see why").into()
    })
}
