//! What only Mermaid has: Markdown around it, front matter, and its own comments and styling.

use super::statement::keyword;
use super::{is_end, read_comment, skip_block};
use crate::ModelError;
use crate::import::{Builder, Text};

const HEADERS: [&str; 2] = ["stateDiagram-v2", "stateDiagram"];
const FENCES: [&str; 2] = ["```", "~~~"];

pub(in crate::import) fn is_in_markdown(text: Text) -> bool {
    !fenced_diagrams(text).is_empty()
}

/// The lines of each state diagram in Markdown.
fn fenced_diagrams(text: Text<'_>) -> Vec<Vec<&str>> {
    let mut diagrams = Vec::new();
    let mut lines = text.lines();
    while let Some(opening) = lines.find(|line| FENCES.iter().any(|it| line.starts_with(it))) {
        let language = opening.trim_start_matches(['`', '~']);
        let fence = &opening[..opening.len() - language.len()];
        let block: Vec<_> = lines.by_ref().take_while(|line| !line.starts_with(fence)).collect();
        if language.trim().starts_with("mermaid") && block.iter().any(|line| is_header(line)) {
            diagrams.push(block);
        }
    }
    diagrams
}

fn is_header(line: &str) -> bool {
    line.split([' ', '\t', ';']).next().is_some_and(|word| HEADERS.contains(&word))
}

/// The lines that make up the structure of the diagram.
pub(super) fn lines<'a>(builder: &mut Builder<'a>) -> Result<Vec<&'a str>, ModelError> {
    let text = builder.text;
    let mut diagrams = fenced_diagrams(text).into_iter();
    let mut lines = diagrams.next().unwrap_or_else(|| text.lines().collect()).into_iter();
    if let Some(second) = diagrams.next() {
        return Err(text
            .error(second[0], "this is a second state diagram")
            .hint("keep one in a file"));
    }
    let mut kept = Vec::new();
    let mut begun = false;
    while let Some(line) = lines.next() {
        if let Some(comment) = line.strip_prefix("%%") {
            if comment.starts_with('{') && !comment.contains("}%%") {
                skip_block(builder, line, &mut lines, |line| line.contains("}%%"))?;
            }
            read_comment(builder, comment)?;
        } else if !begun && line == "---" {
            skip_block(builder, line, &mut lines, |line| line == "---")?;
        } else if !begun && is_header(line) {
            begun = true;
            let rest = line.split_once([' ', '\t', ';']).map(|(_, rest)| rest.trim());
            kept.extend(rest.filter(|rest| !rest.is_empty() && !rest.starts_with("%%")));
        } else if !begun {
            return Err(text
                .error(line, "expected `stateDiagram-v2`")
                .hint("only state diagrams are charts"));
        } else if let Some(arrow) = line.split(';').skip(1).find(|part| part.contains("-->")) {
            // Elsewhere a semicolon is taken for part of an action.
            return Err(text.error(arrow.trim(), "this arrow needs a line of its own"));
        } else if !skip_decoration(builder, line, &mut lines)? {
            kept.push(line.split_once("%%").map_or(line, |(code, _)| code.trim_end()));
        }
    }
    Ok(kept)
}

/// Says whether `line` is only for the eye, and if so skips the rest of its block.
fn skip_decoration<'a>(
    builder: &Builder,
    line: &str,
    lines: &mut impl Iterator<Item = &'a str>,
) -> Result<bool, ModelError> {
    if line.starts_with("accTitle") || line.starts_with("accDescr") {
        if line.contains('{') && !line.contains([':', '}']) {
            skip_block(builder, line, lines, |line| line.contains('}'))?;
        }
        return Ok(true);
    }
    match keyword(line).0.as_str() {
        "note" if !line.contains([':', '"']) => {
            skip_block(builder, line, lines, |line| is_end(line, "note"))?;
        }
        "note" | "direction" | "classdef" | "class" | "style" | "click" | "hide" | "scale"
        | "title" => {}
        _ => return Ok(false),
    }
    Ok(true)
}
