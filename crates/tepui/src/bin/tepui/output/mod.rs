//! Writes the files of one job: all of them, or after a failure or an interrupt none.
//!
//! A module without its side-car, or a new vertex stage beside an old fragment stage, would be as
//! wrong as half a file, and Make would trust it.

mod disk;
mod interrupts;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tepui::reflect::Reflection;

use self::disk::{Staged, Transaction};
pub use self::interrupts::Interrupts;
use crate::Status;
use crate::call::{Call, is_standard_stream};
use crate::outcome::Outcome;

type File = (PathBuf, Vec<u8>);

#[derive(Default)]
pub struct Files {
    /// It is made first, if it is missing.
    pub folder: Option<PathBuf>,
    files: Vec<File>,
    /// The message for a file whose bytes could not be made.
    failure: Option<String>,
}

impl Files {
    pub fn add(&mut self, path: PathBuf, bytes: Vec<u8>) {
        self.files.push((path, bytes));
    }

    /// Adds a file, or else makes the writing of all fail.
    pub fn try_add(&mut self, path: PathBuf, bytes: io::Result<Vec<u8>>) {
        match bytes {
            Ok(bytes) => self.add(path, bytes),
            Err(error) => self.failure = Some(cannot_write(&path, &error)),
        }
    }

    pub fn add_reflection(&mut self, call: &Call, reflection: Option<&Reflection>) {
        if let (Some(path), Some(reflection)) = (&call.reflection, reflection) {
            self.add(path.clone(), reflection.to_json().into_bytes());
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(path, _)| path.as_path())
    }

    /// Leaves what goes to standard output, and any error, in `outcome`.
    pub fn write(mut self, interrupts: &Interrupts, outcome: &mut Outcome) {
        let is_printed = |(path, _): &mut File| is_standard_stream(path);
        let printed: Vec<File> = self.files.extract_if(.., is_printed).collect();
        match self.write_named(interrupts) {
            Ok(()) => (printed.into_iter()).for_each(|(_, bytes)| outcome.stdout.extend(bytes)),
            Err(message) => outcome.fail(Status::Failure, message),
        }
    }

    fn write_named(self, interrupts: &Interrupts) -> Result<(), String> {
        if let Some(message) = self.failure {
            return Err(message);
        }
        let Some((first, _)) = self.files.first() else {
            return Ok(());
        };
        let devices = (interrupts.put_off(|| self.write_to_disk()))
            .map_err(|error| cannot_write(first, &error))??;
        // A FIFO may wait for its reader for ever, so here an interrupt is not put off.
        for (path, bytes) in devices {
            fs::write(path, bytes).map_err(|error| cannot_write(path, &error))?;
        }
        Ok(())
    }

    /// Gives the files that turn out to be devices or FIFOs, which it does not write.
    fn write_to_disk(&self) -> Result<Vec<&File>, String> {
        let (mut transaction, mut devices) = (Transaction::default(), Vec::new());
        if let Some(folder) = &self.folder {
            (transaction.make_folder(folder)).map_err(|error| {
                format!("cannot make the folder `{}`: {error}", folder.display())
            })?;
        }
        for file @ (path, bytes) in &self.files {
            let staged = transaction.stage(path, bytes);
            if staged.map_err(|error| cannot_write(path, &error))? == Staged::LeftForDevice {
                devices.push(file);
            }
        }
        (transaction.commit()).map_err(|(path, error)| cannot_write(&path, &error))?;
        Ok(devices)
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("cannot write `{}`: {error}", path.display())
}
