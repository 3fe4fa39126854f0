//! `statewise check`, which runs no program.

use crate::support::{Project, Run};

fn check(model: &str) -> Run {
    let project = Project::empty();
    project.write("model.yaml", model);
    project.run("check model.yaml --json")
}

#[test]
fn each_mistake_comes_with_a_witness() {
    let model = |more: &str| {
        format!(
            "vars: {{ n: 0 }}\nstates:\n  Low: {{ on: {{ up: [{{ when: n < 2, do: n++ }}, {{ when: n == 2, to: High }}] }} }}\n{more}"
        )
    };
    assert_eq!(check(&model("  High: { on: { up: High } }")).exits(0).json()["exhaustive"], true);
    check(&model("  High: { final: true }")).exits(0);
    check(&model("  High:")).fails("dead end", "up up up");
    check(&model("  High: { on: { up: [{ when: n > 5 }, High] } }"))
        .fails("dead transition", "up up up")
        .says("`High: up [n > 5]` can never be taken\"");
    check(&model("  High: { on: { up: [{ when: n > 1 }, { when: n == 2 }] } }"))
        .fails("overlapping guards", "up up up up");
    check(&model("  High: { on: { up: High } }\ninvariants: { small: n < 2 }"))
        .fails("broken invariant", "up up");
    check(&model("  High: { on: { up: { do: n = n.x } } }")).fails("error", "up up up up");
    let result = check(&model("  High: { on: { up: High } }\n  Lost:")).exits(1).json();
    assert_eq!(
        [&result["failures"][0]["check"], &result["failures"][0]["message"]],
        ["unreachable state", "`Lost` is unreachable"]
    );
    assert_eq!(result["failures"][0]["line"], 5);
}

#[test]
fn a_state_that_an_operation_can_still_get_out_of_is_no_dead_end() {
    check("vars: { key: false }\nops: { find: { do: key = true }, open: }\nstates: { Shut: { on: { open: { when: key, to: Open } } }, Open: { final: true } }").exits(0);
}

#[test]
fn what_no_guard_depends_on_leaves_the_answer_exhaustive() {
    let model = "vars: { total: 0, items: [], on: false }\nops: { add: { args: { x: int }, do: 'total += x; items.push(x); on = !on' } }\nstates: { A: { on: { add: [{ when: on }, A] } } }";
    assert_eq!(check(model).exits(0).json()["exhaustive"], true);
}

#[test]
fn a_bounded_answer_says_so_and_claims_only_what_is_sure() {
    let model = |limit: &str, more: &str| {
        format!(
            "vars: {{ n: 0 }}\nstates:\n  A: {{ on: {{ up: [{{ when: n == {limit}, to: B, do: n++ }}, {{ do: n++ }}] }} }}\n  B: {{ on: {{ up: A }} }}\n{more}"
        )
    };
    let result = check(&model("3000", "")).exits(0).says("its limit of 100,000 states").json();
    assert_eq!(result["exhaustive"], false);
    let result = check(&model("1e9", "  Lost:")).exits(1).json();
    assert_eq!(
        [&result["failures"][0]["message"], &result["undecided"][0]["message"]],
        ["`Lost` is unreachable", "`B` was not reached"]
    );
    check(
        "vars: { id: 0 }\nops: { go: { do: id = out.json } }\nstates: { A: { on: { go: B } }, B: }",
    )
    .exits(3)
    .says("without the program");
}

#[test]
fn made_up_ids_lead_behind_a_step_that_takes_one_from_the_program() {
    let model = |action: &str, more: &str| {
        format!(
            "vars: {{ ids: [] }}
ops:
  add: {{ when: ids.length < 2, do: '{action}' }}
  drop: {{ when: new Set(ids).size == 2, do: ids.shift() }}
{more}"
        )
    };
    for action in [
        "ids.push(out.text)",
        "ids.push(out.json.id)",
        "const { item } = out.json; ids.push(item.id)",
        "try { ids.push(out.json) } catch {}",
    ] {
        let result = check(&model(action, "")).exits(0).says("a new number as its id").json();
        assert_eq!(result["exhaustive"], false);
    }
    // What only a guess shows is not sure.
    let run =
        check(&model("ids.push(out.json.id)", "invariants: { large: ids.every(id => id > 9) }"));
    assert_eq!(run.exits(3).json()["undecided"][0]["check"], "broken invariant");
    check(&model("ids.push(out.headers.location)", "")).exits(3).says("cannot be followed");
}

