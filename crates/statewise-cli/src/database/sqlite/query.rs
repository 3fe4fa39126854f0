//! A model's query on an SQLite database, which may only read.

use super::{Failure, Image, describe, limit_time, maths};
use crate::database::QueryError;
use crate::database::answer::Answer;
use crate::database::table::Cell;
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_DQS_DML as DOUBLE_QUOTED_TEXT;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::{Connection, ErrorCode, Statement};
use statewise_engine::Value;

/// The argument of these says what to look at.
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

/// Without an argument these read the file. The rest would describe our connection, and not the
/// program's. FTS5 asks for `data_version`.
const STORED_PRAGMAS: [&str; 9] = [
    "application_id",
    "auto_vacuum",
    "data_version",
    "encoding",
    "freelist_count",
    "page_count",
    "page_size",
    "schema_version",
    "user_version",
];

/// Readies it for queries. Other pragmas are stopped, since they act as soon as they are prepared, some on the whole process.
pub fn guarded(mut connection: Connection) -> Result<Connection, Failure> {
    maths::add_to(&connection)?;
    connection.authorizer(Some(|context: AuthContext| match context.action {
        AuthAction::Pragma { pragma_name, pragma_value } => {
            let is_among = |names: &[&str]| names.contains(&&*pragma_name.to_lowercase());
            let reads =
                is_among(&ASKING_PRAGMAS) || pragma_value.is_none() && is_among(&STORED_PRAGMAS);
            if reads { Authorization::Allow } else { Authorization::Deny }
        }
        _ => Authorization::Allow,
    }))?;
    Ok(connection)
}

/// The answer to `PRAGMA journal_mode`, if `sql` is that. Our copy would say `memory`.
pub fn journal_mode(image: &Image, sql: &str) -> Option<Value> {
    let sql = sql.to_lowercase().replace("main.", "");
    let words = sql.split([' ', '\n', ';']).filter(|word| !word.is_empty());
    let mode = if image.is_in_wal_mode() { "wal" } else { "delete" };
    words
        .eq(["pragma", "journal_mode"])
        .then(|| Value::List(vec![Value::map([("journal_mode", mode.into())])]))
}

pub fn run(connection: &mut Connection, sql: &str) -> Result<Value, QueryError> {
    limit_time(connection)?;
    let mut statement = prepare(connection, sql)?;
    // ATTACH and BEGIN count as read-only, but have no columns.
    if !statement.readonly() || statement.column_count() == 0 {
        return Err(QueryError::not_a_query());
    }
    let mut answer = Answer::new(statement.column_names())?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        answer.push(|index| row.get_ref_unwrap(index).value())?;
    }
    Ok(answer.finish())
}

/// By default SQLite takes a mistyped "name" for text. Only the program's views may rely on that.
fn prepare<'a>(connection: &'a Connection, sql: &str) -> rusqlite::Result<Statement<'a>> {
    connection.set_db_config(DOUBLE_QUOTED_TEXT, false)?;
    match connection.prepare(sql) {
        // Unlike `SqlInputError`, this has no place in the query itself.
        Err(rusqlite::Error::SqliteFailure(..)) => {
            connection.set_db_config(DOUBLE_QUOTED_TEXT, true)?;
            connection.prepare(sql)
        }
        prepared => prepared,
    }
}

impl From<rusqlite::Error> for QueryError {
    fn from(error: rusqlite::Error) -> QueryError {
        let message = describe(&error);
        match error {
            rusqlite::Error::MultipleStatement | rusqlite::Error::Empty => Self::not_a_query(),
            _ if error.sqlite_error_code() == Some(ErrorCode::AuthorizationForStatementDenied) => {
                Self::Failed("a pragma may only read what is stored in the database's file".into())
            }
            // These have the same code as any other mistake.
            _ if message.starts_with("no such table") || message.starts_with("no such column") => {
                Self::Missing(message)
            }
            _ => Self::Failed(message),
        }
    }
}
