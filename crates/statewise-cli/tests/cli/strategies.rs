//! Exploration, the strategies other than the search, and failure regions.

use crate::support::{Project, counter, counter_model};
use serde_json::json;

const OBSERVED: &str = "observe: { n: \"Number(file('n'))\", twice: 2 * seen.n }\n";

#[test]
fn explore_needs_no_expected_outputs() {
    let project = Project::new(
        &counter("[ $n -gt 3 ] && exit 1"),
        "ops: { up: { run: up }, show: { run: show } }",
    );
    let json = project.run("explore model.yaml --json").exits(0).json();
    let found = &json["exploration"];
    assert_eq!(
        (&json["states"], &found["extent"], &found["growth"]),
        (&json!(4), &json!("closed"), &json!([1, 1, 1, 1]))
    );
    assert_eq!(found["states"][3]["witness"].as_array().unwrap().len(), 3);
    project
        .run("explore model.yaml --depth 2")
        .exits(0)
        .says("CUT AT DEPTH 2: R_2 has 3 states")
        .says("s2: up × 2");
    project.run("explore model.yaml --depth 3 --steps 2").exits(3).says("CUT SHORT");
}

#[test]
fn a_large_domain_is_sampled_and_never_closed() {
    let project =
        Project::new("echo $1 >n", "ops: { set: { args: { n: { min: 0 } }, run: '${n}' } }");
    project
        .run("explore model.yaml")
        .exits(0)
        .says("SAMPLED: 4 states")
        .says("the inputs of `set`");
}

#[test]
fn the_invariants_that_survive_can_be_pasted() {
    let model = counter_model(12) + OBSERVED;
    let project = Project::new(&counter(""), &model);
    let run =
        project.run("explore model.yaml --depth 8 --seed 1").exits(0).says("observed, not proved");
    let pasted =
        run.stdout.split("\n\n").find(|block| block.starts_with("invariants:")).unwrap().to_owned();
    assert!(pasted.contains("seen.twice") && !pasted.contains("<= 8"), "{pasted}");
    Project::new(&counter(""), &format!("{model}{pasted}\n")).test(200).exits(0).says("exhausted");
    Project::new(
        &counter("[ $n = 7 ] && n=9"),
        &format!("{}{pasted}\n", model.replace(", output: n", "")),
    )
    .test(200)
    .exits(1);
}

#[test]
fn explore_shows_the_program_states_behind_each_design_state() {
    let project = Project::example("microwave");
    let json = project.run("explore microwave.yaml --depth 2 --json -o states.svg").exits(0).json();
    assert!(json["exploration"]["behind"]["Closed and Init"].as_u64().unwrap() > 1, "{json}");
    assert!(project.read("states.svg").contains("Closed and Init"));
}

#[test]
fn a_process_is_explored_by_what_it_shows_and_a_crash_is_a_failure() {
    let program = "n=0; while read -r line; do case $line in *up*) n=$(((n + 1) % 3)) ;; *boom*) [ $n = 2 ] && exit 1 ;; esac; echo $n; done";
    let model = "system: { process: ./program }\nops: { up: , show: { readonly: true } }";
    Project::new(program, model)
        .run("explore model.yaml")
        .exits(0)
        .says("CLOSED AS FAR AS CAN BE SEEN: 3 states")
        .says("only by what can be observed");
    Project::new(program, &model.replace("up: ,", "up: , boom: ,"))
        .run("explore model.yaml --json")
        .fails("no reply", "up up boom");
}

#[test]
fn enumeration_says_what_it_has_proved() {
    let project = Project::new(&counter("[ $1$n = down2 ] && n=0"), &counter_model(9));
    let run = |flags: &str| project.run(&format!("test model.yaml --strategy enumerate {flags}"));
    run("--depth 3")
        .exits(0)
        .says("PASSED: no sequence of up to 4 steps fails")
        .says("assumes that the program is deterministic");
    run("").exits(1).says("Enumeration proves that no shorter sequence fails");
    Project::new(&counter(""), &counter_model(9))
        .run("test model.yaml --strategy enumerate")
        .exits(0)
        .says("exhausted the 11 reachable states");
}

#[test]
fn random_art_and_sarte_find_a_fault_and_pass_a_sound_program() {
    for strategy in ["random", "art", "sarte", "sarte --choose-inputs plain --choose-states plain"]
    {
        let run = |fault: &str| {
            Project::new(&counter(fault), &counter_model(50))
                .run(&format!("test model.yaml --json --seed 1 --steps 30 --strategy {strategy}"))
        };
        run("[ $1$n = up3 ] && n=0").fails("output", "up up up show");
        run("").exits(0);
    }
}

