use super::*;
use crate::database::{MOST_ROWS, too_slow};
use postgres::{Client, NoTls};
use std::io::{Read, Write};
use std::net::TcpListener;

const ITEMS: &str = "CREATE TABLE items (id serial PRIMARY KEY, name text, stock int);";

fn server_url() -> String {
    std::env::var("STATEWISE_TEST_POSTGRES").expect("run this through .ci/with-postgres")
}

fn connect(url: &str) -> Client {
    Client::connect(url, NoTls).unwrap()
}

fn start(sql: &str, ignored: &[&str]) -> (Postgres, Client) {
    let ignored = Columns::new(ignored.iter().map(|&name| name.into()).collect());
    let postgres = Postgres::new(&server_url(), ignored).unwrap();
    let mut program = connect(postgres.url());
    program.batch_execute(sql).unwrap();
    (postgres, program)
}

fn changes(postgres: &mut Postgres, program: &mut Client, sql: &str) -> Vec<String> {
    let before = postgres.read().unwrap();
    program.batch_execute(sql).unwrap();
    let after = postgres.read().unwrap();
    let changes = before.changes(&after);
    assert_eq!(changes.is_empty(), before.fingerprint == after.fingerprint, "{sql}");
    changes
}

fn refusal(url: &str) -> String {
    let error = Postgres::new(url, Columns::default()).err().unwrap();
    let passwords = Url::parse(url, |_| None).unwrap().passwords;
    assert!(passwords.iter().all(|text| !error.contains(text)));
    error
}

