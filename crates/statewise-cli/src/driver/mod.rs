//! Runs the program under test: one process a step, with a scratch folder as its state.

mod action;
mod command;
mod environment;
mod folder;
mod inspect;
mod memory;
mod plan;
mod preflight;
mod process;
mod program;
mod transcript;
mod tree;

pub use command::CommandSystem;
pub use plan::check_templates;
pub use program::{Command, Program, Sending};
pub use transcript::quote;
pub use tree::inside;
