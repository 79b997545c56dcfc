//! The pipeline of a program: its units are compiled, linked and optimised together.

use std::sync::Arc;

use tepui_front::preprocess::parse_version;
use tepui_ir::{Api, Module, Version};
use tepui_link::{BindingStyle, Separation, varyings};
use tepui_source::shader_test::{Requirements, ShaderTest};
use tepui_source::{Span, decode};

use crate::named_strings::NamedStrings;
use crate::pipeline::Pipeline;
use crate::reflect::Reflection;
use crate::{Compiler, Diagnostic, Emit, Includer, MAX_SOURCE_BYTES, Options, Source, Stage};

/// What has been made of each stage of a program.
pub(crate) struct Linked<T> {
    pub stages: Vec<T>,
    pub varyings: varyings::Report,
    pub trace: String,
    pub reflection: Option<Reflection>,
}

impl Compiler {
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
            must_fit_locations: options.api() == Api::OpenGl && options.emit != Emit::Glsl,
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
