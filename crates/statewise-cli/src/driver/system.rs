//! A program with its model, as a system for the engine.

use super::program::{Law, Program, Via};
use super::site::{Saved, Sent, Site, Versions};
use super::state::State;
use super::step::{changed, check_readonly, is_readonly, probe, send};
use super::storage::Storage;
use super::transcript;
use statewise_engine::{
    Coverage, Domain, Fault, MeasureKind, Moment, Observation, Shortcuts, Signature, Stop, System,
    Tally, Trail, Value, View, hash_of,
};
use statewise_model::{Model, ModelError, Oracle, Output, Vars, excerpt};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

/// A longer reading is cut short in the account of a failure.
const LONGEST_READING: usize = 2000;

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
    /// Where the last step begins in the log, and the state before it.
    began: (usize, Rc<State>),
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
        let began = (0, site.storage.state());
        Ok(ProgramSystem {
            model: model.clone(),
            oracle,
            covered: None,
            site,
            sequence: 0,
            applied: true,
            last: None,
            began,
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

    /// What the program gave in the last step.
    pub fn output(&self) -> Option<&Output> {
        self.last.as_ref().map(|sent| &*sent.known.output)
    }

    /// What the last step ran and what came of it, as labels and texts.
    pub fn last_step(&self) -> Vec<(&'static str, String)> {
        let (Some(output), (start, _)) = (self.output(), &self.began) else {
            return Vec::new();
        };
        let (moment, stand_ins) = (self.moment(), self.site.environment.stand_ins());
        let done = self
            .site
            .log
            .iter()
            .skip(*start)
            .map(|done| ("$ ", transcript::line(&done.action, &stand_ins)));
        let results = [
            ("output: ", self.mask(output.text())),
            ("stderr: ", self.mask(output.stderr.trim_end())),
            ("status: ", if output.status > 0 { output.status.to_string() } else { String::new() }),
            ("state:  ", self.oracle.design_state().unwrap_or_default()),
            ("folder: ", moment.files.join(", ")),
            ("rows:   ", moment.rows.join("\n")),
        ];
        done.chain(results).filter(|(_, text)| !text.is_empty()).collect()
    }

    /// All that can be seen of the state. A program with memory is asked, through its readonly operations.
    pub fn describe_state(&mut self, tally: &mut Tally) -> Result<Value, Stop> {
        let (ignore, mut outputs) = (&self.oracle.model().ignore, Vec::new());
        for op in self.readers() {
            if self.oracle.enabled(op)?
                && let Ok(output) = probe(&mut self.site, &self.oracle, op, &[], tally)?
            {
                let name = &self.oracle.signature().operations[op].name;
                outputs.push((
                    name,
                    crate::compare::result(&output, &self.mask(output.text()), ignore),
                ));
            }
        }
        let stored = self
            .site
            .storage
            .state()
            .parts(self.site.storage.filter(), ignore, |text| self.mask(text));
        let seen = ignore.value(&self.disclose(Value::Map(self.oracle.seen())));
        let parts = stored.into_iter().chain([("seen", seen), ("outputs", Value::map(outputs))]);
        Ok(Value::map(parts.filter(|(_, part)| part.nested_count() > 0)))
    }

    fn readers(&self) -> Vec<usize> {
        let (program, operations) = (self.program(), &self.oracle.signature().operations);
        let reads =
            |op: &usize| is_readonly(&self.oracle, *op) && operations[*op].parameters.is_empty();
        (0..operations.len()).filter(|op| program.has_memory() && reads(op)).collect()
    }

    /// Whether the last `results` of the law `op` stand in its relation.
    pub fn relates(
        &self,
        law: &Law,
        op: usize,
        args: &[Value],
        results: &[Value],
    ) -> Result<bool, Stop> {
        self.site.filler(&self.oracle, op, args).relates(law, results)
    }

    fn step(
        &mut self,
        op: usize,
        args: &[Value],
        whole_state: bool,
        tally: &mut Tally,
    ) -> Result<(), Stop> {
        self.last = None;
        // What a program holds in memory shows only in what is observed. A query may show ignored columns.
        let seen = (whole_state
            && is_readonly(&self.oracle, op)
            && self.program().has_memory()
            && self.program().database.is_none())
        .then(|| self.oracle.seen());
        self.oracle.begin(op, args)?;
        let (sent, verdict) = send(&mut self.site, &self.oracle, op, args, tally)?;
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
        self.oracle
            .check_state(&mut |oracle, op, args| probe(&mut self.site, oracle, op, args, tally))?;
        let (again, ignore) = (self.oracle.seen(), &self.oracle.model().ignore);
        let steady =
            seen.iter().zip(&after).zip(&again).filter(|((_, after), again)| after == again);
        let differing = steady
            .filter(|(((_, before), (_, after)), _)| ignore.value(before) != ignore.value(after));
        let changes: Vec<_> = differing
            .map(|(((name, before), (_, after)), _)| {
                excerpt(&format!("seen.{name}: {before} → {after}"))
            })
            .collect();
        if changes.is_empty() { Ok(()) } else { Err(changed(&self.oracle, op, "state", changes)) }
    }

    /// Runs one sequence of the law `op`, as far as its steps can be taken.
    fn follow(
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

    fn start(&mut self, tally: &mut Tally) -> Result<(), Stop> {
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
        self.oracle
            .check_state(&mut |oracle, op, args| probe(&mut self.site, oracle, op, args, tally))
    }

    /// Updates the view after a move that went well, or hides secrets in the account of one that did not.
    fn conclude(&mut self, result: Result<(), Stop>) -> Result<(), Stop> {
        let mask = |text: String| self.mask(&text);
        match result {
            Ok(()) => {}
            // What Ctrl-C has cut short may look like anything.
            Err(_) if crate::terminal::interrupted() => return Err(Stop::Interrupted),
            Err(Stop::Broken(error)) => {
                return Err(Stop::Broken(super::hide_passwords(&mask(error))));
            }
            Err(Stop::Failed(fault)) => {
                let Fault { check, message, expected, actual, state } = *fault;
                let (expected, actual) = (expected.map(mask), actual.map(mask));
                return Err(Fault { check, message: mask(message), expected, actual, state }.into());
            }
            Err(stop) => return Err(stop),
        }
        let (state, program) = (self.site.storage.state(), self.program());
        let stored = state.measures().take(State::measure_count(program.database.is_some()));
        let whole = program.snapshots && !program.has_memory() && state.tree.restorable;
        // What is observed may come from memory, or from what is ignored.
        let ignores = !program.ignored.is_empty() || !program.ignored_columns.is_empty();
        let seen = if program.has_memory() || ignores { self.oracle.seen() } else { Vec::new() };
        let is_hidden = program.has_memory() && seen.is_empty() && program.database.is_none();
        let seen = self.disclose(Value::Map(seen));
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
        Ok(())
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
        self.began.1 = self.site.storage.state();
        self.conclude(started)
    }

    fn enabled(&mut self, op: usize) -> Result<bool, Stop> {
        let sending = &self.program().ops[op];
        match sending.via {
            Some(Via::Upgrade) => Ok(!self.site.upgraded),
            _ if self.awaits_upgrade() && (sending.is_new || sending.law().is_some()) => Ok(false),
            _ => self.oracle.enabled(op),
        }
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
        let things = self.oracle.things(op, parameter, earlier)?;
        Ok(things.into_iter().take(positions.end).skip(positions.start).collect())
    }

    fn accepts(&mut self, op: usize, args: &[Value]) -> Result<bool, Stop> {
        self.oracle.accepts(op, args)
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
        self.began = (self.site.log.len(), self.site.storage.state());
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
            let described = self.describe_state(tally);
            let state =
                self.conclude(described.as_ref().map(drop).map_err(Stop::clone)).and(described)?;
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
        Ok(self.site.save_at_rest(&self.oracle)?.map(|saved| (saved, self.oracle.save())))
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
        match thing {
            Value::Text(text) => Value::Text(self.mask(&text)),
            Value::List(items) => items.into_iter().map(|item| self.disclose(item)).collect(),
            Value::Map(fields) => {
                Value::map(fields.into_iter().map(|(name, field)| (name, self.disclose(field))))
            }
            other => other,
        }
    }

    fn moment(&self) -> Moment {
        let (before, after, model) =
            (&self.began.1, self.site.storage.state(), self.oracle.model());
        let seen = self.oracle.seen().into_iter().map(|(name, _)| format!("seen.{name}"));
        let names = seen.chain(model.vars.iter().map(|(name, _)| name.value.clone()));
        let brief = |value: Value| match value.to_json() {
            json if json.len() > LONGEST_READING => Value::Text(excerpt(&json)),
            _ => value,
        };
        let masked = |lines: Vec<String>| lines.iter().map(|line| self.mask(line)).collect();
        Moment {
            output: self
                .output()
                .map(|output| self.mask(&excerpt(output.text())))
                .filter(|text| !text.is_empty()),
            design_state: self.oracle.design_state(),
            transitions: self.oracle.taken(),
            readings: names.zip(self.readings().into_iter().map(brief)).collect(),
            files: masked(before.tree.changes(&after.tree, self.site.storage.filter())),
            rows: masked(before.changed_rows(&after)),
        }
    }

    fn script(&self, _: &Trail, _: &Fault, drifts: bool) -> String {
        transcript::script(&self.site, drifts)
    }
}
