use crate::support::{Project, counter, counter_model};
use std::collections::HashSet;

#[test]
fn a_finite_program_is_exhausted_without_running_any_pair_twice() {
    let project = Project::new(
        &format!("echo \"$(cat n) $1\" >>\"$HERE/log\"\n{}", counter("")),
        &counter_model(5),
    );
    let result = project.test(100_000).exits(0).json();
    let log = project.read("log");
    // No file, and 0 to 5, with three operations each, less the three that the guards forbid.
    assert_eq!((log.lines().count(), log.lines().collect::<HashSet<_>>().len()), (18, 18));
    assert_eq!([&result["steps"], &result["states"], &result["operations"]["show"]], [18, 7, 7]);
    assert_eq!(result["exhausted"], true);
    project
        .run("test model.yaml")
        .exits(0)
        .says("exhausted the 7 reachable states")
        .says("its folder holds all of its state");
}

#[test]
fn exhaustion_is_not_claimed_where_it_is_not_known() {
    let unbounded = "ops: { go: { args: { x: int }, run: '${x}' } }";
    let no_snapshots = "system: { command: ./program, snapshots: false }\nops: { go: }";
    for (program, model) in
        [("", unbounded), ("", no_snapshots), ("[ -p pipe ] || mkfifo pipe", "ops: { go: }")]
    {
        let result = Project::new(program, model).test(50).exits(0).json();
        assert_eq!((&result["ending"], &result["steps"]), (&"steps".into(), &50.into()), "{model}");
    }
}

#[test]
fn a_search_that_meets_only_known_results_ends() {
    let run = Project::new("", "vars: { n: 0 }\nops: { go: { do: n++ } }")
        .test(50)
        .exits(0)
        .says("the folder never changed");
    assert_eq!(run.json()["ending"], "saturated");
}

#[test]
fn a_lost_write_is_not_taken_for_a_known_state() {
    Project::new(&counter("[ $n = 4 ] && n=3"), &counter_model(9))
        .test(200)
        .fails("output", "up up up up show");
}

#[test]
fn the_folder_alone_guides_the_search_through_a_lock() {
    let program = r#"
        n=0; [ -f n ] && read -r n <n
        if [ "$1" = $(( (n * 5 + 3) % 8 )) ]; then n=$((n + 1)); else n=0; fi
        echo $n >n; [ $n -lt 10 ]"#;
    // The second operation has too many inputs for them all to be tried.
    let model = "ops:\n  key: { args: { k: { min: 0, max: 7 } }, run: '${k}' }\n  noise: { args: { x: text }, run: 'x${x}' }";
    let run = Project::new(program, model).test(1000).exits(1);
    assert_eq!(
        run.failures(),
        ["key(3) key(0) key(5) key(2) key(7) key(4) key(1) key(6) key(3) key(0)"]
    );
}

#[test]
fn a_deep_fault_is_reached_and_printed_as_a_run() {
    let project = Project::new(&counter("[ $n = 150 ] && exit 1"), &counter_model(1000));
    project
        .run("test model.yaml --seed 1 --jobs 2 --steps 2000")
        .exits(1)
        .says("1. up × 150")
        .says("$(seq 150)");
}

#[test]
fn equal_keys_are_found() {
    let program = r#"case $1 in put) : >"$2" ;; delete) [ ! -f "$2" ] || : >"$2.gone" ;; get) [ ! -f "$2.gone" ] ;; esac"#;
    let op = |name| {
        format!(
            "  {name}: {{ args: {{ key: {{ regex: '[a-z]{{8}}' }} }}, run: '{name} ${{key}}' }}\n"
        )
    };
    let model = format!("ops:\n{}", ["put", "delete", "get"].map(op).concat());
    Project::new(program, &model)
        .test(300)
        .fails("status", "put(aaaaaaaa) delete(aaaaaaaa) get(aaaaaaaa)");
}

#[test]
fn the_same_seed_and_jobs_give_the_same_run() {
    let run = |seed, command| {
        let args = format!(
            "test microwave.yaml --command {command} --keep-going --json --jobs 3 --steps 300 --seed {seed}"
        );
        let project = Project::example("microwave");
        project.run(&args).stdout.replace(project.path("").to_str().unwrap(), "")
    };
    for command in ["./corrected.sh", "./microwave.sh"] {
        assert_eq!(run(5, command), run(5, command));
        assert_ne!(run(5, command).replace("\"seed\": 5", "\"seed\": 6"), run(6, command));
    }
}

#[test]
fn time_ends_the_search() {
    let project = Project::new("echo x >>log", "ops: { go: }");
    assert_eq!(
        project.run("test model.yaml --time 300ms --json").exits(0).json()["ending"],
        "time"
    );
}

#[test]
fn a_run_that_tested_nothing_is_inconclusive() {
    Project::new("", "ops: { go: { when: false } }")
        .run("test model.yaml")
        .exits(3)
        .says("nothing was tested");
    Project::new("", "setup: [go]\nops: { go: { weight: 0 } }").test(20).exits(3);
    Project::new("", "ops: { go: }").test(0).exits(3);
    Project::new("", "ops: { go: { when: false }, write: { write: { path: a, text: b } } }")
        .test(20)
        .exits(3);
}

#[test]
fn an_operation_that_never_ran_is_named() {
    let project = Project::new("", "ops: { go: {}, twin: {}, stuck: { when: false } }");
    project.run("test model.yaml").exits(0).says("Never ran: stuck\n");
}

#[test]
fn what_is_observed_of_ignored_files_tells_states_apart() {
    let model = "
system: { command: ./program, ignore: { files: [n] } }
ops: { up: { run: up }, show: { run: show, readonly: true, weight: 0 } }
observe: { n: \"probe('show')\" }
invariants: { small: seen.n < 3 }
";
    let project = Project::new(&counter(""), model);
    project.run("test model.yaml --strategy enumerate --json").fails("invariant small", "up up up");
}

#[test]
fn a_setup_alone_is_no_test() {
    let model =
        "setup: [start]\nops: { start: { weight: 0 }, edit: { write: { path: f, text: x } } }";
    Project::new("", model).test(20).exits(3).says("nothing-ran");
    Project::new("cat", &format!("{model}\nsystem: {{ process: ./program }}")).test(20).exits(0);
}

#[test]
fn a_search_that_goes_on_after_a_failure_claims_nothing_of_what_lies_behind_it() {
    Project::new(&counter("[ $n = 2 ] && exit 1"), &counter_model(5))
        .run("test model.yaml --keep-going --jobs 1")
        .exits(1)
        .says("that can be reached without a failure");
}
