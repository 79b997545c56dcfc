//! Finds the slot and component of a part of an input or output.

use std::borrow::Cow;

use tepui_ir::layout::location_count;
use tepui_ir::{AddressSpace, Builtin, GlobalId, LayoutId, Module, Qualifier, Stage};

/// Four components of a vertex or of a fragment's setup data, in the order of a URB entry.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    Header,
    Position,
    /// With its first element.
    Distances(u32),
    Location(u32),
    /// The second colour of a dual-source blend.
    SecondColour,
    Builtin(Cow<'static, str>, u32),
}

impl Slot {
    pub fn of(builtin: Builtin) -> Slot {
        Slot::Builtin(builtin.name().into(), 0)
    }
}

pub struct Port {
    pub slot: Slot,
    pub component: u32,
    pub builtin: Option<Builtin>,
    pub flags: Qualifier,
}

impl Port {
    /// An index out of range counts as the last. `None` for a variable without a location.
    pub fn find(module: &Module, id: GlobalId, path: &[u32]) -> Option<Port> {
        let (types, global) = (&module.types, module.global(id));
        let (mut ty, mut builtin, mut flags) = (global.ty, global.builtin, global.qualifiers.flags);
        let mut location = global.qualifiers.get(LayoutId::Location);
        let mut component = global.qualifiers.get(LayoutId::Component).unwrap_or(0);
        // Locations, or the elements of a built-in array.
        let mut skipped = 0u32;
        for &index in path {
            let index = index.min(types.part_count(ty).unwrap_or(1).saturating_sub(1));
            let part = types.part(ty, index);
            if let Some(definition) = types.as_struct(ty) {
                let member = &definition.members[index as usize];
                let own = member.qualifiers.get(LayoutId::Location);
                let earlier = definition.members[..index as usize].iter();
                if own.is_none() && member.builtin.is_none() {
                    skipped = earlier.fold(skipped, |sum, other| {
                        sum.saturating_add(location_count(types, other.ty))
                    });
                }
                (location, builtin) = (own.or(location), member.builtin.or(builtin));
                component = member.qualifiers.get(LayoutId::Component).unwrap_or(0);
                flags |= member.qualifiers.flags;
            } else if ty.is_vector() {
                component += index;
            } else {
                skipped = skipped.saturating_add(index.saturating_mul(location_count(types, part)));
            }
            ty = part;
        }
        let (slot, first) = match builtin {
            None if global.qualifiers.get(LayoutId::Index) == Some(1) => (Slot::SecondColour, 0),
            None => (Slot::Location(location?.saturating_add(skipped)), 0),
            Some(builtin) => builtin_slot(module, id, builtin, skipped),
        };
        Some(Port {
            slot,
            component: first + component,
            builtin,
            flags,
        })
    }
}

fn builtin_slot(module: &Module, id: GlobalId, builtin: Builtin, element: u32) -> (Slot, u32) {
    let global = module.global(id);
    let distance = |index: u32| (Slot::Distances(index / 4 * 4), index % 4);
    let draw = |component| (Slot::Builtin("draw".into(), 0), component);
    match builtin {
        Builtin::Layer => (Slot::Header, 1),
        Builtin::ViewportIndex => (Slot::Header, 2),
        Builtin::PointSize => (Slot::Header, 3),
        Builtin::Position => (Slot::Position, 0),
        Builtin::ClipDistance => distance(element),
        Builtin::CullDistance => distance(distance_counts(module)[0] + element),
        Builtin::BaseVertex => draw(0),
        Builtin::BaseInstance => draw(1),
        Builtin::VertexId | Builtin::VertexIndex => draw(2),
        Builtin::InstanceId | Builtin::InstanceIndex => draw(3),
        Builtin::FragData => (Slot::Location(element), 0),
        Builtin::FixedAttribute => {
            let name = module.names.text(global.name).to_owned();
            (Slot::Builtin(name.into(), 0), 0)
        }
        _ => (Slot::Builtin(builtin.name().into(), element), 0),
    }
}

/// The lengths of `gl_ClipDistance` and `gl_CullDistance`.
pub fn distance_counts(module: &Module) -> [u32; 2] {
    let space = match module.stage {
        Stage::Vertex => AddressSpace::Output,
        _ => AddressSpace::Input,
    };
    [Builtin::ClipDistance, Builtin::CullDistance].map(|builtin| {
        let mut globals = module.globals.iter();
        let found = globals.find(|g| g.builtin == Some(builtin) && g.space == space);
        let mentioned = found.filter(|global| global.is_mentioned);
        mentioned.map_or(0, |global| module.types.part_count(global.ty).unwrap_or(0))
    })
}
