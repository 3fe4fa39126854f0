//! The scratch folder on disk. Nothing here follows a link, and nothing outside it is ever changed.

use super::memory::Meter;
use super::tree::{Blob, Content, Entry, Filter, Tree};
use rustix::fs::{AtFlags, CWD, Timespec, Timestamps, utimensat};
use std::collections::{HashMap, HashSet};
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};
use std::time::{Duration, SystemTime};
use tempfile::TempDir;

const LARGEST_FOLDER: u64 = 1 << 30;
const MOST_ENTRIES: usize = 200_000;

/// File times come from a coarse clock, so a file that changed more recently than this may change
/// again without its times showing it. Some file systems keep only whole seconds.
const CLOCK_TICK: Duration = Duration::from_millis(20);
const WHOLE_SECONDS_TICK: Duration = Duration::from_secs(2);

/// Changes whenever a file does: inode, size and status time, which no program can set.
type Stamp = (u64, u64, i64, i64);

pub struct Folder {
    pub dir: PathBuf,
    pub meter: Meter,
    /// What the disk holds, unless something has run since it was looked at.
    on_disk: Option<Rc<Tree>>,
    /// Files that need not be read again while their stamp stays.
    settled: HashMap<PathBuf, (Stamp, Rc<Entry>)>,
    blobs: HashMap<u128, Weak<Blob>>,
    pub filter: Filter,
    /// Holds `dir`, so that a program which writes to `..` or replaces its folder does so in ours.
    outer: TempDir,
}

#[derive(Default)]
struct Scan {
    entries: Vec<Rc<Entry>>,
    settled: HashMap<PathBuf, (Stamp, Rc<Entry>)>,
    inodes: HashSet<u64>,
    shares_inodes: bool,
    bytes: u64,
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = remove(self.outer.path());
    }
}

/// Removes whatever is at `path`, including folders that the program has locked.
fn remove(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path).or_else(|_| {
            fs::set_permissions(path, Permissions::from_mode(0o700))?;
            fs::read_dir(path)?.try_for_each(|entry| remove(&entry?.path()))?;
            fs::remove_dir(path)
        }),
        _ => fs::remove_file(path),
    }
}

fn modified(metadata: &Metadata) -> Timespec {
    Timespec { tv_sec: metadata.mtime(), tv_nsec: metadata.mtime_nsec() as _ }
}

fn set_modified(path: &Path, time: Timespec) -> io::Result<()> {
    Ok(utimensat(
        CWD,
        path,
        &Timestamps { last_access: time, last_modification: time },
        AtFlags::SYMLINK_NOFOLLOW,
    )?)
}

/// Copies what links lead to, since a link would let the program change the original.
fn copy(origin: &Path, target: &Path) -> io::Result<()> {
    let metadata = origin.metadata()?;
    if metadata.is_dir() {
        make_folder(target)?;
        fs::read_dir(origin)?.try_for_each(|entry| {
            entry.and_then(|entry| copy(&entry.path(), &target.join(entry.file_name())))
        })?;
    } else if metadata.is_file() {
        remove(target)?;
        fs::copy(origin, target)?;
    } else {
        return Err(io::Error::other(format!("{} is not an ordinary file", origin.display())));
    }
    set_modified(target, modified(&metadata))
}

/// Makes sure that `path` is a folder, and not a link to one.
fn make_folder(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_dir() => Ok(()),
        Ok(_) => Err(io::Error::other(format!(
            "{} is a file or a link, and not a folder",
            path.display()
        ))),
        Err(_) => fs::create_dir(path),
    }
}

impl Folder {
    pub fn new(filter: Filter) -> io::Result<Folder> {
        // The prefix ends in a letter, so that the random part is never read as a number.
        let outer = tempfile::Builder::new()
            .prefix("statewise")
            .rand_bytes(8)
            .permissions(Permissions::from_mode(0o700))
            .tempdir()?;
        let dir = outer.path().canonicalize()?.join("state");
        let mut folder = Folder {
            dir,
            meter: Meter::default(),
            on_disk: None,
            settled: HashMap::new(),
            blobs: HashMap::new(),
            filter,
            outer,
        };
        folder.wipe()?;
        Ok(folder)
    }

    /// Leaves a new, empty folder at the same path.
    pub fn wipe(&mut self) -> io::Result<()> {
        self.on_disk = None;
        make_folder(self.outer.path())?;
        fs::read_dir(self.outer.path())?.try_for_each(|entry| remove(&entry?.path()))?;
        fs::DirBuilder::new().mode(0o700).create(&self.dir)
    }

    /// Makes the folders above `name`, and returns its full path.
    fn reach(&mut self, name: &Path) -> io::Result<PathBuf> {
        self.on_disk = None;
        let mut path = self.dir.clone();
        for part in name {
            make_folder(&path)?;
            path.push(part);
        }
        Ok(path)
    }

    pub fn copy_in(&mut self, name: &Path, origin: &Path) -> io::Result<()> {
        copy(origin, &self.reach(name)?)
    }

    pub fn write(&mut self, name: &Path, text: &str) -> io::Result<()> {
        let path = self.reach(name)?;
        // Writing through either kind of link could change a file elsewhere, and a locked file must give way.
        if fs::symlink_metadata(&path).is_ok_and(|metadata| {
            !metadata.is_dir()
                && (!metadata.is_file() || metadata.nlink() > 1 || metadata.mode() & 0o200 == 0)
        }) {
            fs::remove_file(&path)?;
        }
        fs::write(path, text)
    }

    /// Notes that a program is about to change the folder.
    pub fn hand_over(&mut self) {
        self.on_disk = None;
    }

