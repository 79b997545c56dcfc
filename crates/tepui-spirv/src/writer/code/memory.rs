//! Pointers, loads and stores.

use spirv::Op as Spv;
use tepui_ir::layout::Packing;
use tepui_ir::{AddressSpace, Alu, ComponentMask, ImageFormat, Op, Scalar, Stage, Type, Value};
use tepui_source::Span;

use super::Ids;
use super::coherence::Transfer;
use crate::writer::declare::is_old_mask;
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
        let pointer = self.emit(Spv::AccessChain, ty, &operands);
        self.current.flow.has_access_chain = true;
        if self.nonuniform.is_some() {
            self.note_resource_choice(pointer, root, indices);
        }
        pointer
    }

    pub(super) fn load(&mut self, pointer: Value) -> Id {
        let (ty, access) = (
            self.ty(pointer),
            self.memory_access(pointer, Transfer::Read, 0),
        );
        let id = self.id(pointer);
        if pointer
            .as_global()
            .is_some_and(|global| is_old_mask(self.module.global(global)))
        {
            let mask = self.compute(Spv::Load, Type::vector(Scalar::U32, 4), &[id]);
            return self.mask_as_number(mask);
        }
        self.load_through(ty, id, &access)
    }

    pub(super) fn load_through(&mut self, pointer_type: Type, pointer: Id, access: &[u32]) -> Id {
        let ty = pointer_type.pointee();
        let mut operands = Ids::from_slice(&[pointer]);
        operands.extend_from_slice(access);
        if !self.differs_in_memory(pointer_type) {
            return self.compute(Spv::Load, ty, &operands);
        }
        let stored_type = self.pointee_id(pointer_type, None);
        let stored = self.emit(Spv::Load, stored_type, &operands);
        match ty.is_bool() {
            true => self.convert(Alu::Convert, ty, ty.with_component(Scalar::U32), stored),
            false => self.compute(Spv::CopyLogical, ty, &[stored]),
        }
    }

    fn store_through(&mut self, pointer_type: Type, pointer: Id, mut value: Id, access: &[u32]) {
        let ty = pointer_type.pointee();
        if self.differs_in_memory(pointer_type) {
            let stored_type = self.pointee_id(pointer_type, None);
            value = match ty.is_bool() {
                true => self.convert(Alu::Convert, ty.with_component(Scalar::U32), ty, value),
                false => self.emit(Spv::CopyLogical, stored_type, &[value]),
            };
        }
        self.code.push_parts(Spv::Store, &[pointer, value], access);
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
        let (pointer, access) = (
            self.id(target),
            self.memory_access(target, Transfer::Write, 0),
        );
        self.store_through(ty, pointer, value, &access);
    }

    /// Whether another invocation may write the memory behind a pointer.
    fn is_shared(&self, pointer: Type) -> bool {
        match pointer.space() {
            Some(AddressSpace::Function | AddressSpace::Private) => false,
            Some(AddressSpace::Output) => {
                matches!(self.module.stage, Stage::TessControl | Stage::Mesh)
            }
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
            let access = self.memory_access(
                target,
                Transfer::Write,
                ty.pointee().component().map_or(0, Scalar::bytes),
            );
            self.store_through(ty, pointer, value, &access);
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
        if self.ty(root).space() == Some(AddressSpace::Physical) {
            return self.unsupported(
                Span::NONE,
                "the length of a runtime array behind a reference",
            );
        }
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

    /// Whether what lies behind a pointer has another SPIR-V type than its value.
    fn differs_in_memory(&self, pointer: Type) -> bool {
        let ty = pointer.pointee();
        pointer.layout().packing != Packing::None
            && (ty.is_bool() || self.module.types.is_aggregate(ty))
    }
}
