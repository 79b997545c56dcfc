//! What an access says of its memory: the alignment behind a reference, and under Vulkan's memory
//! model, to whom it is visible.

use spirv::{Capability, ImageOperands, MemoryAccess, MemorySemantics, Scope};
use tepui_ir::{AddressSpace, LayoutId, ModeFlags, Qualifier, Scalar, Value};
use tepui_opt::analysis::memory;

use super::Ids;
use crate::writer::{Id, Writer};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Transfer {
    Read,
    Write,
}

impl Writer<'_> {
    pub(in crate::writer) fn has_memory_model(&self) -> bool {
        self.module
            .modes
            .flags
            .contains(ModeFlags::VULKAN_MEMORY_MODEL)
            || self
                .module
                .raw
                .capabilities
                .contains(&(Capability::VulkanMemoryModel as u32))
    }

    /// The scope of what GLSL gives none.
    pub(super) fn widest_scope(&self) -> Scope {
        if self.has_memory_model() {
            Scope::QueueFamily
        } else {
            Scope::Device
        }
    }

    pub(super) fn scope_constant(&mut self, scope: u32) -> Id {
        if scope == Scope::Device as u32 && self.has_memory_model() {
            self.require(Capability::VulkanMemoryModelDeviceScope);
        }
        self.u32_constant(scope)
    }

    /// Storage classes mean nothing without an order, and Vulkan then forbids them.
    pub(super) fn semantics_constant(&mut self, bits: u32) -> Id {
        let order =
            MemorySemantics::ACQUIRE | MemorySemantics::RELEASE | MemorySemantics::ACQUIRE_RELEASE;
        let is_ordered = bits & order.bits() != 0;
        self.u32_constant(if is_ordered {
            bits
        } else {
            bits & MemorySemantics::VOLATILE.bits()
        })
    }

    /// The value of an operand that the front end has found to be known.
    pub(super) fn number(&self, operand: Value) -> u32 {
        let bits = operand
            .as_const()
            .and_then(|known| self.module.constants.as_splat_bits(known));
        bits.unwrap_or(0) as u32
    }

    pub(super) fn memory_qualifiers(&self, pointer: Value) -> Qualifier {
        memory::qualifiers(self.module, self.current.body, pointer)
    }

    /// The operands that end a load or a store. `step` divides the offset of what is reached from
    /// the pointer, or is 0.
    #[inline]
    pub(super) fn memory_access(&mut self, pointer: Value, transfer: Transfer, step: u32) -> Ids {
        let is_physical = self.ty(pointer).space() == Some(AddressSpace::Physical);
        if !is_physical && !self.has_memory_model() {
            return Ids::new();
        }
        let (mut mask, mut words) = (MemoryAccess::NONE, Ids::new());
        if is_physical {
            mask |= MemoryAccess::ALIGNED;
            words.push(self.alignment(pointer, step));
        }
        let (flags, scope) = self.coherence(pointer);
        mask.set(MemoryAccess::VOLATILE, flags.contains(Qualifier::VOLATILE));
        mask.set(
            MemoryAccess::NON_PRIVATE_POINTER,
            scope.is_some() || flags.contains(Qualifier::NONPRIVATE),
        );
        if let Some(scope) = scope {
            mask |= match transfer {
                Transfer::Read => MemoryAccess::MAKE_POINTER_VISIBLE,
                Transfer::Write => MemoryAccess::MAKE_POINTER_AVAILABLE,
            };
            words.push(self.scope_constant(scope as u32));
        }
        if !mask.is_empty() {
            words.insert(0, mask.bits());
        }
        words
    }

    /// The same for a texel: bits of the image operands, and the scope if they need one.
    pub(super) fn texel_access(
        &mut self,
        image: Value,
        transfer: Transfer,
    ) -> (ImageOperands, Option<Id>) {
        let (flags, scope) = self.coherence(image);
        let mut mask = match (scope, transfer) {
            (None, _) => ImageOperands::NONE,
            (_, Transfer::Read) => ImageOperands::MAKE_TEXEL_VISIBLE,
            (_, Transfer::Write) => ImageOperands::MAKE_TEXEL_AVAILABLE,
        };
        mask.set(
            ImageOperands::VOLATILE_TEXEL,
            flags.contains(Qualifier::VOLATILE),
        );
        mask.set(
            ImageOperands::NON_PRIVATE_TEXEL,
            scope.is_some() || flags.contains(Qualifier::NONPRIVATE),
        );
        (mask, scope.map(|scope| self.scope_constant(scope as u32)))
    }

    /// The qualifiers that each access must state, and the scope in which it is coherent.
    fn coherence(&self, pointer: Value) -> (Qualifier, Option<Scope>) {
        let root = self
            .current
            .body
            .path(pointer)
            .0
            .as_global()
            .map(|id| self.module.global(id));
        let flags = match self.ty(pointer).space() {
            _ if !self.has_memory_model() => return (Qualifier::empty(), None),
            _ if root.is_some_and(|root| self.is_volatile_builtin(root)) => {
                return (Qualifier::VOLATILE, None);
            }
            Some(AddressSpace::Workgroup) => {
                self.memory_qualifiers(pointer) | Qualifier::WORKGROUPCOHERENT
            }
            Some(AddressSpace::StorageBlock | AddressSpace::Physical | AddressSpace::Uniform) => {
                self.memory_qualifiers(pointer)
            }
            _ => return (Qualifier::empty(), None),
        };
        let scopes = [
            (Qualifier::DEVICECOHERENT, Scope::Device),
            (
                Qualifier::COHERENT | Qualifier::VOLATILE | Qualifier::QUEUEFAMILYCOHERENT,
                Scope::QueueFamily,
            ),
            (Qualifier::WORKGROUPCOHERENT, Scope::Workgroup),
            (Qualifier::SUBGROUPCOHERENT, Scope::Subgroup),
            (Qualifier::SHADERCALLCOHERENT, Scope::ShaderCallKHR),
        ];
        (
            flags,
            scopes
                .into_iter()
                .find(|row| flags.intersects(row.0))
                .map(|row| row.1),
        )
    }

    /// The largest power of two that divides the reference's alignment and every offset from there.
    fn alignment(&self, pointer: Value, step: u32) -> u32 {
        let (types, body) = (&self.module.types, self.current.body);
        let (root, indices) = body.path(pointer);
        let reference = body
            .view(root)
            .and_then(|(_, address)| types.as_reference(self.ty(*address.first()?)));
        let mut bits = u64::from(reference.map_or(0, |reference| reference.alignment) | step);
        let mut whole = self.ty(root);
        for &index in indices {
            let known = self.module.as_integer(index).map(|index| index as u32);
            let (ty, layout) = (whole.pointee(), whole.layout());
            let stride = match (types.as_struct(ty), types.as_array(ty), ty.component()) {
                (Some(definition), ..) => {
                    let position = known.unwrap_or(0) as usize;
                    let given = definition.members[position]
                        .qualifiers
                        .get(LayoutId::Offset);
                    bits |=
                        given.map_or_else(|| layout.member_offsets(types, ty)[position], u64::from);
                    0
                }
                (_, Some((element, _)), _) => layout.array_stride(types, element),
                _ if ty.is_matrix() && !layout.row_major => layout.matrix_stride(ty),
                (.., scalar) => scalar.map_or(0, Scalar::bytes).into(),
            };
            bits |= stride.wrapping_mul(known.unwrap_or(1).into());
            whole = types.part_pointer(whole, known.unwrap_or(0));
        }
        // Whatever the reference claims, a scalar lies at a multiple of its size.
        let contents = types.contents(whole.pointee());
        let has_size = |&bytes: &u32| {
            contents.has_scalar(|scalar| scalar.bytes() == bytes)
                || (bytes == 8 && contents.has_special)
        };
        let least = [8, 4, 2].into_iter().find(has_size).unwrap_or(1);
        (1 << (bits | 1 << 31).trailing_zeros()).max(least)
    }
}
