//! Gives one stage the loose uniforms of another.

use rustc_hash::FxHashMap;
use tepui_ir::{AddressSpace, Body, Global, GlobalId, Module, Value};

use crate::copy::{self, Copier};
use crate::varyings::side::Path;

/// A uniform with more scalars, vectors and matrices is not added to another stage.
const MAX_LEAVES: u32 = 128;

/// Where a constant pointer into a uniform points.
pub struct Place {
    pub global: GlobalId,
    /// Down to a scalar, a vector or a matrix.
    pub path: Path,
    /// The first component.
    pub component: usize,
}

/// `None` unless `to` could load what a pointer of `from` points to.
pub fn find(to: &Module, from: &Module, body: &Body, pointer: Value) -> Option<Place> {
    let (root, indices) = body.path(pointer);
    let mut place = Place {
        global: root.as_global()?,
        path: Path::new(),
        component: 0,
    };
    let global = from.global(place.global);
    let contents = from.types.contents(global.ty);
    let is_specialised = |value| from.constants.is_specialised(value);
    if global.space != AddressSpace::Uniform
        || contents.has_opaque
        || contents.leaves > MAX_LEAVES
        || global.initialiser.is_some_and(is_specialised)
    {
        return None;
    }
    // Each stage gives an array that is declared with `[]` its own length.
    let (module, mut ty) = match twin(to, from, global) {
        Some(twin) => (to, to.global(twin).ty),
        None => (from, global.ty),
    };
    for &index in indices {
        let index = u32::try_from(from.as_integer(index)?).ok()?;
        if index >= module.types.part_count(ty)? {
            return None;
        }
        match ty.is_vector() {
            true => place.component = index as usize,
            false => place.path.push(index),
        }
        ty = module.types.part(ty, index);
    }
    Some(place)
}

/// The declaration in `to` of a uniform of `from`, which is added if there is none.
pub fn share(to: &mut Module, from: &Module, uniform: GlobalId) -> GlobalId {
    let global = from.global(uniform);
    let id = twin(to, from, global).unwrap_or_else(|| {
        let structs = &mut FxHashMap::default();
        let mut copier = Copier { from, to, structs };
        let copy = Global {
            name: copier.name(global.name),
            ty: copier.ty(global.ty),
            initialiser: None,
            ..*global
        };
        to.add_global(copy)
    });
    let ty = to.global(id).ty;
    let initialiser = (global.initialiser).and_then(|value| copy::constant(to, ty, from, value));
    let shared = to.global_mut(id);
    shared.initialiser = shared.initialiser.or(initialiser);
    shared.is_mentioned = true;
    id
}

fn twin(to: &Module, from: &Module, uniform: &Global) -> Option<GlobalId> {
    let name = to.names.find(from.names.text(uniform.name))?;
    to.global_ids().find(|&id| {
        let global = to.global(id);
        (global.space, global.name) == (AddressSpace::Uniform, name)
    })
}
