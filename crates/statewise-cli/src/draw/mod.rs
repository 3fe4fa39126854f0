//! Pictures of a chart. Whatever the chart's text holds, it stays text in each format.

mod dot;
mod mermaid;
mod observed;
mod svg;
#[cfg(test)]
mod tests;
mod wording;

pub use dot::dot;
pub use mermaid::mermaid;
pub use observed::observed;
pub use svg::svg;
