use crate::support::{Project, Run, counter, counter_model};
use serde_json::json;
use std::process::Stdio;
use std::time::Duration;

/// A counter with this `fault`, whose model has these further keys.
fn project(fault: &str, keys: &str) -> Project {
    Project::new(&counter(fault), &format!("{}{keys}\n", counter_model(9)))
}

const TYPICAL: &str = "profile: { typical: { steps: 2, weights: { up: 1, show: 1 } } }";

/// It fails from the second `up` on, so in a quarter of the `TYPICAL` trials.
const OVERFLOWS: &str = "[ $n -lt 2 ] || exit 1";

fn trials(project: &Project, flags: &str) -> Run {
    project.run(&format!("reliability model.yaml --seed 1 {flags}"))
}

fn bound(run: &Run) -> f64 {
    run.json()["upper_bound"].as_f64().unwrap()
}

#[test]
fn a_target_is_shown_by_the_trials_that_it_needs() {
    let project = project("", TYPICAL);
    for confidence in ["0.99", "99", "99%"] {
        let flags = format!("--failure-rate 10% --confidence {confidence} --json");
        let run = trials(&project, &flags).exits(0).says("This takes 44 trials.");
        let result = run.json();
        assert_eq!([&result["trials"], &result["steps"], &result["recalled"]], [44, 88, 0]);
        assert!((bound(&run) - (1.0 - 0.01f64.powf(1.0 / 44.0))).abs() < 1e-9);
    }
    trials(&project, "--failure-rate 1/10").exits(0).says("nothing about `down`, which the");
}

#[test]
fn only_a_target_that_is_shown_passes() {
    let (sound, faulty) = (project("", TYPICAL), project(OVERFLOWS, TYPICAL));
    let verdict = |run: Run| run.json()["verdict"].as_str().unwrap().to_owned();
    assert_eq!(
        verdict(trials(&sound, "--failure-rate 0.01 --trials 9 --json").exits(3)),
        "inconclusive"
    );
    assert_eq!(
        verdict(trials(&faulty, "--failure-rate 0.9 --trials 40 --json").exits(0)),
        "passed"
    );
    assert_eq!(verdict(trials(&faulty, "--failure-rate 0.1 --json").exits(1)), "failed");
    trials(&sound, "--failure-rate 1e-9 --time 1s").exits(3).says("Out of reach");
    let cut = trials(&sound, "--trials 1000000 --time 300ms --json").exits(3);
    assert_eq!(cut.json()["upper_bound"], json!(null));
}

#[test]
fn failures_are_shrunk_and_saved_and_saved_ones_are_not_counted() {
    let project = project(OVERFLOWS, TYPICAL);
    let first = trials(&project, "--trials 60 --jobs 1 --json").fails("status", "up up");
    assert!((0.25..0.5).contains(&bound(&first)));
    assert_eq!(project.list("statewise-failures").len(), 1);
    let again = trials(&project, "--trials 60 --jobs 3 --json");
    assert_eq!(first.json()["reliability"], again.json()["reliability"]);
    trials(&project, "--trials 60").says("Replay: statewise replay model.yaml statewise-failures/");
    project.run("replay model.yaml").exits(1);
}

#[test]
fn shards_have_the_trials_of_the_whole_run_between_them() {
    let project = project(OVERFLOWS, TYPICAL);
    let failed = |flags: &str| {
        let run = trials(&project, &format!("--trials 41 --json {flags}")).json();
        [&run["trials"], &run["reliability"]["failed_trials"]].map(|it| it.as_u64().unwrap())
    };
    let (first, second) = (failed("--shard 1/2"), failed("--shard 2/2"));
    assert_eq!([first[0] + second[0], first[1] + second[1]], failed(""));
}

#[test]
fn a_life_test_gives_an_interval_or_only_a_lower_limit() {
    let life = |run: Run| run.json()["reliability"]["life"].clone();
    let ended = life(trials(&project(OVERFLOWS, TYPICAL), "--life-test 12 --json").exits(1));
    let limit = |end: &str| ended["mttf"][end].as_f64().unwrap();
    assert!((limit("lower")..limit("upper")).contains(&4.0));
    let censored = life(trials(&project("", TYPICAL), "--life-test 3 --trials 20 --json").exits(0));
    assert_eq!((&censored["censored"], &censored["mttf"]["upper"]), (&json!([20]), &json!(null)));
}

