use super::results::{HOSTILE, checked, failure, of_each_sort, run, step, trials};
use crate::render::junit;
use roxmltree::Document;
use statewise_engine::{Confirmation, Ending, Setting, Value};
use statewise_store::RunResult;

/// Each case as `name: passed`, `failure` or `error`. The totals must agree with them.
fn cases(result: &Value) -> Vec<String> {
    let xml = junit(result).unwrap();
    let document = Document::parse(&xml).unwrap();
    let all = |name| document.descendants().filter(move |node| node.has_tag_name(name));
    for (total, element) in [("tests", "testcase"), ("failures", "failure"), ("errors", "error")] {
        let stated = document.root_element().attribute(total).unwrap();
        assert_eq!(stated, all(element).count().to_string());
    }
    assert!(!document.root_element().has_attribute("skipped"), "the schema forbids it");
    let case = |case: roxmltree::Node| {
        let status = case.first_element_child().unwrap().tag_name().name();
        format!("{}: {}", case.attribute("name").unwrap(), status.replace("system-out", "passed"))
    };
    all("testcase").map(case).collect()
}

#[test]
fn a_run_without_failures_is_one_case() {
    let of = |ending| cases(&run(ending, Vec::new()).to_json());
    assert_eq!(of(Ending::Steps), ["test: passed"]);
    for ending in [Ending::CutShort, Ending::Interrupted, Ending::Broken("why".into(), Vec::new())]
    {
        assert_eq!(of(ending), ["test: error"]);
    }
    assert_eq!(cases(&RunResult::error_json("why")), ["start: error"]);
}

#[test]
fn each_failure_is_a_case_with_a_name_of_its_own() {
    let mut failures = vec![failure(vec![step("pop", 1u64)]); 3];
    failures[2].confirmation = Confirmation::Pending;
    let result = run(Ending::Failure, failures).to_json();
    let expected =
        ["output of pop: failure", "output of pop (2): failure", "output of pop (3): error"];
    assert_eq!(cases(&result), expected);
    assert!(junit(&result).unwrap().contains("1. pop(1)\n\n  expected: top is 7"));
}

#[test]
fn each_setting_is_a_case_and_hides_no_doubt() {
    let mut result = run(Ending::CutShort, Vec::new());
    let witness = vec![step("mode", 1u64)];
    result.outcome.settings =
        vec![Setting { witness, inputs: 4, whole: true, failures: Vec::new() }];
    assert_eq!(cases(&result.to_json()), ["setting: mode(1): passed", "test: error"]);
}

#[test]
fn a_mistake_fails_and_what_is_undecided_is_an_error() {
    assert_eq!(cases(&checked("a").to_json()), ["a: a: failure", "a: a (2): error"]);
}

#[test]
fn a_target_that_is_shown_passes_in_spite_of_failures() {
    let with_target =
        |rate| cases(&trials("a", &[900, 700], &format!(r#", "failure_rate": {rate}"#)));
    assert_eq!(with_target(0.1), ["reliability: passed"]);
    assert_eq!(with_target(0.0001), ["output of pop: failure"]);
}

#[test]
fn text_stays_text() {
    let elements = |xml: &str| {
        let document = Document::parse(xml).unwrap();
        let elements = document.descendants().filter(|node| node.is_element());
        elements
            .map(|it| (it.tag_name().name().to_owned(), it.attributes().len()))
            .collect::<Vec<_>>()
    };
    for (hostile, plain) in of_each_sort(HOSTILE).iter().zip(&of_each_sort("a")) {
        let xml = junit(hostile).unwrap();
        assert_eq!(elements(&xml), elements(&junit(plain).unwrap()));
        assert!(xml.contains("]]&gt; &amp;amp;") && !xml.contains("[[ATTACHMENT|"), "{xml}");
    }
    assert!(junit(&RunResult::error_json(HOSTILE)).unwrap().contains("␀␛[31m␉␍"));
}
