//! Runs the IR itself, all lanes of a batch in step.
//!
//! Each value and variable has registers of its own, since no function is ever entered twice at
//! once. Lanes part at a branch and meet again at its end, so a barrier has nothing to wait for.
//!
//! What GLSL leaves undefined is [`poison`], so that a wrong optimisation fails a test: a variable
//! before it is written, and a derivative for which a lane of the quad is not running.

mod control;
mod intrinsics;
mod memory;
mod plan;
mod texture;
mod values;

use tepui_ir::{Body, Module, Scalar, Type, Value, ValueKind};

use super::{Backend, Batch, Executor, Interface, lockstep};
use crate::Stop;
use crate::resources::{Resources, Uniforms};
use control::Exit;
use plan::Plan;

/// The most registers that all lanes may have together.
const MAX_REGISTERS: usize = 1 << 26;

/// Runs shaders on their IR.
#[derive(Clone, Copy, Debug)]
pub struct IrBackend {
    /// How many instructions a batch may run before it counts as endless. A wide batch gets
    /// fewer, so that it is stopped about as soon.
    pub instruction_limit: u64,
}

impl Default for IrBackend {
    fn default() -> IrBackend {
        IrBackend {
            instruction_limit: lockstep::INSTRUCTION_LIMIT,
        }
    }
}

impl Backend for IrBackend {
    fn load<'m>(
        &self,
        module: &'m Module,
        interface: &Interface,
    ) -> Result<Box<dyn Executor + 'm>, Stop> {
        Ok(Box::new(IrExecutor {
            module,
            plan: Plan::new(module, interface)?,
            registers: Registers::default(),
            instruction_limit: self.instruction_limit,
        }))
    }
}

/// A value that no test expects. Unlike a NaN, it fails a comparison whichever way that is put.
fn poison(scalar: Scalar) -> u64 {
    match scalar {
        Scalar::F16 => scalar.encode(6e4),
        Scalar::F32 | Scalar::F64 => scalar.encode(1e30),
        _ => 0x5A5A_5A5A_5A5A_5A5A & scalar.mask(),
    }
}

fn too_many_registers() -> Stop {
    let what = format!("a batch of invocations with more than {MAX_REGISTERS} scalars");
    Stop::Unsupported(what)
}

struct IrExecutor<'m> {
    module: &'m Module,
    plan: Plan,
    registers: Registers,
    instruction_limit: u64,
}

impl Executor for IrExecutor<'_> {
    fn execute(
        &mut self,
        batch: &mut Batch,
        uniforms: &Uniforms,
        resources: &mut Resources,
    ) -> Result<(), Stop> {
        let (plan, registers, lanes) = (&self.plan, &mut self.registers, batch.lanes.len());
        if registers.lanes != lanes {
            *registers = Registers::new(plan.register_count, lanes)?;
            registers.splat(plan.constants.start, &plan.constants.words);
        }
        let (inputs, outputs) = (batch.inputs().len(), batch.outputs_mut().len());
        registers.words[..inputs].copy_from_slice(batch.inputs());
        registers.words[inputs..][..outputs].fill(0);
        registers.splat(plan.privates.start, &plan.privates.words);

        let mut machine = Machine {
            module: self.module,
            plan,
            registers,
            shared: plan.shared.clone(),
            batch,
            uniforms,
            resources,
            exits: vec![None; lanes],
            budget: lockstep::budget(self.instruction_limit, lanes),
            depth: 0,
        };
        machine.run()?;
        let results = &self.registers.words[inputs..][..outputs];
        batch.outputs_mut().copy_from_slice(results);
        Ok(())
    }
}

/// A register is one word in every lane. A value of several scalars has consecutive ones.
#[derive(Default)]
struct Registers {
    words: Vec<u64>,
    lanes: usize,
}

impl Registers {
    fn new(count: usize, lanes: usize) -> Result<Registers, Stop> {
        match count.checked_mul(lanes) {
            Some(total @ ..=MAX_REGISTERS) => Ok(Registers {
                words: vec![0; total],
                lanes,
            }),
            _ => Err(too_many_registers()),
        }
    }

    #[inline]
    fn get(&self, register: usize, lane: usize) -> u64 {
        self.words[register * self.lanes + lane]
    }

    #[inline]
    fn set(&mut self, register: usize, lane: usize, bits: u64) {
        self.words[register * self.lanes + lane] = bits;
    }

    fn float(&self, register: usize, lane: usize) -> f32 {
        f32::from_bits(self.get(register, lane) as u32)
    }

    /// Sets consecutive registers, in every lane.
    fn splat(&mut self, first: usize, words: &[u64]) {
        let registers = self.words[first * self.lanes..].chunks_exact_mut(self.lanes);
        for (register, &bits) in registers.zip(words) {
            register.fill(bits);
        }
    }

    /// Copies consecutive registers, in every lane.
    fn copy(&mut self, from: usize, to: usize, count: usize) {
        let source = from * self.lanes..(from + count) * self.lanes;
        self.words.copy_within(source, to * self.lanes);
    }
}

/// One batch while it runs.
struct Machine<'a, 'b> {
    module: &'a Module,
    plan: &'a Plan,
    registers: &'a mut Registers,
    /// The workgroup's variables.
    shared: Vec<u64>,
    batch: &'a mut Batch<'b>,
    uniforms: &'a Uniforms,
    resources: &'a mut Resources,
    /// For each lane, the exit that it is on its way to.
    exits: Vec<Option<Exit>>,
    /// How many more instructions may run.
    budget: u64,
    /// How many regions are running, through all calls.
    depth: usize,
}

/// The function that is running.
#[derive(Clone, Copy)]
struct Frame<'a> {
    module: &'a Module,
    plan: &'a Plan,
    body: &'a Body,
    function: &'a plan::FunctionPlan,
}

impl Frame<'_> {
    /// The first register of a value.
    #[inline]
    fn register(&self, value: Value) -> usize {
        match value.kind() {
            ValueKind::Local(index) => self.function.values[index],
            ValueKind::Const(constant) => self.plan.constant_registers[constant.index()],
            ValueKind::Global(global) => self.plan.global_registers[global.index()],
        }
    }

    #[inline]
    fn ty(&self, value: Value) -> Type {
        self.module.type_of(self.body, value)
    }

    fn scalar(&self, value: Value) -> Scalar {
        self.ty(value).component().unwrap_or(Scalar::U64)
    }

    /// How many registers a value has.
    fn size(&self, value: Value) -> usize {
        self.plan.sizes.of(self.ty(value))
    }
}

/// The instruction that is running.
struct Step<'a> {
    frame: Frame<'a>,
    operands: &'a [Value],
    ty: Type,
    /// The result's first register.
    result: usize,
    /// The lanes that run it, in order. Any other may get any result: it never reads that.
    lanes: &'a [usize],
}

impl Step<'_> {
    /// The first register of an operand.
    #[inline]
    fn register(&self, position: usize) -> usize {
        self.frame.register(self.operands[position])
    }

    #[inline]
    fn operand_type(&self, position: usize) -> Type {
        self.frame.ty(self.operands[position])
    }
}
