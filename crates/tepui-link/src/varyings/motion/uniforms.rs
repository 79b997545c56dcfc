//! Gives one stage the loose uniforms of another.

use tepui_ir::{
    AddressSpace, ArrayLength, Body, Const, ConstData, Global, GlobalId, Member, Module, Struct,
    Type, TypeData, Value,
};
use tepui_source::Name;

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
    let mut import = Import { to, from };
    let id = twin(import.to, from, global).unwrap_or_else(|| {
        let copy = Global {
            name: import.name(global.name),
            ty: import.ty(global.ty),
            initialiser: None,
            ..*global
        };
        import.to.add_global(copy)
    });
    let ty = import.to.global(id).ty;
    let initialiser = global.initialiser.map(|value| import.constant(value, ty));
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

/// Copies declarations from one stage's tables to the other's.
struct Import<'a> {
    to: &'a mut Module,
    from: &'a Module,
}

impl Import<'_> {
    fn name(&mut self, name: Name) -> Name {
        self.to.names.intern(self.from.names.text(name))
    }

    fn ty(&mut self, ty: Type) -> Type {
        match self.from.types.data(ty) {
            Some(&TypeData::Array(element, length)) => {
                let element = self.ty(element);
                let length = ArrayLength::Literal(length.for_layout());
                self.to.types.array(element, length)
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
                self.to.types.add_struct(copy)
            }
            _ => ty,
        }
    }

    /// `ty` is that of `to`.
    fn constant(&mut self, constant: Const, ty: Type) -> Const {
        let data = match self.from.constants.data(constant) {
            ConstData::Composite(parts) => {
                let part = |(index, &part)| self.constant(part, self.to.types.part(ty, index));
                ConstData::Composite((0..).zip(parts).map(part).collect())
            }
            plain => plain.clone(),
        };
        self.to.constants.intern(ty, data)
    }
}
