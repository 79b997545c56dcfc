//! Interface blocks.

use tepui_ir::{
    AddressSpace, ArrayLength, BlockPacking, Global, LayoutId, Limit, Member, Precision, Qualifier,
    Qualifiers, Struct, Type,
};
use tepui_source::{Name, Span};

use super::varying::{INNER_LOCATIONS, VARYING_FLAGS};
use super::{BlockDefaults, Declarator};
use crate::check::cursor::Parsed;
use crate::check::qualifiers::{Accepted, LayoutKey, MEMORY_FLAGS, Qualification};
use crate::check::scope::Symbol;
use crate::check::words::Storage;
use crate::check::{Checker, ENHANCED_LAYOUTS};
use crate::language::Extension::*;
use crate::language::{Availability, Stages};
use crate::token::{Token, TokenKind};

const UNIFORM_BLOCKS: Availability = Availability::since(140, 300).or(&[ArbUniformBufferObject]);
const VARYING_BLOCKS: Availability =
    Availability::since(150, 320).or(&[ExtShaderIoBlocks, OesShaderIoBlocks]);

/// What is known of a block before its members.
#[derive(Clone, Copy)]
struct Header {
    storage: Storage,
    space: AddressSpace,
    qualifiers: Qualifiers,
    is_row_major: bool,
}

fn accepted_by_block(space: AddressSpace) -> Accepted {
    use LayoutId::*;
    use LayoutKey::{ColumnMajor, Id, Packing, PushConstant, RowMajor};
    let varying =
        Qualifier::PATCH | Qualifier::PRECISE | Qualifier::PER_PRIMITIVE | Qualifier::PER_VERTEX;
    let of_buffers = |key| {
        matches!(
            key,
            Id(Set | Binding | Align) | Packing(_) | RowMajor | ColumnMajor
        )
    };
    match space {
        AddressSpace::Input => {
            Accepted::stored("an input block", varying, |key| key == Id(Location))
        }
        AddressSpace::Output => Accepted::stored("an output block", varying, |key| {
            matches!(
                key,
                Id(Location | XfbBuffer | XfbOffset | XfbStride | Stream)
            )
        }),
        AddressSpace::PushConstant => {
            let keys = |key| {
                matches!(
                    key,
                    PushConstant | Id(Align) | Packing(_) | RowMajor | ColumnMajor
                )
            };
            Accepted::stored("push constants", Qualifier::empty(), keys).with_idle(MEMORY_FLAGS)
        }
        AddressSpace::StorageBlock => Accepted::stored("a buffer block", MEMORY_FLAGS, |key| {
            use LayoutKey::{BufferReference, BufferReferenceAlign};
            matches!(
                key,
                Id(Set | Binding | Align)
                    | Packing(_)
                    | RowMajor
                    | ColumnMajor
                    | BufferReference
                    | BufferReferenceAlign
            )
        }),
        AddressSpace::ShaderRecord | AddressSpace::Workgroup => {
            Accepted::stored("this block", MEMORY_FLAGS, |key| {
                matches!(
                    key,
                    LayoutKey::ShaderRecord | Id(Align) | Packing(_) | RowMajor | ColumnMajor
                )
            })
        }
        _ if space.is_extended() => super::payload::PAYLOAD,
        _ => Accepted::stored("a uniform block", Qualifier::empty(), of_buffers)
            .with_idle(MEMORY_FLAGS),
    }
}

