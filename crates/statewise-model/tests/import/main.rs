//! Each format, read into a chart.

mod diagrams;
mod dot;
mod graphwalker;
mod scxml;
mod support;

use statewise_model::Format;

#[test]
fn the_format_follows_from_the_extension_and_the_text() {
    let diagram = "# Door\n\n```mermaid\nstateDiagram-v2\n  A\n```\n";
    for (name, text, format) in [
        ("a.b/MACHINE.GV", "", Some(Format::Dot)),
        ("door.xml", "", Some(Format::Scxml)),
        ("door.pu", "", Some(Format::PlantUml)),
        ("door.md", diagram, Some(Format::Mermaid)),
        ("door.md", "```mermaid\nflowchart LR\n```", None),
        ("door.json", r#"{"models": []}"#, Some(Format::GraphWalker)),
        ("door.json", r#"{"models": [{"vertices": "#, Some(Format::GraphWalker)),
        ("door.json", r#"{"vars": {"models": []}}"#, None),
        ("door.yaml", "", None),
        ("dot", "", None),
    ] {
        assert_eq!(Format::of(name, text), format, "{name}");
    }
}
