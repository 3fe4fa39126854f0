//! Replaces a file in one move, so that no reader sees half of it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// These name what the process has open. That may be a file with more in it, such as a log.
const STREAMS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];

/// Makes `text` the content of `path`, as [`replace_with`] does.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    replace_with(path, |sink| sink.write_all(text.as_bytes()))
}

/// Replaces the file that `path` leads to, and keeps its permissions. If `fill` fails, the file
/// stays as it was. A stream, a pipe or a device is written to instead.
pub fn replace_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    // Opened anew it would have a position of its own, and later output would overwrite this.
    if path == Path::new("/dev/stdout") {
        return fill(&mut io::stdout()).and_then(|()| io::stdout().flush());
    }
    let Some(place) = destination(path)? else {
        return fill(&mut File::options().append(true).open(path)?);
    };
    let (draft, mut file) = draft_beside(&place)?;
    if let Ok(old) = fs::metadata(&place) {
        // Some file systems have no permissions, and take the file all the same.
        let _ = file.set_permissions(old.permissions());
    }
    let written = fill(&mut file).and_then(|()| fs::rename(&draft, &place));
    written.inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// Makes sure that [`replace()`] could begin, and returns the file that it would replace, if any.
pub fn check_replaceable(path: &Path) -> io::Result<Option<PathBuf>> {
    let Some(place) = destination(path)? else { return Ok(None) };
    fs::remove_file(draft_beside(&place)?.0)?;
    Ok(Some(place))
}

/// Where `path` really leads, unless that is a stream, a pipe or a device.
fn destination(path: &Path) -> io::Result<Option<PathBuf>> {
    let names_folder = path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/");
    let name = path.file_name().filter(|_| !names_folder).ok_or(ErrorKind::IsADirectory)?;
    let is_stream = STREAMS.iter().any(|stream| path.starts_with(stream));
    match fs::metadata(path) {
        Ok(found) if is_stream || !found.is_file() => Ok(None),
        Ok(_) => path.canonicalize().map(Some),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        Err(_) => {
            let folder = Path::new(".").join(path).with_file_name("").canonicalize()?;
            match fs::read_link(path) {
                Ok(target) => destination(&folder.join(target)),
                Err(_) => Ok(Some(folder.join(name))),
            }
        }
    }
}

/// A new hidden file. Other threads, and processes in other containers, may have the same id.
fn draft_beside(place: &Path) -> io::Result<(PathBuf, File)> {
    let mut number = 0;
    loop {
        let draft = place.with_file_name(format!(".statewise-{}-{number}", std::process::id()));
        match File::create_new(&draft) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            file => return Ok((draft, file?)),
        }
    }
}
