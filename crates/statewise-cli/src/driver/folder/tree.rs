//! A snapshot of a folder: its files with their content, modes and times.

use crate::driver::memory::{Charge, Meter};
use globset::GlobSet;
use rustix::fs::Timespec;
use std::cell::Cell;
use std::cmp::Ordering;
use std::collections::HashSet;
use std::fs::Metadata;
use std::hash::Hash;
use std::ops::Range;
use std::os::unix::fs::MetadataExt;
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

/// Changes whenever a file does: inode, size and status time, which no program can set.
pub type Stamp = (u64, u64, i64, i64);

pub struct Entry {
    /// Relative to the folder, whose own path is empty.
    pub path: PathBuf,
    pub content: Content,
    pub mode: u32,
    pub modified: Timespec,
    /// Its inode, if that has other names too.
    pub shared_inode: Option<u64>,
    /// While the file on disk has this stamp, it need not be read again.
    pub stamp: Cell<Option<Stamp>>,
    totals: Totals,
}

/// Sums over entries, which a change to a few of them can bring up to date.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    /// Of all names, modes and contents, apart from the bytes of a database.
    pub hash: u128,
    /// The same without the ignored files.
    pub fingerprint: u64,
    pub measures: Measures,
    /// The size of all files, whether they count or not.
    pub bytes: usize,
    opaque: usize,
    hard_links: usize,
    /// The folders that their owner may not change.
    pub locked: usize,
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
    /// In the order of their paths, so that a folder comes just before what is in it.
    pub entries: Vec<Rc<Entry>>,
    pub totals: Totals,
    /// Whether writing the entries out again would give the same folder.
    pub restorable: bool,
    _charge: Charge,
}

/// A range of a tree's entries, and what takes their place.
pub type Edit = (Range<usize>, Vec<Rc<Entry>>);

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

pub fn modified(metadata: &Metadata) -> Timespec {
    Timespec { tv_sec: metadata.mtime(), tv_nsec: metadata.mtime_nsec() as _ }
}

impl Entry {
    pub fn new(path: PathBuf, content: Content, metadata: &Metadata, filter: &Filter) -> Entry {
        let shared_inode = (!metadata.is_dir() && metadata.nlink() > 1).then(|| metadata.ino());
        let mut entry = Entry {
            path,
            content,
            mode: metadata.mode(),
            modified: modified(metadata),
            shared_inode,
            stamp: Cell::new(None),
            totals: Totals::default(),
        };
        let mut hasher = Xxh3::new();
        let suffix = filter.database_suffix(&entry.path);
        if suffix.is_none() {
            entry.identity().hash(&mut hasher)
        } else {
            (&entry.path, entry.mode).hash(&mut hasher)
        }
        let (measures, bytes) = match &entry.content {
            Content::File(blob) => (blob.measures, blob.bytes.len()),
            _ => ([1, 0, 0, 0], 0),
        };
        let (hash, is_shown) = (hasher.digest128(), filter.shows(&entry.path));
        entry.totals = Totals {
            hash: if suffix.is_none_or(str::is_empty) { hash } else { 0 },
            fingerprint: if is_shown { hash as u64 } else { 0 },
            measures: if is_shown { measures } else { Measures::default() },
            bytes,
            opaque: matches!(entry.content, Content::Opaque).into(),
            hard_links: shared_inode.is_some().into(),
            locked: (metadata.is_dir() && entry.mode & 0o700 != 0o700).into(),
        };
        entry
    }

    /// All that makes two entries the same state. Times do not.
    fn identity(&self) -> (&Path, u32, u128, Option<&Path>) {
        match &self.content {
            Content::File(blob) => (&self.path, self.mode, blob.hash, None),
            Content::Link(target) => (&self.path, self.mode, 0, Some(target)),
            Content::Folder => (&self.path, self.mode, 0, None),
            Content::Opaque => (&self.path, self.mode, 1, None),
        }
    }

    pub fn is_copy_of(&self, other: &Entry) -> bool {
        self.identity() == other.identity() && self.modified == other.modified
    }
}

impl Totals {
    /// Adds `part` this many `times`, which is 1 or -1.
    fn add(&mut self, part: &Totals, times: i8) {
        let count = |total: &mut usize, part: usize| {
            *total = total.wrapping_add(part.wrapping_mul(times as usize))
        };
        self.hash = self.hash.wrapping_add(part.hash.wrapping_mul(times as u128));
        self.fingerprint =
            self.fingerprint.wrapping_add(part.fingerprint.wrapping_mul(times as u64));
        self.measures
            .iter_mut()
            .zip(part.measures)
            .for_each(|(total, part)| *total += part * i64::from(times));
        count(&mut self.bytes, part.bytes);
        count(&mut self.opaque, part.opaque);
        count(&mut self.hard_links, part.hard_links);
        count(&mut self.locked, part.locked);
    }
}

