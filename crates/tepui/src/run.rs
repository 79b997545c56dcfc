//! Executes a `.shader_test` on the CPU. It comes with the `cli` feature.

use tepui_ir::Module;
use tepui_run::Stop;
use tepui_run::executor::{IntelBackend, IntelKernel, IrBackend, TgsiBackend};
pub use tepui_run::{Failure, Picture, Report, Verdict};
use tepui_source::decode;
use tepui_source::shader_test::ShaderTest;

use crate::pipeline::Pipeline;
use crate::{Compiler, Device, Diagnostic, Emit, Includer, Options, Severity, Source, TargetEnv};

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
    /// and carries out its `[test]` section: on their TGSI for [`Emit::Tgsi`], on their kernels for
    /// [`Emit::Intel`], and else on their IR.
    pub fn run(
        &mut self,
        test: Source<'_>,
        options: &Options,
        includer: &mut dyn Includer,
        wants_picture: bool,
    ) -> Execution {
        let mut options = options.clone();
        options.target_env = TargetEnv::OpenGl;
        if !matches!(options.emit, Emit::Tgsi | Emit::Intel) {
            options.emit = Emit::Ir;
        }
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
                execute(&test, stages.as_deref(), &options, wants_picture)
            }
        };
        Execution {
            diagnostics,
            report,
        }
    }
}

fn execute(
    test: &ShaderTest,
    stages: Option<&[Module]>,
    options: &Options,
    wants_picture: bool,
) -> Report {
    let optimiser = options.for_optimiser();
    match options.emit {
        Emit::Tgsi => tepui_run::run(test, stages, &TgsiBackend { optimiser }, wants_picture),
        Emit::Intel => {
            let compile = |module: &Module| kernels(module, &optimiser, options.device);
            IntelBackend::new(&compile).run(test, stages, wants_picture)
        }
        _ => tepui_run::run(test, stages, &IrBackend::default(), wants_picture),
    }
}

/// All that the simulator learns of the compiler's work: bytes and side-cars.
fn kernels(
    module: &Module,
    optimiser: &tepui_opt::Options,
    device: Device,
) -> Result<Vec<IntelKernel>, Stop> {
    if device.passes_over(module.stage) {
        return Ok(Vec::new());
    }
    let compiled = tepui_intel::compile(module.clone(), optimiser, device.facts()).map_err(
        |error| match error
            .message
            .strip_suffix(" is not supported in Intel kernels")
        {
            Some(what) => Stop::Unsupported(format!("in Intel kernels, {what}")),
            None => Stop::Failed(error.message),
        },
    )?;
    let kernels = compiled.kernels.iter();
    Ok(kernels
        .map(|kernel| (kernel.bytes.clone(), compiled.side_car(kernel)))
        .collect())
}
