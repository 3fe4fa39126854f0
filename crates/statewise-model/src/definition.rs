//! A model as data.

use crate::{Expr, Located, Name, Pattern, Source};
use statewise_engine::Value;
use std::sync::Arc;

/// What is right for a program.
#[derive(Clone, Debug)]
pub struct Model {
    /// The text that errors point into.
    pub source: Source,
    /// Each variable with its value at reset.
    pub vars: Vec<(Name, Located<Value>)>,
    /// JavaScript that all expressions may call.
    pub functions: Vec<Function>,
    /// The operations.
    pub ops: Vec<Op>,
    /// Named expressions over the program's real state.
    pub observe: Vec<(Name, Expr)>,
    /// Named conditions that hold in every state.
    pub invariants: Vec<(Name, Expr)>,
}

/// Shared JavaScript.
#[derive(Clone, Debug)]
pub enum Function {
    /// A name and an expression whose value is a function.
    Named(Name, Expr),
    /// Declarations.
    Script(Expr),
}

/// An operation, apart from how it is sent to the program.
#[derive(Clone, Debug)]
pub struct Op {
    /// Its name in steps.
    pub name: Name,
    /// How often the search chooses it.
    pub weight: f64,
    /// Its arguments, in the order in which they are drawn.
    pub args: Vec<(Name, Kind)>,
    /// Whether it may be sent.
    pub when: Option<Expr>,
    /// Statements that run before the program does.
    pub before: Option<Expr>,
    /// The accepted statuses. If there are none, only success is accepted.
    pub status: Vec<Expr>,
    /// Statements that run after the program has.
    pub action: Option<Expr>,
    /// The one right output.
    pub output: Option<Expr>,
    /// A condition on the result.
    pub expect: Option<Expr>,
}

/// Where an argument comes from. `E` is an expression, as written or as compiled.
#[derive(Clone, Debug)]
pub enum Kind<E = Expr> {
    /// A number between two bounds, which have defaults.
    Range {
        /// The least.
        min: Option<E>,
        /// The greatest.
        max: Option<E>,
        /// Whether only whole numbers are drawn.
        whole: bool,
    },
    /// Text that is safe as a word of a command and as a file name.
    Text,
    /// Text that matches a pattern.
    Pattern(Arc<Pattern>),
    /// One of these.
    OneOf(Vec<Value>),
    /// One of the items of a list that the state gives.
    From(E),
    /// A list.
    List {
        /// The kind of its items.
        item: Box<Kind<E>>,
        /// The least length.
        min: Option<E>,
        /// The greatest length.
        max: Option<E>,
    },
}
