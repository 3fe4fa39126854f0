//! Places in a model's text, and errors that point at them.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use std::ops::Range;

/// A range of bytes in the model's text.
pub type Place = Range<usize>;

/// The place of what was given on the command line, in place of part of the model.
pub const COMMAND_LINE: Place = usize::MAX..usize::MAX;

/// The place of what is not written in the model.
pub const NOWHERE: Place = usize::MAX - 1..usize::MAX - 1;

/// Drawing a place costs far more than its bytes do, so only the start of a huge one is drawn.
const LONGEST_SPAN: usize = 10_000;

/// Something written in the model, and where.
#[derive(Clone, Debug, PartialEq)]
pub struct Located<T> {
    /// What is written.
    pub value: T,
    /// Where it is written.
    pub place: Place,
}

/// `value`, which is not written in the model.
pub(crate) fn unplaced<T>(value: T) -> Located<T> {
    Located { value, place: NOWHERE }
}

/// JavaScript in the model.
pub type Expr = Located<String>;

/// A name that the model declares.
pub type Name = Located<String>;

/// A model's text, and what to call it.
#[derive(Clone, Debug)]
pub struct Source {
    /// The path as the user gave it.
    pub name: String,
    /// The text.
    pub text: String,
    /// The file that it takes its chart from. Places there begin past the end of this text.
    pub linked: Option<Box<Source>>,
}

/// A mistake in the model.
#[derive(Clone, Debug)]
pub struct ModelError {
    message: String,
    place: Place,
    /// The word within the place that is at fault.
    focus: Option<String>,
    hints: Vec<String>,
}

impl ModelError {
    /// The mistake `message` at `place`.
    pub fn new(place: &Place, message: impl Into<String>) -> ModelError {
        ModelError { message: message.into(), place: place.clone(), focus: None, hints: Vec::new() }
    }

    /// Adds advice.
    pub fn hint(self, hint: impl Into<String>) -> ModelError {
        self.hints(Some(hint.into()))
    }

    /// Adds any advice there is.
    pub fn hints(mut self, hints: impl IntoIterator<Item = String>) -> ModelError {
        self.hints.extend(hints);
        self
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn place(&self) -> &Place {
        &self.place
    }

    /// With its place moved by `offset`, for an error in a text that has been linked to a model's.
    pub fn shifted(self, offset: usize) -> ModelError {
        ModelError { place: self.place.start + offset..self.place.end + offset, ..self }
    }

    pub(crate) fn focus(self, word: &str) -> ModelError {
        ModelError { focus: Some(word.to_owned()), ..self }
    }
}

impl Source {
    /// A text, and what to call it.
    pub fn new(name: String, text: String) -> Source {
        Source { name, text, linked: None }
    }

    /// Links `other`, and returns how far its places must be moved.
    pub fn link(&mut self, other: Source) -> usize {
        self.linked = Some(Box::new(other));
        self.text.len() + 1
    }

    /// The source that `error` points into, and the error as a place there.
    fn resolve(&self, error: &ModelError) -> (&Source, ModelError) {
        match (&self.linked, error.place.start.checked_sub(self.text.len() + 1)) {
            (Some(linked), Some(start)) if error.place.start < NOWHERE.start => {
                (linked, ModelError { place: start..start + error.place.len(), ..error.clone() })
            }
            _ => (self, error.clone()),
        }
    }

    /// The file and the line that `error` points at, if it points at any.
    pub fn locate(&self, error: &ModelError) -> Option<(&str, usize)> {
        let (source, error) = self.resolve(error);
        let before = source.text.as_bytes().get(..error.place.start)?;
        Some((&source.name, 1 + before.iter().filter(|byte| **byte == b'\n').count()))
    }

    /// The error with its file, its line and the text there.
    pub fn render(&self, error: &ModelError) -> String {
        let (source, error) = self.resolve(error);
        match &error.place {
            place if *place == COMMAND_LINE => format!("on the command line, {}", error.message),
            place if *place == NOWHERE => error
                .hints
                .iter()
                .fold(error.message.clone(), |text, hint| format!("{text}\n  = help: {hint}")),
            _ => source.excerpt(&error),
        }
    }

    fn excerpt(&self, error: &ModelError) -> String {
        let boundary = |offset: usize| {
            let offset = offset.min(self.text.len());
            (0..=offset).rev().find(|offset| self.text.is_char_boundary(*offset)).unwrap_or(0)
        };
        let start = boundary(error.place.start);
        let mut place =
            start..start + self.text[start..boundary(error.place.end).max(start)].trim_end().len();
        let focused = words(&self.text[place.clone()])
            .find(|(_, word)| Some(*word) == error.focus.as_deref());
        if let Some((offset, word)) = focused {
            place = start + offset..start + offset + word.len();
        }
        place.end = boundary(place.end.min(place.start + LONGEST_SPAN));
        let line = self.text[..place.start].rfind('\n').map_or(0, |end| end + 1);
        let has_odd_space =
            self.text[line..].lines().next().is_some_and(|line| line.contains('\u{a0}'));
        let snippet = Snippet::source(&self.text[..boundary(place.end + LONGEST_SPAN)])
            .path(&self.name)
            .annotation(AnnotationKind::Primary.span(place));
        let report = Level::ERROR.no_name().primary_title(&error.message).element(snippet);
        let odd_space = has_odd_space
            .then_some("this line has a no-break space, which does not count as a space");
        let hints = error.hints.iter().map(String::as_str).chain(odd_space);
        let hints = hints.map(|hint| Level::HELP.message(hint));
        Renderer::plain().render(&[report.elements(hints)])
    }
}

/// Each run of letters, digits and underscores in `text`, with its offset.
pub(crate) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words =
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    words.map(move |word| (word.as_ptr() as usize - text.as_ptr() as usize, word))
}

/// Whether `name` stands in `text` as a word.
pub(crate) fn mentions(text: &str, name: &str) -> bool {
    words(text).any(|(_, word)| word == name)
}

/// The question "did you mean", if one of `known` is close to `word`.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let distance =
        |name: &str| strsim::damerau_levenshtein(&word.to_lowercase(), &name.to_lowercase());
    let (distance, name) = known
        .into_iter()
        .map(|name| (distance(name), name))
        .min_by_key(|(distance, _)| *distance)?;
    let length = word.chars().count();
    let close = distance <= length.div_ceil(3) && distance < length
        || name.len() > 2 && word.starts_with(name);
    close.then(|| format!("did you mean `{name}`?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_start_of_a_huge_place_is_drawn() {
        let source = Source::new("big".into(), "é\n".repeat(1_000_000) + "end");
        let report = source.render(&ModelError::new(&(3..source.text.len()), "too much"));
        assert!(report.contains("big:2:1") && !report.contains("end"), "{report}");
    }
}
