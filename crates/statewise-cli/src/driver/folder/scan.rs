//! Takes snapshots of a folder, at a cost that follows what has changed in it. It follows no link.

use super::tree::{Blob, Content, Edit, Entry, Filter, Stamp, Tree};
use super::watch::{Touched, Watch};
use crate::driver::memory::Meter;
use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};
use std::time::{Duration, SystemTime};

const LARGEST_FOLDER: usize = 1 << 30;
const MOST_ENTRIES: usize = 200_000;

/// Setting up a watch and ending it costs as much as looking at this many files, over all scans.
const WORTH_A_WATCH: usize = 2000;

/// A write through a memory mapping need not change a file's times, so one that is open is read after
/// every step, up to this size.
const LARGEST_REREAD: usize = 256 << 10;

/// File times come from a coarse clock, so a file that changed more recently than this may change
/// again without its times showing it. Some file systems keep only whole seconds.
const CLOCK_TICK: Duration = Duration::from_millis(20);
const WHOLE_SECONDS_TICK: Duration = Duration::from_secs(2);

pub struct Scanner {
    pub dir: PathBuf,
    pub filter: Filter,
    pub meter: Meter,
    blobs: HashMap<u128, Weak<Blob>>,
    watch: Option<Watch>,
    /// Whether the program keeps running between scans.
    stays: bool,
    looked_at: usize,
    /// What the current scan has read.
    bytes_read: usize,
    entries_read: usize,
}

fn within_limits(bytes: usize, entries: usize) -> io::Result<()> {
    if bytes > LARGEST_FOLDER || entries > MOST_ENTRIES {
        return Err(io::Error::other(format!(
            "it has grown past the limit of {} GiB or {MOST_ENTRIES} files",
            LARGEST_FOLDER >> 30
        )));
    }
    Ok(())
}

fn stamp(metadata: &Metadata) -> Stamp {
    (metadata.ino(), metadata.len(), metadata.ctime(), metadata.ctime_nsec())
}

fn is_settled(metadata: &Metadata) -> bool {
    let changed = SystemTime::UNIX_EPOCH
        + Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
    changed + if metadata.ctime_nsec() == 0 { WHOLE_SECONDS_TICK } else { CLOCK_TICK }
        < SystemTime::now()
}

impl Scanner {
    pub fn new(dir: PathBuf, filter: Filter, stays: bool) -> Scanner {
        // A watch must be there before such a program opens its files.
        let watch = stays.then(|| Watch::new(true)).flatten();
        Scanner {
            dir,
            filter,
            meter: Meter::default(),
            blobs: HashMap::new(),
            watch,
            stays,
            looked_at: 0,
            bytes_read: 0,
            entries_read: 0,
        }
    }

    /// What the kernel says has been touched since it was last asked.
    pub fn touched(&mut self) -> Option<Touched> {
        self.watch.as_mut()?.touched()
    }

    /// The folder, which held `last` before these paths were `touched`. If that is not all that can have
    /// changed, there is no snapshot.
    pub fn update(&mut self, last: &Rc<Tree>, touched: Touched) -> io::Result<Option<Rc<Tree>>> {
        (self.bytes_read, self.entries_read) = (0, 0);
        let (mut edits, mut walked) = (Vec::new(), None::<PathBuf>);
        for (name, is_renewed) in touched {
            let is_folder = |entry: &&Rc<Entry>| matches!(entry.content, Content::Folder);
            let is_reachable =
                name.parent().is_none_or(|parent| last.get(parent).filter(is_folder).is_some());
            if !is_reachable || walked.as_ref().is_some_and(|walked| name.starts_with(walked)) {
                continue;
            }
            last.get(&name).into_iter().for_each(|known| self.distrust_stamp(known));
            let (range, metadata) =
                (last.within(&name), fs::symlink_metadata(self.dir.join(&name)));
            let same_folder = last.get(&name).filter(is_folder).filter(|_| !is_renewed);
            match (metadata, same_folder) {
                (Ok(metadata), Some(known)) if metadata.mode() == known.mode => {
                    edits.push((
                        range.start..range.start + 1,
                        vec![self.entry(name, Content::Folder, &metadata, last)],
                    ));
                }
                (metadata, _) => {
                    let entries = metadata.map_or(Ok(Vec::new()), |metadata| {
                        self.walk(name.clone(), metadata, last)
                    })?;
                    edits.push((range, entries));
                    walked = Some(name);
                }
            }
        }
        let tree = self.edited(last, edits)?;
        // A file with several names can change under one of which we hear nothing.
        Ok((!tree.has_hard_links() && !last.has_hard_links()).then_some(tree))
    }

