//! A model's query on a PostgreSQL database, which may only read.

use super::cell::{Json, as_json, results};
use super::link::{Failure, Link, ends_connection};
use crate::database::table::Cell;
use crate::database::{MOST_ROWS, ONLY_READING, QueryError, distinct, within_row_limit};
use postgres::Client;
use postgres::error::SqlState;
use postgres::types::Type;
use statewise_engine::Value;

/// Takes back settings that a function has changed, and locks that would hold up the program.
const UNDO: &str = "ROLLBACK; SELECT pg_advisory_unlock_all()";

pub fn run(link: &mut Link, sql: &str) -> Result<Value, QueryError> {
    let sql = sql.trim_end_matches(|c: char| c == ';' || c.is_whitespace());
    let rows = link.with(|client, _| select(client, sql)).map_err(classify)?;
    let rows = rows.ok_or_else(|| QueryError::Refused(ONLY_READING.into()))?;
    within_row_limit(rows.len()).map_err(QueryError::Refused)?;
    if let Some(Value::Map(fields)) = rows.first() {
        distinct(fields.iter().map(|(name, _)| name.as_str()))?;
    }
    Ok(Value::List(rows))
}

/// None if the statement is no query.
fn select(client: &mut Client, sql: &str) -> Result<Option<Vec<Value>>, Failure> {
    // This runs nothing, and fails unless the text is one whole statement.
    let statement = client.prepare(sql)?;
    let columns = statement.columns();
    if columns.is_empty() {
        return Ok(None);
    }
    // Names may repeat, so columns go by their place.
    let places: Vec<_> = (0..columns.len()).map(|index| format!("c{index}")).collect();
    let cells: Vec<_> = (places.iter().zip(columns))
        .map(|(place, column)| as_json(place, *column.type_() == Type::BYTEA))
        .collect();
    let (cells, places, limit) = (cells.join(", "), places.join(", "), MOST_ROWS + 1);
    let outcome = client.simple_query(&format!(
        "BEGIN READ ONLY; SELECT {cells} FROM ({sql}\n) AS result ({places}) LIMIT {limit}; {UNDO}"
    ));
    let rows = match outcome {
        Ok(messages) => results(messages).nth(1).unwrap_or_default(),
        Err(error) => {
            client.batch_execute(UNDO)?;
            // It parsed alone, so it is something that cannot be a subquery, such as an INSERT.
            let no_query = [SqlState::SYNTAX_ERROR, SqlState::FEATURE_NOT_SUPPORTED];
            let refused = error.code().is_some_and(|code| no_query.contains(code));
            return if refused { Ok(None) } else { Err(error.into()) };
        }
    };
    let objects = rows.iter().map(|row| {
        let names = columns.iter().map(|column| column.name().into());
        Value::Map(names.zip((0..row.len()).map(|index| Json(row.get(index)).value())).collect())
    });
    Ok(Some(objects.collect()))
}

fn classify(failure: Failure) -> QueryError {
    let kind = match &failure {
        Failure::Server(error) if !ends_connection(error) => {
            match error.code().map_or("", SqlState::code) {
                // A table, a column or a schema.
                "42P01" | "42703" | "3F000" => QueryError::Missing,
                // A lock, a deadlock, or trouble with resources, files or the server itself.
                "55P03" | "40P01" => QueryError::Unreadable,
                code if matches!(code.get(..2), Some("53" | "58" | "XX")) => QueryError::Unreadable,
                _ => QueryError::Refused,
            }
        }
        _ => QueryError::Unreadable,
    };
    kind(failure.into())
}
