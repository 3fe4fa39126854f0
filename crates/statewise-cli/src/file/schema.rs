//! The JSON Schema of a model file, with which editors complete and check one.

use super::keys::{DEFINITIONS, Form, Key};
use super::layout::Layout;
use statewise_engine::Value;

fn of_type(types: &[&str]) -> Vec<(&'static str, Value)> {
    vec![("type", types.iter().copied().collect())]
}

fn property((name, form, meaning): &Key) -> (&'static str, Value) {
    let description = ("description", meaning.trim().into());
    (name.trim_start_matches("r#"), Value::map([description].into_iter().chain(fields(form))))
}

/// A key without a value stands for an empty map.
fn fields(form: &Form) -> Vec<(&'static str, Value)> {
    let schema = |form| Value::map(fields(form));
    let with = |types, more: Vec<_>| [of_type(types), more].concat();
    match form {
        Form::Anything => Vec::new(),
        Form::Scalar => of_type(&["string", "number", "boolean", "null"]),
        Form::Flag => of_type(&["boolean"]),
        Form::Number => with(&["number"], vec![("minimum", Value::Int(0))]),
        Form::Word(words) => vec![("enum", words.iter().copied().collect())],
        Form::Named(name) => vec![(
            "allOf",
            Value::List(vec![Value::map([("$ref", Value::Text(format!("#/definitions/{name}")))])]),
        )],
        Form::Keys(keys) => with(
            &["object", "null"],
            vec![
                ("properties", Value::map(keys.iter().map(property))),
                ("additionalProperties", false.into()),
            ],
        ),
        Form::List(item) => with(&["array"], vec![("items", schema(item))]),
        Form::Map(value) => {
            with(&["object", "null"], vec![("additionalProperties", schema(value))])
        }
        Form::Either(forms) => vec![("anyOf", forms.iter().map(schema).collect())],
    }
}

pub fn schema() -> Value {
    let head = [
        ("$schema", "http://json-schema.org/draft-07/schema#".into()),
        ("title", "A statewise model".into()),
    ];
    let definitions =
        Value::map(DEFINITIONS.iter().map(|(name, form)| (*name, Value::map(fields(form)))));
    Value::map(
        head.into_iter()
            .chain(fields(&Form::Keys(Layout::KEYS)))
            .chain([("definitions", definitions)]),
    )
}
