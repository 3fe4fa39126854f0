//! The result as JUnit XML: one suite, whose cases fail only if the run's exit code does.

use super::read::{Content, Report, Run};
use super::summary::{Summary, gist};
use crate::{draw, report};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use statewise_engine::{Failure, Setting, Verdict};
use statewise_explore::sequence;
use statewise_store::CheckResult;
use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

struct Case {
    /// The same in each run that finds the same, so that dashboards can keep a history.
    name: String,
    problem: Option<NonSuccessKind>,
    message: String,
    details: String,
}

pub fn document(report: &Report) -> Result<String, String> {
    let (mut cases, command) = match &report.content {
        Content::Run(run) if run.trials.is_some() => (of_run(run, report.verdict), "reliability"),
        Content::Run(run) if run.explored.is_some() => (of_run(run, report.verdict), "explore"),
        Content::Run(run) => (of_run(run, report.verdict), "test"),
        Content::Check(check) => (of_check(check), "check"),
        Content::Error(_) => (Vec::new(), "start"),
    };
    let summary = Summary::of(report);
    let words = summary.words(report);
    let is_broken = report.verdict == Verdict::Inconclusive || summary.error.is_some();
    let lacks_failure =
        report.verdict == Verdict::Failed && cases.iter().all(|case| case.problem.is_none());
    if cases.is_empty() || is_broken || lacks_failure {
        let failure = lacks_failure.then_some(NonSuccessKind::Failure);
        cases.push(Case {
            name: command.into(),
            problem: failure.or(is_broken.then_some(NonSuccessKind::Error)),
            message: summary.headline,
            details: words.clone(),
        });
    }

    let subject = text(report.subject());
    let mut suite = TestSuite::new(&subject);
    // A result holds no times, and some readers need the attribute.
    suite.set_time(Duration::ZERO).set_system_out(text(&words));
    let mut uses = HashMap::new();
    for mut case in cases {
        // GitLab keeps only one of the cases that share a name.
        let times = uses.entry(case.name.clone()).and_modify(|times| *times += 1).or_insert(1);
        case.name.extend((*times > 1).then(|| format!(" ({times})")));
        suite.add_test_case(case.in_class(&subject));
    }
    let mut document = quick_junit::Report::new("statewise");
    document.set_time(Duration::ZERO).add_test_suite(suite);
    let xml = document.to_string().map_err(|error| format!("cannot write JUnit XML: {error}"))?;
    // The schema `junit-10.xsd` allows this attribute on a suite, and not on the root.
    Ok(xml.replacen(r#" skipped="0""#, "", 1))
}

fn of_run(run: &Run, verdict: Verdict) -> Vec<Case> {
    let outcome = &run.result.outcome;
    // A target of reliability may be shown although some trials failed.
    let failures = outcome.failures.iter().zip(&run.result.files);
    let failures = failures.filter(|_| verdict != Verdict::Passed).map(of_failure);
    let settings = outcome.settings.iter().map(|setting| of_setting(setting, verdict));
    failures.chain(settings).collect()
}

fn of_failure((failure, file): (&Failure, &Option<PathBuf>)) -> Case {
    let mut name = failure.fault.check.clone();
    name.extend(failure.steps().last().map(|step| format!(" of {}", step.op)));
    name.extend(failure.fault.state.as_ref().map(|state| format!(" from {state}")));
    let mut blocks = report::failure(failure, None, &|_| String::new());
    blocks.extend(file.as_ref().map(|file| format!("Saved in {}", file.display())));
    blocks.retain(|block| !block.is_empty());
    let problem = match failure.is_confirmed() {
        true => NonSuccessKind::Failure,
        false => NonSuccessKind::Error,
    };
    Case {
        name,
        problem: Some(problem),
        message: gist(failure).into(),
        details: blocks.join("\n\n"),
    }
}

fn of_setting(setting: &Setting, verdict: Verdict) -> Case {
    let problem = match verdict {
        Verdict::Failed => NonSuccessKind::Failure,
        _ => NonSuccessKind::Error,
    };
    let failures = setting.failures.iter().map(|(op, message)| format!("\n{op}: {message}"));
    Case {
        name: format!("setting: {}", sequence(&setting.witness)),
        problem: (!setting.failures.is_empty()).then_some(problem),
        message: setting.to_string(),
        details: failures.fold(setting.to_string(), |all, line| all + &line),
    }
}

fn of_check(check: &CheckResult) -> Vec<Case> {
    let mistakes = check.mistakes.iter().map(|it| (it, NonSuccessKind::Failure, ""));
    let undecided = check.undecided.iter().map(|it| (it, NonSuccessKind::Error, "perhaps "));
    let cases = mistakes.chain(undecided).map(|(remark, problem, label)| Case {
        name: format!("{}: {}", remark.kind, remark.message),
        problem: Some(problem),
        message: format!("{label}{}", remark.kind),
        details: report::check::describe(check, remark, label),
    });
    cases.collect()
}

impl Case {
    fn in_class(self, class: &str) -> TestCase {
        let mut status =
            self.problem.map_or_else(TestCaseStatus::success, TestCaseStatus::non_success);
        status.set_message(text(&self.message)).set_description(text(&self.details));
        let mut case = TestCase::new(text(&self.name), status);
        case.set_classname(class).set_time(Duration::ZERO);
        if self.problem.is_none() {
            case.set_system_out(text(&self.details));
        }
        case
    }
}

/// `text` with stand-ins for what XML forbids or the writer would drop, as it does tabs.
fn text(text: &str) -> String {
    let visible: String = text.replace('\t', "␉").chars().map(draw::visible).collect();
    // Jenkins and GitLab would attach whatever file follows that mark.
    visible.replace("[[ATTACHMENT|", "[[ATTACHMENT¦")
}
