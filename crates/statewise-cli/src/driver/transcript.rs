//! Writes steps as a POSIX shell script that repeats them without statewise.

use super::action::Action;
use super::environment::{Environment, PLACES};
use super::program::Program;
use statewise_engine::repeats;
use std::path::Path;

/// Programs that a shell has its own version of, and that `env` reaches all the same.
const SHELL_WORDS: [&str; 6] = ["echo", "printf", "test", "kill", "pwd", "time"];

/// `text` as one word of a shell command.
pub fn quote(text: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "_-+=:,./@%".contains(c);
    if !text.is_empty() && text.chars().all(plain) {
        return text.to_owned();
    }
    let spell = |c: char| match c {
        '\'' => r"'\''".to_owned(),
        // Shown as they are, these would drive the terminal.
        c if c.is_control() && c != '\n' => {
            format!(
                "'\"$(printf '{}')\"'",
                c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect::<String>()
            )
        }
        c => c.to_string(),
    };
    format!("'{}'", text.chars().map(spell).collect::<String>())
}

/// `text` as one word, with a variable in place of each text that has a stand-in.
fn word(text: &str, stand_ins: &[(String, String)]) -> String {
    let Some(((hidden, name), others)) = stand_ins.split_first() else { return quote(text) };
    if !text.contains(hidden) {
        return word(text, others);
    }
    let pieces = text
        .split(hidden)
        .map(|piece| if piece.is_empty() { String::new() } else { word(piece, others) });
    pieces.collect::<Vec<_>>().join(&format!("\"${name}\""))
}

/// A path in the folder, which no program can take for a flag.
fn local(path: &Path) -> String {
    quote(&format!("./{}", path.display()))
}

fn make_parent(path: &Path) -> Option<String> {
    path.parent()
        .filter(|parent| parent.file_name().is_some())
        .map(|parent| format!("mkdir -p {}", local(parent)))
}

pub fn line(action: &Action, environment: &Environment) -> String {
    let stand_ins = environment.stand_ins();
    let word = |text: &str| word(text, &stand_ins);
    let mut commands = Vec::new();
    if let Some((path, text)) = &action.write {
        commands.extend(make_parent(path));
        commands.push(format!("printf %s {} >{}", word(text), local(path)));
    }
    commands.extend(action.wait.map(|wait| format!("sleep {}", wait.as_secs_f64())));
    if let Some(run) = &action.run {
        let input = run.stdin.iter().map(|stdin| format!("printf %s {} |", word(stdin)));
        let launcher = (SHELL_WORDS.contains(&run.words[0].as_str()) || !run.env.is_empty())
            .then(|| "env".to_owned());
        let env = run.env.iter().map(|(name, value)| format!("{}={}", quote(name), word(value)));
        commands.push(
            input
                .chain(launcher)
                .chain(env)
                .chain(run.words.iter().map(|text| word(text)))
                .collect::<Vec<_>>()
                .join(" "),
        );
    }
    commands.join("; ")
}

/// The script runs in a subshell, so that pasting it leaves the user's own shell as it was.
pub fn script(program: &Program, environment: &Environment, actions: &[Action]) -> String {
    let mut lines = vec!["(".to_owned(), r#"dir=$(mktemp -d) && cd "$dir" || exit"#.to_owned()];
    let toolchains: Vec<_> = environment
        .toolchains
        .iter()
        .map(|(name, place)| format!("{name}={}", quote(&place.to_string_lossy())))
        .collect();
    let (at_top, below): (Vec<_>, Vec<_>) =
        PLACES.into_iter().partition(|(_, place)| place.is_empty());
    let exports = at_top.iter().map(|(name, _)| format!("{name}=\"$dir\"")).chain(toolchains);
    lines.push(format!("export {}", exports.collect::<Vec<_>>().join(" ")));
    // Unset, they fall back to the same places under the new home.
    lines.push(format!(
        "unset {}",
        below.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(" ")
    ));
    for (name, origin) in &program.files {
        let origin = format!("{}{}", origin.display(), if origin.is_dir() { "/." } else { "" });
        lines.extend(make_parent(name));
        lines.push(format!("cp -RHp {} {}", quote(&origin), local(name)));
    }
    lines.extend(repeats(actions).map(|(action, times)| match line(action, environment) {
        line if times > 3 => format!("for _ in $(seq {times}); do {line}; done"),
        line => vec![line; times].join("\n"),
    }));
    lines.push(") </dev/null".to_owned());
    lines.join("\n")
}
