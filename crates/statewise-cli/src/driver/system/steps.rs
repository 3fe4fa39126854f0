//! Takes steps and has the model judge them: one alone, those of a law, and those of `setup`.

use super::ProgramSystem;
use super::send::{changed, check_readonly, is_readonly, probe, send};
use crate::driver::program::Law;
use statewise_engine::{Shortcuts, Stop, System, Tally, Value};
use statewise_model::{ModelError, Oracle, excerpt};

impl ProgramSystem<'_> {
    pub(super) fn step(
        &mut self,
        op: usize,
        args: &[Value],
        whole_state: bool,
        tally: &mut Tally,
    ) -> Result<(), Stop> {
        self.last = None;
        // What a program holds in memory shows only in what is observed. A query may show ignored columns.
        let is_only_seen = self.program().has_memory() && self.program().database.is_none();
        let seen = (whole_state && is_only_seen && is_readonly(&self.oracle, op))
            .then(|| self.oracle.seen());
        self.oracle.begin(op, args)?;
        let (sent, verdict) = send(&mut self.site, &self.oracle, op, args, tally)?;
        if whole_state {
            self.program().count_as_tested(op);
        }
        let mut prober =
            |oracle: &Oracle, op, args: &[Value]| probe(&mut self.site, oracle, op, args, tally);
        let verdict = verdict
            .and_then(|()| {
                self.oracle.judge(op, args, sent.known.output.clone(), whole_state, &mut prober)
            })
            .and_then(|()| check_readonly(&self.site, &self.oracle, op, &sent))
            .and_then(|()| seen.map_or(Ok(()), |seen| self.check_unchanged(op, &seen, tally)));
        self.site.settle(&sent, verdict.is_err())?;
        self.last = Some(sent);
        verdict
    }

    /// Observes the state again, and checks it.
    fn check_state(&mut self, tally: &mut Tally) -> Result<(), Stop> {
        self.oracle
            .check_state(&mut |oracle, op, args| probe(&mut self.site, oracle, op, args, tally))
    }

    /// Fails a readonly `op` if what was `seen` before it has changed, and not by itself.
    fn check_unchanged(
        &mut self,
        op: usize,
        seen: &[(String, Value)],
        tally: &mut Tally,
    ) -> Result<(), Stop> {
        let after = self.oracle.seen();
        if after == seen {
            return Ok(());
        }
        self.check_state(tally)?;
        let (again, ignore) = (self.oracle.seen(), &self.oracle.model().ignore);
        let mut changes = Vec::new();
        for (((name, before), (_, after)), (_, again)) in seen.iter().zip(&after).zip(&again) {
            if after == again && ignore.value(before) != ignore.value(after) {
                changes.push(excerpt(&format!("seen.{name}: {before} → {after}")));
            }
        }
        if changes.is_empty() { Ok(()) } else { Err(changed(&self.oracle, op, "state", changes)) }
    }

    /// Runs one sequence of the law `op`, as far as its steps can be taken.
    pub(super) fn follow(
        &mut self,
        law: &Law,
        op: usize,
        args: &[Value],
        tally: &mut Tally,
    ) -> Result<(), Stop> {
        (self.last, self.applied) = (None, false);
        for step in &law.sequences[self.sequence] {
            let filler = self.site.filler(&self.oracle, op, args);
            let own =
                step.args.iter().map(|arg| arg.value(&filler)).collect::<Result<Vec<_>, _>>()?;
            if !self.oracle.admits(step.op, &own)? {
                return Ok(());
            }
            self.step(step.op, &own, true, tally)?;
        }
        self.applied = true;
        Ok(())
    }

    /// A closure among the model's `functions` can hold state, which only a new oracle is rid of.
    fn renew_oracle(&mut self) -> Result<(), ModelError> {
        let mut oracle = Oracle::new(self.model.clone(), self.site.storage.current.clone())?;
        self.site.adopt(&mut oracle)?;
        self.covered = self.coverage();
        self.oracle = oracle;
        Ok(())
    }

    pub(super) fn start(&mut self, tally: &mut Tally) -> Result<(), Stop> {
        if self.site.shortcuts == Shortcuts::None && !self.model.functions.is_empty() {
            self.renew_oracle().map_err(|error| self.oracle.broken(error))?;
        }
        self.oracle.reset()?;
        self.last = None;
        self.site.reset(&self.oracle)?;
        if let Err(cause) = &self.site.storage.state().content {
            return Err(Stop::Broken(format!("`system.sqlite` cannot be read at reset: {cause}")));
        }
        for (op, args, place) in self.oracle.setup().to_vec() {
            if !self.oracle.enabled(op)? {
                return Err(self
                    .oracle
                    .broken(ModelError::new(&place, "this step's `when` is false here")));
            }
            self.step(op, &args, false, tally)?;
        }
        self.check_state(tally)
    }
}
