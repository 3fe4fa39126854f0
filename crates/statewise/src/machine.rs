use crate::Runtime;
use statewise_engine::{Domain, Fault, Signature, Value};
use std::ops::Range;

/// A program under test, with the checks that say what is right.
///
/// [`#[machine]`](macro@crate::machine) implements this. Operations are named by their index in the
/// signature, and any method may fail by panicking.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a statewise machine",
    note = "put `#[statewise::machine]` on the `impl` block that holds its operations"
)]
pub trait Machine: Sized {
    /// The operations and measures.
    fn signature() -> Signature;

    /// The runtime for one sequence.
    fn runtime() -> Runtime {
        Runtime::none()
    }

    /// A new machine. There are `args` only if the signature has an `init`.
    fn init(args: &[Value], runtime: &Runtime) -> Result<Self, Box<Fault>>;

    /// Whether [`Machine::enabled`] need be asked about `op` at all.
    fn is_guarded(_op: usize) -> bool {
        true
    }

    /// Whether `op` may run now.
    fn enabled(&self, _op: usize) -> bool {
        true
    }

    /// The domain of the parameter of `op` after the `earlier` ones, if it is not fixed.
    /// There is no machine yet for the parameters of `init`.
    fn domain(_machine: Option<&Self>, _op: usize, _earlier: &[Value]) -> Domain {
        Domain::empty()
    }

    /// The things at `positions` of a parameter whose domain is [`Domain::Things`].
    fn things(
        _machine: Option<&Self>,
        _op: usize,
        _parameter: usize,
        _earlier: &[Value],
        _positions: Range<usize>,
    ) -> Vec<Value> {
        Vec::new()
    }

    /// Runs `op`.
    fn apply(&mut self, op: usize, args: &[Value], runtime: &Runtime) -> Result<(), Box<Fault>>;

    /// Checks the invariants.
    fn check(&self, _runtime: &Runtime) -> Result<(), Box<Fault>> {
        Ok(())
    }

    /// Writes one number for each measure of the signature.
    fn measure(&self, _measures: &mut [i64]) {}

    /// The names of the measures, for a design to read them by.
    fn measure_names() -> Vec<&'static str> {
        Vec::new()
    }

    /// The measures, as a design reads them.
    fn readings(&self) -> Vec<Value> {
        Vec::new()
    }

    /// The predicates of the representation FSM.
    fn predicates() -> Vec<Predicate> {
        Vec::new()
    }

    /// Whether each of the predicates holds.
    fn holding(&self) -> Vec<bool> {
        Vec::new()
    }

    /// Identifies the state exactly, if that can be done.
    fn fingerprint(&self) -> Option<u64> {
        None
    }

    /// Ends a sequence.
    fn finish(self, _runtime: &Runtime) -> Result<(), Box<Fault>> {
        Ok(())
    }

    /// A copy that behaves just as this one will, if there can be one.
    fn duplicate(&self) -> Option<Self> {
        None
    }

    /// The Rust statements that do `phase` on a variable `machine`. With `drifts`, existing things
    /// have other values in each run, and must be named by position.
    fn rust(phase: Phase, drifts: bool) -> Vec<String>;
}

/// A representation state.
#[derive(Clone, Copy, Debug)]
pub struct Predicate {
    /// The name of its method.
    pub name: &'static str,
    /// Exactly one of a group must hold. With a design, its regions are the groups instead.
    pub group: &'static str,
    /// The design state that it stands for.
    pub state: &'static str,
}

/// A part of a sequence.
#[derive(Clone, Copy, Debug)]
pub enum Phase<'a> {
    /// [`Machine::init`] with these arguments.
    Init(&'a [Value]),
    /// [`Machine::apply`] with this operation and these arguments.
    Apply(usize, &'a [Value]),
    /// [`Machine::check`].
    Check,
    /// [`Machine::measure`].
    Measure,
    /// [`Machine::holding`].
    Predicates,
    /// [`Machine::finish`].
    Finish,
}
