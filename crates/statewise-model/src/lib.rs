//! What a model means. A [`Model`] is plain data, read from a file elsewhere; an [`Oracle`] runs its
//! expressions and judges each step. The crate runs no program and reads no file.
//!
//! A mistake in the model is always a [`ModelError`] that points into it, never a failure of the program.

mod analysis;
mod arguments;
mod chart;
mod compare;
mod definition;
mod design;
mod ignore;
mod import;
mod oracle;
mod pattern;
mod plain_text;
mod script;
mod source;
mod template;

pub use analysis::suite::{Expected, Plan, Test, plan};
pub use analysis::{
    Alone, Bound, Checked, Finding, Kinship, MOST_STATES, Relation, check, compare,
};
pub use chart::{Chart, ROOT, State, StateKind, Transition};
pub use compare::{excerpt, same, side_by_side};
pub use definition::{Function, Kind, Model, Op};
pub use design::{Design, Predicate};
pub use ignore::Ignore;
pub use import::{Format, import};
pub use oracle::{Oracle, Vars};
pub use pattern::Pattern;
pub use script::{BETWEEN_LOOKS, Files, MAX_SAFE, NoFiles, Output, Syntax, look_for_stall};
pub use source::{COMMAND_LINE, Expr, Located, ModelError, NOWHERE, Name, Place, Source, suggest};
pub use statewise_fsm::{Method, Options, Size};
pub use template::{Template, TemplateId, spell};
