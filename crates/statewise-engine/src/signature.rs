//! The operations of a system, and its measures.

use crate::Domain;

/// The parts of a system that never change.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    /// The operations, which the engine names by their index here.
    pub operations: Vec<Operation>,
    /// The constructor with drawn arguments, if there is one. It is the first step of every
    /// sequence, and no other.
    pub init: Option<usize>,
    /// Whether [`crate::System::accepts`] and [`crate::System::leads`] have anything to say.
    pub designed: bool,
    /// Whether [`crate::System::finish`] has checks of the user's, so that it matters where a sequence ends.
    pub has_final_checks: bool,
    /// The kind of each entry of [`crate::View::measures`].
    pub measures: Vec<MeasureKind>,
}

impl Signature {
    /// The operations that a strategy may choose: those with a weight, apart from the constructor.
    pub fn searched(&self) -> impl Iterator<Item = usize> {
        (0..self.operations.len())
            .filter(|op| self.operations[*op].weight > 0.0 && self.init != Some(*op))
    }

    /// Whether any operation sets a preference.
    pub fn has_preferences(&self) -> bool {
        self.operations.iter().any(|operation| operation.effect == Effect::Preference)
    }
}

/// What an operation does to the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Anything.
    Any,
    /// Nothing.
    Readonly,
    /// It sets a preference. Then the system checks that the other operations change nothing.
    Preference,
}

/// Something that can be done to a system.
#[derive(Clone, Debug)]
pub struct Operation {
    /// The name in steps.
    pub name: String,
    /// How often the search chooses it, against the others. With 0 it runs only where it is written.
    pub weight: f64,
    /// What it does to the state.
    pub effect: Effect,
    /// Its parameters, in the order in which they are drawn.
    pub parameters: Vec<Parameter>,
}

/// One argument of an operation.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// The name in steps. Parameters of one name share their values.
    pub name: String,
    /// The domain, if it depends on neither the state nor earlier arguments.
    pub fixed: Option<Domain>,
    /// Whether it chooses among things that can be listed without the earlier arguments.
    pub traceable: bool,
}

/// How the search may use a measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeasureKind {
    /// Larger and smaller mean something.
    Number,
    /// Only equality means something.
    Label,
}
