//! Loads and stores, and the variables that live in temporaries.

use rustc_hash::FxHashSet;
use tepui_ir::layout::Layout;
use tepui_ir::{AddressSpace, Body, Inst, Op, Qualifier, Type, Value};

use super::alu::ZERO;
use super::lanes::{Lane, Lanes};
use super::pointers::REGISTER_BYTES;
use super::{Selected, Selector, word_count, words_each};
use crate::code::{ALL_CHANNELS, MAX_REGISTERS, Opcode, Register};
use crate::layout::register_count;
use crate::{too_many, unsupported};

/// A larger variable is an array even if all its indices are constant, and so costs one lifetime.
const MAX_SEPARATE_REGISTERS: u64 = 256;

/// The roots of the paths that have a variable index.
pub fn indexed_variables(body: &Body) -> FxHashSet<Value> {
    let mut roots = FxHashSet::default();
    body.walk(Body::ROOT, &mut |_, inst| {
        if matches!(inst.op, Op::Load | Op::Store | Op::StoreMasked(_)) {
            let (root, indices) = body.path(body.operands(inst)[0]);
            if indices.iter().any(|index| !index.is_const()) {
                roots.insert(root);
            }
        }
    });
    roots
}

/// Splits words that start at a channel of a register into a list of places for each register.
pub fn by_register(first_channel: usize, lanes: &[Lane]) -> Vec<Lanes> {
    let mut padded = Lane::Undefined.times(first_channel);
    padded.extend_from_slice(lanes);
    padded.chunks(4).map(Lanes::from_slice).collect()
}

impl Selector<'_, '_> {
    pub(super) fn load(&mut self, pointer: Value, ty: Type) -> Selected<Lanes> {
        use AddressSpace::*;
        let (root, indices) = self.body.path(pointer);
        let Some((id, global)) = root.as_global().map(|id| (id, self.module.global(id))) else {
            return self.load_temporary(pointer, ty);
        };
        match global.space {
            Input | Output => self.load_port(id, indices, ty),
            StorageBlock | Workgroup => self.load_memory(pointer, ty),
            UniformBlock => self.load_uniform_block(pointer, ty),
            PushConstant => Err(unsupported(global.span, "a push constant")),
            Private | Function if !global.qualifiers.flags.contains(Qualifier::READONLY) => {
                self.load_temporary(pointer, ty)
            }
            _ => self.load_constant(id, indices, ty),
        }
    }

    pub(super) fn store(&mut self, inst: &Inst) -> Selected {
        let operands = self.body.operands(inst);
        let (pointer, mut lanes) = (operands[0], self.lanes(operands[1]));
        let ty = self.ty(pointer);
        if let Op::StoreMasked(mask) = inst.op {
            let each = words_each(ty.pointee());
            let lane = |word: usize| match mask.contains(word / each) {
                true => lanes[mask.rank(word / each) * each + word % each],
                false => Lane::Undefined,
            };
            lanes = (0..word_count(ty.pointee())).map(lane).collect();
        }
        let (root, indices) = self.body.path(pointer);
        match (ty.space(), root.as_global()) {
            (Some(AddressSpace::Output), Some(id)) => {
                self.store_port(id, indices, ty.pointee(), &lanes)
            }
            (Some(AddressSpace::StorageBlock | AddressSpace::Workgroup), _) => {
                self.store_memory(pointer, &lanes)
            }
            _ => {
                let (mut register, channel) = self.temporary_place(pointer)?;
                for lanes in by_register(channel, &lanes) {
                    self.write(Opcode::Mov, register, &lanes);
                    register.index.offset += 1;
                }
                Ok(())
            }
        }
    }

    /// Gives a variable its temporaries, which are an array if it has a variable index.
    pub(super) fn declare(&mut self, root: Value) -> Selected<Register> {
        let count = register_count(&self.module.types, self.ty(root).pointee());
        if count > MAX_REGISTERS.into() {
            return Err(too_many(self.span, "temporaries", MAX_REGISTERS));
        }
        let mut registers = Vec::new();
        if self.indexed.contains(&root) || count > MAX_SEPARATE_REGISTERS {
            registers.push(self.code.new_array(count as u32));
        } else {
            registers.extend((0..count.max(1)).map(|_| self.temporary(4)));
        }
        // A global keeps its contents, wherever the code first comes upon it.
        for register in registers.iter().filter(|_| root.is_local()) {
            self.push(Opcode::Undefine, Some(register.masked(ALL_CHANNELS)), &[]);
        }
        self.variables.insert(root, registers[0]);
        Ok(registers[0])
    }

    /// The register and channel at which a part of a variable starts.
    fn temporary_place(&mut self, pointer: Value) -> Selected<(Register, usize)> {
        let (root, indices) = self.body.path(pointer);
        let first = match self.variables.get(&root) {
            Some(&first) => first,
            None => self.declare(root)?,
        };
        let offset = self
            .place(self.ty(root).pointee(), Layout::NONE, indices, 0)
            .offset;
        let registers = offset.in_registers();
        let registers = registers.ok_or_else(|| unsupported(self.span, "this index"))?;
        let index = self.index(&registers.plus(first.index.offset as u32));
        Ok((
            Register { index, ..first },
            (offset.constant % REGISTER_BYTES / 4) as usize,
        ))
    }

    /// Copies, since the variable may change before the value is used.
    fn load_temporary(&mut self, pointer: Value, ty: Type) -> Selected<Lanes> {
        let (first, channel) = self.temporary_place(pointer)?;
        let lane = |position: usize| {
            let mut register = first;
            register.index.offset += (position / 4) as i32;
            Lane::of(register, position % 4)
        };
        let held: Lanes = (channel..channel + word_count(ty)).map(lane).collect();
        let copy = self.fresh_lanes(held.len());
        self.copy_lanes(&copy, &held);
        Ok(copy)
    }

    /// In a buffer, any word but zero is true.
    pub(super) fn normalised(&mut self, lanes: Lanes, ty: Type) -> Lanes {
        match ty.is_bool() {
            true => self.lanewise(Opcode::Usne, &[&lanes, &ZERO.times(lanes.len())]),
            false => lanes,
        }
    }
}
