//! The design: what was covered of it, and the path of the first failure. It is not the program.

use super::parts::{counts, picture};
use crate::draw::{Mark, Marks};
use crate::render::read::Run;
use maud::{Markup, html};
use statewise_engine::{Counts, Coverage, Failure, counted, grouped};
use statewise_model::Chart;
use std::collections::{HashMap, HashSet};

/// The most states and transitions, together, that can be read in a picture on a page.
const MOST_DRAWN: usize = 160;

const LEGEND: [(Mark, &str); 4] = [
    (Mark::Covered, "covered"),
    (Mark::Missed, "not covered"),
    (Mark::OnPath, "on the failing path"),
    (Mark::Failing, "the failing step, and where it began"),
];

pub fn section(run: &Run) -> Markup {
    let outcome = &run.result.outcome;
    let coverage = outcome.coverage.as_ref().filter(|coverage| !coverage.states.is_empty());
    let Some(coverage) = coverage else { return html! {} };
    let share = |counts: &Counts| {
        let met = counts.iter().filter(|(_, count)| *count > 0).count();
        format!("{} of {}", grouped(met as u64), grouped(counts.len() as u64))
    };
    let [states, transitions] = [&coverage.states, &coverage.transitions].map(gaps_first);
    let has_gaps = coverage.gaps().iter().any(|gaps| !gaps.is_empty());
    html! {
        section {
            h2 { "The design" }
            p {
                (share(&coverage.states)) " states were reached, and " (share(&coverage.transitions))
                " transitions taken. That covers the design, and says nothing of the program's own states."
            }
            @if let Some(chart) = &run.chart {
                (figure(chart, coverage, outcome.failure(), outcome.failures.len()))
            }
            details open[has_gaps && outcome.failures.is_empty()] {
                summary { "Counts by state and transition" }
                (counts(["Design state", "Entered", "never"], states))
                (counts(["Transition", "Taken", "never"], transitions))
            }
        }
    }
}

/// A long table is folded, which must not hide what was missed.
pub fn gaps_first(counts: &Counts) -> Vec<(&String, &u64)> {
    let mut counts: Vec<_> = counts.iter().map(|(name, count)| (name, count)).collect();
    counts.sort_by_key(|(_, count)| **count > 0);
    counts
}

fn figure(
    chart: &Chart,
    coverage: &Coverage,
    failure: Option<&Failure>,
    failures: usize,
) -> Markup {
    if chart.states.len() + chart.transitions.len() > MOST_DRAWN {
        return html! {
            p.quiet {
                "With " (counted(chart.transitions.len() as u64, "transition"))
                ", the chart is too large to read here. " code { "statewise draw" } " writes it to a file."
            }
        };
    }
    let marks = marks(chart, coverage, failure);
    let is_used = |mark| marks.states.iter().chain(&marks.transitions).any(|it| *it == Some(mark));
    html! {
        figure {
            (picture(chart, &marks, "The design's chart, marked by coverage"))
            figcaption {
                @for (mark, meaning) in LEGEND {
                    @if is_used(mark) { span class={ "key " (mark.class()) } { (mark.sign()) (meaning) } " " }
                }
                @if failure.is_some() && failures > 1 { "The path is that of the first failure." }
            }
        }
    }
}

fn marks(chart: &Chart, coverage: &Coverage, failure: Option<&Failure>) -> Marks {
    let by_count = |count: &u64| if *count > 0 { Mark::Covered } else { Mark::Missed };
    let visits: HashMap<_, _> = coverage.states.iter().map(|(name, count)| (name, count)).collect();
    let states = chart.states.iter().map(|state| visits.get(&state.name.value).copied());
    let takings = (0..chart.transitions.len()).map(|index| coverage.transitions.get(index));
    let mut marks = Marks {
        states: states.map(|count| count.map(by_count)).collect(),
        transitions: takings.map(|taken| taken.map(|(_, count)| by_count(count))).collect(),
    };
    let Some(failure) = failure else { return marks };
    let passed: HashSet<_> = failure.moments.iter().flat_map(|it| &it.design_state).collect();
    let passed = passed.into_iter().map(|name| (name, Mark::OnPath));
    for (name, mark) in passed.chain(failure.fault.state.iter().map(|name| (name, Mark::Failing))) {
        states_named(chart, name).into_iter().for_each(|state| marks.states[state] = Some(mark));
    }
    for (number, moment) in failure.moments.iter().enumerate().skip(1) {
        let mark = if number == failure.steps().len() { Mark::Failing } else { Mark::OnPath };
        for index in &moment.transitions {
            marks.transitions.get_mut(*index).into_iter().for_each(|it| *it = Some(mark));
        }
    }
    marks
}

/// The states in `A and B`. A name may hold that word itself, so the longest that fits is taken.
fn states_named(chart: &Chart, mut names: &str) -> Vec<usize> {
    let mut states = Vec::new();
    while !names.is_empty() {
        let fits = |state| {
            let rest = names.strip_prefix(chart.name(state))?;
            Some((state, if rest.is_empty() { rest } else { rest.strip_prefix(" and ")? }))
        };
        let best = (1..chart.states.len()).filter_map(fits).min_by_key(|(_, rest)| rest.len());
        let Some((state, rest)) = best else { break };
        states.push(state);
        names = rest;
    }
    states
}
