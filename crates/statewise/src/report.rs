//! What a test prints.

use statewise_engine::{Confirmation, Ending, Failure, Outcome, counted, grouped, repeats};
use std::path::PathBuf;
use std::time::Duration;

const ASSUMPTION: &str =
    "if the machine is deterministic and its fingerprint, if any, leaves nothing out";

const LIKELY_CAUSES: &str = "\
The machine did not behave the same way twice. Likely causes:
  - It keeps state in a static or a file that outlives a sequence.
  - It depends on a clock, on random numbers, on threads, or on the order of a HashMap.
  - With `#[machine(clone)]`, a clone shares something with its original, or drops something.";

/// The name of `T` without its modules, as it is written where it is declared.
pub fn short_name<T: ?Sized>() -> String {
    let mut name = String::new();
    for piece in std::any::type_name::<T>().replace("::{{closure}}", "").split("::") {
        name.truncate(name.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len());
        name += piece;
    }
    name
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}")).collect::<Vec<_>>().join("\n")
}

fn listed(steps: &[String]) -> String {
    let line = |(step, times): (&String, usize)| {
        if times > 1 { format!("{step} × {}", grouped(times as u64)) } else { step.clone() }
    };
    indented(&repeats(steps).map(line).collect::<Vec<_>>().join("\n"))
}

fn failure(name: &str, failure: &Failure) -> Vec<String> {
    let length = counted(failure.steps().len() as u64, "step");
    let steps = || listed(&failure.steps().iter().map(ToString::to_string).collect::<Vec<_>>());
    let state = failure.fault.state.as_ref().map_or(String::new(), |state| {
        format!("\nThe last step began in the design state {state}.")
    });
    let message = format!("{}{state}", failure.fault.message);
    match &failure.confirmation {
        Confirmation::Confirmed => {
            let whole = failure.shrunk || failure.scenario.is_some();
            let heading = format!(
                "{name} fails after {length}{}:",
                if whole { "" } else { ", which are not fully shrunk" }
            );
            [heading, indented(&failure.script), message]
                .into_iter()
                .chain(failure.findings())
                .collect()
        }
        Confirmation::Differed(answer) => {
            let heading = format!(
                "{name} is inconclusive: it failed after {length}, but replayed from reset, {answer}."
            );
            vec![heading, steps(), message, LIKELY_CAUSES.into()]
        }
        Confirmation::Pending => vec![
            format!("{name} failed after {length}, which were not replayed:"),
            steps(),
            message,
        ],
    }
}

/// Why a test does not pass. `files` says where each failure is saved.
pub(crate) fn complaint<M>(outcome: &Outcome, files: &[Option<PathBuf>]) -> String {
    let name = short_name::<M>();
    let mut blocks = outcome.failures.first().map_or_else(Vec::new, |first| failure(&name, first));
    match &outcome.ending {
        Ending::Broken(error, steps) => {
            blocks.push(format!("The test of {name} has a mistake of its own: {error}"));
            blocks.extend((!steps.is_empty()).then(|| format!("The steps that led there:\n{}", listed(steps))));
        }
        Ending::CutShort if blocks.is_empty() => blocks.push(format!("Not every test of {name} ran to its end, so this establishes nothing.")),
        Ending::Untested(reason) => blocks.push(format!("{name} is inconclusive: {reason}.")),
        Ending::NothingRan => blocks.push(format!("Nothing was tested: no operation of {name} could run. Look at each `when` and `#[from]`, and at the budget.")),
        _ => {}
    }
    let settings: Vec<_> = outcome.settings.iter().map(ToString::to_string).collect();
    blocks.extend(
        (!settings.is_empty()).then(|| format!("By setting:\n{}", indented(&settings.join("\n")))),
    );
    let mut lines = Vec::new();
    for (index, file) in
        files.iter().enumerate().filter_map(|(index, file)| Some((index, file.as_ref()?.display())))
    {
        lines.push(if index == 0 {
            format!("Saved in {file}, which runs first next time.")
        } else {
            format!("A different failure is saved in {file}.")
        });
    }
    lines.extend(outcome.notes.iter().map(|note| format!("Note: {note}.")));
    lines.push(format!(
        "{} run with STATEWISE_SEED={}.",
        counted(outcome.steps, "step"),
        outcome.seed
    ));
    blocks.push(lines.join("\n"));
    blocks.join("\n\n")
}

pub(crate) fn cut_off(outcome: &Outcome, time: Duration) -> String {
    format!(
        "the search was cut off at {} s, after {}",
        time.as_secs(),
        counted(outcome.steps, "step")
    )
}

/// What a test that passes should still say, one thing a line.
pub(crate) fn remarks<M>(outcome: &Outcome) -> String {
    let never_ran = outcome.never_ran().into_iter().map(|op| format!("`{op}` never ran"));
    let uncovered = outcome.coverage.iter().flat_map(|coverage| {
        let ([states, transitions], unseen) = (coverage.gaps(), coverage.unseen());
        let lists = [
            (states, "the design state", "reached"),
            (transitions, "the transition", "taken"),
            (unseen, "the representation state", "seen"),
        ];
        lists.into_iter().flat_map(|(names, what, how)| {
            names.into_iter().map(move |name| format!("{what} `{name}` was never {how}"))
        })
    });
    let claim = match &outcome.ending {
        Ending::Suite(claim) | Ending::Finished(claim) if outcome.established.is_none() => {
            Some(claim.clone())
        }
        Ending::Exhausted(states) => Some(format!(
            "every input was tried in each of the {}, {ASSUMPTION}",
            counted(*states as u64, "reachable state")
        )),
        _ => outcome.established.as_ref().map(|claim| format!("{claim}, {ASSUMPTION}")),
    };
    claim
        .into_iter()
        .chain(never_ran)
        .chain(uncovered)
        .chain(outcome.notes.iter().cloned())
        .map(|remark| format!("statewise: {}: {remark}\n", short_name::<M>()))
        .collect()
}
