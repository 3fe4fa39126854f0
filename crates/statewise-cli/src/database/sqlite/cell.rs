//! SQLite's values as ours.

use crate::database::table::Cell;
use rusqlite::types::ValueRef;
use statewise_engine::Value;

impl Cell for ValueRef<'_> {
    fn encode(&self, bytes: &mut Vec<u8>) {
        let (kind, number, tail) = match *self {
            ValueRef::Null => (0, 0, &[][..]),
            ValueRef::Integer(number) => (1, number as u64, &[][..]),
            ValueRef::Real(number) => (2, number.to_bits(), &[][..]),
            ValueRef::Text(text) => (3, text.len() as u64, text),
            ValueRef::Blob(blob) => (4, blob.len() as u64, blob),
        };
        bytes.push(kind);
        bytes.extend_from_slice(&number.to_le_bytes());
        bytes.extend_from_slice(tail);
    }

    fn value(&self) -> Value {
        match *self {
            ValueRef::Null => Value::Null,
            ValueRef::Integer(number) => Value::Int(number.into()),
            ValueRef::Real(number) if number.is_finite() => Value::Float(number),
            // SQLite has no NaN.
            ValueRef::Real(number) => {
                Value::Text(if number > 0.0 { "Infinity" } else { "-Infinity" }.into())
            }
            ValueRef::Text(bytes) => Value::Text(text(bytes)),
            ValueRef::Blob(blob) => {
                let digits = blob.iter().flat_map(|byte| [byte >> 4, byte & 15]);
                Value::Text(digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect())
            }
        }
    }
}

/// Bytes that are not UTF-8 are written as `\xff`, so that different texts stay different.
pub fn text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}
