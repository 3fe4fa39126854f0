//! A database by content: schema, rows, rowids and counters.

use super::table::Table;
use statewise_engine::Value;
use std::collections::BTreeMap;
use std::hash::Hash;
use std::rc::Rc;
use xxhash_rust::xxh3::Xxh3;

/// All rows, and then slots that the tables take in turn, in the order of their names.
pub const MEASURES: usize = 8;

/// Definitions, under names such as `table items`.
pub type Schema = BTreeMap<String, String>;

/// Page layout, logs, the physical order of rows and the database's name make no difference.
#[derive(Default)]
pub struct Content {
    pub hash: u128,
    /// The same without the ignored columns.
    pub fingerprint: u64,
    pub measures: [i64; MEASURES],
    pub(super) schema: Rc<Schema>,
    /// Those that are not 0.
    pub(super) counters: BTreeMap<String, i128>,
    pub(super) tables: BTreeMap<String, Rc<Table>>,
    bytes: usize,
}

fn hash_of(part: impl Hash) -> u128 {
    let mut hasher = Xxh3::new();
    part.hash(&mut hasher);
    hasher.digest128()
}

impl Content {
    /// Starts with no rows. `earlier`, here and below, is the content that was read last.
    pub(super) fn new(schema: &Rc<Schema>, earlier: &Content) -> Content {
        let mut content = Content { bytes: size_of::<Content>(), ..Content::default() };
        let hash = if schema.is_empty() { 0 } else { hash_of(schema) };
        content.mix(hash, hash);
        if *schema == earlier.schema {
            content.schema = earlier.schema.clone();
        } else {
            content.schema = schema.clone();
            content.bytes += schema.iter().map(|(name, sql)| name.len() + sql.len()).sum::<usize>();
        }
        content
    }

    fn mix(&mut self, all: u128, shown: u128) {
        self.hash = self.hash.wrapping_add(all);
        self.fingerprint = self.fingerprint.wrapping_add(shown as u64);
    }

    /// Adds something that counts for the hash alone.
    pub(super) fn add_hidden(&mut self, part: impl Hash) {
        self.mix(hash_of(part), 0);
    }

    pub(super) fn add_counter(&mut self, name: &str, value: i128, ignored: bool) {
        if value != 0 && ignored {
            self.add_hidden((name, value));
        } else if value != 0 {
            let hash = hash_of((name, value));
            self.mix(hash, hash);
            self.bytes += size_of::<(String, i128)>() + name.len();
            self.counters.insert(name.into(), value);
        }
    }

    /// Tables must come in the order of their names.
    pub(super) fn add_table(&mut self, name: &str, table: Rc<Table>, earlier: &Content) {
        if !table.rows.is_empty() {
            self.mix(hash_of((name, table.hash)), hash_of((name, table.fingerprint)));
        }
        for slot in [0, 1 + self.tables.len() % (MEASURES - 1)] {
            self.measures[slot] += table.rows.len() as i64;
        }
        let shared = earlier.tables.get(name).is_some_and(|earlier| Rc::ptr_eq(earlier, &table));
        self.bytes += size_of::<(String, Rc<Table>)>() + name.len();
        self.bytes += if shared { 0 } else { table.bytes };
        self.tables.insert(name.into(), table);
    }

    /// `{schema, counters, tables}` without ignored columns, in a stable order.
    pub fn to_value(&self) -> Value {
        let schema = self.schema.iter().map(|(name, sql)| Value::Text(format!("{name}: {sql}")));
        let counters = self.counters.iter().map(|(name, value)| (name.clone(), Value::Int(*value)));
        let tables = self.tables.iter().map(|(name, table)| {
            let rows = table.rows.iter().map(|row| table.shape.object(row));
            (name.clone(), Value::List(rows.collect()))
        });
        Value::Map(vec![
            ("schema".into(), Value::List(schema.collect())),
            ("counters".into(), Value::Map(counters.collect())),
            ("tables".into(), Value::Map(tables.collect())),
        ])
    }

    /// Whether it has no schema, as at reset.
    pub fn is_empty(&self) -> bool {
        self.schema.is_empty() && self.counters.is_empty()
    }

    /// Roughly the memory that it holds beyond what it shares with the content read before it.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
