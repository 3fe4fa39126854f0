//! The result of a run, for people.

pub mod check;
mod failure;

pub use failure::{
    LIKELY_CAUSES, compares_output, comparison, failure, labelled, needs_quotes, steps, unshrunk,
};

use failure::MOST_LINES;
use statewise_engine::{Counts, Coverage, Ending, Outcome, Verdict, counted, grouped};
use statewise_reliability::Reliability;
use statewise_store::RunResult;
use std::path::Path;

pub fn work(result: &RunResult) -> String {
    let outcome = &result.outcome;
    let mut work = format!("{} run", counted(outcome.steps, "step"));
    if outcome.recalled > 0 {
        work += &format!(" ({} more had a known result)", grouped(outcome.recalled));
    }
    work.extend(
        outcome
            .states
            .map(|states| format!(", {} seen", counted(states as u64, "distinct program state"))),
    );
    format!("{work}; seed {}, {}.", outcome.seed, counted(result.jobs as u64, "job"))
}

fn usage(outcome: &Outcome) -> String {
    let width =
        outcome.operations.iter().map(|usage| usage.name.chars().count()).max().unwrap_or(0);
    let digits = grouped(outcome.steps).len();
    let lines = outcome
        .operations
        .iter()
        .map(|usage| format!("  {:width$}  {:>digits$}", usage.name, grouped(usage.runs)));
    lines.collect::<Vec<_>>().join("\n")
}

/// Up to this many uncovered states or transitions are listed.
const MOST_GAPS: usize = 20;

/// What was covered of the design, and apart from that, what was seen of the program.
pub fn coverage(coverage: &Coverage) -> String {
    let share = |counts: &Counts, missed: usize| {
        format!("{} of {}", grouped((counts.len() - missed) as u64), grouped(counts.len() as u64))
    };
    let list = |label: &str, names: &[&str]| {
        let more = names
            .len()
            .checked_sub(MOST_GAPS + 1)
            .map(|more| format!("  … and {} more", grouped(more as u64 + 1)));
        names
            .iter()
            .take(MOST_GAPS)
            .map(|name| format!("  {label}: {name}"))
            .chain(more)
            .collect::<Vec<_>>()
    };
    let ([states, transitions], unseen) = (coverage.gaps(), coverage.unseen());
    let mut lines = vec![format!(
        "Of the design, {} states were reached and {} transitions taken.",
        share(&coverage.states, states.len()),
        share(&coverage.transitions, transitions.len())
    )];
    lines.extend([list("never reached", &states), list("never taken", &transitions)].concat());
    if !coverage.representation.is_empty() {
        lines.push(format!(
            "Of the program's representation states, {} were seen.",
            share(&coverage.representation, unseen.len())
        ));
        lines.extend(list("never seen", &unseen));
    }
    lines.join("\n")
}

pub fn conclusion(outcome: &Outcome) -> Option<String> {
    let passed = outcome.verdict() == Verdict::Passed;
    let established = match outcome.ending {
        Ending::Interrupted => {
            return Some("INTERRUPTED: the step that was cut short has no verdict.".into());
        }
        Ending::Untested(ref reason) => {
            return Some(
                format!("INCONCLUSIVE: {reason}") + if reason.ends_with('?') { "" } else { "." },
            );
        }
        Ending::NothingRan => {
            return Some(
                "INCONCLUSIVE: no operation ran the program, so nothing was tested.".into(),
            );
        }
        Ending::Exhausted(states) if !outcome.failures.is_empty() => format!(
            "exhausted the {} that can be reached without a failure; what lies behind one was not searched",
            counted(states as u64, "state")
        ),
        Ending::Exhausted(states) => format!(
            "exhausted the {} of program and model together; every input was tried in each",
            counted(states as u64, "reachable state")
        ),
        Ending::Suite(ref claim) | Ending::Finished(ref claim) if passed => claim.clone(),
        Ending::CutShort if outcome.failures.is_empty() => {
            return Some(
                "INCONCLUSIVE: not every test ran to its end, so this establishes nothing.".into(),
            );
        }
        Ending::Saturated if passed => {
            "no failure found; the search stopped early, as it found no untried input".into()
        }
        Ending::Steps if passed => "no failure found within the step budget".into(),
        Ending::Time if passed => "no failure found within the time budget".into(),
        _ => return None,
    };
    Some(format!("{}{established}.", if passed { "PASSED: " } else { "Search " }))
}

