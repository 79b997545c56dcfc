//! Pointers, loads, stores and atomics.

use spirv::{Capability, MemorySemantics, Op as Spv, Scope};
use tepui_ir::layout::Packing;
use tepui_ir::{
    AddressSpace, Alu, AtomicOp, ComponentMask, ImageFormat, Op, Scalar, Stage, Type, Value,
};
use tepui_source::Span;

use super::Ids;
use crate::writer::{Id, Writer};

impl Writer<'_> {
    /// The format of the storage images behind a pointer.
    pub(super) fn format_of(&self, pointer: Value) -> Option<ImageFormat> {
        let global = self.current.body.path(pointer).0.as_global()?;
        self.module.global(global).qualifiers.format
    }

    /// A pointer, of type `ty`, to what `indices` and then `component` reach from `root`.
    pub(super) fn access(
        &mut self,
        ty: Type,
        root: Value,
        indices: &[Value],
        component: Option<usize>,
    ) -> Id {
        let types = &self.module.types;
        let mut operands = Ids::from_slice(&[self.id(root)]);
        let mut whole = self.ty(root).pointee();
        for &index in indices {
            let known = self.module.as_integer(index);
            let known = known.and_then(|index| u32::try_from(index).ok());
            operands.push(match (known, types.as_struct(whole)) {
                (Some(index), Some(definition)) => {
                    let index = self.use_member(definition, index as usize);
                    self.index_constant(index)
                }
                (Some(index), None) => self.index_constant(index),
                (None, _) => self.id(index),
            });
            whole = types.part(whole, known.unwrap_or(0));
        }
        operands.extend(component.map(|index| self.index_constant(index as u32)));
        let ty = self.pointer_id(ty, self.format_of(root));
        self.emit(Spv::AccessChain, ty, &operands)
    }

    pub(super) fn load(&mut self, pointer: Value) -> Id {
        let (ty, pointer) = (self.ty(pointer), self.id(pointer));
        self.load_through(ty, pointer)
    }

    pub(super) fn load_through(&mut self, pointer_type: Type, pointer: Id) -> Id {
        let ty = pointer_type.pointee();
        if !differs_in_memory(pointer_type) {
            return self.compute(Spv::Load, ty, &[pointer]);
        }
        let stored_type = self.pointee_id(pointer_type, None);
        let stored = self.emit(Spv::Load, stored_type, &[pointer]);
        match ty.is_bool() {
            true => self.convert(Alu::Convert, ty, ty.with_component(Scalar::U32), stored),
            false => self.compute(Spv::CopyLogical, ty, &[stored]),
        }
    }

    fn store_through(&mut self, pointer_type: Type, pointer: Id, mut value: Id) {
        let ty = pointer_type.pointee();
        if differs_in_memory(pointer_type) {
            let stored_type = self.pointee_id(pointer_type, None);
            value = match ty.is_bool() {
                true => self.convert(Alu::Convert, ty.with_component(Scalar::U32), ty, value),
                false => self.emit(Spv::CopyLogical, stored_type, &[value]),
            };
        }
        self.code.push(Spv::Store, &[pointer, value]);
    }

    /// A `Store`, `StoreMasked` or `Copy`.
    pub(super) fn write_memory(&mut self, op: Op, operands: &[Value]) {
        let (target, source) = (operands[0], operands[1]);
        let ty = self.ty(target);
        let value = match op {
            Op::Copy => self.load(source),
            Op::StoreMasked(mask) if mask.count() == ty.pointee().width() => self.id(source),
            Op::StoreMasked(mask) if mask.count() == 1 || self.is_shared(ty) => {
                return self.store_components(target, mask, source);
            }
            Op::StoreMasked(mask) => self.merge_with_stored(target, mask, source),
            _ => self.id(source),
        };
        let pointer = self.id(target);
        self.store_through(ty, pointer, value);
    }

    /// Whether another invocation may write the memory behind a pointer.
    fn is_shared(&self, pointer: Type) -> bool {
        match pointer.space() {
            Some(AddressSpace::Function | AddressSpace::Private) => false,
            Some(AddressSpace::Output) => self.module.stage == Stage::TessControl,
            _ => true,
        }
    }

    fn store_components(&mut self, target: Value, mask: ComponentMask, source: Value) {
        let ty = self.module.types.part_pointer(self.ty(target), 0);
        let (root, indices) = self.current.body.path(target);
        for component in mask.iter() {
            let pointer = match self.is_folded(target) {
                true => self.access(ty, root, indices, Some(component)),
                false => self.access(ty, target, &[], Some(component)),
            };
            let value = self.component(source, mask.rank(component));
            self.store_through(ty, pointer, value);
        }
    }

    fn merge_with_stored(&mut self, target: Value, mask: ComponentMask, source: Value) -> Id {
        let ty = self.ty(target).pointee();
        let mut operands = Ids::from_slice(&[self.load(target), self.id(source)]);
        operands.extend(
            (0..ty.width()).map(|component| match mask.contains(component) {
                true => (ty.width() + mask.rank(component)) as u32,
                false => component as u32,
            }),
        );
        self.compute(Spv::VectorShuffle, ty, &operands)
    }

    /// SPIR-V asks the block, not the array, and answers without a sign.
    pub(super) fn array_length(&mut self, array: Value) -> Id {
        let (root, [outer @ .., member]) = self.current.body.path(array) else {
            return self.unsupported(Span::NONE, "the length of a runtime array of resources");
        };
        let block = if outer.is_empty() {
            self.id(root)
        } else {
            let types = &self.module.types;
            let ty = outer
                .iter()
                .fold(self.ty(root), |ty, _| types.part_pointer(ty, 0));
            self.access(ty, root, outer, None)
        };
        let member = self.module.as_integer(*member).unwrap_or(0) as u32;
        let length = self.compute(Spv::ArrayLength, Type::U32, &[block, member]);
        self.change_sign(Type::I32, length)
    }

    pub(super) fn atomic(&mut self, atomic: AtomicOp, ty: Type, operands: &[Value]) -> Id {
        let is_counter = self.ty(operands[0]).space() == Some(AddressSpace::Uniform);
        if is_counter && operands.len() > 1 {
            self.require(Capability::AtomicStorageOps);
        }
        let pointer = self.id(operands[0]);
        self.atomic_through(atomic, ty, pointer, &operands[1..])
    }

    /// GLSL's atomics are relaxed, and reach the whole device.
    pub(super) fn atomic_through(
        &mut self,
        atomic: AtomicOp,
        ty: Type,
        pointer: Id,
        data: &[Value],
    ) -> Id {
        let op = match atomic {
            AtomicOp::Exchange => Spv::AtomicExchange,
            _ if ty.is_float() => return self.unsupported(Span::NONE, "this atomic on floats"),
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
            AtomicOp::Load => Spv::AtomicLoad,
            AtomicOp::Increment => Spv::AtomicIIncrement,
            AtomicOp::Decrement => Spv::AtomicIDecrement,
        };
        let scope = self.u32_constant(Scope::Device as u32);
        let relaxed = self.u32_constant(MemorySemantics::RELAXED.bits());
        let mut operands = Ids::from_slice(&[pointer, scope, relaxed]);
        if atomic == AtomicOp::CompareExchange {
            operands.push(relaxed);
        }
        // SPIR-V has the replacement before the expected value.
        operands.extend(self.ids(data).into_iter().rev());
        let before = self.compute(op, ty, &operands);
        if atomic != AtomicOp::Decrement {
            return before;
        }
        let one = self.u32_constant(1);
        self.compute(Spv::ISub, ty, &[before, one])
    }
}

/// Whether what lies behind a pointer has another SPIR-V type than its value.
fn differs_in_memory(pointer: Type) -> bool {
    let ty = pointer.pointee();
    pointer.layout().packing != Packing::None && (ty.is_bool() || !ty.is_numeric())
}
