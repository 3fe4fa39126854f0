//! A machine as a system for the engine.

mod live;

use crate::representation::{self, Follower, Representation};
use crate::script::{Checks, script};
use crate::watchdog::Watch;
use crate::{Machine, Phase, Runtime, panics};
use live::Live;
use statewise_engine::{
    Coverage, Domain, Effect, Fault, MeasureKind, Moment, Observation, Signature, Stop, System,
    Tally, Trail, Value, View,
};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The check that an operation leaves the setting as it was.
const CHANGED: &str = "readonly";

pub(crate) struct Subject<'a, M: Machine> {
    live: Live<M>,
    signature: Signature,
    /// The index of the constructor with drawn arguments, or one that no operation has.
    init: usize,
    watch: &'a Watch,
    representation: Option<Representation>,
    has_preferences: bool,
    /// Whether a step needs nothing but the machine's own checks.
    is_plain: bool,
    pub pastes_every_check: bool,
}

impl<'a, M: Machine> Subject<'a, M> {
    pub(crate) fn new(
        mut signature: Signature,
        design: Option<Box<dyn Follower>>,
        watch: &'a Watch,
    ) -> Self {
        signature.designed = design.is_some();
        let representation = Representation::new::<M>(design);
        signature.measures.extend(representation.as_ref().map(|_| MeasureKind::Label));
        let view = View { measures: vec![0; signature.measures.len()].into(), ..View::default() };
        let live =
            Live { machine: None, runtime: Runtime::none(), view, checking: None, unchecked: 0 };
        Subject {
            live,
            has_preferences: signature.has_preferences(),
            is_plain: representation.is_none() && !signature.has_preferences(),
            init: signature.init.unwrap_or(usize::MAX),
            signature,
            watch,
            representation,
            pastes_every_check: false,
        }
    }

    /// Leaves the invariants unchecked up to the last of `steps`.
    pub(crate) fn skip_checks_before(&mut self, steps: usize) {
        self.live.unchecked = steps - usize::from(self.signature.init.is_some()).min(steps);
    }

    #[inline(always)]
    fn step(&mut self, trail: &Trail, tally: &mut Tally) -> Result<(), Stop> {
        let (op, args) = trail.last();
        tally.ran(op);
        let (live, constructs) = (&mut self.live, op == self.init);
        self.watch.guard(trail, || if constructs { live.start(args) } else { live.step(op, args) })
    }

    #[inline(never)]
    fn step_and_represent(&mut self, trail: &Trail, tally: &mut Tally) -> Option<Box<Stop>> {
        let keeps_setting = self.has_preferences
            && self.signature.operations[trail.last().0].effect == Effect::Readonly;
        let result = if keeps_setting {
            self.step_in_setting(trail, tally)
        } else {
            self.step(trail, tally)
        };
        self.represent(trail, result).err().map(Box::new)
    }

    fn step_in_setting(&mut self, trail: &Trail, tally: &mut Tally) -> Result<(), Stop> {
        let setting = self.own_fingerprint()?;
        self.step(trail, tally)?;
        if self.own_fingerprint()? == setting {
            return Ok(());
        }
        let message = format!(
            "`{}` sets no preference, but changed the fingerprint",
            self.signature.operations[trail.last().0].name
        );
        Err(Fault { check: CHANGED.into(), message, ..Fault::default() }.into())
    }

    #[inline]
    fn own_fingerprint(&self) -> Result<Option<u64>, Stop> {
        self.describe(|machine| machine?.fingerprint())
            .map_err(|payload| panics::blame_test("the `#[fingerprint]`", payload))
    }

    /// Checks the representation states after the last step of `trail`, or after a reset, went as `result` says.
    fn represent(&mut self, trail: &Trail, result: Result<(), Stop>) -> Result<(), Stop> {
        let (Some(representation), Some(machine)) = (&mut self.representation, &self.live.machine)
        else {
            return result;
        };
        let step = (!trail.is_empty()).then(|| trail.last()).filter(|(op, _)| *op != self.init);
        let state = step.and_then(|_| representation.design_state());
        representation.breach = None;
        let mut checked = Ok(());
        let guarded = result.and_then(|()| {
            self.live.checking = Some(Phase::Predicates);
            self.watch.guard(trail, || {
                checked = self.live.runtime.within(|| representation.check(machine, step));
                Ok(())
            })
        });
        representation.show(&mut self.live.view.measures);
        guarded.and(checked).map_err(|stop| stop.in_state(state))
    }

