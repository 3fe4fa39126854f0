//! `--html` and `--junit`.

use crate::support::{Project, Run, counter, counter_model, repository};
use std::os::unix::fs::FileTypeExt;

const BOTH: &str = "--html r.html --junit r.xml";
const CHART: &str = "stateDiagram-v2\n[*] --> A\nA --> A: go\n";
const QUICK: &str = "--seed 1 --jobs 1 --steps 100";

/// The name, and `failure`, `error` or `system-out`, of each case in `r.xml`.
fn cases(project: &Project) -> Vec<String> {
    let xml = project.read("r.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let describe = |case: roxmltree::Node| {
        let status = case.first_element_child().unwrap().tag_name().name();
        format!("{}: {status}", case.attribute("name").unwrap())
    };
    cases.map(describe).collect()
}

/// The marks of a failing path come from the transitions that each step really took.
#[test]
fn the_microwave_is_reported_by_every_command() {
    let project = Project::example("microwave");
    project.write(
        "stop.json",
        r#"{"steps": [{"op": "A", "args": {"wait": 0}}, {"op": "E", "args": {"wait": 0}}]}"#,
    );
    let json =
        project.run(&format!("replay microwave.yaml stop.json --json {BOTH}")).exits(1).json();
    let taken = json["failures"][0]["trace"][2]["transitions"][0].as_u64().unwrap() as usize;
    assert_eq!(json["design"]["transitions"][taken]["name"], "Add: E → Init");
    assert_eq!(json["chart"]["transitions"][taken]["events"][0], "E");
    assert_eq!(cases(&project), ["output of E from Closed and Add: failure"]);
    for mark in [">► A<", ">✗ E<", ">✗ Add<", ">○ Hold<"] {
        assert!(project.read("r.html").contains(mark), "{mark}");
    }

    project.write("chart.mmd", CHART);
    for (command, case, label) in [
        (format!("test microwave.yaml --command ./corrected.sh {QUICK}"), "test", "Passed:"),
        ("explore microwave.yaml --depth 0".into(), "explore", "Cut at depth 0:"),
        ("check chart.mmd".into(), "check", "Passed:"),
    ] {
        project.run(&format!("{command} {BOTH}")).exits(0);
        assert_eq!(cases(&project), [format!("{case}: system-out")]);
        assert!(project.read("r.html").contains(&format!("<h1><strong>{label}")), "{command}");
    }
}