#[test]
fn other_shares_and_stress_show_what_the_profile_hides() {
    let profile = "profile:
  reader: { share: 90%, steps: 1, weights: [show] }
  writer: { share: 10%, steps: 1, weights: [up] }";
    let project = project(OVERFLOWS, profile);
    let run = trials(&project, "--trials 50 --shares writer=1 --json").exits(0);
    let other = run.json()["reliability"]["other_shares_bound"].as_f64().unwrap();
    assert!((other - (1.0 - 0.05f64.powf(1.0 / 5.0))).abs() < 1e-6 && other > 5.0 * bound(&run));
    trials(&project, "--trials 10 --stress").exits(1).says("no figure for real use");
}

#[test]
fn state_that_outlives_a_reset_withholds_the_bound() {
    let leak = r#"echo >>"$HERE/leak"; [ "$(wc -l <"$HERE/leak")" -le 60 ] || exit 1"#;
    let project = project(leak, "profile: { steps: 1 }");
    let result = trials(&project, "--trials 90 --failure-rate 0.9 --jobs 1 --json").exits(1).json();
    assert_eq!(result["upper_bound"], json!(null));
    assert_eq!(result["reliability"]["bernoulli"], "drift");
}

#[test]
fn each_trial_starts_a_new_process_in_an_empty_folder() {
    let program = r#"[ -e used ] && exit 1; : >used; echo >>"$HERE/starts"
        n=0; while read -r _; do n=$((n + 1)); echo $n; done"#;
    let model = "
system: { process: ./program }
vars: { n: 0 }
ops: { next: { do: n++, output: n } }
profile: { steps: 3 }";
    let project = Project::new(program, model);
    trials(&project, "--trials 12").exits(0);
    assert_eq!(project.read("starts").len(), 12);
}

