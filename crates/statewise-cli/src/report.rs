//! The result of a run, for people.

pub mod check;

use similar::TextDiff;
use statewise_engine::{
    Confirmation, Counts, Coverage, Ending, Failure, Fault, Outcome, Verdict, counted, grouped,
    repeats,
};
use statewise_reliability::Reliability;
use statewise_store::RunResult;
use std::path::Path;
use std::time::Duration;

/// The most lines shown of a diff or a value.
const MOST_LINES: usize = 60;
const WIDEST_LINE: usize = 400;

pub const LIKELY_CAUSES: &str = "\
The program did not answer the same way twice. Likely causes:
  - It keeps state outside its folder, or `system.reset` does not clear all of it.
  - It reads the clock or draws random numbers. `system.env` can give it a fixed clock or seed,
    and `system.ignore.output` leaves a time or a duration out of comparisons.
  - It is a server that takes connections before it is up. `system.ready` waits for that.
  - It has a race, or it ran close to `system.timeout`.
  - It looks at inodes or file times. Then set `system.snapshots: false`.";

/// `text` after `label`, with further lines aligned under the first.
pub fn labelled(label: &str, text: &str) -> String {
    let clip = |line: &str| match line.char_indices().nth(WIDEST_LINE) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    };
    let mut lines: Vec<_> = text.split('\n').take(MOST_LINES).map(clip).collect();
    let more = text.split('\n').count() - lines.len();
    lines.extend((more > 0).then(|| format!("… and {}", counted(more as u64, "more line"))));
    format!("{label}{}", lines.join(&format!("\n{:width$}", "", width = label.chars().count())))
}

/// Steps one a line and numbered, with runs of equal ones folded.
pub fn steps(steps: &[String]) -> String {
    let width = steps.len().to_string().len();
    let mut number = 1;
    let line = |(step, times): (&String, usize)| {
        let repeat =
            if times > 1 { format!(" × {}", grouped(times as u64)) } else { String::new() };
        let line = format!("  {number:>width$}. {step}{repeat}");
        number += times;
        line
    };
    repeats(steps).map(line).collect::<Vec<_>>().join("\n")
}

/// Whether `expected` and `actual` are two outputs, and not a condition and its values.
pub fn compares_output(fault: &Fault) -> bool {
    ["output", "difference", "law"].iter().any(|check| fault.check.ends_with(check))
}

/// Whether quotes are needed to show what `text` holds.
pub fn needs_quotes(text: &str) -> bool {
    text.is_empty() || text.trim() != text
}

pub fn comparison(fault: &Fault) -> String {
    let (expected, actual) = (fault.expected.as_deref(), fault.actual.as_deref());
    if let (true, Some(expected), Some(actual)) = (compares_output(fault), expected, actual) {
        if expected.contains('\n') && actual.contains('\n') {
            let (expected, actual) = (format!("{expected}\n"), format!("{actual}\n"));
            let diff = TextDiff::configure()
                .timeout(Duration::from_secs(1))
                .diff_lines(&expected, &actual);
            return labelled(
                "  ",
                diff.unified_diff().header("expected", "actual").to_string().trim_end_matches('\n'),
            );
        }
        if needs_quotes(expected) || needs_quotes(actual) {
            return [
                labelled("  expected: ", &format!("{expected:?}")),
                labelled("  actual:   ", &format!("{actual:?}")),
            ]
            .join("\n");
        }
    }
    let lines = [("  expected: ", expected), ("  actual:   ", actual)]
        .map(|(label, text)| text.map(|text| labelled(label, text)));
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// The warning for a failure that was found, and not shrunk to the end.
pub fn unshrunk(failure: &Failure) -> Option<&'static str> {
    (failure.is_confirmed() && !failure.shrunk && failure.scenario.is_none())
        .then_some("Shrinking was cut short, so fewer steps may do.")
}

pub fn failure(
    failure: &Failure,
    file: Option<&Path>,
    replay: &dyn Fn(&Path) -> String,
) -> Vec<String> {
    let state = failure
        .fault
        .state
        .as_ref()
        .map_or(String::new(), |state| format!(" (from the state {state})"));
    let message = format!("{}{state}", failure.fault.message);
    let mut blocks = vec![match failure.confirmation {
        Confirmation::Confirmed => format!("FAILED: {message}"),
        Confirmation::Differed(_) => format!("NOT REPLAYED: {message}"),
        Confirmation::Pending => format!("SEEN, BUT NOT YET REPLAYED: {message}"),
    }];
    blocks.push(match failure.steps() {
        [] => "  It fails at reset, before any step.".into(),
        taken if taken.len() <= MOST_LINES => {
            let rows = |index: usize| {
                failure.moments.get(index + 1).into_iter().flat_map(|moment| &moment.rows)
            };
            let indent = taken.len().to_string().len() + 6;
            let described = taken.iter().enumerate().map(|(index, step)| {
                rows(index)
                    .fold(step.to_string(), |text, row| format!("{text}\n{:indent$}{row}", ""))
            });
            steps(&described.collect::<Vec<_>>())
        }
        taken => steps(&taken.iter().map(ToString::to_string).collect::<Vec<_>>()),
    });
    blocks.push(comparison(&failure.fault));
    if let Confirmation::Differed(answer) = &failure.confirmation {
        blocks.extend([format!("  Replayed from reset, {answer}."), LIKELY_CAUSES.into()]);
    }
    if failure.fault.check.starts_with("the old version") {
        blocks.push("If the old version lacks an operation, mark that with `new: true`.".into());
    }
    blocks.extend(unshrunk(failure).map(str::to_owned));
    blocks.extend(failure.findings());
    if failure.is_confirmed() {
        blocks.push(format!("Without statewise:\n{}", failure.script));
    }
    blocks.extend(file.map(|file| format!("Replay: {}", replay(file))));
    blocks
}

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
        _ => format!("{verdict:?}").to_uppercase(),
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
