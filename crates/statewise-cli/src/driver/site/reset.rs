//! Returns a site to no state at all, or to a saved one.

use super::Site;
use crate::driver::action::{Action, Deed, complaint};
use crate::driver::http::Cookies;
use crate::driver::program::Halt;
use crate::driver::storage::Kept;
use statewise_engine::{Shortcuts, Stop};
use statewise_model::{ModelError, Oracle};

pub struct Saved {
    kept: Kept,
    cookies: Cookies,
    upgraded: bool,
}

impl Site<'_> {
    pub fn reset(&mut self, oracle: &Oracle) -> Result<(), Stop> {
        let program = self.versions.0;
        let is_ours = program.resident.is_some() || program.url.is_none();
        let request_suffices =
            self.can_reset_itself && self.running.is_up() && self.shortcuts != Shortcuts::None;
        self.log.clear();
        (self.has_stepped, self.has_answered) = (false, false);
        self.running.client.cookies = Cookies::default();
        if request_suffices && program.reset.is_some() {
            return self.ask_for_reset(oracle);
        }
        self.vacate();
        self.upgraded = false;
        match self.initial.as_ref().filter(|_| self.takes_shortcuts()) {
            Some(initial) => self.storage.restore(initial)?,
            None => {
                self.storage.clear(&program.files)?;
                if let Some((how, place)) = self.prepare(oracle)? {
                    let message = format!("this command failed with {how}");
                    return Err(oracle.broken(ModelError::new(place, message)));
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

    /// A snapshot, unless the program has memory.
    pub fn save(&mut self) -> Option<Saved> {
        if !self.takes_shortcuts()
            || self.program().has_memory()
            || self.storage.is_short_of_memory()
        {
            return None;
        }
        // Without a copy of the database the state is reached by replay, which does as well.
        let kept = self.storage.keep().ok()??;
        Some(self.saved(kept))
    }

    fn saved(&self, kept: Kept) -> Saved {
        Saved { kept, cookies: self.running.client.cookies.clone(), upgraded: self.upgraded }
    }

    /// A snapshot for which a program with a database is stopped. A restore must follow.
    pub fn save_at_rest(&mut self, oracle: &Oracle) -> Result<Option<Saved>, Stop> {
        let program = self.program();
        if program.resident.is_none() || program.database.is_none() || !self.takes_shortcuts() {
            return Ok(self.save());
        }
        let stopped = self.perform(oracle, Deed::End(Halt::Stop).into())?.mishap.is_none();
        let kept = self.storage.keep()?.filter(|_| stopped);
        Ok(kept.map(|kept| self.saved(kept)))
    }

    /// The oracle must be in the saved state already.
    pub fn restore(&mut self, oracle: &Oracle, saved: &Saved) -> Result<(), Stop> {
        self.vacate();
        self.storage.restore(&saved.kept)?;
        self.running.client.cookies.clone_from(&saved.cookies);
        (self.upgraded, self.has_stepped) = (saved.upgraded, true);
        self.serve_or_break(oracle)
    }
}
