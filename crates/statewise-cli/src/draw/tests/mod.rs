pub mod charts;
mod dot;
mod mermaid;
