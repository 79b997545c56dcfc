//! Finds the slot and component of a part of an input or output.

use std::borrow::Cow;

use tepui_ir::{AddressSpace, Builtin, GlobalId, LayoutId, Module, Qualifier, Stage};
use tepui_opt::analysis::interface::{Part, distance_count};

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
    /// `None` for a variable without a location.
    pub fn find(module: &Module, id: GlobalId, path: &[u32]) -> Option<Port> {
        let part = Part::find(module, id, path);
        let is_second = module.global(id).qualifiers.get(LayoutId::Index) == Some(1);
        let (slot, first) = match part.builtin {
            None if is_second => (Slot::SecondColour, 0),
            None => (
                Slot::Location(part.location?.saturating_add(part.skipped)),
                0,
            ),
            Some(builtin) => builtin_slot(module, id, builtin, part.skipped),
        };
        Some(Port {
            slot,
            component: first + part.component,
            builtin: part.builtin,
            flags: part.flags,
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
    [Builtin::ClipDistance, Builtin::CullDistance]
        .map(|builtin| distance_count(module, space, builtin))
}
