//! Outputs that are not plain new files.
#![cfg(target_os = "linux")]

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::{Folder, assert_has};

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
}

#[test]
fn devices_and_fifos_are_written_in_place() {
    let folder = folder();
    assert_eq!(folder.printed("-E x.vert -o /dev/null"), "");
    assert_eq!(folder.printed("-E x.vert -o /dev/stdout"), "new\n");
    let fifo = folder.0.join("fifo");
    assert!(
        Command::new("mkfifo")
            .arg(&fifo)
            .status()
            .unwrap()
            .success()
    );
    let reader = std::thread::spawn(|| fs::read_to_string(fifo).unwrap());
    folder.output("-E x.vert -o fifo");
    assert_eq!(reader.join().unwrap(), "new\n");
}

#[test]
fn a_full_disk_or_a_missing_folder_is_reported() {
    let folder = folder();
    folder.fails("-E x.vert -o /dev/full", 1, "cannot write `/dev/full`");
    folder.fails("-E x.vert -o absent/x", 1, "cannot write `absent/x`");
    let mut command = folder.command("-E x.vert");
    let output = command
        .stdout(File::create("/dev/full").unwrap())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_has(
        &String::from_utf8(output.stderr).unwrap(),
        "cannot write the output",
    );
}

#[test]
fn a_write_that_fails_halfway_loses_nothing() {
    let folder = folder();
    folder.write("long.vert", "word ".repeat(10_000));
    for output in ["old", "fresh"] {
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" -E long.vert -o {output}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_tepui")]);
        assert_eq!(
            shell.current_dir(&folder.0).output().unwrap().status.code(),
            Some(1)
        );
    }
    assert_eq!(folder.text("old"), "old contents");
    assert_eq!(folder.listing(), "long.vert old x.vert");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder()
        .command("-E x.vert")
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
