//! What a command line asks for, which flags go together, and the names of the outputs.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use tepui::{Emit, OptionError, Options, Output, Source, Stage, TargetEnv};

use crate::format::{self, Format};
use crate::messages::MessageFormat;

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
}

impl Call {
    pub fn is_traced(&self) -> bool {
        self.options.time_passes || self.prints_passes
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

    /// The extension of an output that the command names.
    pub fn suffix(&self) -> &'static str {
        match self.options.emit {
            Emit::SpirvAssembly => "spvasm",
            Emit::Glsl => "glsl",
            Emit::Tgsi => "tgsi",
            Emit::Intel => "bin",
            Emit::IntelAssembly => "asm",
            Emit::Ir => "ir",
            _ => "spv",
        }
    }

    /// Where an input's output goes, if it has one.
    pub fn output_of(&self, input: &Input) -> Option<PathBuf> {
        match (self.options.emit, &self.output) {
            (Emit::Nothing, _) => None,
            _ if self.dependencies.only => None,
            (_, Some(path)) => Some(path.clone()),
            (Emit::Preprocessed, None) => Some(STANDARD_STREAM.into()),
            _ if self.link && self.names_by_stage => Some(".".into()),
            _ if self.link || input.is_shader_test() => Some(STANDARD_STREAM.into()),
            _ if self.separately => Some(self.named_after(input)),
            (Emit::Spirv, None) => Some("a.spv".into()),
            (Emit::Intel, None) => Some("a.bin".into()),
            _ => Some(STANDARD_STREAM.into()),
        }
    }

    /// Where the side-car of an output goes. One that is printed or dropped has none.
    pub fn side_car_of(&self, input: &Input) -> Option<PathBuf> {
        let output = self.output_of(input).filter(|path| !is_shared(path))?;
        match self.options.emit {
            Emit::Tgsi if self.link || input.is_shader_test() => {
                Some(output.join("interface.json"))
            }
            Emit::Tgsi | Emit::Intel => Some(with_suffix(output, "json")),
            _ => None,
        }
    }

    /// Where an input's Make rule goes, if it has one.
    pub fn depfile_of(&self, input: &Input) -> Option<PathBuf> {
        let Dependencies {
            only, also, file, ..
        } = &self.dependencies;
        if *only {
            let path = file.as_ref().or(self.output.as_ref());
            return Some(path.cloned().unwrap_or(STANDARD_STREAM.into()));
        }
        let beside = || with_suffix(self.compiled_name(input), "d");
        also.then(|| file.clone().unwrap_or_else(beside))
    }

    /// The target of an input's Make rule.
    pub fn rule_target_of(&self, input: &Input) -> PathBuf {
        let given = self.dependencies.target.clone();
        given.unwrap_or_else(|| self.compiled_name(input))
    }

    fn compiled_name(&self, input: &Input) -> PathBuf {
        match &self.output {
            Some(path) if !self.dependencies.only && !is_standard_stream(path) => path.clone(),
            _ => self.named_after(input),
        }
    }

    /// `src/x.vert` gives `x.vert.spv`. As with glslc, any extension but those of the six oldest
    /// stages is replaced.
    fn named_after(&self, input: &Input) -> PathBuf {
        let extension = input.path.extension().and_then(|text| text.to_str());
        let stem = match extension.and_then(Stage::from_extension) {
            _ if self.names_by_stage => input.stage.map(|stage| stage.extension().as_ref()),
            _ if is_standard_stream(&input.path) => Some("a".as_ref()),
            Some(
                Stage::Vertex
                | Stage::TessControl
                | Stage::TessEvaluation
                | Stage::Geometry
                | Stage::Fragment
                | Stage::Compute,
            ) => input.path.file_name(),
            _ => input.path.file_stem(),
        };
        with_suffix(stem.unwrap_or_default(), self.suffix())
    }

