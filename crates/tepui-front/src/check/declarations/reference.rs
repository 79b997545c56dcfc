//! `layout(buffer_reference) buffer Name`, which declares a type.

use std::borrow::Cow;

use tepui_ir::layout::Packing;
use tepui_ir::{BlockPacking, Qualifier, Reference, Special, Struct, Type};

use crate::check::Checker;
use crate::check::qualifiers::{LayoutKey, MEMORY_FLAGS, Qualification};
use crate::check::scope::Symbol;
use crate::check::words::Storage;
use crate::token::Token;

/// What `buffer_reference_align` is where it is not given.
const DEFAULT_ALIGNMENT: u32 = 16;

impl Checker<'_> {
    /// The reference of this name whose block is still to come, or else a new one.
    pub(super) fn declare_reference(&mut self, qualification: &Qualification, name: Token) -> Type {
        self.require_global_scope("a buffer reference", name.span);
        if qualification.storage != Some(Storage::Buffer) {
            self.error(
                qualification.span,
                "`buffer_reference` can only qualify a `buffer` block",
            );
        }
        if let Some(Symbol::Type(ty)) = self.scopes.symbol_here(name.name)
            && self
                .module
                .types
                .as_reference(ty)
                .is_some_and(|known| known.block.is_none())
        {
            return ty;
        }
        let ty = self.module.types.add_reference(Reference {
            name: name.name,
            span: name.span,
            block: None,
            packing: Packing::Std430,
            alignment: DEFAULT_ALIGNMENT,
        });
        self.declare(name.name, name.span, Symbol::Type(ty));
        ty
    }

    pub(super) fn define_reference(
        &mut self,
        ty: Type,
        qualification: &Qualification,
        block: Struct,
        packing: Option<BlockPacking>,
    ) {
        let alignment = qualification.find(LayoutKey::BufferReferenceAlign);
        if let Some(item) = alignment.filter(|item| !item.value.is_power_of_two()) {
            self.error(item.span, "`buffer_reference_align` must be a power of two");
        }
        for member in &block.members {
            self.require_lengths(member.ty, member.span);
        }
        let block = self.add_struct(block);
        if let Some(reference) = self.module.types.reference_mut(ty) {
            reference.block = Some(block);
            reference.packing = packing.map_or(Packing::Std430, BlockPacking::rules);
            reference.alignment = alignment.map_or(DEFAULT_ALIGNMENT, |item| item.value.max(1));
        }
    }

    /// Takes off the memory qualifiers of a variable that holds references. Some are promises, of
    /// which we make no use. The others go to the block, and so hold for every such reference.
    #[inline]
    pub(super) fn without_promises<'q>(
        &mut self,
        qualification: &'q Qualification,
        ty: Type,
    ) -> Cow<'q, Qualification> {
        const PROMISES: Qualifier = Qualifier::RESTRICT
            .union(Qualifier::READONLY)
            .union(Qualifier::WRITEONLY);
        let types = &self.module.types;
        if !qualification.flags.intersects(MEMORY_FLAGS)
            || types.as_reference(types.innermost(ty)).is_none()
        {
            return Cow::Borrowed(qualification);
        }
        let demands = qualification.flags & (MEMORY_FLAGS - PROMISES);
        match types
            .as_reference(types.innermost(ty))
            .and_then(|reference| reference.block)
        {
            Some(block) => self.demand_of_members(block, demands),
            None if demands.is_empty() => {}
            None => self.error(
                qualification.span,
                "this qualifier is not supported before the reference's block is declared",
            ),
        }
        Cow::Owned(Qualification {
            flags: qualification.flags - MEMORY_FLAGS,
            ..qualification.clone()
        })
    }

    fn demand_of_members(&mut self, block: Type, demands: Qualifier) {
        let given = self.interface.reference_demands.entry(block).or_default();
        if given.contains(demands) {
            return;
        }
        *given |= demands;
        let mut index = 0;
        while let Some(member) = self.module.types.member_qualifiers_mut(block, index) {
            member.flags |= demands;
            index += 1;
        }
    }

    /// Whether a type holds something that has no size in memory which others see.
    pub(super) fn holds_unsized_special(&self, ty: Type) -> bool {
        let types = &self.module.types;
        types.contents(ty).has_special
            && match types.as_special(types.innermost(ty)) {
                Some(special) => !matches!(special, Special::Reference(_)),
                None => self
                    .members_of(ty)
                    .iter()
                    .any(|member| self.holds_unsized_special(member.ty)),
            }
    }
}
