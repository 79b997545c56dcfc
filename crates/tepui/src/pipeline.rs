//! The pipeline of one stage, from bytes to output.

use tepui_front::preprocess;
use tepui_ir::Module;
use tepui_link::{BindingStyle, Separation, relaxed};
use tepui_source::{Diagnostics, Names, SourceMap, Span};

use crate::reflect::Reflection;
use crate::{Compilation, Diagnostic, Emit, Includer, Options, Output, Severity, Source, Tgsi};

/// One compilation. A step that gives `None` has reported why.
pub(crate) struct Pipeline<'a> {
    pub source: Source<'a>,
    pub options: &'a Options,
    pub front_end: tepui_front::Options,
    /// It holds the trace, to which the other phases add their times.
    pub optimiser: tepui_opt::Options,
    includer: &'a mut dyn Includer,
    pub sources: &'a mut SourceMap,
    pub diagnostics: Diagnostics,
    includes: Vec<String>,
    /// Of the stages written so far, if it is asked for.
    pub reflection: Option<Reflection>,
}

impl<'a> Pipeline<'a> {
    pub fn new(
        source: Source<'a>,
        options: &'a Options,
        includer: &'a mut dyn Includer,
        sources: &'a mut SourceMap,
    ) -> Pipeline<'a> {
        Pipeline {
            source,
            options,
            front_end: options.for_front_end(),
            includer,
            sources,
            diagnostics: options.new_diagnostics(),
            optimiser: options.for_optimiser(),
            includes: Vec::new(),
            reflection: None,
        }
    }

    /// The first of the three phases of a stage that is not linked. `-E` has only the last.
    pub fn read(&mut self) -> Option<Module> {
        (self.options.emit != Emit::Preprocessed).then(|| self.checked())?
    }

    /// The second phase.
    pub fn improve(&mut self, mut module: Module) -> Option<Module> {
        self.lint(&module, self.front_end.is_unit);
        self.demote_discards(&mut module);
        self.relax(std::slice::from_mut(&mut module), Separation::Program)?;
        if self.options.emit != Emit::Nothing {
            self.optimise(&mut module);
        }
        if matches!(self.options.emit, Emit::Spirv | Emit::SpirvAssembly) {
            self.number_interface(std::slice::from_mut(&mut module), BindingStyle::Glslc);
        }
        Some(module)
    }

    /// The last phase.
    pub fn conclude(mut self, improved: Option<Module>) -> Compilation {
        let output = match self.options.emit {
            Emit::Preprocessed => Some(Output::Text(self.preprocessed_text())),
            _ => improved.and_then(|module| self.output(module)),
        };
        let (reflection, trace, name) = (self.reflection.take(), self.trace(), self.source.name);
        let (output, diagnostics, includes) = self.finish(output, name);
        Compilation {
            reflection: reflection.filter(|_| output.is_some()),
            output,
            diagnostics,
            includes,
            trace,
        }
    }

    /// The source as a whole stage that is not linked.
    pub fn optimised(&mut self) -> Option<Module> {
        let module = self.checked()?;
        self.improve(module)
    }

    /// Makes Vulkan's stages of OpenGL's, if the options ask for that.
    pub fn relax(&mut self, stages: &mut [Module], separation: Separation) -> Option<()> {
        if !self.options.relaxed {
            return Some(());
        }
        let result = relaxed::translate(stages, &self.options.for_relaxing(separation));
        result.map_err(|error| self.diagnostics.report(error)).ok()
    }

    /// Settles locations and bindings, as far as the options ask.
    pub fn number_interface(&self, stages: &mut [Module], style: BindingStyle) {
        let options = self.options;
        for stage in stages.iter_mut() {
            tepui_link::add_binding_bases(stage, &options.binding_bases(stage.stage));
        }
        let is_for_registers = options.emit == Emit::Tgsi || options.emit.is_intel();
        if options.auto_map_locations || options.relaxed || is_for_registers {
            tepui_link::assign_locations(stages);
        }
        if options.auto_bind_uniforms || options.relaxed {
            let style = if options.relaxed {
                BindingStyle::Program
            } else {
                style
            };
            tepui_link::assign_bindings(stages, style, |stage| options.binding_bases(stage));
        }
    }

    pub fn lint(&mut self, module: &Module, is_unit: bool) {
        let check = || tepui_lint::check(module, is_unit, &mut self.diagnostics);
        self.optimiser.timed("warnings", check);
    }

    pub fn optimise(&self, module: &mut Module) {
        let optimise = || tepui_opt::optimise(module, &self.optimiser);
        self.optimiser.timed("rest of the optimiser", optimise);
    }

    pub fn trace(&self) -> String {
        let trace = self.optimiser.trace.as_deref();
        trace.map(tepui_opt::Trace::to_text).unwrap_or_default()
    }

    /// From SPIR-V 1.6 on, shaders that were built with glslc have derivatives after a `discard`.
    pub fn demote_discards(&self, module: &mut Module) {
        if matches!(self.options.emit, Emit::Spirv | Emit::SpirvAssembly)
            && module.stage == tepui_ir::Stage::Fragment
            && self.options.for_spirv().version >= tepui_spirv::Version::V1_6
        {
            tepui_opt::lower::discard_as_demote(module);
        }
    }

    /// Writes a stage that has been optimised.
    pub fn output(&mut self, module: Module) -> Option<Output> {
        let stopwatch = self.optimiser.start();
        let output = self.write(module);
        self.optimiser.stop(stopwatch, "back end");
        output
    }

    fn write(&mut self, module: Module) -> Option<Output> {
        if (matches!(self.options.emit, Emit::Glsl | Emit::Tgsi) || self.options.emit.is_intel())
            && let Some(flag) = self.options.spirv_only_flag()
        {
            return self.refuse(&format!(
                "{flag} is not supported for any output but SPIR-V"
            ));
        }
        Some(match self.options.emit {
            Emit::Nothing => Output::Nothing,
            Emit::Ir => Output::Text(tepui_ir::text::print(&module)),
            Emit::Spirv => Output::Spirv(self.spirv(module)?),
            // Nothing says what the operands of such an instruction are.
            Emit::SpirvAssembly if !module.raw.is_empty() => {
                return self
                    .refuse("`GL_EXT_spirv_intrinsics` is not supported in SPIR-V assembly");
            }
            Emit::SpirvAssembly => Output::Text(tepui_spirv::disassemble(&self.spirv(module)?)),
            Emit::Glsl => Output::Text(self.glsl(module)?),
            Emit::Tgsi => Output::Tgsi(Tgsi::new(self.tgsi(module)?)),
            Emit::Intel | Emit::IntelAssembly => Output::Intel(self.kernels(module)?),
            Emit::Preprocessed => return self.refuse("preprocessed text cannot be linked"),
        })
    }

    fn glsl(&mut self, module: Module) -> Option<String> {
        let written = tepui_glsl::write(module, &self.options.for_glsl_writer());
        written.map_err(|error| self.diagnostics.report(error)).ok()
    }

    pub fn refuse<T>(&mut self, message: &str) -> Option<T> {
        self.diagnostics.error(Span::NONE, message);
        None
    }

    /// The result unless there is an error, the diagnostics, and the includes. `name` starts a
    /// message that has no place.
    pub fn finish<T>(
        self,
        result: Option<T>,
        name: &str,
    ) -> (Option<T>, Vec<Diagnostic>, Vec<String>) {
        let diagnostics: Vec<Diagnostic> = (self.diagnostics.into_iter())
            .filter_map(|found| Diagnostic::new(found, self.options.warnings, name, self.sources))
            .collect();
        let has_failed = (diagnostics.iter()).any(|found| found.severity == Severity::Error);
        (result.filter(|_| !has_failed), diagnostics, self.includes)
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

    pub fn checked(&mut self) -> Option<Module> {
        let (errors, files) = (self.diagnostics.error_count(), self.sources.files().len());
        let mut names = Names::default();
        let stopwatch = self.optimiser.start();
        let mut preprocessed = preprocess::preprocess(
            self.main_file(),
            &self.options.for_preprocessor(&self.source),
            self.includer,
            &mut names,
            self.sources,
            &mut self.diagnostics,
        );
        self.optimiser.stop(stopwatch, "preprocessor");
        self.sources.set_first_line(files, self.source.first_line);
        preprocessed
            .includes
            .retain(|name| !self.includes.contains(name));
        self.includes.append(&mut preprocessed.includes);
        if preprocessed.stage.is_none() {
            self.report_unknown_stage();
        }
        if self.diagnostics.error_count() > errors {
            return None;
        }
        self.optimiser.timed("front end", || {
            tepui_front::compile(&preprocessed, names, &self.front_end, &mut self.diagnostics)
        })
    }

    fn spirv(&mut self, module: Module) -> Option<Vec<u32>> {
        let options = self.options.for_spirv();
        let words = if self.options.reflect {
            let written = tepui_spirv::write_and_reflect(module, &options, self.sources);
            written.map(|(words, stage)| {
                self.reflection.get_or_insert_default().add_stage(stage);
                words
            })
        } else {
            tepui_spirv::write(module, &options, self.sources)
        };
        words.map_err(|error| self.diagnostics.report(error)).ok()
    }

    fn report_unknown_stage(&mut self) {
        let help = "name the file `.vert`, `.tesc`, `.tese`, `.geom`, `.frag` or `.comp`, \
            or use `-fshader-stage=` or `#pragma shader_stage`";
        let error = tepui_source::Diagnostic::error(Span::NONE, "the shader's stage is unknown");
        self.diagnostics.report(error.with_help(help));
    }
}
