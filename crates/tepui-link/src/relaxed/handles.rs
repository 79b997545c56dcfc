//! Takes samplers and images out of structs, and leaves no array of resources more than one
//! dimension. Vulkan binds nothing else.
//!
//! `lights[i].maps[j]` becomes an element of the array `lights.maps`. What else the struct holds
//! stays a uniform, of a struct type without the handles.

use rustc_hash::FxHashMap;
use tepui_ir::{
    AddressSpace, Alu, ArrayLength, Global, GlobalId, LayoutId, Member, Module, Opaque, Scalar,
    Struct, Type, TypeData, Value,
};
use tepui_opt::rebuild::Folder;

use super::edit;

/// The indices of the members on the way to a handle.
type MemberPath = Vec<u32>;

#[derive(Default)]
struct Flattener {
    /// The global for each kind of handle, or block, in an old one.
    resources: FxHashMap<(GlobalId, MemberPath), GlobalId>,
    /// The global with the rest of each old one, if anything is left.
    remainders: FxHashMap<GlobalId, Option<GlobalId>>,
    /// Each struct's type without handles, if anything is left.
    plain_structs: FxHashMap<Type, Option<Type>>,
    /// Where each member of such a struct is once the handles are gone.
    plain_positions: FxHashMap<(Type, u32), u32>,
}

pub(super) fn flatten(module: &mut Module) {
    let mut flattener = Flattener::default();
    for id in module.global_ids() {
        if is_nested(module, module.global(id)) {
            flattener.declare(module, id);
        }
    }
    if !flattener.remainders.is_empty() {
        edit::redirect(module, |out, id, indices| {
            flattener.pointer(out, id, indices)
        });
        module.retain_globals(|id| !flattener.remainders.contains_key(&id));
    }
}

fn is_nested(module: &Module, global: &Global) -> bool {
    let types = &module.types;
    let element = types.innermost(global.ty);
    let has_dimensions = (types.as_array(global.ty)).is_some_and(|array| array.0 != element);
    match (global.space, types.as_opaque(element)) {
        (AddressSpace::UniformBlock | AddressSpace::StorageBlock, _) => has_dimensions,
        (_, Some(Opaque::AtomicCounter)) => false,
        (_, Some(_)) => has_dimensions,
        (_, None) => types.contents(element).has_opaque,
    }
}

/// Whether a type is bound on its own.
fn is_resource(module: &Module, ty: Type) -> bool {
    let is_block = module.types.as_struct(ty).is_some_and(|one| one.is_block);
    is_block || module.types.as_opaque(ty).is_some()
}

impl Flattener {
    fn declare(&mut self, module: &mut Module, id: GlobalId) {
        let old = module.global(id).clone();
        let rest = (old.space == AddressSpace::Uniform).then(|| self.plain_type(module, old.ty));
        let rest = rest
            .flatten()
            .map(|ty| module.add_global(Global { ty, ..old.clone() }));
        self.remainders.insert(id, rest);
        self.declare_resources(module, (id, MemberPath::new()), old, None);
    }

    /// `part` is what lies at the end of `path`, and `copies` counts it if it is in any array.
    fn declare_resources(
        &mut self,
        module: &mut Module,
        path: (GlobalId, MemberPath),
        mut part: Global,
        mut copies: Option<u32>,
    ) {
        while let Some((element, length)) = module.types.as_array(part.ty) {
            copies = Some(copies.unwrap_or(1).saturating_mul(length.for_layout()));
            part.ty = element;
        }
        if is_resource(module, part.ty) {
            if let Some(length) = copies {
                part.ty = module.types.array(part.ty, ArrayLength::Literal(length));
            }
            self.resources.insert(path, module.add_global(part));
            return;
        }
        let definition = module.types.as_struct(part.ty);
        let members = definition.map_or(Vec::new(), |one| one.members.clone());
        for (index, member) in (0..).zip(members) {
            if module.types.contents(member.ty).has_opaque {
                let [outer, inner] = [part.name, member.name].map(|name| module.names.text(name));
                let name = format!("{outer}.{inner}");
                let mut inner = Global {
                    name: module.names.intern(&name),
                    ty: member.ty,
                    qualifiers: member.qualifiers,
                    ..part.clone()
                };
                inner.qualifiers.remove(LayoutId::Binding);
                let path = (path.0, [&path.1[..], &[index]].concat());
                self.declare_resources(module, path, inner, copies);
            }
        }
    }

    fn plain_type(&mut self, module: &mut Module, ty: Type) -> Option<Type> {
        if !module.types.contents(ty).has_opaque {
            return Some(ty);
        } else if let Some(&known) = self.plain_structs.get(&ty) {
            return known;
        }
        match module.types.data(ty)?.clone() {
            TypeData::Array(element, length) => {
                let element = self.plain_type(module, element)?;
                Some(module.types.array(element, length))
            }
            TypeData::Struct(definition) => {
                let mut members = Vec::new();
                for (index, member) in (0..).zip(&definition.members) {
                    if let Some(plain) = self.plain_type(module, member.ty) {
                        self.plain_positions
                            .insert((ty, index), members.len() as u32);
                        members.push(Member {
                            ty: plain,
                            ..*member
                        });
                    }
                }
                let plain = (!members.is_empty()).then(|| {
                    module.types.add_struct(Struct {
                        members,
                        ..definition
                    })
                });
                self.plain_structs.insert(ty, plain);
                plain
            }
            _ => None,
        }
    }

    fn pointer(&self, out: &mut Folder, id: GlobalId, indices: &[Value]) -> Option<Value> {
        let remainder = *self.remainders.get(&id)?;
        let (mut ty, mut indices) = (out.module().global(id).ty, indices);
        let (mut members, mut elements) = (MemberPath::new(), Vec::new());
        let mut plain_indices = Vec::new();
        while !is_resource(out.module(), ty)
            && let [index, ref rest @ ..] = *indices
        {
            let number = out.module().as_integer(index).unwrap_or(0) as u32;
            if out.module().types.as_struct(ty).is_some() {
                members.push(number);
                let position = self.plain_positions.get(&(ty, number)).unwrap_or(&number);
                plain_indices.push(out.raw.int(*position as i32));
            } else {
                elements.extend(
                    out.module()
                        .types
                        .part_count(ty)
                        .map(|count| (index, count)),
                );
                plain_indices.push(index);
            }
            (ty, indices) = (out.module().types.part(ty, number), rest);
        }
        let resource = self.resources.get(&(id, members));
        Some(match (resource, remainder) {
            (Some(&resource), _) if is_resource(out.module(), ty) => {
                let element = Vec::from_iter(linear_index(out, &elements));
                out.access(resource.into(), &[&element, indices].concat())
            }
            (None, Some(plain)) if !out.module().types.contents(ty).has_opaque => {
                out.access(plain.into(), &plain_indices)
            }
            // Only calls, which have been inlined, and longer paths used this one.
            _ => id.into(),
        })
    }
}

/// The position of an element, given each index with its array's length.
fn linear_index(out: &mut Folder, elements: &[(Value, u32)]) -> Option<Value> {
    let mut linear = None;
    for &(index, length) in elements {
        let index = out.raw.convert(index, Scalar::I32);
        linear = Some(linear.map_or(index, |outer| {
            let length = out.raw.int(length as i32);
            let start = out.alu(Alu::Mul, Type::I32, &[outer, length]);
            out.alu(Alu::Add, Type::I32, &[start, index])
        }));
    }
    linear
}
