//! Runs that are split over machines, and their merging.

use crate::support::{Project, counter, counter_model, repository};

/// Runs each of `count` shards into a file, and returns the names.
fn split(project: &Project, args: &str, count: u32) -> String {
    let run = |index| {
        let name = format!("{index}.json");
        project.write(&name, project.run(&format!("{args} --json --shard {index}/{count}")).stdout);
        name
    };
    (1..=count).map(run).collect::<Vec<_>>().join(" ")
}

const LAMP: &str = "
states:
  Off: { on: { press: { to: Dim, output: \"'dim'\" }, cut: { to: Off, output: \"'dark'\" } } }
  Dim: { on: { press: { to: Bright, output: \"'bright'\" }, cut: { to: Off, output: \"'dark'\" } } }
  Bright: { on: { press: { to: Off, output: \"'dark'\" }, cut: { to: Off, output: \"'dark'\" } } }
ops: { press: { run: press }, cut: { run: cut } }
";

/// Notes each step in a file outside its folder.
fn lamp() -> Project {
    let program = r#"n=0; [ -f n ] && read -r n <n
        case $1 in press) n=$(((n + 1) % 3)) ;; cut) n=0 ;; esac
        echo $n >n; echo "$1" >>path; tr '\n' ' ' <path >>"$HERE/paths"; echo >>"$HERE/paths"
        case $n in 0) echo dark ;; 1) echo dim ;; 2) echo bright ;; esac"#;
    Project::new(program, LAMP)
}

const SUITE: &str = "test model.yaml --strategy suite --extra-states 1 --jobs 1";

/// The sequences that have run and are no prefix of another, since this was last asked.
fn tests_run(project: &Project) -> Vec<String> {
    let text = project.read("paths");
    project.write("paths", "");
    let is_whole = |line: &&str| !text.lines().any(|it| it != *line && it.starts_with(line));
    let mut tests: Vec<_> = text.lines().filter(is_whole).map(str::to_owned).collect();
    tests.sort();
    tests
}

#[test]
fn the_shards_of_a_suite_are_disjoint_and_together_establish_its_claim() {
    let project = lamp();
    let whole = project.run(&format!("{SUITE} --json")).exits(0).json();
    let tests = tests_run(&project);
    assert!(tests.len() > 3);
    let files = split(&project, SUITE, 3);
    assert_eq!(tests_run(&project), tests);
    assert!(!project.read("1.json").contains("\"guarantee\""));
    let merged = project.run(&format!("merge {files} --json")).exits(0).json();
    assert!(whole["guarantee"].is_string());
    assert_eq!(merged["guarantee"], whole["guarantee"]);

    let lacking = project.run("merge 3.json 1.json --json").exits(3).json();
    assert!(lacking["guarantee"].is_null());
    assert_eq!(lacking["merged"]["missing"], serde_json::json!([2]));
    project.run("merge 2.json").exits(3).says("no result is given for shards 1, 3 of 3");

    project.run(&format!("{SUITE} --shard 1/999")).exits(2).says("too few for 999 shards");
}

#[test]
fn a_suite_that_was_cut_short_in_its_shards_establishes_nothing() {
    let project = lamp();
    let files = split(&project, &format!("{SUITE} --steps 3"), 2);
    assert!(project.run(&format!("merge {files} --json")).exits(3).json()["guarantee"].is_null());
}

#[test]
fn merging_refuses_what_is_not_one_run() {
    let project = Project::new(&counter(""), &counter_model(1000));
    let search = "test model.yaml --jobs 1 --steps 9";
    split(&project, search, 2);
    project.run("merge 1.json 2.json").exits(0).says("18 steps run");
    project.run("merge 1.json 2.json 1.json").exits(2).says("shard 1 of 2 is given twice");
    let refuses = |args: &str, cause: &str| {
        project.write("other.json", project.run(&format!("{args} --json")).stdout);
        project.run("merge 1.json other.json").exits(2).says(cause);
    };
    refuses("test model.yaml --steps 8 --shard 2/2", "differ in their --steps: 9 and 8");
    refuses(&format!("{search} --shard 2/3"), "number of shards");
    refuses(&format!("{search} --shard 2/2 --strategy art"), "--strategy");
    refuses(&format!("{search} --shard 2/2 --command ./program"), "their program");
    refuses(search, "other.json is not from a run with --shard");
    refuses("test absent.yaml --shard 2/2", "could not start");
    refuses("test --no-such-flag", "it is empty");

    let model = project.read("model.yaml");
    project.write("model.yaml", model.replace("1000", "999"));
    refuses(&format!("{search} --shard 2/2"), "differ in their model");
    project.write("model.yaml", model.replace('\n', "\r\n"));
    project.write("2.json", project.run(&format!("{search} --shard 2/2 --json")).stdout);
    project.run("merge 1.json 2.json").exits(0);
    project.run("merge 1.json 2.json --html 2.json").exits(2).says("left as it is");
    project
        .run("test model.yaml --strategy enumerate --shard 1/2")
        .exits(2)
        .says("cannot be split");
}

#[test]
fn shards_of_a_search_take_other_steps_and_report_a_failure_once() {
    let project = lamp();
    let walk = |index| {
        project
            .run(&format!(
                "test model.yaml --strategy random --seed 1 --steps 40 --jobs 1 --shard {index}/2"
            ))
            .exits(0);
        tests_run(&project)
    };
    assert_ne!(walk(1), walk(2));

    let project = Project::new(&counter("[ $n = 2 ] && n=0"), &counter_model(5));
    let files = split(&project, "test model.yaml --seed 1 --steps 300 --jobs 1", 2);
    project.run(&format!("merge {files} --json")).fails("output", "up up show");
    project.run("merge 2.json --html page.html").exits(1).says("no result is given for shard 1");
    assert!(project.read("page.html").contains("in a sequence of 3 steps"));
}

#[test]
fn the_shards_of_a_reliability_run_give_the_figures_of_the_whole() {
    let model = counter_model(5) + "profile: { usual: { steps: 4 } }\n";
    let project = Project::new(&counter("[ $n = 2 ] && n=0"), &model);
    let trials = "reliability model.yaml --trials 40 --seed 5 --jobs 1";
    let whole = project.run(&format!("{trials} --json --junit whole.xml")).exits(1).json();
    assert!(project.read("whole.xml").contains("<failure"));
    let files = split(&project, trials, 3);
    let merged = project.run(&format!("merge {files} --json")).exits(1).json();
    assert!(whole["upper_bound"].is_f64());
    assert_eq!(merged["upper_bound"], whole["upper_bound"]);
    assert_eq!(merged["trials"], 40);
    let lacking = project.run("merge 1.json 3.json --json").says("no result is given for shard 2");
    assert!(lacking.json()["upper_bound"].is_null());
    project.run("merge 1.json 2.json 2.json").exits(2).says("shard 2 of 3 is given twice");
}

#[test]
fn shards_of_trials_that_never_reach_the_program_do_not_add_up_to_a_pass() {
    let model = "ops: { go: , rest: { wait: 1ms } }\nprofile: { steps: 1, weights: [rest] }";
    let project = Project::new("", model);
    let files = split(&project, "reliability model.yaml --failure-rate 0.2", 2);
    project.run(&format!("merge {files}")).exits(3).says("nothing was tested");
}

#[test]
fn an_operation_that_ran_in_any_shard_is_not_said_to_be_untested() {
    let profile =
        "profile: { a: { steps: 1, weights: [up] }, b: { steps: 1, weights: [show, down] } }";
    let project = Project::new(&counter(""), &(counter_model(5) + profile));
    let files = split(&project, "reliability model.yaml --trials 2", 2);
    project.run("merge 1.json").exits(3).says("no result is given for shard 2");
    let merged = project.run(&format!("merge {files}")).exits(0);
    let merged = merged.says("gives weight to `down`, which never ran").stdout;
    assert!(!merged.contains("`up`") && !merged.contains("`show`"), "{merged}");
}

#[test]
fn absurd_counts_are_refused() {
    let project = Project::new(&counter(""), &(counter_model(5) + "profile: { steps: 1 }"));
    split(&project, "reliability model.yaml --life-test 2 --trials 4", 2);
    let good = project.read("1.json");
    let refuses = |pointers: &[&str], number: u64, place: &str| {
        let mut result: serde_json::Value = serde_json::from_str(&good).unwrap();
        pointers.iter().for_each(|it| *result.pointer_mut(it).unwrap() = number.into());
        project.write("1.json", result.to_string());
        project.run("merge 1.json 2.json").exits(2).says("cannot read 1.json").says(place);
    };
    let runs = ["/reliability/life_test", "/reliability/life/runs"];
    refuses(&runs, 1 << 53, "`reliability.life_test`, a smaller");
    refuses(&["/steps"], u64::MAX, "`steps`, a smaller");
}

#[derive(Default)]
struct Wraps(u8);

#[statewise::machine]
impl Wraps {
    #[op]
    fn tick(&mut self) {
        self.0 += 1;
        assert!(self.0 < 3, "it ticked <thrice>");
    }
}

#[derive(Default)]
struct Dial(u8);

#[statewise::machine]
impl Dial {
    #[op]
    fn turn(&mut self) {
        self.0 = (self.0 + 1) % 4;
    }

    #[fingerprint]
    fn state(&self) -> u8 {
        self.0
    }

    #[measure]
    fn position(&self) -> u8 {
        self.0
    }

    #[measure]
    fn positions(&self) -> u8 {
        4
    }
}

#[test]
fn a_result_of_the_library_is_rendered() {
    let project = Project::empty();
    let outcome = statewise::Check::<Wraps>::new().json(project.path("out/result.json")).run();
    assert!(outcome.failure().is_some());
    project.run("merge out/result.json --html page.html").exits(1).says("tick × 3");
    assert!(project.read("page.html").contains("it ticked &lt;thrice&gt;"));
}

#[test]
fn an_exploration_of_the_library_is_rendered_with_its_invariants_in_rust() {
    let project = Project::empty();
    let found = statewise::Check::<Dial>::new().json(project.path("result.json")).explore();
    project.run("merge result.json --html page.html").exits(0).says("CLOSED: 4 states");
    assert!(found.invariants().contains(&"self.positions() == 4".to_owned()));
    for part in ["self.positions() == 4", "turn × 3", "self.position() = 3</text>"] {
        assert!(project.read("page.html").contains(part), "{part}");
    }
}

#[test]
fn trials_of_the_library_are_rendered() {
    let project = Project::empty();
    for (longest, code, label) in [(2, 0, "Passed"), (3, 1, "Failed")] {
        let kind = statewise::reliability::KindOfUse::new("any").steps(1..=longest);
        let check = statewise::Check::<Wraps>::new().seed(1).json(project.path("result.json"));
        let run = check.reliability(kind).life_test(8).trials(100).run();
        let merged = project.run("merge result.json --html page.html").exits(code);
        merged.says(run.reliability.to_string().trim_end());
        let page = project.read("page.html");
        assert!(page.contains(&format!("<strong>{label}:</strong> with 95% confidence")));
        assert!(page.contains("The bound against trials"));
        assert_eq!(page.contains("Run lengths") && page.contains("it ticked"), code == 1);
    }
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_recipe_for_gnu_parallel_runs() {
    let page = std::fs::read_to_string(repository().join("docs/shards.md")).unwrap();
    let recipe = page.split("```sh\n").find(|block| block.starts_with("parallel ")).unwrap();
    let project = lamp();
    project.script("statewise", &format!("exec '{}' \"$@\"", env!("CARGO_BIN_EXE_statewise")));
    let script = format!("PATH=$PWD:$PATH\n{}", recipe.split("```").next().unwrap());
    project.shell(&script).exits(0).says("PASSED");
    assert!(project.read("report.html").contains("terms of that claim"));
}
