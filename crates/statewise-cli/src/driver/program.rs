//! How a model says that its program is to be run.

use super::message::{Json, Line, Request};
use crate::database::Columns;
use globset::GlobSet;
use statewise_engine::Value;
use statewise_model::Template;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

#[derive(Clone)]
pub struct Program {
    /// The model's folder.
    pub here: PathBuf,
    /// What is started once a step.
    pub command: Option<Command>,
    /// What is started once, and keeps running.
    pub resident: Option<(Resident, Command)>,
    /// Where requests go, unless that is a free port.
    pub url: Option<Template>,
    pub ready: Option<Via>,
    pub reset: Option<Via>,
    pub database: Option<Database>,
    /// Whether any copy of the program has been seen to put anything in it.
    pub has_used_database: Arc<AtomicBool>,
    /// Whether any copy has answered a step or a probe, apart from `setup`.
    pub has_answered: Arc<AtomicBool>,
    pub prepare: Vec<Command>,
    pub env: Vec<(String, Template)>,
    /// Each file's path in the folder, and where it is copied from.
    pub files: Vec<(PathBuf, PathBuf)>,
    pub timeout: Duration,
    pub ignored: GlobSet,
    pub ignored_columns: Columns,
    pub snapshots: bool,
    /// In the order of the model's operations.
    pub ops: Vec<Sending>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Resident {
    Process,
    Server,
}

#[derive(Clone)]
pub enum Database {
    /// Its path in the folder.
    Sqlite(PathBuf),
    /// The URL of the server.
    Postgres(Template),
}

/// At least one word.
#[derive(Clone)]
pub struct Command {
    pub words: Vec<Template>,
    /// What a first word with a slash is relative to.
    pub base: PathBuf,
}

/// What one operation does, in this order: write, wait, and reach the program.
#[derive(Clone, Default)]
pub struct Sending {
    pub write: Option<(Template, Template)>,
    pub wait: Option<Template>,
    pub via: Option<Via>,
    /// Whether the old version of an upgrade lacks it.
    pub is_new: bool,
}

/// How an operation reaches the program.
#[derive(Clone)]
pub enum Via {
    /// `command` stands in for the system's.
    Run {
        command: Option<Command>,
        run: Vec<Template>,
        stdin: Option<Template>,
    },
    Line(Line),
    Request(Request),
    Restart(Halt),
    Upgrade,
    Law(Law),
}

/// How a process or a server is ended.
#[derive(Clone, Copy, Hash, PartialEq)]
pub enum Halt {
    Stop,
    Kill,
}

#[derive(Clone)]
pub struct Law {
    pub name: String,
    pub sequences: [Vec<LawStep>; 2],
    /// The relation between their last outputs. Without one, they must end in the same state.
    pub expect: Option<Template>,
    /// All of it as data, for telling whether another model has the same.
    pub written: Value,
}

#[derive(Clone)]
pub struct LawStep {
    pub op: usize,
    pub args: Vec<Json>,
}

impl Command {
    pub fn new(words: Vec<Template>, base: PathBuf) -> Option<Command> {
        (!words.is_empty()).then_some(Command { words, base })
    }
}

/// The first word of a command as it is run from the scratch folder.
pub fn locate(word: &str, base: &Path) -> String {
    match word.contains('/') {
        true => base.join(word).components().collect::<PathBuf>().to_string_lossy().into_owned(),
        false => word.to_owned(),
    }
}

impl Via {
    fn templates(&self) -> Vec<&Template> {
        match self {
            Via::Run { command, run, stdin } => {
                command.iter().flat_map(|command| &command.words).chain(run).chain(stdin).collect()
            }
            Via::Line(line) => line.templates(),
            Via::Request(request) => request.templates(),
            Via::Restart(_) | Via::Upgrade => Vec::new(),
            Via::Law(law) => {
                let args = law.sequences.iter().flatten().flat_map(|step| &step.args);
                args.flat_map(Json::templates).collect()
            }
        }
    }
}

impl Sending {
    pub fn law(&self) -> Option<&Law> {
        if let Some(Via::Law(law)) = &self.via { Some(law) } else { None }
    }

    /// Whether the program answers it.
    pub fn is_answered(&self) -> bool {
        matches!(self.via, Some(Via::Run { .. } | Via::Line(_) | Via::Request(_)))
    }
}

impl Program {
    /// Whether the program keeps running between steps, and so has state that cannot be saved.
    pub fn has_memory(&self) -> bool {
        self.resident.is_some() || self.url.is_some()
    }

    /// Notes that a step of `op` has been sent, and not as part of `setup`.
    pub fn count_as_tested(&self, op: usize) {
        self.has_answered.fetch_or(self.ops[op].is_answered(), Ordering::Relaxed);
    }

    pub fn is(&self, kind: Resident) -> bool {
        self.resident.as_ref().is_some_and(|(own, _)| *own == kind)
    }

    /// Every command, with those of `prepare` first.
    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        let of_ops = self.ops.iter().filter_map(|op| match &op.via {
            Some(Via::Run { command, .. }) => command.as_ref(),
            _ => None,
        });
        self.own_commands().chain(of_ops)
    }

    fn own_commands(&self) -> impl Iterator<Item = &Command> {
        let resident = self.resident.iter().map(|(_, command)| command);
        self.prepare.iter().chain(&self.command).chain(resident)
    }

    /// Each template, with the operation whose arguments it may read.
    pub fn scoped_templates(&self) -> impl Iterator<Item = (&Template, Option<usize>)> {
        let of_ops = self.ops.iter().enumerate().flat_map(|(index, op)| {
            let written = op.write.iter().flat_map(|(path, text)| [path, text]);
            let templates = written.chain(&op.wait).chain(op.via.iter().flat_map(Via::templates));
            templates.map(move |template| (template, Some(index)))
        });
        let postgres = self.database.iter().filter_map(|database| match database {
            Database::Postgres(url) => Some(url),
            Database::Sqlite(_) => None,
        });
        self.own_commands()
            .flat_map(|command| &command.words)
            .chain(self.env.iter().map(|(_, value)| value))
            .chain(self.url.iter().chain(postgres))
            .chain(self.ready.iter().chain(&self.reset).flat_map(Via::templates))
            .map(|template| (template, None))
            .chain(of_ops)
    }

    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        self.scoped_templates().map(|(template, _)| template)
    }
}
