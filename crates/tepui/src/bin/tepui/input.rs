//! Reads files, and finds the ones that `#include` names.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tepui::{IncludeRequest, Included, Includer, MAX_SOURCE_BYTES, OptionError};

use crate::call::is_standard_stream;

/// Enough for most files to be read in one call, without asking for their size.
const BUFFER_BYTES: usize = 32 << 10;

/// Reads a file or standard input into `bytes`, up to just past the size that the compiler refuses.
pub fn read(path: &Path, bytes: &mut Vec<u8>) -> io::Result<()> {
    const LIMIT: u64 = MAX_SOURCE_BYTES as u64 + 1;
    bytes.clear();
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

/// Looks for `"x"` beside the including file and then in each `-I`; for `<x>` only in each `-I`.
pub struct FileIncluder<'a> {
    main: &'a Path,
    dirs: &'a [PathBuf],
    /// The path behind each name that was given out, since a name is text and a path may not be.
    paths: BTreeMap<String, PathBuf>,
}

impl<'a> FileIncluder<'a> {
    pub fn new(main: &'a Path, dirs: &'a [PathBuf]) -> Self {
        FileIncluder {
            main,
            dirs,
            paths: BTreeMap::new(),
        }
    }

    /// Makes a further main file known, so that its includes are sought beside it.
    pub fn add(&mut self, name: &str, path: &Path) {
        self.paths.insert(name.to_owned(), path.to_owned());
    }

    pub fn path(&self, name: &str) -> &Path {
        self.paths.get(name).map_or(self.main, PathBuf::as_path)
    }
}

impl Includer for FileIncluder<'_> {
    fn include(&mut self, request: IncludeRequest<'_>) -> Result<Included, String> {
        let is_absolute = Path::new(request.path).is_absolute();
        let beside = self.path(request.from).parent().map(Path::to_owned);
        let beside = beside.filter(|_| !request.angled || is_absolute);
        let mut bytes = Vec::new();
        for dir in beside.iter().chain(self.dirs) {
            let path = dir.join(request.path);
            let file = if is_standard_stream(&path) {
                Path::new("./-")
            } else {
                &path
            };
            match read(file, &mut bytes) {
                Ok(()) => {
                    let name = path.to_string_lossy().into_owned();
                    self.paths.insert(name.clone(), path);
                    return Ok(Included { name, bytes });
                }
                Err(error) if is_absent(&error) => {}
                Err(error) => return Err(cannot_read(&path, &error)),
            }
        }
        Err(match (request.angled, self.dirs.is_empty()) {
            _ if is_absolute => "there is no such file",
            (true, true) => "only `-I` directories are searched for `<...>`, and there are none",
            (true, false) => "it is in no `-I` directory",
            (false, _) => "it is neither beside the including file nor in an `-I` directory",
        }
        .into())
    }

    fn identity(&mut self, name: &str) -> String {
        let real = self.path(name).canonicalize();
        real.map_or(name.to_owned(), |path| path.to_string_lossy().into_owned())
    }
}

fn is_absent(error: &io::Error) -> bool {
    use io::ErrorKind::{IsADirectory, NotADirectory, NotFound};
    matches!(error.kind(), NotFound | NotADirectory | IsADirectory)
}
