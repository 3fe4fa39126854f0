//! The environment that a program runs in.

use super::program::Program;
use super::secrets::{PORT, StandIns, is_secret, mask, with_spellings};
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

/// Git sets these for its hooks. Inherited, they would turn a test of git on the user's own repository.
const REPOSITORY: [&str; 8] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_CONFIG_GLOBAL",
];

pub struct Environment {
    pub dir: PathBuf,
    /// Keeps toolchains under the real home working.
    pub toolchains: Vec<(&'static str, PathBuf)>,
    /// The variables that are set here, and must not be for the program.
    pub removed: Vec<&'static str>,
    /// The variables of our own environment that the model reads. They may be secrets.
    pub read: Vec<(String, String)>,
    /// The free ports that the server has been given since reset.
    pub ports: Vec<u16>,
    /// The URL of a PostgreSQL database, and its password, each with its stand-in.
    database: StandIns,
}

impl Environment {
    pub fn new(versions: &[&Program], dir: &Path) -> Environment {
        let installed = |(name, place, sign): &(&'static str, &str, &str)| {
            let place = env::home_dir()?.join(place);
            (env::var_os(name).is_none() && place.join(sign).is_dir()).then_some((*name, place))
        };
        let ours = env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        });
        let mut read: Vec<_> = ours
            .filter(|(name, _)| {
                versions
                    .iter()
                    .flat_map(|program| program.templates())
                    .any(|template| template.reads("env", name))
            })
            .collect();
        read.sort();
        Environment {
            dir: dir.to_owned(),
            toolchains: TOOLCHAINS.iter().filter_map(installed).collect(),
            removed: REPOSITORY.into_iter().filter(|name| env::var_os(name).is_some()).collect(),
            read,
            ports: Vec::new(),
            database: Vec::new(),
        }
    }

    pub fn hide_database(&mut self, url: &str, passwords: Vec<String>) {
        let name = url
            .split('?')
            .next()
            .and_then(|url| url.rsplit('/').next())
            .filter(|name| name.starts_with("statewise"));
        let hidden = passwords.into_iter().filter(|password| is_secret("PASSWORD", password));
        self.database = hidden.map(|password| (password, "PGPASSWORD".to_owned())).collect();
        self.database.push((url.to_owned(), "database".into()));
        self.database.extend(name.map(|name| (name.to_owned(), "PGDATABASE".into())));
    }

    pub fn apply(&self, command: &mut std::process::Command) {
        command.current_dir(&self.dir).env("PWD", &self.dir).envs(self.toolchains.iter().cloned());
        // The scratch folder may itself lie inside a repository.
        command.envs(self.dir.parent().map(|outer| ("GIT_CEILING_DIRECTORIES", outer)));
        for name in &self.removed {
            command.env_remove(name);
        }
        for (name, place) in PLACES {
            let mut path = self.dir.clone().into_os_string();
            path.push(place);
            command.env(name, path);
        }
    }

    /// For what may be secret, and for the folder, the database and the port, which differ from run to run.
    pub fn plain_stand_ins(&self) -> StandIns {
        let moved = |name: &str| PLACES.iter().any(|(place, _)| *place == name) || name == "PWD";
        let secrets =
            self.read.iter().filter(|(name, value)| is_secret(name, value) && !moved(name));
        let named = secrets
            .map(|(name, value)| (value.clone(), name.clone()))
            .chain([(self.dir.to_string_lossy().into_owned(), "dir".to_owned())])
            .chain(self.database.iter().cloned())
            .chain(self.port_stand_ins());
        named.collect()
    }

    pub fn port_stand_ins(&self) -> StandIns {
        self.ports.iter().map(|port| (port.to_string(), PORT.to_owned())).collect()
    }

    /// The plain stand-ins in every spelling.
    pub fn stand_ins(&self) -> StandIns {
        with_spellings(self.plain_stand_ins(), |_, name| name.to_owned())
    }

    /// `text` as it may be shown.
    pub fn mask(&self, text: &str) -> String {
        mask(text, &self.stand_ins())
    }
}
