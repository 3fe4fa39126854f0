//! What the store leaves on the disk.
#![cfg(unix)]

use statewise_engine::{Confirmation, Ending, Failure, Fault, Outcome, Step};
use statewise_store::{Shelf, replace, replace_with};
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

#[test]
fn a_link_is_written_through_and_permissions_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let [link, file] = ["link", "file"].map(|name| folder.path().join(name));
    symlink("file", &link).unwrap();
    replace(&link, "first").unwrap();
    fs::set_permissions(&file, Permissions::from_mode(0o600)).unwrap();
    replace(&link, "second").unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), "second");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_write_that_fails_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("n".repeat(255));
    replace(&file, "old").unwrap();
    let failed = replace_with(&file, |sink| {
        sink.write_all(b"half")?;
        Err(std::io::Error::other("the disk is full"))
    });
    assert_eq!(failed.unwrap_err().to_string(), "the disk is full");
    assert_eq!(fs::read_to_string(&file).unwrap(), "old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_failure_is_saved_once_beside_a_copy_that_was_edited() {
    let folder = tempfile::tempdir().unwrap();
    let save = || {
        let steps = vec![Step { op: "pop".into(), args: Vec::new() }];
        let mut outcome = Outcome::empty(0, Ending::Failure);
        outcome.failures.push(Failure::seen(steps, Fault::default()));
        outcome.failures[0].confirmation = Confirmation::Confirmed;
        Shelf::new(folder.path(), "stack").save(&mut outcome).remove(0).unwrap()
    };
    let (first, edit) = (save(), r#"{"steps": ["push", "pop"]}"#);
    fs::write(&first, edit).unwrap();
    assert_eq!(save(), save());
    assert_eq!(fs::read_to_string(first).unwrap(), edit);
}
