//! What happens once a sequence has failed: replaying, saving, and running it again.

use crate::support::{Project, counter, counter_model};

fn faulty_counter() -> Project {
    Project::new(&counter("[ $n = 3 ] && n=4"), &counter_model(9))
}

#[test]
fn a_saved_failure_runs_first_and_is_kept_once_mended() {
    let project = faulty_counter();
    project.test(200).fails("output", "up up up show");
    let saved = project.list("statewise-failures");
    assert_eq!(saved.len(), 1);
    assert_eq!(project.test(200).fails("output", "up up up show").json()["steps_to_failure"], 4);
    project
        .run("replay model.yaml")
        .exits(1)
        .says("  4. show\n")
        .says("output: 4")
        .says("FAILED at step 4");

    project.script("program", &counter(""));
    project
        .run(&format!("replay model.yaml {}", saved[0]))
        .exits(0)
        .says("PASSED: 1 sequence, 4 steps");
    project.test(200).exits(0);
    assert_eq!(project.list("statewise-failures"), saved);
}

#[test]
fn a_written_scenario_runs_as_written() {
    let project = faulty_counter();
    let scenario = "\u{feff}{\r\n\"steps\": [\"show\", {\"op\": \"up\", \"times\": 3}, {\"op\": \"show\", \"args\": {}}]}";
    project.write("statewise-failures/mine.json", scenario);
    project.test(1).fails("output", "show up up up show");
    assert_eq!(project.list("statewise-failures").len(), 1);
    assert_eq!(project.read("statewise-failures/mine.json"), scenario);
}

