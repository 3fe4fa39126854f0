use super::*;
use crate::database::MOST_ROWS;
use std::fs;
use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_128;

const ITEMS: &str = "CREATE TABLE items (id INTEGER PRIMARY KEY AUTOINCREMENT, name, stock);";
const ENDLESS: &str = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";

struct Program {
    connection: Connection,
    sqlite: Sqlite,
    folder: TempDir,
}

fn image(files: &[Option<Vec<u8>>; 3]) -> Image<'_> {
    let [main, wal, journal] =
        files.each_ref().map(|file| file.as_deref().map(|bytes| (bytes, xxh3_128(bytes))));
    Image { main, wal, journal }
}

impl Program {
    fn new(sql: &str, ignored: &[&str]) -> Program {
        let folder = TempDir::new().unwrap();
        let connection = Connection::open(folder.path().join("db")).unwrap();
        connection.create_collation("backwards", |a, b| b.cmp(a)).unwrap();
        connection.execute_batch(&format!("PRAGMA synchronous = OFF; {sql}")).unwrap();
        let ignored = Columns::new(ignored.iter().map(|&name| name.into()).collect());
        Program { connection, sqlite: Sqlite::new(ignored).unwrap(), folder }
    }

    fn files(&self) -> [Option<Vec<u8>>; 3] {
        ["db", "db-wal", "db-journal"].map(|name| fs::read(self.folder.path().join(name)).ok())
    }

    fn after(&mut self, sql: &str) -> Rc<Content> {
        self.connection.execute_batch(sql).unwrap();
        self.sqlite.read(image(&self.files())).unwrap()
    }

    fn changes(&mut self, sql: &str) -> Vec<String> {
        let (before, after) = (self.after(""), self.after(sql));
        let changes = before.changes(&after);
        assert_eq!(changes.is_empty(), before.fingerprint == after.fingerprint, "{sql}");
        changes
    }

    fn query(&mut self, sql: &str) -> Result<String, QueryError> {
        self.sqlite.query(image(&self.files()), sql).map(|rows| rows.to_string())
    }
}

