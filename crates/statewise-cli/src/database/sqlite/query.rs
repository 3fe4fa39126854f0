//! A model's query on an SQLite database, which may only read.

use super::{Failure, describe, limit_time};
use crate::database::table::Cell;
use crate::database::{ONLY_READING, QueryError, distinct, within_row_limit};
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::{Connection, ErrorCode};
use statewise_engine::Value;

/// The argument of these says what to look at. That of any other pragma sets something.
const ASKING_PRAGMAS: [&str; 10] = [
    "foreign_key_check",
    "foreign_key_list",
    "index_info",
    "index_list",
    "index_xinfo",
    "integrity_check",
    "quick_check",
    "table_info",
    "table_list",
    "table_xinfo",
];

/// Stops pragmas that set, since they act as soon as they are prepared, some on the whole process.
pub fn guarded(mut connection: Connection) -> Result<Connection, Failure> {
    // A file that is no database must not pass for a mistake in the query.
    connection.prepare("SELECT 1 FROM sqlite_schema")?;
    connection.authorizer(Some(|context: AuthContext| match context.action {
        AuthAction::Pragma { pragma_name, pragma_value: Some(_) }
            if !ASKING_PRAGMAS.iter().any(|name| name.eq_ignore_ascii_case(pragma_name)) =>
        {
            Authorization::Deny
        }
        _ => Authorization::Allow,
    }))?;
    Ok(connection)
}

pub fn run(connection: &mut Connection, sql: &str) -> Result<Value, QueryError> {
    limit_time(connection)?;
    let mut statement = connection.prepare(sql)?;
    // ATTACH and BEGIN count as read-only, but have no columns.
    if !statement.readonly() || statement.column_count() == 0 {
        return Err(QueryError::Refused(ONLY_READING.into()));
    }
    let names: Vec<_> = statement.column_names().map(String::from).collect();
    distinct(names.iter().map(String::as_str))?;
    let (mut rows, mut objects) = (statement.query([])?, Vec::new());
    while let Some(row) = rows.next()? {
        let values = (0..names.len()).map(|index| row.get_ref_unwrap(index).value());
        objects.push(Value::Map(names.iter().cloned().zip(values).collect()));
        within_row_limit(objects.len()).map_err(QueryError::Refused)?;
    }
    Ok(Value::List(objects))
}

impl From<rusqlite::Error> for QueryError {
    fn from(error: rusqlite::Error) -> QueryError {
        let message = describe(&error);
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Unreadable(message),
            Some(ErrorCode::AuthorizationForStatementDenied) => Self::Refused(ONLY_READING.into()),
            _ if matches!(error, rusqlite::Error::MultipleStatement | rusqlite::Error::Empty) => {
                Self::Refused(ONLY_READING.into())
            }
            _ if message.starts_with("no such table") || message.starts_with("no such column") => {
                Self::Missing(message)
            }
            _ => Self::Refused(message),
        }
    }
}
