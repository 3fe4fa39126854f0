use crate::support::{Project, repository};

#[test]
fn the_readme_command_finds_the_microwave_fault() {
    let readme = std::fs::read_to_string(repository().join("README.md")).unwrap();
    assert!(readme.contains("\nstatewise test examples/microwave/microwave.yaml "));
    for seed in 0..10 {
        let run = Project::example("microwave").run(&format!("test microwave.yaml --seed {seed}"));
        run.exits(1).says(
            "FAILED: the output of `E` is wrong (from the state Closed and Init)\n\n  1. E(0)\n\n  expected: 0\n  actual:   1\n",
        );
    }
}

#[test]
fn the_corrected_microwave_passes() {
    let run = Project::example("microwave")
        .run("test microwave.yaml --command ./corrected.sh --seed 1 --steps 1000 --json");
    assert_eq!(run.exits(0).json()["never_ran"], serde_json::json!([]));
}

#[test]
fn keep_going_finds_the_magnetron_on_with_the_door_open() {
    let run = Project::example("microwave")
        .run("test microwave.yaml --keep-going --seed 1 --jobs 2 --steps 600 --json");
    let failures = run.exits(1).says("off_while_open").failures();
    assert!(
        failures.contains(&"E(0)".into()) && failures.contains(&"D(0) B(0)".into()),
        "{failures:?}"
    );
}

#[test]
fn a_tour_of_the_whole_chart_passes_on_the_faulty_microwave() {
    let project = Project::example("microwave");
    project
        .run("replay microwave.yaml tour.json")
        .exits(0)
        .says("8 of 8 states were reached and 13 of 13 transitions taken");
    project.run("check microwave.yaml").exits(0);
}

#[test]
fn the_converter_fails_in_one_setting_until_it_is_corrected() {
    let project = Project::example("converter");
    let run = project.run("test converter.yaml --json");
    assert_eq!(run.exits(1).failures(), ["unit(m) label(off) convert(0)"]);
    let corrected = project.statewise("test converter.yaml").env("CORRECTED", "1").output();
    project.finish(corrected.unwrap()).exits(0).says("no failure found in 5 settings");
}

#[test]
fn the_bounded_stack_is_a_specialisation_and_no_subtype() {
    let project = Project::example("stacks");
    project
        .run("check bounded.mmd --subtype-of stack.mmd")
        .exits(1)
        .says("SPECIALISATION")
        .says("only weakens guards")
        .says("push × 1,001");
    project.run("check bounded.mmd").exits(0).says("exhaustive, over 1,001 states");
}

#[test]
fn the_microwaves_give_the_outputs_of_the_paper() {
    let sequences = [
        ("D,D,A,A,B,T", 20, 20),
        ("D,D,A,B,D 3,D 1,B,E 2,D", 5, 5),
        ("A,B,T,E 9", 30, 10),
        ("D,A,B,E 9", 9, 0),
        ("E", 1, 0),
    ];
    for (signals, faulty, correct) in sequences {
        for (controller, expected) in [("microwave", faulty), ("corrected", correct)] {
            let script: String =
                signals.split(',').map(|signal| format!("./{controller}.sh {signal}\n")).collect();
            let run = Project::example("microwave").shell(&script).exits(0);
            assert_eq!(
                run.stdout.lines().last().unwrap(),
                expected.to_string(),
                "{controller}: {signals}"
            );
        }
    }
}

#[test]
fn the_starter_model_runs_and_is_never_overwritten() {
    let project = Project::empty();
    project.run("init").exits(0).says("statewise test statewise.yaml");
    project.run("test statewise.yaml").exits(0).says("exhausted the 15 reachable states");
    project.write("statewise.yaml", "mine");
    project.run("init").exits(2).says("exists already");
    assert_eq!(project.read("statewise.yaml"), "mine");
}

fn sqlite_utils(version: &str) -> crate::support::Run {
    let project = Project::example("sqlite-utils");
    project.shell(&format!("TMPDIR= python3 -m venv venv && TMPDIR= venv/bin/pip install -q sqlite-utils=={version}")).exits(0);
    project.run("test sqlite-utils.yaml --command venv/bin/sqlite-utils --seed 1 --jobs 2 --steps 600 --json")
}

#[test]
#[ignore = "needs pip, to install sqlite-utils"]
fn sqlite_utils_3_35_renumbers_rowids() {
    sqlite_utils("3.35").fails("output", "insert(a) insert(a) delete(1) transform list");
}

#[test]
#[ignore = "needs pip, to install sqlite-utils"]
fn sqlite_utils_3_35_1_passes() {
    sqlite_utils("3.35.1").exits(0);
}
