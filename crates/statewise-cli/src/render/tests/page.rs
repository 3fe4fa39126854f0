use super::results::{HOSTILE, failure, of_each_sort, run, step, trials, with_chart};
use crate::draw::tests::charts;
use crate::render::html;
use statewise_engine::{Confirmation, Ending, Failure, Rng, Value};
use std::process::Command;

/// What a reader sees of the page, without its markup.
fn words(result: &Value) -> String {
    let page = html(result).unwrap();
    let body = page.split_once("<body>").unwrap().1;
    body.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect()
}

#[track_caller]
fn says(result: &Value, phrases: &[&str]) {
    let words = words(result);
    for phrase in phrases {
        assert!(words.contains(phrase), "no {phrase:?} in {words}");
    }
}

fn failed(failure: Failure) -> Value {
    run(Ending::Failure, vec![failure]).to_json()
}

/// A failure of 1,001 steps, whose pushes take so many `values` in turn.
fn long_failure(values: u64) -> Value {
    let pushes = (0..1_000).map(|index| step("push", index % values));
    failed(failure(pushes.chain([step("pop", 1u64)]).collect()))
}

#[test]
fn each_ending_claims_no_more_than_it_has_shown() {
    let ended = |ending| run(ending, Vec::new()).to_json();
    let doubt = "A sequence that did not run may still fail.";
    says(
        &ended(Ending::Time),
        &["Passed: no failure found within the time", doubt, "no reliability figure"],
    );
    says(&ended(Ending::Replayed), &["Passed: the given sequences ran", doubt]);
    says(&ended(Ending::CutShort), &["Inconclusive: not every test ran"]);
    says(&ended(Ending::Interrupted), &["Interrupted: the step that was cut short"]);
    says(&ended(Ending::Broken("no `x`".into(), Vec::new())), &["Error: ", "no `x`"]);

    let mut exhausted = run(Ending::Exhausted(12), Vec::new());
    exhausted.assumptions = vec!["it is deterministic".into()];
    says(
        &exhausted.to_json(),
        &["exhausted the 12 reachable states", "assumes that it is deterministic"],
    );
    exhausted.more = vec![("verdict", "inconclusive".into())];
    assert!(!words(&exhausted.to_json()).contains("Passed"));

    let mut flaky = failure(vec![step("pop", 1u64)]);
    flaky.confirmation = Confirmation::Differed("it passed".into());
    says(
        &failed(flaky),
        &["Inconclusive: a failure was seen", "Unconfirmed: ", "from reset, it passed."],
    );
}

#[test]
fn runs_and_long_middles_are_folded() {
    says(&long_failure(1), &["1push(0) × 1,000Valuessize: 0 → 1000", "1,001pop(1) ✗ fails"]);
    says(
        &long_failure(7),
        &["Steps 8 to 993", "500push(2)Valuessize: 499 → 500", "size: 1000 → 1001"],
    );

    let mut longer = failure((0..30_000u64).map(|index| step("push", index)).collect());
    longer.moments.truncate(100);
    says(
        &failed(longer),
        &["It ends after 99 steps.", "Steps 5,008 to 29,992 are only in the JSON"],
    );
}

