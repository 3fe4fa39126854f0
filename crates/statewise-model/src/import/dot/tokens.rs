//! The words of the DOT language.

use crate::ModelError;
use crate::import::text::{Text, decode_entities, split_while};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Word,
    Quoted,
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

impl Token<'_> {
    /// Whether it is this symbol or keyword.
    pub fn is(self, word: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Symbol) && self.raw.eq_ignore_ascii_case(word)
    }

    /// What `part` of it stands for.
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
        [b'"', ..] => enclosed(Kind::Quoted, closing_quote(rest)),
        [b'<', ..] => enclosed(Kind::Html, closing_bracket(rest)),
        [b'-', b'>' | b'-', ..] => bare(Kind::Symbol, rest.split_at(2)),
        [b'-', ..] => bare(Kind::Word, rest.split_at(1 + split_while(&rest[1..], in_word).0.len())),
        _ if rest.starts_with(in_word) => bare(Kind::Word, split_while(rest, in_word)),
        _ => bare(Kind::Symbol, rest.split_at(1)),
    }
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
