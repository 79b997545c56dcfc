//! What a compilation gives back.

use crate::reflect::Reflection;
use crate::{Diagnostic, Error, Kernel, Tgsi};

/// The outcome of compiling one shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Compilation {
    /// `None` exactly when one of the diagnostics is an error.
    pub output: Option<Output>,
    /// Errors and warnings, in the order in which they were found.
    pub diagnostics: Vec<Diagnostic>,
    /// The names of the included files, each once. After an error, those read so far.
    pub includes: Vec<String>,
    /// The interface of the output, if [`Options::reflect`](crate::Options::reflect) asks for it.
    ///
    /// ```
    /// use tepui::{Compiler, Options, Source, Stage, reflect::ResourceClass};
    ///
    /// let text = "#version 450
    ///     layout(set = 1, binding = 2) uniform Camera { mat4 view; };
    ///     void main() { gl_Position = view[0]; }";
    /// let mut options = Options::default();
    /// options.reflect = true;
    /// let reflection = Compiler::new().compile(Source::new("a.vert", text), &options).reflection.unwrap();
    ///
    /// let camera = reflection.resources_of(ResourceClass::UniformBuffer).next().unwrap();
    /// assert_eq!((camera.set, camera.binding, camera.block_size), (Some(1), Some(2), Some(64)));
    /// assert_eq!(camera.stages, [Stage::Vertex]);
    /// ```
    pub reflection: Option<Reflection>,
    /// For people to read: what [`Options::print_after`](crate::Options::print_after) and
    /// [`Options::time_passes`](crate::Options::time_passes) ask for. Its form may change.
    pub trace: String,
}

impl Compilation {
    /// The output, or else all the diagnostics. On success the warnings are dropped.
    pub fn into_output(self) -> Result<Output, Error> {
        let diagnostics = self.diagnostics;
        self.output.ok_or(Error { diagnostics })
    }

    /// As [`into_output`](Self::into_output), where any output but a SPIR-V module is an error.
    pub fn into_spirv(self) -> Result<Vec<u32>, Error> {
        match self.into_output()? {
            Output::Spirv(words) => Ok(words),
            _ => Err(Error::of_call("the options do not ask for SPIR-V")),
        }
    }

    /// The output, if it is a SPIR-V module.
    pub fn spirv(&self) -> Option<&[u32]> {
        match &self.output {
            Some(Output::Spirv(words)) => Some(words),
            _ => None,
        }
    }

    /// The output, if it is text.
    pub fn text(&self) -> Option<&str> {
        match &self.output {
            Some(Output::Text(text)) => Some(text),
            Some(Output::Tgsi(tgsi)) => Some(tgsi.text()),
            _ => None,
        }
    }

    /// The JSON that goes with the output, if its kind has any. Of Intel kernels, the first's.
    pub fn side_car(&self) -> Option<String> {
        match &self.output {
            Some(Output::Intel(kernels)) => Some(kernels.first()?.side_car.clone()),
            other => crate::tgsi::side_car(other),
        }
    }
}

/// What [`Options::emit`](crate::Options::emit) asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// The words of a SPIR-V module.
    Spirv(Vec<u32>),
    /// Assembly, IR or preprocessed source.
    Text(String),
    /// A stage as TGSI.
    Tgsi(Tgsi),
    /// The kernels of a stage, the narrowest first. On Gen7.5 a stage before the fragment stage
    /// has none.
    Intel(Vec<Kernel>),
    /// The shader was only checked.
    Nothing,
}
