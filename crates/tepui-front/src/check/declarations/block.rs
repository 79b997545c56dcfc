//! Interface blocks: parsing one, and declaring its names.

use tepui_ir::{AddressSpace, Global, LayoutId, Limit, Member, Struct, Type};
use tepui_source::{Name, Span};

use crate::check::Checker;
use crate::check::cursor::Parsed;
use crate::check::qualifiers::{LayoutKey, Qualification};
use crate::check::scope::Symbol;
use crate::token::{Token, TokenKind};

impl Checker<'_> {
    /// Parses from the block's name.
    pub(super) fn block(&mut self, qualification: &Qualification) -> Parsed<()> {
        let name = self.advance();
        let is_global = self.require_global_scope("a block", name.span);
        let header = self.block_header(qualification, name.span);
        let reference = (qualification.find(LayoutKey::BufferReference))
            .map(|_| self.declare_reference(qualification, name));
        let members = self.members(|this, qualification, member| {
            this.block_member(&header, qualification, member)
        })?;
        let instance = self.word().is_name().then(|| self.advance());
        let (instance_name, span) =
            instance.map_or((Name::NONE, name.span), |token| (token.name, token.span));
        let mut block = Struct {
            name: name.name,
            span: name.span,
            members,
            is_block: true,
        };
        let mut global = Global::new(instance_name, Type::ERROR, header.space);
        (global.span, global.qualifiers) = (span, header.qualifiers);

        let is_builtin = self.text(name.name).starts_with("gl_")
            && block
                .members
                .iter()
                .all(|member| member.qualifiers.decorations.is_none());
        if is_builtin {
            self.take_builtin_members(&mut block, header.space);
        } else {
            self.check_members(&mut block, header.space);
        }
        self.lay_out(&mut block, header.space, header.qualifiers);
        if header.space == AddressSpace::Output {
            self.resolve_member_feedback(&mut global.qualifiers, &mut block.members, name.span);
        }
        if let Some(reference) = reference {
            self.define_reference(
                reference,
                qualification,
                block.clone(),
                header.qualifiers.packing,
            );
            if instance.is_none() {
                return self.expect(TokenKind::Semicolon);
            }
        }
        let ty = self.add_struct(block);
        global.ty = if instance.is_some() {
            self.array_dimensions(ty)?
        } else {
            ty
        };
        if is_builtin {
            self.redeclare_builtin_block(name, global);
        } else if is_global {
            self.declare_block(name, global);
        }
        self.expect(TokenKind::Semicolon)
    }

    fn declare_block(&mut self, name: Token, mut global: Global) {
        self.declare_block_name(name, global.space);
        let span = global.span;
        let ty = self.type_per_vertex(&global);
        match global.space == AddressSpace::UniformBlock && !self.language.is_vulkan() {
            true => self.require_lengths(ty, span),
            false => self.require_lengths_of_variable(ty, span),
        }
        match global.space {
            AddressSpace::UniformBlock => {
                self.bind_resource(&mut global, Limit::MaxUniformBufferBindings, true)
            }
            AddressSpace::StorageBlock => {
                self.bind_resource(&mut global, Limit::MaxShaderStorageBufferBindings, true)
            }
            AddressSpace::Workgroup => self.require_lengths(ty, span),
            space if space.is_extended() => self.check_payload(&mut global),
            AddressSpace::PushConstant => {
                if let Some(earlier) = self.interface.push_constants.replace(name.span) {
                    self.conflict(
                        name.span,
                        "a shader can have only one block of push constants",
                        earlier,
                    );
                }
                if self.module.types.as_array(ty).is_some() {
                    self.error(span, "push constants cannot be an array of blocks");
                }
            }
            _ => {
                self.check_varying_block(ty, span);
            }
        }
        let exposed = if global.name.is_none() {
            self.members_of(ty).len()
        } else {
            0
        };
        let id = self.declare_global(global);
        for index in 0..exposed {
            let Member { name, span, .. } = self.members_of(ty)[index];
            // A repeated member has been reported.
            if self.find_member(ty, name) == Some(index as u32) {
                self.declare(name, span, Symbol::Member(id, index as u32));
            }
        }
    }

    /// `ty` lacks the dimension that counts vertices.
    fn check_varying_block(&mut self, ty: Type, span: Span) {
        self.check_size(ty, span);
        let is_placed = |member: &&Member| member.qualifiers.written(LayoutId::Location).is_some();
        if self.module.types.as_array(ty).is_some()
            && let Some(member) = self.members_of(ty).iter().find(is_placed)
        {
            self.error(
                member.span,
                "in an array of blocks, a member cannot have a `location`",
            );
        }
        let first = self.members_of(ty).first();
        if self.options.requires_locations
            && first.is_some_and(|m| {
                m.qualifiers.get(LayoutId::Location).is_none() && m.qualifiers.decorations.is_none()
            })
        {
            self.missing_layout(span, "location", "-fauto-map-locations");
        }
    }

    /// Blocks of different interfaces may share a name.
    fn declare_block_name(&mut self, name: Token, space: AddressSpace) {
        if let Some(earlier) = self
            .interface
            .block_names
            .insert((name.name, space), name.span)
        {
            self.conflict(
                name.span,
                format!("there is already a block named `{}`", self.text(name.name)),
                earlier,
            );
        }
        let is_declared = match self.scopes.symbol(name.name) {
            Some(Symbol::Type(ty)) => self.module.types.as_reference(ty).is_some(),
            symbol => matches!(symbol, Some(Symbol::Block)),
        };
        if !is_declared {
            self.declare(name.name, name.span, Symbol::Block);
        }
    }
}
