//! Help, completions, colour, progress and pipes.

use crate::support::{Project, Run, counter, counter_model};

const ESCAPE: char = '\x1b';

/// The commands that `--help` lists.
pub fn commands() -> Vec<String> {
    let help = Project::empty().run("--help").exits(0).stdout;
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = lines.map_while(|line| line.split_whitespace().next());
    let names: Vec<_> = names.filter(|name| *name != "help").map(String::from).collect();
    assert!(names.contains(&"test".into()), "{help}");
    names
}

/// All that a terminal gets from statewise with these `args` and these variables.
#[cfg(target_os = "linux")]
fn on_a_terminal(project: &Project, args: &str, variables: &[(&str, &str)]) -> String {
    let mut script = project.command("script");
    script.args(["-qc", &format!("stty cols 80 rows 24; \"$PROGRAM\" {args}"), "/dev/null"]);
    for name in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
        script.env_remove(name);
    }
    script.env("PROGRAM", env!("CARGO_BIN_EXE_statewise")).env("TERM", "xterm");
    Run::from(script.envs(variables.iter().copied()).output().unwrap()).stdout
}

#[test]
fn the_help_of_every_command_has_an_example_of_it() {
    let project = Project::empty();
    for command in commands() {
        let help = project.run(&format!("{command} --help")).exits(0).stdout;
        let example = help.lines().find(|line| line.starts_with("Example: "));
        assert!(example.is_some_and(|it| it.contains(&format!("statewise {command}"))), "{help}");
    }
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    let project = Project::empty();
    for (shell, mark) in
        [("bash", "complete -F"), ("zsh", "#compdef statewise"), ("fish", "complete -c statewise")]
    {
        let run = project.run(&format!("completions {shell}")).exits(0).says(mark);
        commands().iter().fold(run.says("keep-going"), |run, command| run.says(command));
    }
    project.run("completions csh").exits(2).says("bash");
}

#[test]
fn bash_completes_a_flag() {
    let project = Project::empty();
    project.write("completions", project.run("completions bash").stdout);
    let script = r#"source ./completions; COMP_WORDS=(statewise test --kee); COMP_CWORD=2
        _statewise statewise --kee test; echo "${COMPREPLY[@]}""#;
    let run = Run::from(project.command("bash").args(["-c", script]).output().unwrap());
    assert_eq!(run.stdout, "--keep-going\n", "{}", run.stderr);
}

#[test]
#[cfg(target_os = "linux")]
fn no_color_takes_the_styles_out_of_help_and_errors() {
    let project = Project::empty();
    for args in ["--help", "test --help", "test --wrong"] {
        assert!(on_a_terminal(&project, args, &[]).contains(ESCAPE), "{args}");
        let plain = on_a_terminal(&project, args, &[("NO_COLOR", "1")]);
        assert!(plain.contains("Usage:") && !plain.contains(ESCAPE), "{plain:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_color_leaves_no_colour_in_a_report_or_a_mistake() {
    let project = Project::new(&counter("n=7"), &counter_model(3));
    project.write("wrong.yaml", "opps: {}");
    for (args, text) in [("test model.yaml --seed 1", "FAILED"), ("check wrong.yaml", "opps")] {
        let shown = on_a_terminal(&project, args, &[("NO_COLOR", "1")]);
        assert!(shown.contains(text) && !has_style(&shown), "{shown:?}");
    }
}

/// Whether `text` sets a colour or a style. Moving the cursor does not.
#[cfg(target_os = "linux")]
fn has_style(text: &str) -> bool {
    let mut codes = text.split("\x1b[").skip(1);
    codes.any(|code| {
        code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').starts_with('m')
    })
}

#[test]
fn only_a_terminal_gets_a_progress_line() {
    // The run outlasts several ticks of the line.
    let project = Project::new(&counter("sleep 0.1"), &counter_model(1000));
    let args = "test model.yaml --seed 1 --jobs 1 --steps 10";
    let piped = project.run(args).exits(0);
    assert_eq!(piped.stderr, "");
    assert!(!piped.stdout.contains([ESCAPE, '\r']), "{:?}", piped.stdout);
    #[cfg(target_os = "linux")]
    assert!(on_a_terminal(&project, args, &[]).contains("\x1b[2K"));
}

#[test]
fn a_closed_pipe_changes_neither_the_exit_code_nor_standard_error() {
    let project = Project::example("microwave");
    project.write("door.dot", "digraph { a -> b [label=\"x/1\"]; b -> a [label=\"x/0\"] }");
    for (args, code) in [
        ("--help", 0),
        ("schema", 0),
        ("completions bash", 0),
        ("draw microwave.yaml", 0),
        ("suite door.dot", 0),
        ("check door.dot", 0),
        ("test microwave.yaml --seed 1 --jobs 1 --json", 1),
        ("test microwave.yaml --seed 1 --jobs 1", 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let closed = project.finish(project.statewise(args).stdout(writer).output().unwrap());
        assert_eq!(closed.exits(code).stderr, project.run(args).stderr, "{args}");
    }
}