/// What an enumeration has proved, unless the conclusion says as much.
pub fn enumeration(outcome: &Outcome) -> Option<String> {
    let is_whole = matches!(outcome.ending, Ending::Finished(_) | Ending::Exhausted(_));
    outcome.established.as_ref().filter(|_| !is_whole).map(|it| format!("By enumeration, {it}."))
}

/// The report of `statewise test`. `replay` gives the command that replays a file.
pub fn test(result: &RunResult, replay: &dyn Fn(&Path) -> String) -> String {
    let outcome = &result.outcome;
    let failures = outcome.failures.iter().zip(&result.files);
    let mut blocks: Vec<_> =
        failures.flat_map(|(found, file)| failure(found, file.as_deref(), replay)).collect();
    let broken = matches!(outcome.ending, Ending::Broken(..));
    let mut summary: Vec<_> = conclusion(outcome).into_iter().collect();
    summary.extend(enumeration(outcome));
    if !outcome.settings.is_empty() {
        let mut settings: Vec<_> = outcome.settings.iter().collect();
        if settings.len() > MOST_LINES {
            settings.sort_by_key(|setting| setting.failures.is_empty());
        }
        let lines: Vec<_> = settings.iter().map(ToString::to_string).collect();
        blocks.push(format!("By setting:\n{}", labelled("  ", &lines.join("\n"))));
    }
    if outcome.failures.len() > 1 {
        summary.push(format!("{}.", counted(outcome.failures.len() as u64, "failure")));
    }
    summary.extend((!broken).then(|| work(result)));
    blocks.push(summary.join("\n"));
    if outcome.failures.is_empty() && !broken {
        blocks.push(usage(outcome));
        blocks.extend(outcome.coverage.as_ref().map(coverage));
        let never_ran = outcome.never_ran();
        blocks.extend(
            (!never_ran.is_empty()).then(|| format!("Never ran: {}", never_ran.join(", "))),
        );
    }
    join(blocks, result)
}

/// The report of `statewise reliability`.
pub fn trials(
    result: &RunResult,
    figures: &Reliability,
    verdict: Verdict,
    replay: &dyn Fn(&Path) -> String,
) -> String {
    let outcome = &result.outcome;
    let failures = outcome.failures.iter().zip(&result.files);
    let mut blocks: Vec<_> =
        failures.flat_map(|(found, file)| failure(found, file.as_deref(), replay)).collect();
    let figures = match &outcome.ending {
        Ending::Untested(reason) => format!("There is no figure: {reason}"),
        Ending::NothingRan => "No operation ran the program, so nothing was tested.".into(),
        _ => figures.to_string(),
    };
    let verdict = match outcome.ending {
        Ending::Interrupted => "INTERRUPTED".into(),
        _ => verdict.name().to_uppercase(),
    };
    blocks.extend([figures.trim_end().to_owned(), format!("{verdict}: {}", work(result))]);
    join(blocks, result)
}

/// The report of `statewise explore`, around the `text` of what it found.
pub fn explore(result: &RunResult, text: String) -> String {
    let failures =
        result.outcome.failures.iter().flat_map(|found| failure(found, None, &|_| String::new()));
    let interrupted = (result.outcome.ending == Ending::Interrupted)
        .then(|| conclusion(&result.outcome))
        .flatten();
    join(
        [text].into_iter().chain(failures).chain(interrupted).chain([work(result)]).collect(),
        result,
    )
}

/// The `blocks`, and then the assumptions and the notes.
pub fn join(mut blocks: Vec<String>, result: &RunResult) -> String {
    let outcome = &result.outcome;
    let assumptions = result.assumptions.iter().filter(|_| outcome.verdict() == Verdict::Passed);
    let remarks = assumptions.map(|assumption| format!("This assumes that {assumption}."));
    blocks.push(
        remarks
            .chain(outcome.notes.iter().map(|note| format!("Note: {note}.")))
            .collect::<Vec<_>>()
            .join("\n"),
    );
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n")
}
