//! A usage profile as plain data.

mod error;
mod histogram;
mod read;
mod spelling;
mod write;

pub use error::ProfileError;
pub use histogram::{Bar, Histogram};
pub use spelling::proportion;

use crate::trial::Plan;
use statewise_engine::Signature;

/// The name of a kind of use that has been given none.
const TYPICAL: &str = "typical";

/// Names of operations, each with how often it is chosen against the others. One that is not listed
/// is not chosen.
pub type Weights = Vec<(String, f64)>;

/// How a system is used.
///
/// ```
/// use statewise_reliability::{Histogram, KindOfUse, Profile};
///
/// let profile = Profile::new()
///     .kind(KindOfUse::new("reader").share(0.9).steps(5..=20).weights([("get", 9), ("put", 1)]))
///     .kind(
///         KindOfUse::new("import")
///             .share(0.1)
///             .until("Full")
///             .weights([("put", 1)])
///             .arg("put.key", Histogram::new().bar(0, 5).bar(1..=99, 1)),
///     );
/// assert!(profile.to_yaml().contains("until: Full"));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    /// The kinds of use. Each trial is of one.
    pub kinds: Vec<KindOfUse>,
}

/// One way of using a system, from reset.
///
/// Each step is drawn from the first of these that applies: the weights of an active state; `first`
/// or `after`, unless none of their operations can run; and `weights`. An operation that cannot run
/// is left out, and the others keep their proportions. If none can run, the trial is at a dead end.
///
/// A trial is *unfinished* at a dead end, or if it runs for 10,000 steps with only `until` to end
/// it. It then counts against the bound as a failure does.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KindOfUse {
    /// Its name in reports.
    pub name: String,
    /// How common it is, against the other kinds.
    pub share: f64,
    /// The length of a trial, without the constructor.
    pub steps: Option<Histogram>,
    /// A state that ends the trial when a step leads to it, even before `steps` are taken.
    pub until: Option<String>,
    /// Whether a dead end after at least one step is a proper end of a trial.
    pub finishes_at_dead_end: bool,
    /// The weights where no others apply. If empty, those that the operations declare.
    pub weights: Weights,
    /// Weights by design state or representation state.
    pub states: Vec<(String, Weights)>,
    /// The weights of the first step, if they differ.
    pub first: Weights,
    /// Weights by the previous operation.
    pub after: Vec<(String, Weights)>,
    /// Histograms by `parameter`, or by `operation.parameter`, which takes priority. Values outside
    /// the current domain are left out, and if none is left the operation cannot run. An argument
    /// without a histogram is uniform over its domain.
    pub args: Vec<(String, Histogram)>,
}

impl Profile {
    /// A profile without any kind of use yet.
    pub fn new() -> Profile {
        Profile::default()
    }

    /// Adds a kind of use.
    pub fn kind(mut self, kind: KindOfUse) -> Profile {
        self.kinds.push(kind);
        self
    }

    /// A profile to begin from, which uses the operations alike.
    pub fn starter(signature: &Signature) -> Profile {
        let weights = signature.searched().map(|op| (&signature.operations[op].name, 1));
        // A model may well come to an end, and a first profile should run as it is.
        KindOfUse::new(TYPICAL).steps(5..=20).finish_at_dead_end().weights(weights).into()
    }

    /// Whether any kind of use gives the operation `op` a weight.
    pub fn names(&self, op: &str) -> bool {
        self.kinds.iter().any(|kind| {
            let keyed = kind.states.iter().chain(&kind.after).map(|(_, weights)| weights);
            let mut all = keyed.chain([&kind.weights, &kind.first]).flatten();
            all.any(|(name, weight)| name == op && *weight > 0.0)
        })
    }

    /// Finds the first mistake, for a system with this signature and these named `states`.
    pub fn check(&self, signature: &Signature, states: &[String]) -> Result<(), ProfileError> {
        Plan::new(self, signature, states, None).map(drop)
    }
}

impl From<KindOfUse> for Profile {
    fn from(kind: KindOfUse) -> Profile {
        Profile::new().kind(kind)
    }
}

fn collect(weights: impl IntoIterator<Item = (impl Into<String>, impl Into<f64>)>) -> Weights {
    weights.into_iter().map(|(op, weight)| (op.into(), weight.into())).collect()
}

impl KindOfUse {
    /// A kind of use with a share of 1. It still needs `steps` or `until`.
    pub fn new(name: impl Into<String>) -> KindOfUse {
        KindOfUse {
            name: name.into(),
            share: 1.0,
            steps: None,
            until: None,
            finishes_at_dead_end: false,
            weights: Vec::new(),
            states: Vec::new(),
            first: Vec::new(),
            after: Vec::new(),
            args: Vec::new(),
        }
    }

    /// Sets how common it is, against the other kinds.
    pub fn share(self, share: impl Into<f64>) -> Self {
        Self { share: share.into(), ..self }
    }

    /// Sets the length: a number, an inclusive range or a histogram.
    pub fn steps(self, steps: impl Into<Histogram>) -> Self {
        Self { steps: Some(steps.into()), ..self }
    }

    /// Ends a trial when a step leads to `state`.
    pub fn until(self, state: impl Into<String>) -> Self {
        Self { until: Some(state.into()), ..self }
    }

    /// Makes a dead end after at least one step a proper end of a trial.
    pub fn finish_at_dead_end(self) -> Self {
        Self { finishes_at_dead_end: true, ..self }
    }

    /// Sets the weights where no others apply.
    pub fn weights(
        self,
        weights: impl IntoIterator<Item = (impl Into<String>, impl Into<f64>)>,
    ) -> Self {
        Self { weights: collect(weights), ..self }
    }

    /// Adds the weights in `state`. Of several active states, the one added first counts.
    pub fn in_state(
        mut self,
        state: impl Into<String>,
        weights: impl IntoIterator<Item = (impl Into<String>, impl Into<f64>)>,
    ) -> Self {
        self.states.push((state.into(), collect(weights)));
        self
    }

    /// Sets the weights of the first step.
    pub fn first(
        self,
        weights: impl IntoIterator<Item = (impl Into<String>, impl Into<f64>)>,
    ) -> Self {
        Self { first: collect(weights), ..self }
    }

    /// Adds the weights of the step that follows `op`.
    pub fn after(
        mut self,
        op: impl Into<String>,
        weights: impl IntoIterator<Item = (impl Into<String>, impl Into<f64>)>,
    ) -> Self {
        self.after.push((op.into(), collect(weights)));
        self
    }

    /// Adds the values of `parameter` or `operation.parameter`: one, a range or a histogram.
    pub fn arg(mut self, name: impl Into<String>, values: impl Into<Histogram>) -> Self {
        self.args.push((name.into(), values.into()));
        self
    }
}
