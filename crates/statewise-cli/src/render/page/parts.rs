//! What several sections are built from.

use crate::draw::{self, Marks};
use maud::{Markup, PreEscaped, html};
use statewise_engine::grouped;
use statewise_model::Chart;

/// A table shows so many rows at once, and holds at most so many.
const OPEN_ROWS: usize = 12;
const MOST_ROWS: usize = 300;

/// `text`, with what stands between backticks set as code.
pub fn prose(text: &str) -> Markup {
    if text.matches('`').count() % 2 == 1 {
        return html! { (text) };
    }
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

pub fn clipped(text: &str, most_chars: usize) -> String {
    let end = text.char_indices().nth(most_chars);
    end.map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// Lines of a report for the terminal, as a list. An indented line belongs to the one before it.
pub fn sentences(lines: &[impl AsRef<str>]) -> Markup {
    let is_under = |_: &_, next: &_| AsRef::<str>::as_ref(next).starts_with(' ');
    html! {
        ul {
            @for item in lines.chunk_by(is_under) {
                li {
                    (prose(item[0].as_ref()))
                    @if item.len() > 1 {
                        ul {
                            @for line in &item[1..] {
                                li { (prose(line.as_ref().trim_start().trim_start_matches("- "))) }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Says how many of `all` were left out after the first that were `shown`, if any were.
pub fn and_more(all: usize, shown: usize) -> Markup {
    html! { @if all > shown { p.quiet { "… and " (grouped((all - shown) as u64)) " more" } } }
}

/// A row of `cells` for each of the `items`. The later ones are folded away.
pub fn table<T>(headings: Markup, items: &[T], cells: impl Fn(&T) -> Markup) -> Markup {
    let rows = |items: &[T]| {
        html! {
            table {
                thead { tr { (headings) } }
                tbody { @for item in items { tr { (cells(item)) } } }
            }
        }
    };
    let open = if items.len() > OPEN_ROWS + 3 { OPEN_ROWS } else { items.len() };
    let (open, folded) = items[..items.len().min(MOST_ROWS)].split_at(open);
    html! {
        @if !open.is_empty() { (rows(open)) }
        @if !folded.is_empty() {
            details {
                summary { (grouped((items.len() - open.len()) as u64)) " more" }
                (rows(folded))
                (and_more(items.len(), MOST_ROWS))
            }
        }
    }
}

/// Names with their counts, each with a bar. A count of nought is written as `none` says.
pub fn counts<'a>(
    [name, unit, none]: [&str; 3],
    counts: impl IntoIterator<Item = (&'a String, &'a u64)>,
) -> Markup {
    let counts: Vec<_> = counts.into_iter().collect();
    let most = counts.iter().map(|(_, count)| **count).max().unwrap_or(0);
    let headings = html! { th { (name) } th.number { (unit) } td.bar {} };
    table(headings, &counts, |&(name, &count)| {
        html! {
            td { code { (name) } }
            @if count == 0 { td.number.gap { (none) } } @else { td.number { (grouped(count)) } }
            td.bar {
                svg aria-hidden="true" {
                    rect width=(format!("{:.1}%", 100.0 * count as f64 / most.max(1) as f64)) height="100%" {}
                }
            }
        }
    })
}

/// A picture of `chart`, which scrolls by itself where it is too large for the page.
pub fn picture(chart: &Chart, marks: &Marks, name: &str) -> Markup {
    match draw::marked_svg(chart, marks) {
        Ok(svg) => {
            html! { div.picture role="img" aria-label=(name) tabindex="0" { (PreEscaped(svg)) } }
        }
        Err(reason) => html! { p.quiet { "There is no picture: " (reason) "." } },
    }
}
