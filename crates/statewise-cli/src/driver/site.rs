//! One copy of the program with all of its state, and no opinion on what is right.
//!
//! For a command, the current state is a snapshot in memory. It goes to disk only when the program
//! must really run, so returning to a state and repeating a known step cost no I/O.

use super::action::{Action, Deed, Done, Mishap, Reply, complaint};
use super::environment::Environment;
use super::http::Cookies;
use super::known::Known;
use super::line::LineProcess;
use super::plan::{Filler, Plan};
use super::process::{self, cannot_start};
use super::program::{Database, Halt, Program, Resident, Via};
use super::resident::Running;
use super::server::{Port, is_taken};
use super::state::State;
use super::storage::{Kept, Storage};
use statewise_engine::{Shortcuts, Stop, Value};
use statewise_model::{ModelError, Oracle};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::atomic::Ordering;
use url::Url;

/// Another program can take a free port before the server binds it.
const TRIES_AT_A_PORT: usize = 3;

/// The version of the program that runs from reset, and the one that an upgrade brings.
#[derive(Clone, Copy)]
pub struct Versions<'a>(pub &'a Program, pub Option<&'a Program>);

pub struct Site<'a> {
    versions: Versions<'a>,
    pub upgraded: bool,
    pub plan: Plan,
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
    used: bool,
    /// Whether only the program itself has touched its state, and without mishap, so that it can reset itself.
    can_reset_itself: bool,
    has_listened: bool,
    /// Whether the program has answered a step since reset, or since its server started.
    has_answered: bool,
}

/// A step that has been sent.
pub struct Sent {
    pub known: Rc<Known>,
    pub recalled: bool,
    /// The state that it began in, unless the program's own start may have changed that meanwhile.
    pub before: Option<Rc<State>>,
    key: Option<u128>,
}

pub struct Saved(Kept, Cookies, bool);

