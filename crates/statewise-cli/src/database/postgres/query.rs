//! A model's query on a PostgreSQL database, which may only read.

use super::cell::{Json, as_json, results};
use super::link::{Failure, Link};
use crate::database::answer::Answer;
use crate::database::table::Cell;
use crate::database::{MOST_ROWS, QueryError};
use postgres::error::{ErrorPosition, SqlState};
use postgres::types::Type;
use postgres::{Client, Column, SimpleQueryRow};
use statewise_engine::Value;

const BEGIN: &str = "BEGIN READ ONLY;";

/// Takes back settings that a function has changed, and locks that would hold up the program.
const UNDO: &str = "; ROLLBACK; SELECT pg_advisory_unlock_all()";

pub fn run(link: &mut Link, sql: &str) -> Result<Value, QueryError> {
    let sql = sql.trim_end_matches(|c: char| c == ';' || c.is_whitespace());
    // This runs nothing, and fails unless the text is one whole statement.
    let statement = link.with(|client, _| Ok(client.prepare(sql)?))?;
    let columns = statement.columns();
    if columns.is_empty() {
        return Err(QueryError::not_a_query());
    }
    let mut answer = Answer::new(columns.iter().map(Column::name))?;
    if let Some(rows) = link.with(|client, _| select_as_json(client, sql, columns))? {
        for row in rows {
            answer.push(|index| Json(row.get(index)).value())?;
        }
    } else if columns.iter().all(|column| [Type::TEXT, Type::JSON].contains(column.type_())) {
        // SHOW and EXPLAIN cannot be subqueries, but what they give needs no conversion.
        for row in link.with(|client, _| Ok(read_only(client, sql)?))? {
            answer.push(|index| match *columns[index].type_() {
                Type::JSON => Json(row.get(index)).value(),
                _ => row.get(index).into(),
            })?;
        }
    } else {
        return Err(QueryError::not_a_query());
    }
    Ok(answer.finish())
}

/// None if `sql`, which is one statement, cannot be a subquery.
fn select_as_json(
    client: &mut Client,
    sql: &str,
    columns: &[Column],
) -> Result<Option<Vec<SimpleQueryRow>>, Failure> {
    let places: Vec<_> = (0..columns.len()).map(|index| format!("c{index}")).collect();
    let cells: Vec<_> = (places.iter().zip(columns))
        .map(|(place, column)| as_json(place, *column.type_() == Type::BYTEA))
        .collect();
    let start = format!("SELECT {} FROM (", cells.join(", "));
    let whole =
        format!("{start}{sql}\n) AS result ({}) LIMIT {}", places.join(", "), MOST_ROWS + 1);
    let error = match read_only(client, &whole) {
        Ok(rows) => return Ok(Some(rows)),
        Err(error) => error,
    };
    if !matches!(error.code(), Some(&SqlState::SYNTAX_ERROR | &SqlState::FEATURE_NOT_SUPPORTED)) {
        return Err(error.into());
    }
    // Where comments follow the statement's semicolon, the server points at it.
    let culprit = match error.as_db_error().and_then(|error| error.position()) {
        Some(ErrorPosition::Original(number)) => (*number as usize)
            .checked_sub(BEGIN.len() + start.len() + 1)
            .and_then(|index| sql.char_indices().nth(index)),
        _ => None,
    };
    match culprit {
        Some((end, ';')) => select_as_json(client, &sql[..end], columns),
        _ => Ok(None),
    }
}

fn read_only(client: &mut Client, sql: &str) -> Result<Vec<SimpleQueryRow>, postgres::Error> {
    match client.simple_query(&format!("{BEGIN}{sql}\n{UNDO}")) {
        Ok(messages) => Ok(results(messages).nth(1).unwrap_or_default()),
        Err(error) => client.batch_execute(UNDO).and(Err(error)),
    }
}

impl From<Failure> for QueryError {
    fn from(failure: Failure) -> QueryError {
        match failure.code() {
            Some(
                &SqlState::UNDEFINED_TABLE
                | &SqlState::UNDEFINED_COLUMN
                | &SqlState::INVALID_SCHEMA_NAME,
            ) => QueryError::Missing(failure.into()),
            _ => QueryError::Failed(failure.into()),
        }
    }
}
