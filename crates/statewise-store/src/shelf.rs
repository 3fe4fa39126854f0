//! The folder of saved failures.

use crate::{Saved, replace};
use statewise_engine::{Ending, Failure, Outcome, Scenario, Step, hash_of};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io};

/// The name of the folder, which stands beside the model or the crate's manifest.
pub const FOLDER: &str = "statewise-failures";

/// The saved failures of one subject.
#[derive(Debug)]
pub struct Shelf {
    folder: PathBuf,
    subject: String,
    /// Drafts that this run wrote, and older ones that it has taken up again.
    drafts: Mutex<Vec<PathBuf>>,
    inherited: Vec<(PathBuf, Vec<Step>)>,
}

/// Reads one saved failure. The error names the file.
pub fn read(path: &Path) -> Result<Saved, String> {
    let text = fs::read_to_string(path).map_err(|error| error.to_string());
    text.and_then(|text| Saved::parse(&text))
        .map_err(|error| format!("cannot read {}: {error}", path.display()))
}

fn slug(name: &str) -> String {
    let words: Vec<_> = name
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    words.join("-").chars().take(60).collect()
}

impl Shelf {
    /// The shelf of `subject` in the folder [`FOLDER`] below `parent`.
    pub fn new(parent: &Path, subject: &str) -> Shelf {
        Shelf {
            folder: parent.join(FOLDER),
            subject: subject.to_owned(),
            drafts: Mutex::default(),
            inherited: Vec::new(),
        }
    }

    /// Its sequences in the order of their file names, and notes on files that were passed over.
    /// `is_other` says whether a different subject's name belongs to one that exists.
    pub fn load(
        &mut self,
        is_other: impl Fn(&str) -> bool,
    ) -> Result<(Vec<Scenario>, Vec<String>), String> {
        let listing = fs::read_dir(&self.folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = match listing {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            listing => listing
                .map_err(|error| format!("cannot read {}: {error}", self.folder.display()))?,
        };
        paths.retain(|path| {
            path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
        });
        paths.sort();
        let (mut scenarios, mut notes) = (Vec::new(), Vec::new());
        for path in paths {
            let name = path.display().to_string();
            if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
                notes.push(format!("{name} was not run, as it is not a .json file"));
                continue;
            }
            let saved = match read(&path) {
                // Tests run side by side, and another may just have removed its draft.
                Err(_) if fs::symlink_metadata(&path).is_err() => continue,
                saved => saved?,
            };
            if saved.subject.is_none_or(|subject| subject == self.subject || !is_other(&subject)) {
                if saved.draft {
                    self.inherited.push((path, saved.steps.clone()));
                }
                scenarios.push(Scenario { name, steps: saved.steps, draft: saved.draft });
            }
        }
        Ok((scenarios, notes))
    }

    /// Keeps a failure that is yet to be shrunk. If that fails, so will [`Shelf::save`], which says why.
    pub fn save_draft(&self, failure: &Failure) {
        // A draft may now fail before its end, and with other ids.
        let alike = |(a, b): (&Step, &Step)| {
            a.op == b.op
                && a.args.iter().all(|arg| {
                    b.args.iter().any(|other| arg == other || other.value.choice().is_some())
                })
        };
        let starts = |steps: &[Step]| {
            (1..=steps.len()).contains(&failure.steps().len())
                && failure.steps().iter().zip(steps).all(alike)
        };
        let inherited =
            self.inherited.iter().find(|(_, steps)| starts(steps)).map(|(path, _)| path.clone());
        let path = inherited.or_else(|| self.write(failure, true).ok());
        self.drafts.lock().expect("no holder panics").extend(path);
    }

    /// Saves the failures of `outcome` in place of their drafts, and returns each one's file.
    /// A failure that cannot be saved gets a note.
    pub fn save(&self, outcome: &mut Outcome) -> Vec<Option<PathBuf>> {
        let cut_short = matches!(outcome.ending, Ending::Interrupted | Ending::Broken(..));
        let mut files = Vec::new();
        for failure in &outcome.failures {
            let file = match &failure.scenario {
                Some(name) => Ok(name.into()),
                None => {
                    self.write(failure, !failure.is_confirmed() || cut_short && !failure.shrunk)
                }
            };
            let note = |error| {
                format!("the failure could not be saved in {}: {error}", self.folder.display())
            };
            files.push(file.map_err(|error| outcome.notes.push(note(error))).ok());
        }
        if files.iter().all(Option::is_some) {
            for draft in self.drafts.lock().expect("no holder panics").drain(..) {
                if !files.iter().flatten().any(|file| *file == draft) {
                    // A draft that stays behind is only shrunk once more.
                    let _ = fs::remove_file(draft);
                }
            }
        }
        files
    }

    fn write(&self, failure: &Failure, draft: bool) -> io::Result<PathBuf> {
        let steps = failure.steps().to_vec();
        let last = steps.last().map_or("reset".into(), |step| slug(&step.op));
        let hash = hash_of(&(&self.subject, &steps)) as u32;
        let stem = format!("{}-{last}-{hash:08x}", slug(&self.subject));
        let stem = if draft { stem + "-draft" } else { stem };
        let message =
            failure.fault.message.lines().next().map(|line| line.chars().take(200).collect());
        let saved = Saved { subject: Some(self.subject.clone()), message, draft, steps };
        fs::create_dir_all(&self.folder)?;
        // The name follows from the steps, so a file that is there already may hold a user's edits.
        let (mut path, mut number) = (self.folder.join(format!("{stem}.json")), 1);
        while fs::symlink_metadata(&path).is_ok() {
            if read(&path).is_ok_and(|there| there.steps == saved.steps) {
                return Ok(path);
            }
            number += 1;
            path.set_file_name(format!("{stem}-{number}.json"));
        }
        replace(&path, &saved.to_text()).map(|()| path)
    }
}