impl<'a> Site<'a> {
    pub fn new(
        versions: Versions<'a>,
        oracle: &mut Oracle,
        mut storage: Storage,
    ) -> Result<Site<'a>, Stop> {
        let (program, all): (_, Vec<_>) =
            (versions.0, [versions.0].into_iter().chain(versions.1).collect());
        let mut environment = Environment::new(&all, storage.dir());
        let mut plan =
            Plan::new(&all, oracle, &environment).map_err(|error| oracle.broken(error))?;
        for version in &all {
            super::preflight::check(oracle.model(), version, &environment)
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
            used: false,
            can_reset_itself: false,
            has_listened: false,
            has_answered: false,
        })
    }

    /// Has its templates filled in by a new `oracle` from now on.
    pub fn adopt(&mut self, oracle: &mut Oracle) -> Result<(), ModelError> {
        let all: Vec<_> = [self.versions.0].into_iter().chain(self.versions.1).collect();
        self.plan = Plan::new(&all, oracle, &self.environment)?.with_values_of(&self.plan);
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

    /// Returns to no state at all.
    pub fn reset(&mut self, oracle: &Oracle) -> Result<(), Stop> {
        let program = self.versions.0;
        let is_ours = program.resident.is_some() || program.url.is_none();
        let suffices =
            self.can_reset_itself && self.running.is_up() && self.shortcuts != Shortcuts::None;
        self.log.clear();
        (self.used, self.has_answered) = (false, false);
        self.running.client.cookies = Cookies::default();
        if suffices && program.reset.is_some() {
            return self.ask_for_reset(oracle);
        }
        self.vacate();
        self.upgraded = false;
        match self.initial.as_ref().filter(|_| self.takes_shortcuts()) {
            Some(initial) => self.storage.restore(initial)?,
            None => {
                self.storage.clear(&program.files)?;
                if let Some((mishap, place)) = self.prepare(oracle)? {
                    return Err(oracle.broken(ModelError::new(
                        &place,
                        format!("this command failed with {}", mishap.actual),
                    )));
                }
                if self.takes_shortcuts() {
                    self.initial = self.storage.keep()?;
                }
            }
        }
        self.serve_or_break(oracle)?;
        self.can_reset_itself = true;
        if is_ours { Ok(()) } else { self.ask_for_reset(oracle) }
    }

    /// Ends whatever runs, since its state is no longer wanted.
    fn vacate(&mut self) {
        self.environment.ports.clear();
        self.can_reset_itself = false;
        if self.running.is_up() {
            (self.running.process, self.running.server) = (None, None);
            self.storage.note_changes();
        }
    }

    fn ask_for_reset(&mut self, oracle: &Oracle) -> Result<(), Stop> {
        let program = self.program();
        let deed =
            program.reset.as_ref().map(|via| self.plan.outside_steps(oracle).deed(program, via));
        let known = self
            .perform(oracle, Action { deed: deed.transpose()?.flatten(), ..Action::default() })?;
        let Some(how) = complaint(&known.output, known.mishap.as_ref()) else { return Ok(()) };
        let place = self.url().map_or(String::new(), |url| format!(" at {url}"));
        Err(Stop::Broken(format!("`system.reset` failed{place}: {how}")))
    }

    /// Runs `system.prepare`. Returns what went wrong with a command, and its place.
    fn prepare(
        &mut self,
        oracle: &Oracle,
    ) -> Result<Option<(Mishap, statewise_model::Place)>, Stop> {
        let program = self.program();
        for command in &program.prepare {
            let run = self.plan.outside_steps(oracle).invocation(program, command)?;
            let known = self.recall_or_perform(oracle, Deed::Run(run).into())?.known;
            if let Some(actual) = complaint(&known.output, known.mishap.as_ref()) {
                let mishap = Mishap {
                    check: "prepare",
                    message: "failed in `system.prepare`".into(),
                    expected: "status 0",
                    actual,
                };
                return Ok(Some((mishap, command.words[0].place.clone())));
            }
        }
        Ok(None)
    }

    /// Starts the server, if there is to be one. The inner error says why it did not come up.
    fn serve(&mut self, oracle: &Oracle) -> Result<Result<(), String>, Stop> {
        let program = self.program();
        let Some((Resident::Server, command)) = &program.resident else { return Ok(Ok(())) };
        let mut tries = 1;
        loop {
            let port = program.url.is_none().then(Port::free).transpose();
            let port =
                port.map_err(|error| Stop::Broken(format!("cannot find a free port: {error}")))?;
            let fixed = self.running.client.base().port_or_known_default().unwrap_or_default();
            let number = port.as_ref().map_or(fixed, |port| port.0);
            self.environment.ports.extend(port.as_ref().map(|port| port.0));
            self.plan.set("port", Value::Int(number.into()));
            let filler = self.plan.outside_steps(oracle);
            let mut invocation = filler.invocation(program, command)?;
            invocation.env.insert(0, ("PORT".into(), number.to_string()));
            let ready = program.ready.as_ref().map(|ready| filler.deed(program, ready));
            let ready = ready.transpose()?.flatten();
            self.has_answered = false;
            self.storage.lend()?;
            let came_up =
                self.running.start_server(&invocation, &self.environment, port, ready.as_ref())?;
            self.storage.scan()?;
            match came_up {
                Err(_) if tries < TRIES_AT_A_PORT && program.url.is_none() && is_taken(number) => {
                    tries += 1
                }
                _ => {
                    let words = invocation.words.join(" ");
                    self.note(Deed::Start(invocation).into(), &Reply::default());
                    return Ok(came_up.map_err(|how| format!("{words}: {how}")));
                }
            }
        }
    }

    fn serve_or_break(&mut self, oracle: &Oracle) -> Result<(), Stop> {
        self.serve(oracle)?.map_err(|how| cannot_start("the server", how))
    }

    /// Starts the server again after `known`, as part of the same step.
    fn resume(&mut self, oracle: &Oracle, known: Rc<Known>) -> Result<Rc<Known>, Stop> {
        if known.mishap.is_some() {
            return Ok(known);
        }
        let mishap = self.serve(oracle)?.err().map(|actual| Mishap {
            check: "start",
            message: "left a server that does not come up again".into(),
            expected: "a server that comes up",
            actual,
        });
        Ok(self.storage.known(Reply { mishap, ..Reply::default() }))
    }

    fn upgrade(&mut self, oracle: &Oracle) -> Result<Rc<Known>, Stop> {
        let mut known = self.storage.known(Reply::default());
        if self.running.is_up() {
            known = self.perform(oracle, Deed::End(Halt::Stop).into())?;
        }
        (self.upgraded, self.can_reset_itself) = (true, false);
        if self.versions.1.is_some()
            && known.mishap.is_none()
            && let Some((mishap, _)) = self.prepare(oracle)?
        {
            known = self.storage.known(Reply { mishap: Some(mishap), ..Reply::default() });
        }
        self.resume(oracle, known)
    }

    pub fn filler<'f>(&'f self, oracle: &'f Oracle, op: usize, args: &'f [Value]) -> Filler<'f> {
        self.plan.step(oracle, op, args)
    }

    /// Sends a step, or recalls what came of it.
    pub fn send(&mut self, oracle: &Oracle, op: usize, args: &[Value]) -> Result<Sent, Stop> {
        // A program that answers at once is never waited for, which is where else this is noticed.
        if crate::terminal::interrupted() {
            return Err(Stop::Interrupted);
        }
        let (program, start) = (self.program(), self.storage.state());
        let action = self.filler(oracle, op, args).action(program, &program.ops[op])?;
        self.can_reset_itself &=
            action.write.is_none() && !matches!(action.deed, Some(Deed::Run(_)));
        let mut sent = match program.ops[op].via {
            Some(Via::Upgrade) => Sent {
                known: self.upgrade(oracle)?,
                recalled: false,
                before: Some(start.clone()),
                key: None,
            },
            _ => self.recall_or_perform(oracle, action)?,
        };
        if let Some(Via::Restart(_)) = program.ops[op].via {
            sent.known = self.resume(oracle, sent.known)?;
        }
        self.used = true;
        if [&start, &sent.known.after]
            .iter()
            .any(|state| state.content.as_ref().is_ok_and(|content| !content.is_empty()))
        {
            program.has_used_database.store(true, Ordering::Relaxed);
        }
        self.can_reset_itself &= sent.known.mishap.is_none();
        Ok(sent)
    }

    fn recall_or_perform(&mut self, oracle: &Oracle, action: Action) -> Result<Sent, Stop> {
        let before = self.storage.state();
        let is_whole =
            self.storage.is_in_memory() && !self.program().has_memory() && before.tree.restorable;
        let key = is_whole.then(|| Known::key(&before, &action));
        let trusted = |known: &&Rc<Known>| {
            self.takes_shortcuts() && (self.shortcuts == Shortcuts::All || !known.failed.get())
        };
        if let Some(known) = key.and_then(|key| self.known.get(&key)).filter(trusted).cloned() {
            self.storage.enter(known.after.clone());
            return Ok(Sent { known, recalled: true, before: Some(before), key });
        }
        // After `system.reset` it counts as starting too, since a failure is confirmed on a new start.
        let starts = match self.program().resident {
            Some((Resident::Server, _)) => !self.has_answered && self.program().ready.is_none(),
            _ if !matches!(action.deed, Some(Deed::Line(_))) => false,
            _ => !self.has_answered || !self.running.is_up(),
        };
        self.has_answered |=
            matches!(action.deed, Some(Deed::Line(_) | Deed::Request(_) | Deed::Run(_)));
        let known = self.perform(oracle, action)?;
        if let Some(key) = key.filter(|_| self.takes_shortcuts() && known.after.tree.restorable) {
            if self.storage.is_short_of_memory() {
                self.known.clear();
            }
            self.known.insert(key, known.clone());
        }
        Ok(Sent { known, recalled: false, before: (!starts).then_some(before), key })
    }

    /// Takes note of the verdict on a step.
    pub fn settle(&mut self, sent: &Sent, failed: bool) -> Result<(), Stop> {
        if !sent.recalled {
            if failed {
                self.storage.check_space()?;
            }
            sent.known.failed.set(failed);
        }
        // A failure that a real run contradicts must not be recalled.
        let refuted = |key: &u128| {
            !failed
                && !sent.recalled
                && self.known.get(key).is_some_and(|earlier| earlier.failed.get())
        };
        if let Some(key) = sent.key.filter(refuted) {
            self.known.remove(&key);
        }
        // Before a failure is first reported, and before it is confirmed, it must be sure that no reply was taken for another's.
        let is_due = |site: &mut Self| {
            !std::mem::replace(&mut site.has_listened, true) || site.shortcuts == Shortcuts::None
        };
        if failed && sent.known.mishap.is_none() && is_due(self) {
            self.running.process.as_mut().map_or(Ok(()), LineProcess::listen)?;
        }
        Ok(())
    }

    /// Really does `action`, in the current state.
    fn perform(&mut self, oracle: &Oracle, action: Action) -> Result<Rc<Known>, Stop> {
        let timeout = self.program().timeout;
        self.storage.lend()?;
        if let Some((name, text)) = &action.write {
            self.storage.write(name, text)?;
        }
        action.wait.map_or(Ok(()), process::pause)?;
        let reply = match &action.deed {
            Some(Deed::Run(run)) => process::run(run, &self.environment, timeout)?,
            Some(Deed::Line(line)) => self.process(oracle)?.exchange(line, timeout)?,
            Some(Deed::Request(call)) => self.running.request(call)?,
            Some(Deed::End(_)) if !self.running.is_up() => {
                return self.storage.scan().map(|()| self.storage.known(Reply::default()));
            }
            Some(Deed::End(halt)) => self.running.end(*halt)?,
            Some(Deed::Start(_)) | None => Reply::default(),
        };
        self.storage.scan()?;
        self.note(action, &reply);
        Ok(self.storage.known(reply))
    }

    fn note(&mut self, action: Action, reply: &Reply) {
        if self.shortcuts == Shortcuts::None {
            self.log.push(Done::new(action, &reply.output));
        }
    }

    /// Nothing tells when a process is up, so it starts with its first line, and races no other step.
    fn process(&mut self, oracle: &Oracle) -> Result<&mut LineProcess, Stop> {
        let program = self.program();
        if let (None, Some((_, command))) = (&self.running.process, &program.resident) {
            let invocation = self.plan.outside_steps(oracle).invocation(program, command)?;
            self.running.process =
                Some(LineProcess::start(&invocation, &self.environment, self.used)?);
            self.note(Deed::Start(invocation).into(), &Reply::default());
        }
        self.running
            .process
            .as_mut()
            .ok_or_else(|| Stop::Broken("there is no process to send a line to".into()))
    }

    /// A snapshot, unless the program has memory.
    pub fn save(&mut self) -> Option<Saved> {
        let possible = self.takes_shortcuts()
            && !self.program().has_memory()
            && !self.storage.is_short_of_memory();
        // Without a copy of the database the state is reached by replay, which does as well.
        let kept = possible.then(|| self.storage.keep().ok()).flatten().flatten()?;
        Some(Saved(kept, Cookies::default(), self.upgraded))
    }

    /// A snapshot for which a program with a database is stopped. A restore must follow.
    pub fn save_at_rest(&mut self, oracle: &Oracle) -> Result<Option<Saved>, Stop> {
        let program = self.program();
        if program.resident.is_none() || program.database.is_none() || !self.takes_shortcuts() {
            return Ok(self.save());
        }
        let stopped = self.perform(oracle, Deed::End(Halt::Stop).into())?.mishap.is_none();
        let kept = self.storage.keep()?.filter(|_| stopped);
        Ok(kept.map(|kept| Saved(kept, self.running.client.cookies.clone(), self.upgraded)))
    }

    /// The oracle must be in the saved state already.
    pub fn restore(
        &mut self,
        oracle: &Oracle,
        Saved(kept, cookies, upgraded): &Saved,
    ) -> Result<(), Stop> {
        self.vacate();
        self.storage.restore(kept)?;
        self.running.client.cookies.clone_from(cookies);
        (self.upgraded, self.used) = (*upgraded, true);
        self.serve_or_break(oracle)
    }
}
