//! The result as one page. `maud` escapes all text, and only pictures and the style sheet bypass it.

mod activity;
mod comparison;
mod design;
mod failures;
mod mistakes;
mod observed;
mod parts;
mod plot;
mod reliability;
mod timeline;

use super::read::{Content, Report, Run};
use super::summary::Summary;
use crate::{draw, report};
use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use parts::{clipped, prose, sentences};
use sha2::{Digest, Sha256};
use statewise_engine::Verdict;

const STYLE: &str = include_str!("page.css");
const LONGEST_HEADLINE: usize = 400;

pub fn page(report: &Report) -> String {
    let (summary, subject) = (Summary::of(report), report.subject());
    let (label, sentence) = summary.headline.split_once(": ").unwrap_or(("", &summary.headline));
    let (label, style) = (in_sentence_case(label), BASE64_STANDARD.encode(Sha256::digest(STYLE)));
    let policy = format!(
        "default-src 'none'; style-src 'sha256-{style}'; img-src data:; base-uri 'none'; form-action 'none'"
    );
    let tone = match (report.verdict, &report.content) {
        (Verdict::Passed, Content::Run(run)) if run.explored.is_some() => "neutral",
        (Verdict::Passed, _) => "good",
        (Verdict::Failed, _) => "bad",
        (Verdict::Inconclusive, _) => "unsure",
    };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="generator" content="statewise";
                meta http-equiv="Content-Security-Policy" content=(policy);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (label) ": " (subject) }
                // Without an icon of its own, a browser asks the server for one.
                link rel="icon" href="data:,";
                style { (PreEscaped(STYLE)) }
            }
            body {
                header class=(tone) {
                    p.subject { (subject) }
                    h1 { strong { (label) ":" } " " (prose(&clipped(sentence, LONGEST_HEADLINE))) }
                    @if let Content::Run(run) = &report.content {
                        p.quiet { (report::work(&run.result)) }
                    }
                }
                main {
                    (evidence(&summary))
                    @match &report.content {
                        Content::Run(run) => (findings(run)),
                        Content::Check(check) => (mistakes::sections(check)),
                        Content::Error(_) => {}
                    }
                }
                footer.quiet { "Written by statewise " (env!("CARGO_PKG_VERSION")) "." }
            }
        }
    };
    // A tab must survive in a transcript that is copied.
    page.0.chars().map(|c| if c == '\t' { c } else { draw::visible(c) }).collect()
}

fn in_sentence_case(label: &str) -> String {
    label.chars().take(1).chain(label.to_lowercase().chars().skip(1)).collect()
}

fn evidence(summary: &Summary) -> Markup {
    let columns = [
        ("What this establishes", &summary.established),
        ("Limits and assumptions", &summary.limits),
    ];
    html! {
        @if let Some(error) = &summary.error { pre.wide tabindex="0" { (error) } }
        div.columns.evidence {
            @for (heading, lines) in columns {
                @if !lines.is_empty() { section { h2 { (heading) } (sentences(lines)) } }
            }
        }
        @for note in &summary.notes { p.quiet { (prose(note)) } }
    }
}

fn findings(run: &Run) -> Markup {
    let outcome = &run.result.outcome;
    html! {
        @if let Some(trials) = &run.trials { (reliability::section(trials)) }
        (failures::section(&run.result))
        (activity::settings(&outcome.settings))
        div.columns.states { (design::section(run)) (observed::section(run)) }
        @if let Some(explored) = &run.explored { (observed::exploration(explored)) }
        div.columns { (activity::operations(outcome)) (activity::discovery(outcome)) }
    }
}
