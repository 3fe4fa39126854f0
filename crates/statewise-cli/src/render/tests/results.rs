//! Results of every sort, for the tests of both reports.

use crate::draw::tests::charts;
use statewise_engine::{
    Argument, Confirmation, Coverage, Ending, Failure, Fault, Moment, Outcome, Region, Setting,
    Step, Usage, Value,
};
use statewise_model::Chart;
use statewise_reliability::Reliability;
use statewise_store::fields::Field;
use statewise_store::{CheckResult, Remark, RunResult};

pub const HOSTILE: &str = "</style></title></pre><x-hostile onload=\"a\">' onclick='b'<script>c</script>\
                           <!-- ]]> &amp; \0\u{1b}[31m\t\r\n\u{202e}\u{ffff} [[ATTACHMENT|x]]";

pub fn step(op: &str, value: impl Into<Value>) -> Step {
    Step { op: op.into(), args: vec![Argument { name: op.into(), value: value.into() }] }
}

/// A confirmed failure in which each step adds one to `size`.
pub fn failure(steps: Vec<Step>) -> Failure {
    let fault = Fault {
        check: "output".into(),
        message: "`pop` gave the wrong output".into(),
        expected: Some("top is 7".into()),
        actual: Some("top is 0".into()),
        state: None,
    };
    let moment =
        |size: usize| Moment { readings: vec![("size".into(), size.into())], ..Moment::default() };
    let moments = (0..=steps.len()).map(moment).collect();
    let mut failure = Failure::seen(steps, fault);
    (failure.moments, failure.confirmation) = (moments, Confirmation::Confirmed);
    failure.shrunk = true;
    failure
}

pub fn run(ending: Ending, failures: Vec<Failure>) -> RunResult {
    let mut outcome = Outcome::empty(1, ending);
    (outcome.steps, outcome.failures) = (5_000, failures);
    RunResult::new("stack.yaml", outcome, 1)
}

/// `result` with `chart`, of which everything has been met but the last state and transition.
pub fn with_chart(mut result: RunResult, chart: &Chart) -> RunResult {
    let counts = |names: Vec<&str>| {
        let counts = (1..=names.len()).map(|number| u64::from(number < names.len()));
        names.iter().map(|name| name.to_string()).zip(counts).collect()
    };
    result.outcome.coverage = Some(Coverage {
        states: counts((1..chart.states.len()).map(|state| chart.name(state)).collect()),
        transitions: counts(chart.transitions.iter().map(|it| chart.name(it.source)).collect()),
        representation: counts(vec![chart.name(1)]),
        ..Coverage::default()
    });
    result.more.push(("chart", chart.to_value()));
    result
}

/// A failed run with `text` wherever text can be.
pub fn saying(text: &str) -> RunResult {
    let (own, steps) = (|| text.to_owned(), || vec![step(text, text)]);
    let mut found = failure(steps());
    let actual = Some(format!("{text}!"));
    found.fault = Fault {
        check: format!("{text} output"),
        message: own(),
        expected: Some(own()),
        actual,
        state: Some(own()),
    };
    found.moments[1] = Moment {
        output: Some(own()),
        design_state: Some(own()),
        transitions: vec![0],
        readings: vec![(own(), Value::map([(text, text.into())]))],
        files: vec![own()],
        rows: vec![own()],
    };
    found.regions = vec![Region { argument: own(), steps: vec![1], finding: own() }];
    (found.script, found.bad_after, found.scenario) = (own(), Some((1, own())), Some(own()));
    let mut doubtful = found.clone();
    doubtful.confirmation = Confirmation::Differed(own());

    let mut result = with_chart(run(Ending::Failure, vec![found, doubtful]), &charts::saying(text));
    (result.subject, result.assumptions) = (own(), vec![own()]);
    result.files[0] = Some(text.into());
    let outcome = &mut result.outcome;
    (outcome.notes, outcome.discovery) = (vec![own()], vec![(1, 1), (9, 4)]);
    outcome.operations = vec![Usage { name: own(), runs: 0, recalled: 0 }];
    outcome.settings =
        vec![Setting { witness: steps(), inputs: 1, whole: true, failures: vec![(own(), own())] }];
    result
}

