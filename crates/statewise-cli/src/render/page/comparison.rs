//! What was expected against what came.

use super::parts::{and_more, clipped};
use crate::report::{compares_output, needs_quotes};
use maud::{Markup, html};
use similar::{ChangeTag, TextDiff};
use statewise_engine::Fault;
use std::time::Duration;

const LONGEST_TEXT: usize = 20_000;
const CONTEXT_LINES: usize = 3;
const MOST_DIFF_LINES: usize = 400;
const WIDEST_DIFF_LINE: usize = 2_000;
/// After this, a diff is still right, though it may not be the smallest.
const PATIENCE: Duration = Duration::from_millis(200);

pub fn comparison(fault: &Fault) -> Markup {
    let (expected, actual) = (fault.expected.as_deref(), fault.actual.as_deref());
    let plain =
        || sides([expected, actual].map(|text| Some(html! { (clipped(text?, LONGEST_TEXT)) })));
    match expected.zip(actual).filter(|_| compares_output(fault)) {
        None => plain(),
        Some((expected, actual)) if expected.contains('\n') || actual.contains('\n') => html! {
            (by_lines(expected, actual))
            details { summary { "Both in full" } (plain()) }
        },
        Some((expected, actual)) => by_words(expected, actual),
    }
}

fn sides(sides: [Option<Markup>; 2]) -> Markup {
    html! {
        div.columns.sides {
            @for (heading, side) in ["Expected", "Actual"].into_iter().zip(sides) {
                @if let Some(side) = side { div { h3 { (heading) } pre { (side) } } }
            }
        }
    }
}

fn by_words(expected: &str, actual: &str) -> Markup {
    let quotes = needs_quotes(expected) || needs_quotes(actual);
    let [expected, actual] = [expected, actual]
        .map(|text| clipped(&if quotes { format!("{text:?}") } else { text.into() }, LONGEST_TEXT));
    let [old, new] = [&expected, &actual].map(|text| words(text));
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&old, &new);
    let side = |other: ChangeTag| {
        html! {
            @for change in diff.iter_all_changes().filter(|change| change.tag() != other) {
                @if change.tag() == ChangeTag::Equal { (change.value()) } @else { mark { (change.value()) } }
            }
        }
    };
    sides([ChangeTag::Insert, ChangeTag::Delete].map(|other| Some(side(other))))
}

/// Words, and each other character alone, since JSON may have no spaces to split at.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let end = text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len());
        let (word, rest) = text.split_at(end.max(first.len_utf8()));
        words.push(word);
        text = rest;
    }
    words
}

fn by_lines(expected: &str, actual: &str) -> Markup {
    let [old, new] = [expected, actual].map(|text| text.split('\n').collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&old, &new);
    let mut lines = Vec::new();
    for group in diff.grouped_ops(CONTEXT_LINES) {
        let skipped = group.first().map_or(0, |op| op.old_range().start);
        lines.extend((skipped > 0).then(|| html! { span.quiet { "… from line " (skipped + 1) } }));
        lines.extend(group.iter().flat_map(|op| diff.iter_changes(op)).map(|change| {
            let line = clipped(change.value(), WIDEST_DIFF_LINE);
            match change.tag() {
                ChangeTag::Delete => html! { del { "− " (line) } },
                ChangeTag::Insert => html! { ins { "+ " (line) } },
                ChangeTag::Equal => html! { span { "  " (line) } },
            }
        }));
    }
    html! {
        h3 { "Expected (−) against actual (+)" }
        pre.diff { @for line in lines.iter().take(MOST_DIFF_LINES) { (line) } }
        (and_more(lines.len(), MOST_DIFF_LINES))
    }
}
