//! A snapshot of a folder: its files with their content, modes and times.

use super::memory::{Charge, Meter};
use globset::GlobSet;
use rustix::fs::Timespec;
use std::hash::Hash;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

/// Larger files are not looked into for measures.
const LARGEST_MEASURED: usize = 256 << 10;

/// Files, bytes, items (JSON values or lines), and the sum of the numbers in them.
pub type Measures = [i64; 4];

pub struct Blob {
    pub bytes: Vec<u8>,
    pub hash: u128,
    measures: Measures,
    _charge: Charge,
}

#[derive(Clone)]
pub enum Content {
    Folder,
    File(Rc<Blob>),
    Link(PathBuf),
    /// A socket, a FIFO, or something that we may not read.
    Opaque,
}

pub struct Entry {
    /// Relative to the folder, whose own path is empty.
    pub path: PathBuf,
    pub content: Content,
    pub mode: u32,
    pub modified: Timespec,
}

/// The files that do not count as such.
pub struct Filter {
    pub ignored: GlobSet,
    /// A SQLite database, which counts by its content.
    pub database: Option<PathBuf>,
}

impl Filter {
    /// What `path` has after the name of the database, if it is one of its files.
    fn database_suffix<'a>(&self, path: &'a Path) -> Option<&'a str> {
        let suffix = path.to_str()?.strip_prefix(self.database.as_ref()?.to_str()?)?;
        ["", "-wal", "-shm", "-journal"].contains(&suffix).then_some(suffix)
    }

    pub fn shows(&self, path: &Path) -> bool {
        !self.ignored.is_match(path) && self.database_suffix(path).is_none()
    }
}

pub struct Tree {
    /// In the order of their paths, so that a folder comes before what is in it.
    pub entries: Vec<Rc<Entry>>,
    /// The hash of all names, modes and contents, apart from the bytes of a database.
    pub hash: u128,
    /// The same without the ignored files.
    pub fingerprint: u64,
    /// Whether writing the entries out again would give the same folder.
    pub restorable: bool,
    pub measures: Measures,
    /// The size of all files, whether they count or not.
    pub bytes: usize,
    _charge: Charge,
}

/// `path` without `.` and `..`, if it is relative and stays inside.
pub fn inside(path: &Path) -> Option<PathBuf> {
    let mut clean = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => clean.push(name),
            Component::CurDir => {}
            Component::ParentDir if clean.pop() => {}
            _ => return None,
        }
    }
    Some(clean)
}

fn measure(bytes: &[u8]) -> Measures {
    let text = (bytes.len() <= LARGEST_MEASURED)
        .then(|| str::from_utf8(bytes).ok())
        .flatten()
        .unwrap_or_default();
    let json = statewise_engine::Value::from_json(text).map(|json| json.nested_count());
    let number = |word: &str| if word == "true" { Some(1) } else { word.parse::<u32>().ok() };
    let sum = text.split(|c: char| !c.is_alphanumeric()).filter_map(number).map(i64::from).sum();
    [1, bytes.len() as i64, json.unwrap_or_else(|_| text.lines().count()) as i64, sum]
}

impl Blob {
    pub fn hash_of(bytes: &[u8]) -> u128 {
        xxh3_128(bytes)
    }

    pub fn new(bytes: Vec<u8>, hash: u128, meter: &Meter) -> Blob {
        Blob {
            measures: measure(&bytes),
            _charge: meter.charge(bytes.len() + size_of::<Blob>()),
            bytes,
            hash,
        }
    }
}

impl Entry {
    /// All that makes two entries the same state. Times do not.
    pub fn identity(&self) -> (&Path, u32, u128, Option<&Path>) {
        match &self.content {
            Content::File(blob) => (&self.path, self.mode, blob.hash, None),
            Content::Link(target) => (&self.path, self.mode, 0, Some(target)),
            Content::Folder | Content::Opaque => (&self.path, self.mode, 0, None),
        }
    }
}

impl Tree {
    /// `shares_inodes` says that two of the files are hard links to one.
    pub fn new(
        mut entries: Vec<Rc<Entry>>,
        shares_inodes: bool,
        filter: &Filter,
        meter: &Meter,
    ) -> Tree {
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        let (mut all, mut visible, mut measures) = (Xxh3::new(), Xxh3::new(), Measures::default());
        for entry in &entries {
            match filter.database_suffix(&entry.path) {
                None => entry.identity().hash(&mut all),
                Some("") => (&entry.path, entry.mode).hash(&mut all),
                Some(_) => {}
            }
            if filter.shows(&entry.path) {
                entry.identity().hash(&mut visible);
                let own = if let Content::File(blob) = &entry.content {
                    blob.measures
                } else {
                    [1, 0, 0, 0]
                };
                measures.iter_mut().zip(own).for_each(|(total, own)| *total += own);
            }
        }
        let restorable =
            !shares_inodes && !entries.iter().any(|entry| matches!(entry.content, Content::Opaque));
        let own_bytes = |entry: &Rc<Entry>| {
            size_of::<usize>()
                + if Rc::strong_count(entry) > 2 {
                    0
                } else {
                    size_of::<Entry>() + entry.path.as_os_str().len()
                }
        };
        let _charge =
            meter.charge(size_of::<Tree>() + entries.iter().map(own_bytes).sum::<usize>());
        let size = |entry: &Rc<Entry>| {
            if let Content::File(blob) = &entry.content { blob.bytes.len() } else { 0 }
        };
        Tree {
            bytes: entries.iter().map(size).sum(),
            entries,
            hash: all.digest128(),
            fingerprint: visible.digest(),
            restorable,
            measures,
            _charge,
        }
    }

    pub fn get(&self, path: &Path) -> Option<&Rc<Entry>> {
        self.entries
            .binary_search_by(|entry| entry.path.as_path().cmp(path))
            .ok()
            .map(|index| &self.entries[index])
    }

    /// What was created, changed and deleted between this tree and `later`.
    pub fn changes(&self, later: &Tree, filter: &Filter) -> Vec<String> {
        let made = later.entries.iter().filter_map(|entry| match self.get(&entry.path) {
            None => Some(("created", entry)),
            Some(earlier) => (earlier.identity() != entry.identity()).then_some(("changed", entry)),
        });
        let deleted = self
            .entries
            .iter()
            .filter(|entry| later.get(&entry.path).is_none())
            .map(|entry| ("deleted", entry));
        let shown = made.chain(deleted).filter(|(_, entry)| filter.shows(&entry.path));
        shown
            .map(|(change, entry)| {
                format!(
                    "{change} {}",
                    if entry.path.file_name().is_some() { &entry.path } else { Path::new(".") }
                        .display()
                )
            })
            .collect()
    }
}
