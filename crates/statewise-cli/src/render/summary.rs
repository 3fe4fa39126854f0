//! The verdict in a sentence, and what it does and does not establish. Both reports use these words.

use super::read::{Content, Explored, Report, Run};
use crate::report;
use statewise_engine::{Ending, Extent, Failure, Outcome, Verdict, counted};
use statewise_reliability::Reliability;
use statewise_store::CheckResult;

const NO_FIGURE: &str =
    "This is no reliability figure: the steps were not drawn from a usage profile.";
const ONLY_THE_MODEL: &str =
    "It says nothing of operations, values or checks that the model leaves out.";

#[derive(Default)]
pub struct Summary {
    /// As on the terminal: a label in capitals, a colon and a sentence.
    pub headline: String,
    /// Why the run could not start or go on.
    pub error: Option<String>,
    pub established: Vec<String>,
    pub limits: Vec<String>,
    pub notes: Vec<String>,
}

impl Summary {
    pub fn of(report: &Report) -> Summary {
        match &report.content {
            Content::Run(run) => Summary::of_run(run, report.verdict),
            Content::Check(check) => Summary::of_check(check),
            Content::Error(error) => Summary {
                headline: "ERROR: the run could not start, so nothing was tested.".into(),
                error: Some(error.clone()),
                ..Summary::default()
            },
        }
    }

    /// All of it as plain text, with the work and the coverage of its `report`.
    pub fn words(&self, report: &Report) -> String {
        let mut lines = vec![self.headline.clone()];
        lines.extend(self.error.clone());
        lines.extend([&self.established[..], &self.limits, &self.notes].concat());
        if let Content::Run(run) = &report.content {
            lines.push(report::work(&run.result));
            lines.extend(run.result.outcome.coverage.as_ref().map(report::coverage));
            lines.extend(run.trials.as_ref().map(Reliability::details));
        }
        lines.join("\n")
    }

    fn of_check(check: &CheckResult) -> Summary {
        let mut established = report::check::conclusion(check);
        let headline = established.remove(0);
        let mut limits = established.split_off(usize::from(check.bounds.is_empty()));
        limits.push("The program was not run, so this says nothing about it.".into());
        Summary { headline, established, limits, ..Summary::default() }
    }

    fn of_run(run: &Run, verdict: Verdict) -> Summary {
        let outcome = &run.result.outcome;
        let mut summary = Summary::default();
        summary.notes.extend(outcome.notes.iter().map(|note| format!("Note: {note}.")));
        if let Ending::Broken(error, _) = &outcome.ending {
            summary.error = Some(error.clone());
        }
        match (&run.trials, verdict) {
            (Some(trials), _) => summary.add_trials(trials, verdict),
            (None, Verdict::Failed) => summary.add_failures(outcome),
            (None, Verdict::Inconclusive) => summary.add_doubt(outcome),
            (None, Verdict::Passed) => match &run.explored {
                Some(explored) => summary.add_exploration(explored, outcome),
                None => summary.add_pass(outcome),
            },
        }
        if verdict == Verdict::Passed {
            let assumptions = run.result.assumptions.iter();
            summary.limits.extend(assumptions.map(|it| format!("This assumes that {it}.")));
            // Trials have said so among their own limits.
            let never_ran = outcome.never_ran();
            summary.limits.extend(
                (!never_ran.is_empty() && run.trials.is_none())
                    .then(|| format!("Never ran: `{}`.", never_ran.join("`, `"))),
            );
        }
        summary
    }

    fn add_failures(&mut self, outcome: &Outcome) {
        let confirmed: Vec<_> = outcome.failures.iter().filter(|it| it.is_confirmed()).collect();
        let (what, which) = match confirmed[..] {
            [only] => (format!("{}, {}", gist(only), when(only)), "The sequence"),
            _ => (
                format!("{} were found", counted(confirmed.len() as u64, "distinct failure")),
                "Each sequence",
            ),
        };
        self.headline = format!("FAILED: {what}.");
        self.established.push(format!("{which} was replayed from reset, and failed as shown."));
        self.established
            .extend(report::conclusion(outcome).filter(|_| outcome.ending != Ending::Interrupted));
        if confirmed.iter().any(|failure| !failure.shortest && !failure.steps().is_empty()) {
            self.limits
                .push("A shorter sequence may fail too. Only enumeration rules that out.".into());
        }
        self.limits.push("There may be other failures than those shown.".into());
        self.limits.push(NO_FIGURE.into());
        self.notes
            .extend(report::conclusion(outcome).filter(|_| outcome.ending == Ending::Interrupted));
    }

