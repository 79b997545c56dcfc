//! Makes a plan in one walk: a variable is promoted unless it escapes, has a variable index, or
//! costs the exits too much.

use std::iter::zip;

use smallvec::SmallVec;
use tepui_ir::{
    AddressSpace, Body, Control, Mode, Module, Op, Precision, Region, Stage, Type, TypeData, Value,
};
use tepui_source::Name;

use super::{Leaf, Place, Plan, Slot, Variable, VariableKind, locate};
use crate::context::Context;

/// A variable with more scalars, vectors and matrices than this stays in memory.
const MAX_SLOTS: u32 = 256;
/// How many values the exits of any function may gain, besides a few for each instruction. Past
/// that the costliest variables stay in memory, so that the code stays in proportion to the source.
const MAX_CARRIED: usize = 1 << 16;
const CARRIED_PER_INST: usize = 4;

const NO_VARIABLE: u32 = u32::MAX;
/// A global that the survey has not met yet.
const UNSEEN: u32 = u32::MAX - 1;

impl Plan {
    /// `None` where nothing can be promoted.
    pub fn new(module: &Module, body: &Body, context: &Context) -> Option<Plan> {
        let mut variable_of = vec![NO_VARIABLE; body.value_count() + module.globals.len()];
        for (entry, _) in
            zip(&mut variable_of[body.value_count()..], context.owned).filter(|pair| *pair.1)
        {
            *entry = UNSEEN;
        }
        let mut survey = Survey {
            plan: Plan {
                slots: Vec::with_capacity(32),
                variables: Vec::with_capacity(32),
                variable_of,
                first_global: body.value_count(),
                written: vec![SmallVec::new(); body.control_count()],
            },
            module,
            body,
            context,
            open: SmallVec::new(),
            clock: 0,
            exit_counts: vec![0; body.control_count()],
            returns_early: false,
        };
        survey.region(Body::ROOT);
        let plan = survey.conclude();
        let has_work = plan.promoted().next().is_some();
        has_work.then_some(plan)
    }
}

struct Survey<'a> {
    plan: Plan,
    module: &'a Module,
    body: &'a Body,
    context: &'a Context<'a>,
    /// The control instructions around this point, each with the clock at its start.
    open: SmallVec<[(Control, u32); 8]>,
    clock: u32,
    exit_counts: Vec<usize>,
    returns_early: bool,
}

