//! A chart in Graphviz's DOT language.

mod clusters;
mod mealy;

use super::wording;
use statewise_model::Chart;

/// The text of a DOT file. A Mealy machine has the form that learning tools read and write.
pub fn dot(chart: &Chart) -> String {
    let lines = mealy::lines(chart).unwrap_or_else(|| clusters::lines(chart));
    let body: String = lines.iter().map(|line| format!("    {line}\n")).collect();
    format!("digraph chart {{\n{body}}}\n")
}

fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for (offset, c) in text.char_indices() {
        match wording::visible(c) {
            '\n' => quoted += "\\n",
            '"' | '\\' => quoted.extend(['\\', c]),
            '&' if starts_entity(&text[offset + 1..]) => quoted += "&amp;",
            c => quoted.push(c),
        }
    }
    quoted + "\""
}

/// Whether Graphviz might decode an `&` that is followed by `rest`.
fn starts_entity(rest: &str) -> bool {
    rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#').starts_with(';')
}
