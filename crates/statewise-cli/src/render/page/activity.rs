//! What the run spent its steps on.

use super::parts::{counts, prose, table};
use super::plot::{Axis, Plot};
use maud::{Markup, html};
use statewise_engine::{Outcome, Setting, counted, grouped};
use statewise_explore::sequence;

pub fn operations(outcome: &Outcome) -> Markup {
    let mut runs: Vec<_> = outcome.operations.iter().map(|it| (&it.name, &it.runs)).collect();
    runs.sort_by_key(|(_, runs)| **runs > 0);
    html! {
        @if !runs.is_empty() {
            section { h2 { "Operations" } (counts(["Operation", "Real runs", "none"], runs)) }
        }
    }
}

pub fn discovery(outcome: &Outcome) -> Markup {
    let [_, .., (steps, states)] = outcome.discovery[..] else { return html! {} };
    let points: Vec<_> = outcome.discovery.iter().map(|&(x, y)| (x as f64, y as f64)).collect();
    let unit = if outcome.states.is_some() {
        "distinct states"
    } else {
        "states that could be told apart"
    };
    let plot =
        Plot { x: Axis::counting("steps", steps as f64), y: Axis::counting(unit, states as f64) };
    let caption = format!(
        "The first job's {unit}: {} after {}. A curve that still rises suggests that a longer run would see more. A flat one proves nothing.",
        grouped(states as u64),
        counted(steps, "step"),
    );
    html! { section { h2 { "New states over steps" } (plot.figure(plot.curve(&points), &caption)) } }
}

pub fn settings(settings: &[Setting]) -> Markup {
    let mut settings: Vec<_> = settings.iter().collect();
    settings.sort_by_key(|setting| setting.failures.is_empty());
    let cells = |setting: &&Setting| {
        html! {
            td { code { (sequence(&setting.witness)) } }
            td {
                @for (op, message) in &setting.failures {
                    div { strong.flag { "✗ " (op) } " " (prose(message)) }
                }
                @if setting.failures.is_empty() {
                    @if setting.whole { "passed all " } @else { "passed a sample of " }
                    (counted(setting.inputs, "input"))
                }
            }
        }
    };
    html! {
        @if !settings.is_empty() {
            section { h2 { "By setting" } (table(html! { th { "Reached by" } th { "Result" } }, &settings, cells)) }
        }
    }
}
