//! Compiles the units of a program, links them, and writes each stage.

use std::sync::Arc;

use tepui_front::preprocess::{NoIncludes, parse_version};
use tepui_ir::{Module, Version};
use tepui_link::{BindingStyle, Separation, varyings};
use tepui_source::shader_test::{Requirements, ShaderTest};
use tepui_source::{Span, decode};

use crate::compiler::Pipeline;
use crate::named_strings::NamedStrings;
use crate::reflect::Reflection;
use crate::{
    Compiler, Diagnostic, Emit, Error, Includer, MAX_SOURCE_BYTES, Options, Output, Source, Stage,
};

/// The outcome of linking.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Program {
    /// The stages in the pipeline's order. `None` exactly when one of the diagnostics is an error.
    pub stages: Option<Vec<(Stage, Output)>>,
    /// Errors and warnings, in the order in which they were found.
    pub diagnostics: Vec<Diagnostic>,
    /// The names of the included files, each once.
    pub includes: Vec<String>,
    /// For people to read: the slots between each two stages before and after optimisation, and
    /// why each varying that was left alone was.
    pub varyings: String,
    /// As [`Compilation::trace`](crate::Compilation::trace). It is empty after an error.
    pub trace: String,
    /// The interface of all stages together, if [`Options::reflect`] asks for it.
    pub reflection: Option<Reflection>,
}

/// What has been made of each stage of a program.
pub(crate) struct Linked<T> {
    pub stages: Vec<T>,
    pub varyings: varyings::Report,
    pub trace: String,
    pub reflection: Option<Reflection>,
}

impl Program {
    /// The stages, or else all the diagnostics. On success the warnings are dropped.
    ///
    /// ```
    /// use tepui::{Compiler, Options, Output, Source, Stage};
    ///
    /// let vertex = "#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex); }";
    /// let fragment = "#version 450\nlayout(location = 0) out vec4 c; void main() { c = vec4(1); }";
    /// let sources = [Source::new("a.vert", vertex), Source::new("a.frag", fragment)];
    /// let stages = Compiler::new().link(&sources, &Options::default()).into_stages()?;
    /// assert!(matches!(stages[1], (Stage::Fragment, Output::Spirv(_))));
    /// # Ok::<(), tepui::Error>(())
    /// ```
    pub fn into_stages(self) -> Result<Vec<(Stage, Output)>, Error> {
        let diagnostics = self.diagnostics;
        self.stages.ok_or(Error { diagnostics })
    }

    /// The JSON that goes with the stages, if their kind has any.
    pub fn side_car(&self) -> Option<String> {
        crate::tgsi::side_car(self.stages.iter().flatten().map(|stage| &stage.1))
    }

    /// The `.shader_test` that this was linked from, with one section of text for each stage in
    /// place of its units. All other bytes stay. `None` unless each stage's output is text.
    pub fn to_shader_test(&self, original: &[u8]) -> Option<Vec<u8>> {
        let mut unwritten: Vec<&(Stage, Output)> = self.stages.as_ref()?.iter().collect();
        let text = decode(original);
        let test = ShaderTest::parse(&text);
        // Decoding keeps the lines, though perhaps not their bytes.
        let mut lines = original.split_inclusive(|&byte| byte == b'\n');
        let mut take = |count| {
            lines
                .by_ref()
                .take(count)
                .flatten()
                .copied()
                .collect::<Vec<u8>>()
        };
        let mut result = take(test.preamble.lines().count());
        for section in &test.sections {
            let bytes = take(1 + section.body.lines().count());
            let Some((extension, _)) = section.shader() else {
                result.extend(bytes);
                continue;
            };
            for (stage, output) in
                unwritten.extract_if(.., |(stage, _)| stage.extension() == extension)
            {
                let Output::Text(text) = output else {
                    return None;
                };
                result.extend(
                    format!(
                        "[{} shader]\n{}\n\n",
                        tepui_ir::Stage::from(*stage).description(),
                        text.trim_end()
                    )
                    .bytes(),
                );
            }
        }
        Some(result)
    }
}

