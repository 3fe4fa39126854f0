//! What `check` found in a model.

use super::parts::{prose, table};
use maud::{Markup, html};
use statewise_explore::sequence;
use statewise_store::{CheckResult, Remark};

pub fn sections(check: &CheckResult) -> Markup {
    let cells = |remark: &Remark| {
        html! {
            td {
                div { (prose(&remark.message)) }
                div.quiet {
                    @if check.relation.is_some() { "The rule: " }
                    (remark.kind)
                    @if let Some((file, line)) = &remark.place { ", at " code { (file) ":" (line) } }
                }
            }
            td { @if let Some(steps) = &remark.steps { code { (sequence(steps)) } } }
        }
    };
    html! {
        @for (heading, remarks) in [("Mistakes", &check.mistakes), ("Undecided", &check.undecided)] {
            @if !remarks.is_empty() {
                section { h2 { (heading) } (table(html! { th { "Finding" } th { "Witness" } }, remarks, cells)) }
            }
        }
    }
}
