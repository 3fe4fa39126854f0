//! A failure, for people.

use similar::TextDiff;
use statewise_engine::{Confirmation, Failure, Fault, counted, grouped, repeats};
use std::path::Path;
use std::time::Duration;

/// The most lines shown of a diff or a value.
pub const MOST_LINES: usize = 60;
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
    ["output", "difference", "law"].iter().any(|check| fault.is_of(check))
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
