//! The Intel back end: kernels for Skylake and Haswell GPUs, with the state that a driver needs.
//!
//! `lower` removes what the hardware lacks. `select` turns each component of each value into
//! machine `code`, through the folding builder of `build`, and notes in `state` what the kernel
//! expects to find. The `passes` improve and order that code, `allocate` gives it registers,
//! `finish` makes it legal, and `write` encodes it. `pipeline` runs these for each width.

mod allocate;
mod build;
mod code;
mod device;
mod finish;
mod lower;
mod passes;
mod pipeline;
mod select;
mod state;
mod write;

use tepui_ir::{Module, Stage};
use tepui_opt::lower::Subroutines;
use tepui_opt::lower::lowered::{main_span, workgroup_size};
use tepui_source::{Diagnostic, Location, Span};

use code::Code;
pub use device::Device;
use state::State;
pub use write::Statistics;

/// A stage at one width.
#[derive(Clone, Debug)]
pub struct Kernel {
    pub bytes: Vec<u8>,
    code: Code,
    state: State,
}

impl Kernel {
    /// The number of lanes: 8 or 16.
    pub fn width(&self) -> u8 {
        self.code.width
    }

    pub fn statistics(&self) -> Statistics {
        write::statistics(&self.code)
    }
}

/// The kernels of a stage.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// The narrowest first. There is at least one.
    pub kernels: Vec<Kernel>,
    module: Module,
    subroutines: Subroutines,
    device: &'static Device,
}

impl Compiled {
    /// The JSON of the state that one of the kernels needs.
    pub fn side_car(&self, kernel: &Kernel) -> String {
        kernel
            .state
            .side_car(&self.module, &self.subroutines, &kernel.code, self.device)
    }

    /// One of the kernels as text. `line_of` describes the source line of a location.
    pub fn listing(&self, kernel: &Kernel, line_of: &dyn Fn(Location) -> Option<String>) -> String {
        write::listing(&kernel.code, self.device, line_of)
    }
}

impl Device {
    /// Whether there are kernels for a stage on this device.
    pub fn has_kernels(&self, stage: Stage) -> bool {
        matches!(stage, Stage::Fragment | Stage::Compute)
            || stage == Stage::Vertex && self.has_vertex_kernels
    }
}

/// Compiles an optimised stage, whose inputs and outputs have locations.
pub fn compile(
    mut module: Module,
    options: &tepui_opt::Options,
    device: &'static Device,
) -> Result<Compiled, Diagnostic> {
    let main = main_span(&module);
    if !device.has_kernels(module.stage) {
        let what = format!(
            "on {}, a {} shader",
            device.name,
            module.stage.description()
        );
        return Err(unsupported(main, &what));
    }
    if let Some((span, what)) = module.first_extended_use() {
        return Err(unsupported(span, &what));
    }
    let subroutines = lower::lower(&mut module, options)?;
    Ok(Compiled {
        kernels: kernels(&module, options, device)?,
        module,
        subroutines,
        device,
    })
}

/// The kernels of a lowered stage, the narrowest first.
fn kernels(
    module: &Module,
    options: &tepui_opt::Options,
    device: &'static Device,
) -> Result<Vec<Kernel>, Diagnostic> {
    let (main, mut job) = (
        main_span(module),
        pipeline::Job::new(module, options, device)?,
    );
    let is_possible = |&width: &u8| {
        (width == 8 || module.stage != Stage::Vertex)
            && thread_count(module, width) <= device.max_threads
    };
    let mut kernels: Vec<Kernel> = Vec::new();
    for width in [8, 16].into_iter().filter(is_possible) {
        let kernel = job
            .run(width)
            .and_then(|made| made.map(|made| encoded(made, device, main)).transpose());
        match kernel {
            Ok(kernel) => kernels.extend(kernel),
            // What the narrow kernel can do, the wide one may lack the room for.
            Err(_) if !kernels.is_empty() => {}
            Err(error) => return Err(error),
        }
        // A kernel that spills would do so with more lanes too.
        if kernels.first().is_some_and(|first| first.code.has_spills()) {
            break;
        }
    }
    match kernels.is_empty() {
        true => Err(unsupported(
            main,
            "a workgroup that needs so many threads or registers",
        )),
        false => Ok(kernels),
    }
}

fn encoded(
    (code, state): (Code, State),
    device: &Device,
    main: Span,
) -> Result<Kernel, Diagnostic> {
    finish::validate::run(&code, device)
        .map_err(|fault| Diagnostic::error(main, format!("internal error: {fault}")))?;
    let bytes =
        write::encode(&code, device).ok_or_else(|| too_many(main, "instructions in one branch"))?;
    Ok(Kernel { bytes, code, state })
}

/// How many threads of this width a workgroup takes.
fn thread_count(module: &Module, width: u8) -> u32 {
    let invocations = workgroup_size(module)
        .into_iter()
        .fold(1, u32::saturating_mul);
    invocations.div_ceil(width.into())
}

fn too_many(span: Span, what: &str) -> Diagnostic {
    Diagnostic::error(
        span,
        format!("the shader has more {what} than an Intel kernel can"),
    )
}

fn unsupported(span: Span, what: &str) -> Diagnostic {
    Diagnostic::error(span, format!("{what} is not supported in Intel kernels"))
}
