//! Databases as part of the state.

use crate::support::{Project, Run};
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::PathBuf;
use std::thread;

const ITEMS: &str = r#"
system:
  command: python3 -S ${here}/store.py sound ${database}
  prepare: ["python3 -S ${here}/store.py sound ${database} migrate"]
  sqlite: data.db
vars: { names: [] }
ops:
  add: { args: { name: [a, b] }, run: "add ${name}", do: names.push(name) }
  list: { run: list, readonly: true, output: names }
  vacuum: { run: vacuum, readonly: true }
"#;

fn sqlite(more: &str) -> Project {
    Project::new("", &format!("{ITEMS}{more}")).with_fixture("store.py")
}

#[test]
#[ignore = "needs Python"]
fn sqlite_is_compared_and_queried_by_content() {
    let model = "observe: { rows: \"sql('select name from items order by id')\" }\ninvariants: { agree: 'same(seen.rows.map(row => row.name), names)' }";
    sqlite(model).test(40).exits(0);
    sqlite("observe: { rows: \"sql('delete from items')\" }").test(5).exits(2);
    sqlite("observe: { rows: \"sql('select * from itms')\" }").test(5).exits(2).says("itms");
}

#[test]
#[ignore = "needs Python"]
fn a_failure_shows_the_rows_that_each_step_changed() {
    let project = sqlite("  touch: { run: touch, readonly: true }");
    let run = project.run("test model.yaml --seed 1 --jobs 1 --steps 60").exits(1);
    run.says("changed the database")
        .says("  1. add(\"a\")\n       items: inserted {id: 1, name: \"a\", seen: null}");
    project.write(
        "model.yaml",
        project
            .read("model.yaml")
            .replace("  sqlite:", "  ignore: { columns: [items.seen] }\n  sqlite:"),
    );
    project.test(40).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn a_sequence_counter_is_state() {
    sqlite("  remove: { run: remove, do: names.pop() }\nlaws: { undo: [[add, remove], []] }")
        .test(60)
        .fails("law", "law undo(a)")
        .says("counters");
}

#[test]
#[ignore = "needs Python"]
fn a_migration_that_loses_rows_is_found_by_an_upgrade() {
    let project = sqlite("");
    let upgrade = |new: &str| {
        project.write("model.yaml", ITEMS.replace("sound", new).replace(", output: names", ""));
        let mut command = project
            .statewise("test model.yaml --json --seed 1 --jobs 1 --steps 120 --upgrade-from");
        project
            .finish(command.arg("python3 -S ${here}/store.py sound ${database}").output().unwrap())
    };
    upgrade("sound").exits(0);
    upgrade("lossy").fails("difference", "add(a) add(a) upgrade list");
}

#[test]
#[ignore = "needs Python"]
fn a_process_with_a_database_starts_from_a_restored_preload() {
    let model = ITEMS.replace("command:", "process:").replace("run:", "send:")
        + "preload: { steps: 300, weights: { add: 1 } }";
    let json = Project::new("", &model).with_fixture("store.py").test(300).exits(0).json();
    assert_eq!(json["steps"], 600, "{json}");
    assert!(json["operations"]["list"].as_u64().unwrap() > 30, "{json}");
}

#[test]
fn a_file_that_is_no_database_is_a_failure() {
    let model = "system: { command: ./program, sqlite: data.db }\nops: { go: }";
    Project::new("seq 1000 >data.db", model).test(5).fails("database", "go");
    Project::new("mkdir -p data.db", model).test(5).fails("database", "go");
}

const ROWS: &str = r#"
system:
  command: psql -XqAt ${database} -c
  prepare: [[psql, -Xq, "${database}", -c, "create table items (id serial primary key, n int)"]]
  postgres: URL
vars: { count: 0 }
ops:
  add: { run: ["insert into items (n) values (${count})"], do: count++ }
  count: { run: ["select count(*) from items"], readonly: true, output: count }
observe: { rows: "sql('select n from items').length" }
invariants: { agree: seen.rows == count }
"#;

fn server() -> String {
    std::env::var("STATEWISE_TEST_POSTGRES")
        .expect("STATEWISE_TEST_POSTGRES holds a superuser's URL")
}

fn psql(url: &str, sql: &str) -> String {
    Project::empty().shell(&format!("psql -XqAt '{url}' -c \"{sql}\"")).exits(0).stdout
}

/// A new role with these `rights`, and its URL.
fn role(name: &str, rights: &str) -> String {
    psql(
        &server(),
        &format!(
            "drop role if exists {name}; create role {name} login {rights} password 'hunter2secret'"
        ),
    );
    format!("postgres://{name}:hunter2secret@{}", server().rsplit('@').next().unwrap())
}

/// Also checks that the password is nowhere, and that the `role` has no database left.
fn tidy(project: &Project, role: &str, run: Run) -> Run {
    let saved: String =
        project.list("statewise-failures").iter().map(|file| project.read(file)).collect();
    assert!(
        !format!("{}{}{saved}", run.stdout, run.stderr).contains("hunter2"),
        "{}{}",
        run.stdout,
        run.stderr
    );
    assert_eq!(
        psql(
            &server(),
            &format!("select datname from pg_database where datdba = '{role}'::regrole")
        ),
        ""
    );
    run
}

#[test]
#[ignore = "needs PostgreSQL"]
fn postgres_gets_private_databases_and_its_password_stays_hidden() {
    let url = role("worker", "createdb");
    let project = Project::new("", &ROWS.replace("URL", &url));
    tidy(&project, "worker", project.run("test model.yaml --jobs 2 --steps 60")).exits(0);
    project.write(
        "model.yaml",
        ROWS.replace("URL", &url).replace("seen.rows == count", "seen.rows < 2"),
    );
    tidy(&project, "worker", project.run("test model.yaml --steps 60"))
        .exits(1)
        .says("items: inserted {id: 2, n: 1}");
    tidy(&project, "worker", project.run("replay model.yaml"))
        .exits(1)
        .says("psql -XqAt \"$database\"");
    assert_eq!(psql(&url, "select to_regclass('items')"), "\n");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn ctrl_c_drops_the_databases() {
    let model = ROWS
        .replace("URL", &role("hasty", "createdb"))
        .replace("ops:", "ops:\n  quit: { when: count > 1, command: ./program }");
    let project = Project::new("kill -INT $PPID; sleep 5", &model);
    tidy(&project, "hasty", project.run("test model.yaml --jobs 2")).exits(130);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_missing_right_is_named() {
    let project = Project::new("", &ROWS.replace("URL", &role("humble", "")));
    tidy(&project, "humble", project.test(5)).exits(2).says("CREATEDB");
}

#[test]
fn a_database_that_cannot_be_reached_is_named_without_its_password() {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let model = format!(
        "system: {{ command: ./program, postgres: 'postgres://ann:hunter2@127.0.0.1:{port}/app', KEY }}\nops: {{ go: }}"
    );
    for (key, cause) in [("timeout: 1s", "refused"), ("timeot: 1s", "timeot")] {
        let run = Project::new("", &model.replace("KEY", key)).test(5).exits(2).says(cause);
        assert!(!format!("{}{}", run.stdout, run.stderr).contains("hunter2"), "{}", run.stderr);
    }
}

#[test]
fn a_database_that_is_never_used_is_no_pass() {
    let model = "system: { command: ./program, sqlite: data.db }\nops: { go: }";
    Project::new("echo >>other.db", model).test(5).exits(3).says("never had a table");
}

#[test]
#[ignore = "needs Python"]
fn an_ignored_column_that_no_table_has_is_pointed_out() {
    let model = ITEMS.replace("  sqlite:", "  ignore: { columns: [seen, items.nmae] }\n  sqlite:");
    let run = Project::new("", &model).with_fixture("store.py").test(2).exits(0);
    assert!(
        run.stderr.contains("`items.nmae`") && !run.stderr.contains("`seen`"),
        "{}",
        run.stderr
    );
}

#[test]
#[ignore = "needs Python"]
fn a_database_past_our_limits_is_no_failure() {
    let fill = "create table t as with recursive n(i) as (select 1 union all select i + 1 from n) select null from n limit 1000001";
    let program =
        format!(r#"python3 -c "import sqlite3; sqlite3.connect('data.db').execute('{fill}')""#);
    let model = "system: { command: ./program, sqlite: data.db }\nops: { go: }";
    Project::new(&program, model).test(1).exits(2).says("cannot read the program's database");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn settings_of_the_database_outlast_a_reset() {
    let model = r#"
system:
  command: psql -XqAt ${database} -c
  prepare: ["./program ${database}"]
  postgres: URL
ops: { zone: { run: [show timezone], output: "'Asia/Tokyo'" } }
"#;
    let program = r#"psql -Xq "$1" -c "create table t ()" -c "alter database ${1##*/} set timezone = 'Asia/Tokyo'""#;
    let project = Project::new(program, &model.replace("URL", &role("settler", "createdb")));
    tidy(&project, "settler", project.test(40)).exits(0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn ctrl_c_cancels_a_query() {
    let model = r#"
system: { process: ./program, postgres: URL }
vars: { pause: 0 }
ops: { go: { do: pause = 60 } }
observe: { slow: "sql(`select pg_sleep(${pause})`)" }
"#;
    let program = r#"read -r line; echo; sleep 1; kill -INT $PPID; sleep 7; : >"$HERE/late""#;
    let project = Project::new(program, &model.replace("URL", &role("sleepy", "createdb")));
    tidy(&project, "sleepy", project.test(5)).exits(130);
    assert!(!project.path("late").exists());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_slow_query_is_no_stuck_expression_and_a_stuck_one_leaves_no_database() {
    let model = r#"
system: { command: ./program, postgres: URL }
vars: { pause: 0 }
ops: { go: { do: pause = 5 } }
observe: { slow: "sql(`select pg_sleep(${pause})`)" }
invariants: { stuck: pause == 0 || Array(4e9).join('') == '' }
"#;
    let project = Project::new("", &model.replace("URL", &role("stuck", "createdb")));
    tidy(&project, "stuck", project.test(5)).exits(2).says("model.yaml:6:");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn ctrl_c_ends_a_run_whose_database_does_not_answer() {
    let project = Project::new(r#": >"$HERE/frozen"; kill -INT $PPID"#, "");
    let url = role("frozen", "createdb");
    let address = url.split(['@', '/']).nth(3).unwrap();
    let url = url.replace(address, &relay(address, project.path("frozen")));
    let model = format!("system: {{ command: ./program, postgres: '{url}' }}\nops: {{ go: }}");
    project.write("model.yaml", model);
    project.test(5).exits(130).says("was cut off").says("may be left behind");
}

/// An address that passes everything on to `target`, until there is a file at `frozen`.
fn relay(target: &str, frozen: PathBuf) -> String {
    let (listener, target) = (TcpListener::bind("127.0.0.1:0").unwrap(), target.to_owned());
    let address = listener.local_addr().unwrap().to_string();
    let pass_on = move |from: &TcpStream, to: &TcpStream| {
        let ([mut from, mut to], frozen) =
            ([from, to].map(|end| end.try_clone().unwrap()), frozen.clone());
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = from.read(&mut buffer) {
                let _ = to.write_all(&buffer[..if frozen.exists() { 0 } else { count }]);
            }
            to.shutdown(Shutdown::Both)
        });
    };
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let server = TcpStream::connect(&target).unwrap();
            pass_on(&client, &server);
            pass_on(&server, &client);
        }
    });
    address
}

#[test]
#[ignore = "needs Python"]
fn a_secret_in_a_blob_is_not_shown() {
    let program = r#"python3 -c "import sqlite3, sys; sqlite3.connect('data.db').executescript(f\"create table t as select cast('{sys.argv[1]}' as blob) b\")" "$1""#;
    let model = "system: { command: ./program, sqlite: data.db }\nops: { go: { run: '${env.TOKEN}', readonly: true } }";
    let project = Project::new(program, model);
    let output = project.statewise("test model.yaml").env("TOKEN", "hunter2".repeat(9)).output();
    project.finish(output.unwrap()).exits(1).says(r#"b: "$TOKEN…"#);
}
