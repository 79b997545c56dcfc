//! OpenGL numbers each kind of resource apart, and Vulkan all of a set together.

use rustc_hash::FxHashMap;
use tepui_ir::{LayoutId, Module};

use crate::declared::Declared;

/// Leaves each binding to the first resource that has it. The others will be given a free one.
pub(super) fn drop_collisions(stages: &mut [Module]) {
    let mut owners = FxHashMap::default();
    for module in stages {
        for id in module.global_ids() {
            let resource = Declared::new(module, module.global(id));
            let identity = (resource.space, resource.name.to_owned());
            let collides = resource.layout(LayoutId::Binding).is_some_and(|binding| {
                *owners.entry(binding).or_insert_with(|| identity.clone()) != identity
            });
            let is_handle = module.types.contents(resource.ty).has_opaque;
            let qualifiers = &mut module.global_mut(id).qualifiers;
            if collides {
                qualifiers.remove(LayoutId::Binding);
            }
            if is_handle {
                qualifiers.remove(LayoutId::Location);
            }
        }
    }
}
