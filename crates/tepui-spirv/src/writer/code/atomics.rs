//! Atomics, on memory and on texels alike.

use spirv::{Capability, MemorySemantics, Op as Spv};
use tepui_ir::{AddressSpace, AtomicOp, Qualifier, Type, Value};
use tepui_source::Span;

use super::Ids;
use crate::writer::{Id, NO_ID, Writer};

impl Writer<'_> {
    pub(super) fn atomic(&mut self, atomic: AtomicOp, operands: &[Value]) -> Id {
        let is_counter = self.ty(operands[0]).space() == Some(AddressSpace::Uniform);
        if is_counter && operands.len() > 1 {
            self.require(Capability::AtomicStorageOps);
        }
        let held = if is_counter {
            Type::U32
        } else {
            self.ty(operands[0]).pointee()
        };
        let pointer = self.id(operands[0]);
        self.atomic_through(atomic, held, (operands[0], pointer), &operands[1..])
    }

    /// `target` is the variable and the pointer to write. `operands` are the data and any scope
    /// and semantics, without which an atomic is relaxed and reaches the whole device.
    pub(super) fn atomic_through(
        &mut self,
        atomic: AtomicOp,
        ty: Type,
        target: (Value, Id),
        operands: &[Value],
    ) -> Id {
        let Some(op) = self.atomic_opcode(atomic, ty) else {
            return self.unsupported(Span::NONE, "this atomic on floats");
        };
        let (data, stated) = operands.split_at(atomic.data_count());
        let stated: Ids = stated.iter().map(|&value| self.number(value)).collect();
        let scope = stated
            .first()
            .copied()
            .unwrap_or(self.widest_scope() as u32);
        let mut words = Ids::from_slice(&[target.1, self.scope_constant(scope)]);
        let is_volatile = self.has_memory_model()
            && self
                .memory_qualifiers(target.0)
                .contains(Qualifier::VOLATILE);
        let volatile = if is_volatile {
            MemorySemantics::VOLATILE.bits()
        } else {
            0
        };
        for pair in 0..atomic.scope_count() / 2 {
            let bits = stated
                .iter()
                .skip(1 + 2 * pair)
                .take(2)
                .fold(volatile, |all, bits| all | bits);
            words.push(self.semantics_constant(bits));
        }
        // SPIR-V has the replacement before the expected value.
        words.extend(self.ids(data).into_iter().rev());
        if atomic == AtomicOp::Store {
            self.code.push(op, &words);
            return NO_ID;
        }
        let before = self.compute(op, ty, &words);
        if atomic != AtomicOp::Decrement {
            return before;
        }
        let one = self.u32_constant(1);
        self.compute(Spv::ISub, ty, &[before, one])
    }

    fn atomic_opcode(&mut self, atomic: AtomicOp, ty: Type) -> Option<Spv> {
        use Capability::*;
        let bits = ty.component()?.bits();
        let by_width = |all: [Capability; 3]| all[bits.ilog2() as usize - 4];
        if bits == 64 && ty.is_integer() {
            self.require(Int64Atomics);
        }
        Some(match atomic {
            AtomicOp::Exchange => Spv::AtomicExchange,
            AtomicOp::Load => Spv::AtomicLoad,
            AtomicOp::Store => Spv::AtomicStore,
            AtomicOp::Add if ty.is_float() => {
                self.require(by_width([
                    AtomicFloat16AddEXT,
                    AtomicFloat32AddEXT,
                    AtomicFloat64AddEXT,
                ]));
                self.require_extension("SPV_EXT_shader_atomic_float_add");
                Spv::AtomicFAddEXT
            }
            AtomicOp::Min | AtomicOp::Max if ty.is_float() => {
                self.require(by_width([
                    AtomicFloat16MinMaxEXT,
                    AtomicFloat32MinMaxEXT,
                    AtomicFloat64MinMaxEXT,
                ]));
                if atomic == AtomicOp::Min {
                    Spv::AtomicFMinEXT
                } else {
                    Spv::AtomicFMaxEXT
                }
            }
            _ if ty.is_float() => return None,
            AtomicOp::Add => Spv::AtomicIAdd,
            AtomicOp::Subtract => Spv::AtomicISub,
            AtomicOp::Min if ty.is_signed() => Spv::AtomicSMin,
            AtomicOp::Min => Spv::AtomicUMin,
            AtomicOp::Max if ty.is_signed() => Spv::AtomicSMax,
            AtomicOp::Max => Spv::AtomicUMax,
            AtomicOp::And => Spv::AtomicAnd,
            AtomicOp::Or => Spv::AtomicOr,
            AtomicOp::Xor => Spv::AtomicXor,
            AtomicOp::CompareExchange => Spv::AtomicCompareExchange,
            AtomicOp::Increment => Spv::AtomicIIncrement,
            AtomicOp::Decrement => Spv::AtomicIDecrement,
        })
    }
}
