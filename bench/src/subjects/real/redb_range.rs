//! redb 2.6.2: a range with start > end returns rows once the table has two pages.
//! Fixed in 2.6.3.

use crate::subject::subject;
use redb2::backends::InMemoryBackend;
use redb2::{
    AccessGuard, Database, ReadableTable, ReadableTableMetadata, Table, TableDefinition,
    WriteTransaction,
};
use std::{cell::Cell, collections::BTreeMap};

thread_local! {
    /// Creating a database costs as much as hundreds of steps, so sequences share one.
    static SPARE: Cell<Option<Database>> = const { Cell::new(None) };
}

/// One sequence is one transaction, which is rolled back at the end.
struct Sandbox {
    transaction: WriteTransaction,
    _database: Loan,
}

struct Loan(Option<Database>);

impl Drop for Loan {
    fn drop(&mut self) {
        // redb does not roll back during a panic.
        if !std::thread::panicking() {
            SPARE.set(self.0.take());
        }
    }
}

impl Sandbox {
    fn new() -> Self {
        let create = || Database::builder().create_with_backend(InMemoryBackend::new()).unwrap();
        let database = SPARE.take().unwrap_or_else(create);
        Self { transaction: database.begin_write().unwrap(), _database: Loan(Some(database)) }
    }

    fn table(&self) -> Table<'_, u64, u64> {
        self.transaction.open_table(TableDefinition::new("rows")).unwrap()
    }
}

fn row((key, value): (AccessGuard<u64>, AccessGuard<u64>)) -> (u64, u64) {
    (key.value(), value.value())
}

subject! {
    "redb-range";
    model: BTreeMap<u64, u64>;
    real: Sandbox = Sandbox::new();

    op insert(key: u64, value: u64)
        { model.insert(key, value) }
        == { real.table().insert(key, value).unwrap().map(|old| old.value()) }
    op remove(key: u64)
        { model.remove(&key) } == { real.table().remove(key).unwrap().map(|old| old.value()) }
    op get(key: u64)
        { model.get(&key).copied() } == { real.table().get(key).unwrap().map(|row| row.value()) }
    op range(start: u64, end: u64)
        { Vec::from_iter(model.range(start..end.max(start)).map(|(&key, &value)| (key, value))) }
        == { Vec::from_iter(real.table().range(start..end).unwrap().map(|r| row(r.unwrap()))) }
    op first()
        { model.first_key_value().map(|(&key, &value)| (key, value)) }
        == { real.table().first().unwrap().map(row) }
    op len() { model.len() as u64 } == { real.table().len().unwrap() }

    measure rows: usize { model.len() }
    witness { insert(key, 0) for key in 0..256; range(255, 1); }
}
