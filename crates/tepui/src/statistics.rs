//! Counts what a target makes of a shader, for `tepui stats`.
//!
//! A target takes part with an arm in [`Emit::statistics`], which names its columns, and one in
//! `count`, which fills them for each variant that it writes of a stage.

use tepui_ir::{Body, Module, Op};

use crate::pipeline::Pipeline;
use crate::{Compiler, Diagnostic, Emit, Includer, Options, Output, Source, Stage};

/// The counts of one compiled stage.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Which stage.
    pub stage: Stage,
    /// Empty, unless the target compiles a stage in several ways.
    pub variant: &'static str,
    /// One for each name in [`Emit::statistics`].
    pub counts: Vec<u64>,
}

/// The outcome of measuring a shader or a program.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Measurement {
    /// In the pipeline's order. `None` exactly when one of the diagnostics is an error.
    pub rows: Option<Vec<Statistics>>,
    /// Errors and warnings, in the order in which they were found.
    pub diagnostics: Vec<Diagnostic>,
}

impl Emit {
    /// The names of what [`Compiler::measure`] counts, if it can measure this kind of output.
    pub fn statistics(self) -> Option<&'static [&'static str]> {
        match self {
            Emit::Spirv | Emit::Glsl => Some(&["instructions", "bytes", "varying_slots"]),
            Emit::Tgsi => Some(&["instructions", "temps", "immediates", "varying_slots"]),
            Emit::Intel => Some(&[
                "instructions",
                "registers",
                "spills",
                "fills",
                "sends",
                "loops",
                "cycles",
                "varying_slots",
            ]),
            _ => None,
        }
    }
}

impl Compiler {
    /// Compiles a stage file, or links a `.shader_test`, and counts what comes out.
    pub fn measure(
        &mut self,
        source: Source<'_>,
        options: &Options,
        includer: &mut dyn Includer,
    ) -> Measurement {
        if !source.is_shader_test() {
            let mut pipeline = self.lone_pipeline(source, options, includer);
            let rows = pipeline
                .optimised()
                .and_then(|module| rows(&mut pipeline, module, 0));
            let (rows, diagnostics, _) = pipeline.finish(rows, source.name);
            return Measurement { rows, diagnostics };
        }
        let mut is_first = true;
        let measure = |pipeline: &mut Pipeline<'_>, module: Module| {
            let slots = if std::mem::take(&mut is_first) {
                0
            } else {
                tepui_link::varyings::slots_read(&module)
            };
            rows(pipeline, module, slots)
        };
        let (linked, diagnostics, _) = self.link_then(&[source], options, includer, measure);
        Measurement {
            rows: linked.map(|linked| linked.stages.concat()),
            diagnostics,
        }
    }
}

fn rows(
    pipeline: &mut Pipeline<'_>,
    module: Module,
    varying_slots: usize,
) -> Option<Vec<Statistics>> {
    let stage = Stage::from(module.stage);
    let row = |(variant, counts): Variant| Statistics {
        stage,
        variant,
        counts: counts
            .into_iter()
            .chain([varying_slots])
            .map(|count| count as u64)
            .collect(),
    };
    Some(count(pipeline, module)?.into_iter().map(row).collect())
}

/// The name of a variant, and its counts but for the last, `varying_slots`.
type Variant = (&'static str, Vec<usize>);

fn count(pipeline: &mut Pipeline<'_>, module: Module) -> Option<Vec<Variant>> {
    if pipeline.options.emit == Emit::Tgsi {
        let code = pipeline.tgsi(module)?.shader.code;
        let temporaries = code.declared_temporaries() as usize;
        let counts = vec![code.instructions.len(), temporaries, code.immediates.len()];
        return Some(vec![("", counts)]);
    }
    if pipeline.options.emit == Emit::Intel {
        let compiled = pipeline.intel(module)?;
        let kernels = compiled.iter().flat_map(|compiled| &compiled.kernels);
        return Some(kernels.map(count_kernel).collect());
    }
    let operations = operation_count(&module);
    let counts = match (pipeline.options.emit, pipeline.output(module)?) {
        (Emit::Spirv, Output::Spirv(words)) => vec![
            tepui_spirv::instruction_count(&words),
            size_of_val(&words[..]),
        ],
        (Emit::Glsl, Output::Text(text)) => vec![operations, text.len()],
        _ => return pipeline.refuse("measuring this kind of output is not supported"),
    };
    Some(vec![("", counts)])
}

fn count_kernel(kernel: &tepui_intel::Kernel) -> Variant {
    let it = kernel.statistics();
    let cycles = it.cycles.try_into().unwrap_or(usize::MAX);
    let counts = vec![
        it.instructions,
        it.registers,
        it.spills,
        it.fills,
        it.sends,
        it.loops,
        cycles,
    ];
    match kernel.width() {
        8 => ("simd8", counts),
        _ => ("simd16", counts),
    }
}

/// The instructions of the IR, less those that only name a variable or close a region.
fn operation_count(module: &Module) -> usize {
    let mut count = 0;
    for body in module
        .functions
        .iter()
        .filter_map(|function| function.body.as_ref())
    {
        body.walk(Body::ROOT, &mut |_, inst| {
            let is_free = matches!(
                inst.op,
                Op::Variable
                    | Op::Access
                    | Op::Block(_)
                    | Op::Yield
                    | Op::Fallthrough
                    | Op::Unreachable
            );
            count += usize::from(!is_free);
        });
    }
    count
}
