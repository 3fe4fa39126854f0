//! Reads the part of a model file that says how to run the program.

use super::layout::{self, Layout};
use super::model::each;
use super::node::{Data, Node};
use crate::database::Columns;
use crate::driver::{Command, Database, Line, Program, Resident, Via, inside};
use globset::{GlobBuilder, GlobSet};
use statewise_model::{COMMAND_LINE, Expr, Model, ModelError, Source, Syntax, Template};
use std::path::{Path, PathBuf};
use std::time::Duration;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// What the command line puts in place of the model's program.
#[derive(Clone, Copy, Default)]
pub struct Flags<'a> {
    pub command: Option<&'a str>,
    pub process: Option<&'a str>,
}

pub struct Reader<'a> {
    pub model: &'a Model,
    pub source: &'a Source,
    pub here: &'a Path,
    pub syntax: Syntax,
    /// Whether the process comes from the command line, so that `run` may be meant for another program.
    pub process_is_flagged: bool,
}

/// A command that was given on the command line.
pub fn flagged(text: &str) -> Result<Command, ModelError> {
    let error = |message: String| ModelError::new(&COMMAND_LINE, message);
    let words = Template::parse_words(
        &Syntax::default(),
        &Expr { value: text.to_owned(), place: COMMAND_LINE },
    )?;
    let base = std::env::current_dir()
        .map_err(|cause| error(format!("the current folder is unknown: {cause}")))?;
    Command::new(words, base).ok_or_else(|| error("the command is empty".into()))
}

