//! The types of buffer references, which may form cycles through their blocks.
//!
//! A reference is only announced where it is first needed. Its block follows once no other type
//! is half declared.

use spirv::{Capability, Decoration, Op as Spv, StorageClass};
use tepui_ir::{Reference, Type};

use crate::writer::section::Target;
use crate::writer::{Id, Writer};

const PHYSICAL: u32 = StorageClass::PhysicalStorageBuffer as u32;

impl Writer<'_> {
    pub(super) fn announce_reference(&mut self, reference: Reference) -> Id {
        self.require(Capability::PhysicalStorageBufferAddresses);
        let id = self.fresh_id();
        self.declarations
            .push(Spv::TypeForwardPointer, &[id, PHYSICAL]);
        self.types.announced.push((id, reference));
        id
    }

    #[inline]
    pub(super) fn finish_references(&mut self) {
        while self.types.depth == 0
            && let Some((id, reference)) = self.types.announced.pop()
        {
            self.types.depth += 1;
            let block = self.referenced_block(reference);
            self.decorations.decorate(block, Decoration::Block, &[]);
            self.declarations
                .push(Spv::TypePointer, &[id, PHYSICAL, block]);
            self.types.depth -= 1;
        }
    }

    fn referenced_block(&mut self, reference: Reference) -> Id {
        let Some(pointer) = reference.pointer_type() else {
            return self.new_type(Spv::TypeStruct, &[]);
        };
        let block = self.pointee_id(pointer, None);
        let members = self
            .module
            .types
            .as_struct(pointer.pointee())
            .into_iter()
            .flat_map(|block| &block.members);
        for (index, member) in (0..).zip(members) {
            self.decorate_flags(Target::Member(block, index), member.qualifiers.flags);
        }
        self.require_for_storing(pointer);
        block
    }

    /// A variable or parameter that holds references must say whether they may alias.
    #[inline]
    pub(in crate::writer) fn decorate_aliasing(&mut self, id: Id, ty: Type) {
        let types = &self.module.types;
        if types.as_reference(types.innermost(ty.pointee())).is_some() {
            let decoration = if ty.is_pointer() {
                Decoration::AliasedPointer
            } else {
                Decoration::Aliased
            };
            self.decorations.decorate(id, decoration, &[]);
        }
    }
}
