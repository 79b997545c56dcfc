//! Which parts of a value differ between neighbouring fragments, because they are computed from an
//! interpolated input. A member, element or column counts only if all of it does.

use tepui_ir::{AddressSpace, Builtin, Global, Inst, Module, Op, Qualifier, Type, Value};

use super::{Code, Walk};
use crate::memory::{ALL, Memory, Parts, slot};

pub(super) fn at_start(module: &Module) -> Memory {
    let mut memory = Memory::new(module);
    for (slot, global) in memory.slots.iter_mut().zip(&module.globals) {
        if global.space == AddressSpace::Input {
            *slot = interpolated_parts(module, global);
        }
    }
    memory
}

fn interpolated_parts(module: &Module, input: &Global) -> Parts {
    use Builtin::*;
    let is_smooth = |flags: Qualifier, builtin: Option<Builtin>| match builtin {
        _ if flags.contains(Qualifier::FLAT) => false,
        None | Some(FragCoord | PointCoord | TexCoord | FogFragCoord) => true,
        Some(Color | SecondaryColor | ClipDistance) => true,
        _ => false,
    };
    match module.types.as_struct(module.types.innermost(input.ty)) {
        _ if !is_smooth(input.qualifiers.flags, input.builtin) => 0,
        None => ALL,
        Some(block) => {
            let members = block.members.iter();
            let mut smooth = members.map(|one| is_smooth(one.qualifiers.flags, one.builtin));
            match module.types.as_array(input.ty) {
                Some(_) => all_if(smooth.all(|is_smooth| is_smooth)),
                None => from_bits(smooth),
            }
        }
    }
}

fn all_if(holds: bool) -> Parts {
    if holds { ALL } else { 0 }
}

fn from_bits(bits: impl Iterator<Item = bool>) -> Parts {
    let numbered = bits.zip(0..Parts::BITS);
    numbered.fold(0, |parts, (bit, index)| parts | Parts::from(bit) << index)
}

fn bit(index: i128) -> Parts {
    Parts::from((0..32).contains(&index)) << index.clamp(0, 31)
}

impl Walk<'_> {
    #[inline]
    pub(super) fn parts(&self, code: Code, value: Value) -> Parts {
        let slot = slot(code.first_slot, value);
        slot.map_or(0, |slot| self.memory.slots[slot])
    }

    #[inline]
    pub(super) fn define(&mut self, code: Code, value: Value, parts: Parts) {
        if let Some(slot) = slot(code.first_slot, value) {
            self.memory.slots[slot] = parts;
        }
    }

    /// The bits that stand for the parts of a value, or of what it points to.
    fn extent(&self, code: Code, value: Value) -> Parts {
        let ty: Type = self.module.type_of(code.body, value).pointee();
        let count = match ty.is_scalar_or_vector() {
            true => ty.width() as u32,
            false => self.module.types.part_count(ty).unwrap_or(Parts::BITS),
        };
        ALL >> (Parts::BITS - count.clamp(1, Parts::BITS))
    }

    pub(super) fn varies(&self, code: Code, value: Value) -> bool {
        let parts = self.parts(code, value);
        parts != 0 && parts & self.extent(code, value) != 0
    }

    fn varies_wholly(&self, code: Code, value: Value) -> bool {
        let parts = self.parts(code, value);
        parts != 0 && !parts & self.extent(code, value) == 0
    }

    pub(super) fn compute(&self, code: Code, inst: &Inst) -> Parts {
        let operands = code.body.operands(inst);
        let parts = |&operand: &Value| self.parts(code, operand);
        match inst.op {
            Op::Access => 0,
            Op::Load => self.load(code, operands[0]),
            Op::Alu(alu) if alu.is_component_wise() => {
                (operands.iter().map(parts)).fold(0, |all, one| all | one)
            }
            Op::Alu(_) | Op::Texture(_) => {
                all_if(operands.iter().any(|&operand| self.varies(code, operand)))
            }
            Op::Shuffle(lanes) => from_bits(
                (lanes.iter()).map(|lane| parts(&operands[lane.source]) >> lane.component & 1 != 0),
            ),
            Op::Extract(index) => all_if(parts(&operands[0]) & bit(index.into()) != 0),
            Op::Construct => from_bits(operands.iter().map(|&part| self.varies_wholly(code, part))),
            _ => 0,
        }
    }

    fn load(&self, code: Code, pointer: Value) -> Parts {
        let (root, indices) = code.body.path(pointer);
        let parts = self.parts(code, root);
        match indices.first() {
            None => parts,
            _ if indices.iter().any(|&index| self.varies(code, index)) => ALL,
            _ if parts == 0 => 0,
            Some(&first) => all_if(match self.module.as_integer(first) {
                Some(index) => parts & bit(index) != 0,
                None => self.varies_wholly(code, root),
            }),
        }
    }

    pub(super) fn store(&mut self, code: Code, inst: &Inst) {
        let operands = code.body.operands(inst);
        let (root, indices) = code.body.path(operands[0]);
        let Some(slot) = slot(code.first_slot, root) else {
            return;
        };
        let stored = match inst.op {
            Op::Copy => self.load(code, operands[1]),
            _ => self.parts(code, operands[1]),
        };
        let Some(&first) = indices.first() else {
            let Op::StoreMasked(mask) = inst.op else {
                return self.memory.assign(slot, ALL, stored);
            };
            let spread = from_bits((0..4).map(|part| stored >> mask.rank(part) & 1 != 0));
            return self.memory.assign(slot, mask.0.into(), spread);
        };
        let is_whole = !stored & self.extent(code, operands[1]) == 0;
        match self.module.as_integer(first) {
            Some(index) if indices.len() == 1 && !matches!(inst.op, Op::StoreMasked(_)) => {
                self.memory.assign(slot, bit(index), all_if(is_whole));
            }
            // Some of a part no longer varies.
            index if !is_whole => self.memory.slots[slot] &= !index.map_or(ALL, bit),
            _ => {}
        }
    }
}
