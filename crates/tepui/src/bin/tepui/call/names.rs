//! Where each output of a call goes.

use std::ffi::OsString;
use std::path::PathBuf;

use tepui::{Emit, Stage};

use super::{Call, Dependencies, Input, STANDARD_STREAM, is_shared, is_standard_stream};

impl Call {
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
        let output = || self.output_of(input).filter(|path| !is_shared(path));
        match self.options.emit {
            Emit::Tgsi if self.link || input.is_shader_test() => {
                Some(output()?.join("interface.json"))
            }
            Emit::Tgsi | Emit::Intel => Some(with_suffix(output()?, "json")),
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
}

fn with_suffix(name: impl Into<OsString>, suffix: &str) -> PathBuf {
    let mut name = name.into();
    name.push(".");
    name.push(suffix);
    name.into()
}
