//! Finds, before any step, a program that could not be started.

use super::environment::Environment;
use super::program::{Command, Program, Resident, Via, locate};
use statewise_model::{Model, ModelError};
use std::path::Path;

/// These take a script as their first argument, and their failure to find it would look like the program's.
const INTERPRETERS: [&str; 12] = [
    "sh", "bash", "dash", "zsh", "python", "pypy", "node", "ruby", "perl", "php", "lua", "Rscript",
];

/// Flags that may stand before the script, and that take no value in any of them.
const PLAIN_FLAGS: [&str; 7] = ["-u", "-B", "-O", "-S", "-w", "-eu", "--"];

pub fn check(
    model: &Model,
    program: &Program,
    environment: &Environment,
) -> Result<(), ModelError> {
    check_operations(model, program)?;
    check_variables(program, environment)?;
    program.commands().enumerate().try_for_each(|(index, command)| {
        // What `prepare` makes cannot be looked for until it has run.
        check_command(program, command, index > 0 && !program.prepare.is_empty())
    })
}

fn check_operations(model: &Model, program: &Program) -> Result<(), ModelError> {
    for (op, sending) in model.ops.iter().zip(&program.ops) {
        let hint = match &sending.via {
            Some(Via::Run { command: None, .. })
                if program.command.is_none() && program.has_memory() =>
            {
                "give it `request`, `send` or a `command` of its own"
            }
            Some(Via::Run { command: None, .. }) if program.command.is_none() => {
                "set `system.command`, or pass `--command`"
            }
            Some(Via::Line(_)) if !program.is(Resident::Process) => {
                "`send` needs `system.process`, or `--process`"
            }
            Some(Via::Request(_)) if !program.is(Resident::Server) && program.url.is_none() => {
                "`request` needs `system.server` or `system.url`"
            }
            Some(Via::Restart(_)) if program.resident.is_none() => {
                "`restart` needs `system.process` or `system.server`"
            }
            _ => continue,
        };
        return Err(ModelError::new(
            &op.name.place,
            format!("`{}` has no program to run", op.name.value),
        )
        .hint(hint));
    }
    Ok(())
}

fn check_variables(program: &Program, environment: &Environment) -> Result<(), ModelError> {
    for template in program.templates() {
        let is_set = |name: &&str| environment.read.iter().any(|(set, _)| set == name);
        if let Some(name) = template.bare_fields("env").find(|name| !is_set(name)) {
            let error = ModelError::new(
                &template.place,
                format!("the environment variable {name} is not set"),
            );
            return Err(error.hint(format!("for a default, write `${{env.{name} ?? 'text'}}`")));
        }
    }
    Ok(())
}

fn check_command(program: &Program, command: &Command, prepared: bool) -> Result<(), ModelError> {
    let here = program.here.to_string_lossy();
    let own_path = program.env.iter().any(|(name, _)| name == "PATH");
    let mut words = command.words.iter().map(|word| word.constant(&[("here", &here)]));
    let Some(first) = words.next().flatten() else { return Ok(()) };
    let error = |message: String| ModelError::new(&command.words[0].place, message);
    let path = locate(&first, &command.base);
    match which::which(&path) {
        Ok(_) => {}
        Err(_) if prepared => {}
        Err(_) if Path::new(&path).is_file() && first.contains('/') => {
            return Err(error(format!("{path} is not executable"))
                .hint("allow it with `chmod +x`, or name its interpreter first"));
        }
        Err(_) if first.contains('/') => {
            return Err(error(format!("the program {path} does not exist")));
        }
        Err(_) if own_path => {}
        Err(_) => {
            let hint = command
                .base
                .join(&first)
                .is_file()
                .then(|| format!("for the file of that name here, write `./{first}`"));
            return Err(error(format!("the program `{first}` is not on the PATH")).hints(hint));
        }
    }
    let name = first
        .rsplit('/')
        .next()
        .unwrap_or_default()
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let takes_no_value =
        |word: &Option<String>| word.as_deref().is_some_and(|word| PLAIN_FLAGS.contains(&word));
    if let Some(script) = words
        .find(|word| !takes_no_value(word))
        .flatten()
        .filter(|word| INTERPRETERS.contains(&name) && !word.starts_with('-'))
    {
        check_script(program, command, &script, prepared)?;
    }
    Ok(())
}

fn check_script(
    program: &Program,
    command: &Command,
    script: &str,
    prepared: bool,
) -> Result<(), ModelError> {
    let error = |message: String| Err(ModelError::new(&command.words[1].place, message));
    let path = Path::new(script);
    if path.is_absolute() {
        return if prepared || path.exists() || path.with_extension("js").exists() {
            Ok(())
        } else {
            error(format!("the script {script} does not exist"))
        };
    }
    let copied = program
        .files
        .iter()
        .any(|(name, _)| path.strip_prefix(".").unwrap_or(path).starts_with(name));
    let named_earlier =
        program.prepare.iter().filter(|_| prepared).flat_map(|command| &command.words).any(
            |word| {
                word.constant(&[("here", "")])
                    .is_none_or(|word| word.contains(script) || word.ends_with('.'))
            },
        );
    let may_be_made = prepared || program.ops.iter().any(|op| op.write.is_some());
    if copied || named_earlier || may_be_made && !command.base.join(path).exists() {
        return Ok(());
    }
    let anchor = if command.base == program.here {
        "${here}".into()
    } else {
        command.base.to_string_lossy()
    };
    error(format!(
        "the program runs in an empty scratch folder, where {script} does not exist; write `{anchor}/{}`",
        script.trim_start_matches("./")
    ))
}