impl Reader<'_> {
    pub fn program(&self, layout: &Layout, flags: Flags) -> Result<Program, ModelError> {
        let (no_system, bare) = (layout::System::default(), layout::Op::default());
        let system = layout.system.as_ref().unwrap_or(&no_system);
        let mut program = self.system(system)?;
        let runs = layout
            .ops(&bare)
            .any(|(_, op)| op.run.given().is_some() && op.command.given().is_none());
        // The system's own commands are taken from the new version first, and the operations' afterwards.
        let written = program.clone();
        let mut version = None;
        match (flags.process.map(flagged).transpose()?, flags.command.map(flagged).transpose()?) {
            (Some(process), _) if !program.is(Resident::Process) => {
                (program.command, program.url, program.resident) =
                    (None, None, Some((Resident::Process, process)));
            }
            (_, Some(command)) if program.has_memory() && runs => program.command = Some(command),
            (process, command) => version = process.or(command),
        }
        let shaped =
            version.clone().map_or(program.clone(), |version| written.with_version(version));
        program.ops = layout
            .ops(&bare)
            .zip(&self.model.ops)
            .map(|((_, op), model)| self.sending(op, model, &shaped))
            .collect::<Result<_, _>>()?;
        let charted = self.model.ops[program.ops.len()..].iter().map(|op| self.bare(op, &shaped));
        program.ops.extend(charted);
        // Where time matters, the folder is not the whole state.
        program.snapshots =
            system.snapshots.flag(program.ops.iter().all(|op| op.wait.is_none()))?;
        program.reset = match system.reset.given() {
            Some(line) if shaped.is(Resident::Process) => {
                Some(Via::Line(Line::Written(self.json(line)?)))
            }
            Some(request) if shaped.has_memory() => Some(Via::Request(self.own_request(request)?)),
            Some(reset) if written.command.is_some() && flags.command.is_none() => {
                return Err(reset
                    .error("a command is reset by emptying its folder")
                    .hint("`reset` is for a `process`, a `server` or a `url`"));
            }
            _ => None,
        };
        Ok(version.map_or(program.clone(), |version| program.with_version(version)))
    }

    /// All but what depends on the operations and the flags.
    fn system(&self, system: &layout::System) -> Result<Program, ModelError> {
        let is_unfit = |name: &str| name.is_empty() || name.contains(['=', '\0']);
        if let Some((name, _)) = system.env.0.iter().find(|(name, _)| is_unfit(&name.value)) {
            return Err(ModelError::new(
                &name.place,
                "this cannot be the name of an environment variable",
            ));
        }
        let resident = match (system.process.given(), system.server.given(), system.url.given()) {
            (Some(_), Some(other), _) | (Some(_), _, Some(other)) => {
                return Err(other.error("a system has a `process` or a server, but not both"));
            }
            (Some(process), ..) => Some((Resident::Process, self.command(process)?)),
            (_, Some(server), _) => Some((Resident::Server, self.command(server)?)),
            (_, _, Some(url)) if system.reset.given().is_none() => {
                let hint = "give a request that leaves it without any state, as in `reset: POST /test/reset`";
                return Err(url
                    .error("a server that runs already needs `system.reset`")
                    .hint(hint));
            }
            (_, _, Some(_)) if system.postgres.given().or(system.sqlite.given()).is_some() => {
                let message = "statewise makes a database of its own, which a server that runs already does not use";
                return Err(system
                    .postgres
                    .given()
                    .unwrap_or(&system.sqlite)
                    .error(message)
                    .hint("let statewise start it, with `system.server`"));
            }
            _ => None,
        };
        let ignore = |part: fn(&layout::Ignore) -> &Node| {
            system.ignore.as_ref().map_or(&[][..], |ignore| part(ignore).items())
        };
        let columns = ignore(|ignore| &ignore.columns)
            .iter()
            .map(|node| Ok(node.text(self.source, "a column")?.value));
        let env = each(&system.env.0, |node| self.template(node))?;
        Ok(Program {
            here: self.here.to_owned(),
            command: system.command.given().map(|node| self.command(node)).transpose()?,
            resident,
            url: system.url.given().map(|node| self.template(node)).transpose()?,
            ready: system.ready.given().map(|node| self.ready(node)).transpose()?,
            reset: None,
            database: self.database(system)?,
            has_used_database: Default::default(),
            has_answered: Default::default(),
            prepare: system
                .prepare
                .items()
                .iter()
                .map(|node| self.command(node))
                .collect::<Result<_, _>>()?,
            env: env.into_iter().map(|(name, value)| (name.value, value)).collect(),
            files: self.files(&system.files)?,
            timeout: system
                .timeout
                .given()
                .map_or(Ok(DEFAULT_TIMEOUT), |node| self.timeout(node))?,
            ignored: self.globs(ignore(|ignore| &ignore.files))?,
            ignored_columns: Columns::new(columns.collect::<Result<_, ModelError>>()?),
            snapshots: true,
            ops: Vec::new(),
        })
    }

    fn ready(&self, node: &Node) -> Result<Via, ModelError> {
        if let Ok([Some(command)]) = node.fields(&super::keys::READY_COMMAND) {
            let command = Some(self.command(command)?);
            return Ok(Via::Run { command, run: Vec::new(), stdin: None });
        }
        let hint = "for a command, write `ready: { command: … }`";
        self.own_request(node).map(Via::Request).map_err(|error| error.hint(hint))
    }

    fn database(&self, system: &layout::System) -> Result<Option<Database>, ModelError> {
        match (system.sqlite.given(), system.postgres.given()) {
            (Some(_), Some(second)) => {
                Err(second.error("a system has `sqlite` or `postgres`, but not both"))
            }
            (Some(node), None) => {
                let written = node.text(self.source, "a path")?.value;
                let path =
                    inside(written.trim_start_matches("${dir}/").trim_start_matches("~/").as_ref());
                let path = path.filter(|path| {
                    path.file_name().is_some() && !path.to_string_lossy().contains("${")
                });
                let hint = "give its name there, such as `data.db`; `system.files` can copy one in";
                let outside =
                    || node.error("the database must be a file in the program's folder").hint(hint);
                Ok(Some(Database::Sqlite(path.ok_or_else(outside)?)))
            }
            (None, url) => url.map(|url| self.template(url).map(Database::Postgres)).transpose(),
        }
    }

    pub fn template(&self, node: &Node) -> Result<Template, ModelError> {
        Template::parse(&self.syntax, &node.text(self.source, "text")?)
    }

    pub fn words(&self, node: &Node) -> Result<Vec<Template>, ModelError> {
        match &node.data {
            Data::Absent => Ok(Vec::new()),
            Data::List(words) => words.iter().map(|word| self.template(word)).collect(),
            _ => Template::parse_words(&self.syntax, &node.text(self.source, "a command")?),
        }
    }

    pub fn command(&self, node: &Node) -> Result<Command, ModelError> {
        Command::new(self.words(node)?, self.here.to_owned())
            .ok_or_else(|| node.error("the command is empty"))
    }

    fn timeout(&self, node: &Node) -> Result<Duration, ModelError> {
        let timeout = humantime::parse_duration(&node.text(self.source, "a time")?.value)
            .ok()
            .filter(|timeout| !timeout.is_zero());
        timeout.ok_or_else(|| {
            node.error("this is not a time")
                .hint("give a number above 0 and a unit, such as `300ms` or `10s`")
        })
    }

    /// Each file's path in the folder, and where it is copied from.
    fn files(&self, node: &Node) -> Result<Vec<(PathBuf, PathBuf)>, ModelError> {
        let file = |name: Option<&Expr>, node: &Node| {
            let written = node.text(self.source, "a path")?.value.replace("${here}/", "");
            let origin = self.here.join(&written);
            origin.metadata().map_err(|error| {
                node.error(format!("cannot read {}: {error}", origin.display()))
            })?;
            let name = name.map_or_else(
                || origin.file_name().unwrap_or_default().as_ref(),
                |name| Path::new(&name.value),
            );
            let name = inside(name).ok_or_else(|| {
                node.error("this file would be copied to outside the program's folder")
            })?;
            Ok((name, origin))
        };
        match &node.data {
            Data::Map(named) => named.iter().map(|(name, node)| file(Some(name), node)).collect(),
            _ => node.items().iter().map(|node| file(None, node)).collect(),
        }
    }

    /// As in `.gitignore`, a pattern without a slash matches at any depth, and a folder takes its content with it.
    fn globs(&self, nodes: &[Node]) -> Result<GlobSet, ModelError> {
        let mut set = GlobSet::builder();
        for node in nodes {
            let text = node.text(self.source, "a pattern")?.value;
            let text = text.trim_end_matches('/');
            let anchored = if text.contains('/') {
                text.trim_start_matches("./").trim_start_matches('/').to_owned()
            } else {
                format!("**/{text}")
            };
            for pattern in [format!("{anchored}/**"), anchored] {
                set.add(
                    GlobBuilder::new(&pattern)
                        .literal_separator(true)
                        .build()
                        .map_err(|error| node.error(error.kind().to_string()))?,
                );
            }
        }
        set.build().map_err(|error| nodes[0].error(error.to_string()))
    }
}