#[test]
fn only_the_fields_that_changed_are_shown() {
    let mut found = failure(vec![step("open", true)]);
    let states = [r#"{"open": false, "clock": 1, "note": 2}"#, r#"{"open": true, "clock": 1}"#];
    for (moment, oven) in found.moments.iter_mut().zip(states) {
        moment.readings = vec![("oven".into(), Value::from_json(oven).unwrap())];
    }
    says(&failed(found), &["failsValuesoven.open: false → trueoven.note: 2 → goneExpected"]);
}

#[test]
fn outputs_are_compared_by_words_or_by_lines() {
    let compared = |expected: &str, actual: &str| {
        let mut found = failure(Vec::new());
        (found.fault.expected, found.fault.actual) = (Some(expected.into()), Some(actual.into()));
        html(&failed(found)).unwrap()
    };
    assert!(compared("[10,20]", "[10,21]").contains("<pre>[10,<mark>21</mark>]</pre>"));
    assert!(compared("a", "a ").contains("<pre>&quot;a<mark> </mark>&quot;</pre>"));
    assert!(compared("a\nb", "a\nc").contains("<span>  a</span><del>− b</del><ins>+ c</ins>"));
}

fn failure_in_player() -> Value {
    let mut found = failure(vec![step("demo", 1u64), step("stop", 1u64)]);
    let states = ["Off", "Playing and Lit", "Stopped and Lit"];
    for (moment, state) in found.moments.iter_mut().zip(states) {
        moment.design_state = Some(state.into());
    }
    (found.moments[1].transitions, found.moments[2].transitions) = (vec![3], vec![6]);
    found.fault.state = Some(states[1].into());
    with_chart(run(Ending::Failure, vec![found]), &charts::player()).to_json()
}

#[test]
fn marks_on_the_chart_do_not_rely_on_colour() {
    let marked = ["► Off", "► demo", "✗ Playing", "✗ Lit", "✗ stop", "• eject", "○ plug", "○ Flat"];
    says(&failure_in_player(), &marked);
    says(&failure_in_player(), &["10 of 11 states", "says nothing of the program's own states"]);
}

#[test]
fn a_huge_chart_is_not_drawn_and_its_gaps_come_first() {
    let result = with_chart(run(Ending::Steps, Vec::new()), &charts::mealy(3_000, 10)).to_json();
    says(&result, &["With 30,000 transitions, the chart is too large", "Enteredq3000never"]);
    assert!(html(&result).unwrap().len() < 200_000);
}

#[test]
fn trials_are_pictured_only_where_they_bear_a_bound() {
    let with = |terms| trials("daily", &[5, 40, 12], terms);
    says(
        &with(""),
        &["Failed: with 95% confidence", "The bound against trials", "The 3 runs that ended"],
    );
    says(&with(r#", "stress": 2"#), &["Failed under stress: ", "no figure for real use"]);
    let lacking = with(r#", "shard_count": 2, "lacks_shards": true"#);
    says(&lacking, &["no bound is given, as that takes every shard."]);
    assert!(!words(&lacking).contains("The bound against trials"));
}

#[test]
fn text_stays_text() {
    for result in of_each_sort(HOSTILE) {
        let page = html(&result).unwrap();
        assert!(page.contains("&lt;x-hostile"));
        for markup in ["<x-hostile", "<script", "<!--", "]]>", "\0", "\u{1b}", "\r", "\u{202e}"] {
            assert!(!page.contains(markup), "{markup:?} in {page}");
        }
    }
}

/// What the browser finds wrong with the `pages`.
fn browse(pages: impl IntoIterator<Item = (String, String)>) -> String {
    let folder = tempfile::tempdir().unwrap();
    let mut browser = Command::new("python3");
    browser.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../../.ci/browse.py"));
    for (name, page) in pages {
        let path = folder.path().join(name).with_extension("html");
        std::fs::write(&path, page).unwrap();
        browser.arg(path);
    }
    let output = browser.output().unwrap();
    let problems = String::from_utf8(output.stdout).unwrap().trim().to_owned();
    let error = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.success(), problems.is_empty(), "{error}");
    problems
}

#[test]
#[ignore = "needs Chromium"]
fn pages_are_sound_in_a_browser() {
    let mut rng = Rng::new(1, 0);
    let lengths: Vec<_> = (0..60).map(|_| (1..).find(|_| rng.one_in(300)).unwrap()).collect();
    let results = [
        ("long-run", long_failure(1)),
        ("long-middle", long_failure(7)),
        ("chart", failure_in_player()),
        ("reliability", trials("daily", &lengths, r#", "failure_rate": 0.01"#)),
    ];
    let hostile = of_each_sort(&format!("{HOSTILE}{}", "wide".repeat(40)));
    let hostile = ["run", "explore", "check", "trials", "error"].into_iter().zip(hostile);
    let hostile = hostile.map(|(sort, result)| (format!("hostile-{sort}"), result));
    let results =
        results.map(|(name, result)| (name.to_owned(), result)).into_iter().chain(hostile);
    assert_eq!(browse(results.map(|(name, result)| (name, html(&result).unwrap()))), "");
}

#[test]
#[ignore = "needs Chromium"]
fn the_browser_notices_each_sort_of_problem() {
    let page = r#"<p style="width: 900px; color: #ccc">pale</p><img src="absent.png">"#;
    let problems = browse([("canary".into(), page.into())]);
    for sort in ["request:", "console:", "element: img", "contrast:", "phone: scrolls sideways"] {
        assert!(problems.contains(sort), "no {sort} in {problems}");
    }
}
