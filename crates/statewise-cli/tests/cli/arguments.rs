//! Each kind of argument is drawn from its domain, and shrinks.

use crate::support::Project;

fn shrinks(kind: &str, passes: &str, to: &str) {
    let model = format!(
        "system: {{ command: 'true' }}\nops:\n  go:\n    args: {{ x: {kind} }}\n    run: ${{x}}\n    expect: \"{passes}\""
    );
    Project::new("", &model).test(1000).fails("expect", &format!("go({to})"));
}

#[test]
fn numbers() {
    shrinks("int", "x < 1000", "1000");
    shrinks("int", "x > -3", "-3");
    shrinks("{ min: 5, max: 500 }", "x >= 5 && x < 500", "500");
    shrinks("float", "x < 2.5", "3.0");
    shrinks("{ min: 0.5, max: 2.5 }", "x >= 0.5 && x < 2", "2.0");
}

#[test]
fn choices() {
    shrinks("bool", "!x", "true");
    shrinks("[on, no, off]", "x == 'on'", "no");
    shrinks("{ from: '[3, 4, 5]' }", "x == 3", "4");
}

#[test]
fn texts_and_lists() {
    shrinks("text", "x.length < 3", "aaa");
    shrinks("{ regex: 'id-[0-9]{1,3}' }", "x.length == 4", "id-00");
    shrinks("{ list: int, max: 5 }", "x.length < 2", "[0,0]");
}

#[test]
fn an_argument_may_depend_on_an_earlier_one_and_an_empty_range_disables() {
    let model = "
ops:
  go: { args: { low: { min: 0, max: 3 }, high: { min: low + 1, max: 3 } }, run: '${low} ${high}', expect: low < high }
  never: { args: { x: { from: '[]' } } }";
    let result = Project::new("", model).test(100).exits(0).json();
    assert_eq!((&result["steps"], &result["never_ran"][0]), (&6.into(), &"never".into()));
}
