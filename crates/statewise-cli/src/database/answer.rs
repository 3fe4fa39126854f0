//! What a model's query gives: a list of row objects, or an error.

use super::within_row_limit;
use statewise_engine::Value;
use statewise_model::MAX_SAFE;
use std::collections::HashSet;

#[derive(Debug, PartialEq)]
pub enum QueryError {
    /// A table or column does not exist. It may not exist yet, as at reset.
    Missing(String),
    Failed(String),
}

impl QueryError {
    pub(super) fn not_a_query() -> QueryError {
        QueryError::Failed("it must be a single query that only reads".into())
    }
}

pub(super) struct Answer {
    columns: Vec<String>,
    rows: Vec<Value>,
}

impl Answer {
    pub fn new<'a>(columns: impl IntoIterator<Item = &'a str>) -> Result<Answer, QueryError> {
        let (columns, mut seen): (Vec<_>, _) =
            (columns.into_iter().map(String::from).collect(), HashSet::new());
        if let Some(name) = columns.iter().find(|name| !seen.insert(*name)) {
            let cause = format!("two columns are named `{name}`; rename one with AS");
            return Err(QueryError::Failed(cause));
        }
        Ok(Answer { columns, rows: Vec::new() })
    }

    /// Adds the row that has `cell` for the column at each index.
    pub fn push(&mut self, cell: impl FnMut(usize) -> Value) -> Result<(), QueryError> {
        let fields: Vec<_> = self.columns.iter().cloned().zip((0..).map(cell)).collect();
        if let Some((name, _)) = fields.iter().find(|(_, value)| would_be_rounded(value)) {
            return Err(QueryError::Failed(format!(
                "`{name}` has an integer beyond 2^53, which JavaScript cannot hold exactly; \
                 cast it to text in the query"
            )));
        }
        self.rows.push(Value::Map(fields));
        within_row_limit(self.rows.len()).map_err(QueryError::Failed)
    }

    pub fn finish(self) -> Value {
        Value::List(self.rows)
    }
}

fn would_be_rounded(value: &Value) -> bool {
    match value {
        Value::Int(number) => number.unsigned_abs() > MAX_SAFE as u128,
        Value::List(items) => items.iter().any(would_be_rounded),
        Value::Map(fields) => fields.iter().any(|(_, field)| would_be_rounded(field)),
        _ => false,
    }
}
