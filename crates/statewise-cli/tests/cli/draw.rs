//! `statewise draw`.

use crate::support::Project;

const DOOR: &str = "stateDiagram-v2\n[*] --> Shut\nShut --> Open : push\nOpen --> Shut : pull\n";

#[test]
fn the_format_follows_the_option_or_the_extension() {
    let project = Project::empty();
    project.write("door.mmd", DOOR);
    project.run("draw door.mmd").exits(0).says("<svg").says(">Shut<");
    project.run("draw door.mmd --format mermaid").exits(0).says("Shut --> Open : push");
    project.run("draw door.mmd -o door.dot").exits(0);
    project.run("check door.dot --subtype-of door.mmd").exits(0);
    project.run("draw door.mmd -o door.png").exits(2).says("no format for `.png`");
}

#[test]
fn what_is_drawn_is_never_overwritten() {
    let project = Project::empty();
    project.write("door.mmd", DOOR);
    project.write("door.yaml", "chart: door.mmd");
    project.run("draw door.mmd -o ./door.mmd").exits(2).says("left as it is");
    project.run("draw door.yaml -o door.mmd").exits(2).says("left as it is");
}

#[test]
fn a_chart_that_cannot_be_run_is_still_drawn() {
    let project = Project::empty();
    project.write("door.mmd", format!("{DOOR}Open --> Shut : after(5s)\n"));
    project.run("draw door.mmd").exits(0).says("<svg").says("warning: door.mmd:5:");
    project.run("check door.mmd").exits(2).says("door.mmd:5:");
}

#[test]
fn a_model_without_a_chart_has_nothing_to_draw() {
    let project = Project::empty();
    project.write("model.yaml", "ops: { go: }");
    project.run("draw model.yaml").exits(2).says("no `states`");
}
