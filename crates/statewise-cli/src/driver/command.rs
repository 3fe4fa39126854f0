//! A program that runs once a step, as a system for the engine.
//!
//! The current state is a snapshot in memory. It goes to disk only when the program must really
//! run, so returning to a state and repeating a known step cost no I/O.

use super::action::{Action, Done};
use super::environment::Environment;
use super::folder::Folder;
use super::inspect::Current;
use super::memory::Charge;
use super::plan::Plan;
use super::process::{self, End};
use super::program::Program;
use super::tree::{Measures, Tree};
use super::{preflight, transcript};
use crate::file::ModelFile;
use statewise_engine::{
    Coverage, Domain, Fault, MeasureKind, Shortcuts, Signature, Stop, System, Tally, Trail, Value,
    View, hash_of,
};
use statewise_model::{ModelError, Oracle, Output, Vars};
use std::cell::Cell;
use std::collections::HashMap;
use std::hash::Hash;
use std::io;
use std::ops::Range;
use std::rc::Rc;
use xxhash_rust::xxh3::Xxh3;

/// The memory that all jobs may spend on snapshots and known results, besides the current folders.
const MEMORY: usize = 512 << 20;

/// What came of one action on one folder.
struct Known {
    end: End,
    output: Rc<Output>,
    after: Rc<Tree>,
    /// Whether the model rejected it when it really ran.
    failed: Cell<bool>,
    _charge: Charge,
}

pub struct CommandSystem<'a> {
    program: &'a Program,
    oracle: Oracle,
    plan: Plan,
    environment: Environment,
    folder: Folder,
    current: Rc<Current>,
    /// The folder before `setup`.
    initial: Option<Rc<Tree>>,
    /// By the hash of a folder and an action.
    known: HashMap<u128, Rc<Known>>,
    memory: usize,
    shortcuts: Shortcuts,
    /// The actions since reset, if all of them really ran.
    log: Vec<Done>,
    /// The last step's result, and the folder before it.
    last: Option<(Rc<Known>, Rc<Tree>)>,
    view: View,
}

fn disk(error: io::Error) -> Stop {
    Stop::Broken(format!("cannot use the program's folder: {error}"))
}

impl<'a> CommandSystem<'a> {
    pub fn new(file: &'a ModelFile, jobs: usize) -> Result<Self, String> {
        let program = &file.program;
        let no_folder = |error| format!("cannot make a scratch folder: {error}");
        let mut folder = Folder::new(program.ignored.clone()).map_err(no_folder)?;
        let current = Rc::new(Current {
            dir: folder.dir.clone(),
            tree: folder.scan().map_err(no_folder)?.into(),
        });
        let environment = Environment::new(program, &folder.dir);
        let compile = || {
            let mut oracle = Oracle::new(file.model.clone(), current.clone())?;
            let plan = Plan::new(program, &mut oracle, &environment)?;
            preflight::check(&file.model, program, &environment)?;
            Ok((oracle, plan))
        };
        let (oracle, plan) = compile().map_err(|error| file.model.source.render(&error))?;
        Ok(CommandSystem {
            program,
            oracle,
            plan,
            environment,
            folder,
            current,
            initial: None,
            known: HashMap::new(),
            memory: MEMORY / jobs,
            shortcuts: Shortcuts::All,
            log: Vec::new(),
            last: None,
            view: View::default(),
        })
    }

    /// What the last step ran and what came of it, as labels and texts.
    pub fn last_step(&self) -> Vec<(&'static str, String)> {
        let (Some(done), Some((known, before))) = (self.log.last(), &self.last) else {
            return Vec::new();
        };
        let output = &known.output;
        let lines = [
            ("$ ", transcript::line(&done.action, &self.environment.stand_ins())),
            ("output: ", self.environment.mask(output.text())),
            ("stderr: ", self.environment.mask(output.stderr.trim_end())),
            ("status: ", if output.status > 0 { output.status.to_string() } else { String::new() }),
            ("state:  ", self.oracle.design_state().unwrap_or_default()),
            ("folder: ", before.changes(&known.after, &self.program.ignored).join(", ")),
        ];
        lines.into_iter().filter(|(_, text)| !text.is_empty()).collect()
    }

    fn takes_shortcuts(&self) -> bool {
        self.program.snapshots && self.shortcuts != Shortcuts::None
    }

    fn is_short_of_memory(&self) -> bool {
        self.folder.meter.bytes() > self.memory + self.current.get().measures[1] as usize
    }

