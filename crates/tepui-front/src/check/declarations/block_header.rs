//! The qualifiers of an interface block as a whole.

use tepui_ir::{AddressSpace, BlockPacking, LayoutId, Precision, Qualifier, Qualifiers};
use tepui_source::Span;

use super::BlockDefaults;
use super::payload::PAYLOAD;
use super::varying::INNER_LOCATIONS;
use crate::check::qualifiers::{Accepted, LayoutKey, MEMORY_FLAGS, Qualification};
use crate::check::words::Storage;
use crate::check::{Checker, ENHANCED_LAYOUTS};
use crate::language::Extension::*;
use crate::language::{Availability, Stages};

const UNIFORM_BLOCKS: Availability = Availability::since(140, 300).or(&[ArbUniformBufferObject]);

const VARYING_BLOCKS: Availability =
    Availability::since(150, 320).or(&[ExtShaderIoBlocks, OesShaderIoBlocks]);

/// What is known of a block before its members.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub storage: Storage,
    pub space: AddressSpace,
    pub qualifiers: Qualifiers,
    pub is_row_major: bool,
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
        _ if space.is_extended() => PAYLOAD,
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
    pub(super) fn block_header(&mut self, qualification: &Qualification, span: Span) -> Header {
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
        self.check_stage_flags(qualifiers.flags, space, qualification.span);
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
    pub(super) fn check_explicit_layout(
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
}
