//! One type for every machine. The engine is compiled anew for each type that it tests, which takes
//! seconds, and a count of steps has no need of that speed.

use super::Setting;
use statewise::parts::{Domain, Signature, Value};
use statewise::{Check, Fault, Machine, Phase, Runtime};
use std::sync::OnceLock;

type Checked<T> = Result<T, Box<Fault>>;

/// What a [`Machine`] does without an instance, for the one run in this process.
struct Chosen {
    signature: fn() -> Signature,
    init: fn(&[Value], &Runtime) -> Checked<Erased>,
    takes_snapshots: bool,
}

static CHOSEN: OnceLock<Chosen> = OnceLock::new();

fn chosen() -> &'static Chosen {
    CHOSEN.get().expect("a machine is chosen before the run")
}

/// Returns the length of the failure, if there is one.
pub fn test<M: Machine + 'static>(setting: Setting, seed: u64, budget: u64) -> Option<u64> {
    CHOSEN.get_or_init(|| Chosen {
        signature: M::signature,
        init: |args, runtime| Ok(Erased(Box::new(M::init(args, runtime)?))),
        takes_snapshots: setting.takes_snapshots,
    });
    let outcome = setting.configure(Check::<Erased>::new()).seed(seed).steps(budget).run();
    outcome.failure().map(|failure| failure.steps().len() as u64)
}

/// The part of [`Machine`] that `subject!` has a use for.
trait Instance {
    fn is_enabled(&self, op: usize) -> bool;
    fn domain_of(&self, op: usize, earlier: &[Value]) -> Domain;
    fn step(&mut self, op: usize, args: &[Value], runtime: &Runtime) -> Checked<()>;
    fn check_invariants(&self, runtime: &Runtime) -> Checked<()>;
    fn read_measures(&self, measures: &mut [i64]);
    fn snapshot(&self) -> Option<Erased>;
}

impl<M: Machine + 'static> Instance for M {
    fn is_enabled(&self, op: usize) -> bool {
        self.enabled(op)
    }
    fn domain_of(&self, op: usize, earlier: &[Value]) -> Domain {
        M::domain(Some(self), op, earlier)
    }
    fn step(&mut self, op: usize, args: &[Value], runtime: &Runtime) -> Checked<()> {
        self.apply(op, args, runtime)
    }
    fn check_invariants(&self, runtime: &Runtime) -> Checked<()> {
        self.check(runtime)
    }
    fn read_measures(&self, measures: &mut [i64]) {
        self.measure(measures);
    }
    fn snapshot(&self) -> Option<Erased> {
        Some(Erased(Box::new(self.duplicate()?)))
    }
}

struct Erased(Box<dyn Instance>);

impl Machine for Erased {
    fn signature() -> Signature {
        (chosen().signature)()
    }
    fn init(args: &[Value], runtime: &Runtime) -> Checked<Self> {
        (chosen().init)(args, runtime)
    }
    fn enabled(&self, op: usize) -> bool {
        self.0.is_enabled(op)
    }
    fn domain(machine: Option<&Self>, op: usize, earlier: &[Value]) -> Domain {
        machine.map_or_else(Domain::empty, |machine| machine.0.domain_of(op, earlier))
    }
    fn apply(&mut self, op: usize, args: &[Value], runtime: &Runtime) -> Checked<()> {
        self.0.step(op, args, runtime)
    }
    fn check(&self, runtime: &Runtime) -> Checked<()> {
        self.0.check_invariants(runtime)
    }
    fn measure(&self, measures: &mut [i64]) {
        self.0.read_measures(measures);
    }
    fn duplicate(&self) -> Option<Self> {
        chosen().takes_snapshots.then(|| self.0.snapshot())?
    }
    fn rust(_: Phase, _: bool) -> Vec<String> {
        Vec::new()
    }
}
