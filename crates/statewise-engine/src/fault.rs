//! Why a sequence cannot go on, and what a program did wrong.

/// Why a sequence cannot go on.
#[derive(Clone, Debug)]
pub enum Stop {
    /// The program did wrong.
    Failed(Box<Fault>),
    /// The test itself is wrong or cannot run, which says nothing about the program.
    Broken(String),
    /// The step was cut short, and has no verdict.
    Interrupted,
}

/// What a program did wrong.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fault {
    /// The check that failed, or the place of the panic. It tells failures apart.
    pub check: String,
    /// What went wrong, for people.
    pub message: String,
    /// What should have come.
    pub expected: Option<String>,
    /// What came.
    pub actual: Option<String>,
    /// The design state in which the step began. It tells failures apart too.
    pub state: Option<String>,
}

impl Fault {
    /// The check that a step ends in time.
    pub const TIMEOUT: &str = "timeout";

    /// Whether it is a failure of `check`, in the program or in another version of it.
    pub fn is_of(&self, check: &str) -> bool {
        self.check.rsplit(": ").next() == Some(check)
    }
}

impl Stop {
    /// The same, with the design `state` in which a failing step began.
    pub fn in_state(self, state: Option<String>) -> Stop {
        match self {
            Stop::Failed(fault) => Fault { state, ..*fault }.into(),
            other => other,
        }
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Stop {
        Stop::Failed(Box::new(fault))
    }
}