#[test]
fn an_interrupted_run_has_no_upper_bound() {
    let project = project(r#"echo >>"$HERE/steps""#, TYPICAL);
    let mut command = project.statewise("reliability model.yaml --trials 100000 --jobs 1 --json");
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    for _ in (0..3000).take_while(|_| project.read("steps").len() < 10) {
        std::thread::sleep(Duration::from_millis(10));
    }
    project.shell(&format!("kill -INT {}", child.id())).exits(0);
    let result = project.finish(child.wait_with_output().unwrap()).exits(130).json();
    assert_eq!(
        (&result["verdict"], &result["upper_bound"]),
        (&json!("inconclusive"), &json!(null))
    );
    assert!(result["reliability"]["bound_so_far"].is_f64());
}

#[test]
fn the_starter_profile_pastes_and_runs() {
    let refusal = trials(&project("", ""), "--trials 3").exits(2).says("has no `profile`").stderr;
    let starter = &refusal[refusal.find("\nprofile:").unwrap()..];
    assert_eq!(trials(&project("", starter), "--trials 3 --json").exits(0).json()["trials"], 3);
}

#[test]
fn a_fitted_profile_pastes_and_runs() {
    let bare = project(OVERFLOWS, "");
    bare.write("log.csv", "\u{feff}Session;Action\r\n1;UP\r\n2;up\r\n\r\n1;show\r\n2;show\r\n");
    let fitted = trials(&bare, "--fit log.csv").exits(0).says("never shows: `down`").stdout;
    let run = trials(&project(OVERFLOWS, &fitted), "--trials 7 --json").exits(0);
    assert_eq!(run.json()["operations"], json!({ "up": 7, "down": 0, "show": 7 }));
    bare.write("log.csv", "session,op\n1,up\n1,jump\n");
    trials(&bare, "--fit log.csv").exits(2).says("log.csv: line 3: there is no operation `jump`");
}

#[test]
fn an_argument_whose_range_changes_is_fitted_only_from_numbers() {
    let project = Project::example("microwave");
    let fit = |wait: &str| {
        project.write("log.csv", format!("session,op,wait\n1,A,2\n1,A,{wait}\n"));
        project.run("reliability microwave.yaml --fit log.csv")
    };
    fit("2.0").exits(0).says("A.wait: [{ value: 2, weight: 2 }]").says("never shows: `Open`");
    fit("n/a").exits(2).says("line 3: \"n/a\" is no number");
}

#[test]
fn a_mistake_in_the_profile_points_at_its_line() {
    for (keys, mistake) in [
        ("weights:\n      upp: 1", "there is no operation `upp`"),
        ("weights:\n      Idle: { up: 1 }", "there is no state `Idle`"),
        ("weights:\n      default: { up: -1 }", "a weight must be"),
        ("args:\n      up.by: 1", "there is no parameter `up.by`"),
        ("until:\n      Done", "there is no state `Done`"),
        ("share: 1\n    wieghts: 1", "unknown key"),
    ] {
        let project = project("", &format!("profile:\n  a:\n    {keys}\n    steps: 1"));
        let line = if keys.starts_with("until") { 9 } else { 10 };
        for command in ["check model.yaml", "reliability model.yaml --trials 1"] {
            project.run(command).exits(2).says(mistake).says(&format!("model.yaml:{line}:"));
        }
    }
}

#[test]
fn settings_that_make_no_sense_are_refused() {
    let project = project("", TYPICAL);
    for (flags, cause) in [
        ("", "say what to run"),
        ("--trials 0", "at least one trial"),
        ("--failure-rate 2", "between 0 and 1"),
        ("--trials 1 --confidence 100", "below 100%"),
        ("--trials 1 --shard 3/2", "a shard is I/N"),
        ("--trials 1 --shares rare=1", "no kind of use `rare`"),
        ("--trials 1 --shares typical=-1", "from 0 up"),
        ("--trials 1 --command ./absent", "absent"),
        ("--trials 1 --upgrade-from ./program", "only the old version would be measured"),
    ] {
        trials(&project, flags).exits(2).says(cause);
    }
}

#[test]
fn laws_run_only_where_the_profile_names_them() {
    let runs_of_the_law = |weights: &str| {
        let keys = format!("laws: {{ look: [[show], []] }}\nprofile: {{ steps: 4, {weights} }}");
        let result = trials(&project("", &keys), "--trials 5 --json").exits(0).json();
        result["operations"]["law look"].as_u64().unwrap()
    };
    assert_eq!(runs_of_the_law(""), 0);
    assert!(runs_of_the_law("weights: [up, law look]") > 0);
}

#[test]
fn trials_that_never_reach_the_program_do_not_pass() {
    let model = "ops: { go: , rest: { wait: 1ms } }\nprofile: { steps: 1, weights: [rest] }";
    for flags in ["--json", "--json --failure-rate 0.01"] {
        let run = trials(&Project::new("", model), &format!("--trials 5 {flags}")).exits(3);
        assert_eq!(run.json()["upper_bound"], json!(null));
    }
}

#[test]
fn the_preview_needs_no_program_or_says_why_there_is_none() {
    let model = "
ops: { flip: , note: { args: { n: { min: 1, max: 9 } } } }
states: { Off: { on: { flip: On } }, On: { on: { flip: Off } } }
profile: { steps: { 3: 1 }, weights: [flip], args: { n: { 1: 3, 2..9: 1 } } }";
    let run = trials(&Project::new("exit 1", model), "--preview --json").exits(0);
    assert_eq!(run.json()["preview"]["overall"]["visits"], json!({ "Off": 2.0, "On": 2.0 }));

    let model = "vars: { id: '' }\nops: { make: { do: id = out.text } }\nprofile: { steps: 1 }";
    let project = Project::new("echo 1", model);
    trials(&project, "--preview").exits(2).says("`make` reads `out`");
    trials(&project, "--trials 2").exits(0).says("There is no preview: `make` reads `out`");
}

#[test]
fn the_microwave_is_far_less_reliable_in_an_office() {
    let project = Project::example("microwave");
    let run = |flags| project.run(&format!("reliability microwave.yaml --seed 1 --json {flags}"));
    assert!(bound(&run("--trials 150")) < 0.08);
    let office = run("--trials 60 --profile office.profile.yaml").exits(1).json();
    assert!(office["reliability"]["failed_trials"].as_u64().unwrap() > 20);
}
