//! A program with its model, as a system for the engine.

mod account;
mod send;
mod steps;

use super::program::{Law, Program, Via};
use super::secrets::{mask_all, mask_texts};
use super::site::{Saved, Sent, Site, Versions};
use super::state::State;
use super::storage::Storage;
use super::transcript;
use statewise_engine::{
    Coverage, Domain, Fault, MeasureKind, Moment, Observation, Shortcuts, Signature, Stop, System,
    Tally, Trail, Value, View, hash_of,
};
use statewise_model::{Model, Oracle, Output, Vars};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

pub struct ProgramSystem<'a> {
    model: Arc<Model>,
    oracle: Oracle,
    /// What the oracles before this one have covered.
    covered: Option<Coverage>,
    site: Site<'a>,
    /// Which of its two sequences a law runs.
    pub sequence: usize,
    /// Whether every step of the last law could be taken.
    pub applied: bool,
    last: Option<Sent>,
    /// Where the last step begins in the log.
    log_start: usize,
    /// The state before the last step.
    before: Rc<State>,
    view: View,
    observation: Option<Observation>,
}

pub type Snapshot = (Saved, Vars);

/// Why a program could not be set up.
pub fn explain(stop: Stop) -> String {
    match stop {
        Stop::Broken(error) => super::hide_passwords(&error),
        Stop::Failed(fault) => fault.message,
        Stop::Interrupted => "interrupted".into(),
    }
}

impl<'a> ProgramSystem<'a> {
    /// It is one of this many `copies` of the program.
    pub fn new(model: &Arc<Model>, versions: Versions<'a>, copies: usize) -> Result<Self, Stop> {
        let storage = Storage::new(versions.0, copies)?;
        let oracle = Oracle::new(model.clone(), storage.current.clone());
        let mut oracle = oracle.map_err(|error| Stop::Broken(model.source.render(&error)))?;
        let site = Site::new(versions, &mut oracle, storage)?;
        let before = site.storage.state();
        Ok(ProgramSystem {
            model: model.clone(),
            oracle,
            covered: None,
            site,
            sequence: 0,
            applied: true,
            last: None,
            log_start: 0,
            before,
            view: View::default(),
            observation: None,
        })
    }

    pub fn program(&self) -> &'a Program {
        self.site.program()
    }

    pub fn oracle(&self) -> &Oracle {
        &self.oracle
    }

    pub fn awaits_upgrade(&self) -> bool {
        self.site.awaits_upgrade()
    }

    /// `text` without secrets, and without what differs between copies of the program.
    pub fn mask(&self, text: &str) -> String {
        self.site.environment.mask(text)
    }

    /// `value` without the server's port, which is all that differs between two runs of this copy.
    pub fn mask_ports(&self, value: Value) -> Value {
        mask_texts(value, &self.site.environment.port_stand_ins())
    }

    fn mask_texts(&self, value: Value) -> Value {
        mask_texts(value, &self.site.environment.stand_ins())
    }

    /// What the program gave in the last step.
    pub fn output(&self) -> Option<&Output> {
        self.last.as_ref().map(|sent| &*sent.known.output)
    }

    /// Whether the last `results` of the law `op` stand in its relation.
    pub fn relates(
        &self,
        law: &Law,
        op: usize,
        args: &[Value],
        results: &[Value],
    ) -> Result<bool, Stop> {
        let holds = self.site.filler(&self.oracle, op, args).relates(law, results);
        holds.map_err(|stop| self.fit_to_show(stop))
    }

    /// Updates the view after a move that went well.
    fn conclude(&mut self, result: Result<(), Stop>) -> Result<(), Stop> {
        result.map(|()| self.update_view()).map_err(|stop| self.fit_to_show(stop))
    }

    fn update_view(&mut self) {
        let (state, program) = (self.site.storage.state(), self.program());
        let stored = state.measures().take(State::measure_count(program.database.is_some()));
        let whole = program.snapshots && !program.has_memory() && state.tree.restorable;
        // What is observed may come from memory, or from what is ignored.
        let ignores = !program.ignored.is_empty() || !program.ignored_columns.is_empty();
        let seen = if program.has_memory() || ignores { self.oracle.seen() } else { Vec::new() };
        let is_hidden = program.has_memory() && seen.is_empty() && program.database.is_none();
        let seen =
            if seen.is_empty() { Value::Map(seen) } else { self.mask_texts(Value::Map(seen)) };
        let own = hash_of(&(state.fingerprint(), self.oracle.model().ignore.value(&seen)));
        self.observation = None;
        self.view = View {
            measures: self
                .oracle
                .measures()
                .into_iter()
                .chain([self.site.upgraded.into()])
                .chain(stored)
                .collect(),
            program: (!is_hidden).then_some(own),
            fingerprint: whole
                .then(|| hash_of(&(own, self.oracle.fingerprint(), self.site.upgraded))),
        };
    }
}

