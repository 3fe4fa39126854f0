//! What a PostgreSQL database is made of, and the SQL that reads it.

use super::cell::{as_json, results};
use crate::database::content::Schema;
use crate::database::table::Shape;
use crate::database::{Columns, quoted};
use postgres::{Client, SimpleQueryRow};
use std::rc::Rc;

/// Tells one version of a row from every other, by its place and the transaction that wrote it.
/// A copy of the database keeps both.
const ROW_STAMP: &str = "hashtidextended(ctid, xmin::text::int8)";

/// The catalogs behind `schema.sql`, each with an indexed column that tells the user's rows.
const CATALOGS: [(&str, &str); 15] = [
    ("pg_attrdef", "adrelid"),
    ("pg_attribute", "attrelid"),
    ("pg_class", "oid"),
    ("pg_constraint", "oid"),
    ("pg_enum", "oid"),
    ("pg_extension", "oid"),
    ("pg_index", "indexrelid"),
    ("pg_inherits", "inhrelid"),
    ("pg_namespace", "oid"),
    ("pg_policy", "oid"),
    ("pg_proc", "oid"),
    ("pg_rewrite", "oid"),
    ("pg_sequence", "seqrelid"),
    ("pg_trigger", "oid"),
    ("pg_type", "oid"),
];

/// A row for each stored column. Partitions are read through their parent, and heirs on their own.
const COLUMNS: &str = "
    SELECT c.oid::regclass::text COLLATE \"C\",
        format('%s%s.%I', CASE relkind WHEN 'r' THEN 'ONLY ' END, relnamespace::regnamespace, relname),
        attname, atttypid = 'bytea'::regtype,
        EXISTS (SELECT FROM pg_constraint
                WHERE conrelid = c.oid AND contype = 'p' AND attnum = ANY (conkey))
    FROM pg_class c
    LEFT JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
        AND attgenerated <> 'v'
    WHERE c.oid >= 16384 AND relkind IN ('r', 'p', 'm')
        AND relispopulated AND NOT relispartition AND relpersistence <> 't'
    ORDER BY 1, attnum";

/// A row for each sequence, with the column that owns it.
const SEQUENCES: &str = "
    SELECT c.oid::regclass, format('%s.%I', relnamespace::regnamespace, relname), seqincrement,
        attrelid::regclass, attname
    FROM pg_sequence JOIN pg_class c ON c.oid = seqrelid
    LEFT JOIN pg_depend ON classid = 'pg_class'::regclass AND objid = c.oid
        AND refclassid = classid AND deptype IN ('a', 'i')
    LEFT JOIN pg_attribute ON (attrelid, attnum) = (refobjid, refobjsubid)
    WHERE relpersistence <> 't'";

pub struct Layout {
    pub schema: Rc<Schema>,
    /// The layout holds as long as the catalogs have this stamp.
    pub stamp: String,
    pub tables: Vec<Source>,
    /// The name of each, and whether it is ignored along with its column.
    pub counters: Vec<(String, bool)>,
    /// Yields the server's snapshot; the stamps of the catalogs and of each table, unless the
    /// snapshot is still `$1`; and the counters, which change outside of transactions.
    pub probe: String,
}

pub struct Source {
    pub name: String,
    pub shape: Rc<Shape>,
    /// Yields each row's stamp, and then its cells.
    pub select: String,
}

/// The number of rows and the sum of their stamps.
fn stamp_of(rows: &str) -> String {
    format!("(SELECT count(*) || ' ' || coalesce(sum({ROW_STAMP}), 0) FROM {rows})")
}

/// What `stamp_of` yields for the rows that `Source::select` gave.
pub fn stamp_from(rows: &[SimpleQueryRow]) -> String {
    let sum: i128 = rows.iter().filter_map(|row| text(row, 0).parse::<i128>().ok()).sum();
    format!("{} {sum}", rows.len())
}

pub fn row_count(stamp: &str) -> usize {
    stamp.split(' ').next().and_then(|count| count.parse().ok()).unwrap_or_default()
}

fn text(row: &SimpleQueryRow, index: usize) -> &str {
    row.get(index).unwrap_or_default()
}

impl Layout {
    pub fn read(client: &mut Client, ignored: &Columns) -> Result<Layout, postgres::Error> {
        let catalogs = CATALOGS
            .map(|(name, oid)| format!("SELECT ctid, xmin FROM {name} WHERE {oid} >= 16384"));
        let catalogs = stamp_of(&format!("({}) AS catalogs", catalogs.join(" UNION ALL ")));
        let schema = include_str!("schema.sql");
        let sql = format!("SELECT {catalogs}; {schema}; {COLUMNS}; {SEQUENCES}");
        let mut results = results(client.simple_query(&sql)?);
        let [stamp, schema, columns, sequences] =
            [(); 4].map(|()| results.next().unwrap_or_default());

        let tables = columns.chunk_by(|a, b| a.get(0) == b.get(0));
        let stamps = tables.clone().map(|columns| stamp_of(text(&columns[0], 1)));
        let stamps: Vec<_> = [catalogs].into_iter().chain(stamps).collect();
        // A sequence that has given out nothing counts as one step before its start.
        let values = sequences.iter().map(|row| {
            let (name, step) = (text(row, 1), text(row, 2));
            format!("(SELECT last_value::numeric - (NOT is_called)::int * ({step}) FROM {name})")
        });
        let counters = sequences.iter().map(|row| {
            let hidden = row.get(4).is_some_and(|column| ignored.contains(text(row, 3), column));
            (format!("sequence {}", text(row, 0)), hidden)
        });
        let schema = schema.iter().map(|row| (text(row, 0).into(), text(row, 1).into()));
        Ok(Layout {
            schema: Rc::new(schema.collect()),
            stamp: stamp.iter().map(|row| text(row, 0)).collect(),
            tables: tables.map(|columns| Source::new(columns, ignored)).collect(),
            counters: counters.collect(),
            probe: format!(
                "SELECT now, CASE WHEN now <> $1 THEN ARRAY[{}] END, ARRAY[{}]::text[]
                 FROM CAST(pg_current_snapshot() AS text) AS now",
                stamps.join(", "),
                values.collect::<Vec<_>>().join(", ")
            ),
        })
    }
}

impl Source {
    fn new(rows: &[SimpleQueryRow], ignored: &Columns) -> Source {
        let (name, from) = (text(&rows[0], 0), text(&rows[0], 1));
        // A table may have no columns.
        let rows = rows.iter().filter(|row| row.get(2).is_some());
        let columns: Vec<_> =
            rows.clone().map(|row| (text(row, 2).into(), text(row, 4) == "t")).collect();
        let cells = rows.map(|row| as_json(&quoted(text(row, 2)), text(row, 3) == "t"));
        let cells: Vec<_> = [ROW_STAMP.into()].into_iter().chain(cells).collect();
        Source {
            name: name.into(),
            shape: Rc::new(Shape::new(name, &columns, ignored)),
            select: format!("SELECT {} FROM {from};", cells.join(", ")),
        }
    }
}
