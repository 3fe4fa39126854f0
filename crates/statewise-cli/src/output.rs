//! Files that the user has named. Each is replaced in one move, so that no reader sees half of it.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

pub fn replace(path: &Path, text: &str) -> Result<(), String> {
    replace_with(path, |file| file.write_all(text.as_bytes())).map_err(|it| unwritable(path, &it))
}

pub fn replace_with(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let Some((place, mut draft)) = draft_for(path)? else { return fill(&mut File::create(path)?) };
    fill(draft.as_file_mut())?;
    draft.persist(place).map(drop).map_err(|failed| failed.error)
}

/// Where `path` really leads, and a new file beside that. A pipe or a device has neither, as it must
/// be written to and not replaced.
pub fn draft_for(path: &Path) -> io::Result<Option<(PathBuf, NamedTempFile)>> {
    let names_folder = path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/");
    let name = path.file_name().filter(|_| !names_folder).ok_or(io::ErrorKind::IsADirectory)?;
    let place = match fs::metadata(path) {
        Ok(found) if !found.is_file() => return Ok(None),
        Ok(_) => path.canonicalize()?,
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        Err(_) => Path::new(".").join(path).with_file_name("").canonicalize()?.join(name),
    };
    let draft = tempfile::Builder::new()
        .prefix(".statewise-")
        // The umask narrows this, as for any new file.
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(place.with_file_name(""))?;
    Ok(Some((place, draft)))
}

pub fn unwritable(path: &Path, error: &io::Error) -> String {
    format!("cannot write {}: {error}", path.display())
}
