//! Oracles without expected outputs: another version, an upgrade, and laws. And the pre-load.

use crate::support::{Project, Run, counter, counter_model};

/// Notes with random ids, whose outputs hold a time and the folder. `fault` runs before a note is shown.
fn notes(fault: &str) -> String {
    format!(
        r#"case $1 in
            add) id=n$(od -An -N4 -tx4 /dev/urandom | tr -d ' '); echo "$2" >$id; echo "$id made in $PWD at $(date +%T)" ;;
            show) read -r text <$2; count=$(ls | wc -l); {fault}
                echo "id: $2"; echo "text: $text"; echo "count: $count" ;;
        esac"#
    )
}

const NOTES: &str = "
vars: { ids: [] }
ops:
  add: { args: { text: [a, b] }, run: 'add ${text}', do: \"ids.push(out.text.split(' ')[0])\" }
  show: { args: { id: { from: ids } }, run: 'show ${id}' }
";

const COUNTER: &str = "ops: { up: { run: up }, down: { run: down }, show: { run: show } }";

fn versions(new: &str, other: &str, model: &str, flag: &str) -> (Project, Run) {
    let project = Project::new(new, model);
    project.script("other", other);
    let run = project
        .run(&format!("test model.yaml --json --seed 1 --jobs 1 --steps 150 {flag} ./other"));
    (project, run)
}

fn against(new: &str, other: &str, model: &str) -> Run {
    versions(new, other, model, "--against").1
}

#[test]
fn a_difference_is_shrunk_and_replays_with_the_same_flag() {
    let (project, run) =
        versions(&counter("[ $n = 3 ] && n=0"), &counter(""), COUNTER, "--against");
    let failure = &run.fails("difference", "up up up").json()["failures"][0];
    assert_eq!((&failure["expected"], &failure["actual"]), (&"3".into(), &"0".into()));
    assert_eq!(project.shell(failure["script"].as_str().unwrap()).stdout, "1\n2\n0\n1\n2\n3\n");
    project.run("replay model.yaml --against ./other").exits(1);
    project.run("test model.yaml --against ./other").exits(1).says(".json --against ./other");
}

#[test]
fn statuses_must_agree_too() {
    against("exit 1", "exit 2", "ops: { go: { status: any } }")
        .fails("difference", "go")
        .says("the status of `go`");
    against("exit 0", "exit 2", "ops: { go: }").fails("the reference: status", "go");
}

#[test]
fn bytes_that_are_no_text_must_agree_too_unless_they_vary() {
    let (model, latin) = ("ops: { go: }", r"printf 'caf\351'");
    against(latin, latin, model).exits(0);
    against(r"printf 'caf\350'", latin, model).fails("difference", "go").says("caf\u{fffd}E9");
    let ignoring =
        format!("{model}\nsystem: {{ command: ./program, ignore: {{ output: [caf.*] }} }}");
    against("printf cafe", latin, &ignoring).exits(0);
    let random = r#"head -c 9 /dev/urandom | LC_ALL=C tr '\0-\377' '[\375*100][\376*100][\377*]'"#;
    against(random, random, model).exits(0).says("was masked");
}

#[test]
fn outputs_that_were_cut_short_are_not_taken_to_agree() {
    let flood = "head -c 17000000 /dev/zero";
    against(&format!("{flood}; echo more"), flood, "ops: { go: }").exits(2).says("past the limit");
}

#[test]
fn ids_times_and_folders_are_masked_and_nothing_else_is() {
    against(&notes(""), &notes(""), NOTES).exits(0).says(r#"word 1 after \"id:\""#);
    let run = against(&notes("[ $count -gt 1 ] && count=1"), &notes(""), NOTES).exits(1);
    assert_eq!(run.ops(), ["add", "add", "show"]);
}

#[test]
fn a_coin_that_often_falls_the_same_way_is_no_difference() {
    let program = r#"echo "took $(($(od -An -N1 -tu1 /dev/urandom) / 200)) ms""#;
    against(program, program, "system: { command: ./program, snapshots: false }\nops: { go: }")
        .exits(0)
        .says("masked");
}

#[test]
fn a_difference_that_is_meant_can_be_ignored() {
    let model = |ignored: &str| {
        format!(
            "system: {{ command: ./program, ignore: {{ output: [{ignored}] }} }}\nops: {{ go: }}"
        )
    };
    let json = [r#"echo '{"n": 1, "version": 2}'"#, r#"echo '{"version":1,"n":1}'"#];
    against(json[0], json[1], &model("")).fails("difference", "go");
    against(json[0], json[1], &model("version")).exits(0);
    against(json[0], json[1], &model(r#"'"version": ?\d'"#)).exits(0);
    against("echo tool v2.0", "echo tool v1.9", &model(r"'v[\d.]+'")).exits(0);
    against("echo tool v2.0", "echo toll v1.9", &model(r"'v[\d.]+'")).exits(1);
    against("", "", &model("'('")).exits(2).says("no regular expression");
}

/// The counter, with its value in another file.
fn moved(migration: &str) -> String {
    format!(
        "[ $1 = migrate ] && {{ {migration}; exit 0; }}\n{}",
        counter("").replace("-f n", "-f m").replace("<n", "<m").replace(">n", ">m")
    )
}

#[test]
fn an_upgrade_runs_the_new_versions_migration_on_the_old_state() {
    let model =
        format!("system: {{ command: ./program, prepare: [./program migrate] }}\n{COUNTER}");
    let old = format!("[ $1 = migrate ] && exit\n{}; echo old words", counter(""));
    let upgrade = |migration| versions(&moved(migration), &old, &model, "--upgrade-from").1;
    upgrade("[ -f n ] && mv n m").exits(0);
    assert_eq!(upgrade("[ -f n ] && tr -d - <n >m").exits(1).ops()[..2], ["down", "upgrade"]);
    assert_eq!(
        upgrade("[ -f n ] && exit 1").exits(1).says("failed in `system.prepare`").ops()[1..],
        ["upgrade"]
    );
}

#[test]
fn an_operation_can_be_kept_from_the_old_version() {
    let old = counter("[ $1 = down ] && exit 2");
    let upgrade = |model: &str| versions(&counter(""), &old, model, "--upgrade-from").1;
    upgrade(COUNTER).fails("the old version: status", "down");
    upgrade(&COUNTER.replace("run: down", "run: down, new: true")).exits(0);
}

#[test]
fn a_run_that_never_upgrades_has_not_passed() {
    let project = Project::new(&counter(""), COUNTER);
    project
        .run("test model.yaml --jobs 1 --steps 1 --upgrade-from ./program")
        .exits(3)
        .says("past the upgrade");
}

const STACK: &str = r#"case $1 in
    init) : >items ;; push) echo "$2" >>items ;; pop) sed '$d' items >rest; mv rest items; FAULT ;; size) wc -l <items ;;
esac"#;

const PUSH_AND_POP: &str = "
vars: { size: 0 }
setup: [init]
ops:
  init: { run: init, weight: 0 }
  push: { when: size < 4, args: { item: [a, b] }, run: 'push ${item}', do: size++ }
  pop: { when: size > 0, run: pop, do: size-- }
  size: { run: size, readonly: true }
";

fn law(fault: &str, law: &str) -> Run {
    Project::new(&STACK.replace("FAULT", fault), &format!("{PUSH_AND_POP}laws:\n  rule: {law}\n"))
        .test(400)
}

#[test]
fn a_law_is_tried_from_every_reached_state() {
    law(":", "[[push, pop], []]").exits(0).says("exhausted").says("law rule");
    let run = law("[ $(wc -l <items) = 2 ] && echo z >>items; :", "[[push, pop], []]");
    run.fails("law", "push(a) push(a) law rule(a)")
        .says("[push, pop] ends in another state than []");
}

#[test]
fn a_law_may_have_arguments_of_its_own() {
    let push = |item| format!("{{ op: push, args: {{ item: '${{{item}}}' }} }}");
    let [x, y] = ["x", "y"].map(push);
    law(
        ":",
        &format!("{{ args: {{ x: [a, b], y: [a, b] }}, left: [{x}, {y}], right: [{y}, {x}] }}"),
    )
    .exits(1)
    .says("\"law rule\"");
}

#[test]
fn a_law_may_relate_the_last_outputs() {
    let relation = |added| {
        format!(
            "{{ left: [push, size], right: [size], expect: left.json == right.json + {added} }}"
        )
    };
    law(":", &relation(1)).exits(0);
    law(":", &relation(2)).fails("law", "law rule(a)").says("left.json = 1");
}

#[test]
fn a_law_cannot_read_json_that_is_none() {
    let model = |expect: &str| {
        format!(
            "ops: {{ go: }}\nlaws: {{ same: {{ left: [go], right: [go], expect: '{expect}' }} }}"
        )
    };
    Project::new("echo n=$$", &model("same(left.json, right.json)"))
        .test(9)
        .fails("json", "law same");
    Project::new("echo n=1", &model("same(left, right)")).test(9).exits(0);
    Project::new("echo n=$$", &model("left.ok || left.json == 1")).test(9).exits(0);
}

#[test]
fn a_law_reads_a_field_whose_name_holds_a_secret() {
    let model = "
system: { command: ./program, env: { TOKEN: '${env.TOKEN}' } }
ops: { go: }
laws: { same: { left: [go, go], right: [go], expect: left.json.latest == right.json.latest } }";
    let project = Project::new(r#"echo >>n; echo "{\"latest\": $(wc -l <n)}""#, model);
    let output = project.statewise("test model.yaml --steps 9").env("TOKEN", "test").output();
    project.finish(output.unwrap()).exits(1).says(r#"{"la$TOKEN":2}"#);
}

/// Counters with random ids. `counts` shows them by age.
const RANDOM_COUNTERS: &str = r#"while read -r op id; do case $op in
    add) new=n$(od -An -N4 -tx4 /dev/urandom | tr -d ' '); ids="$ids $new"; eval "$new=0"; echo $new ;;
    up) eval "$id=\$(($id + 1))"; echo ;;
    counts) echo $(for id in $ids; do eval "echo \$$id"; done) ;;