#[test]
fn state_in_a_closure_is_found_and_a_cache_is_none() {
    let model = |body: &str, op: &str| {
        format!(
            "functions: 'const f = (() => {{ let n = 0; return () => {body} }})()'\nvars: {{ x: 0 }}\nops: {{ go: {{ {op} }} }}"
        )
    };
    for op in ["do: x = f()", "output: f()"] {
        check(&model("++n", op)).exits(2).says("model.yaml:1:").says("no reset clears");
        check(&model("n ||= 7", op)).exits(0);
        for command in ["suite model.yaml", "check model.yaml --subtype-of model.yaml"] {
            Project::new("", &model("++n", op)).run(command).exits(2).says("no reset clears");
        }
    }
}

const PARENT: &str = "
vars: { n: 0 }
ops: { up: { output: n }, down: }
observe: { n: \"json('n')\" }
invariants: { natural: n >= 0, stored: seen.n == n }
states:
  Zero: { holds: seen.n == 0, on: { up: { to: Some, do: n++ } } }
  Some:
    on:
      up: { when: n < 5, do: n++ }
      down: [{ when: n > 1, do: n-- }, { when: n == 1, to: Zero, do: n-- }]
";

/// Compares `parent`, with `from` changed into `to`, with itself.
fn compare_with(parent: &str, from: &str, to: &str, flags: &str) -> Run {
    assert!(parent.contains(from));
    let project = Project::empty();
    project.write("parent.yaml", parent);
    project.write("child.yaml", parent.replace(from, to));
    project.run(&format!("check child.yaml --subtype-of parent.yaml {flags}"))
}

fn compare(parent: &str, from: &str, to: &str) -> Run {
    compare_with(parent, from, to, "")
}

fn child(from: &str, to: &str) -> Run {
    compare_with(PARENT, from, to, "--json")
}

#[test]
fn a_subtype_may_refine_states_add_operations_and_weaken_guards() {
    child("seen.n == 0", "seen.n == 7").exits(0).says("\"relation\": \"subtype\"");
    child("n < 5", "n < 9").exits(0);
    child("down: }\n", "down: , flip: , clear: }\n").exits(0);
    child(
        "  Some:\n",
        "  Some:\n    states: { Fresh: { always: { when: n > 2, to: Used } }, Used: }\n",
    )
    .exits(0);
}

#[test]
fn a_stronger_guard_makes_a_specialisation() {
    child("n < 5", "n < 3")
        .fails("a subtype only weakens guards", "up up up up")
        .says("\"relation\": \"specialisation\"");
}

#[test]
fn each_other_rule_makes_it_neither() {
    for (from, to, rule, steps) in [
        (
            ", { when: n == 1, to: Zero, do: n-- }",
            "",
            "deletes no state, transition or operation",
            "up down",
        ),
        ("{ output: n }", "{ output: n + 1 }", "only strengthens postconditions", "up"),
        ("{ output: n }", "{ output: n, status: any }", "only strengthens postconditions", "up"),
        ("to: Zero, do: n--", "to: Zero, do: n -= 2", "only strengthens invariants", "up down"),
        (
            "{ when: n > 1, do: n-- }",
            "{ when: n > 2, do: n-- }, { when: n == 2, to: Zero }",
            "lead where the parent's do",
            "up up down",
        ),
    ] {
        let run = child(from, to).exits(1).says("\"relation\": \"neither\"");
        assert!(
            run.json()["failures"][0]["check"].as_str().unwrap().ends_with(rule)
                && run.failures()[0] == steps,
            "{}",
            run.stdout
        );
    }
    child("  Some:\n", "  Broken:\n  Some:\n").exits(1).says("only as substates");
}

#[test]
fn an_output_that_throws_is_found_and_what_is_left_out_is_named() {
    check("vars: { items: [] }\nops: { get: { output: 'items[0].id' } }").fails("error", "get");
    assert_eq!(
        check("vars: { n: 0 }\nops: { up: { do: n++ } }").exits(0).json()["left_out"][0],
        "n"
    );
}

#[test]
fn an_argument_that_no_code_reads_must_not_be_narrowed() {
    for (wide, narrow) in [
        ("{ max: 5 }", "{ max: 3 }"),
        ("int", "{ max: 3 }"),
        ("[a, b]", "[a]"),
        ("text", "[a]"),
        ("{ regex: 'a|b' }", "{ regex: a }"),
        ("{ list: int, max: 3 }", "{ list: int, max: 1 }"),
        ("{ from: '[1, 2]' }", "{ from: '[1]' }"),
    ] {
        let model = |kind: &str| format!("ops: {{ put: {{ args: {{ x: {kind} }} }} }}");
        compare(&model(wide), wide, narrow).exits(1).says("SPECIALISATION");
        compare(&model(wide), wide, wide).exits(0).says("exhaustive");
        compare(&model(narrow), narrow, wide).exits(0).says("exhaustive");
    }
    compare("ops: { put: { args: { x: text } } }", "text", "{ regex: '[a-z]+' }").exits(1);
    let pair = "ops: { put: { args: { x: int, y: int } } }";
    compare(pair, "x: int, y: int", "y: int, x: int").exits(2).says("in another order");
}

#[test]
fn equal_text_is_not_enough_for_a_subtype_and_a_namesake_does_no_harm() {
    let counter = "vars: { n: 0 }\nops: { up: { when: n < 3, do: n += 1 }, get: { readonly: true, expect: out.json == n } }";
    compare(counter, "n < 3", "n < 4").exits(0);
    compare(counter, "n < 3, do: n += 1", "n < 9, do: n += 2").exits(3).says("cannot be compared");
    compare(counter, "readonly: true, ", "").exits(1).says("is not `readonly`");
    let lawful = "system: { command: a }\nops: { a: , b: }\nlaws: { idle: [[a], []] }";
    compare(lawful, "b: ", "b: , c: ").exits(0);
    compare(lawful, "[a]", "[b]").exits(3).says("the law `idle`");
    compare(lawful, "command: a", "command: a, ignore: { output: [id] }")
        .exits(1)
        .says("ignores `id`");
    let called = "functions: { ok: x => x == 0 }\nops: { get: { expect: ok(out.json) } }";
    compare(called, "x == 0", "x == 0 || true").exits(3).says("cannot be compared");
    compare(called, "x == 0", "x == 0, more: x => x").exits(0);
    let chart = "states: { A: { states: { Idle: { on: { go: B } } } }, B: { on: { go: A } } }";
    compare(chart, "B: { on", "B: { states: { Idle: }, on").exits(0);
}

#[test]
fn what_an_outermost_final_state_declares_on_entry_is_gone_on_exit() {
    let script = "<script>const k = 1</script>";
    let last =
        format!("<final id='f'><onentry>{script}</onentry><onexit>{script}</onexit></final>");
    let first = "<state id='a'><transition event='go' target='f'/></state>";
    let project = Project::empty();
    project.write("chart.scxml", format!("<scxml>{first}{last}</scxml>"));
    project.run("check chart.scxml").exits(0);
}

#[test]
fn a_wider_event_after_a_narrower_one_is_no_overlap() {
    for (first, second, code) in [("two", "*", 0), ("error.disk", "error", 0), ("two", "two", 1)] {
        let project = Project::empty();
        project.write(
            "chart.scxml",
            format!(
                r#"<scxml><state id="a"><transition event="one" target="b"/></state>
                <state id="b"><transition event="{first}" target="c"/><transition event="{second}" target="a"/></state>
                <final id="c"/></scxml>"#
            ),
        );
        let run = project.run("check chart.scxml").exits(code);
        assert_eq!(run.stdout.contains("overlap"), code == 1, "{}", run.stdout);
    }
}
