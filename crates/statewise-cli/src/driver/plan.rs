//! A program's templates, compiled for one job, and filled in for each step.

use super::action::{Action, Invocation};
use super::environment::Environment;
use super::program::{Command, Program, locate};
use super::tree::inside;
use crate::file::ModelFile;
use statewise_engine::{Stop, Value};
use statewise_model::{ModelError, NoFiles, Oracle, Place, Template, TemplateId};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The names that templates have besides variables and arguments.
const EXTRA: [&str; 3] = ["here", "dir", "env"];

struct Launch {
    /// Words that do not see the operation's arguments, and then those that do.
    shared: Vec<TemplateId>,
    own: Vec<TemplateId>,
    stdin: Option<TemplateId>,
    base: PathBuf,
    place: Place,
}

struct OpPlan {
    write: Option<(TemplateId, TemplateId, Place)>,
    wait: Option<(TemplateId, Place)>,
    launch: Option<Launch>,
}

pub struct Plan {
    extra: [Value; 3],
    dir: PathBuf,
    env: Vec<(String, TemplateId)>,
    prepare: Vec<Launch>,
    ops: Vec<OpPlan>,
}

fn compile(
    oracle: &mut Oracle,
    templates: &[Template],
    op: Option<usize>,
) -> Result<Vec<TemplateId>, ModelError> {
    templates.iter().map(|template| oracle.compile(template, op, &EXTRA)).collect()
}

/// Finds mistakes in the model's templates, without a folder or a program.
pub fn check_templates(file: &ModelFile) -> Result<(), ModelError> {
    let mut oracle = Oracle::new(file.model.clone(), Rc::new(NoFiles))?;
    Plan::new(&file.program, &mut oracle, &Environment::new(&file.program, Path::new(""))).map(drop)
}

impl Launch {
    fn new(
        command: &Command,
        shared: Vec<TemplateId>,
        own: Vec<TemplateId>,
        stdin: Option<TemplateId>,
    ) -> Launch {
        Launch {
            shared,
            own,
            stdin,
            base: command.base.clone(),
            place: command.words[0].place.clone(),
        }
    }
}

impl Plan {
    pub fn new(
        program: &Program,
        oracle: &mut Oracle,
        environment: &Environment,
    ) -> Result<Plan, ModelError> {
        let path = |path: &Path| Value::Text(path.to_string_lossy().into_owned());
        let read =
            environment.read.iter().map(|(name, value)| (name.clone(), Value::Text(value.clone())));
        let extra = [path(&program.here), path(&environment.dir), Value::Map(read.collect())];
        let shared =
            compile(oracle, program.command.as_ref().map_or(&[], |command| &command.words), None)?;
        let mut ops = Vec::new();
        for (index, op) in program.ops.iter().enumerate() {
            let (command, run) = (
                op.command
                    .as_ref()
                    .map(|command| compile(oracle, &command.words, Some(index)))
                    .transpose()?,
                compile(oracle, &op.run, Some(index))?,
            );
            let mut one = |template| oracle.compile(template, Some(index), &EXTRA);
            let write = op
                .write
                .as_ref()
                .map(|(path, text)| Ok((one(path)?, one(text)?, path.place.clone())))
                .transpose()?;
            let wait =
                op.wait.as_ref().map(|wait| Ok((one(wait)?, wait.place.clone()))).transpose()?;
            let stdin = op.stdin.as_ref().map(one).transpose()?;
            let (shared, own) = command.map_or_else(
                || (shared.clone(), run.clone()),
                |command| (Vec::new(), [command, run.clone()].concat()),
            );
            let launched =
                op.command.as_ref().or(program.command.as_ref()).filter(|_| op.runs_program);
            ops.push(OpPlan {
                write,
                wait,
                launch: launched.map(|command| Launch::new(command, shared, own, stdin)),
            });
        }
        let prepare = program.prepare.iter().map(|command| {
            Ok(Launch::new(command, compile(oracle, &command.words, None)?, Vec::new(), None))
        });
        let prepare = prepare.collect::<Result<_, _>>()?;
        let env = program
            .env
            .iter()
            .map(|(name, value)| Ok((name.clone(), oracle.compile(value, None, &EXTRA)?)));
        Ok(Plan {
            extra,
            dir: environment.dir.clone(),
            env: env.collect::<Result<_, _>>()?,
            prepare,
            ops,
        })
    }

    /// The commands of `system.prepare`, each with its place in the model.
    pub fn preparation(&self, oracle: &Oracle) -> Result<Vec<(Action, Place)>, Stop> {
        let action = |launch: &Launch| {
            Ok((
                Action { run: Some(self.invocation(oracle, launch, &[])?), ..Action::default() },
                launch.place.clone(),
            ))
        };
        self.prepare.iter().map(action).collect()
    }

    pub fn action(&self, oracle: &Oracle, op: usize, args: &[Value]) -> Result<Action, Stop> {
        let plan = &self.ops[op];
        let text = |template: &TemplateId| oracle.text(*template, &self.extra, args);
        let mut action = Action::default();
        if let Some((path, content, place)) = &plan.write {
            let path = PathBuf::from(text(path)?);
            let outside = || {
                oracle.broken(ModelError::new(
                    place,
                    format!("{path:?} is not a file inside the program's folder"),
                ))
            };
            let name = inside(path.strip_prefix(&self.dir).unwrap_or(&path))
                .filter(|name| name.file_name().is_some())
                .ok_or_else(outside)?;
            action.write = Some((name, text(content)?));
        }
        if let Some((wait, place)) = &plan.wait {
            let wait = text(wait)?;
            let not_a_time = |_| {
                oracle.broken(
                    ModelError::new(place, format!("{wait:?} is not a time"))
                        .hint("give a number and a unit, such as `300ms`"),
                )
            };
            action.wait = Some(humantime::parse_duration(&wait).map_err(not_a_time)?);
        }
        action.run =
            plan.launch.as_ref().map(|launch| self.invocation(oracle, launch, args)).transpose()?;
        Ok(action)
    }

    fn invocation(
        &self,
        oracle: &Oracle,
        launch: &Launch,
        args: &[Value],
    ) -> Result<Invocation, Stop> {
        let mut words = Vec::new();
        for (templates, args) in [(&launch.shared, &[][..]), (&launch.own, args)] {
            for template in templates {
                words.extend(oracle.words(*template, &self.extra, args)?);
            }
        }
        let first = words
            .first_mut()
            .ok_or_else(|| oracle.broken(ModelError::new(&launch.place, "the command is empty")))?;
        *first = locate(first, &launch.base);
        let env = self
            .env
            .iter()
            .map(|(name, value)| Ok((name.clone(), oracle.text(*value, &self.extra, &[])?)));
        Ok(Invocation {
            words,
            stdin: launch.stdin.map(|stdin| oracle.text(stdin, &self.extra, args)).transpose()?,
            env: env.collect::<Result<_, Stop>>()?,
        })
    }
}