    /// Really does `action`, in the current state.
    fn perform(&mut self, action: &Action) -> Result<Rc<Known>, Stop> {
        self.folder.restore(&self.current.get()).map_err(disk)?;
        if let Some((name, text)) = &action.write {
            self.folder.write(name, text).map_err(|error| {
                Stop::Broken(format!("cannot write {}: {error}", name.display()))
            })?;
        }
        self.folder.hand_over();
        action.wait.map_or(Ok(()), process::pause)?;
        let ran = action
            .run
            .as_ref()
            .map(|run| process::run(run, &self.environment, self.program.timeout));
        let (end, output) = ran.transpose()?.unwrap_or_default();
        let _charge = self
            .folder
            .meter
            .charge(2 * size_of::<Known>() + output.stdout.len() + output.stderr.len());
        let after = self.folder.scan().map_err(disk)?;
        Ok(Rc::new(Known {
            end,
            output: Rc::new(output),
            after,
            failed: Cell::new(false),
            _charge,
        }))
    }

    /// Builds the folder as it is before `setup`, from nothing.
    fn prepare(&mut self) -> Result<(), Stop> {
        self.folder.wipe().map_err(disk)?;
        for (name, origin) in &self.program.files {
            self.folder.copy_in(name, origin).map_err(|error| {
                Stop::Broken(format!("cannot copy {}: {error}", origin.display()))
            })?;
        }
        self.current.tree.replace(self.folder.scan().map_err(disk)?);
        for (action, place) in self.plan.preparation(&self.oracle)? {
            let known = self.perform(&action)?;
            if known.end != End::Exited || known.output.status != 0 {
                let message = format!(
                    "this command failed with {}",
                    known.output.with_last_words(&self.describe(&known))
                );
                return Err(self.oracle.broken(ModelError::new(&place, message)));
            }
            self.current.tree.replace(known.after.clone());
            self.log.push(Done::new(action, &known.output));
        }
        self.initial = Some(self.current.get()).filter(|tree| tree.restorable);
        Ok(())
    }

    fn describe(&self, known: &Known) -> String {
        match known.end {
            End::Exited => format!("status {}", known.output.status),
            End::Signalled(signal) => format!(
                "signal {signal}{}",
                signal_hook::low_level::signal_name(signal)
                    .map_or(String::new(), |name| format!(" ({name})"))
            ),
            End::TimedOut => {
                format!("no end within {}", humantime::format_duration(self.program.timeout))
            }
        }
    }

    fn step(
        &mut self,
        op: usize,
        args: &[Value],
        whole_state: bool,
        tally: &mut Tally,
    ) -> Result<(), Stop> {
        self.last = None;
        self.oracle.begin(op, args)?;
        let (action, before) = (self.plan.action(&self.oracle, op, args)?, self.current.get());
        let mut hasher = Xxh3::new();
        (before.hash, &action).hash(&mut hasher);
        let key = hasher.digest128();

        let reuses = self.takes_shortcuts() && before.restorable;
        let trusted = |known: &&Rc<Known>| {
            reuses && (self.shortcuts == Shortcuts::All || !known.failed.get())
        };
        let recalled = self.known.get(&key).filter(trusted).cloned();
        let known = match &recalled {
            Some(known) => known.clone(),
            None => self.perform(&action)?,
        };
        self.current.tree.replace(known.after.clone());
        if recalled.is_some() {
            tally.recalled(op)
        } else {
            tally.ran(op)
        }
        let verdict = self.judge(op, args, &known, &before, whole_state);

        if recalled.is_none() && reuses && known.after.restorable {
            if self.is_short_of_memory() {
                self.known.clear();
            }
            known.failed.set(verdict.is_err());
            self.known.insert(key, known.clone());
        }
        if !self.takes_shortcuts() {
            // A failure that a real run contradicts must not be recalled.
            if verdict.is_ok() && self.known.get(&key).is_some_and(|earlier| earlier.failed.get()) {
                self.known.remove(&key);
            }
            self.log.push(Done::new(action, &known.output));
        }
        self.last = Some((known, before));
        verdict
    }

    fn judge(
        &mut self,
        op: usize,
        args: &[Value],
        known: &Known,
        before: &Tree,
        whole_state: bool,
    ) -> Result<(), Stop> {
        let name = self.oracle.signature().operations[op].name.clone();
        let fault = |check: &str, message: &str, expected: &str, actual: String| {
            Err(Fault {
                check: check.into(),
                message: format!("`{name}` {message}"),
                expected: Some(expected.into()),
                actual: Some(actual),
                state: None,
            }
            .into())
        };
        let how_it_ended = || known.output.with_last_words(&self.describe(known));
        match known.end {
            End::TimedOut => return fault("timeout", "timed out", "an exit", how_it_ended()),
            End::Signalled(_) => {
                return fault(
                    "signal",
                    &format!("was killed by {}", self.describe(known)),
                    "an exit",
                    how_it_ended(),
                );
            }
            End::Exited => {}
        }
        self.oracle.judge(op, args, known.output.clone(), whole_state)?;
        if self.program.ops[op].readonly && before.fingerprint != known.after.fingerprint {
            let changes = before.changes(&known.after, &self.program.ignored).join("\n");
            return fault(
                "readonly",
                "is readonly, but changed the folder",
                "no change, except to files in `system.ignore.files`",
                changes,
            );
        }
        Ok(())
    }

