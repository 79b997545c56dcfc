//! Bindings of buffers, textures, samplers and images.

use rustc_hash::FxHashMap;
use tepui_ir::{AddressSpace, Api, Dimension, Global, LayoutId, Module, Opaque};
use tepui_source::Diagnostic;

use super::interface_name;
use super::slots::Slots;
use crate::BindingBases;

/// What the writer adds to a global's binding. `None` for what is not such a resource.
pub(crate) fn binding_base(module: &Module, global: &Global, bases: &BindingBases) -> Option<u32> {
    match global.space {
        AddressSpace::UniformBlock => Some(bases.uniform_buffer),
        AddressSpace::StorageBlock => Some(bases.storage_buffer),
        AddressSpace::Uniform => match module.types.as_opaque(module.types.innermost(global.ty))? {
            Opaque::Storage(image) if image.dimension != Dimension::Subpass => Some(bases.image),
            Opaque::Texture(_) | Opaque::Storage(_) => Some(bases.texture),
            Opaque::Combined(_) => Some(0),
            Opaque::Sampler { .. } => Some(bases.sampler),
            Opaque::AtomicCounter | Opaque::Subroutine(_) => None,
        },
        _ => None,
    }
}

/// Numbers the resources that the source mentions, in the order of declaration and from their
/// kind's base. As with glslc, the others all take the base itself.
pub(super) fn assign(stages: &mut [Module], bases: &BindingBases) {
    let mut sets: FxHashMap<u32, Slots> = FxHashMap::default();
    let set_of = |global: &Global| global.qualifiers.get(LayoutId::Set).unwrap_or(0);
    for module in stages.iter() {
        for global in &module.globals {
            if let Some(base) = binding_base(module, global, bases)
                && let Some(binding) = global.qualifiers.get(LayoutId::Binding)
            {
                let (name, count) = (interface_name(module, global), count(module, global));
                let set = sets.entry(set_of(global)).or_default();
                set.reserve(name, base.saturating_add(binding), count);
            }
        }
    }
    for is_mentioned in [true, false] {
        for module in stages.iter_mut() {
            for id in module.global_ids() {
                let global = module.global(id);
                if let Some(base) = binding_base(module, global, bases)
                    && global.is_mentioned == is_mentioned
                    && global.qualifiers.get(LayoutId::Binding).is_none()
                {
                    let name = interface_name(module, global);
                    let set = sets.entry(set_of(global)).or_default();
                    let binding = match is_mentioned {
                        true => set.allocate(name, base, count(module, global)),
                        false => set.find(name).unwrap_or(base),
                    };
                    let qualifiers = &mut module.global_mut(id).qualifiers;
                    qualifiers.resolve(LayoutId::Binding, binding.saturating_sub(base));
                }
            }
        }
    }
}

/// OpenGL takes a missing binding as 0. Vulkan has no such rule.
pub(super) fn check(module: &Module, global: &Global) -> Result<(), Diagnostic> {
    if module.api == Api::OpenGl
        || global.qualifiers.get(LayoutId::Binding).is_some()
        || binding_base(module, global, &BindingBases::default()).is_none()
    {
        return Ok(());
    }
    let name = interface_name(module, global);
    Err(
        Diagnostic::error(global.span, format!("`{name}` needs a binding in SPIR-V"))
            .with_help("add `layout(binding = N)`, or compile with `-fauto-bind-uniforms`"),
    )
}

/// In OpenGL each element of an array has a binding of its own.
fn count(module: &Module, global: &Global) -> u32 {
    let (mut ty, mut count) = (global.ty, 1u32);
    while let Some((element, length)) = module.types.as_array(ty)
        && module.api == Api::OpenGl
    {
        (ty, count) = (element, count.saturating_mul(length.for_layout().max(1)));
    }
    count
}
