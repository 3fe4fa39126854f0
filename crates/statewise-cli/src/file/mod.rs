//! Reads a model file into what is right (a [`Model`]) and how to run the program (a [`Program`]).

mod kinds;
mod layout;
mod model;
mod node;
mod program;
mod yaml;

use crate::arguments::Target;
use crate::driver::Program;
use statewise_model::{Model, Source};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const LARGEST_FILE: u64 = 16 << 20;

pub struct ModelFile {
    /// The file's name, which its saved failures carry.
    pub name: String,
    /// Its folder as the user gave it, for paths that are shown.
    pub folder: PathBuf,
    pub model: Arc<Model>,
    pub program: Program,
}

impl ModelFile {
    pub fn load(target: &Target) -> Result<ModelFile, String> {
        let path = &target.model;
        let unreadable = |error: std::io::Error| format!("cannot read {}: {error}", path.display());
        let source =
            Source { name: path.display().to_string(), text: read_text(path).map_err(unreadable)? };
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        let here = Path::new(".").join(&folder).canonicalize().map_err(unreadable)?;
        let read = || {
            let layout = yaml::parse(&source.text)?;
            Ok((
                model::read(&layout, &source)?,
                program::read(&layout, &source, &here, target.command.as_deref())?,
            ))
        };
        let (model, program) = read().map_err(|error| source.render(&error))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(ModelFile { name, folder, model: Arc::new(model), program })
    }
}

fn read_text(path: &Path) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(std::io::Error::other(format!(
            "it is larger than the limit of {} MiB",
            LARGEST_FILE >> 20
        )));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    match text.lines().position(|line| malformed && line.contains(char::REPLACEMENT_CHARACTER)) {
        Some(index) => Err(std::io::Error::other(format!(
            "line {} is not UTF-8; save the file as UTF-8",
            index + 1
        ))),
        None => Ok(text.into_owned()),
    }
}
