//! Text cut into lines of a known size. The font is monospaced, so no font file has to be measured.

use super::geometry::Size;
use crate::draw::wording;
use unicode_width::UnicodeWidthChar;

pub const FONT_SIZE: f64 = 12.0;
pub const LINE_HEIGHT: f64 = 15.0;
/// Common monospaced fonts advance by at most 0.602 of their size.
pub const COLUMN_WIDTH: f64 = 0.61 * FONT_SIZE;
const MOST_LINES_OF_AN_ITEM: usize = 3;
/// Sets the later lines of an item apart from the next item.
const INDENT: &str = "  ";

/// How much of a list is shown.
#[derive(Clone, Copy)]
pub struct Room {
    pub columns: usize,
    pub items: usize,
}

#[derive(Default)]
pub struct Text {
    pub lines: Vec<String>,
    /// All of it, one item a line.
    pub full: String,
}

impl Text {
    pub fn new(items: &[String], room: Room) -> Text {
        let items: Vec<String> = items
            .iter()
            .filter(|item| !item.is_empty())
            .map(|item| item.chars().map(wording::visible).collect())
            .collect();
        let shown = if items.len() > room.items { room.items - 1 } else { items.len() };
        let mut lines: Vec<_> =
            items[..shown].iter().flat_map(|item| wrapped(item, room.columns)).collect();
        if shown < items.len() {
            lines.push(format!("… and {} more", items.len() - shown));
        }
        Text { lines, full: items.join("\n") }
    }

    pub fn size(&self) -> Size {
        let widest = self.lines.iter().map(|line| columns(line)).max().unwrap_or(0);
        Size { width: widest as f64 * COLUMN_WIDTH, height: self.lines.len() as f64 * LINE_HEIGHT }
    }
}

fn columns(text: &str) -> usize {
    text.chars().map(|c| c.width().unwrap_or(1)).sum()
}

fn wrapped(item: &str, most_columns: usize) -> Vec<String> {
    let spaced = item.split_whitespace().collect::<Vec<_>>().join(" ");
    let (mut rest, mut lines) = (spaced.as_str(), Vec::new());
    while !rest.is_empty() {
        let indent = if lines.is_empty() { "" } else { INDENT };
        let fitting = fitting(rest, most_columns - indent.len());
        if fitting.len() < rest.len() && lines.len() + 1 == MOST_LINES_OF_AN_ITEM {
            lines.push(format!("{indent}{fitting}…"));
            break;
        }
        let end = if fitting.len() == rest.len() { rest.len() } else { break_in(fitting) };
        lines.push(format!("{indent}{}", rest[..end].trim_end()));
        rest = rest[end..].trim_start();
    }
    lines
}

/// The longest start of `text` that takes at most `most_columns`.
fn fitting(text: &str, most_columns: usize) -> &str {
    let mut used = 0;
    let overflows = |c: char| {
        used += c.width().unwrap_or(1);
        used > most_columns
    };
    &text[..text.find(overflows).unwrap_or(text.len())]
}

/// Where to end `line`: between the parts of a label if it can be, else between words.
fn break_in(line: &str) -> usize {
    let between_parts = [" [", " / ", " → "].iter().filter_map(|start| line.rfind(start)).max();
    let in_name = line.rfind(['_', '.', ',', '(']).map(|offset| offset + 1);
    let breaks = [between_parts, line.rfind(' '), in_name];
    breaks.into_iter().flatten().find(|end| *end > line.len() / 4).unwrap_or(line.len())
}
