//! A machine as a system for the engine.

use crate::watchdog::Watch;
use crate::{Machine, Phase, Runtime, panics, report};
use statewise_engine::{Domain, Fault, Signature, Stop, System, Tally, Trail, Value, View};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(crate) struct Subject<'a, M: Machine> {
    live: Live<M>,
    signature: Signature,
    /// The index of the constructor with drawn arguments, or one that no operation has.
    init: usize,
    watch: &'a Watch,
}

/// What the user's code runs on.
struct Live<M> {
    machine: Option<M>,
    runtime: Runtime,
    view: View,
    /// What ran last, if it was a check and not an operation.
    checking: Option<Phase<'static>>,
}

impl<M: Machine> Live<M> {
    /// Drops the machine, and then its runtime. After a failure it may be in any state, so what
    /// it does now is not held against it.
    fn discard(&mut self) {
        let (machine, runtime) =
            (self.machine.take(), std::mem::replace(&mut self.runtime, Runtime::none()));
        let _ = catch_unwind(AssertUnwindSafe(|| runtime.within(|| drop(machine))));
        let _ = catch_unwind(AssertUnwindSafe(|| drop(runtime)));
    }

    fn start(&mut self, args: &[Value]) -> Result<(), Box<Fault>> {
        self.checking = None;
        self.machine = Some(M::init(args, &self.runtime)?);
        self.inspect()
    }

    // Debug builds spend much of a step on `?` and on the methods of `Option`.
    #[allow(clippy::question_mark)]
    #[inline(always)]
    fn step(&mut self, op: usize, args: &[Value]) -> Result<(), Box<Fault>> {
        let Some(machine) = &mut self.machine else {
            panics::misuse("a step came before the constructor")
        };
        self.checking = None;
        if let Err(fault) = machine.apply(op, args, &self.runtime) {
            return Err(fault);
        }
        self.inspect()
    }

    #[inline(always)]
    fn inspect(&mut self) -> Result<(), Box<Fault>> {
        let Some(machine) = &self.machine else { return Ok(()) };
        self.checking = Some(Phase::Check);
        let checked = machine.check(&self.runtime);
        if let Ok(()) = &checked {
            self.checking = Some(Phase::Measure);
            machine.measure(&mut self.view.measures);
        }
        checked
    }
}

impl<'a, M: Machine> Subject<'a, M> {
    pub(crate) fn new(signature: Signature, watch: &'a Watch) -> Self {
        let view = View { measures: vec![0; signature.measures.len()].into(), ..View::default() };
        let live = Live { machine: None, runtime: Runtime::none(), view, checking: None };
        Subject { live, init: signature.init.unwrap_or(usize::MAX), signature, watch }
    }

    /// Runs code that only describes the machine.
    #[inline(always)]
    fn ask<T>(
        &self,
        what: &str,
        op: usize,
        question: impl FnOnce(Option<&M>) -> T,
    ) -> Result<T, Stop> {
        match catch_unwind(AssertUnwindSafe(|| question(self.live.machine.as_ref()))) {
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
pub(crate) struct Copy<M>(Option<M>);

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
        built.map_err(|payload| panics::blame_test("building the runtime", payload)).and(started)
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
        let (op, args) = trail.last();
        tally.ran(op);
        let (live, constructs) = (&mut self.live, op == self.init);
        self.watch.guard(trail, || if constructs { live.start(args) } else { live.step(op, args) })
    }

    fn finish(&mut self, trail: &Trail) -> Result<(), Stop> {
        let live = &mut self.live;
        live.checking = Some(Phase::Finish);
        self.watch.guard(trail, || {
            live.machine.take().map_or(Ok(()), |machine| machine.finish(&live.runtime))
        })
    }

    #[inline(always)]
    fn view(&self) -> &View {
        &self.live.view
    }

    fn save(&mut self) -> Option<Copy<M>> {
        let copy = catch_unwind(AssertUnwindSafe(|| self.live.machine.as_ref()?.duplicate()));
        copy.ok().flatten().map(|machine| Copy(Some(machine)))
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
        restored.map_err(|payload| panics::blame_test("cloning the machine", payload))
    }

    fn script(&self, trail: &Trail, _: &Fault, drifts: bool) -> String {
        report::script::<M>(&self.signature, trail, self.live.checking.as_slice(), drifts)
    }
}
