//! The compiler, and compiling a single stage with it.

use tepui_front::preprocess::NoIncludes;
use tepui_source::SourceMap;

use crate::pipeline::Pipeline;
use crate::{Compilation, Includer, Options, Source, webgl};

/// Compiles shaders one after another, and keeps buffers between them. Use one for each thread.
#[derive(Debug, Default)]
pub struct Compiler {
    sources: SourceMap,
}

impl Compiler {
    /// A compiler. Making one costs nothing.
    pub fn new() -> Compiler {
        Compiler::default()
    }

    /// Compiles a shader that includes no files.
    pub fn compile(&mut self, source: Source<'_>, options: &Options) -> Compilation {
        self.compile_with_includes(source, options, &mut NoIncludes)
    }

    /// Compiles a shader, and asks `includer` for each file that it includes.
    ///
    /// ```
    /// use tepui::{Compiler, IncludeRequest, Included, Includer, Options, Source};
    ///
    /// struct Pack;
    /// impl Includer for Pack {
    ///     fn include(&mut self, request: IncludeRequest) -> Result<Included, String> {
    ///         match request.path {
    ///             "main.glsl" => Ok(Included { name: "pack/main.glsl".into(), bytes: "void main() {}".into() }),
    ///             _ => Err("the pack lacks it".into()),
    ///         }
    ///     }
    /// }
    ///
    /// let source = Source::new("a.vert", "#version 450\n#include <main.glsl>");
    /// let compilation = Compiler::new().compile_with_includes(source, &Options::default(), &mut Pack);
    /// assert_eq!(compilation.includes, ["pack/main.glsl"]);
    /// ```
    pub fn compile_with_includes(
        &mut self,
        source: Source<'_>,
        options: &Options,
        includer: &mut dyn Includer,
    ) -> Compilation {
        let mut pipeline = self.lone_pipeline(source, options, includer);
        let output = pipeline.run();
        let reflection = pipeline.reflection.take();
        let trace = pipeline.trace();
        let (output, diagnostics, includes) = pipeline.finish(output, source.name);
        Compilation {
            reflection: reflection.filter(|_| output.is_some()),
            output,
            diagnostics,
            includes,
            trace,
        }
    }

    /// For a stage that is not linked.
    pub(crate) fn lone_pipeline<'a>(
        &'a mut self,
        mut source: Source<'a>,
        options: &'a Options,
        includer: &'a mut dyn Includer,
    ) -> Pipeline<'a> {
        source.default_version = webgl::default_version(&[source], options, includer);
        self.pipeline(source, options, includer)
    }

    pub(crate) fn pipeline<'a>(
        &'a mut self,
        source: Source<'a>,
        options: &'a Options,
        includer: &'a mut dyn Includer,
    ) -> Pipeline<'a> {
        self.sources.clear();
        Pipeline::new(source, options, includer, &mut self.sources)
    }
}
