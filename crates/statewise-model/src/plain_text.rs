//! The argument kind `text`.

use statewise_engine::{Language, Rng};

/// Text that cannot name a file elsewhere or become a flag, even for a program that splits it
/// into words: no slash, tilde or control character, and no word that is empty or starts with `-` or `.`.
#[derive(Debug)]
pub(crate) struct PlainText;

/// Even in four-byte characters, this is a name that file systems accept.
const LONGEST: usize = 60;

const AWKWARD: &[char] = &[
    ' ', ' ', 'A', 'Z', '0', '1', '-', '.', '_', ',', ':', '=', '"', '\'', '%', '#', '$', '&', '*',
    ';', '<', '(', '[', 'é', 'ß', '中', '😀',
];

impl Language for PlainText {
    fn draw(&self, rng: &mut Rng, size: usize) -> String {
        let (length, awkward) = (1 + rng.below(size.clamp(1, LONGEST)), rng.one_in(3));
        let mut text = String::new();
        for index in 0..length {
            let letter = char::from(b'a' + rng.below(if size < 4 { 3 } else { 26 }) as u8);
            let c = if awkward && rng.one_in(2) { *rng.choose(AWKWARD) } else { letter };
            let starts_word = text.is_empty() || text.ends_with(' ');
            let unsafe_here = starts_word && " -.".contains(c) || c == ' ' && index + 1 == length;
            text.push(if unsafe_here { letter } else { c });
        }
        text
    }

    fn contains(&self, text: &str) -> bool {
        !text.contains(|c: char| c.is_control() || "/\\~".contains(c))
            && text.split(' ').all(|word| !word.is_empty() && !word.starts_with(['-', '.']))
    }

    fn allows(&self, _: &str) -> bool {
        true
    }

    fn simplest(&self) -> String {
        "a".into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_drawn_text_is_plain() {
        let mut rng = Rng::new(1, 0);
        for round in 0..20_000 {
            let text = PlainText.draw(&mut rng, 1 + round % 9);
            assert!(PlainText.contains(&text), "{text:?}");
        }
    }

    #[test]
    fn paths_and_flags_are_not_plain() {
        for text in ["", ".", "..", "a/b", "-rf", "~", "a ..", "a -x", "a\nb", " a"] {
            assert!(!PlainText.contains(text), "{text:?}");
        }
    }
}
