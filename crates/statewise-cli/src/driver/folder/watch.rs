//! Asks the kernel what has changed in a folder, so that the rest need not be looked at.

use std::collections::BTreeMap;
use std::path::PathBuf;

/// The paths that may have changed, each with whether it may be another file or folder altogether.
pub type Touched = BTreeMap<PathBuf, bool>;

#[cfg(target_os = "linux")]
pub use linux::Watch;

#[cfg(target_os = "linux")]
mod linux {
    use super::Touched;
    use rustix::fs::inotify::{self, CreateFlags, ReadFlags, Reader, WatchFlags};
    use std::collections::HashMap;
    use std::ffi::OsStr;
    use std::mem::MaybeUninit;
    use std::os::fd::OwnedFd;
    use std::os::unix::ffi::OsStrExt;
    use std::path::{Path, PathBuf};

    const RENEWING: ReadFlags = ReadFlags::CREATE
        .union(ReadFlags::DELETE)
        .union(ReadFlags::MOVED_FROM)
        .union(ReadFlags::MOVED_TO);

    pub struct Watch {
        inotify: OwnedFd,
        flags: WatchFlags,
        folders: HashMap<i32, PathBuf>,
        /// How often each file is open. A write to a file that is mapped into memory gives no event.
        open: HashMap<PathBuf, usize>,
        is_blind: bool,
    }

    impl Watch {
        /// A program that `stays` may hold files open from one look to the next.
        pub fn new(stays: bool) -> Option<Watch> {
            let mut flags = WatchFlags::ALL_EVENTS - WatchFlags::ACCESS;
            flags.set(WatchFlags::OPEN | WatchFlags::CLOSE_NOWRITE, stays);
            Some(Watch {
                inotify: inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).ok()?,
                flags: flags | WatchFlags::DONT_FOLLOW | WatchFlags::ONLYDIR,
                folders: HashMap::new(),
                open: HashMap::new(),
                is_blind: false,
            })
        }

        /// Watches the folder at `path`, which has this `name`, but not the folders inside it.
        pub fn add(&mut self, path: &Path, name: &Path) {
            match inotify::add_watch(&self.inotify, path, self.flags) {
                Ok(id) => drop(self.folders.insert(id, name.to_owned())),
                Err(_) => self.is_blind = true,
            }
        }

        /// What has been touched since it was last asked, unless that cannot be told.
        pub fn touched(&mut self) -> Option<Touched> {
            let mut buffer = [MaybeUninit::uninit(); 1 << 14];
            let mut events = Reader::new(&self.inotify, &mut buffer);
            let (mut touched, mut is_blind) = (Touched::new(), std::mem::take(&mut self.is_blind));
            while let Ok(event) = events.next() {
                let flags = event.events();
                is_blind |= flags.contains(ReadFlags::QUEUE_OVERFLOW);
                let Some(folder) = self.folders.get(&event.wd()) else { continue };
                let Some(name) = event.file_name() else {
                    is_blind |= folder.as_os_str().is_empty()
                        && flags.intersects(ReadFlags::DELETE_SELF | ReadFlags::MOVE_SELF);
                    if flags.contains(ReadFlags::ATTRIB) {
                        touched.entry(folder.clone()).or_default();
                    } else if flags.contains(ReadFlags::IGNORED) {
                        self.folders.remove(&event.wd());
                    }
                    continue;
                };
                let path = folder.join(OsStr::from_bytes(name.to_bytes()));
                if flags.contains(ReadFlags::OPEN) {
                    *self.open.entry(path).or_default() += 1;
                    continue;
                } else if flags.intersects(ReadFlags::CLOSE_WRITE | ReadFlags::CLOSE_NOWRITE) {
                    self.open
                        .entry(path.clone())
                        .and_modify(|count| *count = count.saturating_sub(1));
                } else if flags.intersects(RENEWING) {
                    touched.entry(folder.clone()).or_default();
                    self.open
                        .extract_if(|open, _| flags.contains(ReadFlags::DELETE) && *open == path)
                        .for_each(drop);
                }
                if !flags.contains(ReadFlags::CLOSE_NOWRITE) {
                    *touched.entry(path).or_default() |= flags.intersects(RENEWING);
                }
            }
            self.open.retain(|_, count| *count > 0);
            for path in self.open.keys() {
                touched.entry(path.clone()).or_default();
            }
            (!is_blind).then_some(touched)
        }
    }
}

/// Elsewhere, every file is looked at.
#[cfg(not(target_os = "linux"))]
pub enum Watch {}

#[cfg(not(target_os = "linux"))]
impl Watch {
    pub fn new(_: bool) -> Option<Watch> {
        None
    }

    pub fn add(&mut self, _: &std::path::Path, _: &std::path::Path) {}

    pub fn touched(&mut self) -> Option<Touched> {
        None
    }
}
