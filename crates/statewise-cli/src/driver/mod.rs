//! Runs the program under test: a command, a process or a server, with a scratch folder and
//! perhaps a database.

mod action;
mod environment;
mod folder;
mod http;
mod inspect;
mod known;
mod line;
mod memory;
mod message;
mod pipes;
mod plan;
mod preflight;
mod process;
mod program;
mod resident;
mod scan;
mod server;
mod site;
mod state;
mod step;
mod storage;
mod system;
mod transcript;
mod tree;
mod version;
mod watch;

pub use environment::hide_passwords;
pub use message::{Body, Json, Line, Request};
pub use plan::check_templates;
pub use program::{Command, Database, Halt, Law, LawStep, Program, Resident, Sending, Via};
pub use site::Versions;
pub use system::{ProgramSystem, Snapshot, explain};
pub use transcript::quote;
pub use tree::inside;
