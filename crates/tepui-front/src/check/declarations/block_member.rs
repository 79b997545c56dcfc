//! The members of an interface block.

use std::borrow::Cow;

use tepui_ir::{AddressSpace, ArrayLength, LayoutId, Member, Qualifier, Qualifiers, Struct};

use super::Declarator;
use super::block_header::{Header, is_row_major};
use super::varying::VARYING_FLAGS;
use crate::check::Checker;
use crate::check::qualifiers::{Accepted, LayoutKey, MEMORY_FLAGS, Qualification};
use crate::language::Availability;
use crate::language::Extension::*;

impl Checker<'_> {
    pub(super) fn block_member(
        &mut self,
        header: &Header,
        qualification: &Qualification,
        member: Declarator,
    ) -> Qualifiers {
        let accepted = self.accepted_by_member(header.space);
        let qualification = &match header.space {
            AddressSpace::StorageBlock => Cow::Borrowed(qualification),
            _ => self.without_promises(qualification, member.ty),
        };
        let mut qualifiers = self.accept_qualifiers(qualification, &accepted);
        qualifiers.flags |= header.qualifiers.flags;
        if let Some(storage) = qualification
            .storage
            .filter(|&storage| storage != header.storage)
        {
            let message = format!(
                "`{}` cannot qualify a member of this `{}` block",
                storage.keyword(),
                header.storage.keyword()
            );
            self.error(qualification.span, message);
        }
        if let Some(item) = qualification.find(LayoutKey::Id(LayoutId::Location)) {
            const MEMBER_LOCATIONS: Availability = Availability::since(440, 320).or(&[
                ArbEnhancedLayouts,
                ExtShaderIoBlocks,
                OesShaderIoBlocks,
            ]);
            self.require(&MEMBER_LOCATIONS, "the `location` of a member", item.span);
        }
        let contents = self.module.types.contents(member.ty);
        if header.qualifiers.packing.is_none() {
            return qualifiers;
        }
        self.check_explicit_layout(qualification, header.qualifiers.packing);
        if contents.has_opaque {
            self.error(member.span, "a block cannot hold an opaque handle");
        }
        if self.holds_unsized_special(member.ty) {
            self.error(
                member.span,
                format!("a block cannot hold `{}`", self.spell(member.ty)),
            );
        }
        if contents.has_matrix && is_row_major(qualification).unwrap_or(header.is_row_major) {
            qualifiers.flags |= Qualifier::ROW_MAJOR;
        }
        qualifiers
    }

    fn accepted_by_member(&self, space: AddressSpace) -> Accepted {
        use LayoutId::{Align, Offset};
        let of_buffers = |key| {
            matches!(
                key,
                LayoutKey::Id(Offset | Align) | LayoutKey::RowMajor | LayoutKey::ColumnMajor
            )
        };
        match space {
            AddressSpace::Input | AddressSpace::Output => Accepted {
                flags: VARYING_FLAGS,
                ..self.accepted_by_varying(space)
            },
            AddressSpace::StorageBlock | AddressSpace::ShaderRecord | AddressSpace::Workgroup => {
                Accepted::stored(
                    "a member of a buffer block",
                    MEMORY_FLAGS | Qualifier::PRECISE,
                    of_buffers,
                )
            }
            _ => Accepted::stored(
                "a member of a uniform block",
                Qualifier::PRECISE,
                of_buffers,
            )
            .with_idle(MEMORY_FLAGS),
        }
    }

    /// Also makes an array without a length at the end of a buffer block a runtime array.
    pub(super) fn check_members(&mut self, block: &mut Struct, space: AddressSpace) {
        let count = block.members.len();
        for (index, member) in block.members.iter_mut().enumerate() {
            let Member { name, span, ty, .. } = *member;
            self.check_spelling(name, span);
            match (self.implicit_element(ty), space) {
                (Some(element), AddressSpace::StorageBlock | AddressSpace::ShaderRecord)
                    if index + 1 == count =>
                {
                    self.require_lengths(element, span);
                    member.ty = self.module.types.array(element, ArrayLength::Runtime);
                }
                _ => self.require_lengths_of_variable(ty, span),
            }
            if matches!(space, AddressSpace::Input | AddressSpace::Output) {
                self.check_size(ty, span);
                self.check_varying(ty, space, &member.qualifiers, span);
            }
        }
    }
}
