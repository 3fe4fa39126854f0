use super::{complain_if_broken, load, open_shelf, refuse_among};
use crate::arguments::Replay;
use crate::compare::Comparing;
use crate::report::{self, labelled};
use crate::{Exit, signals, terminal};
use statewise_engine::{Ending, Outcome, Scenario, Verdict, counted};
use statewise_store::{FOLDER, RunResult};
use std::path::PathBuf;

pub fn replay(replay: &Replay) -> Result<Exit, String> {
    let mut reports = replay.target.reports.paths();
    reports.try_for_each(|path| refuse_among(&replay.failures, "a saved sequence", path))?;
    let (file, lineup) = load(&replay.target)?;
    let read = |path: &PathBuf| {
        let saved = statewise_store::read(path)?;
        Ok(Scenario { name: path.display().to_string(), steps: saved.steps, draft: saved.draft })
    };
    let (scenarios, notes) = match &replay.failures[..] {
        [] => open_shelf(&file).map(|(_, scenarios, notes)| (scenarios, notes))?,
        paths => (paths.iter().map(read).collect::<Result<_, String>>()?, Vec::new()),
    };

    signals::catch();
    let (mut number, mut shown) = (0, 0);
    let mut outcome = statewise_engine::replay(
        Comparing::new(&lineup, 1)?,
        &scenarios,
        |scenario, system, step| {
            if replay.target.json {
                return;
            }
            match step {
                None => {
                    terminal::print(&format!(
                        "{}{}",
                        if shown > 0 { "\n" } else { "" },
                        scenario.name
                    ));
                    (number, shown) = (0, shown + 1);
                }
                Some(step) => {
                    number += 1;
                    terminal::print(&format!("{number:>3}. {step}"));
                    system.subject().last_step().iter().for_each(|(label, text)| {
                        terminal::print(&labelled(&format!("     {label}"), text))
                    });
                }
            }
        },
    );
    outcome.notes.extend(notes);
    outcome.notes.extend(lineup.missing_upgrades(&scenarios));
    let files = outcome
        .failures
        .iter()
        .map(|failure| failure.scenario.as_ref().map(PathBuf::from))
        .collect();
    let more = super::chart_field(&file);
    let result = RunResult { files, more, ..RunResult::new(&file.name, outcome, 1) };
    if replay.target.json {
        terminal::print_json(&result.to_json());
    } else if scenarios.is_empty() {
        terminal::print(&format!(
            "INCONCLUSIVE: {} holds no sequence for this model.",
            file.folder.join(FOLDER).display()
        ));
    } else {
        terminal::print(&summary(&result.outcome, scenarios.len()));
    }
    complain_if_broken(&result.outcome);
    Ok(replay.target.reports.write(|| result.to_json(), Exit::from(&result.outcome)))
}

fn summary(outcome: &Outcome, sequences: usize) -> String {
    let mut blocks = Vec::new();
    for failure in &outcome.failures {
        let name = failure
            .scenario
            .as_ref()
            .filter(|_| sequences > 1)
            .map_or(String::new(), |name| format!(" of {name}"));
        let heading =
            format!("FAILED at step {}{name}: {}", failure.steps().len(), failure.fault.message);
        blocks.push(format!("{heading}\n\n{}", report::comparison(&failure.fault)));
    }
    blocks.extend(match outcome.ending {
        _ if outcome.verdict() == Verdict::Passed => Some(format!(
            "PASSED: {}, {}.",
            counted(sequences as u64, "sequence"),
            counted(outcome.steps, "step")
        )),
        Ending::NothingRan => Some("INCONCLUSIVE: there was no step to run.".into()),
        Ending::Interrupted => {
            Some("INTERRUPTED: the step that was cut short has no verdict.".into())
        }
        _ => None,
    });
    blocks.extend(
        outcome.coverage.as_ref().filter(|_| outcome.failures.is_empty()).map(report::coverage),
    );
    blocks.extend(outcome.notes.iter().map(|note| format!("Note: {note}.")));
    blocks.iter().map(|block| format!("\n{block}")).collect::<Vec<_>>().join("\n")
}
