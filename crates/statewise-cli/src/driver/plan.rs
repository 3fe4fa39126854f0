//! A program's templates, compiled for one job, and filled in for each step.

use super::action::{Action, Deed, Invocation};
use super::environment::Environment;
use super::folder::inside;
use super::program::{Command, Law, Program, Resident, Sending, Via, locate};
use crate::file::ModelFile;
use statewise_engine::{Stop, Value};
use statewise_model::{ModelError, NoFiles, Oracle, Template, TemplateId};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub struct Plan {
    /// The names that templates have besides variables and arguments, and their values.
    names: Vec<&'static str>,
    values: Vec<Value>,
    dir: PathBuf,
    /// By the template's address, which stays as long as the program is borrowed.
    compiled: HashMap<*const Template, TemplateId>,
}

/// Fills in templates for one step, or for none.
#[derive(Clone, Copy)]
pub struct Filler<'a> {
    plan: &'a Plan,
    oracle: &'a Oracle,
    op: Option<usize>,
    args: &'a [Value],
}

/// Finds mistakes in the model's templates, without a folder or a program.
pub fn check_templates(file: &ModelFile) -> Result<(), ModelError> {
    let (model, program) = file.with_laws();
    let mut oracle = Oracle::new(model, Rc::new(NoFiles))?;
    Plan::new(&[&program], &mut oracle, &Environment::new(&[&program], Path::new(""))).map(drop)
}

impl Plan {
    /// The `versions` differ only in their commands.
    pub fn new(
        versions: &[&Program],
        oracle: &mut Oracle,
        environment: &Environment,
    ) -> Result<Plan, ModelError> {
        let program = versions[0];
        let path = |path: &Path| Value::Text(path.to_string_lossy().into_owned());
        let read = Value::map(environment.read.iter().map(|(name, value)| (name, value.into())));
        let mut extra =
            vec![("here", path(&program.here)), ("dir", path(&environment.dir)), ("env", read)];
        extra.extend(program.is(Resident::Server).then_some(("port", Value::Int(0))));
        extra.extend(program.database.as_ref().map(|_| ("database", "".into())));
        let (names, values): (Vec<_>, _) = extra.into_iter().unzip();
        let mut compiled = HashMap::new();
        for program in versions {
            for (template, op) in program.scoped_templates() {
                compiled.insert(&raw const *template, oracle.compile(template, op, &names)?);
            }
            for (op, sending) in program.ops.iter().enumerate() {
                if let Some(expect) = sending.law().and_then(|law| law.expect.as_ref()) {
                    compiled.insert(&raw const *expect, oracle.compile_relation(expect, op)?);
                }
            }
        }
        Ok(Plan { names, values, dir: environment.dir.clone(), compiled })
    }

    /// Takes the values of an `earlier` plan for the same programs.
    pub fn with_values_of(self, earlier: &Plan) -> Plan {
        Plan { values: earlier.values.clone(), ..self }
    }

    /// Gives `port` or `database` its value.
    pub fn set(&mut self, name: &str, value: Value) {
        if let Some(index) = self.names.iter().position(|known| *known == name) {
            self.values[index] = value;
        }
    }

    pub fn outside_steps<'a>(&'a self, oracle: &'a Oracle) -> Filler<'a> {
        Filler { plan: self, oracle, op: None, args: &[] }
    }

    pub fn step<'a>(&'a self, oracle: &'a Oracle, op: usize, args: &'a [Value]) -> Filler<'a> {
        Filler { plan: self, oracle, op: Some(op), args }
    }
}

