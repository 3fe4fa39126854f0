//! hegeltest, with a rule for each operation and its guard as an assumption.

use super::{LONG_SEQUENCE, Length};
use crate::subject::{Machine, Subject};
use hegel::stateful::{self, Invariant, Rule, StateMachine};
use hegel::{Database, HealthCheck, Hegel, Settings, Verbosity};

impl<S: Subject> StateMachine for Machine<S> {
    fn rules(&self) -> Vec<Rule<Self>> {
        let operations = S::OPERATIONS.iter();
        operations.map(|operation| Rule::new(operation.name, 1.0, operation.hegel)).collect()
    }

    /// Every rule checks the invariant itself, because hegeltest would only sample it.
    fn invariants(&self) -> Vec<Invariant<Self>> {
        Vec::new()
    }
}

pub fn check<S: Subject>(seed: u64, length: Length) {
    let steps = match length {
        Length::Default => stateful::DEFAULT_STEP_COUNT,
        Length::Long => LONG_SEQUENCE as i64,
    };
    let settings = Settings::new()
        .seed(Some(seed))
        .database(Database::Disabled)
        .verbosity(Verbosity::Quiet)
        .suppress_health_check(HealthCheck::all());
    Hegel::new(|case| stateful::machine(Machine::<S>::default()).steps(steps).run(case))
        .settings(settings)
        .run();
}
