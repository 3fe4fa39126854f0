//! Reads a whole SQLite database.

use super::{Failure, cell, limit_time};
use crate::database::content::Schema;
use crate::database::table::{Shape, Table, TableBuilder};
use crate::database::{Columns, Content, quoted, within_row_limit};
use rusqlite::Connection;
use std::collections::BTreeMap;
use std::rc::Rc;

const ROWID_NAMES: [&str; 3] = ["rowid", "_rowid_", "oid"];

/// Names with this start are SQLite's own: statistics, implied indexes and counters.
const NOT_INTERNAL: &str = r"name NOT LIKE 'sqlite\_%' ESCAPE '\'";

struct Listed {
    name: String,
    /// `table`, `virtual`, or `shadow` for the storage of a virtual table.
    kind: String,
    has_rowid: bool,
}

struct Reader<'a> {
    connection: &'a Connection,
    ignored: &'a Columns,
    earlier: &'a Content,
    rows: usize,
}

pub fn content(
    mut connection: Connection,
    ignored: &Columns,
    earlier: &Content,
) -> Result<Content, Failure> {
    limit_time(&mut connection)?;
    Reader { connection: &connection, ignored, earlier, rows: 0 }.content()
}

impl Reader<'_> {
    fn content(&mut self) -> Result<Content, Failure> {
        // A table may be ordered by a collation of the program's, and any will do for a scan.
        self.connection.collation_needed(|connection, name| {
            connection.create_collation(name, |a: &str, b: &str| a.cmp(b))
        })?;
        let mut content = Content::new(&Rc::new(self.schema()?), self.earlier);
        let (listed, mut tables) = (self.list()?, BTreeMap::new());
        for table in &listed {
            // A virtual table comes before its storage, whose name is longer.
            if table.kind == "virtual" {
                // One without storage shows other data. One that we cannot open is known by its
                // storage.
                let stores = |other: &Listed| other.owner() == Some(&table.name);
                if let Some(Ok(rows)) = listed.iter().any(stores).then(|| self.table(table)) {
                    tables.insert(&*table.name, rows);
                }
            } else if table.owner().is_some_and(|owner| tables.contains_key(owner)) {
                content.add_hidden((&table.name, self.table(table)?.hash));
            } else {
                tables.insert(&*table.name, self.table(table)?);
            }
        }
        self.add_counters(&mut content, &tables)?;
        tables.into_iter().for_each(|(name, table)| content.add_table(name, table, self.earlier));
        Ok(content)
    }

    fn select<T, All: FromIterator<T>>(
        &self,
        sql: &str,
        convert: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<All> {
        self.connection.prepare(sql)?.query_map([], convert)?.collect()
    }

    fn schema(&self) -> rusqlite::Result<Schema> {
        let sql =
            format!("SELECT type || ' ' || name, sql FROM sqlite_schema WHERE {NOT_INTERNAL}");
        self.select(&sql, |row| Ok((text(row, 0)?, text(row, 1)?)))
    }

    fn list(&self) -> rusqlite::Result<Vec<Listed>> {
        let sql = format!(
            "SELECT name, type, NOT wr FROM pragma_table_list
             WHERE type <> 'view' AND {NOT_INTERNAL} ORDER BY name"
        );
        self.select(&sql, |row| {
            Ok(Listed { name: row.get(0)?, kind: row.get(1)?, has_rowid: row.get(2)? })
        })
    }

    /// Each with whether it is part of the key. The rowid is among them, under a name that is free.
    fn columns(&self, table: &Listed) -> rusqlite::Result<Vec<(String, bool)>> {
        let name = quoted(&table.name);
        let all: Vec<(String, bool, u8)> = self
            .select(&format!("PRAGMA table_xinfo({name})"), |row| {
                Ok((row.get("name")?, row.get("pk")?, row.get("hidden")?))
            })?;
        let origins: Vec<String> =
            self.select(&format!("PRAGMA index_list({name})"), |row| row.get("origin"))?;
        // A primary key that needs no index is the rowid itself.
        let key_is_rowid = all.iter().any(|(_, key, _)| *key) && !origins.contains(&"pk".into());
        let is_free = |name: &&str| !all.iter().any(|(taken, ..)| taken.eq_ignore_ascii_case(name));
        let rowid = ROWID_NAMES.into_iter().find(is_free);
        let rowid = rowid.filter(|_| table.has_rowid && !key_is_rowid);
        // Where the rowid is ignored, the declared key matches rows in its place.
        let by_rowid = rowid.is_some_and(|rowid| !self.ignored.contains(&table.name, rowid));
        // 1 is a virtual table's parameter. 2 is computed when read, perhaps by the program's code.
        let stored = all.into_iter().filter(|(.., hidden)| !matches!(hidden, 1 | 2));
        let stored = stored.map(|(name, key, _)| (name, key && !by_rowid));
        Ok(rowid.map(|rowid| (rowid.into(), by_rowid)).into_iter().chain(stored).collect())
    }

    fn table(&mut self, table: &Listed) -> Result<Rc<Table>, Failure> {
        let columns = self.columns(table)?;
        let shape = Rc::new(Shape::new(&table.name, &columns, self.ignored));
        let mut builder = TableBuilder::new(shape, self.earlier.tables.get(&table.name));
        let names: Vec<_> = columns.iter().map(|(name, _)| quoted(name)).collect();
        // A covering index could be stale, or need a function of the program's.
        let sql = format!("SELECT {} FROM {} NOT INDEXED", names.join(", "), quoted(&table.name));
        let mut statement = self.connection.prepare(&sql)?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            self.rows += 1;
            within_row_limit(self.rows)?;
            builder.push(|index| row.get_ref_unwrap(index));
        }
        Ok(builder.finish())
    }

    fn add_counters(
        &self,
        content: &mut Content,
        tables: &BTreeMap<&str, Rc<Table>>,
    ) -> rusqlite::Result<()> {
        for name in ["user_version", "application_id"] {
            let value: i64 = self.connection.pragma_query_value(None, name, |row| row.get(0))?;
            content.add_counter(name, value.into(), false);
        }
        if self.connection.table_exists(None, "sqlite_sequence")? {
            let counters: Vec<(String, i64)> = self.select(
                "SELECT ifnull(name, '') || '', CAST(ifnull(seq, 0) AS INTEGER) FROM sqlite_sequence",
                |row| Ok((text(row, 0)?, row.get(1)?)),
            )?;
            for (table, value) in counters {
                // The column that it counts for is the key, which is empty only if ignored.
                let ignored = tables.get(&*table).is_some_and(|table| table.shape.key.is_empty());
                content.add_counter(&format!("sequence {table}"), value.into(), ignored);
            }
        }
        Ok(())
    }
}

impl Listed {
    /// The virtual table whose storage this is.
    fn owner(&self) -> Option<&str> {
        self.name.rsplit_once('_').filter(|_| self.kind == "shadow").map(|(owner, _)| owner)
    }
}

fn text(row: &rusqlite::Row, index: usize) -> rusqlite::Result<String> {
    Ok(cell::text(row.get_ref(index)?.as_bytes().unwrap_or_default()))
}
