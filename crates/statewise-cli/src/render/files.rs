//! The flags that ask for reports, and the writing of their files.

use crate::output::{replace, unwritable};
use crate::{Exit, terminal};
use clap::Args;
use statewise_engine::Value;
use statewise_store::check_replaceable;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

type Render = fn(&Value) -> Result<String, String>;

/// Either report names its maker within so many bytes.
const HEAD: u64 = 256;
const SIGNATURES: [&str; 2] =
    [r#"<meta name="generator" content="statewise">"#, r#"<testsuites name="statewise""#];

#[derive(Args, Clone, Default)]
pub struct Reports {
    /// Write the result as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the result as JUnit XML, for a CI dashboard
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

impl Reports {
    pub fn are_wanted(&self) -> bool {
        self.files().next().is_some()
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files().map(|(path, _)| path)
    }

    /// Before a run, makes sure that each file can be written, and that `allows` has nothing against it.
    pub fn prepare(&self, allows: impl Fn(&Path) -> Result<(), String>) -> Result<(), String> {
        let mut places = Vec::new();
        for (path, _) in self.files() {
            allows(path)?;
            let place = check_replaceable(path).map_err(|error| unwritable(path, &error))?;
            if place.is_some() && places.contains(&place) {
                return Err(format!("--html and --junit both name {}", path.display()));
            }
            places.push(place);
        }
        Ok(())
    }

    /// Writes the reports of a run that ends with `exit`. A report that is lost spoils a pass, and
    /// hides no other verdict.
    pub fn write(&self, result: impl FnOnce() -> Value, exit: Exit) -> Exit {
        if !self.are_wanted() {
            return exit;
        }
        let (result, mut exit) = (result(), exit);
        for (path, render) in self.files() {
            if let Err(error) = write(path, render, &result) {
                terminal::complain(&error);
                if matches!(exit, Exit::Passed) {
                    exit = Exit::Unusable;
                }
            }
        }
        exit
    }

    /// Writes the reports of a run that could not start, so that no earlier pass stays on show. The
    /// model's files may be unknown then, so nothing but a report is replaced.
    pub fn write_error(&self, result: &Value) -> Exit {
        for (path, render) in self.files().filter(|(path, _)| is_ours_or_free(path)) {
            // The error that stopped the run has been told, and is often this very one.
            let _ = write(path, render, result);
        }
        Exit::Unusable
    }

    fn files(&self) -> impl Iterator<Item = (&Path, Render)> {
        let files = [(&self.html, super::html as Render), (&self.junit, super::junit)];
        files.into_iter().filter_map(|(path, render)| Some((path.as_deref()?, render)))
    }
}

fn write(path: &Path, render: Render, result: &Value) -> Result<(), String> {
    replace(path, &render(result)?)
}

fn is_ours_or_free(path: &Path) -> bool {
    if !path.is_file() {
        return true;
    }
    let mut head = Vec::new();
    let is_read = File::open(path).and_then(|file| file.take(HEAD).read_to_end(&mut head)).is_ok();
    let head = String::from_utf8_lossy(&head);
    is_read && (head.is_empty() || SIGNATURES.iter().any(|signature| head.contains(signature)))
}
