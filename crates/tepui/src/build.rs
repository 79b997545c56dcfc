//! Compiles a folder of shaders from a `build.rs`.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::{Compiler, Emit, Error, FileIncluder, Options, Output, Severity, Source, Stage, files};

/// Compiles each stage file under a folder into `OUT_DIR`, from a `build.rs`.
///
/// ```no_run
/// fn main() -> Result<(), tepui::Error> {
///     tepui::Build::new("shaders").include("shaders/include").compile()
/// }
/// ```
///
/// `shaders/post/blur.frag` becomes `post/blur.frag.spv`, and `post/blur.frag.rs`, which has the
/// same words as a Rust expression, so that they are aligned:
///
/// ```text
/// const BLUR: &[u32] = include!(concat!(env!("OUT_DIR"), "/post/blur.frag.rs"));
/// ```
///
/// With [`Emit::Glsl`] it becomes `post/blur.frag.glsl`. Cargo is told to show the warnings, and to
/// run the script again when anything in the folder, or any include, changes.
#[derive(Clone, Debug)]
#[must_use]
pub struct Build {
    folder: PathBuf,
    include_folders: Vec<PathBuf>,
    options: Options,
    out_dir: Option<PathBuf>,
}

impl Build {
    /// For the files under `folder` whose extension is a [`Stage`]'s.
    pub fn new(folder: impl Into<PathBuf>) -> Build {
        Build {
            folder: folder.into(),
            include_folders: Vec::new(),
            options: Options::default(),
            out_dir: None,
        }
    }

    /// Also searches this folder for includes, as `-I` does.
    pub fn include(mut self, folder: impl Into<PathBuf>) -> Build {
        self.include_folders.push(folder.into());
        self
    }

    /// Compiles with these options, and not with the default ones.
    pub fn options(mut self, options: Options) -> Build {
        self.options = options;
        self
    }

    /// Writes here, and not to `OUT_DIR`.
    pub fn out_dir(mut self, folder: impl Into<PathBuf>) -> Build {
        self.out_dir = Some(folder.into());
        self
    }

    /// Compiles all, and gives the errors of all. A shader that fails keeps its earlier output.
    pub fn compile(&self) -> Result<(), Error> {
        let out_dir = (self.out_dir.clone()).or_else(|| Some(std::env::var_os("OUT_DIR")?.into()));
        let out_dir = out_dir.ok_or_else(|| {
            Error::of_call("`OUT_DIR` is not set: outside `build.rs`, use `out_dir`")
        })?;
        if !matches!(self.options.emit, Emit::Spirv | Emit::Glsl) {
            let message = "building anything but SPIR-V or GLSL is not supported";
            return Err(Error::of_call(message));
        }
        watch(&self.folder)?;
        let (mut compiler, mut diagnostics) = (Compiler::new(), Vec::new());
        for path in self.shaders()? {
            let relative = path.strip_prefix(&self.folder).unwrap_or(&path);
            let written = (self.compile_one(&mut compiler, &path))
                .and_then(|output| write(&out_dir.join(relative), output));
            if let Err(error) = written {
                diagnostics.extend(error.diagnostics);
            }
        }
        match diagnostics.is_empty() {
            true => Ok(()),
            false => Err(Error { diagnostics }),
        }
    }

    fn shaders(&self) -> Result<Vec<PathBuf>, Error> {
        let mut shaders = Vec::new();
        let walk = WalkDir::new(&self.folder).min_depth(1).follow_links(true);
        for entry in walk.sort_by_file_name() {
            let entry = entry.map_err(|error| Error::of_call(&error.to_string()))?;
            let extension = entry.path().extension().and_then(|text| text.to_str());
            if entry.file_type().is_file() && extension.and_then(Stage::from_extension).is_some() {
                shaders.push(entry.into_path());
            }
        }
        if shaders.is_empty() {
            let message = format!("there is no stage file under `{}`", self.folder.display());
            return Err(Error::of_call(&message));
        }
        Ok(shaders)
    }

    fn compile_one(&self, compiler: &mut Compiler, path: &Path) -> Result<Output, Error> {
        watch(path)?;
        let bytes = files::read(path).map_err(|error| failure("read", path, &error))?;
        let name = path.to_string_lossy();
        let mut includer = FileIncluder::new(&self.include_folders);
        includer.set_path(&name, path);
        let source = Source::new(&name, &bytes);
        let compilation = compiler.compile_with_includes(source, &self.options, &mut includer);
        for name in &compilation.includes {
            watch(includer.path(name))?;
        }
        for warning in &compilation.diagnostics {
            if warning.severity == Severity::Warning && compilation.output.is_some() {
                let text = warning.to_string();
                text.lines()
                    .for_each(|line| println!("cargo:warning={line}"));
            }
        }
        compilation.into_output()
    }
}

fn watch(path: &Path) -> Result<(), Error> {
    match path.to_str() {
        Some(text) if !text.contains(['\n', '\r']) => println!("cargo:rerun-if-changed={text}"),
        _ => return Err(Error::of_call(&format!("Cargo cannot watch {path:?}"))),
    }
    Ok(())
}

fn write(stem: &Path, output: Output) -> Result<(), Error> {
    let files: Vec<(&str, Vec<u8>)> = match output {
        Output::Spirv(words) => vec![
            (".spv", words.iter().flat_map(|w| w.to_le_bytes()).collect()),
            (".rs", format!("&{words:?}\n").into_bytes()),
        ],
        Output::Text(text) => vec![(".glsl", text.into_bytes())],
        _ => Vec::new(),
    };
    for (suffix, bytes) in files {
        let mut path = stem.to_owned();
        path.as_mut_os_string().push(suffix);
        (fs::create_dir_all(stem.parent().unwrap_or(stem)))
            .and_then(|()| replace(&path, &bytes))
            .map_err(|error| failure("write", &path, &error))?;
    }
    Ok(())
}

/// A failure leaves the earlier file.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut temporary = path.to_owned();
    temporary.as_mut_os_string().push(".tmp");
    (fs::write(&temporary, bytes))
        .and_then(|()| fs::rename(&temporary, path))
        .inspect_err(|_| drop(fs::remove_file(&temporary)))
}

fn failure(verb: &str, path: &Path, error: &io::Error) -> Error {
    Error::of_call(&format!("cannot {verb} `{}`: {error}", path.display()))
}