    /// Refuses flags that do not go together.
    pub fn check(&self) -> Result<(), OptionError> {
        let several = self.jobs().len() > 1;
        let links = self.link || self.inputs.iter().any(Input::is_shader_test);
        let has_link_flag = self.options.separable || !self.options.xfb_varyings.is_empty();
        let rule = &self.dependencies;
        let is_binary = self.options.emit == Emit::Spirv;
        let has_rule_flag = rule.file.is_some() || rule.target.is_some();
        let message = if self.inputs.is_empty() {
            "no input files"
        } else if has_link_flag && !links {
            "`--separable` and `--xfb-varyings` need `--link`"
        } else if links && self.options.emit == Emit::Preprocessed {
            "`-E` and `-M` take single shaders, so not `--link` or a `.shader_test`"
        } else if links
            && (is_binary || self.options.emit == Emit::Intel)
            && !self.names_by_stage
            && self.output.as_deref().is_none_or(is_standard_stream)
        {
            "a linked program needs `-o FOLDER`, which gets a file for each stage"
        } else if several && self.output.is_some() {
            "`-o` takes the output of one input, and there are several"
        } else if several && self.reflection.is_some() {
            "`--reflect` takes the interface of one input or program, and there are several"
        } else if self.options.reflect
            && matches!(self.options.emit, Emit::Nothing | Emit::Preprocessed)
        {
            "`--reflect` describes the SPIR-V, so not with `-fsyntax-only`, `-E` or `-M`"
        } else if several && is_binary && !self.separately {
            "several inputs need `-c`, which compiles each to a file of its own"
        } else if self.format.is_some() && !is_binary {
            "`-mfmt` only applies to binary SPIR-V, so not with `-S`, `-E`, `-M` or another `--emit`"
        } else if self.array_name.is_some() && !is_binary {
            "`--vn` only applies to binary SPIR-V"
        } else if rule.only && rule.also {
            "`-M` and `-MD` exclude each other"
        } else if (has_rule_flag || rule.phony_rules) && !rule.only && !rule.also {
            "`-MF`, `-MT` and `-MP` need `-M` or `-MD`"
        } else if several && has_rule_flag {
            "`-MF` and `-MT` take one input, and there are several"
        } else {
            return self.check_paths();
        };
        Err(OptionError::Invalid(message.into()))
    }

    /// Refuses to write over an input, or two things to one file.
    fn check_paths(&self) -> Result<(), OptionError> {
        let mut uses: HashMap<PathBuf, Use<'_>> = HashMap::with_capacity(2 * self.inputs.len());
        uses.extend(
            self.inputs
                .iter()
                .map(|input| (input.path.clone(), Use::Input)),
        );
        for input in self.jobs().map(|inputs| &inputs[0]) {
            let written = [
                (self.output_of(input), Use::Output(&input.path)),
                (self.side_car_of(input), Use::Output(&input.path)),
                (self.reflection.clone(), Use::Reflection),
                (self.depfile_of(input), Use::Rule(&input.path)),
            ];
            for (path, new) in written {
                let Some(path) = path.filter(|path| !is_shared(path)) else {
                    continue;
                };
                let old = *uses.entry(path.clone()).or_insert(new);
                if old != new {
                    let message = format!("`{}` would be both {old} and {new}", path.display());
                    return Err(OptionError::Invalid(message));
                }
            }
        }
        Ok(())
    }
}

/// What a call uses a file for.
#[derive(Clone, Copy, PartialEq)]
enum Use<'a> {
    Input,
    Output(&'a Path),
    Reflection,
    Rule(&'a Path),
}

impl std::fmt::Display for Use<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Use::Input => write!(formatter, "an input"),
            Use::Output(input) => write!(formatter, "the output of `{}`", input.display()),
            Use::Reflection => write!(formatter, "the reflection"),
            Use::Rule(input) => write!(formatter, "the Make rule of `{}`", input.display()),
        }
    }
}

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == STANDARD_STREAM
}

/// Whether writing to `path` replaces nothing.
fn is_shared(path: &Path) -> bool {
    is_standard_stream(path) || path.as_os_str() == "/dev/null"
}

fn with_suffix(name: impl Into<OsString>, suffix: &str) -> PathBuf {
    let mut name = name.into();
    name.push(".");
    name.push(suffix);
    name.into()
}
