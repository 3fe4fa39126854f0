//! The JSON Schema of a model file.

use crate::support::{Project, Run, repository};

const SCHEMA: &str = "statewise.schema.json";

/// What Python's jsonschema says of the `models`, by the project's schema.
fn validate(project: &Project, models: &[&str]) -> Run {
    let mut python = project.command("python3");
    python.arg(repository().join(".ci/validate.py")).arg(SCHEMA).args(models);
    python.output().unwrap().into()
}

#[test]
fn init_writes_the_schema_beside_the_model_and_points_to_it() {
    let project = Project::empty();
    project.write("models/other", "");
    project.run("init models/todo.yaml").exits(0).says(SCHEMA);
    let pointer = format!("# yaml-language-server: $schema={SCHEMA}\n");
    assert!(project.read("models/todo.yaml").starts_with(&pointer));
    let printed = project.run("schema").exits(0);
    assert_eq!(project.read(&format!("models/{SCHEMA}")), printed.stdout);
    assert!(printed.json()["properties"]["ops"].is_object());
}

#[test]
fn init_keeps_a_schema_that_is_there() {
    let project = Project::empty();
    project.write(SCHEMA, "mine");
    project.run("init").exits(0);
    assert_eq!(project.read(SCHEMA), "mine");
}

#[test]
#[ignore = "needs Python's jsonschema and ruamel.yaml"]
fn the_starter_and_every_example_fit_the_schema() {
    let project = Project::empty();
    project.run("init").exits(0);
    let mut find = project.command("find");
    let found = Run::from(
        find.arg(repository().join("examples")).args(["-name", "*.yaml"]).output().unwrap(),
    );
    let models: Vec<_> = found.stdout.lines().chain(["statewise.yaml"]).collect();
    assert!(models.len() > 5, "{models:?}");
    validate(&project, &models).exits(0);
}

#[test]
#[ignore = "needs Python's jsonschema and ruamel.yaml"]
fn a_misspelt_key_does_not_fit_the_schema() {
    let project = Project::empty();
    project.run("init").exits(0);
    for (model, key) in [
        ("invariant: {}", "invariant"),
        ("system: { comand: x }", "comand"),
        ("ops: { list: { ouput: x } }", "ouput"),
        ("ops: { add: { args: { n: { mxa: 3 } } } }", "mxa"),
        ("states: { A: { on: { go: { too: A } } } }", "too"),
        ("states: { A: { states: { B: { hold: x } } } }", "hold"),
    ] {
        project.write("model.yaml", model);
        validate(&project, &["model.yaml"]).exits(1).says(&format!("'{key}'"));
    }
}
