//! Runs the TGSI text of a shader, all lanes of a batch in step.
//!
//! It plays the driver: it knows the module's interface, as OpenGL does, but of the compiled shader
//! only the text and the side-car. Each temporary starts as [`POISON`], so that a read of a value
//! that was never written fails a test.

mod arithmetic;
mod bindings;
mod control;
mod memory;
mod neighbours;
mod ports;
mod registers;
mod texture;

use tepui_eu::POISON;
use tepui_ir::Module;
use tepui_tgsi::Shader;

use self::bindings::Bindings;
use self::ports::Ports;
use self::registers::Registers;
use super::{Backend, Batch, Executor, Interface, lockstep};
use crate::Stop;
use crate::resources::{Resources, Uniforms};

/// Compiles each shader to TGSI, and runs that.
#[derive(Clone, Debug)]
pub struct TgsiBackend {
    pub optimiser: tepui_opt::Options,
}

impl Backend for TgsiBackend {
    fn load<'m>(
        &self,
        module: &'m Module,
        interface: &Interface,
    ) -> Result<Box<dyn Executor + 'm>, Stop> {
        let compiled = tepui_tgsi::compile(module.clone(), &self.optimiser).map_err(|error| {
            match error.message.strip_suffix(" is not supported in TGSI") {
                Some(what) => Stop::Unsupported(format!("in TGSI, {what}")),
                None => Stop::Failed(error.message),
            }
        })?;
        let side_car = tepui_tgsi::Interface::to_json([&compiled.interface]);
        let side_car = serde_json::from_str(&side_car).map_err(|e| Stop::Failed(e.to_string()))?;
        let shader = tepui_tgsi::parse(&compiled.shader.to_string());
        let shader = shader.map_err(|error| Stop::Failed(error.to_string()))?;
        Ok(Box::new(TgsiExecutor {
            ports: Ports::new(module, interface, &shader, &side_car),
            bindings: Bindings::new(module, interface, &side_car),
            // Before this version, a shadow lookup obeys the texture's depth mode.
            has_scalar_shadows: module.version.at_least(130, 100),
            shader,
        }))
    }
}

struct TgsiExecutor {
    shader: Shader,
    ports: Ports,
    bindings: Bindings,
    has_scalar_shadows: bool,
}

impl Executor for TgsiExecutor {
    fn execute(
        &mut self,
        batch: &mut Batch,
        uniforms: &Uniforms,
        resources: &mut Resources,
    ) -> Result<(), Stop> {
        let lanes = batch.lanes.len();
        let mut registers = Registers::new(&self.shader, lanes, self.bindings.constants(uniforms))?;
        self.ports.read_inputs(batch, &mut registers);
        let mut machine = Machine {
            program: self,
            registers,
            shared: POISON
                .to_le_bytes()
                .repeat(self.bindings.shared_size.div_ceil(4)),
            batch,
            uniforms,
            resources,
            active: (0..lanes).collect(),
        };
        machine.run(lockstep::budget(lockstep::INSTRUCTION_LIMIT, lanes))?;
        self.ports.write_outputs(&machine.registers, machine.batch);
        Ok(())
    }
}

/// One batch while it runs.
struct Machine<'a, 'b> {
    program: &'a TgsiExecutor,
    registers: Registers,
    shared: Vec<u8>,
    batch: &'a mut Batch<'b>,
    uniforms: &'a Uniforms,
    resources: &'a mut Resources,
    /// The lanes that run the next instruction, in order.
    active: Vec<usize>,
}
