//! Charts from other tools' formats.
//!
//! Whatever changes behaviour is kept, listed in [`Chart::unsupported`], or an error.

mod builder;
mod code;
mod diagram;
mod dot;
mod graphwalker;
mod scxml;
mod text;

use crate::{Chart, ModelError, Place};
use builder::Builder;
use diagram::Dialect;
use text::Text;

/// Charts are walked by recursion, and no real one comes near this.
const MAX_DEPTH: usize = 64;

/// A language for charts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A Mealy machine in Graphviz's language.
    Dot,
    /// State Chart XML.
    Scxml,
    /// A Mermaid state diagram, alone or in Markdown.
    Mermaid,
    /// A PlantUML state diagram.
    PlantUml,
    /// GraphWalker's JSON.
    GraphWalker,
}

impl Format {
    /// The format of the file `file_name`, which holds `text`, if it is one that can be imported.
    pub fn of(file_name: &str, text: &str) -> Option<Format> {
        let (_, extension) = file_name.rsplit_once('.')?;
        match extension.to_ascii_lowercase().as_str() {
            "dot" | "gv" => Some(Format::Dot),
            "scxml" | "xml" => Some(Format::Scxml),
            "mmd" | "mermaid" => Some(Format::Mermaid),
            "md" if diagram::is_in_markdown(Text(text)) => Some(Format::Mermaid),
            "puml" | "plantuml" | "pu" => Some(Format::PlantUml),
            "json" if graphwalker::is_model(Text(text)) => Some(Format::GraphWalker),
            _ => None,
        }
    }
}

/// Reads the chart in `text`. If it has [`Chart::unsupported`] constructs, it can only be drawn.
pub fn import(format: Format, text: &str) -> Result<Chart, ModelError> {
    let mut builder = Builder::new(Text(text));
    match format {
        Format::Dot => dot::read(&mut builder),
        Format::Scxml => scxml::read(&mut builder),
        Format::Mermaid => diagram::read(&mut builder, Dialect::Mermaid),
        Format::PlantUml => diagram::read(&mut builder, Dialect::PlantUml),
        Format::GraphWalker => graphwalker::read(&mut builder),
    }?;
    builder.finish()
}

fn limit_depth(depth: usize, place: &Place) -> Result<(), ModelError> {
    if depth > MAX_DEPTH {
        return Err(ModelError::new(place, format!("this is nested more than {MAX_DEPTH} deep")));
    }
    Ok(())
}
