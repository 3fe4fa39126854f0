//! The program is kept to its folder, and nothing of it outlives the run.

use crate::support::Project;
use std::process::Stdio;
use std::time::{Duration, Instant};

const ONE_OP: &str = "system: { command: ./program, timeout: 1s }\nops: { go: }";

/// Whether any process whose id the program wrote to `pids` still runs.
fn any_alive(project: &Project) -> bool {
    let pids = project.read("pids");
    assert!(!pids.is_empty());
    let runs = |pid: &str| {
        project
            .shell(&format!("ps -o stat= -p {pid}"))
            .stdout
            .trim()
            .starts_with(|state| state != 'Z')
    };
    pids.lines().any(runs)
}

#[test]
fn the_real_home_is_untouched_but_its_toolchains_are_found() {
    let program = r#"
        for place in "$HOME" "$TMPDIR" "$XDG_CONFIG_HOME" "$XDG_CACHE_HOME" "$XDG_DATA_HOME" "$XDG_STATE_HOME" "$XDG_RUNTIME_DIR"; do
            case $place in "$PWD" | "$PWD"/*) mkdir -p "$place" && : >"$place/mark" ;; *) exit 1 ;; esac
        done
        [ "$RUSTUP_HOME $PYENV_ROOT $PYTHONUSERBASE" = "$HERE/home/.rustup $HERE/home/.pyenv $HERE/home/.local" ]"#;
    let project = Project::new(program, ONE_OP);
    project.shell("mkdir -p home/.rustup home/.pyenv home/.local/lib").exits(0);
    let mut command = project.statewise("test model.yaml");
    command.env("HOME", project.path("home")).env("XDG_CONFIG_HOME", project.path("home"));
    let output = command
        .env_remove("RUSTUP_HOME")
        .env_remove("PYENV_ROOT")
        .env_remove("PYTHONUSERBASE")
        .output();
    project.finish(output.unwrap()).exits(0);
    assert_eq!(project.shell("find . -name mark").stdout, "");
}

#[test]
fn the_folder_is_empty_at_reset() {
    let model = "vars: { runs: 0 }\nops: { go: { when: runs < 3, do: runs++, output: runs - 1 } }";
    Project::new("ls -A | wc -l; : >.file$$", model).test(30).exits(0);
}

#[test]
fn links_out_of_the_folder_are_never_followed() {
    let program = r#"case $1 in
        link) rm -rf file folder hard; ln -s "$HERE/outside/precious" file; ln -s "$HERE/outside" folder; ln "$HERE/outside/precious" hard ;;
        plain) rm -rf file folder; mkdir folder; echo mine >folder/precious; echo mine >file ;;
        swap) here=$PWD; cd ..; rm -rf "$here"; ln -s "$HERE/outside" "$here" ;;
    esac"#;
    let model = "
ops:
  act: { args: { how: [link, plain, swap] }, run: '${how}' }
  write: { args: { name: [file, hard] }, write: { path: '${name}', text: written } }
observe: { texts: \"[file('file'), file('folder/precious')]\" }
invariants: { unread: \"!seen.texts.includes('precious')\" }";
    let project = Project::new(program, model);
    project.write("outside/precious", "precious");
    let facts = || project.shell("ls -lR outside; cat outside/*").stdout;
    let before = facts();
    project.test(300).exits(0);
    project.write("model.yaml", "system: { command: ./program }\nsetup: [link]\nops: { link: { run: link }, write: { write: { path: folder/precious, text: x } } }");
    project.test(30).exits(2).says("not a folder");
    assert_eq!(facts(), before);
}

#[test]
fn text_is_one_argument_and_never_a_path_or_a_flag() {
    let program = r#"[ $# = 1 ] && case $1 in '' | . | .. | */* | -* | '~'*) exit 1 ;; esac && printf %s "$1""#;
    Project::new(program, "ops: { go: { args: { x: text }, run: '${x}', output: x } }")
        .test(500)
        .exits(0);
}

#[test]
fn a_restored_state_has_its_path_times_and_modes() {
    let program = r#"
        facts() { pwd; ls -ld kept kept/file; find kept -newer mark; }
        if [ ! -d kept ]; then
            mkdir kept; : >kept/file; chmod 640 kept/file; touch -t 200101010000 kept/file kept; touch -t 200201010000 mark
            facts >facts
        fi
        echo "$1" >>log; facts | cmp - facts"#;
    let result = Project::new(program, "ops: { a: { run: a }, b: { run: b } }")
        .run("test model.yaml --json --jobs 2 --steps 120")
        .exits(0)
        .json();
    assert!(result["recalled"] != 0 && result["notes"] == serde_json::json!([]), "{result}");
}

#[test]
fn a_change_that_keeps_size_and_time_is_seen() {
    let program = "case $1 in make) echo a >f ;; edit) echo b >f ;; esac; touch -t 200101010000 f; sleep 0.05";
    let model = "setup: [make]\nops: { make: { weight: 0, run: make }, edit: { run: edit, readonly: true } }";
    Project::new(program, model).test(9).fails("readonly", "edit");
}

#[test]
fn a_hang_gets_sigterm_and_then_sigkill_with_its_children() {
    let program = r#"
        (trap '' TERM; exec sleep 20) & echo $! >>"$HERE/pids"
        echo $$ >>"$HERE/pids"; trap ': >"$HERE/warned"' TERM
        for _ in 1 2 3; do sleep 7 & wait $!; done"#;
    let project = Project::new(program, ONE_OP);
    project.test(9).fails("timeout", "go");
    assert!(project.path("warned").exists() && !any_alive(&project));
}

