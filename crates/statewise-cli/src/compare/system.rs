//! The program as a system for the engine, with every comparison that has been asked for.

use super::against::{Reference, blame};
use super::follower::Follower;
use super::laws::Hearing;
use super::lineup::Lineup;
use super::variation::Variation;
use crate::driver::{ProgramSystem, Snapshot, Versions, explain};
use statewise_engine::{
    Coverage, Domain, Fault, Moment, Observation, Origins, Shortcuts, Signature, Stop, System,
    Tally, Trail, Value, View, hash_of,
};
use std::ops::Range;
use std::sync::atomic::Ordering;

pub struct Comparing<'a> {
    lineup: &'a Lineup,
    subject: Follower<'a>,
    reference: Option<Reference<'a>>,
    variation: Variation,
    shortcuts: Shortcuts,
    /// The transcript of the last law's right sequence.
    other_sequence: Option<String>,
    /// With a reference, its state is part of the whole.
    view: Option<View>,
}

impl<'a> Comparing<'a> {
    pub fn new(lineup: &'a Lineup, jobs: usize) -> Result<Self, String> {
        let copy = |versions| ProgramSystem::new(&lineup.model, versions, jobs * lineup.copies());
        let build = || {
            let (subject, name) = match &lineup.old {
                Some(old) => (
                    copy(Versions(old, Some(&lineup.program)))?,
                    "a run with the new version throughout",
                ),
                None => (copy(Versions(&lineup.program, None))?, "the reference"),
            };
            let reference = lineup.reference.as_ref().map(|program| {
                Ok::<_, Stop>(Reference::new(
                    name,
                    copy(Versions(program, None))?,
                    copy(Versions(program, None))?,
                ))
            });
            Ok(Comparing {
                lineup,
                subject: Follower::new(subject),
                reference: reference.transpose()?,
                variation: Variation::default(),
                shortcuts: Shortcuts::All,
                other_sequence: None,
                view: None,
            })
        };
        build().map_err(explain)
    }

    pub fn subject(&self) -> &ProgramSystem<'a> {
        &self.subject.runner.system
    }

    fn subject_mut(&mut self) -> &mut ProgramSystem<'a> {
        &mut self.subject.runner.system
    }

    /// Does `work` on the subject, after the reference has caught up with `trail`.
    fn both(
        &mut self,
        trail: &Trail,
        work: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let followed =
            match self.reference.as_mut().map_or(Ok(()), |reference| reference.follow(trail)) {
                Err(Stop::Interrupted) => return Err(Stop::Interrupted),
                followed => followed,
            };
        work(self).map_err(|stop| match self.subject().awaits_upgrade() {
            true => blame("the old version", stop),
            false => stop,
        })?;
        followed
    }

    fn update_view(&mut self) {
        let own = self.subject.runner.system.view();
        self.view = self.reference.as_ref().map(|reference| View {
            fingerprint: own.fingerprint.zip(reference.fingerprint()).map(|both| hash_of(&both)),
            ..own.clone()
        });
    }
}