    /// Takes a snapshot. Only files that may have changed are read.
    pub fn scan(&mut self) -> io::Result<Rc<Tree>> {
        if !fs::symlink_metadata(&self.dir).is_ok_and(|metadata| metadata.is_dir()) {
            self.wipe()?;
        }
        let (mut scan, now) = (Scan::default(), SystemTime::now());
        let mut waiting = vec![(PathBuf::new(), fs::symlink_metadata(&self.dir)?)];
        while let Some((name, metadata)) = waiting.pop() {
            scan.bytes += if metadata.is_file() { metadata.len() } else { 0 };
            if scan.bytes > LARGEST_FOLDER || scan.entries.len() + waiting.len() > MOST_ENTRIES {
                return Err(io::Error::other(format!(
                    "it has grown past the limit of {} GiB or {MOST_ENTRIES} files",
                    LARGEST_FOLDER >> 30
                )));
            }
            scan.shares_inodes |=
                !metadata.is_dir() && metadata.nlink() > 1 && !scan.inodes.insert(metadata.ino());
            let stamp = (metadata.ino(), metadata.len(), metadata.ctime(), metadata.ctime_nsec());
            let entry = match self.settled.get(&name) {
                Some((known, entry)) if *known == stamp => entry.clone(),
                _ => {
                    let content =
                        self.read(&name, &metadata, &mut waiting).unwrap_or(Content::Opaque);
                    Rc::new(Entry {
                        path: name.clone(),
                        content,
                        mode: metadata.mode(),
                        modified: modified(&metadata),
                    })
                }
            };
            let changed = SystemTime::UNIX_EPOCH
                + Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
            if metadata.is_file()
                && changed
                    + if metadata.ctime_nsec() == 0 { WHOLE_SECONDS_TICK } else { CLOCK_TICK }
                    < now
            {
                scan.settled.insert(name, (stamp, entry.clone()));
            }
            scan.entries.push(entry);
        }
        self.settled = scan.settled;
        let tree = Rc::new(Tree::new(scan.entries, scan.shares_inodes, &self.filter, &self.meter));
        Ok(self.on_disk.insert(tree).clone())
    }

    fn read(
        &mut self,
        name: &Path,
        metadata: &Metadata,
        waiting: &mut Vec<(PathBuf, Metadata)>,
    ) -> io::Result<Content> {
        let path = self.dir.join(name);
        if metadata.is_dir() {
            for entry in fs::read_dir(path)? {
                let entry = entry?;
                waiting.push((name.join(entry.file_name()), entry.metadata()?));
            }
            return Ok(Content::Folder);
        } else if metadata.is_symlink() {
            return fs::read_link(path).map(Content::Link);
        } else if !metadata.is_file() {
            return Ok(Content::Opaque);
        }
        let bytes = fs::read(path)?;
        let hash = Blob::hash_of(&bytes);
        let blob = self
            .blobs
            .get(&hash)
            .and_then(Weak::upgrade)
            .unwrap_or_else(|| Rc::new(Blob::new(bytes, hash, &self.meter)));
        if self.blobs.len() == self.blobs.capacity() {
            self.blobs.retain(|_, blob| blob.strong_count() > 0);
        }
        self.blobs.insert(hash, Rc::downgrade(&blob));
        Ok(Content::File(blob))
    }

    /// Makes the disk hold `tree`, by changing only what differs.
    pub fn restore(&mut self, tree: &Rc<Tree>) -> io::Result<()> {
        if self.on_disk.as_ref().is_some_and(|current| Rc::ptr_eq(current, tree)) {
            return Ok(());
        }
        let open = |entry: &Rc<Entry>| {
            !matches!(entry.content, Content::Folder) || entry.mode & 0o700 == 0o700
        };
        let current = match self.on_disk.take() {
            Some(current) if current.restorable && current.entries.iter().all(open) => current,
            _ => self.wipe().and_then(|()| self.scan())?,
        };
        self.on_disk = None;
        let stays = |entry: &Entry, other: Option<&Rc<Entry>>| {
            other.is_some_and(|other| match (&entry.content, &other.content) {
                (Content::Folder, Content::Folder) => true,
                _ => entry.identity() == other.identity() && entry.modified == other.modified,
            })
        };
        // Deepest first, so that a folder is empty by its turn.
        for entry in
            current.entries.iter().rev().filter(|entry| !stays(entry, tree.get(&entry.path)))
        {
            let path = self.dir.join(&entry.path);
            if let Content::Folder = entry.content {
                fs::remove_dir(path)?
            } else {
                fs::remove_file(path)?
            }
        }
        for entry in tree.entries.iter().filter(|entry| !stays(entry, current.get(&entry.path))) {
            let path = self.dir.join(&entry.path);
            match &entry.content {
                Content::File(blob) => {
                    let mut file = File::create_new(&path)?;
                    file.write_all(&blob.bytes)?;
                    file.set_permissions(Permissions::from_mode(entry.mode))?;
                }
                Content::Link(target) => symlink(target, &path)?,
                Content::Folder => fs::create_dir(&path)?,
                Content::Opaque => {
                    return Err(io::Error::other(format!(
                        "{} cannot be made again",
                        entry.path.display()
                    )));
                }
            }
            set_modified(&path, entry.modified)?;
        }
        for entry in
            tree.entries.iter().rev().filter(|entry| matches!(entry.content, Content::Folder))
        {
            let path = self.dir.join(&entry.path);
            if current.get(&entry.path).is_none_or(|earlier| earlier.mode != entry.mode) {
                fs::set_permissions(&path, Permissions::from_mode(entry.mode))?;
            }
            set_modified(&path, entry.modified)?;
        }
        self.on_disk = Some(tree.clone());
        Ok(())
    }
}