#[test]
fn each_kind_of_change_is_told() {
    let mut program = Program::new("", &[]);
    for (sql, expected) in [
        (ITEMS, &["created table items"][..]),
        (
            "INSERT INTO items VALUES (NULL, 'a', 5)",
            &[r#"items: inserted {id: 1, name: "a", stock: 5}"#, "sequence items: 0 → 1"],
        ),
        (
            "UPDATE items SET stock = 3, name = 'ff'",
            &[r#"items: {id: 1} name "a" → "ff", stock 5 → 3"#],
        ),
        (
            "UPDATE items SET name = x'ff'",
            &["items: {id: 1} has the same values, stored differently"],
        ),
        ("UPDATE items SET name = CAST(name AS TEXT)", &[r#"items: {id: 1} name "ff" → "\\xff""#]),
        ("ALTER TABLE items ADD note", &["altered table items"]),
        ("DELETE FROM items", &[r#"items: deleted {id: 1, name: "\\xff", stock: 3, note: null}"#]),
        ("PRAGMA user_version = 2", &["user_version: 0 → 2"]),
        ("CREATE VIEW broken AS SELECT * FROM gone", &["created view broken"]),
        ("ANALYZE; PRAGMA page_size = 512; VACUUM", &[]),
        ("DROP TABLE items", &["dropped table items", "sequence items: 1 → 0"]),
    ] {
        assert_eq!(program.changes(sql), expected);
    }
}

#[test]
fn long_changes_are_cut_short() {
    let changes = Program::new("CREATE TABLE t (a)", &[])
        .changes(&format!("{ENDLESS} INSERT INTO t SELECT zeroblob(500) FROM n LIMIT 20"));
    assert_eq!(changes[0], format!("t: inserted {{rowid: 1, a: \"{}…}}", "0".repeat(39)));
    assert_eq!(changes[12..], ["… and 8 more"]);
}

#[test]
fn odd_tables_are_read() {
    for (table, row) in [
        ("TABLE t (a, b)", "{rowid: 1, a: 1, b: 2}"),
        ("TABLE t (a INTEGER PRIMARY KEY DESC, b)", "{rowid: 1, a: 1, b: 2}"),
        ("TABLE t (a, b, PRIMARY KEY (b, a)) WITHOUT ROWID", "{a: 1, b: 2}"),
        ("TABLE t (a COLLATE backwards PRIMARY KEY, b) WITHOUT ROWID", "{a: 1, b: 2}"),
        ("TABLE t (RowId, b)", "{_rowid_: 1, RowId: 1, b: 2}"),
        ("TABLE t ([a\"b], [select])", "{rowid: 1, a\"b: 1, select: 2}"),
        ("TABLE t (a, b, c AS (a + b) STORED, d AS (-a))", "{rowid: 1, a: 1, b: 2, c: 3}"),
        ("VIRTUAL TABLE t USING fts5 (a, b)", "{rowid: 1, a: 1, b: 2}"),
        ("VIRTUAL TABLE t USING fts4 (a, b)", "{rowid: 1, a: 1, b: 2}"),
    ] {
        let changes =
            Program::new(&format!("CREATE {table}"), &[]).changes("INSERT INTO t VALUES (1, 2)");
        assert_eq!(changes, [format!("t: inserted {row}")], "{table}");
    }
}

#[test]
fn a_virtual_table_of_an_unknown_module_is_known_by_its_storage() {
    let sql = "CREATE VIRTUAL TABLE t USING fts5 (a); INSERT INTO t VALUES ('word')";
    let mut program = Program::new(sql, &[]);
    assert_eq!(program.query("SELECT a FROM t('word')").unwrap(), r#"[{a: "word"}]"#);
    let content = program.after(
        "PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = replace(sql, 'fts5', 'other')",
    );
    assert!(content.to_value().to_string().contains(r#"t_content: [{id: 1, c0: "word"}]"#));
}

#[test]
fn ignored_columns_count_for_the_hash_alone() {
    let mut program = Program::new(ITEMS, &["STOCK", "items.id"]);
    let first = program.after("INSERT INTO items VALUES (1, 'a', 5)");
    let second = program.after("DELETE FROM items; INSERT INTO items VALUES (2, 'a', 6)");
    assert_ne!(first.hash, second.hash);
    assert_eq!((first.fingerprint, first.to_value()), (second.fingerprint, second.to_value()));
    let twin = program.changes("INSERT INTO items VALUES (3, 'a', 7)");
    assert_eq!(twin, [r#"items: inserted {name: "a"}"#]);
}

#[test]
fn rows_are_counted_and_shared() {
    let mut program = Program::new("CREATE TABLE a (x); CREATE TABLE b (x)", &[]);
    let first = program.after(&format!("{ENDLESS} INSERT INTO a SELECT i FROM n LIMIT 1000"));
    assert!(Rc::ptr_eq(&first, &program.after("")));
    let second = program.after("INSERT INTO a VALUES (0); INSERT INTO b VALUES (0)");
    assert_eq!(second.measures[..4], [1002, 1001, 1, 0]);
    assert!(second.bytes() * 10 < first.bytes());
}

#[test]
fn the_log_counts_and_the_journal_mode_does_not() {
    let fill = format!("{ITEMS} INSERT INTO items VALUES (1, 'a', 5)");
    let expected = Program::new("", &[]).after(&fill).hash;
    let mut program = Program::new("PRAGMA journal_mode = WAL", &[]);
    assert_eq!(program.after(&fill).hash, expected);
    assert_eq!(program.query("SELECT stock FROM items").unwrap(), "[{stock: 5}]");
    assert_eq!(program.after("PRAGMA wal_checkpoint(TRUNCATE)").hash, expected);
}

#[test]
fn an_unfinished_transaction_is_rolled_back() {
    let spill = format!(
        "PRAGMA cache_size = 1; BEGIN; CREATE TABLE t (a);
         {ENDLESS} INSERT INTO t SELECT zeroblob(4000) FROM n LIMIT 100"
    );
    let filled = format!("{ITEMS} {ENDLESS} INSERT INTO items SELECT i, i, i FROM n LIMIT 5000");
    for (start, first) in [("", ""), (&*filled, "UPDATE items SET stock = 0;")] {
        let mut program = Program::new(start, &[]);
        let (before, files) = (program.after(""), program.files());
        let spill = spill.replace("BEGIN;", &format!("BEGIN; {first}"));
        assert_eq!(program.after(&spill).hash, before.hash);
        assert_ne!(program.files()[0], files[0]);
    }
}

#[test]
fn no_file_is_empty_and_a_bad_one_is_unreadable() {
    let mut program = Program::new(ITEMS, &[]);
    let whole = program.files()[0].take().unwrap();
    for bad in [&b"hello"[..], &[7; 5000], &whole[..4096]] {
        let files = [Some(bad.to_vec()), None, None];
        assert!(matches!(program.sqlite.read(image(&files)), Err(ReadError::Corrupt(_))));
        let answer = program.sqlite.query(image(&files), "SELECT * FROM items");
        assert!(matches!(answer, Err(QueryError::Failed(_))));
    }
    for empty in [Some(Vec::new()), None] {
        let content = program.sqlite.read(image(&[empty, None, None])).unwrap();
        assert_eq!(content.hash, Content::default().hash);
    }
}

#[test]
fn too_many_rows_are_refused() {
    let sql = format!("CREATE TABLE t AS {ENDLESS} SELECT i FROM n LIMIT {MOST_ROWS} + 1");
    let mut program = Program::new(&sql, &[]);
    let content = program.sqlite.read(image(&program.files()));
    assert!(matches!(content, Err(ReadError::Failed(why)) if why.contains("limit")));
    let answer = program.query("SELECT * FROM t");
    assert!(matches!(answer, Err(QueryError::Failed(why)) if why.contains("limit")));
}

#[test]
fn a_query_gives_what_json_holds() {
    let mut program = Program::new(ITEMS, &[]);
    assert_eq!(
        program.query("SELECT 1 z, 0.5 y, 'a' x, NULL w, x'0aff' v, 1e999 u;").unwrap(),
        r#"[{z: 1, y: 0.5, x: "a", w: null, v: "0aff", u: "Infinity"}]"#
    );
    assert_eq!(program.query("PRAGMA user_version").unwrap(), "[{user_version: 0}]");
    assert_eq!(
        program.query("SELECT count(*) n FROM pragma_table_info('items')").unwrap(),
        "[{n: 3}]"
    );
    for sql in ["SELECT * FROM nope", "SELECT nope FROM items"] {
        assert!(matches!(program.query(sql), Err(QueryError::Missing(_))), "{sql}");
    }
    assert!(matches!(program.query("SELEC 1"), Err(QueryError::Failed(_))));
    let twice = program.query("SELECT 1 AS id, 2 AS id");
    assert!(matches!(twice, Err(QueryError::Failed(why)) if why.contains("named `id`")));
}

#[test]
fn a_query_has_the_maths_functions() {
    let sql = "SELECT sqrt('6.25') a, ceil(7) b, ln(0) c, sqrt(-1) d, mod(7.5, 2) e, cos('x') f";
    let expected = "[{a: 2.5, b: 7, c: null, d: null, e: 1.5, f: null}]";
    assert_eq!(Program::new("", &[]).query(sql).unwrap(), expected);
}

#[test]
fn an_integer_is_never_rounded() {
    let mut program = Program::new("", &[]);
    assert_eq!(program.query("SELECT (1 << 53) - 1 n").unwrap(), "[{n: 9007199254740991}]");
    let answer = program.query("SELECT 1 n, -(1 << 53) - 1 id");
    assert!(matches!(answer, Err(QueryError::Failed(why)) if why.contains("`id` has an integer")));
}

#[test]
fn double_quotes_make_text_only_in_the_programs_views() {
    let mut program = Program::new(&format!(r#"{ITEMS} CREATE VIEW v AS SELECT "old" a"#), &[]);
    assert_eq!(program.query(r#"SELECT "a" FROM v"#).unwrap(), r#"[{a: "old"}]"#);
    let answer = program.query(r#"SELECT id FROM items WHERE "stok" < 0"#);
    assert!(matches!(answer, Err(QueryError::Missing(why)) if why.contains("stok")));
}

#[test]
fn a_pragma_tells_of_the_file_and_never_of_our_copy() {
    let mut program = Program::new(ITEMS, &[]);
    assert_eq!(program.query("PRAGMA journal_mode").unwrap(), r#"[{journal_mode: "delete"}]"#);
    program.after("PRAGMA journal_mode = WAL");
    assert_eq!(program.query("pragma journal_mode;").unwrap(), r#"[{journal_mode: "wal"}]"#);
    for sql in
        ["PRAGMA foreign_keys", "SELECT * FROM pragma_journal_mode", "PRAGMA page_size = 512"]
    {
        let answer = program.query(sql);
        assert!(
            matches!(answer, Err(QueryError::Failed(why)) if why.contains("a pragma")),
            "{sql}"
        );
    }
}

#[test]
fn a_query_may_only_read() {
    let mut program = Program::new(ITEMS, &[]);
    let other = program.folder.path().join("other");
    for sql in [
        "INSERT INTO items DEFAULT VALUES RETURNING id",
        "CREATE TEMP TABLE t (a)",
        &format!("ATTACH '{}' AS other", other.display()),
        &format!("VACUUM INTO '{}'", other.display()),
        "SELECT 1; SELECT 2",
        "BEGIN",
        "",
    ] {
        assert_eq!(program.query(sql), Err(QueryError::not_a_query()), "{sql}");
    }
    assert!(!other.exists());
}

#[test]
fn an_endless_query_is_stopped() {
    let answer = Program::new("", &[]).query(&format!("{ENDLESS} SELECT count(*) FROM n"));
    assert_eq!(answer, Err(QueryError::Failed(too_slow())));
}

#[test]
fn a_super_journal_is_not_looked_for() {
    let mut program = Program::new(ITEMS, &[]);
    let before =
        program.after(&format!("{ENDLESS} INSERT INTO items SELECT i, i, i FROM n LIMIT 9000"));
    program.after("PRAGMA cache_size = 1; BEGIN; UPDATE items SET stock = 0");
    // Had SQLite looked and found none, it would have kept the half-written pages.
    let name = program.folder.path().join("db-mj012345900").display().to_string();
    let [length, sum] =
        [name.len() as u32, name.bytes().map(u32::from).sum()].map(u32::to_be_bytes);
    let ending = [&[0; 4], name.as_bytes(), &length, &sum, &image::JOURNAL_MAGIC].concat();
    let mut files = program.files();
    files[2].as_mut().unwrap().extend(ending);
    assert_eq!(program.sqlite.read(image(&files)).unwrap().hash, before.hash);
}
