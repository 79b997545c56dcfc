//! The decorations that the qualifiers of global variables and block members become.

use spirv::{Capability, Decoration};
use tepui_ir::layout::{Layout, Packing, align_up};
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

    fn decorate_value(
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

    fn decorate_capture(&mut self, target: Target, global: &Global, qualifiers: &Qualifiers) {
        if global.space == AddressSpace::Output {
            self.decorate_value(target, Decoration::Offset, qualifiers, LayoutId::XfbOffset);
        }
    }

    fn decorate_stream_and_buffer(&mut self, variable: Id, global: &Global) {
        if let Some(stream @ 1..) = global.qualifiers.get(LayoutId::Stream) {
            self.require(Capability::GeometryStreams);
            self.decorations
                .decorate(variable, Decoration::Stream, &[stream]);
        }
        if self.module.modes.transform_feedback && self.captured_end(global).is_some() {
            let buffer = xfb_buffer(global);
            let stride = self.xfb_stride(buffer);
            self.decorations
                .decorate(variable, Decoration::XfbBuffer, &[buffer]);
            self.decorations
                .decorate(variable, Decoration::XfbStride, &[stride]);
        }
    }

    /// The declared stride, or else the least that holds what is captured.
    fn xfb_stride(&self, buffer: u32) -> u32 {
        let mut declared = self.module.modes.xfb_strides.iter();
        if let Some(&(_, stride)) = declared.find(|entry| entry.0 == buffer) {
            return stride;
        }
        let (mut end, mut alignment) = (0, 1);
        for global in self
            .module
            .globals
            .iter()
            .filter(|g| xfb_buffer(g) == buffer)
        {
            if let Some(captured) = self.captured_end(global) {
                (end, alignment) = (end.max(captured.0), alignment.max(captured.1));
            }
        }
        align_up(end, alignment) as u32
    }

    /// Where the captured parts of an output end in their buffer, and their alignment.
    fn captured_end(&self, global: &Global) -> Option<(u64, u64)> {
        let types = &self.module.types;
        let end_of = |ty: Type, qualifiers: &Qualifiers| {
            let offset = u64::from(qualifiers.get(LayoutId::XfbOffset)?);
            let extent = Layout::new(Packing::Scalar).extent(types, ty);
            Some((offset.saturating_add(extent.size), extent.alignment))
        };
        match types.as_struct(types.innermost(global.ty)) {
            _ if global.space != AddressSpace::Output => None,
            Some(block) if block.is_block => {
                let ends = block
                    .members
                    .iter()
                    .filter_map(|m| end_of(m.ty, &m.qualifiers));
                ends.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)))
            }
            _ => end_of(global.ty, &global.qualifiers),
        }
    }
}

fn xfb_buffer(global: &Global) -> u32 {
    global.qualifiers.get(LayoutId::XfbBuffer).unwrap_or(0)
}
