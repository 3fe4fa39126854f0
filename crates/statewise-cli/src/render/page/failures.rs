//! Each failure: its steps, what went wrong, and how to repeat it.

use super::parts::{and_more, clipped, prose, sentences};
use super::{comparison, timeline};
use crate::render::summary::gist;
use crate::report::LIKELY_CAUSES;
use maud::{Markup, html};
use statewise_engine::{Confirmation, Failure, counted};
use statewise_store::RunResult;

/// Of more failures than this, only the first is open.
const MOST_OPEN: usize = 3;
const MOST_SHOWN: usize = 100;

/// The rows that all timelines share, so that the page stays quick.
const TIMELINE_ROWS: usize = 5_000;
const LONGEST_TITLE: usize = 200;

pub fn section(result: &RunResult) -> Markup {
    let failures = &result.outcome.failures;
    let shown = failures.len().min(MOST_SHOWN);
    let transitions = result.outcome.coverage.as_ref().map_or(&[][..], |it| &it.transitions);
    html! {
        @if shown > 0 {
            section {
                h2 { @if shown == 1 { "The failure" } @else { "The failures" } }
                @for (index, (failure, file)) in failures.iter().zip(&result.files).take(shown).enumerate() {
                    details.failure open[index == 0 || shown <= MOST_OPEN] {
                        summary { (title(failure)) }
                        (doubt(failure))
                        (timeline::timeline(failure, transitions, TIMELINE_ROWS / shown))
                        (comparison::comparison(&failure.fault))
                        (findings(failure))
                        @if !failure.script.is_empty() {
                            details {
                                summary { "Repeat it without statewise" }
                                pre.wide tabindex="0" { (failure.script) }
                            }
                        }
                        @if let Some(file) = file { p.quiet { "Saved in " code { (file.display()) } } }
                    }
                }
                (and_more(failures.len(), shown))
            }
        }
    }
}

fn title(failure: &Failure) -> Markup {
    html! {
        @if !failure.is_confirmed() { span.gap { "Unconfirmed: " } }
        strong { (prose(&clipped(gist(failure), LONGEST_TITLE))) }
        span.quiet {
            " · "
            (counted(failure.steps().len() as u64, "step"))
            @if let Some(state) = &failure.fault.state { ", the last from the state " (state) }
        }
    }
}

fn doubt(failure: &Failure) -> Markup {
    let message = &failure.fault.message;
    html! {
        @if message.trim_end().contains('\n') || message.chars().count() > LONGEST_TITLE {
            pre { (message) }
        }
        @match &failure.confirmation {
            Confirmation::Confirmed => {}
            Confirmation::Pending => p { "The run ended before it was replayed from reset." },
            Confirmation::Differed(answer) => {
                p { "Replayed from reset, " (prose(answer)) "." }
                (sentences(&LIKELY_CAUSES.replace(",\n    ", ", ").lines().collect::<Vec<_>>()))
            }
        }
    }
}

fn findings(failure: &Failure) -> Markup {
    let findings = failure.findings().unwrap_or_default();
    let lines: Vec<_> =
        crate::report::unshrunk(failure).into_iter().chain(findings.lines()).collect();
    html! { @if !lines.is_empty() { div.findings { (sentences(&lines)) } } }
}
