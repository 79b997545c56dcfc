//! Gives each value and variable its registers.
//!
//! In order, they hold the inputs, the outputs, the private variables, the constants, and each
//! function's values. So an operand's registers always come before the result's.

use tepui_ir::{AddressSpace, Body, Function, GlobalId, LayoutId, Module, Op, Type};

use super::memory::buffer_pointer;
use super::{MAX_REGISTERS, poison, too_many_registers};
use crate::Stop;
use crate::executor::sizes::fill_words;
use crate::executor::{Interface, Sizes, constant_words};
use crate::resources::first_uniform_buffer;

/// Consecutive registers, and what each lane of them starts with.
#[derive(Default)]
pub(super) struct Preset {
    pub start: usize,
    pub words: Vec<u64>,
}

impl Preset {
    fn end(&self) -> usize {
        self.start + self.words.len()
    }
}

pub(super) struct FunctionPlan {
    /// The first register of each value. What a `Variable` holds follows its pointer.
    pub values: Vec<usize>,
    pub result: usize,
}

pub(super) struct Plan {
    pub sizes: Sizes,
    pub privates: Preset,
    /// The constants in use, and the pointers to globals.
    pub constants: Preset,
    /// What the workgroup's variables start with.
    pub shared: Vec<u64>,
    pub constant_registers: Vec<usize>,
    pub global_registers: Vec<usize>,
    pub functions: Vec<FunctionPlan>,
    pub register_count: usize,
}

const UNPLANNED: usize = usize::MAX;

impl Plan {
    pub fn new(module: &Module, interface: &Interface) -> Result<Plan, Stop> {
        let mut plan = Plan {
            sizes: Sizes::new(&module.types),
            privates: Preset::default(),
            constants: Preset::default(),
            shared: Vec::new(),
            constant_registers: vec![UNPLANNED; module.constants.count()],
            global_registers: Vec::new(),
            functions: Vec::new(),
            register_count: 0,
        };
        plan.privates.start = interface.inputs.words + interface.outputs.words;
        for id in module.global_ids() {
            let pointer = match interface.is_used[id.index()] {
                true => plan.place_global(module, interface, id)?,
                false => 0,
            };
            plan.constants.words.push(pointer);
        }
        plan.constants.start = plan.privates.end();
        plan.global_registers = (plan.constants.start..plan.constants.end()).collect();
        for body in module.functions.iter().filter_map(|f| f.body.as_ref()) {
            plan.place_constants(module, body)?;
        }
        plan.register_count = plan.constants.end();
        for function in &module.functions {
            plan.place_values(function);
        }
        Ok(plan)
    }

    /// Gives the pointer to the global.
    fn place_global(
        &mut self,
        module: &Module,
        interface: &Interface,
        id: GlobalId,
    ) -> Result<u64, Stop> {
        let global = module.global(id);
        let first_word = interface.first_words[id.index()];
        let (start, words) = match global.space {
            AddressSpace::Input | AddressSpace::Uniform => return Ok(first_word as u64),
            AddressSpace::Output => return Ok((interface.inputs.words + first_word) as u64),
            AddressSpace::UniformBlock => {
                return Ok(buffer_pointer(first_uniform_buffer(module, id), 0));
            }
            AddressSpace::StorageBlock => {
                let binding = global.qualifiers.get(LayoutId::Binding);
                return Ok(buffer_pointer(binding.unwrap_or(0), 0));
            }
            AddressSpace::Private => (self.privates.end(), &mut self.privates.words),
            AddressSpace::Workgroup => (self.shared.len(), &mut self.shared),
            space => return Err(Stop::Unsupported(format!("`{}` memory", space.name()))),
        };
        require_room(&self.sizes, start, global.ty)?;
        match global.initialiser {
            Some(constant) => constant_words(module, constant, poison, words)?,
            None => fill_words(&module.types, global.ty, poison, words),
        }
        Ok(start as u64)
    }

    fn place_constants(&mut self, module: &Module, body: &Body) -> Result<(), Stop> {
        let mut used = Vec::new();
        body.walk(Body::ROOT, &mut |_, inst| {
            used.extend(body.operands(inst).iter().filter_map(|v| v.as_const()));
        });
        for constant in used {
            if self.constant_registers[constant.index()] == UNPLANNED {
                let start = self.constants.end();
                require_room(&self.sizes, start, module.constants.ty(constant))?;
                self.constant_registers[constant.index()] = start;
                constant_words(module, constant, poison, &mut self.constants.words)?;
            }
        }
        Ok(())
    }

    fn place_values(&mut self, function: &Function) {
        let mut take = |count: usize| {
            let first = self.register_count;
            self.register_count = first.saturating_add(count);
            first
        };
        let mut values = Vec::new();
        if let Some(body) = &function.body {
            let insts =
                (0..body.value_count()).map(|index| body.inst(tepui_ir::Value::local(index)));
            values.extend(insts.map(|inst| match inst.op {
                Op::Variable => take(1 + self.sizes.of(inst.ty.pointee())),
                _ => take(self.sizes.of(inst.ty)),
            }));
        }
        let result = take(self.sizes.of(function.result));
        self.functions.push(FunctionPlan { values, result });
    }
}

fn require_room(sizes: &Sizes, start: usize, ty: Type) -> Result<(), Stop> {
    match start.saturating_add(sizes.of(ty)) {
        ..=MAX_REGISTERS => Ok(()),
        _ => Err(too_many_registers()),
    }
}
