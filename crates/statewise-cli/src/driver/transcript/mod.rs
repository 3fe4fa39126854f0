//! Writes steps as a POSIX shell script that repeats them without statewise.

mod ids;

use super::action::{Action, Call, Deed, Done, Invocation};
use super::environment::{Environment, PLACES};
use super::program::{Database, Halt, Program, Resident};
use super::secrets::{Spelling, hide_passwords, with_spellings};
use super::site::Site;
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
    format!("./{}", path.display())
}

fn parent(path: &Path) -> Option<String> {
    path.parent().filter(|parent| parent.file_name().is_some()).map(local)
}

pub fn line(action: &Action, stand_ins: &[(String, String)]) -> String {
    let word = |text: &str| word(text, stand_ins);
    let mut commands = Vec::new();
    if let Some((path, text)) = &action.write {
        commands.extend(parent(path).map(|parent| format!("mkdir -p {}", word(&parent))));
        commands.push(format!("printf %s {} >{}", word(text), word(&local(path))));
    }
    commands.extend(action.wait.map(|wait| format!("sleep {}", wait.as_secs_f64())));
    commands.extend(action.deed.iter().map(|deed| match deed {
        Deed::Run(run) => command(run, &word),
        Deed::Line(line) => format!("send {}", word(line)),
        Deed::Request(call) => request(call, &word),
        Deed::Start(run) => format!("start {}", command(run, &word)),
        Deed::End(Halt::Stop) => "stop".into(),
        Deed::End(Halt::Kill) => "crash".into(),
    }));
    commands.join("; ")
}

fn command(run: &Invocation, word: &dyn Fn(&str) -> String) -> String {
    let input = run.stdin.iter().map(|stdin| format!("printf %s {} |", word(stdin)));
    let launcher = (SHELL_WORDS.contains(&run.words[0].as_str()) || !run.env.is_empty())
        .then(|| "env".to_owned());
    let env = run.env.iter().map(|(name, value)| format!("{}={}", quote(name), word(value)));
    input
        .chain(launcher)
        .chain(env)
        .chain(run.words.iter().map(|text| word(text)))
        .collect::<Vec<_>>()
        .join(" ")
}

fn request(call: &Call, word: &dyn Fn(&str) -> String) -> String {
    let base = if call.target.starts_with('/') { "\"$url\"" } else { "" };
    let mut words = vec!["request".to_owned()];
    // Told to POST, curl would do so again after a redirect.
    words.extend(match (call.method.as_str(), &call.body) {
        ("GET", None) | ("POST", Some(_)) => None,
        ("POST", None) => Some("-d ''".to_owned()),
        ("HEAD", _) => Some("-I".to_owned()),
        (method, _) => Some(format!("-X {}", quote(method))),
    });
    words.push(format!("{base}{}", word(&call.target)));
    words.extend(
        call.headers
            .iter()
            .map(|(name, value)| format!("-H {}", word(&format!("{name}: {value}")))),
    );
    words.extend(call.body.iter().map(|body| format!("--data-raw {}", word(body))));
    words.join(" ")
}

/// The lines that make a folder and an environment like those that the program had.
fn scratch_folder(program: &Program, environment: &Environment) -> Vec<String> {
    let toolchains = (environment.toolchains.iter())
        .map(|(name, place)| format!("{name}={}", quote(&place.to_string_lossy())));
    let (at_top, below): (Vec<_>, Vec<_>) =
        PLACES.into_iter().partition(|(_, place)| place.is_empty());
    let exports = at_top.iter().map(|(name, _)| format!("{name}=\"$dir\"")).chain(toolchains);
    // Unset, they fall back to the same places under the new home.
    let unset = below.iter().map(|(name, _)| name).chain(&environment.removed).copied();
    let mut lines = vec![
        r#"dir=$(mktemp -d) && cd "$dir" || exit"#.to_owned(),
        format!("export {}", exports.collect::<Vec<_>>().join(" ")),
        format!("unset {}", unset.collect::<Vec<_>>().join(" ")),
    ];
    for (name, origin) in &program.files {
        let origin = format!("{}{}", origin.display(), if origin.is_dir() { "/." } else { "" });
        lines.extend(parent(name).map(|parent| format!("mkdir -p {}", quote(&parent))));
        lines.push(format!("cp -RLp {} {}", quote(&origin), quote(&local(name))));
    }
    lines
}