    /// Runs code that only describes the machine.
    #[inline(always)]
    fn describe<T>(&self, question: impl FnOnce(Option<&M>) -> T) -> std::thread::Result<T> {
        self.watch.describes(true);
        let answer = catch_unwind(AssertUnwindSafe(|| {
            self.live.runtime.within(|| question(self.live.machine.as_ref()))
        }));
        self.watch.describes(false);
        answer
    }

    /// The same, where the code is `what` of `op`.
    #[inline(always)]
    fn ask<T>(
        &self,
        what: &str,
        op: usize,
        question: impl FnOnce(Option<&M>) -> T,
    ) -> Result<T, Stop> {
        match self.describe(question) {
            Ok(answer) => Ok(answer),
            Err(payload) => Err(panics::blame_test(
                &format!("{what} of `{}`", self.signature.operations[op].name),
                payload,
            )),
        }
    }
}

impl<M: Machine> Drop for Subject<'_, M> {
    fn drop(&mut self) {
        let _ = self.watch.guard(&Trail::default(), || {
            self.live.discard();
            Ok(())
        });
    }
}

/// A copy of a machine, which is dropped as quietly as the machine is.
pub(crate) struct Copy<M>(Option<M>, Option<representation::Saved>);

impl<M> Drop for Copy<M> {
    fn drop(&mut self) {
        let _ = catch_unwind(AssertUnwindSafe(|| self.0 = None));
    }
}

