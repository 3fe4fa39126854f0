//! An SQLite database, read from a snapshot of its files.

mod cell;
mod image;
mod maths;
mod query;
mod read;
#[cfg(test)]
mod tests;

pub use image::Image;

use super::{Columns, Content, QueryError, ReadError, TIME_LIMIT, too_slow};
use image::{Identity, Opener};
use rusqlite::{Connection, ErrorCode};
use statewise_engine::Value;
use std::io;
use std::rc::Rc;
use std::time::Instant;

/// Often enough to stop within a millisecond, and too seldom to cost anything.
const INSTRUCTIONS_BETWEEN_CLOCK_READINGS: i32 = 10_000;

pub struct Sqlite {
    ignored: Columns,
    opener: Opener,
    /// What was read last. At first that is no file, which is an empty database.
    read: (Identity, Rc<Content>),
    /// Kept because several queries follow each step.
    queried: Option<(Identity, Connection)>,
}

impl Sqlite {
    pub fn new(ignored: Columns) -> io::Result<Sqlite> {
        Ok(Sqlite { ignored, opener: Opener::new()?, read: Default::default(), queried: None })
    }

    pub fn read(&mut self, image: Image) -> Result<Rc<Content>, ReadError> {
        if self.read.0 != image.identity() {
            let content = (self.opener.open(&image))
                .and_then(|connection| read::content(connection, &self.ignored, &self.read.1))
                .map_err(blame)?;
            self.read = (image.identity(), Rc::new(content));
        }
        Ok(self.read.1.clone())
    }

    /// A list of row objects.
    pub fn query(&mut self, image: Image, sql: &str) -> Result<Value, QueryError> {
        if let Some(mode) = query::journal_mode(&image, sql) {
            return Ok(mode);
        }
        let connection = match self.queried.take() {
            Some((identity, connection)) if identity == image.identity() => connection,
            _ => (self.opener.open(&image).and_then(query::guarded))
                .map_err(|error| QueryError::Failed(error.to_string()))?,
        };
        query::run(&mut self.queried.insert((image.identity(), connection)).1, sql)
    }
}

type Failure = Box<dyn std::error::Error>;

fn blame(failure: Failure) -> ReadError {
    let Some(error) = failure.downcast_ref::<rusqlite::Error>() else {
        return ReadError::Failed(failure.to_string());
    };
    match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
            ReadError::Corrupt(describe(error))
        }
        _ => ReadError::Failed(describe(error)),
    }
}

fn limit_time(connection: &mut Connection) -> rusqlite::Result<()> {
    let deadline = Instant::now() + TIME_LIMIT;
    let overdue = move || Instant::now() > deadline || crate::signals::interrupted();
    connection.progress_handler(INSTRUCTIONS_BETWEEN_CLOCK_READINGS, Some(overdue))
}

fn describe(error: &rusqlite::Error) -> String {
    match error {
        _ if error.sqlite_error_code() == Some(ErrorCode::OperationInterrupted) => too_slow(),
        rusqlite::Error::SqlInputError { msg, .. } => msg.clone(),
        _ => error.to_string(),
    }
}
