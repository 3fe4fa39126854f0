//! Follows the manual as a reader would, so that it cannot go stale.

use crate::markdown::{blocks, commands, is_shown_by, pages, read};
use crate::support::{Project, repository};
use std::path::Path;

/// Writes the page's files and runs its `console` blocks, in their order. Gives the exit codes.
fn follow(project: &Project, page: &str) -> Vec<i32> {
    let mut codes = Vec::new();
    for block in blocks(page) {
        if let Some(file) = &block.file {
            project.write(file, &block.text);
        } else if block.language == "console" {
            for (command, shown) in commands(&block.text) {
                let (code, real) = run(project, &command);
                assert!(
                    is_shown_by(real.trim(), &shown),
                    "{page} shows for `{command}`:\n{shown}\n\nBut it prints:\n{real}"
                );
                codes.push(code);
            }
        }
    }
    codes
}

/// The exit code of a shell command, and both of its outputs in their order.
fn run(project: &Project, command: &str) -> (i32, String) {
    let programs = Path::new(env!("CARGO_BIN_EXE_statewise")).parent().unwrap();
    let mut shell = project.command("sh");
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("STATEWISE_")) {
        shell.env_remove(name);
    }
    let output = shell
        .args(["-c", &format!("exec 2>&1; {command}")])
        .env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()))
        .env("CHECKOUT", repository())
        .env("CARGO_NET_OFFLINE", "true")
        .env("CARGO_TERM_COLOR", "never")
        .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("manual"))
        .env("RUST_BACKTRACE", "0")
        .output()
        .unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

/// An empty crate with the library as a dev-dependency.
fn new_crate() -> Project {
    let project = Project::empty();
    let (code, output) = run(
        &project,
        r#"cargo init --lib --name tags --vcs none && cp "$CHECKOUT/Cargo.lock" . &&
        cargo add --dev --path "$CHECKOUT/crates/statewise""#,
    );
    assert_eq!(code, 0, "{output}");
    project
}

#[test]
fn the_readme_shows_real_output() {
    assert_eq!(follow(&new_crate(), "README.md"), [1, 101]);
}

#[test]
fn the_tutorial_for_the_command_line_shows_real_output() {
    assert_eq!(follow(&Project::empty(), "docs/tutorial.md"), [0, 1, 1, 0, 0]);
}

#[test]
fn the_tutorial_for_rust_shows_real_output() {
    let project = Project::empty();
    // Offline, only the versions that the workspace uses are sure to be there.
    project.write("Cargo.lock", read("Cargo.lock"));
    assert_eq!(follow(&project, "docs/tutorial-rust.md"), [0, 0, 101, 0]);
}

#[test]
fn every_whole_model_in_the_manual_loads() {
    let mut loaded = 0;
    for page in pages() {
        for block in blocks(&page) {
            let has = |key| block.text.lines().any(|line| line.starts_with(key));
            if block.language == "yaml" && has("system:") && has("ops:") {
                let project = Project::empty();
                project.write("model.yaml", &block.text);
                // `check` would go on to search the model, for seconds. `draw` only loads it.
                let run = project.run("draw model.yaml --format dot");
                let loads = run.code == 0 || run.stderr.contains("has no `states` and no `chart`");
                assert!(loads, "{page}: {}", run.stderr);
                loaded += 1;
            }
        }
    }
    assert!(loaded >= 6, "{loaded}");
}

#[test]
fn the_table_of_commands_has_every_command() {
    let table = read("docs/commands.md");
    for command in crate::terminal::commands() {
        assert!(table.contains(&format!("| `statewise {command}")), "{command}");
    }
}

#[test]
fn the_readme_links_to_every_page() {
    let readme = read("README.md");
    for page in pages().iter().filter(|page| *page != "README.md") {
        assert!(readme.contains(&format!("]({page})")), "{page}");
    }
}