#[test]
fn a_child_that_outlives_the_program_is_swept() {
    let project = Project::new(r#"sleep 20 & echo $! >>"$HERE/pids""#, ONE_OP);
    project.test(9).exits(0);
    assert!(!any_alive(&project));
}

#[test]
#[cfg(target_os = "linux")]
fn a_pipe_held_from_outside_the_group_is_not_waited_for() {
    let project = Project::new(r#"setsid sleep 20 & echo $! >>"$HERE/pids"; sleep 0.2"#, ONE_OP);
    project.test(9).exits(0);
    assert!(any_alive(&project));
    project.shell("kill $(cat pids)");
}

#[test]
fn output_has_a_cap_and_unread_input_does_not_block() {
    Project::new("yes | tee /dev/stderr", ONE_OP).test(9).fails("timeout", "go");
    let flood = "head -c 20000000 /dev/zero";
    Project::new(flood, "ops: { go: { stdin: \"${'x'.repeat(1e6)}\" } }").test(9).exits(0);
    Project::new(flood, "ops: { go: { expect: out.text.length == 2e7 } }")
        .test(9)
        .exits(2)
        .says("past the limit");
}

#[test]
fn an_interruption_cleans_up_and_gives_no_verdict_on_the_cut_step() {
    for (signal, first_op, verdict) in [("INT", "ok", "inconclusive"), ("TERM", "bad", "failed")] {
        let program =
            r#"case $1 in bad) exit 1 ;; slow) echo $$ >>"$HERE/pids"; exec sleep 20 ;; esac"#;
        let project = Project::new(
            program,
            &format!("ops: {{ first: {{ run: {first_op} }}, slow: {{ run: slow }} }}"),
        );
        let child = project
            .statewise("test model.yaml --json --jobs 1 --keep-going")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let start = Instant::now();
        while project.read("pids").is_empty() && start.elapsed() < Duration::from_secs(60) {
            std::thread::sleep(Duration::from_millis(10));
        }
        project.shell(&format!("kill -{signal} {}", child.id())).exits(0);
        let run = project.finish(child.wait_with_output().unwrap()).exits(130);
        assert_eq!(run.json()["verdict"], verdict);
        assert!(run.failures().iter().all(|steps| steps == "first") && !any_alive(&project));
    }
}

#[test]
fn git_variables_and_links_in_fixtures_do_not_lead_to_the_users_files() {
    let model = "system: { command: ./program, files: [fixtures] }\nops: { go: }";
    let project = Project::new(r#"echo changed >fixtures/link; [ -z "$GIT_DIR" ]"#, model);
    project
        .shell("echo precious >real; mkdir fixtures; ln -s \"$PWD/real\" fixtures/link")
        .exits(0);
    project
        .finish(project.statewise("test model.yaml").env("GIT_DIR", "mine").output().unwrap())
        .exits(0);
    assert_eq!(project.read("real"), "precious\n");
}

#[test]
fn a_replay_of_a_fast_process_can_be_interrupted() {
    let program = r#"read -r line; echo "$line"; kill -INT $PPID; exec cat"#;
    let project = Project::new(program, "system: { process: ./program }\nops: { a: {} }");
    project.write("long.json", r#"{"steps": [{"op": "a", "times": 100000}]}"#);
    project.run("replay model.yaml long.json").exits(130);
}

#[test]
#[ignore = "needs GNU env"]
fn a_parent_that_ignores_the_ends_of_children_causes_no_time_out() {
    let binary = env!("CARGO_BIN_EXE_statewise");
    let script = format!("env --ignore-signal=CHLD '{binary}' test model.yaml --steps 3");
    Project::new("true", ONE_OP).shell(&script).exits(0);
}

#[test]
fn a_program_that_waits_for_the_terminal_has_not_timed_out() {
    for kind in ["command", "process"] {
        Project::new("read -r line; kill -TTIN 0", &ONE_OP.replace("command", kind))
            .test(1)
            .exits(2)
            .says("tried to use the terminal");
    }
}

#[test]
fn an_expression_stuck_in_a_built_in_function_ends_the_run_and_leaves_nothing() {
    let program = r#"echo $$ >>"$HERE/pids"; : >file; read -r line; echo; exec sleep 60"#;
    let model =
        "system: { process: ./program }\nops:\n  go:\n    expect: Array(4e9).join('') == ''";
    let project = Project::new(program, model);
    let run = project.run("test model.yaml --json --jobs 2").exits(2).says("model.yaml:4:13");
    assert!(run.json()["error"].as_str().unwrap().contains("ran for more than 2 s"));
    assert!(!any_alive(&project) && project.list("statewise-failures").is_empty());
}

#[test]
fn a_secret_is_shown_neither_as_a_name_nor_as_a_number() {
    let program = r#": >"session-$TOKEN-$(ls | wc -l)"; echo "{\"$TOKEN\": $PIN}" >state.json"#;
    let model = "
system: { command: ./program, env: { TOKEN: '${env.TOKEN}', PIN: '${env.PIN}' } }
ops: { go: }
observe: { state: json('state.json') }
laws: { idle: [[go], []] }";
    let project = Project::new(program, model);
    for (command, code) in [("test model.yaml --json", 1), ("explore model.yaml --depth 2", 0)] {
        let mut command = project.statewise(command);
        let output = command.env("TOKEN", "hunter2secret").env("PIN", "73197319").output();
        let run = project.finish(output.unwrap()).exits(code).says("$TOKEN").says("$PIN");
        assert!(
            !run.stdout.contains("hunter2") && !run.stdout.contains("73197319"),
            "{}",
            run.stdout
        );
    }
}
