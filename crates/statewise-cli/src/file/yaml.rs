//! Parses YAML, and words the parser's errors for someone who writes a model.

use super::layout::Layout;
use serde_saphyr::granit_parser::ErrorKind;
use serde_saphyr::{Error, ExternalMessageSource, Location, Options};
use statewise_model::{ModelError, Place, suggest};

pub fn place(location: &Location) -> Place {
    let span = location.span();
    let start = span.byte_offset().unwrap_or(0) as usize;
    start..start + span.byte_len().unwrap_or(0) as usize
}

pub fn unknown_key(place: &Place, key: &str, known: &[&str]) -> ModelError {
    let split = key.contains([' ', ')', ']', '\'', '"']).then(|| {
        "inside { }, a comma ends a value: put an expression that has one in quotes".to_owned()
    });
    let hint = split
        .or_else(|| suggest(key, known.iter().copied()))
        .unwrap_or_else(|| format!("the keys here are `{}`", known.join("`, `")));
    ModelError::new(place, format!("unknown key `{key}`")).hint(hint)
}

pub fn parse(text: &str) -> Result<Layout, ModelError> {
    let mut options = Options::default();
    options.strict_booleans = true;
    options.with_snippet = false;
    options.leading_zero_numbers_as_strings = true;
    options.allow_numeric_underscores = false;
    let layout: Option<Layout> = serde_saphyr::from_str_with_options(text, options)
        .map_err(|error| explain(text, &error))?;
    Ok(layout.unwrap_or_default())
}

fn explain(text: &str, error: &Error) -> ModelError {
    let location = error.location();
    let place = location.map_or(0..0, |location| match location.span().byte_offset() {
        Some(_) => place(&location),
        None => {
            let start = text
                .char_indices()
                .nth(location.span().offset() as usize)
                .map_or(text.len(), |(start, _)| start);
            start..start + 1
        }
    });
    let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
    let message = message.split(" at line ").next().unwrap_or_default();
    match error.original_error() {
        Error::SerdeUnknownField { field, expected, .. } => unknown_key(&place, field, expected),
        Error::DuplicateMappingKey { key: Some(key), .. } => {
            ModelError::new(&place, format!("`{key}` is given twice"))
        }
        Error::Eof { .. } => ModelError::new(&place, "the model is empty")
            .hint("`statewise init` writes one to start from"),
        Error::Unexpected { expected: "mapping start", .. } => {
            ModelError::new(&place, "a map of keys and values belongs here")
        }
        cause if is_past_a_limit(cause) => {
            ModelError::new(&place, format!("the model is past a limit: {message}"))
        }
        _ => {
            let hint = "indent with spaces, and put a value in quotes if it holds `: `, starts with a quote or a sign, or stands inside { } or [ ]";
            ModelError::new(&place, format!("this is not valid YAML: {message}")).hint(hint)
        }
    }
}

fn is_past_a_limit(error: &Error) -> bool {
    match error {
        Error::Budget { .. }
        | Error::AliasReplayLimitExceeded { .. }
        | Error::AliasExpansionLimitExceeded { .. }
        | Error::AliasReplayStackDepthExceeded { .. } => true,
        Error::ExternalMessage { source, .. } => match &**source {
            ExternalMessageSource::Parser(cause) => {
                *cause.kind() == ErrorKind::RecursionLimitExceeded
            }
            _ => false,
        },
        _ => false,
    }
}
