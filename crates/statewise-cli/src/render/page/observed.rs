//! What was seen of the program's own states.

use super::design::gaps_first;
use super::parts::{clipped, counts, picture, table};
use super::plot::{Axis, Plot};
use crate::draw::Marks;
use crate::render::read::{Explored, Invariant, Run};
use maud::{Markup, html};
use statewise_engine::{counted, grouped};
use statewise_explore::sequence;

/// The most states and arrows, together, that are drawn. Such graphs are denser than designs.
const MOST_DRAWN: usize = 32;
/// States of one depth mostly stand side by side, and more than this are wider than the page.
const MOST_ABREAST: usize = 5;
const LONGEST_CELL: usize = 300;

pub fn section(run: &Run) -> Markup {
    let outcome = &run.result.outcome;
    let representation = outcome.coverage.as_ref().map(|it| &it.representation);
    let representation = representation.filter(|counts| !counts.is_empty());
    let has_design = outcome.coverage.as_ref().is_some_and(|it| !it.states.is_empty());
    if !has_design && representation.is_none() && run.explored.is_none() {
        return html! {};
    }
    html! {
        section {
            h2 { "The program's states" }
            @match outcome.states {
                Some(states) => p { "The run saw " (counted(states as u64, "distinct state")) " of the program." },
                None => p { "Its distinct states were not counted." },
            }
            @if let Some(explored) = &run.explored {
                (graph(explored, outcome.states.unwrap_or(0)))
                (counts(["Behind the design state", "States", "none"], gaps_first(&explored.behind)))
            }
            @if let Some(representation) = representation {
                (counts(["Representation state", "Seen", "never"], gaps_first(representation)))
            }
        }
    }
}

fn graph(Explored { graph, witnesses, .. }: &Explored, all: usize) -> Markup {
    let fits = |nearest: &usize| {
        let mut depths = witnesses[..*nearest].chunk_by(|a, b| a.len() == b.len());
        depths.all(|abreast| abreast.len() <= MOST_ABREAST)
            && nearest + graph.arrows_among(*nearest).filter(|it| it.from != it.to).count()
                <= MOST_DRAWN
    };
    let Some(nearest) = (1..=graph.states.len()).take_while(fits).last() else { return html! {} };
    html! {
        figure {
            (picture(&graph.chart(nearest), &Marks::default(), "The graph of the observed states"))
            figcaption {
                @if nearest < all { "The nearest " (nearest) " of " (grouped(all as u64)) " states. " }
                "Each box lists the values that tell it from the others."
            }
        }
    }
}

/// The growth, the witnesses and the invariants.
pub fn exploration(explored: &Explored) -> Markup {
    let states: Vec<_> =
        explored.graph.states.iter().zip(&explored.witnesses).enumerate().collect();
    let headings = html! { th.short { "State" } th { "Shortest witness" } th { "Seen there" } };
    html! {
        div.columns { (growth(&explored.growth)) (invariants(explored)) }
        section {
            h2 { "The nearest states" }
            (table(headings, &states, |(number, (state, witness))| html! {
                td.short { "s" (number) }
                td { code { (clipped(&sequence(witness), LONGEST_CELL)) } }
                td {
                    @if let Some(design) = &state.design_state { div { "in " (design) } }
                    @for (name, value) in &state.readings {
                        div { code { (name) " = " (clipped(&value.to_spaced_json(0), LONGEST_CELL)) } }
                    }
                }
            }))
        }
    }
}

fn growth(growth: &[u64]) -> Markup {
    let totals = growth.iter().enumerate().scan(0.0, |total, (depth, new)| {
        *total += *new as f64;
        Some((depth as f64, *total))
    });
    let totals: Vec<_> = totals.collect();
    let [.., _, (depth, total)] = totals[..] else { return html! {} };
    let plot = Plot { x: Axis::counting("depth", depth), y: Axis::counting("states found", total) };
    let (total, depth) = (counted(total as u64, "state"), counted(depth as u64, "step"));
    let caption = format!("{total} were found within {depth} of reset.");
    html! { section { h2 { "Growth by depth" } (plot.figure(plot.curve(&totals), &caption)) } }
}

fn invariants(explored: &Explored) -> Markup {
    let list = |invariants: &[Invariant]| {
        table(html! { th { "Condition" } th.number { "Support" } }, invariants, |invariant| {
            html! {
                td {
                    code { (invariant.condition) }
                    @if let Some(state) = &invariant.design_state { div.quiet { "in " (state) } }
                }
                td.number { (grouped(invariant.support)) }
            }
        })
    };
    html! {
        section {
            h2 { "Invariants" }
            @if explored.invariants.is_empty() { p { "None has enough support." } } @else {
                p { "These held in every state seen. They are observed, and not proved." }
                (list(&explored.invariants))
            }
            @if !explored.refuted.is_empty() {
                details {
                    summary { (grouped(explored.refuted.len() as u64)) " that a further search refuted" }
                    (list(&explored.refuted))
                }
            }
        }
    }
}