/// The shell functions that stand for what keeps running.
fn helpers(program: &Program, url: Option<String>, log: &[Done]) -> Vec<String> {
    let crashes = log.iter().any(|done| done.action.deed == Some(Deed::End(Halt::Kill)));
    let mut lines = Vec::new();
    if let Some(Database::Postgres(_)) = program.database {
        lines.push(r#": "${database:?set this to the URL of an empty database}""#.into());
    }
    if program.is(Resident::Process) {
        lines.push(r#"io=$(mktemp -d) && mkfifo "$io/in" "$io/out" || exit"#.into());
        lines.push(
            r#"start() { exec 3>&- 4<&-; "$@" <"$io/in" >"$io/out" & pid=$!; exec 3>"$io/in" 4<"$io/out"; }"#
                .into(),
        );
        lines.push(
            r#"send() { printf '%s\n' "$1" >&3; IFS= read -r reply <&4; printf '%s\n' "$reply"; }"#
                .into(),
        );
        lines.push("stop() { exec 3>&-; wait $pid; }".into());
    } else if program.has_memory() {
        lines.push(url.map_or("port=${port:-8765}; url=http://localhost:$port".into(), |url| {
            format!("url={url}")
        }));
        lines.push(r#"jar=$(mktemp); request() { curl -gsS -b "$jar" -c "$jar" -w '\n(%{http_code} %{redirect_url})\n' "$@"; }"#.into());
    }
    if program.is(Resident::Server) {
        lines.push(r#"start() { "$@" >&2 & pid=$!; while curl -so /dev/null "$url"; [ $? = 7 ] && kill -0 $pid; do sleep 0.1; done; }"#.into());
        lines.push("stop() { kill $pid; wait $pid; }".into());
    }
    if crashes {
        lines.push(
            "family() { echo $1; for child in $(pgrep -P $1); do family $child; done; }".into(),
        );
        lines.push("crash() { kill -9 $(family $pid); wait $pid; }".into());
    }
    lines
}

/// The name of the shell function that gives a text in this `spelling`, and what it pipes that through.
fn speller(spelling: Spelling) -> (&'static str, &'static str) {
    match spelling {
        Spelling::Json => ("in_json", r#"sed 's/[\\"]/\\&/g'"#),
        Spelling::Url => ("in_url", r"od -An -v -tx1 | tr -d ' \n' | sed 's/../%&/g'"),
        Spelling::Hex => ("in_hex", r"od -An -v -tx1 | tr -d ' \n'"),
    }
}

/// The script runs in a subshell, so that pasting it leaves the user's own shell as it was.
pub fn script(site: &Site, drifts: bool) -> String {
    let (program, environment, log) = (site.program(), &site.environment, &site.log);
    let mut lines = vec!["(".to_owned()];
    lines.extend(scratch_folder(program, environment));
    let mut stand_ins = with_spellings(environment.plain_stand_ins(), |spelling, name| {
        format!(r#"({} "${name}")"#, speller(spelling).0)
    });
    let url = site.url().map(|url| word(&hide_passwords(url.trim_end_matches('/')), &stand_ins));
    lines.extend(helpers(program, url, log));
    let fixed = stand_ins.len();
    let steps: Vec<_> =
        (0..log.len()).map(|index| ids::step(log, index, &mut stand_ins, fixed)).collect();
    for (name, filter) in Spelling::ALL.map(speller) {
        let is_used = steps.iter().any(|step| step.contains(&format!("\"$({name} ")));
        lines.extend(is_used.then(|| format!(r#"{name}() {{ printf %s "$1" | {filter}; }}"#)));
    }
    if drifts && stand_ins.len() == fixed {
        lines.push("# The program chooses new ids in each run: put those in.".to_owned());
    }
    lines.extend(repeats(&steps).map(|(line, times)| match times {
        4.. => format!("for _ in $(seq {times}); do {line}; done"),
        _ => vec![line.as_str(); times].join("\n"),
    }));
    let is_up = log.iter().rev().find_map(|done| match done.action.deed {
        Some(Deed::Start(_)) => Some(true),
        Some(Deed::End(_)) => Some(false),
        _ => None,
    });
    lines.extend((is_up == Some(true)).then(|| "stop".to_owned()));
    lines.push(") </dev/null".to_owned());
    lines.join("\n")
}
