//! Reads the part of a model file that says how to run the program.

use super::layout::{self, Layout};
use super::model::each;
use super::node::{Data, Node};
use crate::driver::{Command, Program, Sending, inside};
use globset::{GlobBuilder, GlobSet};
use statewise_model::{COMMAND_LINE, Expr, Model, ModelError, Source, Syntax, Template};
use std::path::{Path, PathBuf};
use std::time::Duration;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

struct Reader<'a> {
    source: &'a Source,
    here: &'a Path,
    syntax: Syntax,
}

pub fn read(
    layout: &Layout,
    model: &Model,
    here: &Path,
    replacement: Option<&str>,
) -> Result<Program, ModelError> {
    let reader = Reader { source: &model.source, here, syntax: Syntax::default() };
    let no_system = layout::System::default();
    let system = layout.system.as_ref().unwrap_or(&no_system);
    let command = match replacement {
        Some(text) => Some(reader.replacement(text)?),
        None => system.command.given().map(|node| reader.command(node)).transpose()?,
    };
    let bare = layout::Op::default();
    let mut ops: Vec<_> =
        layout.ops(&bare).map(|(_, op)| reader.sending(op)).collect::<Result<_, _>>()?;
    // An operation that only a chart names is sent as that name.
    for op in &model.ops[ops.len()..] {
        ops.push(Sending { run: vec![Template::literal(&op.name)], ..reader.sending(&bare)? });
    }
    if let Some((name, _)) = system
        .env
        .0
        .iter()
        .find(|(name, _)| name.value.is_empty() || name.value.contains(['=', '\0']))
    {
        return Err(ModelError::new(
            &name.place,
            "this cannot be the name of an environment variable",
        ));
    }
    let env = each(&system.env.0, |node| reader.template(node))?;
    Ok(Program {
        here: here.to_owned(),
        prepare: system
            .prepare
            .items()
            .iter()
            .map(|node| reader.command(node))
            .collect::<Result<_, _>>()?,
        env: env.into_iter().map(|(name, value)| (name.value, value)).collect(),
        files: reader.files(&system.files)?,
        timeout: system.timeout.given().map_or(Ok(DEFAULT_TIMEOUT), |node| reader.timeout(node))?,
        ignored: reader.globs(system.ignore.as_ref().map_or(&[], |ignore| ignore.files.items()))?,
        // Where time matters, the folder is not the whole state.
        snapshots: system.snapshots.flag(ops.iter().all(|op| op.wait.is_none()))?,

        command,
        ops,
    })
}

impl Reader<'_> {
    fn template(&self, node: &Node) -> Result<Template, ModelError> {
        Template::parse(&self.syntax, &node.text(self.source, "text")?)
    }

    fn words(&self, node: &Node) -> Result<Vec<Template>, ModelError> {
        match &node.data {
            Data::Absent => Ok(Vec::new()),
            Data::List(words) => words.iter().map(|word| self.template(word)).collect(),
            _ => Template::parse_words(&self.syntax, &node.text(self.source, "a command")?),
        }
    }

    fn command(&self, node: &Node) -> Result<Command, ModelError> {
        Command::new(self.words(node)?, self.here.to_owned())
            .ok_or_else(|| node.error("the command is empty"))
    }

    fn replacement(&self, text: &str) -> Result<Command, ModelError> {
        let error = |message: String| ModelError::new(&COMMAND_LINE, message);
        let words = Template::parse_words(
            &self.syntax,
            &Expr { value: text.to_owned(), place: COMMAND_LINE },
        )?;
        let base = std::env::current_dir()
            .map_err(|cause| error(format!("the current folder is unknown: {cause}")))?;
        Command::new(words, base).ok_or_else(|| error("the command is empty".into()))
    }

    fn sending(&self, op: &layout::Op) -> Result<Sending, ModelError> {
        let template = |node: &Node| node.given().map(|node| self.template(node)).transpose();
        let write = match op.write.given().map(|node| node.fields(["path", "text"])).transpose()? {
            Some([Some(path), Some(text)]) => Some((self.template(path)?, self.template(text)?)),
            Some(_) => return Err(op.write.error("`write` needs both `path` and `text`")),
            None => None,
        };
        let asks_for_program =
            [&op.command, &op.run, &op.stdin].iter().any(|node| node.given().is_some());
        let wait = template(&op.wait)?;
        let runs_program = asks_for_program || write.is_none() && wait.is_none();
        if let Some(check) = op.output.given().or(op.status.given()).filter(|_| !runs_program) {
            return Err(check
                .error("this operation runs no program, so there is nothing to check")
                .hint("give it `run`"));
        }
        if write.is_some() && op.readonly.flag(false)? {
            return Err(op.readonly.error(
                "an operation with `write` changes the folder itself, and cannot be readonly",
            ));
        }
        Ok(Sending {
            runs_program,
            command: op.command.given().map(|node| self.command(node)).transpose()?,
            run: self.words(&op.run)?,
            stdin: template(&op.stdin)?,
            readonly: op.readonly.flag(false)?,
            write,
            wait,
        })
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