impl Filler<'_> {
    fn id(&self, template: &Template) -> TemplateId {
        self.plan.compiled[&&raw const *template]
    }

    pub fn text(&self, template: &Template) -> Result<String, Stop> {
        self.oracle.text(self.id(template), &self.plan.values, self.args)
    }

    pub fn value(&self, template: &Template) -> Result<Value, Stop> {
        self.oracle.fill(self.id(template), &self.plan.values, self.args)
    }

    pub fn encoded(
        &self,
        template: &Template,
        encoding: fn(&str, &Value) -> String,
    ) -> Result<String, Stop> {
        self.oracle.encode(self.id(template), &self.plan.values, self.args, encoding)
    }

    pub fn mistake(&self, template: &Template, message: String, hint: &str) -> Stop {
        self.oracle.broken(ModelError::new(&template.place, message).hint(hint))
    }

    /// The step as `{op, args}`.
    pub fn step(&self) -> Value {
        self.op.map(|op| self.oracle.signature().step(op, self.args).to_value()).into()
    }

    /// Whether the last `results` of a law's sequences stand in its relation.
    pub fn relates(&self, law: &Law, results: &[Value]) -> Result<bool, Stop> {
        let Some(expect) = &law.expect else { return Ok(true) };
        match self.oracle.fill(self.id(expect), results, self.args)? {
            Value::Bool(holds) => Ok(holds),
            other => Err(self.mistake(
                expect,
                format!("a condition must be true or false, and this is {other}"),
                "compare `left` with `right`, as in `left.text == right.text`",
            )),
        }
    }

    pub fn action(&self, program: &Program, sending: &Sending) -> Result<Action, Stop> {
        let mut action = Action::default();
        if let Some((template, content)) = &sending.write {
            let path = PathBuf::from(self.text(template)?);
            let outside = || {
                let message = format!("{path:?} is not a file inside the program's folder");
                self.oracle.broken(ModelError::new(&template.place, message))
            };
            let name = inside(path.strip_prefix(&self.plan.dir).unwrap_or(&path))
                .filter(|name| name.file_name().is_some())
                .ok_or_else(outside)?;
            action.write = Some((name, self.text(content)?));
        }
        if let Some(template) = &sending.wait {
            let wait = self.text(template)?;
            let not_a_time = |_| {
                self.mistake(
                    template,
                    format!("{wait:?} is not a time"),
                    "give a number and a unit, such as `300ms`",
                )
            };
            action.wait = Some(humantime::parse_duration(&wait).map_err(not_a_time)?);
        }
        action.deed =
            sending.via.as_ref().map(|via| self.deed(program, via)).transpose()?.flatten();
        Ok(action)
    }

    pub fn deed(&self, program: &Program, via: &Via) -> Result<Option<Deed>, Stop> {
        Ok(Some(match via {
            Via::Run { command, run, stdin } => {
                let mut invocation = match (command, &program.command) {
                    (Some(own), _) => self.invocation(program, own)?,
                    (_, Some(shared)) => {
                        self.plan.outside_steps(self.oracle).invocation(program, shared)?
                    }
                    _ => return Ok(None),
                };
                invocation.words.extend(self.words(run)?);
                invocation.stdin = stdin.as_ref().map(|stdin| self.text(stdin)).transpose()?;
                Deed::Run(invocation)
            }
            Via::Line(line) => Deed::Line(line.fill(self)?),
            Via::Request(request) => Deed::Request(request.fill(self)?),
            Via::Restart(halt) => Deed::End(*halt),
            Via::Upgrade | Via::Law(_) => return Ok(None),
        }))
    }

    fn words(&self, templates: &[Template]) -> Result<Vec<String>, Stop> {
        let words = templates
            .iter()
            .map(|word| self.oracle.words(self.id(word), &self.plan.values, self.args));
        Ok(words.collect::<Result<Vec<_>, _>>()?.concat())
    }

    pub fn invocation(&self, program: &Program, command: &Command) -> Result<Invocation, Stop> {
        let mut words = self.words(&command.words)?;
        let empty =
            || self.oracle.broken(ModelError::new(&command.words[0].place, "the command is empty"));
        let first = words.first_mut().ok_or_else(empty)?;
        *first = locate(first, &command.base);
        let shared = self.plan.outside_steps(self.oracle);
        let env = program.env.iter().map(|(name, value)| Ok((name.clone(), shared.text(value)?)));
        Ok(Invocation { words, stdin: None, env: env.collect::<Result<_, Stop>>()? })
    }
}
