//! Pictures of a chart. Whatever the chart's text holds, it stays text in each format.

mod dot;
mod marks;
mod mermaid;
mod observed;
mod svg;
#[cfg(test)]
pub mod tests;
mod wording;

pub use dot::dot;
pub use marks::{Mark, Marks};
pub use mermaid::mermaid;
pub use observed::{Arrow, Graph, Observed, observed};
pub use svg::{marked_svg, svg};
pub use wording::{fields, visible};
