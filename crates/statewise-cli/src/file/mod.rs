//! Reads a model file into what is right (a [`Model`]) and how to run the program (a [`Program`]).

mod kinds;
mod layout;
mod model;
mod node;
mod program;
mod states;
mod yaml;

use crate::driver::Program;
use layout::Layout;
use statewise_model::{Chart, Format, Model, ModelError, Source, import};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const LARGEST_FILE: u64 = 64 << 20;

pub struct ModelFile {
    /// The file's name, which its saved failures carry.
    pub name: String,
    /// Its folder as the user gave it, for paths that are shown.
    pub folder: PathBuf,
    /// The file itself, and the chart that it names.
    pub paths: Vec<PathBuf>,
    pub model: Arc<Model>,
    pub program: Program,
}

impl ModelFile {
    /// Reads a model, or a chart that stands for one. `command` replaces the program that it names.
    pub fn load(path: &Path, command: Option<&str>) -> Result<ModelFile, String> {
        let mut source = read_source(path)?;
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        let here =
            Path::new(".").join(&folder).canonicalize().map_err(|error| unreadable(path, error))?;
        let (layout, chart) = match Format::of(&source.name, &source.text) {
            Some(format) => (Layout::default(), import(format, &source.text)),
            None => {
                let layout = yaml::parse(&source.text).map_err(|error| source.render(&error))?;
                let chart = read_chart(&layout, &folder, &mut source);
                (layout, chart)
            }
        };
        let read = || {
            let model = model::read(&layout, chart?, &source)?;
            Ok((program::read(&layout, &model, &here, command)?, model))
        };
        let (program, model) = read().map_err(|error| source.render(&error))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let linked = layout.chart.given().and_then(|node| node.text(&source, "a path").ok());
        let paths = [path.to_owned()]
            .into_iter()
            .chain(linked.map(|name| folder.join(name.value)))
            .collect();
        Ok(ModelFile { name, folder, paths, model: Arc::new(model), program })
    }
}

/// The chart that the model writes out, or names in a file that is then linked to `source`.
fn read_chart(layout: &Layout, folder: &Path, source: &mut Source) -> Result<Chart, ModelError> {
    let (states, parallel) = (layout.states.given(), layout.parallel.given());
    let Some(node) = layout.chart.given() else { return states::read(states, parallel, source) };
    if states.or(parallel).is_some() {
        return Err(node.error("a model has `states` or a `chart`, but not both"));
    }
    let linked = read_source(&folder.join(node.text(source, "a path")?.value))
        .map_err(|error| node.error(error))?;
    let format = Format::of(&linked.name, &linked.text);
    let format = format.ok_or_else(|| {
        node.error("this is no chart")
            .hint("the formats are DOT, SCXML, Mermaid, PlantUML and GraphWalker JSON")
    })?;
    let chart = import(format, &linked.text);
    let offset = source.link(linked);
    chart.map(|chart| chart.shifted(offset)).map_err(|error| error.shifted(offset))
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> String {
    format!("cannot read {}: {cause}", path.display())
}

fn read_source(path: &Path) -> Result<Source, String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, error))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(unreadable(
            path,
            format!("it is larger than the limit of {} MiB", LARGEST_FILE >> 20),
        ));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    match text.lines().position(|line| malformed && line.contains(char::REPLACEMENT_CHARACTER)) {
        Some(index) => Err(unreadable(
            path,
            format!("line {} is not UTF-8; save the file as UTF-8", index + 1),
        )),
        None => Ok(Source::new(path.display().to_string(), text.into_owned())),
    }
}