impl Compiler {
    /// Links shaders that include no files. Several of one stage are its units, and a source
    /// named `*.shader_test` stands for the shaders in it.
    ///
    /// ```
    /// use tepui::{Compiler, Options, Source};
    ///
    /// let vertex = "#version 450\nlayout(location = 0) out vec2 uv; void main() {}";
    /// let fragment = "#version 450\nlayout(location = 0) in vec3 uv; void main() {}";
    /// let sources = [Source::new("a.vert", vertex), Source::new("a.frag", fragment)];
    ///
    /// let program = Compiler::new().link(&sources, &Options::default());
    /// assert!(program.stages.is_none());
    /// assert!(program.diagnostics[0].message.starts_with("`uv` has the type `vec3` here"));
    /// ```
    pub fn link(&mut self, sources: &[Source<'_>], options: &Options) -> Program {
        self.link_with_includes(sources, options, &mut NoIncludes)
    }

    /// Links shaders, and asks `includer` for each file that they include.
    pub fn link_with_includes(
        &mut self,
        sources: &[Source<'_>],
        options: &Options,
        includer: &mut dyn Includer,
    ) -> Program {
        let write = |pipeline: &mut Pipeline<'_>, module: Module| {
            Some((Stage::from(module.stage), pipeline.output(module)?))
        };
        let (mut linked, diagnostics, includes) = self.link_then(sources, options, includer, write);
        let reflection = linked.as_mut().and_then(|one| one.reflection.take());
        let trace = linked.as_mut().map(|one| std::mem::take(&mut one.trace));
        let (stages, varyings) = linked
            .map(|one| (one.stages, one.varyings.to_string()))
            .unzip();
        Program {
            stages,
            varyings: varyings.unwrap_or_default(),
            trace: trace.unwrap_or_default(),
            reflection,
            diagnostics,
            includes,
        }
    }

    /// Links and optimises, and then gives each stage to `finish`. The result is as [`Pipeline::finish`]'s.
    pub(crate) fn link_then<T>(
        &mut self,
        sources: &[Source<'_>],
        options: &Options,
        includer: &mut dyn Includer,
        mut finish: impl FnMut(&mut Pipeline<'_>, Module) -> Option<T>,
    ) -> (Option<Linked<T>>, Vec<Diagnostic>, Vec<String>) {
        let texts: Vec<Option<Arc<str>>> = (sources.iter())
            .map(|source| source.is_shader_test().then(|| decode(source.bytes)))
            .collect();
        let first = sources.first().copied().unwrap_or(Source::new("", ""));
        let default_version = crate::webgl::default_version(sources, options, includer);
        let mut strings = NamedStrings::new(texts.iter().flatten().map(|text| &**text), includer);
        let mut linking = Linking {
            pipeline: self.pipeline(first, options, &mut strings),
            units: Vec::new(),
            separation: if options.separable {
                Separation::Program
            } else {
                Separation::None
            },
        };
        linking.pipeline.front_end.is_unit = true;
        for (&source, text) in sources.iter().zip(&texts) {
            match text {
                Some(text) => linking.add_shader_test(source, text),
                None => linking.add_unit(Source {
                    default_version,
                    ..source
                }),
            }
        }
        let linked = linking.link().and_then(|(stages, varyings)| {
            let finish = |module| finish(&mut linking.pipeline, module);
            let stages = stages.into_iter().map(finish).collect::<Option<_>>()?;
            let reflection = linking.pipeline.reflection.take();
            Some(Linked {
                stages,
                varyings,
                trace: linking.pipeline.trace(),
                reflection,
            })
        });
        let name = if sources.len() == 1 {
            first.name
        } else {
            "tepui"
        };
        let (linked, diagnostics, mut includes) = linking.pipeline.finish(linked, name);
        includes.retain(|name| !strings.contains(name));
        (linked, diagnostics, includes)
    }
}

struct Linking<'a> {
    pipeline: Pipeline<'a>,
    units: Vec<Module>,
    separation: Separation,
}

impl<'a> Linking<'a> {
    fn add_unit(&mut self, source: Source<'a>) {
        self.pipeline.source = source;
        self.units.extend(self.pipeline.checked());
    }

    fn add_shader_test(&mut self, file: Source<'a>, text: &'a str) {
        if file.bytes.len() > MAX_SOURCE_BYTES {
            return self.error(format!("the file has more than {MAX_SOURCE_BYTES} bytes"));
        }
        let test = ShaderTest::parse(text);
        let requirements = test.requirements();
        if requirements.has_separate_stages {
            self.separation = Separation::Stages;
        } else if requirements.is_separable {
            self.separation = Separation::Program;
        }
        let default_version = match required_version(requirements) {
            Ok(version) => version,
            Err(message) => return self.error(format!("in `[require]`, {message}")),
        };
        for section in &test.sections {
            if let Some((extension, text)) = section.shader() {
                self.add_unit(Source {
                    bytes: text.as_bytes(),
                    stage: Stage::from_extension(extension),
                    first_line: section.line,
                    default_version,
                    ..file
                });
            } else if !section.is_known() {
                self.error(format!("the section `[{}]` is not supported", section.name));
            }
        }
    }

    fn link(&mut self) -> Option<(Vec<Module>, varyings::Report)> {
        let options = self.pipeline.options;
        if self.pipeline.diagnostics.has_errors() {
            return None;
        }
        if self.units.is_empty() {
            self.error("there is no shader to link".to_owned());
            return None;
        }
        let linker = tepui_link::Options {
            separation: self.separation,
            limits: &options.limits(),
            captured: &options.xfb_varyings,
            may_move_uniforms: options.may_move_uniforms || options.emit.is_intel(),
        };
        let units = std::mem::take(&mut self.units);
        let link = || tepui_link::link(units, &linker, &mut self.pipeline.diagnostics);
        let mut stages = self.pipeline.optimiser.timed("linker", link)?;
        for stage in &mut stages {
            self.pipeline.lint(stage, false);
            self.pipeline.demote_discards(stage);
        }
        self.pipeline.relax(&mut stages, self.separation)?;
        let mut varyings = varyings::Report::default();
        if options.emit != Emit::Nothing {
            for stage in &mut stages {
                self.pipeline.optimise(stage);
            }
            varyings = varyings::optimise(&mut stages, &linker, &self.pipeline.optimiser);
        }
        // GLSL matches by name, and keeps the interface as the source declares it.
        if options.emit != Emit::Glsl {
            self.pipeline
                .number_interface(&mut stages, BindingStyle::Program);
        }
        Some((stages, varyings))
    }

    fn error(&mut self, message: String) {
        self.pipeline.diagnostics.error(Span::NONE, message);
    }
}

fn required_version(requirements: Requirements) -> Result<Option<Version>, String> {
    let Some(number) = requirements
        .glsl_version
        .or(requirements.is_es.then_some(100))
    else {
        return Ok(None);
    };
    let profile = if requirements.is_es && number > 100 {
        "es"
    } else {
        ""
    };
    parse_version(&number.to_string(), profile).map(Some)
}
