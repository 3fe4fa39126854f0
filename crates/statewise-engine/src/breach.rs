//! A state error: the program's state is wrong, whatever its outputs have been.

use crate::Fault;

/// How one group of representation states fails to describe a state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breach {
    /// Those of which one should hold. If there are none, none should.
    pub expected: Vec<String>,
    /// Those that do.
    pub holding: Vec<String>,
}

impl Breach {
    /// The breach, unless just one of `expected` is `holding`.
    pub fn find(expected: &[&str], holding: &[&str]) -> Option<Breach> {
        let owned = |names: &[&str]| names.iter().map(|name| name.to_string()).collect();
        match holding {
            [] if expected.is_empty() => None,
            [only] if expected.contains(only) => None,
            _ => Some(Breach { expected: owned(expected), holding: owned(holding) }),
        }
    }

    /// An overlap, a gap or a wrong state: three different failures.
    pub fn fault(&self) -> Fault {
        let list = |names: &[String], joint| {
            if names.is_empty() { "none".to_owned() } else { format!("`{}`", names.join(joint)) }
        };
        let (expected, holding) = (list(&self.expected, "` or `"), list(&self.holding, "` and `"));
        let (check, message) = match self.holding.len() {
            0 => ("gap", format!("no representation state holds, where {expected} should")),
            1 => (
                "wrong state",
                format!("the state is wrong: {holding} holds, where {expected} should"),
            ),
            _ => ("overlap", format!("representation states overlap: {holding} hold at once")),
        };
        Fault {
            check: check.into(),
            message,
            expected: Some(expected),
            actual: Some(holding),
            state: None,
        }
    }
}
