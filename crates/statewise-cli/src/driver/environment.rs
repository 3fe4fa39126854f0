//! The environment that a program runs in.

use super::program::Program;
use std::env;
use std::path::{Path, PathBuf};

/// Variables that name a place for a program's files, and that place within the scratch folder.
/// The folder is its own home, so that it is truly empty at reset.
pub const PLACES: [(&str, &str); 7] = [
    ("HOME", ""),
    ("TMPDIR", ""),
    ("XDG_RUNTIME_DIR", ""),
    ("XDG_CONFIG_HOME", "/.config"),
    ("XDG_CACHE_HOME", "/.cache"),
    ("XDG_DATA_HOME", "/.local/share"),
    ("XDG_STATE_HOME", "/.local/state"),
];

/// Toolchains that look under the home folder unless told: the variable, the place that it should
/// name, and what exists there if the toolchain does.
const TOOLCHAINS: [(&str, &str, &str); 10] = [
    ("RUSTUP_HOME", ".rustup", ""),
    ("CARGO_HOME", ".cargo", ""),
    ("PYENV_ROOT", ".pyenv", ""),
    ("PYTHONUSERBASE", ".local", "lib"),
    ("RBENV_ROOT", ".rbenv", ""),
    ("NVM_DIR", ".nvm", ""),
    ("VOLTA_HOME", ".volta", ""),
    ("ASDF_DATA_DIR", ".asdf", ""),
    ("MISE_DATA_DIR", ".local/share/mise", ""),
    ("MISE_CONFIG_DIR", ".config/mise", ""),
];

/// A value shorter than this is no secret, and hiding it would garble the report.
const SHORTEST_SECRET: usize = 4;

pub struct Environment {
    pub dir: PathBuf,
    /// Keeps toolchains under the real home working.
    pub toolchains: Vec<(&'static str, PathBuf)>,
    /// The variables of our own environment that the model reads. They may be secrets.
    pub read: Vec<(String, String)>,
}

impl Environment {
    pub fn new(program: &Program, dir: &Path) -> Environment {
        let installed = |(name, place, sign): &(&'static str, &str, &str)| {
            let place = env::home_dir()?.join(place);
            (env::var_os(name).is_none() && place.join(sign).is_dir()).then_some((*name, place))
        };
        let ours = env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        });
        let mut read: Vec<_> = ours
            .filter(|(name, _)| program.templates().any(|template| template.reads("env", name)))
            .collect();
        read.sort();
        Environment {
            dir: dir.to_owned(),
            toolchains: TOOLCHAINS.iter().filter_map(installed).collect(),
            read,
        }
    }

    pub fn apply(&self, command: &mut std::process::Command) {
        command.current_dir(&self.dir).env("PWD", &self.dir).envs(self.toolchains.iter().cloned());
        for (name, place) in PLACES {
            let mut path = self.dir.clone().into_os_string();
            path.push(place);
            command.env(name, path);
        }
    }

    /// Text that must not be shown, longest first, each with the shell variable that stands for it:
    /// the scratch folder, which differs from run to run, and what may be secret.
    pub fn stand_ins(&self) -> Vec<(String, String)> {
        let moved = |name: &str| PLACES.iter().any(|(place, _)| *place == name) || name == "PWD";
        let secrets =
            self.read.iter().filter(|(name, value)| value.len() >= SHORTEST_SECRET && !moved(name));
        let dir = (self.dir.to_string_lossy().into_owned(), "dir".to_owned());
        let mut stand_ins: Vec<_> =
            secrets.map(|(name, value)| (value.clone(), name.clone())).chain([dir]).collect();
        stand_ins.sort_by_key(|(text, _)| std::cmp::Reverse(text.len()));
        stand_ins
    }

    /// `text` as it may be shown.
    pub fn mask(&self, text: &str) -> String {
        self.stand_ins()
            .iter()
            .fold(text.to_owned(), |text, (hidden, name)| text.replace(hidden, &format!("${name}")))
    }
}
