//! Prepares and starts the program: at reset, after a restart and in an upgrade.

use super::Site;
use crate::driver::action::{Deed, Mishap, Reply, complaint};
use crate::driver::known::Known;
use crate::driver::line::LineProcess;
use crate::driver::process::cannot_start;
use crate::driver::program::{Halt, Resident};
use crate::driver::server::{Port, is_taken};
use statewise_engine::{Stop, Value};
use statewise_model::{Oracle, Place};
use std::rc::Rc;

/// Another program can take a free port before the server binds it.
const TRIES_AT_A_PORT: usize = 3;

impl<'a> Site<'a> {
    /// Runs `system.prepare`. Returns what went wrong with a command, and its place.
    pub(super) fn prepare(&mut self, oracle: &Oracle) -> Result<Option<(String, &'a Place)>, Stop> {
        let program = self.program();
        for command in &program.prepare {
            let run = self.plan.outside_steps(oracle).invocation(program, command)?;
            let known = self.recall_or_perform(oracle, Deed::Run(run).into())?.known;
            if let Some(how) = complaint(&known.output, known.mishap.as_ref()) {
                return Ok(Some((how, &command.words[0].place)));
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

    pub(super) fn serve_or_break(&mut self, oracle: &Oracle) -> Result<(), Stop> {
        self.serve(oracle)?.map_err(|how| cannot_start("the server", how))
    }

    /// Starts the server again after `known`, as part of the same step.
    pub(super) fn resume(&mut self, oracle: &Oracle, known: Rc<Known>) -> Result<Rc<Known>, Stop> {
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

    pub(super) fn upgrade(&mut self, oracle: &Oracle) -> Result<Rc<Known>, Stop> {
        let mut known = self.storage.known(Reply::default());
        if self.running.is_up() {
            known = self.perform(oracle, Deed::End(Halt::Stop).into())?;
        }
        (self.upgraded, self.can_reset_itself) = (true, false);
        if self.versions.1.is_some()
            && known.mishap.is_none()
            && let Some((actual, _)) = self.prepare(oracle)?
        {
            let message = "failed in `system.prepare`".into();
            let mishap = Mishap { check: "prepare", message, expected: "status 0", actual };
            known = self.storage.known(Reply { mishap: Some(mishap), ..Reply::default() });
        }
        self.resume(oracle, known)
    }

    /// Nothing tells when a process is up, so it starts with its first line, and races no other step.
    pub(super) fn process(&mut self, oracle: &Oracle) -> Result<&mut LineProcess, Stop> {
        let program = self.program();
        if let (None, Some((_, command))) = (&self.running.process, &program.resident) {
            let invocation = self.plan.outside_steps(oracle).invocation(program, command)?;
            self.running.process =
                Some(LineProcess::start(&invocation, &self.environment, self.has_stepped)?);
            self.note(Deed::Start(invocation).into(), &Reply::default());
        }
        self.running
            .process
            .as_mut()
            .ok_or_else(|| Stop::Broken("there is no process to send a line to".into()))
    }
}
