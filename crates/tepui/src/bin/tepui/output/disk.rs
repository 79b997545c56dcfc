//! Changes several files together, so that a failure leaves each as it was.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// Dropping it takes back what has not been committed.
#[derive(Default)]
pub struct Transaction<'a> {
    /// The innermost first.
    new_folders: Vec<&'a Path>,
    new_files: Vec<PathBuf>,
    /// A whole temporary file, and the file that it is to replace.
    replacements: Vec<(PathBuf, PathBuf)>,
}

/// What has become of a file's bytes.
#[derive(PartialEq, Eq)]
pub enum Staged {
    Written,
    /// The path is a device or a FIFO, where nothing can be taken back. It has not been opened.
    LeftForDevice,
}

impl<'a> Transaction<'a> {
    pub fn make_folder(&mut self, folder: &'a Path) -> io::Result<()> {
        let missing = folder.ancestors().take_while(|path| !path.exists());
        self.new_folders.extend(missing);
        fs::create_dir_all(folder)
    }

    /// Where there is nothing to lose, this takes only an open, a write and a close.
    pub fn stage(&mut self, path: &Path, bytes: &[u8]) -> io::Result<Staged> {
        match File::create_new(path) {
            Ok(mut file) => {
                self.new_files.push(path.to_owned());
                file.write_all(bytes).map(|()| Staged::Written)
            }
            Err(error) if error.kind() == ErrorKind::AlreadyExists => self.stage_over(path, bytes),
            Err(error) => Err(error),
        }
    }

    fn stage_over(&mut self, path: &Path, bytes: &[u8]) -> io::Result<Staged> {
        let metadata = fs::symlink_metadata(path)?;
        if metadata.is_file() {
            let random = RandomState::new().hash_one(path);
            let temporary = path.with_file_name(format!(".tepui-{random:016x}.tmp"));
            let mut file = File::create_new(&temporary)?;
            self.replacements.push((temporary, path.to_owned()));
            file.set_permissions(metadata.permissions())?;
            return file.write_all(bytes).map(|()| Staged::Written);
        }
        if metadata.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        }
        // A link such as /dev/stdout stands for an open file, which must not be swapped for another.
        if !metadata.is_symlink() || path.starts_with("/dev") || path.starts_with("/proc") {
            return Ok(Staged::LeftForDevice);
        }
        // This fails where links lead round in a circle.
        path.try_exists()?;
        self.stage(&path.with_file_name(fs::read_link(path)?), bytes)
    }

    /// An error comes with the file that could not be replaced.
    pub fn commit(mut self) -> Result<(), (PathBuf, io::Error)> {
        for (temporary, path) in &self.replacements {
            fs::rename(temporary, path).map_err(|error| (path.clone(), error))?;
        }
        self.replacements.clear();
        self.new_files.clear();
        self.new_folders.clear();
        Ok(())
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        // The error that is reported is the one that led here.
        let temporaries = self.replacements.iter().map(|(temporary, _)| temporary);
        for file in temporaries.chain(&self.new_files) {
            let _ = fs::remove_file(file);
        }
        for folder in &self.new_folders {
            let _ = fs::remove_dir(folder);
        }
    }
}
