//! Values to and from JSON.

use crate::Value;
use serde_json::{Number, Value as Json};

impl From<&Json> for Value {
    fn from(json: &Json) -> Value {
        match json {
            Json::Null => Value::Null,
            Json::Bool(flag) => Value::Bool(*flag),
            Json::Number(number) => match number.as_i128() {
                Some(whole) => Value::Int(whole),
                None => number.as_f64().map_or(Value::Null, Value::Float),
            },
            Json::String(text) => Value::Text(text.clone()),
            Json::Array(items) => Value::List(items.iter().map(Value::from).collect()),
            Json::Object(fields) => Value::Map(
                fields.iter().map(|(name, value)| (name.clone(), value.into())).collect(),
            ),
        }
    }
}

impl From<&Value> for Json {
    /// A whole number past 64 bits becomes its digits as text.
    fn from(value: &Value) -> Json {
        match value {
            Value::Null => Json::Null,
            Value::Bool(flag) => Json::Bool(*flag),
            Value::Int(number) => {
                Number::from_i128(*number).map_or_else(|| number.to_string().into(), Json::Number)
            }
            Value::Float(number) => (*number).into(),
            Value::Text(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(Json::from).collect(),
            Value::Map(fields) => {
                fields.iter().map(|(name, value)| (name.clone(), Json::from(value))).collect()
            }
            Value::Pick(pick) => (&pick.value).into(),
        }
    }
}
