//! Opens a private, read-only copy of a database's files.

use super::Failure;
use crate::scratch::Scratch;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, MAIN_DB};
use std::fs;
use std::io::{self, ErrorKind, Read};
use std::ops::Range;

pub const JOURNAL_MAGIC: [u8; 8] = [0xd9, 0xd5, 0x05, 0xf9, 0x20, 0xa1, 0x63, 0xd7];

/// Where the file's header says which kind of journal it has.
const MODE_BYTES: Range<usize> = 18..20;
const ROLLBACK_MODE: [u8; 2] = [1, 1];
const WAL_MODE: [u8; 2] = [2, 2];

/// The database file and its `-wal` and `-journal` files, each with a hash of its bytes.
#[derive(Clone, Copy, Default)]
pub struct Image<'a> {
    pub main: Option<(&'a [u8], u128)>,
    pub wal: Option<(&'a [u8], u128)>,
    pub journal: Option<(&'a [u8], u128)>,
}

pub type Identity = [Option<u128>; 3];

impl Image<'_> {
    pub(super) fn identity(&self) -> Identity {
        [self.main, self.wal, self.journal].map(|file| file.map(|(_, hash)| hash))
    }

    pub(super) fn is_in_wal_mode(&self) -> bool {
        self.main.is_some_and(|(bytes, _)| bytes.get(MODE_BYTES) == Some(&WAL_MODE))
    }
}

pub struct Opener {
    scratch: Scratch,
    /// The last database that needed the disk, as one file.
    recovered: Option<(Identity, Vec<u8>)>,
}

impl Opener {
    pub fn new() -> io::Result<Opener> {
        Ok(Opener { scratch: Scratch::new()?, recovered: None })
    }

    pub fn open(&mut self, image: &Image) -> Result<Connection, Failure> {
        let [main, wal, journal] = [image.main, image.wal, image.journal]
            .map(|file| file.map_or(&[][..], |(bytes, _)| bytes));
        if main.is_empty() || (wal.is_empty() && !journal.starts_with(&JOURNAL_MAGIC)) {
            return in_memory(main);
        }
        let whole = match self.recovered.take() {
            Some((identity, whole)) if identity == image.identity() => whole,
            _ => self.recover(main, wal, journal)?,
        };
        in_memory(&self.recovered.insert((image.identity(), whole)).1)
    }

    /// Lets SQLite apply the log or roll back the journal, which it does only for real files.
    fn recover(&self, main: &[u8], wal: &[u8], journal: &[u8]) -> Result<Vec<u8>, Failure> {
        // This ending marks the path of a super-journal, which would lead to the program's files.
        let journal = journal.strip_suffix(&JOURNAL_MAGIC).unwrap_or(journal);
        for (name, bytes) in [("db", main), ("db-wal", wal), ("db-journal", journal)] {
            let path = self.scratch.path().join(name);
            // Some file systems flush a file that is written over, and spare a new one.
            match fs::remove_file(&path) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
                _ if bytes.is_empty() => {}
                _ => fs::write(path, bytes)?,
            }
        }
        let mut connection = Connection::open(self.scratch.path().join("db"))?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        // An exclusive lock spares the `-shm` file.
        connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF")?;
        if connection.pragma_query_value(None, "page_count", |row| row.get::<_, i64>(0))? == 0 {
            return Ok(Vec::new());
        }
        Ok(connection.serialize(MAIN_DB)?.to_vec())
    }
}

fn in_memory(file: &[u8]) -> Result<Connection, Failure> {
    let mut connection = Connection::open_in_memory()?;
    if !file.is_empty() {
        let (header, rest) = file.split_at(file.len().min(MODE_BYTES.end));
        let mut header = header.to_vec();
        // A database in memory cannot be in WAL mode.
        if header.get(MODE_BYTES) == Some(&WAL_MODE) {
            header[MODE_BYTES].copy_from_slice(&ROLLBACK_MODE);
        }
        connection.deserialize_read_exact(MAIN_DB, header.chain(rest), file.len(), true)?;
    }
    Ok(connection)
}
