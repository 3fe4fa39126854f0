//! PostgreSQL's values as ours. The server writes each as JSON, since it knows every type.

use crate::database::table::Cell;
use postgres::{SimpleQueryMessage, SimpleQueryRow};
use statewise_engine::Value;

/// None is SQL's null.
pub struct Json<'a>(pub Option<&'a str>);

/// The SQL that yields `column` as a `Json`.
pub fn as_json(column: &str, is_bytea: bool) -> String {
    if is_bytea {
        format!("to_json(encode({column}, 'hex'))")
    } else {
        format!("to_json({column})")
    }
}

/// The rows of each statement.
pub fn results(messages: Vec<SimpleQueryMessage>) -> impl Iterator<Item = Vec<SimpleQueryRow>> {
    let mut rows = Vec::new();
    messages.into_iter().filter_map(move |message| match message {
        SimpleQueryMessage::CommandComplete(_) => Some(std::mem::take(&mut rows)),
        SimpleQueryMessage::Row(row) => {
            rows.push(row);
            None
        }
        _ => None,
    })
}

impl Cell for Json<'_> {
    fn encode(&self, bytes: &mut Vec<u8>) {
        // JSON is never empty, and holds no zero byte.
        bytes.extend_from_slice(self.0.unwrap_or_default().as_bytes());
        bytes.push(0);
    }

    fn value(&self) -> Value {
        let parse = |json| Value::from_json(json).unwrap_or_else(|_| Value::Text(json.into()));
        self.0.map_or(Value::Null, parse)
    }
}
