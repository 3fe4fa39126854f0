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
mod secrets;
mod server;
mod site;
mod state;
mod storage;
mod system;
mod transcript;
mod version;

pub use folder::inside;
pub use message::{Body, Json, Line, Request};
pub use plan::check_templates;
pub use program::{Command, Database, Halt, Law, LawStep, Program, Resident, Sending, Via};
pub use secrets::hide_passwords;
pub use site::Versions;
pub use system::{ProgramSystem, Snapshot, explain};
pub use transcript::quote;
