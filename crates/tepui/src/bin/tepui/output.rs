//! Writes a file so that a failure leaves either the old contents or nothing.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::Path;

pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match write_new(path, bytes) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => replace(path, bytes),
        result => result,
    }
}

/// Where there is nothing to lose, this takes only an open, a write and a close.
fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(bytes);
    written.inspect_err(|_| drop(fs::remove_file(path)))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let metadata = fs::symlink_metadata(path)?;
    if metadata.is_file() {
        let random = RandomState::new().hash_one(path);
        let temporary = path.with_file_name(format!(".tepui-{random:016x}.tmp"));
        write_new(&temporary, bytes)?;
        return fs::set_permissions(&temporary, metadata.permissions())
            .and_then(|()| fs::rename(&temporary, path))
            .inspect_err(|_| drop(fs::remove_file(&temporary)));
    }
    // A link such as /dev/stdout stands for an open file, which must not be swapped for another.
    let is_plain_link =
        metadata.is_symlink() && !path.starts_with("/dev") && !path.starts_with("/proc");
    if is_plain_link && let Ok(target) = path.canonicalize() {
        return replace(&target, bytes);
    }
    fs::write(path, bytes)
}
