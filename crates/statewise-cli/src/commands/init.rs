use crate::arguments::Init;
use crate::driver::quote;
use crate::{Exit, terminal};
use std::fs::File;
use std::io::{ErrorKind, Write};

const STARTER: &str = include_str!("starter.yaml");

pub fn init(init: &Init) -> Result<Exit, String> {
    let name = init.model.display().to_string();
    let written =
        File::create_new(&init.model).and_then(|mut file| file.write_all(STARTER.as_bytes()));
    written.map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => {
            format!("{name} exists already, and was left as it is; give another name")
        }
        _ => format!("cannot write {name}: {error}"),
    })?;
    terminal::print(&format!(
        "Wrote {name}. It runs as it is; then make it yours:\n\n  statewise test {}",
        quote(&name)
    ));
    Ok(Exit::Passed)
}
