//! Reads a model file into what is right (a [`Model`]) and how to run the program (a [`Program`]).

mod keys;
mod kinds;
mod laws;
mod layout;
mod model;
mod node;
mod profile;
mod program;
mod schema;
mod sending;
mod states;
mod yaml;

pub use profile::WrittenProfile;
pub use program::Flags;
pub use schema::schema;

use crate::driver::{Command, Law, Program, Sending};
use layout::Layout;
use program::Reader;
use statewise_engine::Preload;
use statewise_model::{
    Chart, Format, Model, ModelError, Op, Options, Plan, Source, Syntax, import, plan,
};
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
    pub preload: Option<Preload>,
    pub profile: Option<WrittenProfile>,
    laws: Vec<(Op, Sending)>,
}

impl ModelFile {
    /// Reads a model, or a chart that stands for one.
    pub fn load(path: &Path, flags: Flags) -> Result<ModelFile, String> {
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
            let process_is_flagged = flags.process.is_some();
            let reader = Reader {
                model: &model,
                source: &source,
                here: &here,
                syntax: Syntax::default(),
                process_is_flagged,
            };
            let program = reader.program(&layout, flags)?;
            let preload =
                layout.preload.given().map(|node| model::preload(node, &model)).transpose()?;
            Ok((reader.laws(&layout, &program)?, preload, program, model))
        };
        let (laws, preload, program, model) = read().map_err(|error| source.render(&error))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let linked = layout.chart.given().and_then(|node| node.text(&source, "a path").ok());
        let paths = [path.to_owned()]
            .into_iter()
            .chain(linked.map(|name| folder.join(name.value)))
            .collect();
        let (model, profile) = (Arc::new(model), WrittenProfile::read(layout.profile, &source)?);
        Ok(ModelFile { name, folder, paths, model, program, preload, profile, laws })
    }

    /// Makes the pre-load's operations ordinary ones, for a run that visits every state from reset.
    pub fn merge_preload(&mut self) {
        let weights = self.preload.take().into_iter().flat_map(|preload| preload.weights);
        Arc::make_mut(&mut self.model)
            .ops
            .iter_mut()
            .zip(weights)
            .for_each(|(op, weight)| op.weight = op.weight.max(weight));
    }

    /// The model and its program, with each law as a further operation.
    pub fn with_laws(&self) -> (Arc<Model>, Program) {
        let (mut model, mut program) = (self.model.clone(), self.program.clone());
        for (op, sending) in self.laws.iter().cloned() {
            Arc::make_mut(&mut model).ops.push(op);
            program.ops.push(sending);
        }
        (model, program)
    }

    pub fn laws(&self) -> impl Iterator<Item = &Law> {
        self.laws.iter().filter_map(|(_, sending)| sending.law())
    }

    /// The suite of `model`, which is this file's or a view of it.
    pub fn suite(&self, model: &Arc<Model>, options: &Options) -> Result<Plan, String> {
        let mut plan = plan(model, &Vec::from_iter(self.program.templates()), options)?;
        if !self.laws.is_empty() {
            plan.claim += "; the model's laws are no part of that";
        }
        Ok(plan)
    }

    /// Reads a command that was given on the command line.
    pub fn command(&self, text: &str) -> Result<Command, String> {
        program::flagged(text).map_err(|error| self.model.source.render(&error))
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
