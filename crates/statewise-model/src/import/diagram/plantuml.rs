//! What only PlantUML has: its frame, its preprocessor, and its own comments and styling.

use super::statement::keyword;
use super::{is_end, read_comment, skip_block};
use crate::ModelError;
use crate::import::Builder;

/// The lines that make up the structure of the diagram.
pub(super) fn lines<'a>(builder: &mut Builder<'a>) -> Result<Vec<&'a str>, ModelError> {
    let text = builder.text;
    let mut starts = text.lines().enumerate().filter(|(_, line)| line.starts_with("@startuml"));
    let start = starts.next();
    if let Some((_, second)) = starts.next() {
        return Err(text.error(second, "this is a second diagram").hint("keep one in a file"));
    }
    let mut lines = text.lines().skip(start.map_or(0, |(index, _)| index + 1));
    let mut kept = Vec::new();
    while let Some(line) = lines.next() {
        let line = strip_block_comment(builder, line, &mut lines)?;
        if line.starts_with("@enduml") {
            return Ok(kept);
        } else if let Some(comment) = line.strip_prefix('\'') {
            read_comment(builder, comment)?;
        } else if !line.is_empty() && !skip_decoration(builder, line, &mut lines)? {
            kept.push(line);
        }
    }
    match start {
        Some((_, line)) => Err(text.error(line, "this is never closed by `@enduml`")),
        None => Ok(kept),
    }
}

/// `line` without a comment at its start, which may end on a later line, or one at its end.
fn strip_block_comment<'a>(
    builder: &Builder,
    mut line: &'a str,
    lines: &mut impl Iterator<Item = &'a str>,
) -> Result<&'a str, ModelError> {
    if let Some(comment) = line.strip_prefix("/'") {
        let end = std::iter::once(comment).chain(lines).find_map(|line| line.split_once("'/"));
        line = end.ok_or_else(|| builder.text.error(line, "this comment is never closed"))?.1;
    }
    let commented = line.strip_suffix("'/").and_then(|line| line.rsplit_once("/'"));
    Ok(commented.map_or(line, |(code, _)| code).trim())
}

/// Says whether `line` holds no structure, and if so skips the rest of its block.
fn skip_decoration<'a>(
    builder: &mut Builder,
    line: &str,
    lines: &mut impl Iterator<Item = &'a str>,
) -> Result<bool, ModelError> {
    let (word, rest) = keyword(line);
    let opens_block = match word.as_str() {
        "note" => !rest.contains([':', '"']),
        "title" | "header" | "footer" => rest.is_empty(),
        "legend" => ["top", "bottom", "left", "right", "center", ""]
            .contains(&rest.split_whitespace().next().unwrap_or_default()),
        _ => false,
    };
    match word.as_str() {
        _ if opens_block => skip_block(builder, line, lines, |line| is_end(line, &word))?,
        "skinparam" if rest.ends_with('{') => skip_block(builder, line, lines, |line| line == "}")?,
        _ if line == "<style>" => skip_block(builder, line, lines, |line| line == "</style>")?,
        "note" | "title" | "header" | "footer" | "legend" | "caption" | "mainframe"
        | "skinparam" | "skin" | "hide" | "show" | "scale" | "!theme" | "!pragma" => {}
        "left" | "top" if rest.ends_with(" direction") => {}
        // A dotted line ties a note to a state.
        _ if rest.starts_with("..") && !rest.contains(['<', '>']) => {}
        _ if line.starts_with('!') => {
            let hint = "write out what it stands for, which `plantuml -preproc` does";
            builder.refuse(&builder.text.place(line), "the preprocessor cannot be run", hint);
        }
        _ => return Ok(false),
    }
    Ok(true)
}
