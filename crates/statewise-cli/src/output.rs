//! Files that the user has named.

use std::io;
use std::path::Path;

pub fn replace(path: &Path, text: &str) -> Result<(), String> {
    statewise_store::replace(path, text).map_err(|error| unwritable(path, &error))
}

pub fn unwritable(path: &Path, error: &io::Error) -> String {
    format!("cannot write {}: {error}", path.display())
}
