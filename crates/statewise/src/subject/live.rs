//! The machine of the current sequence, with its runtime.

use crate::{Machine, Phase, Runtime, panics};
use statewise_engine::{Fault, Value, View};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// What the user's code runs on.
pub(super) struct Live<M> {
    pub machine: Option<M>,
    pub runtime: Runtime,
    pub view: View,
    /// What ran last, if it was a check and not an operation.
    pub checking: Option<Phase<'static>>,
    /// How many more times the invariants are left unchecked, as they are in pasted code.
    pub unchecked: usize,
}

impl<M: Machine> Live<M> {
    /// Drops the machine, and then its runtime. After a failure it may be in any state, so what
    /// it does now is not held against it.
    pub(super) fn discard(&mut self) {
        let (machine, runtime) =
            (self.machine.take(), std::mem::replace(&mut self.runtime, Runtime::none()));
        let _ = catch_unwind(AssertUnwindSafe(|| runtime.within(|| drop(machine))));
        let _ = catch_unwind(AssertUnwindSafe(|| drop(runtime)));
    }

    pub(super) fn start(&mut self, args: &[Value]) -> Result<(), Box<Fault>> {
        self.checking = None;
        self.machine = Some(M::init(args, &self.runtime)?);
        self.inspect()
    }

    // Debug builds spend much of a step on `?` and on the methods of `Option`.
    #[allow(clippy::question_mark)]
    #[inline(always)]
    pub(super) fn step(&mut self, op: usize, args: &[Value]) -> Result<(), Box<Fault>> {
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
        if self.unchecked > 0 {
            self.unchecked -= 1;
            return Ok(());
        }
        self.checking = Some(Phase::Check);
        let checked = machine.check(&self.runtime);
        if let Ok(()) = &checked {
            self.checking = Some(Phase::Measure);
            self.runtime.within(|| machine.measure(&mut self.view.measures));
        }
        checked
    }
}
