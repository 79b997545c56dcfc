//! Runs Intel machine code on the simulated execution unit of `tepui-eu`.
//!
//! It plays the driver and the rest of the GPU. It knows the module's interface, as OpenGL does,
//! but of the compiled shader only the bytes and the `side_car`. The `stages` build each thread's
//! payload and take its outputs, and the `units` serve its messages from the [`Resources`].

mod side_car;
mod stages;
mod units;

use std::cell::{Cell, RefCell};

use tepui_eu::{Device, Kernel};
use tepui_ir::{Module, Stage};
use tepui_source::shader_test::ShaderTest;

use self::side_car::State;
use self::units::Units;
use super::{Backend, Batch, Executor, Interface, IrBackend};
use crate::resources::{Resources, Uniforms};
use crate::{Report, Stop, Verdict};

/// A kernel's machine code, and the JSON text of its side-car.
pub type IntelKernel = (Vec<u8>, String);

/// Runs shaders as the kernels that a function compiles them to.
pub struct IntelBackend<'c> {
    /// Gives a stage's kernel in each width that it has. A stage with none runs on its IR, as the
    /// vertex stage must on Gen7.5.
    pub compile: &'c dyn Fn(&Module) -> Result<Vec<IntelKernel>, Stop>,
    /// How many instructions the threads of a batch may run before they count as endless.
    pub instruction_limit: u64,
}

impl<'c> IntelBackend<'c> {
    pub fn new(compile: &'c dyn Fn(&Module) -> Result<Vec<IntelKernel>, Stop>) -> Self {
        IntelBackend {
            compile,
            instruction_limit: 40_000_000,
        }
    }

    /// Does what [`crate::run`] does, once for each width, until a run does not pass.
    pub fn run(&self, test: &ShaderTest, stages: Option<&[Module]>, wants_picture: bool) -> Report {
        let mut round = Round {
            backend: self,
            number: 0,
            compiled: RefCell::default(),
            widths: Cell::new(1),
        };
        loop {
            let mut report = crate::run(test, stages, &round, wants_picture);
            if round.number > 0 {
                for failure in &mut report.failures {
                    failure.message += " (only in the second width)";
                }
            }
            round.number += 1;
            if report.verdict != Verdict::Pass || round.number == round.widths.get() {
                return report;
            }
        }
    }
}

/// One run of a test, in which each stage has its kernel of this number, or its last.
struct Round<'a> {
    backend: &'a IntelBackend<'a>,
    number: usize,
    compiled: RefCell<Vec<(Stage, Vec<IntelKernel>)>>,
    /// The most kernels that any stage has.
    widths: Cell<usize>,
}

impl Backend for Round<'_> {
    fn load<'m>(
        &self,
        module: &'m Module,
        interface: &Interface,
    ) -> Result<Box<dyn Executor + 'm>, Stop> {
        let mut compiled = self.compiled.borrow_mut();
        if self.number == 0 {
            compiled.push((module.stage, (self.backend.compile)(module)?));
        }
        let kernels = compiled
            .iter()
            .find(|it| it.0 == module.stage)
            .map_or(&[][..], |it| &it.1);
        self.widths.set(self.widths.get().max(kernels.len()));
        let Some((code, side_car)) = kernels.get(self.number).or(kernels.last()) else {
            return IrBackend::default().load(module, interface);
        };
        let stage = module.stage;
        let state = State::new(module, interface, side_car).map_err(|error| {
            Stop::Failed(format!(
                "in the side-car of the {} kernel, {error}",
                stage.description()
            ))
        })?;
        if (state.device, stage) == (Device::Gen75, Stage::Vertex) {
            return Err(Stop::Unsupported("a vertex kernel on Gen7.5".into()));
        }
        Ok(Box::new(IntelExecutor {
            kernel: Kernel::new(state.device, code).map_err(|fault| failure(&state, fault))?,
            state,
            instruction_limit: self.backend.instruction_limit,
        }))
    }
}

fn failure(state: &State, reason: impl std::fmt::Display) -> Stop {
    let (width, stage) = (state.width, state.stage.description());
    Stop::Failed(format!("in the SIMD{width} {stage} kernel, {reason}"))
}

struct IntelExecutor {
    kernel: Kernel,
    state: State,
    instruction_limit: u64,
}

impl Executor for IntelExecutor {
    fn execute(
        &mut self,
        batch: &mut Batch,
        uniforms: &Uniforms,
        resources: &mut Resources,
    ) -> Result<(), Stop> {
        let mut dispatcher = stages::Dispatcher {
            kernel: &self.kernel,
            units: Units::new(&self.state, uniforms, resources),
            budget: self.instruction_limit,
        };
        dispatcher
            .run(batch)
            .map_err(|reason| failure(&self.state, reason))
    }
}

/// The error says what is wrong with the kernel or its side-car.
type Outcome<T = ()> = Result<T, String>;

fn require(holds: bool, rule: &str) -> Outcome {
    if holds { Ok(()) } else { Err(rule.into()) }
}