#[test]
fn sarte_runs_n_times_m_inputs_over_all_jobs() {
    let project = Project::new(&counter(""), &counter_model(50));
    let json = project
        .run("test model.yaml --json --jobs 2 --strategy sarte --inputs 3 --moves 4 --sequences 5")
        .exits(0)
        .json();
    assert_eq!(json["steps"].as_u64().unwrap() + json["recalled"].as_u64().unwrap(), 60);
    project.run("test model.yaml --inputs 3").exits(2).says("--strategy sarte");
    project.run("test model.yaml --depth 3").exits(2).says("--strategy enumerate");
}

#[test]
fn preferences_give_results_by_setting() {
    let model = "
ops:
  unit: { preference: true, args: { unit: [m, ft] }, run: 'unit ${unit}' }
  convert: { args: { n: { max: 3 } }, run: 'convert ${n}' }
";
    let program =
        |fault: &str| format!("case $1 in unit) echo $2 >unit ;; convert) {fault} ;; esac");
    Project::new(&program(":"), model)
        .run("test model.yaml")
        .exits(0)
        .says("3 settings, which is all")
        .says("unit(\"ft\"): passed all 4 inputs");
    let run = Project::new(&program("[ $2 = 3 ] && grep -qs ft unit && rm unit; :"), model)
        .test(100)
        .fails("readonly", "unit(ft) convert(3)");
    let failed: Vec<_> = run.json()["settings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|setting| setting["failures"].as_array().unwrap().len())
        .collect();
    assert_eq!(failed, [0, 0, 1]);
}

#[test]
fn a_failure_comes_with_its_regions_and_its_bad_step() {
    let model = "
vars: { held: {} }
ops:
  put: { args: { key: { regex: '[a-z]{1,4}' }, amount: { max: 100000 } }, run: 'put ${key} ${amount}', do: 'held[key] = amount' }
  get: { args: { key: { regex: '[a-z]{1,4}' } }, run: 'get ${key}', readonly: true, output: 'held[key] ?? 0' }
";
    let project = Project::new(
        "case $1 in put) echo $(($3 % 256)) >$2 ;; get) cat $2 2>/dev/null || echo 0 ;; esac",
        model,
    );
    let run = project.run("test model.yaml --seed 1 --jobs 1").exits(1);
    run.says("What matters, by sampling:\n  key: any value, the same in steps 1 and 2\n  amount: fails from 256\nThe state looks bad from step 1 on");
}

#[test]
fn settings_that_a_process_hides_are_still_told_apart() {
    let program = "u=m; while read -r line; do case $line in *ft*) u=ft ;; *unit*) u=m ;; *) [ $u = ft ] && exit 1 ;; esac; echo; done";
    let model = "system: { process: ./program }\nops: { unit: { preference: true, args: { to: [m, ft] } }, convert: { args: { n: [1] } } }";
    Project::new(program, model).test(100).fails("no reply", "unit(ft) convert(1)");
}

#[test]
fn what_only_a_preload_does_is_enumerated_too() {
    let model = counter_model(9).replace("when: n < 9,", "weight: 0,")
        + "preload: { steps: 5, weights: { up: 1 } }";
    let project = Project::new(&counter("[ $1$n = down1 ] && n=0"), &model);
    project.run("explore model.yaml --depth 3").exits(0).says("CUT AT DEPTH 3");
    project.run("test model.yaml --strategy enumerate --json").fails("output", "up up down show");
}

#[test]
fn a_set_is_not_closed_once_a_further_search_has_left_it() {
    let program = "n=0; while read -r line; do case $line in *up*) n=$((n + 1)) ;; esac; echo $((n > 3)); done";
    let model = "system: { process: ./program }\nops: { up: , big: { readonly: true, weight: 0 } }\nobserve: { big: \"probe('big')\" }";
    Project::new(program, model)
        .run("explore model.yaml")
        .exits(0)
        .says("SAMPLED")
        .says("holds more than is observed");
}

#[test]
fn a_value_that_the_other_steps_rule_out_is_no_edge_of_a_region() {
    let model = "
vars: { held: 0 }
ops:
  put: { args: { n: { max: 1000 } }, run: 'put ${n}', do: held = n }
  take: { args: { m: { max: held } }, run: 'take ${m}' }
";
    let run = Project::new("[ $1 = put ] || [ $2 -lt 100 ]", model)
        .run("test model.yaml --seed 1 --jobs 1")
        .exits(1);
    assert!(!run.says("m: fails from 100").stdout.contains("only"));
}

#[test]
fn exploring_says_when_one_sequence_leads_to_states_that_look_different() {
    let model = "system: { process: ./program }\nops: { make: { send: make }, show: { send: show, readonly: true } }";
    for (id, varies) in [("$$", true), ("7", false)] {
        let program = format!("while read -r op; do [ $op = make ] && id={id}; echo $id; done");
        let run = Project::new(&program, model).run("explore model.yaml --depth 2").exits(0);
        assert_eq!(run.stdout.contains("the count is too high"), varies, "{}", run.stdout);
    }
}
