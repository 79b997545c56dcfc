//! Bindings of buffers, textures, samplers and images.

use tepui_ir::{AddressSpace, Api, Dimension, LayoutId, Module, Opaque, Stage};

use super::{Need, assign_by_name};
use crate::declared::Declared;

/// What is added to the binding of each kind of resource, as by glslc's `-fubo-binding-base`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BindingBases {
    pub uniform_buffer: u32,
    pub storage_buffer: u32,
    /// Separate textures and subpass inputs. As with glslc, no base moves a `sampler2D`.
    pub texture: u32,
    pub sampler: u32,
    pub image: u32,
}

/// Who relies on the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingStyle {
    /// A build that was written for glslc. What the source never mentions takes its kind's base,
    /// and even in OpenGL no two kinds of resource share a number.
    Glslc,
    /// An application that binds all that a program declares.
    Program,
}

/// Moves the bindings that the source gives.
pub fn add_binding_bases(module: &mut Module, bases: &BindingBases) {
    for id in module.global_ids() {
        let resource = Declared::new(module, module.global(id));
        if let Some((_, base)) = kind_and_base(resource, bases)
            && let Some(binding) = resource.layout(LayoutId::Binding)
        {
            let qualifiers = &mut module.global_mut(id).qualifiers;
            qualifiers.resolve(LayoutId::Binding, binding.saturating_add(base));
        }
    }
}

/// Gives a binding, from its kind's base on, to each block and handle that has none.
pub fn assign_bindings(
    stages: &mut [Module],
    style: BindingStyle,
    bases: impl Fn(Stage) -> BindingBases,
) {
    assign_by_name(stages, LayoutId::Binding, |resource| {
        let (kind, lowest) = kind_and_base(resource, &bases(resource.module.stage))?;
        let is_like_glslc = style == BindingStyle::Glslc;
        let (range, count) = match resource.module.api {
            // Each element of an array has a binding of its own.
            Api::OpenGl if is_like_glslc => (0, resource.element_count().max(1)),
            Api::OpenGl => (kind as u32, resource.element_count().max(1)),
            Api::Vulkan => (resource.layout(LayoutId::Set).unwrap_or(0), 1),
        };
        let is_spare = is_like_glslc
            && !resource.global.is_mentioned
            && resource.layout(LayoutId::Binding).is_none();
        Some(Need {
            range,
            lowest,
            count: if is_spare { 0 } else { count },
        })
    });
}

/// What OpenGL numbers apart.
enum Kind {
    UniformBuffer,
    StorageBuffer,
    Image,
    Texture,
}

fn kind_and_base(resource: Declared, bases: &BindingBases) -> Option<(Kind, u32)> {
    Some(match resource.space {
        AddressSpace::UniformBlock => (Kind::UniformBuffer, bases.uniform_buffer),
        AddressSpace::StorageBlock => (Kind::StorageBuffer, bases.storage_buffer),
        AddressSpace::Uniform => match resource.module.types.as_opaque(resource.innermost())? {
            Opaque::AtomicCounter | Opaque::Subroutine(_) => return None,
            Opaque::Storage(image) if image.dimension != Dimension::Subpass => {
                (Kind::Image, bases.image)
            }
            Opaque::Texture(_) | Opaque::Storage(_) => (Kind::Texture, bases.texture),
            Opaque::Sampler { .. } => (Kind::Texture, bases.sampler),
            _ => (Kind::Texture, 0),
        },
        _ => return None,
    })
}
