use crate::ProfileError;
use std::fmt;

/// Why there is no result. None of these says anything about the program's reliability.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The profile does not fit the system.
    Profile(ProfileError),
    /// The settings make no sense.
    Settings(String),
    /// The system cannot be built, or its model is wrong.
    System(String),
    /// The user ended a preview.
    Interrupted,
}

impl From<ProfileError> for Error {
    fn from(error: ProfileError) -> Error {
        Error::Profile(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Profile(error) => error.fmt(f),
            Error::Settings(message) | Error::System(message) => f.write_str(message),
            Error::Interrupted => f.write_str("interrupted"),
        }
    }
}

impl std::error::Error for Error {}
