use std::fmt;

/// A mistake in a profile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProfileError {
    /// The keys that lead to it from `profile`. An item of a list is its index, from 0.
    pub path: Vec<String>,
    /// What is wrong.
    pub message: String,
}

impl ProfileError {
    pub(crate) fn new(message: impl Into<String>) -> ProfileError {
        ProfileError { path: Vec::new(), message: message.into() }
    }

    /// The same mistake, seen from the map or list that holds it at `key`.
    pub(crate) fn under(mut self, key: impl ToString) -> ProfileError {
        self.path.insert(0, key.to_string());
        self
    }
}

impl fmt::Display for ProfileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("profile")?;
        self.path.iter().try_for_each(|key| write!(f, ".{}", key.escape_debug()))?;
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for ProfileError {}