#[test]
#[ignore = "needs PostgreSQL"]
fn each_kind_of_change_is_told() {
    let (mut postgres, mut program) = start("", &[]);
    assert_eq!(postgres.read().unwrap().hash, Content::default().hash);
    for (sql, expected) in [
        (ITEMS, &["created sequence items_id_seq", "created table items"][..]),
        (
            "INSERT INTO items (name, stock) VALUES ('a', 5)",
            &[r#"items: inserted {id: 1, name: "a", stock: 5}"#, "sequence items_id_seq: 0 → 1"],
        ),
        ("UPDATE items SET stock = 3", &["items: {id: 1} stock 5 → 3"]),
        ("SELECT nextval('items_id_seq')", &["sequence items_id_seq: 1 → 2"]),
        ("UPDATE items SET stock = stock; CREATE TEMP TABLE t (a serial)", &[]),
        ("VACUUM FULL items", &[]),
        ("BEGIN; DELETE FROM items", &[]),
        ("COMMIT", &[r#"items: deleted {id: 1, name: "a", stock: 3}"#]),
        ("ALTER TABLE items ADD CHECK (stock > 0)", &["altered table items"]),
        ("ALTER TABLE items ALTER name SET DEFAULT 'a'", &["altered table items"]),
        ("CREATE INDEX by_name ON items (name)", &["created index by_name"]),
        ("CREATE VIEW one AS SELECT 1 / 0 AS n", &["created view one"]),
        ("CREATE OR REPLACE VIEW one AS SELECT 1 AS n", &["altered view one"]),
        ("CREATE TYPE mood AS ENUM ('sad')", &["created type mood"]),
        ("ALTER TYPE mood ADD VALUE 'glad'", &["altered type mood"]),
        ("CREATE DOMAIN price AS int CHECK (VALUE > 0)", &["created type price"]),
        ("CREATE FUNCTION f() RETURNS int LANGUAGE sql AS 'SELECT 1'", &["created function f()"]),
        ("CREATE POLICY p ON items USING (true)", &["created policy p on items"]),
        ("CREATE RULE r AS ON DELETE TO items DO NOTHING", &["created rule r on items"]),
        (
            "CREATE TRIGGER g BEFORE UPDATE ON items
             FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()",
            &["created trigger g on items"],
        ),
        ("CREATE MATERIALIZED VIEW m AS TABLE one WITH NO DATA", &["created materialized view m"]),
        ("REFRESH MATERIALIZED VIEW m", &["altered materialized view m", "m: inserted {n: 1}"]),
        ("DROP MATERIALIZED VIEW m", &["dropped materialized view m", "m: deleted {n: 1}"]),
    ] {
        assert_eq!(changes(&mut postgres, &mut program, sql), expected, "{sql}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn odd_tables_are_read() {
    let (mut postgres, mut program) = start(
        r#"CREATE SCHEMA shop; CREATE TABLE shop."Or'der" ("a""b" bytea, tags text[], at int);
           CREATE TABLE whole (n int) PARTITION BY LIST (n);
           CREATE TABLE part PARTITION OF whole DEFAULT;
           CREATE TABLE base (n int); CREATE TABLE heir () INHERITS (base); CREATE TABLE bare ();
           CREATE TABLE counted (id int GENERATED ALWAYS AS IDENTITY, n int)"#,
        &["or'der.at", "counted.id"],
    );
    for (sql, expected) in [
        (
            r#"INSERT INTO shop."Or'der" VALUES ('\x0aff', '{x}', 1)"#,
            r#"shop."Or'der": inserted {a"b: "0aff", tags: ["x"]}"#,
        ),
        ("INSERT INTO whole VALUES (1)", "whole: inserted {n: 1}"),
        ("INSERT INTO whole VALUES (1)", "whole: inserted {n: 1}"),
        ("INSERT INTO heir VALUES (1)", "heir: inserted {n: 1}"),
        ("INSERT INTO bare DEFAULT VALUES", "bare: inserted {}"),
        ("INSERT INTO counted (n) VALUES (1)", "counted: inserted {n: 1}"),
    ] {
        assert_eq!(changes(&mut postgres, &mut program, sql), [expected]);
    }
    let before = postgres.read().unwrap();
    assert_eq!(before.measures[0], 6);
    assert!(changes(&mut postgres, &mut program, r#"UPDATE shop."Or'der" SET at = 2"#).is_empty());
    assert_ne!(postgres.read().unwrap().hash, before.hash);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn physical_order_oids_and_the_name_make_no_difference() {
    let [a, b] = ["(1), (2), (1)", "(2), (1), (1)"].map(|rows| {
        let sql = format!("{ITEMS} CREATE TABLE t (n int); INSERT INTO t VALUES {rows}");
        start(&sql, &[]).0.read().unwrap()
    });
    assert_eq!((a.hash, a.to_value()), (b.hash, b.to_value()));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_reset_brings_back_the_content_and_ends_connections() {
    let add = "INSERT INTO items (stock) VALUES (1)";
    let (mut postgres, _program) = start(&format!("{ITEMS} {add}"), &[]);
    let (saved, template) = (postgres.read().unwrap(), postgres.save().unwrap().unwrap());
    for _ in 0..3 {
        let mut program = connect(postgres.url());
        assert_eq!(changes(&mut postgres, &mut program, add).len(), 2);
        postgres.restore(&template).unwrap();
        assert_eq!(postgres.read().unwrap().hash, saved.hash);
        assert!(program.batch_execute("SELECT 1").is_err());
    }
    let drop_it = format!("DROP DATABASE {} WITH (FORCE)", postgres.live.name);
    connect(&server_url()).batch_execute(&drop_it).unwrap();
    assert!(postgres.read().err().unwrap().contains("does not exist"));
    postgres.clear().unwrap();
    assert_eq!(postgres.read().unwrap().hash, Content::default().hash);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_plain_role_needs_createdb_and_leaves_nothing_even_after_lost_connections() {
    let (mut admin, role) = (connect(&server_url()), format!("plain_{}", std::process::id()));
    admin.batch_execute(&format!("CREATE ROLE {role} LOGIN PASSWORD 'se@cret'")).unwrap();
    let url = format!("postgres://{role}:se%40cret@{}", server_url().split_once('@').unwrap().1);
    assert!(refusal(&url).contains("ALTER ROLE … CREATEDB"));

    admin.batch_execute(&format!("ALTER ROLE {role} CREATEDB")).unwrap();
    let cut =
        format!("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '{role}'");
    let mut postgres = Postgres::new(&url, Columns::default()).unwrap();
    assert_eq!(postgres.passwords()[..2], ["se%40cret", "se@cret"]);
    let template = postgres.save().unwrap().unwrap();
    for _ in 0..2 {
        postgres.restore(&template).unwrap();
        postgres.read().unwrap();
        admin.batch_execute(&cut).unwrap();
        postgres.read().unwrap();
    }
    let _program = connect(postgres.url());
    drop((postgres, template));
    // This fails while the role owns a database.
    assert!(admin.batch_execute(&format!("DROP ROLE {role}")).is_ok());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_refused_connection_names_its_cause() {
    let url = Url::parse(&server_url(), |_| None).unwrap();
    assert!(refusal(&url.with_database("absent")).contains("\"absent\" does not exist"));
    let wrong = server_url().replacen('@', "wrong@", 1);
    assert!(refusal(&wrong).contains("password authentication failed"));
    let nameless = format!("postgres://postgres@{}", server_url().split_once('@').unwrap().1);
    assert!(refusal(&nameless).contains("PGPASSWORD"));
}

#[test]
fn a_server_that_is_silent_gone_or_wants_tls_is_explained() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("postgres://user:secret@{}/app", listener.local_addr().unwrap());
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let (mut stream, _) = listener.accept().unwrap();
            let fields = b"SFATAL\0C28000\0Mno pg_hba.conf entry, no encryption\0\0";
            let length = (fields.len() as u32 + 4).to_be_bytes();
            assert!(stream.read(&mut [0; 1000]).unwrap() > 0);
            stream.write_all(&[b"E", &length[..], fields].concat()).unwrap();
        });
        assert!(refusal(&url).contains("if it demands TLS"));
    });
    assert!(refusal(&url).contains("no answer"));
    drop(listener);
    assert!(refusal(&url).contains("cannot reach"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_query_gives_what_json_holds() {
    let (mut postgres, _program) = start(ITEMS, &[]);
    let sql = r#"SELECT count(*) z, 2.50 y, true x, NULL w, '\x0a'::bytea v, ARRAY[1] u,
        '{"a": 1}'::jsonb t, 'NaN'::float s, date '2020-01-02' r, 'a' q FROM items;"#;
    assert_eq!(
        postgres.query(sql).unwrap().to_string(),
        r#"[{z: 0, y: 2.5, x: true, w: null, v: "0a", u: [1], t: {a: 1}, s: "NaN", r: "2020-01-02", q: "a"}]"#
    );
    let ordered = postgres.query("SELECT n FROM generate_series(1, 2) n ORDER BY n DESC -- note");
    assert_eq!(ordered.unwrap().to_string(), "[{n: 2}, {n: 1}]");
    for sql in ["SELECT * FROM nope", "SELECT nope FROM items", "TABLE nope.items"] {
        assert!(matches!(postgres.query(sql), Err(QueryError::Missing(_))), "{sql}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_query_may_show_explain_or_end_in_comments() {
    let (mut postgres, _program) = start("", &[]);
    for (sql, expected) in [
        ("SELECT 'é;' a, 1 n; -- one; two\n/* three */", r#"[{a: "é;", n: 1}]"#),
        ("SHOW server_encoding; -- note", r#"[{server_encoding: "UTF8"}]"#),
        ("EXPLAIN (COSTS OFF) SELECT 1", r#""Result"}]"#),
        ("EXPLAIN (FORMAT JSON) SELECT 1", "[{Plan: {"),
    ] {
        let answer = postgres.query(sql).unwrap().to_string();
        assert!(answer.contains(expected), "{answer}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_answer_that_would_lose_something_is_refused() {
    let (mut postgres, _program) = start("", &[]);
    for (sql, cause) in [
        ("SELECT 9007199254740993 id", "`id` has an integer"),
        (r#"SELECT '{"ids": [9007199254740993]}'::jsonb doc"#, "`doc` has an integer"),
        ("SELECT 1 id, 2 id WHERE false", "named `id`"),
    ] {
        let answer = postgres.query(sql);
        assert!(matches!(answer, Err(QueryError::Failed(why)) if why.contains(cause)), "{sql}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_generated_column_counts_only_if_it_is_stored() {
    let (mut postgres, mut program) =
        start("CREATE TABLE t (a int, b int GENERATED ALWAYS AS (a + 1) STORED)", &[]);
    let version = program.query_one("SELECT current_setting('server_version_num')::int", &[]);
    if version.unwrap().get::<_, i32>(0) >= 180_000 {
        program.batch_execute("ALTER TABLE t ADD c int GENERATED ALWAYS AS (1 / a)").unwrap();
    }
    let changes = changes(&mut postgres, &mut program, "INSERT INTO t VALUES (0)");
    assert_eq!(changes, ["t: inserted {a: 0, b: 1}"]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_query_may_only_read() {
    let (mut postgres, mut program) = start(ITEMS, &[]);
    let before = postgres.read().unwrap();
    postgres
        .query(
            "SELECT set_config('default_transaction_read_only', 'off', false), pg_advisory_lock(1)",
        )
        .unwrap();
    assert!(program.query_one("SELECT pg_try_advisory_lock(1)", &[]).unwrap().get::<_, bool>(0));
    for sql in [
        "INSERT INTO items DEFAULT VALUES RETURNING id",
        "WITH gone AS (DELETE FROM items RETURNING id) TABLE gone",
        "SELECT nextval('items_id_seq')",
        "INSERT INTO items DEFAULT VALUES RETURNING name",
        "EXPLAIN ANALYZE INSERT INTO items DEFAULT VALUES",
        "SELECT 1 INTO other",
        "SET statement_timeout = 0",
        "COMMIT; DROP TABLE items",
        "SELECT 1; SELECT 2",
        "SELEC 1",
        "",
    ] {
        assert!(matches!(postgres.query(sql), Err(QueryError::Failed(_))), "{sql}");
    }
    assert_eq!(postgres.read().unwrap().hash, before.hash);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn time_and_rows_have_limits() {
    let (mut postgres, mut program) = start(ITEMS, &[]);
    assert_eq!(postgres.query("SELECT pg_sleep(60)"), Err(QueryError::Failed(too_slow())));
    let before = postgres.read().unwrap().hash;
    program.batch_execute("BEGIN; LOCK items").unwrap();
    assert_eq!(postgres.read().unwrap().hash, before);
    let answer = postgres.query("TABLE items");
    assert!(matches!(answer, Err(QueryError::Failed(why)) if why.contains("holds a lock")));
    let fill = format!("INSERT INTO items SELECT generate_series(0, {MOST_ROWS}); COMMIT");
    program.batch_execute(&fill).unwrap();
    assert!(postgres.read().err().unwrap().contains("limit"));
    let answer = postgres.query("TABLE items");
    assert!(matches!(answer, Err(QueryError::Failed(why)) if why.contains("limit")));
}