impl System for ProgramSystem<'_> {
    type Snapshot = Snapshot;

    const DEAR_STEPS: bool = true;

    fn signature(&self) -> Signature {
        let mut signature = self.oracle.signature().clone();
        signature.measures.push(MeasureKind::Label);
        signature.measures.extend(
            [MeasureKind::Number].repeat(State::measure_count(self.program().database.is_some())),
        );
        signature
    }

    fn reset(&mut self, tally: &mut Tally) -> Result<(), Stop> {
        let started = self.start(tally);
        self.before = self.site.storage.state();
        self.conclude(started)
    }

    fn enabled(&mut self, op: usize) -> Result<bool, Stop> {
        let sending = &self.program().ops[op];
        match sending.via {
            Some(Via::Upgrade) => Ok(!self.site.upgraded),
            _ if self.awaits_upgrade() && (sending.is_new || sending.law().is_some()) => Ok(false),
            _ => self.oracle.enabled(op).map_err(|stop| self.fit_to_show(stop)),
        }
    }

    fn domain(&mut self, op: usize, earlier: &[Value]) -> Result<Domain, Stop> {
        self.oracle.domain(op, earlier).map_err(|stop| self.fit_to_show(stop))
    }

    fn things(
        &mut self,
        op: usize,
        parameter: usize,
        earlier: &[Value],
        positions: Range<usize>,
    ) -> Result<Vec<Value>, Stop> {
        let things =
            self.oracle.things(op, parameter, earlier).map_err(|stop| self.fit_to_show(stop))?;
        Ok(things.into_iter().take(positions.end).skip(positions.start).collect())
    }

    fn accepts(&mut self, op: usize, args: &[Value]) -> Result<bool, Stop> {
        self.oracle.accepts(op, args).map_err(|stop| self.fit_to_show(stop))
    }

    fn leads(&mut self) -> Result<Vec<Trail>, Stop> {
        Ok(self.oracle.leads())
    }

    fn coverage(&self) -> Option<Coverage> {
        let mut coverage = self.oracle.coverage()?;
        self.covered.iter().for_each(|earlier| coverage.merge(earlier.clone()));
        Some(coverage)
    }

    fn apply(&mut self, trail: &Trail, tally: &mut Tally) -> Result<(), Stop> {
        let ((op, args), state) = (trail.last(), self.oracle.design_state());
        (self.log_start, self.before) = (self.site.log.len(), self.site.storage.state());
        let stepped = match self.program().ops[op].law() {
            Some(law) => self.follow(law, op, args, tally),
            None => self.step(op, args, true, tally),
        };
        self.conclude(stepped).map_err(|stop| stop.in_state(state))
    }

    fn view(&self) -> &View {
        &self.view
    }

    fn observe(&mut self, tally: &mut Tally) -> Result<Option<Observation>, Stop> {
        let View { fingerprint, program, .. } = self.view;
        if let Some(whole) = fingerprint {
            return Ok(Some(Observation { whole, program, is_exact: true }));
        }
        if self.observation.is_none() {
            let state = self.describe_state(tally).map_err(|stop| self.fit_to_show(stop))?;
            self.update_view();
            let program =
                (state.nested_count() > 0 || !self.program().has_memory()).then(|| hash_of(&state));
            self.observation = Some(Observation {
                whole: hash_of(&(program, self.oracle.fingerprint())),
                program,
                is_exact: false,
            });
        }
        Ok(self.observation)
    }

    fn readings(&self) -> Vec<Value> {
        self.oracle.readings().into_iter().map(|value| self.disclose(value)).collect()
    }

    fn design_state(&self) -> Option<String> {
        self.oracle.design_state()
    }

    fn state_names(&self) -> Vec<String> {
        self.oracle.state_names()
    }

    fn is_in(&self, state: &str) -> bool {
        self.oracle.is_in(state)
    }

    fn save(&mut self) -> Option<Snapshot> {
        Some((self.site.save()?, self.oracle.save()))
    }

    fn save_start(&mut self) -> Result<Option<Snapshot>, Stop> {
        let saved = self.site.save_at_rest(&self.oracle).map_err(|stop| self.fit_to_show(stop))?;
        Ok(saved.map(|saved| (saved, self.oracle.save())))
    }

    fn restore(&mut self, (saved, vars): &Snapshot) -> Result<(), Stop> {
        self.oracle.restore(vars);
        let restored = self.site.restore(&self.oracle, saved);
        self.conclude(restored)
    }

    fn allow(&mut self, shortcuts: Shortcuts) {
        self.site.shortcuts = shortcuts;
    }

    fn disclose(&self, thing: Value) -> Value {
        mask_all(thing, &self.site.environment.stand_ins())
    }

    fn moment(&self) -> Moment {
        self.last_moment()
    }

    fn script(&self, _: &Trail, _: &Fault, drifts: bool) -> String {
        transcript::script(&self.site, drifts)
    }
}