impl System for Comparing<'_> {
    type Snapshot = (Snapshot, Option<View>);

    const DEAR_STEPS: bool = true;

    fn signature(&self) -> Signature {
        self.subject().signature()
    }

    fn reset(&mut self, tally: &mut Tally) -> Result<(), Stop> {
        self.reference.iter_mut().for_each(Reference::forget);
        self.subject.has_restarted = false;
        self.both(&Trail::default(), |this| this.subject_mut().reset(tally))?;
        self.update_view();
        Ok(())
    }

    fn enabled(&mut self, op: usize) -> Result<bool, Stop> {
        self.subject_mut().enabled(op)
    }

    fn domain(&mut self, op: usize, earlier: &[Value]) -> Result<Domain, Stop> {
        self.subject_mut().domain(op, earlier)
    }

    fn things(
        &mut self,
        op: usize,
        parameter: usize,
        earlier: &[Value],
        positions: Range<usize>,
    ) -> Result<Vec<Value>, Stop> {
        self.subject_mut().things(op, parameter, earlier, positions)
    }

    fn accepts(&mut self, op: usize, args: &[Value]) -> Result<bool, Stop> {
        self.subject_mut().accepts(op, args)
    }

    fn leads(&mut self) -> Result<Vec<Trail>, Stop> {
        self.subject_mut().leads()
    }

    fn coverage(&self) -> Option<Coverage> {
        self.subject().coverage()
    }

    fn apply(&mut self, trail: &Trail, tally: &mut Tally) -> Result<(), Stop> {
        self.subject.has_restarted = false;
        let (law, shortcuts) = (self.subject().program().ops[trail.last().0].law(), self.shortcuts);
        self.both(
            trail,
            |Comparing { subject, variation, other_sequence: script, .. }| match law {
                Some(law) => {
                    Hearing { subject, law, trail, shortcuts, tally, script }.hold(variation)
                }
                None => subject.runner.system.apply(trail, tally),
            },
        )?;
        // The old version may well word things otherwise.
        let compares = law.is_none() && !self.subject().awaits_upgrade();
        if let Some(reference) = self.reference.as_mut().filter(|_| compares) {
            reference.compare(&mut self.subject, trail, shortcuts, &mut self.variation, tally)?;
            let is_answer =
                self.lineup.program.ops[trail.last().0].is_answered() && !reference.lost;
            self.lineup.compared.fetch_add(is_answer.into(), Ordering::Relaxed);
        }
        self.update_view();
        Ok(())
    }

    fn view(&self) -> &View {
        self.view.as_ref().unwrap_or_else(|| self.subject().view())
    }

    fn observe(&mut self, tally: &mut Tally) -> Result<Option<Observation>, Stop> {
        self.subject_mut().observe(tally)
    }

    fn state_names(&self) -> Vec<String> {
        self.subject().state_names()
    }

    fn is_in(&self, state: &str) -> bool {
        self.subject().is_in(state)
    }

    fn save(&mut self) -> Option<Self::Snapshot> {
        Some((self.subject_mut().save()?, self.view.clone()))
    }

    fn save_start(&mut self) -> Result<Option<Self::Snapshot>, Stop> {
        // The reference returns by replay, and would keep what the program forgets when it is stopped.
        if self.reference.is_some() {
            return Ok(self.save());
        }
        Ok(self.subject_mut().save_start()?.map(|saved| (saved, None)))
    }

    fn restore(&mut self, (saved, view): &Self::Snapshot) -> Result<(), Stop> {
        self.reference.iter_mut().for_each(Reference::forget);
        self.view.clone_from(view);
        self.subject_mut().restore(saved)
    }

    fn allow(&mut self, shortcuts: Shortcuts) {
        self.shortcuts = shortcuts;
        self.variation.is_final = shortcuts == Shortcuts::None;
        self.subject.runner.allow(shortcuts);
        self.reference.iter_mut().for_each(|reference| reference.follower.runner.allow(shortcuts));
    }

    fn origins_after_replay(&self) -> Option<Origins> {
        self.subject.has_restarted.then(|| self.subject.runner.origins().clone())
    }

    fn disclose(&self, thing: Value) -> Value {
        self.subject().disclose(thing)
    }

    fn moment(&self) -> Moment {
        self.subject().moment()
    }

    fn notes(&self) -> Vec<String> {
        let lost = self.reference.iter().filter(|reference| reference.was_lost).map(|reference| {
            format!(
                "{} could not take some steps, so the rest of those sequences was not compared",
                reference.name
            )
        });
        self.variation.notes().map(|note| self.subject().mask(&note)).chain(lost).collect()
    }

    fn script(&self, trail: &Trail, fault: &Fault, drifts: bool) -> String {
        let other = match &self.reference {
            _ if fault.check == "law" => self
                .other_sequence
                .clone()
                .map(|script| ("The law's second sequence".to_owned(), script)),
            Some(Reference { follower, name, .. })
                if fault.check == "difference" || fault.check.starts_with(name) =>
            {
                Some((
                    format!("The same in {name}"),
                    follower.runner.system.script(trail, fault, drifts),
                ))
            }
            _ => None,
        };
        let other =
            other.map_or(String::new(), |(title, script)| format!("\n# {title}:\n{script}"));
        self.subject().script(trail, fault, drifts) + &other
    }
}
