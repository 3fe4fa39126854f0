use super::refuse_to_overwrite;
use crate::arguments::{Export, Suite};
use crate::file::{Flags, ModelFile};
use crate::{Exit, export, terminal};
use statewise_engine::counted;
use std::io::{BufWriter, ErrorKind, Write};
use std::sync::Arc;

pub fn suite(arguments: &Suite) -> Result<Exit, String> {
    let file = ModelFile::load(&arguments.model, Flags::default())?;
    let output = arguments.output.as_deref();
    output.map_or(Ok(()), |path| refuse_to_overwrite(&file, path))?;
    let format =
        arguments.format.unwrap_or(match output.and_then(|path| path.extension()?.to_str()) {
            Some("rs") => Export::Rust,
            Some("py") => Export::Pytest,
            _ => Export::Jsonl,
        });
    let model = file.model.with_visible_states().map_or(file.model.clone(), Arc::new);
    let plan = file.suite(&model, &arguments.size.options())?;
    let export = export::prepare(format, &plan, &model, &arguments.constructor)?;
    let written = match output {
        Some(path) => statewise_store::replace_with(path, |file| write(&*export, file)),
        None => write(&*export, std::io::stdout().lock()),
    };
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            return Err(format!(
                "cannot write {}: {error}",
                output.map_or("the suite".into(), |path| path.display().to_string())
            ));
        }
        _ => {}
    }
    let size = plan.size();
    terminal::inform(&format!(
        "{} with {}: {}.",
        counted(size.tests, "test"),
        counted(size.symbols, "input"),
        plan.claim
    ));
    plan.notes.iter().for_each(|note| terminal::inform(&format!("Note: {note}.")));
    Ok(Exit::Passed)
}

fn write(export: &export::Writer<'_>, sink: impl Write) -> std::io::Result<()> {
    let mut sink = BufWriter::with_capacity(1 << 16, sink);
    export(&mut sink).and_then(|()| sink.flush())
}
