//! A store on disk, with an operation that closes it and opens it again.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// Keeps a log of changes. With `FAULTY`, it goes on writing to the old log after compacting it.
struct Store<const FAULTY: bool> {
    path: PathBuf,
    log: File,
    rows: BTreeMap<u32, u32>,
}

impl<const FAULTY: bool> Store<FAULTY> {
    fn open(path: &Path) -> io::Result<Self> {
        let log = File::options().create(true).append(true).open(path)?;
        let mut rows = BTreeMap::new();
        for line in fs::read_to_string(path)?.lines() {
            match line.split(' ').map(str::parse).collect::<Result<Vec<_>, _>>().as_deref() {
                Ok(&[key, value]) => rows.insert(key, value),
                Ok(&[key]) => rows.remove(&key),
                _ => return Err(io::Error::other(format!("bad line: {line}"))),
            };
        }
        Ok(Store { path: path.to_owned(), log, rows })
    }

    fn put(&mut self, key: u32, value: u32) -> io::Result<()> {
        self.rows.insert(key, value);
        self.log.write_all(format!("{key} {value}\n").as_bytes())
    }

    fn delete(&mut self, key: u32) -> io::Result<()> {
        self.rows.remove(&key);
        self.log.write_all(format!("{key}\n").as_bytes())
    }

    fn compact(&mut self) -> io::Result<()> {
        let fresh = self.path.with_extension("new");
        fs::write(
            &fresh,
            self.rows.iter().map(|(key, value)| format!("{key} {value}\n")).collect::<String>(),
        )?;
        fs::rename(fresh, &self.path)?;
        if !FAULTY {
            *self = Store::open(&self.path)?;
        }
        Ok(())
    }
}

pub struct Disk<const FAULTY: bool> {
    store: Store<FAULTY>,
    model: BTreeMap<u32, u32>,
    folder: TempDir,
}

#[statewise::machine]
impl<const FAULTY: bool> Disk<FAULTY> {
    /// Each sequence gets an empty folder.
    #[init]
    fn new() -> io::Result<Self> {
        let folder = TempDir::new()?;
        Ok(Disk { store: Store::open(&folder.path().join("log"))?, model: BTreeMap::new(), folder })
    }

    #[op(weight = 3)]
    fn put(&mut self, key: u32, value: u32) -> io::Result<()> {
        self.model.insert(key, value);
        self.store.put(key, value)
    }

    #[op]
    fn delete(&mut self, #[from(self.model.keys())] key: u32) -> io::Result<()> {
        self.model.remove(&key);
        self.store.delete(key)
    }

    #[op]
    fn compact(&mut self) -> io::Result<()> {
        self.store.compact()
    }

    #[op]
    fn reopen(&mut self) -> io::Result<()> {
        self.store = Store::open(&self.folder.path().join("log"))?;
        assert_eq!(self.store.rows, self.model);
        Ok(())
    }

    #[measure]
    fn rows(&self) -> usize {
        self.model.len()
    }
}

#[test]
fn the_store_keeps_its_rows() {
    statewise::Check::<Disk<false>>::new().steps(3_000).assert();
}

#[test]
fn the_faulty_store_loses_what_is_written_after_compacting() {
    let outcome = statewise::Check::<Disk<true>>::new().seed(1).run();
    let steps: Vec<_> =
        outcome.failure().unwrap().steps().iter().map(ToString::to_string).collect();
    assert_eq!(steps, ["compact", "put(key: 0, value: 0)", "reopen"]);
}
