//! A chart as the oracle of a test.

use crate::support::{Project, counter};

/// What a chart logs when it is sent these operations.
fn log(chart: &str, ops: &str) -> String {
    let model = format!(
        "system: {{ command: echo }}\nvars: {{ log: '', n: 0 }}\nops: {{ a: , b: , c: , show: {{ run: 'log${{log}}' }} }}\n{chart}"
    );
    let project = Project::new("", &model.replace("<", "\"log += ' ").replace(">", "'\""));
    project.write(
        "steps.json",
        format!("{{\"steps\": {:?}}}", ops.split_whitespace().chain(["show"]).collect::<Vec<_>>()),
    );
    let run = project.run("replay model.yaml steps.json").exits(0);
    run.stdout
        .lines()
        .find_map(|line| line.trim().strip_prefix("output: log"))
        .unwrap()
        .trim()
        .to_owned()
}

#[test]
fn actions_run_in_order_and_inner_states_come_first() {
    let chart = "
states:
  Outer:
    entry: <+Outer>
    exit: <-Outer>
    on: { a: { to: Other, do: <outer> }, b: { to: Other, do: <b> }, c: Outer }
    states:
      Inner: { entry: <+Inner>, exit: <-Inner>, on: { a: { do: <inner> } } }
  Other: { entry: <+Other> }";
    assert_eq!(log(chart, "a b a"), "+Outer +Inner inner -Inner -Outer b +Other");
    assert_eq!(log(chart, "c"), "+Outer +Inner -Inner -Outer +Outer +Inner");
}

#[test]
fn regions_move_together_and_a_conflict_goes_to_the_first() {
    let chart = "
states:
  Both:
    parallel:
      Left: { states: { Off: { exit: <-L>, on: { a: On, b: Out } }, On: { entry: <+L> } } }
      Right: { states: { Off: { exit: <-R>, on: { a: On, b: On } }, On: { entry: <+R> } } }
  Out: { entry: <+Out>, on: { c: Right.On } }";
    assert_eq!(log(chart, "a"), "-R -L +L +R");
    assert_eq!(log(chart, "b c a"), "-R -L +Out +R -L +L");
}

#[test]
fn history_is_shallow_or_deep() {
    let chart = "
states:
  Work:
    history: DEPTH
    on: { c: Rest }
    states:
      First: { entry: <1>, on: { a: Second } }
      Second: { states: { Low: { entry: <low>, on: { a: High } }, High: { entry: <high> } } }
  Rest: { on: { c: Work } }";
    assert_eq!(log(&chart.replace("DEPTH", "shallow"), "c c a a c c"), "1 1 low high low");
    assert_eq!(log(&chart.replace("DEPTH", "deep"), "c c a a c c"), "1 1 low high high");
}

