//! Finds, before any step, a program that could not be started.

use super::environment::Environment;
use super::program::{Command, Program, locate};
use statewise_model::ModelError;
use std::path::Path;

/// These take a script as their first argument, and their failure to find it would look like the program's.
const INTERPRETERS: [&str; 12] = [
    "sh", "bash", "dash", "zsh", "python", "pypy", "node", "ruby", "perl", "php", "lua", "Rscript",
];

pub fn check(program: &Program, environment: &Environment) -> Result<(), ModelError> {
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
    let here = program.here.to_string_lossy();
    let own_path = program.env.iter().any(|(name, _)| name == "PATH");
    // What `prepare` makes cannot be looked for until it has run.
    for command in program.commands().take(if program.prepare.is_empty() { usize::MAX } else { 1 })
    {
        let mut words = command.words.iter().map(|word| word.constant(&[("here", &here)]));
        let Some(first) = words.next().flatten() else { continue };
        let error = |message: String| ModelError::new(&command.words[0].place, message);
        let path = locate(&first, &command.base);
        match which::which(&path) {
            Ok(_) => {}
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
        if let Some(script) = words
            .next()
            .flatten()
            .filter(|word| INTERPRETERS.contains(&name) && !word.starts_with('-'))
        {
            check_script(program, command, &script)?;
        }
    }
    Ok(())
}

fn check_script(program: &Program, command: &Command, script: &str) -> Result<(), ModelError> {
    let error = |message: String| Err(ModelError::new(&command.words[1].place, message));
    let path = Path::new(script);
    if path.is_absolute() {
        return if path.exists() || path.with_extension("js").exists() {
            Ok(())
        } else {
            error(format!("the script {script} does not exist"))
        };
    }
    let copied = program
        .files
        .iter()
        .any(|(name, _)| path.strip_prefix(".").unwrap_or(path).starts_with(name));
    if copied
        || program.ops.iter().any(|op| op.write.is_some()) && !command.base.join(path).exists()
    {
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
