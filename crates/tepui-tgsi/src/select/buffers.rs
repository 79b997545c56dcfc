//! Uniform blocks, storage blocks, shared memory, and atomics on those and on counters.

use tepui_ir::{AddressSpace, AtomicOp, ComponentMask, Inst, Qualifier, Scalar, Type, Value};
use tepui_opt::analysis::memory;

use super::alu::{ALL_ONES, ZERO};
use super::lanes::{Lane, Lanes};
use super::pointers::{Offset, Place};
use super::{Selected, Selector};
use crate::code::{File, Index, Instruction, Opcode, Operands, Register, Source};
use crate::layout::SHARED_LAYOUT;
use crate::unsupported;

const MEMORY_QUALIFIERS: Qualifier = Qualifier::COHERENT
    .union(Qualifier::VOLATILE)
    .union(Qualifier::RESTRICT);

/// Splits a value's words into runs of up to four that lie side by side. Gives the first word,
/// the number of words and the offset of each run.
fn runs(place: &Place, ty: Type) -> Vec<(usize, usize, u32)> {
    let mut runs: Vec<(usize, usize, u32)> = Vec::new();
    for (word, offset) in place.word_offsets(ty).enumerate() {
        match runs.last_mut() {
            Some((_, count @ ..4, start)) if *start + 4 * *count as u32 == offset => *count += 1,
            _ => runs.push((word, 1, offset)),
        }
    }
    runs
}

impl Selector<'_, '_> {
    /// The number of the block that a pointer points into, and the place in it.
    fn block_place(&mut self, pointer: Value) -> Selected<(Offset, Place)> {
        let (root, indices) = self.body.path(pointer);
        let ty = self.ty(root);
        let Some(id) = root.as_global() else {
            return Err(unsupported(self.span, "a pointer to a buffer"));
        };
        if ty.space() == Some(AddressSpace::Workgroup) {
            let start = self.layout.shared(id)?;
            return Ok((
                Offset::default(),
                self.place(ty.pointee(), SHARED_LAYOUT, indices, start),
            ));
        }
        let (element, _, taken) = self.element(ty.pointee(), indices, false);
        let block = self.module.types.innermost(ty.pointee());
        let place = self.place(block, ty.layout(), &indices[taken..], 0);
        Ok((element.plus(self.layout.block(id)?), place))
    }

    pub(super) fn load_uniform_block(&mut self, pointer: Value, ty: Type) -> Selected<Lanes> {
        let (block, place) = self.block_place(pointer)?;
        // virglrenderer takes the address alone, as counted from the first block.
        let outer = match block.terms.is_empty() {
            true => block.constant.into(),
            false => {
                let number = self.offset_lane(&block.plus(u32::MAX));
                Index {
                    address: Some(self.address(number)),
                    offset: 1,
                }
            }
        };
        let file = Register {
            outer: Some(outer),
            ..Register::new(File::Constant, 0)
        };
        let lanes = self.constant_lanes(file, &place, ty);
        Ok(self.normalised(lanes, ty))
    }

    fn memory_place(&mut self, pointer: Value) -> Selected<(Register, Place)> {
        let (block, place) = self.block_place(pointer)?;
        let is_shared = self.ty(pointer).space() == Some(AddressSpace::Workgroup);
        let file = if is_shared {
            File::Memory
        } else {
            File::Buffer
        };
        Ok((Register::new(file, self.index(&block)), place))
    }

    fn byte_address(&mut self, offset: &Offset) -> Source {
        let lane = self.offset_lane(offset);
        self.word(lane)
    }

    /// Gives the last instruction the memory qualifiers of a pointer.
    pub(super) fn qualify(&mut self, pointer: Value) -> Option<&mut Instruction> {
        let last = self.code.instructions.last_mut()?;
        let flags = memory::qualifiers(self.module, self.body, pointer) & MEMORY_QUALIFIERS;
        // virglrenderer sees `COHERENT` only where it stands alone.
        last.memory = if flags.contains(Qualifier::COHERENT) {
            flags - Qualifier::RESTRICT
        } else {
            flags
        };
        Some(last)
    }

    pub(super) fn load_memory(&mut self, pointer: Value, ty: Type) -> Selected<Lanes> {
        let (buffer, place) = self.memory_place(pointer)?;
        let mut lanes = Lanes::new();
        for (_, count, bytes) in runs(&place, ty) {
            let address = self.byte_address(&place.offset.plus(bytes));
            lanes.extend(self.compute(Opcode::Load, count, &[buffer.into(), address]));
            self.qualify(pointer);
        }
        Ok(self.normalised(lanes, ty))
    }

