//! A failure step by step, with what each step changed. Runs and long middles are folded.

use super::parts::{and_more, clipped};
use crate::draw::fields;
use maud::{Markup, html};
use statewise_engine::{Failure, Moment, Value, counted, grouped};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// So many equal steps in a row become one.
const SHORTEST_RUN: usize = 3;
/// The rows that stay in view at each end of a long timeline.
const END_ROWS: usize = 8;
const MOST_CHANGES: usize = 12;
const LONGEST_VALUE: usize = 300;

/// Steps that are shown as one, by their numbers. Number 0 is the reset.
type Row = Range<usize>;

struct Timeline<'a> {
    failure: &'a Failure,
    transitions: &'a [(String, u64)],
    /// The readings as they stand before the step with the number `next`.
    readings: HashMap<&'a str, &'a (String, Value)>,
    next: usize,
}

/// At most `most_rows` are written. `transitions` names those of the design.
pub fn timeline(failure: &Failure, transitions: &[(String, u64)], most_rows: usize) -> Markup {
    let rows = rows(failure);
    let mut timeline = Timeline { failure, transitions, readings: HashMap::new(), next: 0 };
    let mut list =
        |rows: &[Row]| html! { ol.timeline { @for row in rows { (timeline.row(row)) } } };
    let span = |rows: &[Row]| {
        let [first, last] =
            [rows[0].start, rows[rows.len() - 1].end - 1].map(|it| grouped(it as u64));
        format!("Steps {first} to {last}")
    };
    if rows.len() <= 3 * END_ROWS {
        return list(&rows);
    }
    let (start, rest) = rows.split_at(END_ROWS);
    let (middle, end) = rest.split_at(rest.len() - END_ROWS);
    let (kept, left_out) = middle.split_at(middle.len().min(most_rows));
    html! {
        (list(start))
        details.middle {
            summary { (span(middle)) }
            (list(kept))
            @if !left_out.is_empty() { p.quiet { (span(left_out)) " are only in the JSON result." } }
        }
        (list(end))
    }
}

/// A run ends where the design state changes. The steps that matter most stand alone.
fn rows(failure: &Failure) -> Vec<Row> {
    let steps = failure.steps();
    let state = |number: usize| failure.moments.get(number).map(|moment| &moment.design_state);
    let turning = failure.bad_after.as_ref().map(|(number, _)| *number);
    let stands_alone = |number| number == 0 || number == steps.len() || Some(number) == turning;
    let is_alike = |&a: &usize, &b: &usize| {
        !stands_alone(a) && !stands_alone(b) && steps[a - 1] == steps[b - 1] && state(a) == state(b)
    };
    let numbers: Vec<_> = (0..=steps.len()).collect();
    let fold = |run: &[usize]| {
        let length = if run.len() >= SHORTEST_RUN { run.len() } else { 1 };
        run.chunks(length).map(|row| row[0]..row[0] + length).collect::<Vec<_>>()
    };
    numbers.chunk_by(is_alike).flat_map(fold).collect()
}

impl<'a> Timeline<'a> {
    fn row(&mut self, row: &Row) -> Markup {
        let (steps, all) = (self.failure.steps(), &self.failure.moments);
        let moments = all.get(row.clone()).unwrap_or_default();
        let is_last = row.end > steps.len();
        let turns_bad = self.failure.bad_after.as_ref().is_some_and(|(at, _)| row.contains(at));
        let changes = self.changes(row, moments);
        let output = moments.last().and_then(|moment| moment.output.as_ref());
        let lines = |of: fn(&Moment) -> &Vec<String>| {
            distinct(moments.iter().flat_map(of))
                .into_iter()
                .map(|it| html! { code { (it) } })
                .collect()
        };
        html! {
            li.last[is_last] {
                span.index { @if row.start > 0 { (grouped(row.start as u64)) } }
                div.step {
                    @if row.start == 0 { "Reset" } @else {
                        code { (clipped(&steps[row.start - 1].to_string(), LONGEST_VALUE)) }
                    }
                    @if row.len() > 1 { " " strong.times { "× " (grouped(row.len() as u64)) } }
                    @if is_last { " " strong.flag { "✗ fails" } }
                    @if turns_bad && !is_last { " " strong.gap { "the state looks bad from here" } }
                }
                dl {
                    @if let Some(output) = output {
                        dt { @if row.len() > 1 { "Last output" } @else { "Output" } }
                        dd { samp { (output) } }
                    }
                    (entry("Design", self.design(row, moments)))
                    (entry("Values", changes))
                    (entry("Files", lines(|moment| &moment.files)))
                    (entry("Rows", lines(|moment| &moment.rows)))
                    @if row.start > 0 && row.start == all.len() {
                        dt { "Trace" }
                        dd.quiet { "It ends after " (counted(row.start as u64 - 1, "step")) "." }
                    }
                }
            }
        }
    }

