//! Temporary folders that only the user can enter, and that are removed whatever they hold.

use crate::last_resort::{Kind, Leftover};
use std::fs::{self, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

pub struct Scratch {
    path: PathBuf,
    _leftover: Leftover,
}

impl Scratch {
    pub fn new() -> io::Result<Scratch> {
        // The prefix ends in a letter, so that the random part is never read as a number.
        let path = tempfile::Builder::new()
            .prefix("statewise")
            .rand_bytes(8)
            .permissions(Permissions::from_mode(0o700))
            .tempdir()?
            .keep();
        let listed = path.clone();
        Ok(Scratch { path, _leftover: Leftover::new(Kind::Folder, move || drop(remove(&listed))) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = remove(&self.path);
    }
}

/// Removes whatever is at `path`, including folders that the program has locked. It follows no link.
pub fn remove(path: &Path) -> io::Result<()> {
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
