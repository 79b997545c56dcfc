//! The compiler, and compiling a single stage with it.

use std::iter::zip;

use tepui_front::preprocess::NoIncludes;
use tepui_source::SourceMap;

use crate::pipeline::Pipeline;
use crate::{Compilation, Includer, Options, Source, webgl};

/// Compiles shaders one after another, and keeps buffers between them. Use one for each thread.
#[derive(Debug, Default)]
pub struct Compiler {
    /// One for each shader that is under way.
    sources: Vec<SourceMap>,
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
        let module = pipeline.read().and_then(|module| pipeline.improve(module));
        pipeline.conclude(module)
    }

    /// Compiles each shader as [`Self::compile_with_includes`] does, with the same results.
    ///
    /// It takes them all through one phase before the next, which keeps that phase's code in the
    /// processor's cache. It also holds them all in memory, so pass a dozen or two at a time.
    ///
    /// ```
    /// use tepui::{Compiler, FileIncluder, Options, Source};
    ///
    /// let shader = |name| (Source::new(name, "#version 450\nvoid main() {}"), FileIncluder::default());
    /// let mut shaders = ["a.vert", "a.frag"].map(shader);
    /// let compilations = Compiler::new().compile_each(&mut shaders, &Options::default());
    /// assert!(compilations.iter().all(|compilation| compilation.output.is_some()));
    /// ```
    pub fn compile_each(
        &mut self,
        shaders: &mut [(Source<'_>, impl Includer)],
        options: &Options,
    ) -> Vec<Compilation> {
        let maps = self.source_maps(shaders.len());
        let mut pipelines: Vec<Pipeline> = zip(shaders, maps)
            .map(|((source, includer), map)| lone_pipeline(*source, options, includer, map))
            .collect();
        let mut modules: Vec<_> = pipelines.iter_mut().map(Pipeline::read).collect();
        for (pipeline, module) in zip(&mut pipelines, &mut modules) {
            *module = module.take().and_then(|module| pipeline.improve(module));
        }
        zip(pipelines, modules)
            .map(|(pipeline, module)| pipeline.conclude(module))
            .collect()
    }

    /// For a stage that is not linked.
    pub(crate) fn lone_pipeline<'a>(
        &'a mut self,
        source: Source<'a>,
        options: &'a Options,
        includer: &'a mut dyn Includer,
    ) -> Pipeline<'a> {
        lone_pipeline(source, options, includer, &mut self.source_maps(1)[0])
    }

    pub(crate) fn pipeline<'a>(
        &'a mut self,
        source: Source<'a>,
        options: &'a Options,
        includer: &'a mut dyn Includer,
    ) -> Pipeline<'a> {
        Pipeline::new(source, options, includer, &mut self.source_maps(1)[0])
    }

    fn source_maps(&mut self, count: usize) -> &mut [SourceMap] {
        self.sources.resize_with(count, SourceMap::default);
        self.sources.iter_mut().for_each(SourceMap::clear);
        &mut self.sources
    }
}

fn lone_pipeline<'a>(
    mut source: Source<'a>,
    options: &'a Options,
    includer: &'a mut dyn Includer,
    map: &'a mut SourceMap,
) -> Pipeline<'a> {
    source.default_version = webgl::default_version(&[source], options, includer);
    Pipeline::new(source, options, includer, map)
}
