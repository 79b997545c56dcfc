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
pub(super) fn assign(module: &mut Module, bases: &BindingBases) {
    let mut sets: FxHashMap<u32, Slots> = FxHashMap::default();
    let mut unbound = Vec::new();
    for id in module.global_ids() {
        let global = module.global(id);
        let Some(base) = binding_base(module, global, bases) else {
            continue;
        };
        let set = global.qualifiers.get(LayoutId::Set).unwrap_or(0);
        match global.qualifiers.get(LayoutId::Binding) {
            Some(binding) => {
                let slots = sets.entry(set).or_default();
                slots.reserve(base.saturating_add(binding), count(module, global));
            }
            None => unbound.push((id, set, base)),
        }
    }
    for (id, set, base) in unbound {
        let global = module.global(id);
        let binding = match global.is_mentioned {
            true => sets
                .entry(set)
                .or_default()
                .allocate(base, count(module, global)),
            false => base,
        };
        let qualifiers = &mut module.global_mut(id).qualifiers;
        qualifiers.resolve(LayoutId::Binding, binding - base);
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
