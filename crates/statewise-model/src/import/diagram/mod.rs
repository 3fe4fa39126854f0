//! Mermaid's and PlantUML's state diagrams.
//!
//! `mermaid` and `plantuml` each strip what is peculiar to them, and the rest is shared: `statement`
//! parses a line, `outline` nests the states, and `arrows` and `descriptions` give them behaviour.

mod arrows;
mod descriptions;
mod label;
mod mermaid;
mod outline;
mod plantuml;
mod statement;

use super::Builder;
use crate::{ModelError, StateKind};
pub(super) use mermaid::is_in_markdown;
use statewise_engine::Value;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Mermaid,
    PlantUml,
}

pub(super) fn read(builder: &mut Builder, dialect: Dialect) -> Result<(), ModelError> {
    let lines = match dialect {
        Dialect::Mermaid => mermaid::lines(builder),
        Dialect::PlantUml => plantuml::lines(builder),
    }?;
    let diagram = outline::read(builder, dialect, &lines)?;
    for (state, description) in diagram.descriptions {
        descriptions::add(builder, dialect, state, description);
    }
    arrows::add(builder, dialect, diagram.arrows);
    // `[else]` comes last wherever it is written, and so does an unguarded way out of a choice.
    let chart = &mut builder.chart;
    chart.transitions.sort_by_key(|transition| {
        let from_choice = chart.states[transition.source].kind == StateKind::Choice;
        let last = label::is_else(&transition.when) || from_choice && transition.when.is_none();
        (last, transition.place.start)
    });
    for transition in chart.transitions.iter_mut().filter(|it| label::is_else(&it.when)) {
        transition.when = None;
    }
    Ok(())
}

/// Declares a variable, if `comment` is of the form `var size = 0`.
fn read_comment(builder: &mut Builder, comment: &str) -> Result<(), ModelError> {
    let Some((left, json)) = comment.split_once('=') else { return Ok(()) };
    let ["var", name] = left.split_whitespace().collect::<Vec<_>>()[..] else { return Ok(()) };
    let (text, json) = (builder.text, json.trim().trim_end_matches(';'));
    let value = Value::from_json(json).map_err(|_| {
        text.error(json, format!("the first value of `{name}` is not JSON"))
            .hint(r#"write a value such as 0, false, "text" or []"#)
    })?;
    builder.declare(text.name(name), text.locate(json, value))
}

/// Skips the rest of the block that `opening` began, up to the line that `ends` it.
fn skip_block<'a>(
    builder: &Builder,
    opening: &str,
    lines: &mut impl Iterator<Item = &'a str>,
    mut ends: impl FnMut(&str) -> bool,
) -> Result<(), ModelError> {
    let unclosed = || builder.text.error(opening, "this is never closed");
    lines.find(|line| ends(line)).map(drop).ok_or_else(unclosed)
}

/// Whether `line` is `end` and then `keyword`, however it is spaced.
fn is_end(line: &str, keyword: &str) -> bool {
    line.to_lowercase().strip_prefix("end").is_some_and(|rest| rest.trim() == keyword)
}

/// A name for the state that plays `role` in `parent`, and has none in the diagram.
fn name_within(builder: &Builder, parent: usize, role: &str) -> String {
    match builder.chart.name(parent) {
        "" => role.to_owned(),
        parent => format!("{parent}_{role}"),
    }
}