    fn distrust_stamp(&self, entry: &Entry) {
        if let Content::File(blob) = &entry.content
            && blob.bytes.len() <= LARGEST_REREAD
            && self.filter.shows(&entry.path)
        {
            entry.stamp.set(None);
        }
    }

    /// The folder, from a look at every entry. Only files that may differ from those in `last` are read.
    pub fn scan(&mut self, last: &Rc<Tree>) -> io::Result<Rc<Tree>> {
        if self.watch.is_none() && !self.stays && self.looked_at > WORTH_A_WATCH {
            (self.watch, self.looked_at) = (Watch::new(false), 0);
        }
        (self.bytes_read, self.entries_read) = (0, 0);
        let entries = self.walk(PathBuf::new(), fs::symlink_metadata(&self.dir)?, last)?;
        self.looked_at += entries.len();
        self.edited(last, vec![(0..last.entries.len(), entries)])
    }

    fn edited(&self, last: &Rc<Tree>, edits: Vec<Edit>) -> io::Result<Rc<Tree>> {
        let tree = Tree::edited(last, edits, &self.meter);
        within_limits(tree.totals.bytes, tree.entries.len()).map(|()| tree)
    }

    /// What is at `name` and below it, in order.
    fn walk(
        &mut self,
        name: PathBuf,
        metadata: Metadata,
        last: &Tree,
    ) -> io::Result<Vec<Rc<Entry>>> {
        let (mut entries, mut waiting) = (Vec::new(), vec![(name, metadata)]);
        while let Some((name, metadata)) = waiting.pop() {
            if let Some(known) =
                last.get(&name).filter(|known| known.stamp.get() == Some(stamp(&metadata)))
            {
                entries.push(known.clone());
                continue;
            }
            self.bytes_read += if metadata.is_file() { metadata.len() as usize } else { 0 };
            self.entries_read += 1;
            within_limits(self.bytes_read, self.entries_read.max(waiting.len()))?;
            // A time that settles while the file is being read would vouch for what was not read.
            let settled = (metadata.is_file() && is_settled(&metadata)).then(|| stamp(&metadata));
            let content = self.read(&name, &metadata, &mut waiting).unwrap_or(Content::Opaque);
            let entry = self.entry(name, content, &metadata, last);
            entry.stamp.set(settled);
            entries.push(entry);
        }
        Ok(entries)
    }

    /// It is the one that `last` has, if that is just the same.
    fn entry(
        &self,
        name: PathBuf,
        content: Content,
        metadata: &Metadata,
        last: &Tree,
    ) -> Rc<Entry> {
        let entry = Entry::new(name, content, metadata, &self.filter);
        last.get(&entry.path)
            .filter(|known| known.is_copy_of(&entry) && known.shared_inode == entry.shared_inode)
            .map_or_else(|| Rc::new(entry), Rc::clone)
    }

    /// What a folder holds is added to those that are `waiting`, with the first on top.
    fn read(
        &mut self,
        name: &Path,
        metadata: &Metadata,
        waiting: &mut Vec<(PathBuf, Metadata)>,
    ) -> io::Result<Content> {
        let path = self.dir.join(name);
        if metadata.is_dir() {
            self.watch.iter_mut().for_each(|watch| watch.add(&path, name));
            let mut inside = Vec::new();
            for entry in fs::read_dir(path)? {
                let entry = entry?;
                match entry.metadata() {
                    // A running program has just removed it.
                    Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                    metadata => inside.push((entry.file_name(), metadata?)),
                }
            }
            inside.sort_unstable_by(|(a, _), (b, _)| b.cmp(a));
            waiting.extend(inside.into_iter().map(|(own, metadata)| (name.join(own), metadata)));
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
}
