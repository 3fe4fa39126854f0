//! Suites: written, run, and exported.

use crate::support::{Project, counter};
use std::process::Command;

/// A turnstile. Its two locked states behave alike.
const GATE: &str = r#"digraph {
  __start0 -> locked
  locked -> open [label="coin/click"]
  locked -> again [label="push/stuck"]
  again -> open [label="coin/click"]
  again -> locked [label="push/stuck"]
  open -> open [label="coin/refund"]
  open -> locked [label="push/turn"]
}"#;

fn gate(on_refund: &str) -> Project {
    let program = format!(
        "case $1 in
           coin) if [ -f open ]; then echo refund; {on_refund}; else : >open; echo click; fi ;;
           push) if [ -f open ]; then rm open; echo turn; else echo stuck; fi ;;
         esac"
    );
    let project = Project::new(&program, "chart: gate.dot");
    project.write("gate.dot", GATE);
    project
}

#[test]
fn a_suite_is_json_lines_with_the_right_outputs() {
    let run = gate(":")
        .run("suite gate.dot --extra-states 1")
        .exits(0)
        .says("minimised to 2 states")
        .says("at most 3 states");
    assert!(run.stdout.lines().count() > 1);
    for line in run.stdout.lines() {
        let test: serde_json::Value = serde_json::from_str(line).unwrap();
        let mut open = false;
        let answer = |input: &serde_json::Value| {
            let coin = input == "coin";
            [["stuck", "turn"], ["click", "refund"]][usize::from(coin)]
                [usize::from(std::mem::replace(&mut open, coin))]
        };
        let outputs: Vec<_> = test["inputs"].as_array().unwrap().iter().map(answer).collect();
        assert_eq!(test["outputs"], serde_json::json!(outputs));
    }
}

#[test]
fn the_guarantee_is_stated_only_if_every_test_ran() {
    for jobs in [1, 2] {
        let command = format!("test model.yaml --strategy suite --extra-states 4 --jobs {jobs}");
        let result = gate(":").run(&format!("{command} --json")).exits(0).json();
        assert!(result["guarantee"].as_str().unwrap().contains("at most 6 states"));
        let result = gate(":").run(&format!("{command} --json --steps 2")).exits(3).json();
        assert!(result["ending"] == "cut-short" && result["guarantee"].is_null());
    }
    let tour = gate(":").run("test model.yaml --strategy suite --method tour").exits(0);
    assert!(!tour.says("proves nothing more").stdout.contains("minimised"));
}

#[test]
fn an_extra_state_is_found_when_the_suite_allows_for_it() {
    let swallows_the_coin = "if [ -f twice ]; then rm open; fi; : >twice";
    gate(swallows_the_coin)
        .run("test model.yaml --strategy suite --extra-states 2 --json")
        .exits(1)
        .says("output");
    gate("rm open")
        .run("test model.yaml --strategy suite --json")
        .fails("output", "coin coin coin");
}

#[test]
fn state_outside_the_folder_does_not_void_the_suite() {
    let project = gate(":");
    project.script("program", "f=$(dirname \"$0\")/open; case $1 in reset) rm -f \"$f\" ;; coin) if [ -f \"$f\" ]; then echo refund; else : >\"$f\"; echo click; fi ;; push) if [ -f \"$f\" ]; then rm \"$f\"; echo turn; else echo stuck; fi ;; esac");
    project.write("model.yaml", "chart: gate.dot\nsystem: { command: ./program, prepare: [./program reset], snapshots: false }");
    project.run("test model.yaml --strategy suite --jobs 1").exits(0).says("at most 2 states");
}

#[test]
fn what_cannot_have_a_suite_is_refused() {
    let project = gate(":");
    project.run("suite gate.dot --extra-states 40").exits(2).says("inputs or more");
    project.run("suite gate.dot -o gate.dot").exits(2).says("left as it is");
    project.run("test model.yaml --extra-states 1").exits(2).says("--strategy suite");
    project.write("gate.dot", GATE.replace('}', "open -> locked [label=\"coin/click\"] }"));
    project.run("suite gate.dot").exits(2).says("gate.dot:9").says("on line 7");
    project.write("model.yaml", "ops: { put: { args: { key: text } } }");
    project.run("suite model.yaml").exits(2).says("`put` has too many inputs");
}

