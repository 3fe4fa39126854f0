//! A step with its templates filled in, and what came of it.

use super::program::Halt;
use statewise_engine::Fault;
use statewise_model::Output;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

/// All that the program is given besides its state.
#[derive(Clone, Default, Hash, PartialEq)]
pub struct Action {
    pub write: Option<(PathBuf, String)>,
    pub wait: Option<Duration>,
    pub deed: Option<Deed>,
}

#[derive(Clone, Hash, PartialEq)]
pub enum Deed {
    Run(Invocation),
    Line(String),
    Request(Call),
    /// Starts the process or the server.
    Start(Invocation),
    End(Halt),
}

#[derive(Clone, Hash, PartialEq)]
pub struct Invocation {
    /// The program and its arguments.
    pub words: Vec<String>,
    pub stdin: Option<String>,
    pub env: Vec<(String, String)>,
}

#[derive(Clone, Hash, PartialEq)]
pub struct Call {
    pub method: String,
    /// A path with its query, or a whole URL.
    pub target: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
    pub follows_redirects: bool,
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.method, self.target)
    }
}

#[derive(Default)]
pub struct Reply {
    pub output: Output,
    pub mishap: Option<Mishap>,
}

/// Something that is wrong whatever the model says.
#[derive(Clone)]
pub struct Mishap {
    pub check: &'static str,
    /// It follows the name of the operation.
    pub message: String,
    pub expected: &'static str,
    pub actual: String,
}

impl Mishap {
    pub fn fault(&self, op: &str) -> Fault {
        Fault {
            check: self.check.into(),
            message: format!("`{op}` {}", self.message),
            expected: Some(self.expected.into()),
            actual: Some(self.actual.clone()),
            state: None,
        }
    }
}

/// What went wrong with an action that had to succeed.
pub fn complaint(output: &Output, mishap: Option<&Mishap>) -> Option<String> {
    let failure = || (!output.is_ok()).then(|| output.account());
    mishap.map(|mishap| mishap.actual.clone()).or_else(failure)
}

impl Reply {
    /// `how` it went wrong is given with the end of the program's standard error.
    pub fn wrong(
        output: Output,
        check: &'static str,
        message: &str,
        expected: &'static str,
        how: &str,
    ) -> Reply {
        let actual = output.with_last_words(how);
        Reply { output, mishap: Some(Mishap { check, message: message.into(), expected, actual }) }
    }
}

impl From<Output> for Reply {
    fn from(output: Output) -> Reply {
        Reply { output, mishap: None }
    }
}

impl From<Deed> for Action {
    fn from(deed: Deed) -> Action {
        Action { deed: Some(deed), ..Action::default() }
    }
}

impl Action {
    /// How often `text` stands in what the program is given.
    pub fn count(&self, text: &str) -> usize {
        fn values(named: &[(String, String)]) -> impl Iterator<Item = &String> {
            named.iter().map(|(_, value)| value)
        }
        let mut given: Vec<_> = match &self.deed {
            Some(Deed::Run(run) | Deed::Start(run)) => {
                run.words.iter().chain(&run.stdin).chain(values(&run.env)).collect()
            }
            Some(Deed::Line(line)) => vec![line],
            Some(Deed::Request(call)) => {
                values(&call.headers).chain(&call.body).chain([&call.target]).collect()
            }
            Some(Deed::End(_)) | None => Vec::new(),
        };
        given.extend(self.write.iter().map(|(_, content)| content));
        given.iter().map(|given| given.matches(text).count()).sum()
    }
}

/// An action that has really run.
pub struct Done {
    pub action: Action,
    /// What the program printed, unless that was too long to be the announcement of an id.
    pub printed: String,
}

impl Done {
    pub fn new(action: Action, output: &Output) -> Done {
        let printed = if output.stdout.len() <= 4096 { output.text() } else { "" };
        Done { action, printed: printed.to_owned() }
    }
}
