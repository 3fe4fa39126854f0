//! The examples that test a process, a server, or one version against another.

use crate::support::{Project, Run};

/// Installs pip packages in the project's virtual environment `venv`.
fn install(project: &Project, venv: &str, packages: &str) {
    let script = format!("python3 -m venv {venv} && {venv}/bin/pip install -q {packages}");
    project.shell(&format!("unset TMPDIR; {script}")).exits(0);
}

/// A repeatable search as JSON, with `venv` active as a user would have it.
fn search(project: &Project, args: &str, variables: &[(&str, &str)]) -> Run {
    let path = format!("{}:{}", project.path("venv/bin").display(), std::env::var("PATH").unwrap());
    let mut command = project.statewise(&format!("test {args} --json --jobs 1"));
    command.env("PATH", path).envs(variables.iter().copied());
    project.finish(command.output().unwrap())
}

#[track_caller]
fn assert_passes_with_every_operation(run: Run) {
    assert_eq!(run.exits(0).json()["never_ran"], serde_json::json!([]));
}

fn tinydb(version: &str) -> Run {
    let project = Project::example("tinydb");
    // 4.0.0.post1 lists its own test tools as dependencies.
    install(&project, "venv", &format!("--no-deps tinydb=={version}"));
    search(&project, "tinydb.yaml --seed 1 --steps 5000", &[])
}

#[test]
#[ignore = "needs pip, to install tinydb"]
fn tinydb_4_0_0_overwrites_a_record_after_reopening() {
    tinydb("4.0.0.post1").fails("output", "insert(a) reopen insert(a) insert(a) all");
}

#[test]
#[ignore = "needs pip, to install tinydb"]
fn tinydb_4_1_0_passes() {
    assert_passes_with_every_operation(tinydb("4.1.0"));
}

fn queue(corrected: &str) -> Run {
    search(
        &Project::example("queue"),
        "queue.yaml --seed 1 --steps 5000",
        &[("CORRECTED", corrected)],
    )
}

#[test]
#[ignore = "needs node"]
fn the_queue_reorders_its_items_when_it_grows() {
    queue("0").fails("output", "push(0) push(1) shift push(0) push(0) push(0) push(0) shift");
}

#[test]
#[ignore = "needs node"]
fn the_corrected_queue_passes() {
    assert_passes_with_every_operation(queue("1"));
}

fn against_sqlite_utils_3_35_1(version: &str, steps: u32) -> Run {
    let project = Project::example("sqlite-utils");
    install(&project, "venv", &format!("sqlite-utils=={version}"));
    install(&project, "reference", "sqlite-utils==3.35.1");
    let args =
        format!("against.yaml --against reference/bin/sqlite-utils --seed 3 --steps {steps}");
    search(&project, &args, &[])
}

#[test]
#[ignore = "needs pip, to install sqlite-utils"]
fn sqlite_utils_3_35_disagrees_with_3_35_1() {
    against_sqlite_utils_3_35_1("3.35", 600)
        .fails("difference", "insert(a) insert(a) delete(1) transform list");
}

#[test]
#[ignore = "needs pip, to install sqlite-utils"]
fn sqlite_utils_3_35_1_agrees_with_itself() {
    assert_passes_with_every_operation(against_sqlite_utils_3_35_1("3.35.1", 40));
}

fn inventory(corrected: &str) -> Run {
    let url = std::env::var("STATEWISE_TEST_POSTGRES")
        .expect("STATEWISE_TEST_POSTGRES should be the URL of a PostgreSQL superuser");
    let project = Project::example("inventory");
    install(&project, "venv", "'psycopg[binary]'");
    let variables = [("DATABASE_URL", url.as_str()), ("CORRECTED", corrected)];
    search(&project, "inventory.yaml --seed 3 --steps 1000", &variables)
}

#[test]
#[ignore = "needs PostgreSQL, and pip to install psycopg"]
fn the_inventory_puts_too_much_of_a_sale_back_in_stock() {
    inventory("0").fails("invariant books_balance", "add(a) restock(1,2) sell(1,2) return(1,1)");
}

#[test]
#[ignore = "needs PostgreSQL, and pip to install psycopg"]
fn the_corrected_inventory_passes() {
    assert_passes_with_every_operation(inventory("1"));
}
