//! The pipeline, from bytes to output.

use tepui_front::preprocess::{self, NoIncludes, is_unsupported_stage};
use tepui_ir::Module;
use tepui_source::{Diagnostics, Names, SourceMap, Span};

use crate::{Compilation, Diagnostic, Emit, Includer, Options, Output, Severity, Source};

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
    pub fn compile_with_includes(
        &mut self,
        source: Source<'_>,
        options: &Options,
        includer: &mut dyn Includer,
    ) -> Compilation {
        self.sources.clear();
        let mut pipeline = Pipeline {
            source,
            options,
            includer,
            sources: &mut self.sources,
            diagnostics: Diagnostics::default(),
            includes: Vec::new(),
        };
        let output = pipeline.run();
        let diagnostics: Vec<Diagnostic> = (pipeline.diagnostics.into_iter())
            .filter_map(|found| {
                Diagnostic::new(found, options.warnings, source.name, pipeline.sources)
            })
            .collect();
        let has_failed = (diagnostics.iter()).any(|found| found.severity == Severity::Error);
        Compilation {
            output: output.filter(|_| !has_failed),
            diagnostics,
            includes: pipeline.includes,
        }
    }
}

/// One compilation. A step that gives `None` has reported why.
struct Pipeline<'a> {
    source: Source<'a>,
    options: &'a Options,
    includer: &'a mut dyn Includer,
    sources: &'a mut SourceMap,
    diagnostics: Diagnostics,
    includes: Vec<String>,
}

impl<'a> Pipeline<'a> {
    fn run(&mut self) -> Option<Output> {
        Some(match self.options.emit {
            Emit::Preprocessed => Output::Text(self.preprocessed_text()),
            Emit::Nothing => self.checked().map(|_| Output::Nothing)?,
            Emit::Ir => Output::Text(tepui_ir::text::print(&self.optimised()?)),
            Emit::Spirv => Output::Spirv(self.spirv()?),
            Emit::SpirvAssembly => Output::Text(tepui_spirv::disassemble(&self.spirv()?)),
        })
    }

    fn main_file(&self) -> preprocess::Source<'a> {
        preprocess::Source {
            name: self.source.name,
            bytes: self.source.bytes,
        }
    }

    fn preprocessed_text(&mut self) -> String {
        let preprocessed = preprocess::preprocess_to_text(
            self.main_file(),
            &self.options.for_preprocessor(&self.source),
            self.includer,
            &mut Names::default(),
            self.sources,
            &mut self.diagnostics,
        );
        self.includes = preprocessed.includes;
        preprocessed.text
    }

    fn checked(&mut self) -> Option<Module> {
        let mut names = Names::default();
        let mut preprocessed = preprocess::preprocess(
            self.main_file(),
            &self.options.for_preprocessor(&self.source),
            self.includer,
            &mut names,
            self.sources,
            &mut self.diagnostics,
        );
        self.includes = std::mem::take(&mut preprocessed.includes);
        if preprocessed.stage.is_none() {
            self.report_unknown_stage();
        }
        if self.diagnostics.has_errors() {
            return None;
        }
        let options = self.options.for_front_end();
        tepui_front::compile(&preprocessed, names, &options, &mut self.diagnostics)
    }

    fn optimised(&mut self) -> Option<Module> {
        let mut module = self.checked()?;
        tepui_opt::optimise(&mut module, &self.options.for_optimiser());
        Some(module)
    }

    fn spirv(&mut self) -> Option<Vec<u32>> {
        let module = self.optimised()?;
        let options = self.options.for_spirv(module.stage);
        let words = tepui_spirv::write(module, &options, self.sources);
        words.map_err(|error| self.diagnostics.report(error)).ok()
    }

    fn report_unknown_stage(&mut self) {
        let extension = self.source.extension();
        if is_unsupported_stage(extension) {
            let message = format!("the `{extension}` stage is not supported");
            return self.diagnostics.error(Span::NONE, message);
        }
        let help = "name the file `.vert`, `.tesc`, `.tese`, `.geom`, `.frag` or `.comp`, \
            or use `-fshader-stage=` or `#pragma shader_stage`";
        let error = tepui_source::Diagnostic::error(Span::NONE, "the shader's stage is unknown");
        self.diagnostics.report(error.with_help(help));
    }
}
