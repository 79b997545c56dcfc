//! Finds the files that `#include` names.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::{IncludeRequest, Included, Includer, MAX_SOURCE_BYTES};

/// Enough for most files to be read in one call, without asking for their size.
const BUFFER_BYTES: usize = 16 << 10;

/// Reads includes from files, as the command does. It looks for `"x"` beside the including file
/// and then in each of its folders, and for `<x>` only in its folders.
///
/// ```no_run
/// use tepui::{Compiler, FileIncluder, Options, Source};
///
/// let bytes = std::fs::read("shaders/mesh.frag")?;
/// let source = Source::new("shaders/mesh.frag", &bytes);
/// let mut includer = FileIncluder::new(["shaders/include"]);
/// let compilation = Compiler::new().compile_with_includes(source, &Options::default(), &mut includer);
/// let watched = compilation.includes.iter().map(|name| includer.path(name));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct FileIncluder {
    folders: Vec<PathBuf>,
    /// The path behind each name, since a name is text and a path may not be.
    paths: BTreeMap<String, PathBuf>,
}

impl FileIncluder {
    /// One that searches these folders in order, as `-I` does.
    pub fn new(folders: impl IntoIterator<Item = impl Into<PathBuf>>) -> FileIncluder {
        FileIncluder {
            folders: folders.into_iter().map(Into::into).collect(),
            paths: BTreeMap::new(),
        }
    }

    /// Tells where a [`Source`](crate::Source) lies whose name is not its path.
    pub fn set_path(&mut self, name: &str, path: &Path) {
        self.paths.insert(name.to_owned(), path.to_owned());
    }

    /// The file that a name in a diagnostic, or among the includes, stands for.
    pub fn path<'a>(&'a self, name: &'a str) -> &'a Path {
        self.paths.get(name).map_or(name.as_ref(), PathBuf::as_path)
    }
}

impl Includer for FileIncluder {
    fn include(&mut self, request: IncludeRequest<'_>) -> Result<Included, String> {
        let is_absolute = Path::new(request.path).is_absolute();
        let beside = self.path(request.from).parent().map(Path::to_owned);
        let beside = beside.filter(|_| !request.angled || is_absolute);
        for folder in beside.iter().chain(&self.folders) {
            let path = folder.join(request.path);
            match read(&path) {
                Ok(bytes) => {
                    let name = path.to_string_lossy().into_owned();
                    self.paths.insert(name.clone(), path);
                    return Ok(Included { name, bytes });
                }
                Err(error) if is_absent(&error) => {}
                Err(error) => return Err(format!("cannot read `{}`: {error}", path.display())),
            }
        }
        Err(match (request.angled, self.folders.is_empty()) {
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

/// A file, up to just past the size that the compiler refuses.
pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?.take(MAX_SOURCE_BYTES as u64 + 1);
    let mut bytes = Vec::with_capacity(BUFFER_BYTES);
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn is_absent(error: &io::Error) -> bool {
    use io::ErrorKind::{IsADirectory, NotADirectory, NotFound};
    matches!(error.kind(), NotFound | NotADirectory | IsADirectory)
}