impl Tree {
    pub fn empty(meter: &Meter) -> Rc<Tree> {
        Rc::new(Tree {
            entries: Vec::new(),
            totals: Totals::default(),
            restorable: true,
            _charge: meter.charge(0),
        })
    }

    /// The `edits` are in order.
    pub fn edited(old: &Rc<Tree>, mut edits: Vec<Edit>, meter: &Meter) -> Rc<Tree> {
        edits.retain(|(range, new)| {
            !old.entries[range.clone()].iter().map(Rc::as_ptr).eq(new.iter().map(Rc::as_ptr))
        });
        if edits.is_empty() {
            return old.clone();
        }
        let (mut entries, mut totals, mut done, mut own_bytes) =
            (Vec::with_capacity(old.entries.len() + 1), old.totals, 0, size_of::<Tree>());
        for (range, new) in edits {
            entries.extend_from_slice(&old.entries[done..range.start]);
            done = range.end;
            old.entries[range].iter().for_each(|entry| totals.add(&entry.totals, -1));
            for entry in new {
                totals.add(&entry.totals, 1);
                own_bytes += if Rc::strong_count(&entry) == 1 {
                    size_of::<Entry>() + entry.path.as_os_str().len()
                } else {
                    0
                };
                entries.push(entry);
            }
        }
        entries.extend_from_slice(&old.entries[done..]);
        let mut inodes = HashSet::new();
        let shares_inodes = totals.hard_links > 1
            && !entries
                .iter()
                .filter_map(|entry| entry.shared_inode)
                .all(|inode| inodes.insert(inode));
        let _charge = meter.charge(own_bytes + size_of::<usize>() * entries.capacity());
        Rc::new(Tree { entries, totals, restorable: !shares_inodes && totals.opaque == 0, _charge })
    }

    pub fn has_hard_links(&self) -> bool {
        self.totals.hard_links > 0
    }

    /// Where `path` and all that is below it stand, or would.
    pub fn within(&self, path: &Path) -> Range<usize> {
        let start = self.entries.partition_point(|entry| entry.path.as_path() < path);
        start..start + self.entries[start..].partition_point(|entry| entry.path.starts_with(path))
    }

    pub fn get(&self, path: &Path) -> Option<&Rc<Entry>> {
        self.entries
            .binary_search_by(|entry| entry.path.as_path().cmp(path))
            .ok()
            .map(|index| &self.entries[index])
    }

    /// In order, each path at which `later` has no copy of this tree's entry, with the entries of both.
    pub fn differences<'a>(&'a self, later: &'a Tree) -> Vec<[Option<&'a Entry>; 2]> {
        let (mut ours, mut theirs, mut found) =
            (self.entries.iter().peekable(), later.entries.iter().peekable(), Vec::new());
        loop {
            let order = match (ours.peek(), theirs.peek()) {
                (None, None) => return found,
                (Some(a), Some(b)) if Rc::ptr_eq(a, b) => Ordering::Equal,
                (Some(a), Some(b)) => a.path.cmp(&b.path),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
            };
            match [ours.next_if(|_| order.is_le()), theirs.next_if(|_| order.is_ge())] {
                [Some(a), Some(b)] if Rc::ptr_eq(a, b) || a.is_copy_of(b) => {}
                pair => found.push(pair.map(|entry| entry.map(|entry| &**entry))),
            }
        }
    }

    /// What was created, changed and deleted between this tree and `later`.
    pub fn changes(&self, later: &Tree, filter: &Filter) -> Vec<String> {
        let describe = |pair: [Option<&Entry>; 2]| {
            let (change, entry) = match pair {
                [Some(a), Some(b)] => {
                    Some(("changed", a)).filter(|_| a.identity() != b.identity())?
                }
                [a, b] => (if a.is_some() { "deleted" } else { "created" }, a.or(b)?),
            };
            let path = if entry.path.file_name().is_some() { &entry.path } else { Path::new(".") };
            filter.shows(&entry.path).then(|| format!("{change} {}", path.display()))
        };
        self.differences(later).into_iter().filter_map(describe).collect()
    }
}
