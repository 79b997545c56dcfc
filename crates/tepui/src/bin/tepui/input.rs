//! Reads the files that a command line names.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use tepui::{FileIncluder, MAX_SOURCE_BYTES, OptionError};

use crate::call::{Call, Input, is_standard_stream};

/// Enough for most files to be read in one call, without asking for their size.
const BUFFER_BYTES: usize = 32 << 10;

/// Appends a file or standard input to `bytes`, up to just past the size that the compiler refuses.
pub fn read(path: &Path, bytes: &mut Vec<u8>) -> io::Result<()> {
    const LIMIT: u64 = MAX_SOURCE_BYTES as u64 + 1;
    bytes.reserve(BUFFER_BYTES);
    if is_standard_stream(path) {
        io::stdin().take(LIMIT).read_to_end(bytes)?;
    } else {
        File::open(path)?.take(LIMIT).read_to_end(bytes)?;
    }
    Ok(())
}

/// Reads a file that holds more of the command line.
pub fn read_text(path: &Path) -> Result<String, OptionError> {
    let mut bytes = Vec::new();
    read(path, &mut bytes).map_err(|error| OptionError::Invalid(cannot_read(path, &error)))?;
    Ok(tepui_source::decode(&bytes).to_string())
}

pub fn cannot_read(path: &Path, error: &io::Error) -> String {
    format!("cannot read `{}`: {error}", path.display())
}

/// Finds includes beside these inputs, and in the `-I` directories.
pub fn includer(call: &Call, inputs: &[Input]) -> FileIncluder {
    let mut includer = FileIncluder::new(&call.include_dirs);
    for input in inputs.iter().filter(|input| input.path.to_str().is_none()) {
        includer.set_path(&input.name(), &input.path);
    }
    includer
}