/// The matrix order that the last such qualifier gives.
pub(super) fn is_row_major(qualification: &Qualification) -> Option<bool> {
    qualification
        .layout
        .iter()
        .rev()
        .find_map(|item| match item.key {
            LayoutKey::RowMajor => Some(true),
            LayoutKey::ColumnMajor => Some(false),
            _ => None,
        })
}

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

    fn block_header(&mut self, qualification: &Qualification, span: Span) -> Header {
        let storage = qualification.storage.unwrap_or(Storage::InOut);
        let space = self.space_of_block(qualification, span);
        let mut qualifiers = self.accept_qualifiers(qualification, &accepted_by_block(space));
        if qualification.precision != Precision::None {
            self.error_unless_vulkan(qualification.span, "a block cannot have a precision");
        }
        if space == AddressSpace::UniformBlock {
            // It says nothing new, but reflection of glslc's output shows it.
            qualifiers.flags |= qualification.flags & Qualifier::READONLY;
        }
        self.check_patch(qualifiers.flags, space, qualification.span);
        if let Some(item) = qualification.find(LayoutKey::Id(LayoutId::Location)) {
            self.require(&INNER_LOCATIONS, "`location` between stages", item.span);
        }
        let defaults = match space {
            AddressSpace::UniformBlock => Some(self.interface.uniform_defaults),
            AddressSpace::StorageBlock => Some(self.interface.buffer_defaults),
            AddressSpace::Workgroup => Some(self.interface.shared_defaults),
            AddressSpace::PushConstant | AddressSpace::ShaderRecord => Some(BlockDefaults {
                packing: BlockPacking::Std430,
                ..self.interface.uniform_defaults
            }),
            _ => None,
        };
        if space == AddressSpace::UniformBlock {
            self.refuse_std430(qualification);
        }
        qualifiers.packing = qualifiers
            .packing
            .or(defaults.map(|defaults| defaults.packing));
        self.check_explicit_layout(qualification, qualifiers.packing);
        let is_row_major =
            is_row_major(qualification).or(defaults.map(|defaults| defaults.is_row_major));
        Header {
            storage,
            space,
            qualifiers,
            is_row_major: is_row_major == Some(true),
        }
    }

    pub(super) fn refuse_std430(&mut self, qualification: &Qualification) {
        if let Some(item) = qualification.find(LayoutKey::Packing(BlockPacking::Std430))
            && !self.language.has(ExtScalarBlockLayout)
        {
            self.error(
                item.span,
                "`std430` is for buffer blocks and push constants, not uniform blocks",
            );
        }
    }

    fn space_of_block(&mut self, qualification: &Qualification, span: Span) -> AddressSpace {
        match qualification.storage {
            Some(Storage::Uniform) if qualification.find(LayoutKey::PushConstant).is_some() => {
                AddressSpace::PushConstant
            }
            Some(Storage::Uniform) => {
                self.require(&UNIFORM_BLOCKS, "a uniform block", span);
                AddressSpace::UniformBlock
            }
            Some(Storage::Buffer) if qualification.find(LayoutKey::ShaderRecord).is_some() => {
                self.payload_space(AddressSpace::ShaderRecord, span)
            }
            Some(Storage::Buffer) => AddressSpace::StorageBlock,
            Some(Storage::Payload(space)) => self.payload_space(space, span),
            Some(Storage::Shared) => {
                const SHARED_BLOCKS: Availability =
                    Availability::extension(&[ExtSharedMemoryBlock]).in_stages(Stages::WORKGROUPS);
                self.require(&SHARED_BLOCKS, "a `shared` block", span);
                AddressSpace::Workgroup
            }
            Some(storage @ (Storage::In | Storage::Out)) => {
                self.require(&VARYING_BLOCKS, "an input or output block", span);
                let space = if storage == Storage::In {
                    AddressSpace::Input
                } else {
                    AddressSpace::Output
                };
                if self.is_outer_interface(space) || !self.has_varyings(space) {
                    let stage = self.language.stage.description();
                    self.error(
                        span,
                        format!(
                            "a {stage} shader cannot have an `{}` block",
                            storage.keyword()
                        ),
                    );
                }
                space
            }
            _ => {
                self.error(span, "a block must be `uniform`, `buffer`, `in` or `out`");
                AddressSpace::StorageBlock
            }
        }
    }

    /// Checks an `offset` or an `align`.
    fn check_explicit_layout(
        &mut self,
        qualification: &Qualification,
        packing: Option<BlockPacking>,
    ) {
        for id in [LayoutId::Offset, LayoutId::Align] {
            let (Some(item), Some(packing)) = (qualification.find(LayoutKey::Id(id)), packing)
            else {
                continue;
            };
            if !self.language.is_vulkan() {
                self.require(
                    &ENHANCED_LAYOUTS,
                    format_args!("`{}` in a block", id.name()),
                    item.span,
                );
            }
            if matches!(packing, BlockPacking::Shared | BlockPacking::Packed) {
                self.error(
                    item.span,
                    format!("`{}` needs a `std140` or `std430` block", id.name()),
                );
            }
            if id == LayoutId::Align && !item.value.is_power_of_two() {
                self.error(item.span, "`align` must be a power of two");
            }
        }
    }

    fn block_member(
        &mut self,
        header: &Header,
        qualification: &Qualification,
        member: Declarator,
    ) -> Qualifiers {
        use LayoutId::{Align, Location, Offset};
        let of_buffers = |key| {
            matches!(
                key,
                LayoutKey::Id(Offset | Align) | LayoutKey::RowMajor | LayoutKey::ColumnMajor
            )
        };
        let accepted = match header.space {
            AddressSpace::Input | AddressSpace::Output => Accepted {
                flags: VARYING_FLAGS,
                ..self.accepted_by_varying(header.space)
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
        };
        let qualification = &match header.space {
            AddressSpace::StorageBlock => std::borrow::Cow::Borrowed(qualification),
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
        if let Some(item) = qualification.find(LayoutKey::Id(Location)) {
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

    /// Also makes an array without a length at the end of a buffer block a runtime array.
    fn check_members(&mut self, block: &mut Struct, space: AddressSpace) {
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
                self.check_size(ty, span);
                let is_placed =
                    |member: &&Member| member.qualifiers.written(LayoutId::Location).is_some();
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
                        m.qualifiers.get(LayoutId::Location).is_none()
                            && m.qualifiers.decorations.is_none()
                    })
                {
                    self.missing_layout(span, "location", "-fauto-map-locations");
                }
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
        let is_declared = match self.scopes.find(name.name).map(|binding| binding.symbol) {
            Some(Symbol::Type(ty)) => self.module.types.as_reference(ty).is_some(),
            symbol => matches!(symbol, Some(Symbol::Block)),
        };
        if !is_declared {
            self.declare(name.name, name.span, Symbol::Block);
        }
    }
}