    /// The transitions that were taken, or else the state that the steps end in.
    fn design(&self, row: &Row, moments: &[Moment]) -> Vec<Markup> {
        let Some(state) = moments.last().and_then(|it| it.design_state.as_ref()) else {
            return Vec::new();
        };
        let before = row.start.checked_sub(1).and_then(|it| self.failure.moments.get(it));
        let stays = before.is_some_and(|before| before.design_state.as_ref() == Some(state));
        let taken = moments.iter().filter(|_| row.start > 0).flat_map(|it| &it.transitions);
        let names = distinct(taken.filter_map(|index| Some(&self.transitions.get(*index)?.0)));
        let state = html! { @if stays { span.quiet { "still " } } (state) };
        let taken = names.into_iter().map(|name| html! { span.quiet { "by " code { (name) } } });
        [state].into_iter().chain(taken).collect()
    }

    /// `name: old → new` for each reading, or field of one, that `moments` leave changed.
    fn changes(&mut self, row: &Row, moments: &'a [Moment]) -> Vec<Markup> {
        self.advance_to(row.start);
        let before = self.readings.clone();
        self.advance_to(row.end);
        let names = distinct(moments.iter().flat_map(|it| &it.readings).map(|(name, _)| name));
        let change = |name: &String| {
            let [old, new] = [&before, &self.readings].map(|readings| {
                readings
                    .get(name.as_str())
                    .map_or(Vec::new(), |it| fields(std::slice::from_ref(*it)))
            });
            differences(&old, &new)
        };
        names.into_iter().flat_map(change).collect()
    }

    fn advance_to(&mut self, number: usize) {
        let moments = self.failure.moments.iter().take(number).skip(self.next);
        let readings = moments.flat_map(|moment| &moment.readings);
        self.readings.extend(readings.map(|reading| (reading.0.as_str(), reading)));
        self.next = number;
    }
}

fn differences(old: &[(String, &Value)], new: &[(String, &Value)]) -> Vec<Markup> {
    let show = |value: &Value| clipped(&value.to_spaced_json(0), LONGEST_VALUE);
    let changed = new.iter().filter(|field| !old.contains(field)).map(|(name, value)| {
        let before = old.iter().find(|(known, _)| known == name);
        html! {
            code {
                (name) ": "
                @if let Some((_, before)) = before { span.quiet { (show(before)) " → " } }
                strong { (show(value)) }
            }
        }
    });
    // A value that has become an object, or has ceased to be one, is told by what it is now.
    let is_within =
        |a: &str, b: &str| a.strip_prefix(b).is_some_and(|it| it.is_empty() || it.starts_with('.'));
    let is_gone =
        |name: &str| !new.iter().any(|(it, _)| is_within(it, name) || is_within(name, it));
    let gone = old.iter().filter(|(name, _)| is_gone(name)).map(|(name, before)| {
        html! { code { (name) ": " span.quiet { (show(before)) " → " } } "gone" }
    });
    changed.chain(gone).collect()
}

fn distinct<'a>(lines: impl Iterator<Item = &'a String>) -> Vec<&'a String> {
    let mut seen = HashSet::new();
    lines.filter(|line| seen.insert(*line)).collect()
}

fn entry(term: &str, lines: Vec<Markup>) -> Markup {
    html! {
        @if !lines.is_empty() {
            dt { (term) }
            dd.parts {
                @for line in lines.iter().take(MOST_CHANGES) { div { (line) } }
                (and_more(lines.len(), MOST_CHANGES))
            }
        }
    }
}