#[test]
fn eventless_transitions_come_before_raised_events_and_final_states_report() {
    let chart = "
states:
  Job:
    on: { done.state.Job: { to: Idle, do: <done> } }
    states:
      Counting:
        on: { a: { do: \"n++; raise('tick')\" }, tick: { do: <tick> } }
        always: { when: n == 2, to: Finished, do: <always> }
      Finished: { final: true }
  Idle:";
    assert_eq!(log(chart, "a a"), "tick always done");
}

const COUNTER: &str = "
vars: { n: 0, max: 3 }
ops:
  up: { run: up }
  down: { run: down }
observe: { n: \"json('n') ?? 0\" }
states:
  Empty:
    holds: seen.n == 0
    on: { up: { to: NotFull, do: n++ } }
  NotEmpty:
    states:
      NotFull:
        holds: { one: seen.n == 1, several: seen.n > 1 && seen.n < max }
        on:
          up: [{ when: n < max - 1, do: n++ }, { when: n == max - 1, to: Full, do: n++ }]
          down: [{ when: n > 1, do: n-- }, { when: n == 1, to: Empty, do: n-- }]
      Full:
        holds: seen.n == max
        on: { down: { to: NotFull, do: n--, output: 2 } }
";
const CLAMPED: &str = "[ $n -lt 0 ] && n=0; [ $n -gt 3 ] && n=3";

#[test]
fn a_correct_program_covers_the_design_and_its_own_states_are_given_apart() {
    let run = Project::new(&counter(CLAMPED), COUNTER).run("test model.yaml").exits(0);
    run.says("Of the design, 4 of 4 states were reached and 6 of 6 transitions taken.\nOf the program's representation states, 4 of 4 were seen.");
}

#[test]
fn an_overlap_a_gap_and_a_wrong_state_are_three_failures() {
    Project::new(&counter(CLAMPED), &COUNTER.replace("seen.n == 1,", "seen.n <= 1,"))
        .test(99)
        .fails("overlap", "")
        .says("`Empty` and `one`");
    Project::new(&counter("[ $n -lt 0 ] && n=0"), COUNTER)
        .test(99)
        .fails("gap", "up up up up")
        .says("\"design_state\": \"Full\"");
    Project::new(&counter(&format!("[ $n = 2 ] && n=3; {CLAMPED}")), COUNTER)
        .test(99)
        .fails("wrong state", "up up");
}

#[test]
fn a_transitions_status_and_output_replace_the_operations() {
    let model = "ops: { go: { status: 0, output: 1 } }\nstates: { A: { on: { go: { to: B, status: 4, output: 2 } } }, B: }";
    Project::new("[ -f f ] && echo 1 || { : >f; echo 2; exit 4; }", model).test(20).exits(0);
    Project::new("echo 1", model).test(20).fails("status", "go");
    Project::new("echo 1; exit 4", model).test(20).fails("output", "go");
}

#[test]
fn an_undrawn_operation_is_sent_unless_it_is_skipped() {
    Project::new(&counter(""), COUNTER).test(99).fails("gap", "down");
    let skipping =
        format!("{}\notherwise: skip", COUNTER.replace("ops:", "ops:\n  show: { run: show }"));
    let result = Project::new(&counter(""), &skipping).test(99).exits(0).json();
    assert!(result["exhausted"] == true && result["operations"]["show"] != 0);
}

#[test]
fn a_parents_model_runs_against_a_program_with_another_representation() {
    let project = Project::new(
        &counter("").replace("-f n ", "-f other ").replace("<n", "<other").replace(">n", ">other"),
        COUNTER,
    );
    project.test(99).exits(1);
    project.run("test model.yaml --as-parent").exits(0).says("6 of 6 transitions");
    project.script("program", "echo 7");
    project.run("test model.yaml --as-parent").exits(1).says("--as-parent");
}

#[test]
fn the_search_aims_at_a_narrow_guard_and_lists_what_it_cannot_take() {
    let model = "
ops: { key: { args: { code: int }, run: '${code}' } }
states:
  Shut: { on: { key: [{ when: code == 471123, to: Ajar }, { when: code < 0 && code > 0, to: Open }] } }
  Ajar: { on: { key: { when: code == -90210, to: Open } } }
  Open:";
    for otherwise in ["stay", "skip"] {
        let run = Project::new("", &format!("{model}\notherwise: {otherwise}"))
            .run("test model.yaml --steps 150 --jobs 1 --seed 1")
            .exits(0);
        run.says("3 of 3 states were reached and 2 of 3 transitions taken.\n  never taken: Shut: key [code < 0 && code > 0] → Open");
    }
}

#[test]
fn mistakes_in_a_chart_are_found_before_any_step() {
    for (chart, message) in [
        ("A: { on: { go: Bee } }, Be: ", "did you mean `Be`?"),
        ("A: { on: { og: A } }", "there is no operation `og`"),
        ("A: { on: { go: { when: inState('Z') } } }", "there is no state `Z`"),
        ("A: { always: B }, B: { always: A }", "does not come to rest"),
        (
            "A: { always: B }, B: { always: A, entry: Array(1e5).fill(0).sort() }",
            "does not come to rest",
        ),
        ("A: { on: { go: { to: [A, B] } } }, B: ", "different regions"),
        ("A: { hold: true }", "did you mean `holds`?"),
    ] {
        Project::new("", &format!("ops: {{ go: }}\nstates: {{ {chart} }}"))
            .test(9)
            .exits(2)
            .says("model.yaml:2:")
            .says(message);
    }
}

#[test]
fn a_chart_in_another_format_is_a_model_or_part_of_one() {
    let project =
        Project::new("[ -f on ] && { rm on; echo off; } || { : >on; echo on; }", "chart: lamp.dot");
    project
        .write("lamp.dot", "digraph { a -> b [label=\"press/on\"]; b -> a [label=\"press/off\"] }");
    project.test(20).exits(0);
    project.run("test lamp.dot --command ./program").exits(0).says("2 of 2 transitions");
    project.run("test lamp.dot --command echo").exits(1).says("expected: on");

    project.write("model.yaml", "system: { command: ./program }\nchart: lamp.scxml");
    project.write("lamp.scxml", "<scxml xmlns=\"http://www.w3.org/2005/07/scxml\">\n<state id=\"a\">\n<invoke src=\"x\"/></state></scxml>");
    project.test(20).exits(2).says("lamp.scxml:3:").says("invoke");
}

#[test]
fn a_models_variable_replaces_its_charts_or_is_refused() {
    let project = Project::new("", "chart: a.scxml\nvars: { n: 2 }\ninvariants: { own: n == 2 }");
    let chart = "<scxml><state><datamodel><data id='n' expr='FIRST'/></datamodel><transition event='go'/></state></scxml>";
    project.write("a.scxml", chart.replace("FIRST", "1"));
    project.test(5).exits(0);
    project.write("a.scxml", chart.replace("FIRST", "0 + 1"));
    project.test(5).exits(2).says("model.yaml:2:").says("computes `n` at reset");
}
