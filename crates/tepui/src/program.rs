//! Links several stages, and what that gives back.

use tepui_front::preprocess::NoIncludes;
use tepui_ir::Module;
use tepui_source::decode;
use tepui_source::shader_test::ShaderTest;

use crate::pipeline::Pipeline;
use crate::reflect::Reflection;
use crate::{Compiler, Diagnostic, Error, Includer, Options, Output, Source, Stage};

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
                let name = tepui_ir::Stage::from(*stage).description();
                result.extend(format!("[{name} shader]\n{}\n\n", text.trim_end()).bytes());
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
}