#[test]
fn a_bad_path_is_refused_before_the_program_runs() {
    let project = Project::new(r#"touch "$HERE/ran""#, "chart: chart.mmd");
    project.write("chart.mmd", CHART);
    std::os::unix::fs::symlink("model.yaml", project.path("link")).unwrap();
    let inputs = || [project.read("model.yaml"), project.read("chart.mmd")];
    let before = inputs();
    for (flags, reason) in [
        ("--html absent/r.html", "cannot write absent/r.html"),
        ("--junit tmp", "cannot write tmp"),
        ("--html new/", "cannot write new/"),
        ("--html r --junit ./r", "both name ./r"),
        ("--html link", "is part of the model"),
        ("--junit chart.mmd", "is part of the model"),
    ] {
        for command in ["test", "replay", "explore", "check"] {
            project.run(&format!("{command} model.yaml {flags}")).exits(2).says(reason);
        }
    }
    assert!(!project.path("ran").exists());
    assert_eq!(inputs(), before);
}

#[test]
fn an_error_replaces_earlier_reports_and_nothing_else() {
    let project = Project::new(&counter(""), &counter_model(2));
    project.run(&format!("test model.yaml {QUICK} {BOTH}")).exits(0);
    project.write("model.yaml", "ops: [");
    project.run(&format!("test model.yaml {BOTH}")).exits(2);
    assert_eq!(cases(&project), ["start: error"]);
    assert!(project.read("r.html").contains("the run could not start"));
    project.run("test model.yaml --html model.yaml").exits(2);
    assert_eq!(project.read("model.yaml"), "ops: [");
    assert!(project.list(".").iter().all(|name| !name.contains(".statewise-")));
}

#[test]
fn a_report_that_is_lost_spoils_a_pass() {
    let project = Project::new(&counter(r#"rm -rf "$HERE/out""#), &counter_model(2));
    project.write("out/old", "");
    let run = project.run(&format!("test model.yaml {QUICK} --json --html out/r.html"));
    assert_eq!(run.exits(2).says("cannot write out/r.html").json()["verdict"], "passed");
}

#[test]
fn a_pipe_is_written_to_and_not_replaced() {
    let project = Project::new(&counter(""), &counter_model(2));
    project.shell("mkfifo pipe").exits(0);
    let pipe = project.path("pipe");
    let reader = std::thread::spawn(|| std::fs::read_to_string(pipe).unwrap());
    project.run("check model.yaml --junit pipe").exits(0);
    assert!(project.path("pipe").metadata().unwrap().file_type().is_fifo());
    assert!(reader.join().unwrap().contains("<testcase"));
}

#[test]
fn a_stream_that_goes_to_a_log_keeps_what_the_log_holds() {
    let project = Project::new(&counter(""), &counter_model(2));
    let check = format!("'{}' check model.yaml --junit", env!("CARGO_BIN_EXE_statewise"));
    for stream in ["/dev/stdout", "/dev/fd/1"] {
        project.shell(&format!("echo before >log; {check} {stream} >>log")).exits(0);
        let log = project.read("log");
        assert!(log.starts_with("before\nPASSED") && log.contains("<testcase"), "{log}");
    }
}

/// Markup in the names of an operation, a state, a reading and a file, and in an argument and an output.
fn hostile() -> Project {
    let model = r#"
ops:
  "<x-hostile>]]>": { args: { a: ['"><x-hostile>'] }, run: "${a}", output: "'ok'" }
states:
  "</text><x-hostile>\e": { on: { "<x-hostile>]]>": "]]>\"&" } }
  "]]>\"&":
observe:
  <x-hostile>: file('<x-hostile>')
"#;
    Project::new(r#"printf '%s\033[2J\r\n\001]]>' "$1" | tee '<x-hostile>'"#, model)
}

#[test]
fn text_from_a_real_run_stays_text() {
    let project = hostile();
    for (command, code) in [("test model.yaml", 1), ("explore model.yaml -o r.svg", 0)] {
        project.run(&format!("{command} {BOTH}")).exits(code);
        assert_eq!(cases(&project).len(), 1);
        for report in ["r.html", "r.xml", "r.svg"].map(|name| project.read(name)) {
            assert!(!["<x-hostile", "]]>", "\u{1b}", "\u{1}"].iter().any(|it| report.contains(it)));
        }
        assert!(project.read("r.html").contains("&lt;x-hostile&gt;]]&gt;"));
    }
    assert!(roxmltree::Document::parse(&project.read("r.svg")).is_ok());
}

#[test]
#[ignore = "needs Chromium"]
fn real_reports_are_sound_in_a_browser() {
    let (oven, hostile) = (Project::example("microwave"), hostile());
    let mut browser = oven.command("python3");
    browser.env_remove("TMPDIR").arg(repository().join(".ci/browse.py"));
    for (project, name, command, code) in [
        (&oven, "pass", format!("test microwave.yaml --command ./corrected.sh {QUICK}"), 0),
        (&oven, "failure", format!("test microwave.yaml {QUICK} --keep-going"), 1),
        (&oven, "explore", "explore microwave.yaml --depth 1".into(), 0),
        (&hostile, "hostile", "test model.yaml".into(), 1),
    ] {
        project.run(&format!("{command} --html {name}.html")).exits(code);
        browser.arg(project.path(&format!("{name}.html")));
    }
    Run::from(browser.output().unwrap()).exits(0);
}