    fn start(&mut self, tally: &mut Tally) -> Result<(), Stop> {
        self.oracle.reset()?;
        self.log.clear();
        match self.initial.clone().filter(|_| self.takes_shortcuts()) {
            Some(initial) => drop(self.current.tree.replace(initial)),
            None => self.prepare()?,
        }
        for (op, args, place) in self.oracle.setup().to_vec() {
            if !self.oracle.enabled(op)? {
                return Err(self
                    .oracle
                    .broken(ModelError::new(&place, "this step's `when` is false here")));
            }
            self.step(op, &args, false, tally)?;
        }
        self.oracle.check_state()
    }

    /// Updates the view after a move that went well, or hides secrets in the account of one that did not.
    fn conclude(&mut self, result: Result<(), Stop>) -> Result<(), Stop> {
        let mask = |text: String| self.environment.mask(&text);
        match result {
            Ok(()) => {}
            Err(Stop::Broken(error)) => return Err(Stop::Broken(mask(error))),
            Err(Stop::Failed(fault)) => {
                let Fault { check, message, expected, actual, state } = *fault;
                return Err(Fault {
                    check,
                    message: mask(message),
                    expected: expected.map(mask),
                    actual: actual.map(mask),
                    state,
                }
                .into());
            }
            Err(stop) => return Err(stop),
        }
        let tree = self.current.get();
        let whole = self.program.snapshots && tree.restorable;
        self.view = View {
            measures: self.oracle.measures().into_iter().chain(tree.measures).collect(),
            program: Some(tree.fingerprint),
            fingerprint: whole.then(|| hash_of(&(tree.fingerprint, self.oracle.fingerprint()))),
        };
        Ok(())
    }
}

impl System for CommandSystem<'_> {
    type Snapshot = (Rc<Tree>, Vars);

    const DEAR_STEPS: bool = true;

    fn signature(&self) -> Signature {
        let mut signature = self.oracle.signature().clone();
        signature.measures.extend(Measures::default().map(|_| MeasureKind::Number));
        signature
    }

    fn reset(&mut self, tally: &mut Tally) -> Result<(), Stop> {
        let started = self.start(tally);
        self.conclude(started)
    }

    fn enabled(&mut self, op: usize) -> Result<bool, Stop> {
        self.oracle.enabled(op)
    }

    fn domain(&mut self, op: usize, earlier: &[Value]) -> Result<Domain, Stop> {
        self.oracle.domain(op, earlier)
    }

    fn things(
        &mut self,
        op: usize,
        parameter: usize,
        earlier: &[Value],
        positions: Range<usize>,
    ) -> Result<Vec<Value>, Stop> {
        Ok(self
            .oracle
            .things(op, parameter, earlier)?
            .into_iter()
            .take(positions.end)
            .skip(positions.start)
            .collect())
    }

    fn accepts(&mut self, op: usize, args: &[Value]) -> Result<bool, Stop> {
        self.oracle.accepts(op, args)
    }

    fn leads(&mut self) -> Result<Vec<Trail>, Stop> {
        Ok(self.oracle.leads())
    }

    fn coverage(&self) -> Option<Coverage> {
        self.oracle.coverage()
    }

    fn apply(&mut self, trail: &Trail, tally: &mut Tally) -> Result<(), Stop> {
        let (op, args) = trail.last();
        let state = self.oracle.design_state();
        let stepped = self.step(op, args, true, tally);
        self.conclude(stepped).map_err(|stop| stop.in_state(state))
    }

    fn view(&self) -> &View {
        &self.view
    }

    fn save(&mut self) -> Option<Self::Snapshot> {
        let tree = self.current.get();
        (self.takes_shortcuts() && tree.restorable && !self.is_short_of_memory())
            .then(|| (tree, self.oracle.save()))
    }

    fn restore(&mut self, (tree, vars): &Self::Snapshot) -> Result<(), Stop> {
        self.current.tree.replace(tree.clone());
        self.oracle.restore(vars);
        self.conclude(Ok(()))
    }

    fn allow(&mut self, shortcuts: Shortcuts) {
        self.shortcuts = shortcuts;
    }

    fn disclose(&self, thing: Value) -> Value {
        match thing {
            Value::Text(text) => Value::Text(self.environment.mask(&text)),
            Value::List(items) => {
                Value::List(items.into_iter().map(|item| self.disclose(item)).collect())
            }
            Value::Map(fields) => Value::Map(
                fields.into_iter().map(|(name, field)| (name, self.disclose(field))).collect(),
            ),
            other => other,
        }
    }

    fn script(&self, _: &Trail, _: &Fault, drifts: bool) -> String {
        transcript::script(self.program, &self.environment, &self.log, drifts)
    }
}
