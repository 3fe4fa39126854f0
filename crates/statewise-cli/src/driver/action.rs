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

impl Action {
    /// Whether `text` stands anywhere in what the program is given.
    pub fn mentions(&self, text: &str) -> bool {
        let of_run = self.run.iter().flat_map(|run| {
            run.words.iter().chain(&run.stdin).chain(run.env.iter().map(|(_, value)| value))
        });
        of_run
            .chain(self.write.iter().map(|(_, content)| content))
            .any(|given| given.contains(text))
    }
}

/// An action that has really run.
pub struct Done {
    pub action: Action,
    /// What the program printed, unless that was too long to be the announcement of an id.
    pub printed: String,
}

impl Done {
    pub fn new(action: Action, output: &statewise_model::Output) -> Done {
        Done {
            action,
            printed: if output.stdout.len() <= 4096 {
                output.text().to_owned()
            } else {
                String::new()
            },
        }
    }
}
