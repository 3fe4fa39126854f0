//! One copy of the program with all of its state, and no opinion on what is right.
//!
//! For a command, the current state is a snapshot in memory. It goes to disk only when the program
//! must really run, so returning to a state and repeating a known step cost no I/O.

mod reset;
mod send;
mod start;

pub use reset::Saved;
pub use send::Sent;

use super::action::Done;
use super::environment::Environment;
use super::known::Known;
use super::plan::{Filler, Plan};
use super::preflight;
use super::program::{Database, Program};
use super::resident::Running;
use super::storage::{Kept, Storage};
use statewise_engine::{Shortcuts, Stop, Value};
use statewise_model::{ModelError, Oracle};
use std::collections::HashMap;
use std::rc::Rc;
use url::Url;

/// The version of the program that runs from reset, and the one that an upgrade brings.
#[derive(Clone, Copy)]
pub struct Versions<'a>(pub &'a Program, pub Option<&'a Program>);

pub struct Site<'a> {
    versions: Versions<'a>,
    pub upgraded: bool,
    plan: Plan,
    pub environment: Environment,
    pub shortcuts: Shortcuts,
    /// The actions since reset, if no shortcuts are allowed.
    pub log: Vec<Done>,
    // Before the storage, which must outlast whatever uses it.
    running: Running,
    /// The state before `setup`.
    initial: Option<Kept>,
    known: HashMap<u128, Rc<Known>>,
    pub storage: Storage,
    /// Whether a step has been taken since reset.
    has_stepped: bool,
    /// Whether only the program itself has touched its state, and without mishap, so that it can reset itself.
    can_reset_itself: bool,
    /// Whether a process has once been checked for a line too many.
    has_listened: bool,
    /// Whether the program has answered a step since reset, or since its server started.
    has_answered: bool,
}

impl<'a> Versions<'a> {
    fn all(self) -> Vec<&'a Program> {
        [self.0].into_iter().chain(self.1).collect()
    }
}

impl<'a> Site<'a> {
    pub fn new(
        versions: Versions<'a>,
        oracle: &mut Oracle,
        mut storage: Storage,
    ) -> Result<Site<'a>, Stop> {
        let (program, all) = (versions.0, versions.all());
        let mut environment = Environment::new(&all, storage.dir());
        let mut plan =
            Plan::new(&all, oracle, &environment).map_err(|error| oracle.broken(error))?;
        for version in &all {
            preflight::check(oracle.model(), version, &environment)
                .map_err(|error| oracle.broken(error))?;
        }
        let filler = plan.outside_steps(oracle);
        let url = program.url.as_ref().map(|template| {
            let is_http = |url: &Url| ["http", "https"].contains(&url.scheme());
            let hint = "write it whole, as in `http://localhost:8080`";
            let url = Url::parse(&filler.text(template)?).ok().filter(is_http);
            url.ok_or_else(|| filler.mistake(template, "this is no HTTP URL".into(), hint))
        });
        let running = Running::new(url.transpose()?, program.timeout);
        let database = match &program.database {
            Some(Database::Postgres(url)) => {
                let (url, passwords) = storage.connect(&filler.text(url)?, program)?;
                environment.hide_database(&url, passwords);
                Some(url)
            }
            Some(Database::Sqlite(path)) => {
                Some(storage.dir().join(path).to_string_lossy().into_owned())
            }
            None => None,
        };
        plan.set("database", database.as_ref().into());
        Ok(Site {
            versions,
            upgraded: false,
            plan,
            environment,
            shortcuts: Shortcuts::All,
            log: Vec::new(),
            running,
            initial: None,
            known: HashMap::new(),
            storage,
            has_stepped: false,
            can_reset_itself: false,
            has_listened: false,
            has_answered: false,
        })
    }

    /// Has its templates filled in by a new `oracle` from now on.
    pub fn adopt(&mut self, oracle: &mut Oracle) -> Result<(), ModelError> {
        self.plan =
            Plan::new(&self.versions.all(), oracle, &self.environment)?.with_values_of(&self.plan);
        Ok(())
    }

    /// The version that runs now.
    pub fn program(&self) -> &'a Program {
        self.versions.1.filter(|_| self.upgraded).unwrap_or(self.versions.0)
    }

    pub fn awaits_upgrade(&self) -> bool {
        !self.upgraded && self.versions.1.is_some()
    }

    pub fn url(&self) -> Option<&str> {
        self.program().url.as_ref().map(|_| self.running.client.base().as_str())
    }

    fn takes_shortcuts(&self) -> bool {
        self.program().snapshots && self.shortcuts != Shortcuts::None
    }

    pub fn filler<'f>(&'f self, oracle: &'f Oracle, op: usize, args: &'f [Value]) -> Filler<'f> {
        self.plan.step(oracle, op, args)
    }
}
