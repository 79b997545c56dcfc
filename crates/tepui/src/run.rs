//! Executes a `.shader_test` on the CPU. It comes with the `cli` feature.

use tepui_ir::Module;
use tepui_run::executor::{Backend, IrBackend, TgsiBackend};
pub use tepui_run::{Failure, Picture, Report, Verdict};
use tepui_source::decode;
use tepui_source::shader_test::ShaderTest;

use crate::compiler::Pipeline;
use crate::{Compiler, Diagnostic, Emit, Includer, Options, Severity, Source, TargetEnv};

/// The outcome of running a test.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Execution {
    /// What compiling and linking had to say. A test may expect errors.
    pub diagnostics: Vec<Diagnostic>,
    /// How the test ended.
    pub report: Report,
}

impl Compiler {
    /// Links the shaders of a `.shader_test` by OpenGL's rules, optimises them as `options` say,
    /// and carries out its `[test]` section: on their TGSI for [`Emit::Tgsi`], else on their IR.
    pub fn run(
        &mut self,
        test: Source<'_>,
        options: &Options,
        includer: &mut dyn Includer,
        wants_picture: bool,
    ) -> Execution {
        let mut options = options.clone();
        options.target_env = TargetEnv::OpenGl;
        let optimiser = options.for_optimiser();
        let backend: &dyn Backend = if options.emit == Emit::Tgsi {
            &TgsiBackend { optimiser }
        } else {
            options.emit = Emit::Ir;
            &IrBackend::default()
        };
        let keep = |pipeline: &mut Pipeline<'_>, module: Module| match options.relaxed {
            true => pipeline.refuse("running a test with `--relaxed` is not supported"),
            false => Some(module),
        };
        let (linked, diagnostics, _) = self.link_then(&[test], &options, includer, keep);
        let stages = linked.map(|linked| linked.stages);
        let unsupported = diagnostics.iter().find(|found| {
            found.severity == Severity::Error && found.message.contains("not supported")
        });
        let report = match unsupported {
            Some(error) => Report {
                verdict: Verdict::Skip(error.message.clone()),
                failures: Vec::new(),
                picture: None,
            },
            None => {
                let text = decode(test.bytes);
                let test = ShaderTest::parse(&text);
                tepui_run::run(&test, stages.as_deref(), backend, wants_picture)
            }
        };
        Execution {
            diagnostics,
            report,
        }
    }
}