#[test]
fn one_that_no_longer_fits_is_reported_and_kept() {
    for (steps, reason) in
        [(r#"["gone"]"#, "there is no operation `gone`"), (r#"["down"]"#, "`down` is not enabled")]
    {
        let project = Project::new(&counter(""), &counter_model(2));
        project.write("statewise-failures/old.json", format!("{{\"steps\": {steps}}}"));
        project.test(50).exits(0).says("old.json no longer fits").says(reason);
        project.run("replay model.yaml").exits(2).says(reason);
        assert_eq!(project.list("statewise-failures").len(), 1);
    }
}

#[test]
fn an_unreadable_one_is_an_error_that_names_it() {
    let project = faulty_counter();
    for (text, cause) in [
        ("{\n\"steps\": [,]}", "line 2"),
        (r#"{"version": 2}"#, "version 2"),
        (r#"{"steps": [{"op": "up", "arg": 1}]}"#, "`arg`"),
    ] {
        project.write("statewise-failures/bad.json", text);
        project.test(50).exits(2).says("bad.json").says(cause);
    }
}

#[test]
fn models_in_one_folder_keep_their_failures_apart() {
    let project = faulty_counter();
    project.test(200).exits(1);
    project.write("other.yaml", project.read("model.yaml"));
    project.run("replay other.yaml").exits(3);
    std::fs::remove_file(project.path("model.yaml")).unwrap();
    project.run("replay other.yaml").exits(1);
}

#[test]
fn a_failure_is_saved_before_it_is_shrunk() {
    // The program copies the saved failures each time that it fails.
    let project = Project::new(
        &counter(r#"[ $n = 3 ] && { cp -R "$HERE/statewise-failures" "$HERE/copy"; exit 1; }"#),
        &counter_model(9),
    );
    project.test(200).fails("status", "up up up");
    assert!(project.list("copy").iter().any(|name| project.read(name).contains("\"draft\": true")));
    assert!(project.list("statewise-failures").iter().all(|name| !name.contains("draft")));
}

#[test]
fn a_draft_is_shrunk_by_the_next_run() {
    let project = faulty_counter();
    project.write(
        "statewise-failures/draft.json",
        r#"{"draft": true, "steps": ["up", "down", "show", "up", "up", "up", "show"]}"#,
    );
    project.test(1).fails("output", "up up up show");
    assert_eq!(project.list("statewise-failures").len(), 1);
}

#[test]
fn a_failure_that_does_not_replay_is_inconclusive() {
    let project = Project::new(
        r#"[ -f "$HERE/once" ] && echo 1 || { : >"$HERE/once"; echo 2; }"#,
        "ops: { go: { output: 1 } }",
    );
    let run = project.run("test model.yaml --jobs 1").exits(3);
    run.says("NOT REPLAYED")
        .says("actual:   2")
        .says("Replayed from reset, every step passed")
        .says("outside its folder");
}

#[test]
fn a_program_that_snapshots_mislead_is_reached_by_replay() {
    // A hard link outside the folder stands for an inode number, which a file system may give out again.
    let program = r#"
        [ -f data ] || { sleep 0.03; : >data; ln -f data "$HERE/link"; }
        echo "$1" >>log; [ data -ef "$HERE/link" ]"#;
    let run = Project::new(program, "ops: { a: { run: a }, b: { run: b } }").test(400);
    run.exits(0).says("a restored state behaved unlike a replayed one");
}

#[test]
fn a_known_result_that_misleads_is_no_false_alarm() {
    // Only the time of the file tells whether it is stale, and times are not part of the state.
    let program = "case $1 in make) touch -t 200101010000 f ;; edit) touch f ;; stale) [ -n \"$(find f -mtime -1)\" ] && echo true || echo false ;; esac";
    let model = "
vars: { stale: false }
setup: [make]
ops:
  make: { run: make, do: stale = false }
  edit: { run: edit, do: stale = true }
  stale: { run: stale, output: stale }";
    let project = Project::new(program, model);
    assert_eq!(project.test(100).exits(0).json()["exhausted"], false);
    assert_eq!(project.list("statewise-failures"), [""; 0]);
}

#[test]
fn ids_that_differ_in_every_run_survive_shrinking_and_saving() {
    let program = r#"case $1 in
        new) id=$(od -An -N4 -tx4 /dev/urandom | tr -d ' '); echo $id >>ids; echo $id ;;
        use) [ "$2" != "$(sed -n 2p ids)" ] ;;
    esac"#;
    let model = "
vars: { ids: [] }
ops:
  new: { run: new, do: ids.push(out.text); ids.sort() }
  use: { args: { id: { from: ids } }, run: 'use ${id}' }";
    let project = Project::new(program, model);
    let run = project.test(300).exits(1);
    // The transcript takes each id from the output, so its last command fails as the step did.
    project
        .shell(&format!("TMPDIR=.; {}", run.json()["failures"][0]["script"].as_str().unwrap()))
        .exits(1);
    assert!(run.failures()[0].starts_with("new new use("), "{}", run.stdout);
    for _ in 0..8 {
        project.run("replay model.yaml").exits(1);
    }
}

#[test]
fn a_different_failure_met_while_shrinking_is_kept() {
    let model = "ops: { go: { args: { x: int }, run: '${x}', output: 1 } }";
    let project = Project::new("[ $1 = 0 ] && exit 1; echo 2", model);
    project.write(
        "statewise-failures/draft.json",
        r#"{"draft": true, "steps": [{"op": "go", "args": {"x": 9}}]}"#,
    );
    assert_eq!(project.test(1).exits(1).failures(), ["go(1)", "go(0)"]);
}

#[test]
fn the_transcript_repeats_awkward_text_exactly_and_the_terminal_is_spared() {
    let model = r#"ops: { go: { args: { x: ["it's $(a) \"b\" \e[2J\n* é"] }, run: "${x} ${dir}/f", status: 1 } }"#;
    let project =
        Project::new(r#"[ "$2" = "$HOME/f" ] && printf %s "$1" | tee /dev/stderr"#, model);
    assert!(!project.run("test model.yaml").exits(1).stdout.contains('\x1b'));
    let script = project.test(9).json()["failures"][0]["script"].clone();
    assert_eq!(project.shell(script.as_str().unwrap()).stdout, "it's $(a) \"b\" \x1b[2J\n* é");
}

#[test]
fn a_secret_from_the_environment_is_never_shown_or_saved() {
    let model = "system: { command: ./program, env: { TOKEN: '${env.SECRET}' } }\nops: { go: { output: 1 } }";
    let project = Project::new("echo \"got $TOKEN\"", model);
    for args in ["test model.yaml", "test model.yaml --json", "replay model.yaml"] {
        let run =
            project.finish(project.statewise(args).env("SECRET", "hunter22").output().unwrap());
        assert!(!run.exits(1).says("got $SECRET").stdout.contains("hunter22"));
    }
    assert!(!project.read(&project.list("statewise-failures")[0]).contains("hunter22"));
    project.test(9).exits(2).says("SECRET is not set");
}

#[test]
fn a_list_of_changing_ids_replays() {
    let program = "case $1 in new) od -An -N4 -tx4 /dev/urandom | tr -d ' ' | tee -a ids ;; *) [ $# = 1 ] || [ $1 = $2 ] ;; esac";
    let model = "vars: { ids: [] }\nops:\n  new: { run: new, do: ids.push(out.text) }\n  use: { args: { some: { list: { from: ids }, min: 1, max: 2 } }, run: '${some}' }";
    let project = Project::new(program, model);
    assert!(project.test(300).exits(1).failures()[0].starts_with("new new use("));
    project.run("replay model.yaml").exits(1);
}

#[test]
fn a_secret_stays_hidden_when_it_is_escaped_cut_off_or_chosen() {
    let model = "
system: { command: ./program, env: { TOKEN: '${env.SECRET}' } }
vars: { tokens: [] }
ops:
  login: { run: login, do: tokens.push(out.text) }
  use: { args: { token: { from: tokens } }, write: { path: '${token}', text: x }, run: use, expect: tokens.length == out.text }";
    let project =
        Project::new(r#"[ $1 = login ] || printf '%1990s' ''; printf %s "$TOKEN""#, model);
    let run = project.finish(
        project
            .statewise("test model.yaml --json")
            .env("SECRET", "hunter\"22-and-more")
            .output()
            .unwrap(),
    );
    let shown = run.exits(1).stdout + &project.read(&project.list("statewise-failures")[0]);
    assert!(!shown.contains("hunter"), "{shown}");
}

#[test]
fn a_failure_by_chance_does_not_hide_a_real_one() {
    let program = r#"[ -f "$HERE/once" ] || { : >"$HERE/once"; exit 1; }; [ $1 != 7 ]"#;
    let project = Project::new(program, "ops: { go: { args: { n: { max: 9 } }, run: '${n}' } }");
    project.run("test model.yaml --json --keep-going --jobs 1 --seed 1").fails("status", "go(7)");
}

#[test]
fn scenarios_leave_the_search_its_budget_and_may_hold_any_text() {
    let project = Project::new("echo x >>log", "ops: { go: { args: { x: text }, run: '${x}' } }");
    project.write(
        "statewise-failures/a.json",
        r#"{"steps": [{"op": "go", "args": {"x": "a/b"}, "times": 5}]}"#,
    );
    assert_eq!(project.test(5).exits(0).json()["steps"], 10);
}

#[test]
fn state_in_a_closure_of_the_model_is_no_false_alarm() {
    let model = "
functions: 'const next = (() => { let n = 0; return () => ++n })()'
vars: { x: 0 }
ops: { a: { when: x == 0, do: x = next() } }
invariants: { first: x < 2 }
";
    let project = Project::new("true", model);
    let run = project.run("test model.yaml --strategy random --steps 9 --json");
    assert_eq!(run.exits(0).json()["steps"], 9);
    project.run("test model.yaml --strategy enumerate").says("assumes that no closure");
    project.run("check model.yaml").exits(2).says("state that no reset clears");
    let guarded = model.replace("x == 0, do: x = next()", "next() <= 3, do: x = 1");
    Project::new("true", &guarded).run("check model.yaml").exits(2).says("no reset clears");
}

#[test]
fn a_script_takes_a_whole_base64_token_and_encodes_a_secret_as_the_step_did() {
    let program = r#"case $1 in
        login) od -An -N4 -tx1 /dev/urandom | tr ' ' / | sed 's/$/+7b=/' | tee token ;;
        use) [ "$2" = "$(cat token)" ] && [ "$(cat)" = '{"key":"say \"friend\""}' ] && echo accepted && exit 1 ;;
    esac; exit 0"#;
    let model = "
vars: { tokens: [] }
ops:
  login: { run: login, do: 'tokens = [out.text]' }
  use: { args: { token: { from: tokens } }, run: 'use ${token}', stdin: '${{ key: env.KEY }}' }";
    let (project, key) = (Project::new(program, model), r#"say "friend""#);
    let output = project.statewise("test model.yaml --json").env("KEY", key).output();
    let json = project.finish(output.unwrap()).exits(1).json();
    let script = json["failures"][0]["script"].as_str().unwrap();
    assert!(!script.contains("friend"), "{script}");
    project.shell(&format!("KEY='{key}'\n{script}")).says("accepted");
}

#[test]
fn a_script_takes_an_id_both_alone_and_in_its_path() {
    let program = r#"case $1 in
        make) od -An -N4 -tx4 /dev/urandom | sed 's/ /1-/' >id; echo "/jobs/$(cat id)" ;;
        use) [ "$2 $3" = "/jobs/$(cat id) $(cat id)" ] && echo accepted && exit 1 ;;
    esac; exit 0"#;
    let model = "
vars: { path: '' }
ops:
  make: { run: make, do: path = out.text }
  both: { when: path != '', run: \"use ${path} ${path.split('/')[2]}\" }";
    let project = Project::new(program, model);
    let json = project.test(50).exits(1).json();
    project.shell(json["failures"][0]["script"].as_str().unwrap()).says("accepted");
}
