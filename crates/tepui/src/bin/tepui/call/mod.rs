//! What a command line asks for.

mod check;
mod names;

use std::borrow::Cow;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use tepui::{Emit, Options, Output, Source, Stage, TargetEnv};

use crate::format::{self, Format};
use crate::messages::MessageFormat;
use crate::output::Interrupts;

/// The name of standard input, and of standard output.
pub const STANDARD_STREAM: &str = "-";

pub struct Input {
    pub path: PathBuf,
    /// The `-fshader-stage` before it.
    pub stage: Option<Stage>,
}

impl Input {
    /// Its name in messages.
    pub fn name(&self) -> Cow<'_, str> {
        match is_standard_stream(&self.path) {
            true => "<stdin>".into(),
            false => self.path.to_string_lossy(),
        }
    }

    pub fn source<'a>(&self, name: &'a str, bytes: &'a [u8]) -> Source<'a> {
        let mut source = Source::new(name, bytes);
        source.stage = self.stage;
        source
    }

    pub fn is_shader_test(&self) -> bool {
        Source::new(&self.name(), "").is_shader_test()
    }
}

#[derive(Default)]
pub struct Dependencies {
    /// `-M`: the rule is the output.
    pub only: bool,
    /// `-MD`: the rule is written beside the output.
    pub also: bool,
    /// `-MF`
    pub file: Option<PathBuf>,
    /// `-MT`
    pub target: Option<PathBuf>,
    /// `-MP`
    pub phony_rules: bool,
}

#[derive(Default)]
pub struct Call {
    pub inputs: Vec<Input>,
    pub options: Options,
    pub include_dirs: Vec<PathBuf>,
    /// `-o`
    pub output: Option<PathBuf>,
    /// `--reflect`
    pub reflection: Option<PathBuf>,
    /// `-c` or `-S`: each input has an output that is named after it.
    pub separately: bool,
    /// `--link`: the inputs are one program.
    pub link: bool,
    /// As with glslangValidator, an output is named after its stage, and `-o` is never a folder.
    pub names_by_stage: bool,
    pub format: Option<Format>,
    /// `--vn`: the output is a C header that defines this array.
    pub array_name: Option<String>,
    pub dependencies: Dependencies,
    pub threads: Option<NonZeroUsize>,
    /// `--target-env`, if it is given.
    pub target_env: Option<TargetEnv>,
    /// `--verbose`: linking says what became of the varyings.
    pub verbose: bool,
    /// `--print-after` is given.
    pub prints_passes: bool,
    pub messages: MessageFormat,
    /// Shared by all jobs.
    pub interrupts: Interrupts,
}

impl Call {
    pub fn is_traced(&self) -> bool {
        self.options.time_passes || self.prints_passes
    }

    /// Whether a flag names a file to write, or a form to write it in.
    pub fn asks_for_files(&self) -> bool {
        self.output.is_some()
            || self.reflection.is_some()
            || self.format.is_some()
            || self.array_name.is_some()
            || self.dependencies.also
            || self.dependencies.file.is_some()
    }

    pub fn is_input(&self, path: &Path) -> bool {
        (self.inputs.iter()).any(|input| is_same_file(path, &input.path))
    }

    /// The environment that is given, or that the kinds of output and input imply.
    pub fn target_env_for(&self, inputs: &[Input]) -> TargetEnv {
        let is_for_opengl = matches!(
            self.options.emit,
            Emit::Glsl | Emit::Tgsi | Emit::Intel | Emit::IntelAssembly
        ) || inputs.iter().any(Input::is_shader_test);
        let implied = is_for_opengl.then_some(TargetEnv::OpenGl);
        self.target_env.or(implied).unwrap_or_default()
    }

    /// The inputs that are compiled together.
    pub fn jobs(&self) -> std::slice::Chunks<'_, Input> {
        self.inputs.chunks(if self.link {
            self.inputs.len().max(1)
        } else {
            1
        })
    }

    pub fn bytes_of(&self, output: Output) -> Option<Vec<u8>> {
        match output {
            Output::Spirv(words) => Some(match &self.array_name {
                Some(name) => format::header(name, &words),
                None => self.format.unwrap_or_default().bytes(&words),
            }),
            Output::Text(text) => Some(text.into_bytes()),
            Output::Tgsi(tgsi) => Some(tgsi.text().into()),
            Output::Intel(kernels) => kernels.into_iter().next().map(|kernel| kernel.bytes),
            _ => None,
        }
    }
}

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == STANDARD_STREAM
}

/// Whether both paths lead to one file on disk, however they are spelled.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one.is_file()
        && (one.canonicalize()).is_ok_and(|one| other.canonicalize().is_ok_and(|o| o == one))
}

/// Whether writing to `path` replaces nothing.
fn is_shared(path: &Path) -> bool {
    is_standard_stream(path) || path.as_os_str() == "/dev/null"
}