/// An exploration of two states, with `text` wherever text can be.
pub fn explored(text: &str) -> Value {
    let step = step(text, text).to_value().to_json();
    let text = Value::from(text).to_json();
    let invariants = format!(r#"[{{"condition": {text}, "design_state": {text}, "support": 2}}]"#);
    let exploration = format!(
        r#"{{"extent": "depth", "complete_depth": 1, "exact": false, "sampled": [{text}],
            "growth": [1, 1], "behind": {{{text}: 2}}, "own_readings": 1,
            "states": [{{"witness": [], "design_state": {text}, "readings": {{{text}: 0}}}},
                       {{"witness": [{step}], "design_state": {text}, "readings": {{{text}: {text}}}}}],
            "transitions": [{{"from": 0, "to": 1, "steps": [{step}]}}],
            "observed_invariants": {invariants}, "refuted_invariants": {invariants}}}"#
    );
    let mut result = run(Ending::Finished("no step failed".into()), Vec::new());
    result.outcome.states = Some(2);
    result.more.push(("exploration", Value::from_json(&exploration).unwrap()));
    result.to_json()
}

pub fn checked(text: &str) -> CheckResult {
    let remark = Remark {
        kind: text.into(),
        message: text.into(),
        place: Some((text.into(), 3)),
        steps: Some(vec![step(text, text)]),
    };
    CheckResult {
        subject: text.into(),
        relation: Some(("neither".into(), text.into())),
        mistakes: vec![remark.clone()],
        undecided: vec![remark],
        states: 4,
        bounds: vec![text.into()],
        left_out: vec![text.into()],
    }
}

/// Trials of the `kind` of use, in runs of these `lengths` that each end in a failure. `terms` are
/// fields in place of the usual ones.
pub fn trials(kind: &str, lengths: &[u64], terms: &str) -> Value {
    let (trials, failures) = (lengths.iter().sum::<u64>(), lengths.len());
    let point = |failures: usize| {
        let trials: u64 = lengths[..failures].iter().sum();
        format!(r#"{{"trials_by_kind": [{trials}], "failures_by_kind": [{failures}]}}"#)
    };
    let history: Vec<_> = (1..=failures).map(point).collect();
    let (history, kind) = (history.join(","), Value::from(kind).to_json());
    let counts = format!(
        r#"{{"profile": "0", "seed": 1, "confidence": 0.95,
            "failure_rate": null, "planned_trials": {trials}, "life_test": {failures}, "stress": null,
            "shard_count": 1, "shards": [1], "lacks_shards": false, "ending": "complete",
            "other_shares": null, "stray_failures": 0, "history": [{history}],
            "kinds": [{{"name": {kind}, "share": 1, "trials": {trials}, "failures": {failures},
                "dead_ends": 0, "endless": 0, "narrowed": 1, "steps": {trials}0, "bernoulli": "plausible"}}],
            "groups": [{{"check": "output", "op": "pop", "design_state": null, "confirmed": true,
                "failures_by_kind": [{failures}]}}],
            "life": {{"runs": {failures}, "run_lengths": {lengths:?}, "censored": []}}{terms}}}"#
    );
    let reliability = Reliability::read(&Value::from_json(&counts).unwrap()).unwrap();
    let result = run(Ending::Steps, vec![failure(vec![step("pop", 1u64)])]);
    let more =
        statewise_reliability::Run { reliability, outcome: result.outcome.clone() }.json_fields();
    RunResult { more, ..result }.to_json()
}

/// One result of each sort, with `text` wherever text can be.
pub fn of_each_sort(text: &str) -> [Value; 5] {
    [
        saying(text).to_json(),
        explored(text),
        checked(text).to_json(),
        trials(text, &[5, 40, 12], r#", "failure_rate": 0.01"#),
        RunResult::error_json(text),
    ]
}
