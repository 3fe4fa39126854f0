//! Sends a step to the program, or recalls what came of it before.

use super::Site;
use crate::driver::action::{Action, Deed, Done, Reply};
use crate::driver::known::Known;
use crate::driver::line::LineProcess;
use crate::driver::process;
use crate::driver::program::{Resident, Via};
use crate::driver::state::State;
use statewise_engine::{Shortcuts, Stop, Value};
use statewise_model::Oracle;
use std::rc::Rc;
use std::sync::atomic::Ordering;

/// A step that has been sent.
pub struct Sent {
    pub known: Rc<Known>,
    pub recalled: bool,
    /// The state that it began in, unless the program's own start may have changed that meanwhile.
    pub before: Option<Rc<State>>,
    key: Option<u128>,
}

impl Site<'_> {
    pub fn send(&mut self, oracle: &Oracle, op: usize, args: &[Value]) -> Result<Sent, Stop> {
        // A program that answers at once is never waited for, which is where else this is noticed.
        if crate::signals::interrupted() {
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
        self.has_stepped = true;
        if start.has_database() || sent.known.after.has_database() {
            program.has_used_database.store(true, Ordering::Relaxed);
        }
        self.can_reset_itself &= sent.known.mishap.is_none();
        Ok(sent)
    }

    pub(super) fn recall_or_perform(
        &mut self,
        oracle: &Oracle,
        action: Action,
    ) -> Result<Sent, Stop> {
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
        let starts = self.may_be_starting(&action);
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

    /// Whether the program's own start may change its state during `action`. That is so after
    /// `system.reset` too, since a failure is confirmed on a new start.
    fn may_be_starting(&self, action: &Action) -> bool {
        if self.program().is(Resident::Server) {
            return !self.has_answered && self.program().ready.is_none();
        }
        matches!(action.deed, Some(Deed::Line(_))) && !(self.has_answered && self.running.is_up())
    }

    /// Takes note of the verdict on a step.
    pub fn settle(&mut self, sent: &Sent, failed: bool) -> Result<(), Stop> {
        if sent.recalled {
            return Ok(());
        }
        sent.known.failed.set(failed);
        if !failed {
            // A failure that a real run contradicts must not be recalled.
            let had_failed = |key: &u128| self.known.get(key).is_some_and(|it| it.failed.get());
            if let Some(key) = sent.key.filter(had_failed) {
                self.known.remove(&key);
            }
            return Ok(());
        }
        self.storage.check_space()?;
        // Before a failure is first reported, and before it is confirmed, it must be sure that no
        // reply was taken for another's.
        if sent.known.mishap.is_none() && (!self.has_listened || self.shortcuts == Shortcuts::None)
        {
            self.has_listened = true;
            self.running.process.as_mut().map_or(Ok(()), LineProcess::listen)?;
        }
        Ok(())
    }

    /// Really does `action`, in the current state.
    pub(super) fn perform(&mut self, oracle: &Oracle, action: Action) -> Result<Rc<Known>, Stop> {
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

    pub(super) fn note(&mut self, action: Action, reply: &Reply) {
        if self.shortcuts == Shortcuts::None {
            self.log.push(Done::new(action, &reply.output));
        }
    }
}
