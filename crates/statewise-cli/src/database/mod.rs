//! Databases as state: read by content, compared, and queried without being changed.

mod answer;
mod changes;
mod columns;
mod content;
mod postgres;
mod sqlite;
mod table;

pub use answer::QueryError;
pub use columns::Columns;
pub use content::{Content, MEASURES};
pub use postgres::{Postgres, Template};
pub use sqlite::{Image, Sqlite};

use std::time::Duration;

/// Every row is held in memory. Tests have lower limits, so that they can reach them.
const MOST_ROWS: usize = if cfg!(test) { 20_000 } else { 1_000_000 };
const TIME_LIMIT: Duration = Duration::from_secs(if cfg!(test) { 2 } else { 10 });

#[derive(Debug)]
pub enum ReadError {
    /// The program's fault: its file is damaged, or no database.
    Corrupt(String),
    /// No fault of the program's, such as a limit of ours.
    Failed(String),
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