const COUNTER: &str = "
vars: { n: 0 }
ops: { up: { run: up ARGS }, down: { run: down } }
observe: { n: \"json('n') ?? 0\" }
otherwise: skip
states:
  Empty: { holds: seen.n == 0, on: { up: { to: Some, do: n++ } } }
  Some:
    holds: seen.n > 0 && seen.n < 9
    on:
      up: [{ when: n < 8, do: n++ }, { when: n == 8, to: Full, do: n++ }, { when: n == 20 }]
      down: [{ when: n > 1, do: n-- }, { when: n == 1, to: Empty, do: n-- }]
  Full: { holds: seen.n == 9, on: { down: { to: Some, do: n-- } } }
";

#[test]
fn a_chart_is_unfolded_if_it_is_finite_and_is_otherwise_covered() {
    let (finite, wide) =
        (COUNTER.replace(" ARGS", ""), COUNTER.replace(" ARGS", ", args: { x: int }"));
    let run = |fault: &str, model: &str| {
        Project::new(&counter(fault), model)
            .run("test model.yaml --strategy suite --method wp --json")
    };
    run("", &finite).exits(0).says("at most 10 states");
    let covered = run("", &wide).exits(0).says("3 abstract states").says("is not complete");
    covered.says("no concrete test was found for Some: up [n == 20]");
    for model in [finite, wide] {
        run("[ $n = 9 ] && n=8", &model).exits(1).says("`Some` holds, where `Full` should");
    }
}

#[test]
fn outputs_that_might_coincide_give_no_complete_suite() {
    let project = Project::empty();
    for second in [
        "{ to: A }",
        "{ to: A, output: JSON.stringify('1') }",
        "{ to: A, output: 1 }",
        "{ to: A, output: \"'1'\", status: [0, 1] }",
    ] {
        project.write("model.yaml", format!("states: {{ A: {{ on: {{ go: {{ to: B, output: \"'1'\" }} }} }}, B: {{ on: {{ go: {second} }} }} }}"));
        project.run("suite model.yaml").exits(0).says("is not complete");
    }
}

const STACK: &str = "vars: { n: 0 }
otherwise: skip
ops: { push: { args: { value: ['a\"b'] } }, pop: }
states:
  Empty: { holds: 'true', on: { push: { to: NotEmpty, do: n++ } } }
  NotEmpty:
    holds: 'true'
    on:
      push: { when: n < 3, do: n++ }
      pop: [{ when: n > 1, do: n--, output: n }, { to: Empty, do: n--, output: n }]";

/// Builds the Rust `code` with the project's `suite.rs`, and runs that.
fn passes_its_suite(project: &Project, code: &str) -> bool {
    project.write("subject.rs", format!("{code} include!(\"suite.rs\");"));
    project.shell("rustc --test --edition=2021 -Dwarnings subject.rs").exits(0);
    project.shell("./subject").code == 0
}

#[test]
fn the_rust_export_compiles_and_catches_a_fault() {
    let project = Project::empty();
    project.write("model.yaml", STACK);
    project.run("suite model.yaml -o suite.rs --constructor Stack(0)").exits(0);
    for (top, passes) in [(3, true), (2, false)] {
        let stack = format!(
            "struct Stack(u8);
            impl Stack {{
                fn push(&mut self, value: &str) {{ assert_eq!(value, \"a\\\"b\"); self.0 = (self.0 + 1).min({top}) }}
                fn pop(&mut self) -> u8 {{ self.0 -= 1; self.0 }}
                fn empty(&self) -> bool {{ self.0 == 0 }}
                fn not_empty(&self) -> bool {{ self.0 > 0 }}
            }}"
        );
        assert_eq!(passes_its_suite(&project, &stack), passes);
    }
}

#[test]
fn no_two_names_share_a_method() {
    let project = Project::empty();
    let export = |file: &str, states: &str| {
        project.write("model.yaml", format!("states: {{ {states} }}"));
        project.run(&format!("suite model.yaml -o {file} --constructor Door(false)"))
    };
    export("suite.rs", "Shut: { on: { open: Open } }, Open: { on: { close: Shut } }").exits(0);
    let door = "struct Door(bool);
        impl Door {
            fn open(&mut self) { self.0 = true }
            fn close(&mut self) { self.0 = false }
            fn is_open(&self) -> bool { self.0 }
            fn shut(&self) -> bool { !self.0 }
        }";
    assert!(passes_its_suite(&project, door));
    export("suite.rs", "On: { on: { A: On, a: On } }").exits(2).says("both be the method `a`");
    export("suite.py", "InUse: { on: { go: in_use } }, in_use: { on: { go: InUse } }")
        .exits(2)
        .says("`in_use`; rename");
    export("suite.py", "Status: { on: { go: Other } }, Other: { on: { go: Status } }").exits(0);
    assert!(project.read("suite.py").contains(r#"\"is_status\""#));
}

#[test]
fn the_rust_export_notices_three_representation_states_that_overlap() {
    let project = Project::empty();
    let holds = "holds: { a: 'true', b: 'false', c: 'false' }";
    project.write("model.yaml", format!("states: {{ On: {{ {holds}, on: {{ go: On }} }} }}"));
    project.run("suite model.yaml -o suite.rs --constructor Lamp").exits(0);
    for others in [false, true] {
        let lamp = format!(
            "struct Lamp;
            impl Lamp {{
                fn go(&self) {{}}
                fn a(&self) -> bool {{ true }}
                fn b(&self) -> bool {{ {others} }}
                fn c(&self) -> bool {{ {others} }}
            }}"
        );
        assert_eq!(passes_its_suite(&project, &lamp), !others);
    }
}

#[test]
#[ignore = "needs pytest"]
fn the_pytest_export_runs_and_catches_a_fault() {
    let project = Project::empty();
    project.write("model.yaml", STACK);
    project.run("suite model.yaml -o test_suite.py").exits(0);
    for (top, status) in [(3, 0), (2, 1)] {
        project.write(
            "conftest.py",
            format!(
                "import pytest
class Stack:
    n = 0
    def step(self, op, args):
        assert op == 'pop' or args == {{'value': 'a\"b'}}
        self.n = min(self.n + 1, {top}) if op == 'push' else self.n - 1
        return self.n
    def empty(self): return self.n == 0
    def not_empty(self): return self.n > 0
@pytest.fixture
def program(): return Stack()
"
            ),
        );
        let run = Command::new("pytest")
            .env("PYTHONDONTWRITEBYTECODE", "1")
            .current_dir(project.path(""))
            .output()
            .unwrap();
        assert_eq!(run.status.code(), Some(status), "{}", String::from_utf8_lossy(&run.stdout));
    }
}

#[test]
fn what_depends_on_the_models_state_gives_no_complete_suite() {
    let model = |op: &str, holds: &str, more: &str| {
        format!(
            "vars: {{ n: 0, max: 3 }}\nops: {{ go: {{ do: n = (n + 1) % max, {op} }} }}\nobserve: {{ f: file('f') }}\nstates: {{ A: {{ holds: '{holds}', on: {{ go: }} }} }}\n{more}"
        )
    };
    let suite = |model: String| Project::new("", &model).run("suite model.yaml").exits(0);
    suite(model("run: go", "seen.f != max", "")).says("agrees with the model");
    for model in [
        model("run: 'go ${n}'", "true", ""),
        model("run: 'go ${globalThis.n}'", "true", ""),
        model("run: 'go ${[].now()}'", "true", "functions: Array.prototype.now = () => n"),
        model("run: go", "seen.f != n", ""),
        model("run: go", "differs(seen.f)", "functions: { differs: f => f != n }"),
        model("run: go", "true", "invariants: { same: seen.f != n }"),
    ] {
        suite(model).says("depends on `n`").says("is not complete");
    }
}

#[test]
fn a_guarantee_does_not_pass_over_an_invariant_or_a_law() {
    let suite = |more: &str| {
        let model =
            format!("vars: {{ n: 0 }}\nops: {{ up: {{ do: 'n = Math.min(n + 1, 4)' }} }}\n{more}");
        Project::new("", &model).run("test model.yaml --strategy suite")
    };
    suite("invariants: { small: n < 3 }").exits(2).says("breaks its own invariant `small`");
    suite("laws: { idle: [[up], []] }").exits(0).says("laws are no part of that");
}

#[test]
fn nested_states_and_every_regions_output_count() {
    let nested = "ops: { next: }\nstates: { On: { holds: 'true', states: { A: { holds: 'true', on: { next: B } }, B: { holds: 'false' } } } }";
    Project::new("", nested)
        .run("test model.yaml --strategy suite --json")
        .fails("wrong state", "next");
    let regions = "parallel:\n  L: { on: { a: { output: 1 } } }\n  R: { states: { A: { on: { a: B } }, B: { on: { a: { output: 2 } } } } }";
    Project::new("echo 1", regions)
        .run("test model.yaml --strategy suite --json")
        .fails("output", "a a");
    let blind =
        "vars: { id: 0 }\nops: { a: { do: id = out.json } }\nstates: { A: { on: { a: A } } }";
    Project::new("echo 1", blind)
        .run("test model.yaml --strategy suite")
        .exits(2)
        .says("without the program");
}

#[test]
fn the_bounded_stacks_suite_reaches_full_through_a_thousand_pushes() {
    let model = COUNTER.replace(" ARGS", ", args: { x: int }").replace(", { when: n == 20 }", "");
    let model = model.replace(" 9", " 1000").replace(" 8", " 999");
    let run = |fault| {
        Project::new(&counter(fault), &model).run("test model.yaml --strategy suite --method wp")
    };
    run("").exits(0).says("6 of 6 transitions");
    run("[ $n = 1000 ] && n=999").exits(1).says("up(0) × 1,000");
}

#[test]
fn dear_resets_give_fewer_tests_and_the_size_limit_can_be_set() {
    let project = gate(":");
    let edges = |state: usize| {
        let (next, square, half) = ((state + 1) % 5, state * state % 5, state / 2);
        let edges = [(next, 'a', state % 2), (square, 'b', state % 3), (half, 'c', 0)];
        edges.map(|(target, input, output)| {
            format!("{state} -> {target} [label=\"{input}/{output}\"]\n")
        })
    };
    project
        .write("ring.dot", format!("digraph {{ {} }}", (0..5).flat_map(edges).collect::<String>()));
    let tests = |cost| {
        project.run(&format!("suite ring.dot --reset-cost {cost}")).exits(0).stdout.lines().count()
    };
    assert!(tests(1000) < tests(0));
    project.run("suite gate.dot --max-inputs 2").exits(2).says("the limit is 2");
}
