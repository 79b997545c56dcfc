//! `NonUniform`, which Vulkan wants on the very pointer or handle that an access goes through.

use spirv::{Capability, Decoration, Op as Spv};
use tepui_ir::{AddressSpace, Dimension, Opaque, Type, Value};

use crate::writer::{Id, Writer};

impl Writer<'_> {
    pub(super) fn nonuniform_copy(&mut self, ty: Type, operand: Value) -> Id {
        let original = self.id(operand);
        let copy = self.compute(Spv::CopyObject, ty, &[original]);
        self.decorate_nonuniform(copy);
        copy
    }

    fn decorate_nonuniform(&mut self, id: Id) {
        if self.nonuniform.get_or_insert_default().insert(id) {
            self.require(Capability::ShaderNonUniform);
            self.decorations.decorate(id, Decoration::NonUniform, &[]);
        }
    }

    /// Gives `id`, which is not uniform if any of what it is made from is not.
    #[inline]
    pub(super) fn made_from(&mut self, id: Id, sources: &[Id]) -> Id {
        if self
            .nonuniform
            .as_ref()
            .is_some_and(|known| sources.iter().any(|source| known.contains(source)))
        {
            self.decorate_nonuniform(id);
        }
        id
    }

    /// For an access chain, which may pick one of an array of resources.
    pub(super) fn note_resource_choice(&mut self, pointer: Id, root: Value, indices: &[Value]) {
        let (types, base) = (&self.module.types, self.id(root));
        self.made_from(pointer, &[base]);
        let whole = self.ty(root);
        let Some((dynamic, nonuniform)) = self
            .indexing_capabilities(whole)
            .filter(|_| root.as_global().is_some())
        else {
            return;
        };
        let dimensions = std::iter::successors(types.as_array(whole.pointee()), |array| {
            types.as_array(array.0)
        });
        for (&index, _) in indices
            .iter()
            .zip(dimensions)
            .filter(|(index, _)| index.is_local())
        {
            dynamic
                .into_iter()
                .for_each(|capability| self.require(capability));
            if self.current.nonuniform.contains(index) {
                self.decorate_nonuniform(pointer);
                nonuniform
                    .into_iter()
                    .for_each(|capability| self.require(capability));
            }
        }
    }

    /// What it takes to index these resources by a variable, and by one that is not uniform.
    fn indexing_capabilities(
        &self,
        pointer: Type,
    ) -> Option<(Option<Capability>, Option<Capability>)> {
        use Capability::*;
        let handle = self
            .module
            .types
            .as_opaque(self.module.types.innermost(pointer.pointee()));
        let dimension = handle.and_then(Opaque::image).map(|image| image.dimension);
        let (dynamic, nonuniform) = match (pointer.space()?, handle, dimension) {
            (AddressSpace::UniformBlock, ..) => (None, UniformBufferArrayNonUniformIndexing),
            (AddressSpace::StorageBlock, ..) => (None, StorageBufferArrayNonUniformIndexing),
            (space, ..) if space != AddressSpace::Uniform => return None,
            (.., Some(Dimension::Subpass)) => (
                Some(InputAttachmentArrayDynamicIndexing),
                InputAttachmentArrayNonUniformIndexing,
            ),
            (_, Some(Opaque::Storage(_)), Some(Dimension::Buffer)) => (
                Some(StorageTexelBufferArrayDynamicIndexing),
                StorageTexelBufferArrayNonUniformIndexing,
            ),
            (.., Some(Dimension::Buffer)) => (
                Some(UniformTexelBufferArrayDynamicIndexing),
                UniformTexelBufferArrayNonUniformIndexing,
            ),
            (_, Some(Opaque::Storage(_)), _) => (None, StorageImageArrayNonUniformIndexing),
            (_, Some(Opaque::AccelerationStructure) | None, _) => return Some((None, None)),
            _ => (None, SampledImageArrayNonUniformIndexing),
        };
        Some((dynamic, Some(nonuniform)))
    }
}
