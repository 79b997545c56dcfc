//! Outputs that are not plain new files.
#![cfg(target_os = "linux")]

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::Folder;

fn folder() -> Folder {
    Folder::with(&[("x.vert", "new"), ("old", "old contents")])
}

#[test]
fn an_existing_file_is_replaced_and_keeps_its_mode() {
    let folder = folder();
    let path = folder.0.join("old");
    fs::set_permissions(&path, Permissions::from_mode(0o640)).unwrap();
    folder.output("-E x.vert -o old");
    assert_eq!(folder.text("old"), "new\n");
    assert_eq!(
        fs::metadata(path).unwrap().permissions().mode() & 0o777,
        0o640
    );
    assert_eq!(folder.listing(), "old x.vert");
}

#[test]
fn a_link_stays_a_link() {
    let folder = folder();
    for (link, target) in [("link", "old"), ("dangling", "absent")] {
        symlink(target, folder.0.join(link)).unwrap();
        folder.output(&format!("-E x.vert -o {link}"));
        assert!(folder.0.join(link).is_symlink());
        assert_eq!(folder.text(target), "new\n");
    }
    symlink("circle", folder.0.join("circle")).unwrap();
    folder.fails("-E x.vert -o circle", 1, "cannot write `circle`");
}

#[test]
fn devices_and_fifos_are_written_in_place() {
    let folder = folder();
    assert_eq!(folder.printed("-E x.vert -o /dev/null"), "");
    assert_eq!(folder.printed("-E x.vert -o /dev/stdout"), "new\n");
    let fifo = folder.fifo("fifo");
    let reader = std::thread::spawn(|| fs::read_to_string(fifo).unwrap());
    folder.output("-E x.vert -o fifo");
    assert_eq!(reader.join().unwrap(), "new\n");
}
