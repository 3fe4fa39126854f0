//! The line protocol.

use crate::support::{Project, Run};

/// A counter that answers each line with its value. `fault` runs before it answers.
fn counter(fault: &str) -> String {
    format!(
        r#"echo >>"$HERE/starts"; n=0
        while read -r line; do
            case $line in *up*) n=$((n + 1)) ;; *clear*) n=0 ;; esac
            {fault}
            echo $n
        done"#
    )
}

const MODEL: &str = "
system: { process: ./program, timeout: 300ms }
vars: { n: 0 }
ops:
  up: { do: n++, output: n }
  show: { output: n }
";

fn test(fault: &str) -> Run {
    Project::new(&counter(fault), MODEL).test(200)
}

#[test]
fn a_failure_in_memory_is_shrunk_and_its_transcript_repeats_it() {
    let project = Project::new(&counter("[ $n = 3 ] && n=0"), MODEL);
    let run = project.test(200).fails("output", "up up up");
    let script = run.json()["failures"][0]["script"].as_str().unwrap().to_owned();
    assert_eq!(project.shell(&script).exits(0).stdout, "1\n2\n0\n");
    project.run("replay model.yaml").exits(1).says(r#"$ send '{"op":"up","args":{}}'"#);
}

#[test]
fn a_correct_process_passes_and_is_never_called_exhausted() {
    let model = MODEL.replace("up: {", "up: { when: n < 2,");
    let json = Project::new(&counter(""), &model).test(200).exits(0).json();
    assert_eq!((&json["ending"], &json["recalled"]), (&"steps".into(), &0.into()));
}

#[test]
fn a_reset_line_saves_restarts() {
    let starts = |model: &str| {
        let project = Project::new(&counter(""), model);
        project.test(500).exits(0);
        project.read("starts").len()
    };
    assert_eq!(starts(&MODEL.replace("timeout", "reset: clear, timeout")), 1);
    assert!(starts(MODEL) > 3);
}

#[test]
fn a_reset_line_that_leaks_is_no_failure_of_the_program() {
    let project = Project::new(&counter(""), &MODEL.replace("timeout", "reset: nothing, timeout"));
    let run = project.run("test model.yaml --seed 1 --jobs 1 --steps 200");
    run.exits(3).says("`system.reset` does not clear all of it");
}

#[test]
fn a_missing_reply_is_explained_with_standard_error() {
    test("[ $n = 2 ] && { echo it broke >&2; exit 4; }")
        .fails("no reply", "up up")
        .says("the process ended with status 4")
        .says("it broke");
}

#[test]
fn a_late_reply_is_explained() {
    test("[ $n = 1 ] && { printf 1; sleep 5; }")
        .fails("timeout", "up")
        .says("flushed")
        .says(r#"printed \"1\""#);
}

#[test]
fn a_reply_that_is_not_valid_is_explained() {
    test(r"[ $n = 1 ] && printf '\377'").fails("reply", "up").says("not UTF-8");
    test("[ $n = 1 ] && { echo oops >&2; n=what; }").fails("json", "up").says("oops");
}

#[test]
fn a_line_too_many_is_a_mistake_in_the_driver() {
    test("[ $n = 2 ] && { echo debugging; sleep 0.001; }")
        .exits(2)
        .says("more than one line")
        .says("debugging");
}

#[test]
fn a_process_that_cannot_start_is_no_failure() {
    Project::new("echo no such module >&2; exit 1", MODEL)
        .test(50)
        .exits(2)
        .says("cannot start")
        .says("no such module");
}

#[test]
fn values_stay_values_in_a_line() {
    let model = r#"
system: { process: cat }
ops:
  step: { args: { t: text }, output: "({op: 'step', args: {t}})" }
  map: { args: { t: text, n: int }, send: { text: "<${t}>", n: "${n}" }, output: "({text: `<${t}>`, n})" }
  spelt: { args: { t: text }, send: '{"bare": ${t}, "quoted": "<${t}>"}', output: "({bare: t, quoted: `<${t}>`})" }
"#;
    Project::new("", model).test(600).exits(0);
    let broken =
        "system: { process: cat }\nops: { go: { args: { t: [\"a\\nb\"] }, send: 'say ${t}' } }";
    Project::new("", broken).test(10).exits(2).says("more than one line");
}

#[test]
fn a_mealy_machine_is_sent_its_bare_inputs() {
    let project = Project::new(
        "on=0; while read -r line; do [ $line = flip ] && on=$((1 - on)); echo v$on; done",
        "",
    );
    project.write("switch.dot", r#"digraph { a -> b [label="flip/v1"]; b -> a [label="flip/v0"]; a -> a [label="look/v0"]; b -> b [label="look/v1"] }"#);
    project
        .run("test switch.dot --process ./program --strategy suite")
        .exits(0)
        .says("the whole suite");
    project.run("test switch.dot --process cat --strategy suite").exits(1).says("--process cat");
}

#[test]
fn a_crash_loses_what_a_clean_stop_keeps() {
    let program = counter("").replace("n=0\n", "n=0; [ -f n ] && read -r n <n\n") + "; echo $n >n";
    let with =
        |halt: &str| Project::new(&program, &format!("{MODEL}  again: {{ restart: {halt} }}\n"));
    assert_eq!(with("stop").test(150).exits(0).json()["never_ran"], serde_json::json!([]));
    let project = with("kill");
    let run = project.test(150).fails("output", "up again show");
    let script = run.json()["failures"][0]["script"].as_str().unwrap().to_owned();
    assert_eq!(project.shell(&script).stdout, "1\n0\n");
}

#[test]
fn a_probe_shows_a_state_error_before_any_output_does() {
    let model = "
system: { process: ./program }
vars: { n: 0 }
ops:
  up: { do: n++ }
  show: { readonly: true, weight: 0 }
observe: { n: \"probe('show')\" }
invariants: { agrees: seen.n == n }
";
    Project::new(&counter("[ $n = 2 ] && n=0"), model).test(100).fails("invariant agrees", "up up");
    Project::new(&counter(""), &model.replace("readonly: true, ", ""))
        .test(100)
        .exits(2)
        .says("must be `readonly`");
}

#[test]
fn a_key_for_another_kind_of_system_is_refused() {
    for (op, hint) in [
        ("send: x", "system.process"),
        ("request: GET /", "system.server"),
        ("restart: stop", "system.process"),
    ] {
        Project::new("", &format!("ops: {{ go: {{ {op} }} }}")).test(10).exits(2).says(hint);
    }
}

#[test]
fn readonly_is_held_against_what_is_observed() {
    let model = "system: { process: ./program }\nops: { up: { readonly: true }, show: { readonly: true } }\nobserve: { n: \"probe('show')\" }";
    Project::new(&counter(""), model).test(20).fails("readonly", "up").says("seen.n: 0 → 1");
    Project::new(&counter("n=$((n + 1))"), model).test(20).exits(0);
}

#[test]
fn a_secret_stays_hidden_when_it_is_encoded() {
    let model =
        "system: { process: cat }\nops: { go: { send: { key: '${env.API_KEY}' }, output: '1' } }";
    let project = Project::new("", model);
    let run = project.finish(
        project.statewise("test model.yaml").env("API_KEY", "top\"secret\\1").output().unwrap(),
    );
    assert!(!run.exits(1).says("$API_KEY").stdout.contains("secret"));
}

/// It keeps the last digit of a count in a file that is mapped into memory.
const MAPPER: &str = "
import mmap, sys
file = open('digit', 'w+b')
file.truncate(1)
memory = mmap.mmap(file.fileno(), 1)
for count, _ in enumerate(sys.stdin, 1):
    memory[:] = b'%d' % (count % 10)
    print(flush=True)
";

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Python"]
fn a_write_through_a_memory_mapping_is_seen() {
    let model = r#"
system: { process: "python3 -S ${here}/mapper.py" }
vars: { n: 0 }
setup: [up, up, up]
ops: { up: { wait: 40ms, send: up, do: n++ } }
observe: { digit: "file('digit')" }
invariants: { agrees: seen.digit == String(n % 10) }
"#;
    let project = Project::new("", model);
    project.write("mapper.py", MAPPER);
    project.test(10).exits(0);
}
