//! Only after a reopen: a store's checkpoint drops deletions, so a key that was written before
//! one checkpoint and deleted before a later one comes back from the disk.

use crate::subject::subject;
use std::collections::BTreeMap;

const RECORDS_A_CHECKPOINT: usize = 16;

#[derive(Default)]
struct Store {
    memory: BTreeMap<u16, u8>,
    snapshot: BTreeMap<u16, u8>,
    log: Vec<(u16, Option<u8>)>,
}

fn apply(rows: &mut BTreeMap<u16, u8>, (key, value): (u16, Option<u8>)) -> Option<u8> {
    match value {
        Some(value) => rows.insert(key, value),
        None => rows.remove(&key),
    }
}

impl Store {
    fn write(&mut self, key: u16, value: Option<u8>) {
        apply(&mut self.memory, (key, value));
        self.log.push((key, value));
        if self.log.len() == RECORDS_A_CHECKPOINT {
            // The fault: the snapshot should be replaced, not added to.
            self.snapshot.extend(&self.memory);
            self.log.clear();
        }
    }

    fn reopen(&mut self) {
        self.memory = self.snapshot.clone();
        for &record in &self.log {
            apply(&mut self.memory, record);
        }
    }
}

subject! {
    "journal";
    model: BTreeMap<u16, u8>;
    real: Store = Store::default();

    op put(key: u16, value: u8) { model.insert(key, value); } == { real.write(key, Some(value)) }
    op delete(key: u16) { model.remove(&key); } == { real.write(key, None) }
    op get(key: u16) { model.get(&key) } == { real.memory.get(&key) }
    op first() { model.first_key_value() } == { real.memory.first_key_value() }
    op reopen() {} == { real.reopen() }

    measure len: usize { real.memory.len() }
    witness {
        put(0, 0) for _ in 0..RECORDS_A_CHECKPOINT;
        delete(0) for _ in 0..RECORDS_A_CHECKPOINT;
        reopen(); get(0);
    }
}
