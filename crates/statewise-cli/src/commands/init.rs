use crate::arguments::Init;
use crate::driver::quote;
use crate::{Exit, terminal};
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::Path;

const STARTER: &str = include_str!("starter.yaml");

const SCHEMA: &str = "statewise.schema.json";

fn create(path: &Path, text: &str) -> std::io::Result<()> {
    File::create_new(path)?.write_all(text.as_bytes())
}

pub fn init(init: &Init) -> Result<Exit, String> {
    let name = init.model.display().to_string();
    let model = format!("# yaml-language-server: $schema={SCHEMA}\n{STARTER}");
    let written = create(&init.model, &model);
    written.map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => {
            format!("{name} exists already, and was left as it is; give another name")
        }
        _ => format!("cannot write {name}: {error}"),
    })?;
    let schema = init.model.with_file_name(SCHEMA);
    let beside = match create(&schema, &(crate::file::schema().to_spaced_json(2) + "\n")) {
        Ok(()) => format!(", and {SCHEMA} for your editor"),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => String::new(),
        Err(error) => return Err(format!("cannot write {}: {error}", schema.display())),
    };
    terminal::print(&format!(
        "Wrote {name}{beside}.\nThe model runs as it is; then make it yours:\n\n  statewise test {}",
        quote(&name)
    ));
    Ok(Exit::Passed)
}
