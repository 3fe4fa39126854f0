//! Databases as state: read by content, compared, and queried without being changed.

mod changes;
mod columns;
mod content;
mod postgres;
mod sqlite;
mod table;

pub use columns::Columns;
pub use content::{Content, MEASURES};
pub use postgres::{Postgres, Template};
pub use sqlite::{Image, Sqlite};

use std::time::Duration;

/// Every row is held in memory. Tests have lower limits, so that they can reach them.
const MOST_ROWS: usize = if cfg!(test) { 20_000 } else { 1_000_000 };
const TIME_LIMIT: Duration = Duration::from_secs(if cfg!(test) { 2 } else { 10 });

const ONLY_READING: &str = "it must be a single query that only reads";

#[derive(Debug, PartialEq)]
pub enum QueryError {
    /// The model's mistake: syntax, or a statement that would write, or several statements.
    Refused(String),
    /// A table or column does not exist. It may not exist yet, as at reset.
    Missing(String),
    /// The database cannot be read.
    Unreadable(String),
}

fn within_row_limit(rows: usize) -> Result<(), String> {
    if rows > MOST_ROWS {
        return Err(format!("it has grown past the limit of {MOST_ROWS} rows"));
    }
    Ok(())
}

fn too_slow() -> String {
    format!("it took longer than {} s", TIME_LIMIT.as_secs())
}

/// A name as SQL writes it.
fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// A row is an object, so a second column of one name would hide the first.
fn distinct<'a>(mut names: impl Iterator<Item = &'a str>) -> Result<(), QueryError> {
    let mut seen = std::collections::HashSet::new();
    names.find(|name| !seen.insert(*name)).map_or(Ok(()), |name| {
        Err(QueryError::Refused(format!("two columns are named `{name}`; rename one with AS")))
    })
}
