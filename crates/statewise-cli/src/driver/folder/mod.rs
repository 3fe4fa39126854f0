//! The scratch folder on disk. Nothing here follows a link, and nothing outside it is ever changed.

mod scan;
#[cfg(test)]
mod tests;
mod tree;
mod watch;

pub use tree::{Content, Filter, Measures, Tree, inside};

use super::memory::Meter;
use crate::scratch::{Scratch, remove};
use rustix::fs::{AtFlags, CWD, Timespec, Timestamps, utimensat};
use scan::Scanner;
use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use tree::{Entry, modified};

pub struct Folder {
    scanner: Scanner,
    /// What the disk held when it was last looked at.
    last: Rc<Tree>,
    since: Since,
    /// Holds the folder, so that a program which writes to `..` or replaces its folder does so in ours.
    outer: Scratch,
}

/// What may have happened on disk since the last look.
#[derive(PartialEq)]
enum Since {
    Nothing,
    Changes,
    /// The folder has been made anew, so a watch knows nothing of it.
    Wipe,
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
    /// A program that `stays` keeps running between steps.
    pub fn new(filter: Filter, stays: bool) -> io::Result<Folder> {
        let outer = Scratch::new()?;
        let dir = outer.path().canonicalize()?.join("state");
        let scanner = Scanner::new(dir, filter, stays);
        let mut folder =
            Folder { last: Tree::empty(&scanner.meter), scanner, since: Since::Wipe, outer };
        folder.wipe()?;
        Ok(folder)
    }

    pub fn dir(&self) -> &Path {
        &self.scanner.dir
    }

    pub fn filter(&self) -> &Filter {
        &self.scanner.filter
    }

    /// Counts the memory of its snapshots.
    pub fn meter(&self) -> &Meter {
        &self.scanner.meter
    }

    /// Leaves a new, empty folder at the same path.
    pub fn wipe(&mut self) -> io::Result<()> {
        self.since = Since::Wipe;
        make_folder(self.outer.path())?;
        fs::read_dir(self.outer.path())?.try_for_each(|entry| remove(&entry?.path()))?;
        fs::DirBuilder::new().mode(0o700).create(&self.scanner.dir)
    }

    /// Makes the folders above `name`, and returns its full path.
    fn reach(&mut self, name: &Path) -> io::Result<PathBuf> {
        self.hand_over();
        let mut path = self.scanner.dir.clone();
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
        if self.since == Since::Nothing {
            self.since = Since::Changes;
        }
    }

    /// Takes a snapshot.
    pub fn scan(&mut self) -> io::Result<Rc<Tree>> {
        // A scan that fails has used up what the watch knew.
        let is_watched = std::mem::replace(&mut self.since, Since::Wipe) != Since::Wipe;
        let touched = self.scanner.touched().filter(|_| is_watched);
        let updated =
            touched.map_or(Ok(None), |touched| self.scanner.update(&self.last, touched))?;
        self.last = match updated {
            Some(tree) => tree,
            None => {
                if !fs::symlink_metadata(&self.scanner.dir).is_ok_and(|metadata| metadata.is_dir())
                {
                    self.wipe()?;
                }
                self.scanner.scan(&self.last)?
            }
        };
        self.since = Since::Nothing;
        Ok(self.last.clone())
    }

    /// Makes the disk hold `tree`, by changing only what differs.
    pub fn restore(&mut self, tree: &Rc<Tree>) -> io::Result<()> {
        if self.since != Since::Nothing {
            self.scan()?;
        }
        if Rc::ptr_eq(&self.last, tree) {
            return Ok(());
        } else if !self.last.restorable || self.last.totals.locked > 0 {
            self.wipe()?;
            self.scan()?;
        }
        self.since = Since::Wipe;
        let differences = self.last.differences(tree);
        let is_folder = |entry: Option<&Entry>| {
            entry.is_some_and(|entry| matches!(entry.content, Content::Folder))
        };
        let replaced =
            || differences.iter().filter(|[old, new]| !is_folder(*old) || !is_folder(*new));
        // Deepest first, so that a folder is empty by its turn.
        for old in replaced().rev().filter_map(|[old, _]| *old) {
            let path = self.scanner.dir.join(&old.path);
            if is_folder(Some(old)) { fs::remove_dir(path)? } else { fs::remove_file(path)? }
        }
        replaced()
            .filter_map(|[_, new]| *new)
            .try_for_each(|new| create(&self.scanner.dir.join(&new.path), new))?;
        let paths =
            differences.iter().flatten().flatten().flat_map(|entry| entry.path.ancestors().take(2));
        for folder in paths
            .collect::<BTreeSet<_>>()
            .into_iter()
            .rev()
            .filter_map(|path| tree.get(path))
            .filter(|entry| is_folder(Some(entry)))
        {
            let path = self.scanner.dir.join(&folder.path);
            if self.last.get(&folder.path).is_none_or(|old| old.mode != folder.mode) {
                fs::set_permissions(&path, Permissions::from_mode(folder.mode))?;
            }
            set_modified(&path, folder.modified)?;
        }
        (self.last, self.since) = (tree.clone(), Since::Nothing);
        Ok(())
    }
}

/// A folder gets its mode and its time once it has been filled.
fn create(path: &Path, entry: &Entry) -> io::Result<()> {
    match &entry.content {
        Content::File(blob) => {
            let mut file = File::create_new(path)?;
            file.write_all(&blob.bytes)?;
            file.set_permissions(Permissions::from_mode(entry.mode))?;
        }
        Content::Link(target) => symlink(target, path)?,
        Content::Folder => return fs::create_dir(path),
        Content::Opaque => {
            return Err(io::Error::other(format!("{} cannot be made again", entry.path.display())));
        }
    }
    set_modified(path, entry.modified)
}