impl<M: Machine> System for Subject<'_, M> {
    type Snapshot = Copy<M>;

    const DEAR_STEPS: bool = false;

    fn signature(&self) -> Signature {
        self.signature.clone()
    }

    fn reset(&mut self, _: &mut Tally) -> Result<(), Stop> {
        let mut built = Ok(());
        let started = self.watch.guard(&Trail::default(), || {
            self.live.discard();
            built = catch_unwind(M::runtime).map(|runtime| self.live.runtime = runtime);
            if built.is_ok() && self.signature.init.is_none() {
                self.live.start(&[])
            } else {
                Ok(())
            }
        });
        built.map_err(|payload| panics::blame_test("building the runtime", payload))?;
        self.represent(&Trail::default(), started)
    }

    #[inline(always)]
    fn enabled(&mut self, op: usize) -> Result<bool, Stop> {
        if M::is_guarded(op) {
            self.ask("the `when`", op, |machine| machine.is_some_and(|machine| machine.enabled(op)))
        } else {
            Ok(true)
        }
    }

    fn domain(&mut self, op: usize, earlier: &[Value]) -> Result<Domain, Stop> {
        self.ask("a `#[from]`", op, |machine| M::domain(machine, op, earlier))
    }

    fn things(
        &mut self,
        op: usize,
        parameter: usize,
        earlier: &[Value],
        positions: Range<usize>,
    ) -> Result<Vec<Value>, Stop> {
        self.ask("a `#[from]`", op, |machine| M::things(machine, op, parameter, earlier, positions))
    }

    #[inline(always)]
    fn apply(&mut self, trail: &Trail, tally: &mut Tally) -> Result<(), Stop> {
        // A result that both arms pass through memory would cost a plain machine a fifth of its speed.
        match self.is_plain {
            false => match self.step_and_represent(trail, tally) {
                None => Ok(()),
                Some(stop) => Err(*stop),
            },
            true => self.step(trail, tally),
        }
    }

    fn finish(&mut self, trail: &Trail) -> Result<(), Stop> {
        let live = &mut self.live;
        live.checking = Some(Phase::Finish);
        self.representation.iter_mut().for_each(|representation| representation.breach = None);
        self.watch.guard(trail, || {
            live.machine.take().map_or(Ok(()), |machine| machine.finish(&live.runtime))
        })
    }

    #[inline(always)]
    fn view(&self) -> &View {
        &self.live.view
    }

    #[inline]
    fn fingerprint(&mut self) -> Result<Option<u64>, Stop> {
        let own = self.own_fingerprint()?;
        let design = self.representation.as_ref().and_then(Representation::fingerprint);
        Ok(own.map(|own| design.map_or(own, |design| statewise_engine::hash_of(&(own, design)))))
    }

    fn observe(&mut self, _: &mut Tally) -> Result<Option<Observation>, Stop> {
        let program = if self.signature.designed { self.own_fingerprint()? } else { None };
        Ok(self.fingerprint()?.map(|whole| Observation { whole, program, is_exact: true }))
    }

    fn readings(&self) -> Vec<Value> {
        self.live.runtime.within(|| self.live.machine.as_ref().map_or_else(Vec::new, M::readings))
    }

    fn moment(&self) -> Moment {
        // After a failure, the machine may be in no state to be read.
        let readings = if matches!(self.live.checking, Some(Phase::Measure | Phase::Predicates)) {
            catch_unwind(AssertUnwindSafe(|| self.readings())).unwrap_or_default()
        } else {
            Vec::new()
        };
        let names = M::measure_names().into_iter().map(str::to_owned);
        Moment {
            design_state: self.design_state(),
            transitions: self.representation.as_ref().map_or_else(Vec::new, Representation::taken),
            readings: names.zip(readings).collect(),
            ..Moment::default()
        }
    }

    fn design_state(&self) -> Option<String> {
        self.representation.as_ref().map(Representation::name)
    }

    fn state_names(&self) -> Vec<String> {
        self.representation.as_ref().map_or_else(Vec::new, Representation::state_names)
    }

    fn is_in(&self, state: &str) -> bool {
        self.representation.as_ref().is_some_and(|representation| representation.is_in(state))
    }

    fn save(&mut self) -> Option<Copy<M>> {
        let copy = catch_unwind(AssertUnwindSafe(|| self.live.machine.as_ref()?.duplicate()));
        copy.ok().flatten().map(|machine| {
            Copy(Some(machine), self.representation.as_ref().map(Representation::save))
        })
    }

    fn restore(&mut self, snapshot: &Copy<M>) -> Result<(), Stop> {
        self.live.discard();
        let restored = catch_unwind(AssertUnwindSafe(|| {
            self.live.machine = snapshot.0.as_ref().and_then(M::duplicate);
            self.live
                .machine
                .iter()
                .for_each(|machine| machine.measure(&mut self.live.view.measures));
        }));
        if let Some((representation, saved)) = self.representation.as_mut().zip(snapshot.1.as_ref())
        {
            representation.restore(saved);
            representation.show(&mut self.live.view.measures);
        }
        restored.map_err(|payload| panics::blame_test("cloning the machine", payload))
    }

    fn leads(&mut self) -> Result<Vec<Trail>, Stop> {
        Ok(self
            .representation
            .iter()
            .flat_map(|representation| representation.leads(&self.signature))
            .collect())
    }

    fn coverage(&self) -> Option<Coverage> {
        Some(
            self.representation.as_ref()?.coverage(|op| self.signature.operations[op].name.clone()),
        )
    }

    fn script(&self, trail: &Trail, fault: &Fault, drifts: bool) -> String {
        if fault.check == CHANGED {
            let (op, args) = trail.last();
            let fingerprint = "statewise::Machine::fingerprint(&machine)";
            let before = script::<M>(
                &self.signature,
                &trail.prefix(trail.len() - 1),
                Checks::After(&[]),
                drifts,
            );
            let step = M::rust(Phase::Apply(op, args), drifts).join(" ");
            return format!(
                "{before}\nlet setting = {fingerprint};\n{step}\nassert_eq!({fingerprint}, setting);"
            );
        }
        match self.representation.as_ref().and_then(Representation::assertion) {
            Some(assertion) => format!(
                "{}\n{assertion}",
                script::<M>(&self.signature, trail, Checks::After(&[]), drifts)
            ),
            None if self.pastes_every_check => {
                script::<M>(&self.signature, trail, Checks::Throughout, drifts)
            }
            None => script::<M>(
                &self.signature,
                trail,
                Checks::After(self.live.checking.as_slice()),
                drifts,
            ),
        }
    }
}
