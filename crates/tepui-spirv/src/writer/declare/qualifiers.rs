//! The decorations that the qualifiers of global variables and block members become.

use spirv::{Capability, Decoration};

use tepui_ir::{
    AddressSpace, Api, Global, LayoutId, Precision, Qualifier, Qualifiers, Struct, Type,
};

use super::builtins::is_written_member;
use super::types::is_relaxable;
use crate::Version;
use crate::writer::section::Target;
use crate::writer::{Id, Writer};

/// What Vulkan's memory model says of each access, and not of the variable.
const COHERENCE: Qualifier = Qualifier::ANY_COHERENT.union(Qualifier::VOLATILE);
/// Each decoration, and the qualifiers of which any asks for it.
const FLAGS: &[(Decoration, Qualifier)] = &[
    (Decoration::Flat, Qualifier::FLAT),
    (Decoration::NoPerspective, Qualifier::NOPERSPECTIVE),
    (Decoration::Centroid, Qualifier::CENTROID),
    (Decoration::Sample, Qualifier::SAMPLE),
    (Decoration::Patch, Qualifier::PATCH),
    (Decoration::Invariant, Qualifier::INVARIANT),
    (Decoration::Restrict, Qualifier::RESTRICT),
    (Decoration::Volatile, Qualifier::VOLATILE),
    (Decoration::Coherent, COHERENCE),
    (Decoration::PerPrimitiveEXT, Qualifier::PER_PRIMITIVE),
    (Decoration::PerVertexKHR, Qualifier::PER_VERTEX),
    (Decoration::NonWritable, Qualifier::READONLY),
    (Decoration::NonReadable, Qualifier::WRITEONLY),
];

impl Writer<'_> {
    #[inline]
    pub(in crate::writer) fn decorate_precision(
        &mut self,
        target: Target,
        ty: Type,
        precision: Precision,
    ) {
        if precision.is_relaxed() && is_relaxable(&self.module.types, ty) {
            self.decorations
                .decorate(target, Decoration::RelaxedPrecision, &[]);
        }
    }

    pub(super) fn decorate_global(&mut self, variable: Id, global: &Global) {
        let (target, qualifiers) = (Target::Whole(variable), &global.qualifiers);
        self.decorate_precision(target, global.ty, qualifiers.precision);
        self.decorate_raw(target, qualifiers);
        match global.space {
            AddressSpace::Workgroup if qualifiers.packing.is_some() => {
                self.decorate_shared_block(variable)
            }
            AddressSpace::Private | AddressSpace::Workgroup => {
                return self.decorate_aliasing(variable, global.pointer_type());
            }
            _ => {}
        }
        let element = self.module.types.innermost(global.ty);
        match self.module.types.as_struct(element) {
            Some(block) if block.is_block => self.decorate_block(variable, global, block),
            _ => {
                let implied = self.decorate_builtin_variable(variable, global);
                let is_builtin = global.builtin.is_some();
                self.decorate_flags(
                    target,
                    (qualifiers.flags | implied)
                        - if is_builtin {
                            COHERENCE
                        } else {
                            Qualifier::empty()
                        },
                );
                if !global.space.is_extended() {
                    self.decorate_place(target, qualifiers);
                }
                self.decorate_value(target, Decoration::Offset, qualifiers, LayoutId::Offset);
                self.decorate_capture(target, global, qualifiers);
            }
        }
        if global.space == AddressSpace::Output {
            self.decorate_stream_and_buffer(variable, global);
        }
        self.decorate_binding(variable, global);
    }

    fn decorate_shared_block(&mut self, variable: Id) {
        self.require_in_version(Capability::WorkgroupMemoryExplicitLayoutKHR);
        let is_shared_block = |other: &&Global| {
            other.space == AddressSpace::Workgroup && other.qualifiers.packing.is_some()
        };
        if self
            .module
            .globals
            .iter()
            .filter(is_shared_block)
            .nth(1)
            .is_some()
        {
            self.decorations
                .decorate(variable, Decoration::Aliased, &[]);
        }
    }

    fn decorate_block(&mut self, variable: Id, global: &Global, block: &Struct) {
        let element = self.module.types.innermost(global.ty);
        let layout = global.pointer_type().layout();
        let id = self.pointee_id(element.pointer(global.space, layout), None);
        let kind = match global.space {
            AddressSpace::StorageBlock if self.options.version < Version::V1_3 => {
                Decoration::BufferBlock
            }
            _ => Decoration::Block,
        };
        self.decorations.decorate(id, kind, &[]);
        self.decorate_flags(
            variable.into(),
            global.qualifiers.flags & (Qualifier::PATCH | Qualifier::PER_VERTEX),
        );

        // Locations go on the variable or on its members, never on both.
        let members = || block.members.iter().filter(|m| is_written_member(m));
        let is_placed_by_member = global.qualifiers.get(LayoutId::Location).is_none()
            || members().any(|member| member.qualifiers.written(LayoutId::Location).is_some());
        if !is_placed_by_member && !global.space.is_extended() {
            self.decorate_place(variable.into(), &global.qualifiers);
        }
        for (index, member) in (0..).zip(members()) {
            let (target, qualifiers) = (Target::Member(id, index), &member.qualifiers);
            self.decorate_flags(
                target,
                qualifiers.flags - (global.qualifiers.flags & Qualifier::PER_VERTEX),
            );
            self.decorate_builtin_member(target, member);
            self.decorate_capture(target, global, qualifiers);
            if is_placed_by_member {
                self.decorate_place(target, qualifiers);
            }
        }
    }

    pub(super) fn decorate_flags(&mut self, target: Target, mut flags: Qualifier) {
        if flags.is_empty() {
            return;
        } else if self.has_memory_model() {
            flags -= COHERENCE;
        }
        if flags.contains(Qualifier::PER_PRIMITIVE) {
            self.require_in_version(Capability::MeshShadingEXT);
        }
        if flags.contains(Qualifier::PER_VERTEX) {
            self.require(Capability::FragmentBarycentricKHR);
        }
        for &(decoration, causes) in FLAGS {
            if flags.intersects(causes) {
                self.decorations.decorate(target, decoration, &[]);
            }
        }
        if flags.contains(Qualifier::SAMPLE) {
            self.require(Capability::SampleRateShading);
        }
    }

    pub(super) fn decorate_value(
        &mut self,
        target: Target,
        decoration: Decoration,
        qualifiers: &Qualifiers,
        id: LayoutId,
    ) {
        if let Some(value) = qualifiers.get(id) {
            self.decorations.decorate(target, decoration, &[value]);
        }
    }

    fn decorate_place(&mut self, target: Target, qualifiers: &Qualifiers) {
        if self.is_raw_builtin(qualifiers) {
            return;
        }
        let places = [
            (Decoration::Location, LayoutId::Location),
            (Decoration::Component, LayoutId::Component),
            (Decoration::Index, LayoutId::Index),
            (
                Decoration::InputAttachmentIndex,
                LayoutId::InputAttachmentIndex,
            ),
        ];
        for (decoration, id) in places {
            self.decorate_value(target, decoration, qualifiers, id);
        }
    }

    fn decorate_binding(&mut self, variable: Id, global: &Global) {
        let Some(binding) = global.qualifiers.get(LayoutId::Binding) else {
            return;
        };
        if self.module.api == Api::Vulkan {
            let set = global.qualifiers.get(LayoutId::Set).unwrap_or(0);
            self.decorations
                .decorate(variable, Decoration::DescriptorSet, &[set]);
        }
        self.decorations
            .decorate(variable, Decoration::Binding, &[binding]);
    }
}
