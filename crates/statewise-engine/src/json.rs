//! Values to and from JSON text.

use crate::Value;
use nojson::{DisplayJson, JsonFormatter, JsonParseError, JsonValueKind, RawJson, RawJsonValue};
use std::collections::HashSet;
use std::fmt;

impl Value {
    /// Reads JSON. The error gives the line and the column.
    pub fn from_json(text: &str) -> Result<Value, String> {
        let text = text.trim_start_matches('\u{feff}');
        RawJson::parse(text).and_then(|json| read(json.value())).map_err(|error| {
            let problem = match &error {
                JsonParseError::UnexpectedEos { .. } => return "it ends too early".into(),
                JsonParseError::InvalidValue { error, .. } => error.to_string(),
                _ => "unexpected text".into(),
            };
            let (line, column) = error
                .get_line_and_column_numbers(text)
                .map_or((1, 1), |(line, column)| (line.get(), column.get()));
            format!("{problem} at line {line}, column {column}")
        })
    }

    /// JSON on one line, without spaces.
    pub fn to_json(&self) -> String {
        self.layout(0, false)
    }

    /// JSON for people: on one line with an `indent` of 0, and otherwise one value a line.
    pub fn to_spaced_json(&self, indent: usize) -> String {
        self.layout(indent, true)
    }

    fn layout(&self, indent: usize, spaced: bool) -> String {
        let json = nojson::json(|f| {
            f.set_indent_size(indent);
            f.set_spacing(spaced);
            f.value(Written(self))
        });
        json.to_string()
    }

    /// A map of these fields.
    pub fn map<N: Into<String>>(fields: impl IntoIterator<Item = (N, Value)>) -> Value {
        Value::Map(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// The field `name`, if this is a map that has it.
    pub fn get(&self, name: &str) -> Option<&Value> {
        let Value::Map(fields) = self else { return None };
        fields.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }
}

fn read(json: RawJsonValue) -> Result<Value, JsonParseError> {
    let raw = json.as_raw_str();
    Ok(match json.kind() {
        JsonValueKind::Null => Value::Null,
        JsonValueKind::Boolean => Value::Bool(raw == "true"),
        JsonValueKind::Integer | JsonValueKind::Float => {
            let float =
                || raw.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Float);
            raw.parse()
                .ok()
                .map(Value::Int)
                .or_else(float)
                .ok_or_else(|| json.invalid("a number is too large"))?
        }
        JsonValueKind::String => Value::Text(json.to_unquoted_string_str()?.into()),
        JsonValueKind::Array => Value::List(json.to_array()?.map(read).collect::<Result<_, _>>()?),
        JsonValueKind::Object => {
            let field = |(name, value): (RawJsonValue, _)| {
                Ok((name.to_unquoted_string_str()?.into_owned(), read(value)?))
            };
            let mut fields: Vec<_> =
                json.to_object()?.map(field).collect::<Result<_, JsonParseError>>()?;
            // As in JavaScript, the last of two fields with one name counts.
            let mut names = HashSet::new();
            fields.reverse();
            fields.retain(|(name, _)| names.insert(name.clone()));
            fields.reverse();
            Value::Map(fields)
        }
    })
}

struct Written<'a>(&'a Value);

impl DisplayJson for Written<'_> {
    fn fmt(&self, f: &mut JsonFormatter) -> fmt::Result {
        match self.0.plain() {
            Value::Text(text) => f.string(text),
            Value::List(items) => f.array(|f| f.elements(items.iter().map(Written))),
            Value::Map(fields) => {
                f.object(|f| f.members(fields.iter().map(|(name, value)| (name, Written(value)))))
            }
            scalar => write!(f.inner_mut(), "{scalar}"),
        }
    }
}

macro_rules! conversions {
    ($value:ident: $($type:ty => $converted:expr,)+) => {$(
        impl From<$type> for Value {
            fn from($value: $type) -> Value {
                $converted
            }
        }
    )+};
}

conversions! { value:
    bool => Value::Bool(value),
    u64 => Value::Int(value.into()),
    usize => Value::Int(value as i128),
    &str => Value::Text(value.to_owned()),
    &String => Value::Text(value.clone()),
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Value::Text(text)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::Null, T::into)
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Value {
        Value::List(items.into_iter().map(T::into).collect())
    }
}