impl Survey<'_> {
    fn region(&mut self, region: Region) {
        for &value in self.body.insts(region) {
            let inst = self.body.inst(value);
            if inst.op.is_pure() {
                continue;
            }
            match (inst.op, self.body.operands(inst)) {
                (Op::Variable, _) => {
                    let (ty, name) = (inst.ty.pointee(), inst.origin.name);
                    self.declare(value, VariableKind::Local, ty, inst.mode.precision, name);
                }
                (Op::Load, &[pointer]) => self.read(pointer),
                (Op::Store | Op::StoreMasked(_), &[pointer, _]) => self.write(pointer),
                (Op::Copy, &[target, source]) => {
                    self.read(source);
                    self.write(target);
                }
                (Op::Break(target) | Op::Continue(target), _) => {
                    self.exit_counts[target.index()] += 1
                }
                (Op::Return, _) => self.returns_early |= region != Body::ROOT,
                (
                    Op::If(control) | Op::Switch(control) | Op::Loop(control) | Op::Block(control),
                    _,
                ) => {
                    self.clock += 1;
                    self.open.push((control, self.clock));
                    self.body
                        .regions(control)
                        .for_each(|inner| self.region(inner));
                    self.open.pop();
                }
                (_, operands) => operands.iter().for_each(|&operand| self.escape(operand)),
            }
        }
    }

    fn declare(
        &mut self,
        root: Value,
        kind: VariableKind,
        ty: Type,
        precision: Precision,
        name: Name,
    ) {
        let contents = self.module.types.contents(ty);
        if contents.leaves > MAX_SLOTS || contents.has_opaque {
            return;
        }
        let key = self.plan.key(root);
        self.plan.variable_of[key] = self.plan.variables.len() as u32;
        let first_slot = self.plan.slots.len() as Slot;
        self.add_slots(ty, precision, name);
        self.plan.variables.push(Variable {
            root,
            ty,
            kind,
            first_slot,
            stays_in_memory: false,
            is_revisited: false,
            depth: if kind == VariableKind::Local {
                self.open.len()
            } else {
                0
            },
        });
    }

    fn add_slots(&mut self, ty: Type, precision: Precision, name: Name) {
        match self.module.types.data(ty) {
            Some(TypeData::Array(element, length)) => {
                (0..length.for_layout()).for_each(|_| self.add_slots(*element, precision, name));
            }
            Some(TypeData::Struct(definition)) => {
                for member in &definition.members {
                    self.add_slots(member.ty, member.qualifiers.precision, member.name);
                }
            }
            _ => self.plan.slots.push(Leaf {
                ty,
                mode: Mode::new(precision),
                name,
                variable: self.plan.variables.len() as u32,
                written_at: 0,
            }),
        }
    }

    /// The variable that a pointer points into. A global is declared when it is first met.
    #[inline(always)]
    fn variable(&mut self, root: Value) -> Option<usize> {
        let key = self.plan.key(root);
        if *self.plan.variable_of.get(key)? == UNSEEN {
            self.plan.variable_of[key] = NO_VARIABLE;
            self.declare_global(root);
        }
        let index = self.plan.variable_of[key];
        (index != NO_VARIABLE).then_some(index as usize)
    }

    fn declare_global(&mut self, root: Value) -> Option<()> {
        // In the other stages, outputs are seen before the end.
        let is_read_at_end = matches!(
            self.module.stage,
            Stage::Vertex | Stage::TessEvaluation | Stage::Fragment
        );
        let global = self.module.global(root.as_global()?);
        let (kind, name) = match self.context.owned_space(self.module, root)? {
            AddressSpace::Private => (VariableKind::Private, global.name),
            AddressSpace::Output if is_read_at_end => (VariableKind::Output, Name::NONE),
            _ => return None,
        };
        self.declare(root, kind, global.ty, global.qualifiers.precision, name);
        Some(())
    }

    #[inline(always)]
    fn locate(&mut self, pointer: Value) -> Option<(usize, Place)> {
        let (root, indices) = self.body.path(pointer);
        let index = self.variable(root)?;
        let place = locate(self.module, &self.plan.variables[index], indices);
        self.plan.variables[index].stays_in_memory |= place.is_none();
        Some((index, place?))
    }

    fn escape(&mut self, operand: Value) {
        if let Some(index) = self.variable(self.body.path(operand).0) {
            self.plan.variables[index].stays_in_memory = true;
        }
    }

    fn read(&mut self, pointer: Value) {
        if let Some((index, _)) = self.locate(pointer) {
            self.plan.variables[index].is_revisited = true;
        }
    }

    fn write(&mut self, pointer: Value) {
        let Some((index, place)) = self.locate(pointer) else {
            return;
        };
        self.clock += 1;
        let variable = &mut self.plan.variables[index];
        for slot in place.first_slot..place.first_slot + self.module.types.contents(place.ty).leaves
        {
            let last =
                std::mem::replace(&mut self.plan.slots[slot as usize].written_at, self.clock);
            variable.is_revisited |= last > 0;
            // Those that were open at the last write know of the slot already.
            let around = self.open[variable.depth..].iter().rev();
            for (control, _) in around.take_while(|(_, start)| *start > last) {
                self.plan.written[control.index()].push(slot);
            }
        }
    }

    fn conclude(self) -> Plan {
        let mut plan = self.plan;
        for variable in plan
            .variables
            .iter_mut()
            .filter(|v| v.kind == VariableKind::Output)
        {
            variable.stays_in_memory |= self.returns_early || !variable.is_revisited;
        }
        // How many values the exits would gain for each variable.
        let mut costs: SmallVec<[(usize, u32); 32]> = (0..plan.variables.len() as u32)
            .map(|index| (0, index))
            .collect();
        for (index, written) in plan.written.iter().enumerate() {
            let exits = self.exit_counts[index] + self.body.regions(Control::new(index)).len();
            for &slot in written {
                costs[plan.slots[slot as usize].variable as usize].0 += exits;
            }
        }
        let budget = MAX_CARRIED + CARRIED_PER_INST * self.body.value_count();
        let mut total: usize = costs.iter().map(|entry| entry.0).sum();
        if total > budget {
            costs.sort_unstable();
        }
        while total > budget
            && let Some((cost, index)) = costs.pop()
        {
            plan.variables[index as usize].stays_in_memory = true;
            total -= cost;
        }
        let owner = |slot: Slot| &plan.variables[plan.slots[slot as usize].variable as usize];
        for written in &mut plan.written {
            written.retain(|slot| !owner(*slot).stays_in_memory);
        }
        plan
    }
}
