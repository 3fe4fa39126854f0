//! redb 4.0.0: a commit panics after deleting a table just written. Fixed in 4.1.0.

use crate::subject::subject;
use redb4::backends::InMemoryBackend;
use redb4::{Database, ReadableTable, Table, TableDefinition, WriteTransaction};
use std::collections::BTreeMap;

const TABLES: [TableDefinition<u64, u64>; 2] =
    [TableDefinition::new("a"), TableDefinition::new("b")];

type Rows = BTreeMap<u64, u64>;

#[derive(Clone, Debug, Default)]
struct Tables {
    committed: BTreeMap<usize, Rows>,
    pending: BTreeMap<usize, Rows>,
}

impl Tables {
    fn open(&mut self, table: usize) -> &mut Rows {
        self.pending.entry(table).or_default()
    }
}

struct Session {
    // First, so that it is dropped before its database.
    transaction: Option<WriteTransaction>,
    database: Database,
}

impl Session {
    fn new() -> Self {
        let database = Database::builder().create_with_backend(InMemoryBackend::new()).unwrap();
        Self { transaction: None, database }
    }

    fn transaction(&mut self) -> &WriteTransaction {
        self.transaction.get_or_insert_with(|| self.database.begin_write().unwrap())
    }

    fn open(&mut self, table: usize) -> Table<'_, u64, u64> {
        self.transaction().open_table(TABLES[table]).unwrap()
    }
}

subject! {
    "redb-commit";
    model: Tables;
    real: Session = Session::new();

    op insert(table: usize in (0..TABLES.len()), key: u64, value: u64)
        { model.open(table).insert(key, value) }
        == { real.open(table).insert(key, value).unwrap().map(|old| old.value()) }
    op remove(table: usize in (0..TABLES.len()), key: u64)
        { model.open(table).remove(&key) }
        == { real.open(table).remove(key).unwrap().map(|old| old.value()) }
    op get(table: usize in (0..TABLES.len()), key: u64)
        { model.open(table).get(&key).copied() }
        == { real.open(table).get(key).unwrap().map(|row| row.value()) }
    op delete_table(table: usize in (0..TABLES.len()))
        { model.pending.remove(&table).is_some() }
        == { real.transaction().delete_table(TABLES[table]).unwrap() }
    op commit()
        { model.committed = model.pending.clone() }
        == { real.transaction.take().map_or(Ok(()), WriteTransaction::commit).unwrap() }
    op abort()
        { model.pending = model.committed.clone() }
        == { real.transaction.take().map_or(Ok(()), WriteTransaction::abort).unwrap() }

    measure len: usize { model.pending.values().map(Rows::len).sum() }
    witness { insert(0, 0, 0); delete_table(0); commit(); }
}
