//! Each check fires when it should, and only then.

use crate::support::{Project, counter, counter_model};

fn op(program: &str, keys: &str) -> crate::support::Run {
    Project::new(
        program,
        &format!("vars: {{ n: 0, list: [] }}\nops:\n  go:\n    {}", keys.replace('\n', "\n    ")),
    )
    .test(20)
}

#[test]
fn operations_alone_find_a_crash_and_a_hang() {
    let model = "system: { command: ./program, timeout: 500ms }\nops: { up: { run: up }, down: { run: down } }";
    Project::new(&counter("[ $n = 3 ] && kill -SEGV $$"), model)
        .test(500)
        .fails("signal", "up up up")
        .says("SIGSEGV");
    Project::new(&counter("[ $n = -2 ] && sleep 20"), model)
        .test(500)
        .fails("timeout", "down down");
}

#[test]
fn status() {
    op("echo why >&2; exit 3", "run: x")
        .fails("status", "go")
        .says("status 3, and on standard error:\\nwhy");
    for accepted in ["3", "[0, 3]", "any", "n + 3", "'[3]'"] {
        op("exit 3", &format!("status: {accepted}")).exits(0);
    }
    op("exit 0", "status: [1, 2]").fails("status", "go");
    op("kill -KILL $$", "status: any").fails("signal", "go");
}

#[test]
fn before_comes_before_status_and_do_comes_before_output() {
    let keys = "when: n == 0\nbefore: n = 1\nrun: ${n}\nstatus: n\ndo: n = 2\noutput: n\nexpect: old.n == 0 && !out.ok";
    op("echo 2; exit $1", keys).exits(0);
}

#[test]
fn output_is_compared_as_text_or_by_structure() {
    op("echo ok", "output: \"'ok'\"").exits(0);
    op("echo 'ok '", "output: \"'ok'\"").fails("output", "go");
    op(r#"echo '{ "b": [1.0], "a": null }'"#, "output: '({ a: null, b: [1] })'").exits(0);
    op("echo '[2,1]'", "output: '[1, 2]'").fails("output", "go");
    op("echo 0", "output: null").fails("output", "go");
    op("echo oops", "output: list").fails("json", "go");
}

#[test]
fn a_long_difference_is_shown_as_a_diff() {
    let project = Project::new(
        "seq 30 | sed s/17/x/",
        "ops: { go: { output: \"Array.from({length: 30}, (_, i) => i + 1).join('\\\\n')\" } }",
    );
    project.run("test model.yaml").exits(1).says("   16\n  -17\n  +x\n   18\n");
}

#[test]
fn expect_shows_the_values_that_it_read() {
    op("echo '[2,1]'", "expect: same(out.json.sort(), [1, 2]) && Array.isArray(out.json)").exits(0);
    op("echo 2", "do: n++\nexpect: out.json > n")
        .fails("expect", "go go")
        .says("out.json = 2\\nn = 2");
}

#[test]
fn output_that_lacks_what_the_model_needs_is_the_programs_failure() {
    for (output, action) in [
        ("{}", "n = out.json.id"),
        ("{}", "n = out.json.id * 2"),
        ("{}", "list.push(out.json.item.id)"),
        ("{}", "list = out.json.map(item => item)"),
        ("[]", "n = out.json[0].id"),
        ("7", "n = out.json.id"),
        ("null", "n = out.json.id"),
        (r#"{"item":null}"#, "n = out.json.item.id"),
    ] {
        op(&format!("echo '{output}'"), &format!("do: {action}")).fails("json field", "go");
    }
    op("echo '{}'", "do: n = out.json.id ?? 0").exits(0);
    // The gap is harmless here, and the mistake is the model's.
    op("echo '{}'", "do: n = out.json.id ?? 0; list = list[5]")
        .exits(2)
        .says("this leaves `list` as undefined");
}

#[test]
fn readonly_names_the_change_unless_it_is_ignored() {
    let model = |ignore| {
        format!(
            "system: {{ command: ./program, ignore: {{ files: [{ignore}] }} }}\nops: {{ look: {{ readonly: true }} }}"
        )
    };
    let program = "mkdir -p logs; echo x >>logs/today";
    Project::new(program, &model("'*.tmp'"))
        .test(20)
        .fails("readonly", "look")
        .says("created logs/today");
    Project::new(program, &model("logs")).test(20).exits(0);
}

#[test]
fn an_invariant_catches_a_wrong_state_before_any_output() {
    let model = counter_model(9)
        + "observe: { n: \"json('n') ?? 0\" }\ninvariants: { agrees: seen.n == n }";
    Project::new(&counter("[ $n = 2 ] && n=7"), &model)
        .test(200)
        .fails("invariant agrees", "up up")
        .says("seen.n = 7");
    Project::new(&counter(""), &model).test(200).exits(0);
    Project::new("", "ops: { go: }\ninvariants: { never: false }")
        .test(20)
        .fails("invariant never", "");
}

#[test]
fn a_state_file_that_is_not_json_is_the_programs_failure() {
    Project::new("echo '{' >db", "ops: { go: }\nobserve: { db: json('db') }")
        .test(20)
        .fails("json file", "go");
}

#[test]
fn files_prepare_setup_write_env_and_stdin_reach_the_program() {
    let project = Project::new(
        r#"echo "$(cat seed prepared "set up" sub/written -) $CLOCK $#""#,
        r#"
system:
  command: ./program
  files: [fixtures/seed]
  prepare: [[sh, -c, echo p >prepared]]
  env: { CLOCK: "${clock}" }
vars: { clock: 0 }
functions: { twice: "text => text + text" }
setup: [{ op: make, args: { name: set up } }]
ops:
  make: { weight: 0, args: { name: text }, write: { path: "${name}", text: s } }
  go:
    before: clock++
    write: { path: sub/written, text: "${twice('w')}" }
    stdin: 007
    run: ${[1, 2]} "${[1, 2]}" $${x}
    output: "`f\np\nsww007 ${clock} 4`"
observe: { names: "files('**/w*')" }
invariants: { listed: "same(seen.names, clock ? ['sub/written'] : [])" }
"#,
    );
    project.write("fixtures/seed", "f\n");
    project.test(30).exits(0);
    project.write("fixtures/seed", "g\n");
    let script = project.test(30).fails("output", "go").json()["failures"][0]["script"].clone();
    assert_eq!(project.shell(script.as_str().unwrap()).stdout, "g\np\nsww007 1 4\n");
}

#[test]
fn wait_lets_real_time_pass() {
    let model = "
vars: { waited: false }
setup: [start]
ops:
  start: { weight: 0, run: start }
  sleep: { when: '!waited', wait: 1100ms, do: waited = true }
  look: { when: waited, run: look }";
    let program = r#"if [ $1 = start ]; then date +%s >t; else [ "$(date +%s)" = "$(cat t)" ]; fi"#;
    Project::new(program, model).test(20).fails("status", "sleep look");
}
