//! A step with its templates filled in: all that the program is given besides its folder.

use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Default, Hash, PartialEq)]
pub struct Action {
    pub write: Option<(PathBuf, String)>,
    pub wait: Option<Duration>,
    pub run: Option<Invocation>,
}

#[derive(Clone, Hash, PartialEq)]
pub struct Invocation {
    /// The program and its arguments.
    pub words: Vec<String>,
    pub stdin: Option<String>,
    pub env: Vec<(String, String)>,
}
