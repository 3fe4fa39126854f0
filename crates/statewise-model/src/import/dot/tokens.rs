//! The words of the DOT language.

use crate::ModelError;
use crate::import::text::{Text, decode_entities, split_while};
use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Word,
    Quoted,
    /// Several quoted texts with `+` between them.
    Joined,
    Html,
    Symbol,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    /// Without its quotes or outer angle brackets.
    pub raw: &'a str,
}

impl<'a> Token<'a> {
    /// Whether it is this symbol or keyword.
    pub fn is(self, word: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Symbol) && self.raw.eq_ignore_ascii_case(word)
    }

    /// Its text as if that were written in one piece.
    pub fn content(self) -> Cow<'a, str> {
        if self.kind != Kind::Joined {
            return self.raw.into();
        }
        let (whole, mut content) = (format!("\"{}\"", self.raw), String::new());
        let mut rest = Some(whole.as_str());
        while let Some((quoted, end)) = rest.zip(rest.and_then(closing_quote)) {
            content += &quoted[1..end];
            rest = continuation(Text(&whole), &quoted[end + 1..]);
        }
        content.into()
    }

    /// What `part` of its content stands for.
    pub fn decode(self, part: &str) -> String {
        match self.kind {
            Kind::Html => decode_entities(part, '&'),
            _ if !part.contains('\\') => part.to_owned(),
            _ => [("\\\r\n", ""), ("\\\n", ""), ("\\\"", "\""), (r"\\", r"\")]
                .iter()
                .fold(part.to_owned(), |text, (escape, meaning)| text.replace(escape, meaning)),
        }
    }
}

/// The first token in `rest`, and what follows it.
pub(super) fn next<'a>(text: Text, rest: &'a str) -> Result<(Token<'a>, &'a str), ModelError> {
    let rest = skip_comments(text, rest)?;
    let bare = |kind, (raw, rest)| Ok((Token { kind, raw }, rest));
    let enclosed = |kind, end: Option<usize>| {
        let end = end.ok_or_else(|| text.error(&rest[..1], "this is never closed"))?;
        Ok((Token { kind, raw: &rest[1..end] }, &rest[end + 1..]))
    };
    let in_word = |c: char| {
        c.is_ascii_alphanumeric() || c == '_' || c == '.' || !c.is_ascii() && !c.is_whitespace()
    };
    match rest.as_bytes() {
        [] => bare(Kind::End, (rest, rest)),
        [b'"', ..] => {
            let (mut kind, mut end) = (Kind::Quoted, closing_quote(rest));
            while let Some(more) = end.and_then(|end| continuation(text, &rest[end + 1..])) {
                (kind, end) =
                    (Kind::Joined, closing_quote(more).map(|it| rest.len() - more.len() + it));
            }
            enclosed(kind, end)
        }
        [b'<', ..] => enclosed(Kind::Html, closing_bracket(rest)),
        [b'-', b'>' | b'-', ..] => bare(Kind::Symbol, rest.split_at(2)),
        [b'-', ..] => bare(Kind::Word, rest.split_at(1 + split_while(&rest[1..], in_word).0.len())),
        _ if rest.starts_with(in_word) => bare(Kind::Word, split_while(rest, in_word)),
        _ => bare(Kind::Symbol, rest.split_at(1)),
    }
}

/// What follows the `+` at the start of `rest`, if that is more quoted text.
fn continuation<'a>(text: Text, rest: &'a str) -> Option<&'a str> {
    let after_plus = skip_comments(text, rest).ok()?.strip_prefix('+')?;
    skip_comments(text, after_plus).ok().filter(|more| more.starts_with('"'))
}

fn skip_comments<'a>(text: Text, mut rest: &'a str) -> Result<&'a str, ModelError> {
    loop {
        rest = rest.trim_start();
        rest = match rest.as_bytes() {
            [b'#', ..] | [b'/', b'/', ..] => split_while(rest, |c| c != '\n' && c != '\r').1,
            [b'/', b'*', ..] => match rest[2..].split_once("*/") {
                Some((_, after)) => after,
                None => return Err(text.error(&rest[..2], "this comment is never closed")),
            },
            _ => return Ok(rest),
        };
    }
}

fn closing_quote(quoted: &str) -> Option<usize> {
    let mut escaped = true;
    quoted.bytes().position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    })
}

fn closing_bracket(html: &str) -> Option<usize> {
    let mut depth = 0;
    html.bytes().position(|byte| {
        depth += isize::from(byte == b'<') - isize::from(byte == b'>');
        depth == 0
    })
}