    pub(super) fn store_memory(&mut self, pointer: Value, lanes: &[Lane]) -> Selected {
        let (buffer, place) = self.memory_place(pointer)?;
        let ty = self.ty(pointer).pointee();
        let words = match ty.is_bool() {
            true => self.lanewise(Opcode::And, &[lanes, &Lane::Bits(1).times(lanes.len())]),
            false => lanes.into(),
        };
        for (first, count, bytes) in runs(&place, ty) {
            let mask: ComponentMask = (0..count)
                .filter(|i| lanes[first + i] != Lane::Undefined)
                .collect();
            if !mask.is_empty() {
                let address = self.byte_address(&place.offset.plus(bytes));
                let value = self.operand(&words[first..][..count], Operands::Words);
                self.push(Opcode::Store, Some(buffer.masked(mask)), &[address, value]);
                self.qualify(pointer);
            }
        }
        Ok(())
    }

    pub(super) fn array_length(&mut self, pointer: Value) -> Selected<Lanes> {
        let (buffer, place) = self.memory_place(pointer)?;
        let types = &self.module.types;
        let stride = place
            .layout
            .array_stride(types, types.part(self.ty(pointer).pointee(), 0));
        let size = self.compute(Opcode::Resq, 1, &[buffer.into()])[0];
        let rest = self.scalar(
            Opcode::Uadd,
            [size, Lane::Bits(place.offset.constant.wrapping_neg())],
        );
        let rest = self.scalar(Opcode::Imax, [rest, ZERO]);
        Ok(self
            .scalar(Opcode::Udiv, [rest, Lane::Bits(stride as u32)])
            .times(1))
    }

    pub(super) fn atomic(&mut self, op: AtomicOp, inst: &Inst) -> Selected<Lanes> {
        let operands = self.body.operands(inst);
        let (root, indices) = self.body.path(operands[0]);
        let (resource, address) = match root.as_global() {
            Some(id) if self.ty(root).space() == Some(AddressSpace::Uniform) => {
                let (binding, first) = self.layout.counters(id)?;
                let (element, ..) = self.element(self.ty(root).pointee(), indices, false);
                let counter = Register::new(File::Counter, self.index(&element.plus(first)));
                (
                    Register {
                        outer: Some(binding.into()),
                        ..counter
                    },
                    self.word(ZERO),
                )
            }
            _ => {
                let (buffer, place) = self.memory_place(operands[0])?;
                (buffer, self.byte_address(&place.offset))
            }
        };
        let old = self.update(op, inst.ty, [resource.into(), address], &operands[1..])?;
        Ok(match op {
            AtomicOp::Decrement => self.lanewise(Opcode::Uadd, &[&old, &[ALL_ONES]]),
            _ => old,
        })
    }

    /// Emits an atomic on a resource at an address, last of all. It gives the value before.
    pub(super) fn update(
        &mut self,
        op: AtomicOp,
        ty: Type,
        at: [Source; 2],
        data: &[Value],
    ) -> Selected<Lanes> {
        use Opcode::*;
        let is_swap = matches!(op, AtomicOp::Exchange | AtomicOp::CompareExchange);
        if ty.component() == Some(Scalar::F64) || (ty.is_float() && !is_swap) {
            return Err(unsupported(self.span, "atomic arithmetic on floats"));
        }
        let mut data: Lanes = data.iter().map(|&value| self.lanes(value)[0]).collect();
        match op {
            AtomicOp::Increment => data.push(Lane::Bits(1)),
            AtomicOp::Decrement => data.push(ALL_ONES),
            AtomicOp::Subtract => data[0] = self.scalar(Umul, [data[0], ALL_ONES]),
            _ => {}
        }
        let opcode = match (op, ty.is_signed()) {
            (AtomicOp::Load, _) => Load,
            (AtomicOp::Min, true) => AtomImin,
            (AtomicOp::Min, false) => AtomUmin,
            (AtomicOp::Max, true) => AtomImax,
            (AtomicOp::Max, false) => AtomUmax,
            (AtomicOp::And, _) => AtomAnd,
            (AtomicOp::Or, _) => AtomOr,
            (AtomicOp::Xor, _) => AtomXor,
            (AtomicOp::Exchange, _) => AtomXchg,
            (AtomicOp::CompareExchange, _) => AtomCas,
            (AtomicOp::Store, _) => return Err(unsupported(self.span, "an atomic store")),
            (AtomicOp::Add | AtomicOp::Subtract | AtomicOp::Increment | AtomicOp::Decrement, _) => {
                AtomUadd
            }
        };
        let sources: Vec<Source> = at
            .into_iter()
            .chain(data.iter().map(|&lane| self.word(lane)))
            .collect();
        Ok(self.compute(opcode, 1, &sources))
    }
}
