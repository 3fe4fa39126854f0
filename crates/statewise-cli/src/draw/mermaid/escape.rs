//! Text that Mermaid will not misread. It passes a lexer, Markdown and HTML in turn.

/// Words of the grammar in any case, and names that Mermaid uses itself.
const RESERVED: &str = "accdescr acctitle as class classdef click constructor default end hide href \
                        note root scale state statediagram style";

/// Whether `name` can stand for its state as it is.
pub fn is_id(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !RESERVED.split(' ').any(|word| word == lower)
        // Mermaid calls the markers in a state X_start and X_end.
        && !["_start", "_end", "_", "direction"].iter().any(|suffix| lower.ends_with(suffix))
}

/// `text` for a label or a note. Operators stay as they are where that is safe, to keep it readable.
pub fn text(text: &str) -> String {
    let mut escaped = String::new();
    for (offset, c) in text.char_indices() {
        let (before, after) = (text[..offset].chars().next_back(), &text[offset + c.len_utf8()..]);
        let next = after.chars().next();
        let is_safe = match c {
            ';' | ':' | '#' | '\\' | '`' | '$' | '~' | '{' | '}' => false,
            '%' | '*' => before == Some(' ') && next == Some(' '),
            '<' => matches!(next, Some(' ' | '=')),
            '>' => matches!(before, Some(' ' | '=')),
            '&' => matches!(next, Some(' ' | '&')),
            '_' => [before, next].iter().all(|c| c.is_some_and(char::is_alphanumeric)),
            '[' => before != Some('['),
            '(' => before != Some(']'),
            '-' | '+' => before.is_some(),
            ' ' => before.is_some() && next.is_some(),
            'd' | 'D' => !sets_direction(&text[offset..]),
            _ => !c.is_control() && !c.is_whitespace(),
        };
        if is_safe {
            escaped.push(c);
        } else {
            escaped += &entity(c);
        }
    }
    escaped
}

/// `name` for use between quotes, where it must not be empty.
pub fn name(name: &str) -> String {
    text(if name.is_empty() { " " } else { name }).replace('"', &entity('"'))
}

/// A line with JSON for a comment, which a line break would end and `%%{` make a directive.
pub fn comment(line: &str) -> String {
    let escape = |c: char| match c == '%' || c.is_control() || c.is_whitespace() && c != ' ' {
        true => format!("\\u{:04x}", c as u32),
        false => c.to_string(),
    };
    line.chars().map(escape).collect()
}

fn entity(c: char) -> String {
    format!("#{};", c as u32)
}

/// Mermaid finds `direction LR` anywhere in a line, and even across the end of one.
fn sets_direction(text: &str) -> bool {
    let after = |text: &str, word: &str| {
        let (head, rest) = text.split_at_checked(word.len())?;
        head.eq_ignore_ascii_case(word).then(|| text.len() - rest.trim_start().len())
    };
    after(text, "direction").map(|offset| &text[offset..]).is_some_and(|rest| {
        rest.is_empty() || ["TB", "BT", "LR", "RL"].iter().any(|way| after(rest, way).is_some())
    })
}