esac; done"#;

#[test]
fn the_replays_of_a_law_do_not_change_which_step_made_an_id() {
    let model = "
system: { process: ./program }
vars: { ids: [] }
ops:
  add: { send: add, do: ids.push(out.text) }
  up: { args: { id: { from: ids } }, send: 'up ${id}' }
  counts: { send: counts }
laws: { same: { left: [add, counts], right: [add, counts], expect: left.text == right.text } }";
    let project = Project::new(RANDOM_COUNTERS, model);
    let up = r#"{"op": "up", "args": {"id": "x"}, "choices": {"id": {"position": 1, "nth": 0, "made_by_step": 2}}}"#;
    project
        .write("steps.json", format!(r#"{{"steps": ["law same", "law same", {up}, "law same"]}}"#));
    project.run("replay model.yaml steps.json").exits(0);
}

#[test]
fn a_law_that_never_applies_is_named() {
    let run = law(":", "[[push, push, push, push, push], []]").exits(0);
    assert_eq!(run.json()["never_ran"], serde_json::json!(["law rule"]));
}

#[test]
fn a_time_in_the_state_does_not_break_a_law() {
    let model = "ops: { a: { run: a }, b: { run: b } }\nlaws: { commute: [[a, b], [b, a]] }";
    Project::new("echo $1 >>$1; echo at $$ >stamp", model).test(60).exits(0).says("masked");
    Project::new("echo $1 >>both; echo at $$ >stamp", model).test(60).fails("law", "law commute");
}

#[test]
fn a_law_sees_a_process_through_its_readonly_operations() {
    let program = "n=0; while read -r line; do case $line in *up*) n=$((n + 1)) ;; *down*) [ $n -ge 3 ] || n=$((n - 1)) ;; esac; echo $n; done";
    let model = "system: { process: ./program }\nops: { up: , down: { weight: 0 }, show: { readonly: true } }\nlaws: { undo: [[up, down], []] }";
    Project::new(program, model).test(200).fails("law", "up up law undo");
    Project::new(&program.replace("-ge 3", "-lt 0"), model).test(200).exits(0);
    Project::new(program, &model.replace("readonly: true", ""))
        .test(200)
        .exits(2)
        .says("nothing shows");
}

#[test]
fn a_preload_is_made_once_and_is_part_of_a_failure() {
    let model = counter_model(1000).replace("when: n < 1000", "weight: 0")
        + "preload: { steps: 40, weights: { up: 1 } }";
    let json = Project::new(&counter(""), &model).test(100).exits(0).json();
    assert_eq!((&json["operations"]["up"], &json["exhausted"]), (&40.into(), &false.into()));
    let run = Project::new(&counter("[ $1$n = down29 ] && n=0"), &model).test(300).exits(1);
    assert_eq!(run.ops()[..30], ["up"; 30]);
}

#[test]
fn a_migration_beside_the_old_version_is_the_one_that_prepares_it() {
    let model = format!("system: {{ command: ./program, prepare: [./migrate] }}\n{COUNTER}");
    let project = Project::new(&counter(""), &model);
    project.script("migrate", "[ -f v2 ] || rm -f n; : >v2");
    project.script("old/program", &counter(""));
    let upgrade = |flags: &str| {
        project.run(&format!(
            "test model.yaml --json --seed 1 --jobs 1 --steps 60 --upgrade-from old/program {flags}"
        ))
    };
    upgrade("").exits(0).says("--other-prepare");
    upgrade("--other-prepare true").exits(1);
    project.script("old/migrate", ":");
    upgrade("").exits(1);
}

#[test]
fn a_reference_that_nothing_would_run_is_refused() {
    against("", "", "ops: { go: { command: 'true' } }").exits(2).says("no operation would run");
    against("", "", "ops: { go: }").exits(0).says("agreed with the reference");
}

#[test]
fn a_preload_that_must_be_replayed_leaves_the_budget_to_the_search() {
    let model = "system: { process: cat }\nops: { fill: { weight: 0 }, go: }\npreload: { steps: 50, weights: { fill: 1 } }";
    assert_eq!(Project::new("", model).test(40).exits(0).json()["operations"]["go"], 40);
}