    fn add_doubt(&mut self, outcome: &Outcome) {
        let stop = report::conclusion(outcome).filter(|_| outcome.verdict() != Verdict::Passed);
        self.headline = match outcome.ending {
            Ending::Broken(..) => "ERROR: the test itself could not go on.".into(),
            _ if outcome.ending != Ending::Interrupted && !outcome.failures.is_empty() => {
                "INCONCLUSIVE: a failure was seen, but a replay from reset did not confirm it."
                    .into()
            }
            _ => stop.unwrap_or_else(|| "INCONCLUSIVE: the run has no verdict.".into()),
        };
        self.established.extend(report::enumeration(outcome));
        self.limits.push("It shows neither that the program is right nor that it is wrong.".into());
    }

    fn add_pass(&mut self, outcome: &Outcome) {
        self.headline = report::conclusion(outcome)
            .unwrap_or_else(|| "PASSED: the given sequences ran, and none failed.".into());
        self.established.push(match outcome.ending {
            Ending::Exhausted(_) => {
                "No sequence of the model's inputs fails one of its checks.".into()
            }
            _ => "No step that ran has failed a check of the model.".into(),
        });
        self.established.extend(report::enumeration(outcome));
        let limit = match outcome.ending {
            Ending::Exhausted(_) => None,
            Ending::Suite(_) => Some("Beyond the terms of that claim, a sequence may still fail."),
            _ => Some("A sequence that did not run may still fail."),
        };
        self.limits.extend(limit.into_iter().chain([ONLY_THE_MODEL, NO_FIGURE]).map(str::to_owned));
    }

    fn add_exploration(&mut self, explored: &Explored, outcome: &Outcome) {
        let count = outcome.states.unwrap_or(explored.graph.states.len());
        self.headline = statewise_explore::headline(explored.extent, count, explored.is_exact);
        self.established.push("Each state was reached from reset, by its witness.".into());
        let sampled = format!("The inputs of `{}` were sampled.", explored.sampled.join("`, `"));
        let limits = [
            (true, "It maps the states, and does not judge whether they are right."),
            (explored.extent != Extent::Closed, "The program may reach further states."),
            (!explored.sampled.is_empty(), sampled.as_str()),
            (!explored.is_exact, statewise_explore::INEXACT),
            (!explored.invariants.is_empty(), "The invariants are observed, and not proved."),
        ];
        self.limits.extend(limits.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
    }

    fn add_trials(&mut self, trials: &Reliability, verdict: Verdict) {
        let label = verdict.name().to_uppercase();
        let stress = if trials.describes_real_use() { "" } else { " UNDER STRESS" };
        let [counts, claim, assumptions] = trials.statements();
        let mut claim = claim.lines();
        let mut sentence = claim.next().unwrap_or_default().chars();
        let initial: String = sentence.next().into_iter().flat_map(char::to_lowercase).collect();
        self.headline = format!("{label}{stress}: {initial}{}", sentence.as_str());
        self.established.extend(counts.lines().chain(claim).map(str::to_owned));
        let assumptions = assumptions.trim().replace(",\n", ", ");
        self.limits.extend(assumptions.lines().map(str::to_owned));
        self.limits.push("It says nothing of other use than the profile's.".into());
    }
}

/// The first line of what went wrong.
pub fn gist(failure: &Failure) -> &str {
    failure
        .fault
        .message
        .lines()
        .next()
        .unwrap_or(&failure.fault.check)
        .trim_end_matches(['.', ':'])
}

fn when(failure: &Failure) -> String {
    match failure.steps().len() {
        0 => "at reset".into(),
        steps => format!("in a sequence of {}", counted(steps as u64, "step")),
    }
}
