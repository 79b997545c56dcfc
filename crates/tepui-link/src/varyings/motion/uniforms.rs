//! The loose uniforms of the fragment stage that the vertex stage can be given too.

use tepui_ir::{
    AddressSpace, ArrayLength, Body, Const, ConstData, Global, GlobalId, Member, Module, Struct,
    Type, TypeData, Value,
};
use tepui_source::Name;

use crate::varyings::side::Path;

/// A uniform with more scalars, vectors and matrices is not added to the vertex stage.
const MAX_LEAVES: u32 = 128;

/// Where a constant pointer into a uniform points.
pub struct Place {
    pub global: GlobalId,
    /// Down to a scalar, a vector or a matrix.
    pub path: Path,
    /// The first component.
    pub component: usize,
}

/// `None` unless the vertex stage could load the same.
pub fn find(vertex: &Module, fragment: &Module, body: &Body, pointer: Value) -> Option<Place> {
    let (root, indices) = body.path(pointer);
    let mut place = Place {
        global: root.as_global()?,
        path: Path::new(),
        component: 0,
    };
    let global = fragment.global(place.global);
    let contents = fragment.types.contents(global.ty);
    let is_specialised = |value| fragment.constants.is_specialised(value);
    if global.space != AddressSpace::Uniform
        || contents.has_opaque
        || contents.leaves > MAX_LEAVES
        || global.initialiser.is_some_and(is_specialised)
    {
        return None;
    }
    // Each stage gives an array that is declared with `[]` its own length.
    let (module, mut ty) = match twin(vertex, fragment, global) {
        Some(twin) => (vertex, vertex.global(twin).ty),
        None => (fragment, global.ty),
    };
    for &index in indices {
        let index = u32::try_from(fragment.as_integer(index)?).ok()?;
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

/// The vertex stage's declaration of a uniform, which is added if there is none.
pub fn share(vertex: &mut Module, fragment: &Module, uniform: GlobalId) -> GlobalId {
    let global = fragment.global(uniform);
    let mut import = Import { vertex, fragment };
    let id = twin(import.vertex, fragment, global).unwrap_or_else(|| {
        let copy = Global {
            name: import.name(global.name),
            ty: import.ty(global.ty),
            initialiser: None,
            ..*global
        };
        import.vertex.add_global(copy)
    });
    let ty = import.vertex.global(id).ty;
    let initialiser = global.initialiser.map(|value| import.constant(value, ty));
    let shared = vertex.global_mut(id);
    shared.initialiser = shared.initialiser.or(initialiser);
    shared.is_mentioned = true;
    id
}

fn twin(vertex: &Module, fragment: &Module, uniform: &Global) -> Option<GlobalId> {
    let name = vertex.names.find(fragment.names.text(uniform.name))?;
    vertex.global_ids().find(|&id| {
        let global = vertex.global(id);
        (global.space, global.name) == (AddressSpace::Uniform, name)
    })
}

/// Copies declarations from one stage's tables to the other's.
struct Import<'a> {
    vertex: &'a mut Module,
    fragment: &'a Module,
}

impl Import<'_> {
    fn name(&mut self, name: Name) -> Name {
        self.vertex.names.intern(self.fragment.names.text(name))
    }

    fn ty(&mut self, ty: Type) -> Type {
        match self.fragment.types.data(ty) {
            Some(&TypeData::Array(element, length)) => {
                let element = self.ty(element);
                let length = ArrayLength::Literal(length.for_layout());
                self.vertex.types.array(element, length)
            }
            Some(TypeData::Struct(definition)) => {
                let member = |member: &Member| Member {
                    name: self.name(member.name),
                    ty: self.ty(member.ty),
                    ..*member
                };
                let copy = Struct {
                    members: definition.members.iter().map(member).collect(),
                    name: self.name(definition.name),
                    ..*definition
                };
                self.vertex.types.add_struct(copy)
            }
            _ => ty,
        }
    }

    /// `ty` is the vertex stage's.
    fn constant(&mut self, constant: Const, ty: Type) -> Const {
        let data = match self.fragment.constants.data(constant) {
            ConstData::Composite(parts) => {
                let part = |(index, &part)| self.constant(part, self.vertex.types.part(ty, index));
                ConstData::Composite((0..).zip(parts).map(part).collect())
            }
            plain => plain.clone(),
        };
        self.vertex.constants.intern(ty, data)
    }
}
