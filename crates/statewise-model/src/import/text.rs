//! The imported text. Readers pass slices of it around, and a slice's address gives its place.

use crate::{Located, ModelError, Name, Place};

/// The whole text. Every `part` must be a slice of it.
#[derive(Clone, Copy)]
pub(super) struct Text<'a>(pub &'a str);

impl<'a> Text<'a> {
    /// The text after any byte order mark.
    pub fn body(self) -> &'a str {
        self.0.trim_start_matches('\u{feff}')
    }

    pub fn place(self, part: &str) -> Place {
        let start = part.as_ptr() as usize - self.0.as_ptr() as usize;
        start..start + part.len()
    }

    pub fn locate<T>(self, part: &str, value: T) -> Located<T> {
        Located { value, place: self.place(part) }
    }

    pub fn name(self, part: &str) -> Name {
        self.locate(part, part.to_owned())
    }

    pub fn error(self, part: &str, message: impl Into<String>) -> ModelError {
        ModelError::new(&self.place(part), message)
    }

    /// The lines that are not blank, trimmed.
    pub fn lines(self) -> impl Iterator<Item = &'a str> {
        self.body().split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty())
    }
}

/// The longest start of `text` whose characters all `belong`, and the rest.
pub(super) fn split_while(text: &str, belong: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !belong(c)).unwrap_or(text.len()))
}

/// Replaces entities, which begin with `marker`: `&lt;` and `&#60;`, or Mermaid's `#lt;` and `#60;`.
pub(super) fn decode_entities(text: &str, marker: char) -> String {
    let mut pieces = text.split(marker);
    let mut decoded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest)));
        let (first, rest) = known.unwrap_or((marker, piece));
        decoded.push(first);
        decoded.push_str(rest);
    }
    decoded
}

fn entity(name: &str) -> Option<char> {
    let number = name.trim_start_matches('#');
    match name {
        "lt" => Some('<'),
        "gt" => Some('>'),
        "amp" => Some('&'),
        "quot" => Some('"'),
        "apos" => Some('\''),
        "nbsp" => Some(' '),
        "colon" => Some(':'),
        "semi" => Some(';'),
        _ => char::from_u32(match number.strip_prefix('x') {
            Some(digits) => u32::from_str_radix(digits, 16).ok()?,
            None => number.parse().ok()?,
        }),
    }
}
