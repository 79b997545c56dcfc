//! The parts of a stage's interface, for targets that give each a register or a name.

use tepui_ir::layout::location_count;
use tepui_ir::{AddressSpace, Builtin, GlobalId, LayoutId, Module, Qualifier, Qualifiers, Type};

/// A part of an input or output, with what it inherits from the whole.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub ty: Type,
    pub builtin: Option<Builtin>,
    /// That of the innermost declaration that has one.
    pub location: Option<u32>,
    /// How many locations lie before the part, or elements of a built-in array.
    pub skipped: u32,
    pub component: u32,
    pub flags: Qualifier,
    pub stream: u32,
}

impl Part {
    /// `path` leaves out the vertex. An index out of range counts as the last.
    pub fn find(module: &Module, id: GlobalId, path: &[u32]) -> Part {
        let (types, global) = (&module.types, module.global(id));
        let mut part = Part {
            ty: match module.is_per_vertex(global) {
                true => types.part(global.ty, 0),
                false => global.ty,
            },
            builtin: global.builtin,
            location: global.qualifiers.get(LayoutId::Location),
            skipped: 0,
            component: 0,
            flags: Qualifier::empty(),
            stream: 0,
        };
        part.qualify(&global.qualifiers);
        for &index in path {
            let index = index.min(types.part_count(part.ty).unwrap_or(1).saturating_sub(1));
            let inner = types.part(part.ty, index);
            let mut skip = |count: u32| part.skipped = part.skipped.saturating_add(count);
            if let Some(definition) = types.as_struct(part.ty) {
                let (earlier, rest) = definition.members.split_at(index as usize);
                match rest[0].qualifiers.get(LayoutId::Location) {
                    Some(location) => part.location = Some(location),
                    None if rest[0].builtin.is_some() => part.builtin = rest[0].builtin,
                    None => earlier
                        .iter()
                        .for_each(|m| skip(location_count(types, m.ty))),
                }
                if definition.is_block {
                    part.qualify(&rest[0].qualifiers);
                }
            } else if part.ty.is_vector() {
                part.component += index * inner.component().map_or(1, |s| s.bytes() / 4);
            } else {
                skip(index.saturating_mul(location_count(types, inner)));
            }
            part.ty = inner;
        }
        part
    }

    fn qualify(&mut self, qualifiers: &Qualifiers) {
        self.component = qualifiers.get(LayoutId::Component).unwrap_or(0);
        self.stream = qualifiers.get(LayoutId::Stream).unwrap_or(self.stream);
        self.flags |= qualifiers.flags;
    }
}

/// The length of `gl_ClipDistance` or `gl_CullDistance`, on its own or in `gl_in` or `gl_out`.
pub fn distance_count(module: &Module, space: AddressSpace, builtin: Builtin) -> u32 {
    // An input array ends with the last element that is read, but the cull distances stay put.
    if (space, builtin) == (AddressSpace::Input, Builtin::ClipDistance)
        && let Some(count) = module.linked_distances.first_cull_input
    {
        return count;
    }
    let globals = module.globals.iter();
    let lengths = globals
        .filter(|g| g.space == space && g.is_mentioned)
        .filter_map(|global| {
            let ty = match module.types.as_struct(module.types.innermost(global.ty)) {
                Some(block) => {
                    block
                        .members
                        .iter()
                        .find(|m| m.builtin == Some(builtin))?
                        .ty
                }
                None => Some(global.ty).filter(|_| global.builtin == Some(builtin))?,
            };
            module.types.part_count(ty)
        });
    lengths.max().unwrap_or(0)
}

/// The name of an element or member, as OpenGL spells it.
pub fn part_name(module: &Module, whole: &str, ty: Type, position: u32) -> String {
    match module.types.as_struct(ty) {
        Some(definition) => {
            let member = module
                .names
                .text(definition.members[position as usize].name);
            format!("{whole}.{member}")
        }
        None => format!("{whole}[{position}]"),
    }
}
