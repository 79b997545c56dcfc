//! The inputs or the outputs of a stage, as a flat list of scalars and vectors.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tepui_ir::{
    AddressSpace, Body, Builtin, ComponentMask, GlobalId, LayoutId, Module, Precision, Qualifier,
    Qualifiers, Scalar, Type, Value, layout,
};

use super::Reason;
use crate::declared::Declared;
use crate::interface::Port;

/// No device has so many slots between two stages.
const MAX_LEAVES: usize = 1024;

/// The indices of members, elements and columns, without the one that counts vertices.
pub type Path = SmallVec<[u32; 4]>;

pub struct Variable {
    pub global: GlobalId,
    /// For a block, the block's name.
    pub name: String,
    /// In the order of their paths.
    pub leaves: Range<usize>,
    pub is_per_vertex: bool,
    /// For a block, where in a path the index of the member stands.
    pub member_position: Option<usize>,
}

/// A scalar, a vector or a matrix's column in a varying, and what the stage does with it.
#[derive(Clone)]
pub struct Leaf {
    pub variable: usize,
    pub path: Path,
    pub ty: Type,
    /// Its own, and those of all that it is part of.
    pub flags: Qualifier,
    pub precision: Precision,
    pub legacy: Option<Builtin>,
    /// That of its first slot.
    pub location: Option<u32>,
    /// The components that can affect what this stage does.
    pub read: ComponentMask,
    /// Why what is read of it must stay where it is.
    pub pin: Option<Reason>,
}

impl Leaf {
    pub fn components(&self) -> ComponentMask {
        ComponentMask::all(self.ty.width())
    }

    pub fn scalar(&self) -> Scalar {
        self.ty.component().unwrap_or(Scalar::F32)
    }

    /// How many of its components fit one slot.
    pub fn slot_width(&self) -> usize {
        if self.scalar().bits() == 64 { 2 } else { 4 }
    }

    pub fn has(&self, flag: Qualifier) -> bool {
        self.flags.intersects(flag)
    }
}

/// The part of a varying that a pointer names.
pub struct Target {
    pub leaves: Range<usize>,
    /// How much of each leaf's path the pointer has gone.
    pub depth: usize,
    pub vertex: Option<Value>,
    pub component: Option<usize>,
    /// False where an index is not constant: the leaves are then all of the variable or block
    /// member, and the pointer may name any part of them.
    pub is_exact: bool,
}

/// The stage's own varyings and the legacy ones. Other built-ins take no slot, and are left out.
pub struct Side {
    pub variables: Vec<Variable>,
    pub leaves: Vec<Leaf>,
    variable_of: FxHashMap<GlobalId, usize>,
}

impl Side {
    pub fn new(module: &Module, space: AddressSpace) -> Result<Side, Reason> {
        let mut side = Side {
            variables: Vec::new(),
            leaves: Vec::new(),
            variable_of: FxHashMap::default(),
        };
        for id in module.global_ids() {
            let global = module.global(id);
            let declared = Declared::new(module, global).of_one_vertex();
            let is_block = declared.block().is_some();
            if global.space != space
                || (declared.is_builtin() && !is_block && !is_legacy(global.builtin))
            {
                continue;
            }
            let whole = Leaf {
                variable: side.variables.len(),
                path: Path::new(),
                ty: declared.ty,
                flags: Qualifier::empty(),
                precision: Precision::None,
                legacy: None,
                location: None,
                read: ComponentMask::EMPTY,
                pin: None,
            };
            let first = side.leaves.len();
            let mut flattener = Flattener {
                module,
                leaves: &mut side.leaves,
                next_location: global.qualifiers.get(LayoutId::Location),
                is_builtin: declared.is_builtin(),
                is_array: module.types.as_array(declared.ty).is_some(),
            };
            flattener.add(qualified(whole, &global.qualifiers, global.builtin))?;
            side.variable_of.insert(id, side.variables.len());
            side.variables.push(Variable {
                global: id,
                name: declared.name.to_owned(),
                leaves: first..side.leaves.len(),
                is_per_vertex: module.is_per_vertex(global),
                member_position: is_block.then(|| declared.dimensions()),
            });
        }
        Ok(side)
    }

    pub fn variable(&self, global: GlobalId) -> Option<&Variable> {
        Some(&self.variables[*self.variable_of.get(&global)?])
    }

    pub fn leaves_of(&self, variable: &Variable) -> &[Leaf] {
        &self.leaves[variable.leaves.clone()]
    }

    pub fn leaves_of_port(&self, port: Port) -> Range<usize> {
        let path: Path = port.member.iter().map(|&member| member as u32).collect();
        self.variable(port.global)
            .map_or(0..0, |variable| self.leaves_under(variable, &path))
    }

    fn leaves_under(&self, variable: &Variable, path: &[u32]) -> Range<usize> {
        let leaves = self.leaves_of(variable);
        let before = leaves.partition_point(|leaf| *leaf.path < *path);
        let count = leaves[before..].partition_point(|leaf| leaf.path.starts_with(path));
        let first = variable.leaves.start + before;
        first..first + count
    }

    /// `None` unless `pointer` points into one of these varyings.
    pub fn target(&self, module: &Module, body: &Body, pointer: Value) -> Option<Target> {
        let (root, indices) = body.path(pointer);
        let variable = self.variable(root.as_global()?)?;
        let mut ty = module.global(variable.global).ty;
        let mut indices = indices.iter().copied();
        let mut vertex = None;
        if variable.is_per_vertex {
            (vertex, ty) = (indices.next(), module.types.part(ty, 0));
        }
        let mut is_exact = vertex.is_some() == variable.is_per_vertex;
        let (mut path, mut component) = (Path::new(), None);
        for index in indices {
            let count = module.types.part_count(ty).unwrap_or(0);
            let index = module
                .as_integer(index)
                .and_then(|index| u32::try_from(index).ok());
            let Some(index) = index.filter(|&index| index < count) else {
                // Mesa miscompiles indexing into an array of which only some elements are written.
                path.truncate(variable.member_position.map_or(0, |position| position + 1));
                is_exact = false;
                break;
            };
            match ty.is_vector() {
                true => component = Some(index as usize),
                false => path.push(index),
            }
            ty = module.types.part(ty, index);
        }
        let leaves = self.leaves_under(variable, &path);
        (!leaves.is_empty()).then_some(Target {
            leaves,
            depth: path.len(),
            vertex,
            component,
            is_exact,
        })
    }

    /// How many slots the stage reads of the leaves that `counts` picks. Some may share a location.
    pub fn slots_read(&self, counts: impl Fn(usize) -> bool) -> usize {
        let mut slots = Vec::new();
        for (index, leaf) in self
            .leaves
            .iter()
            .enumerate()
            .filter(|&(index, _)| counts(index))
        {
            slots.extend(leaf.read.iter().map(|component| {
                let half = component / leaf.slot_width();
                let location = leaf
                    .location
                    .map(|first| (first as usize + half, leaf.has(Qualifier::PATCH)));
                location.ok_or((index, half))
            }));
        }
        slots.sort_unstable();
        slots.dedup();
        slots.len()
    }
}

fn is_legacy(builtin: Option<Builtin>) -> bool {
    use Builtin::*;
    matches!(
        builtin,
        Some(
            FrontColor
                | BackColor
                | FrontSecondaryColor
                | BackSecondaryColor
                | Color
                | SecondaryColor
                | TexCoord
                | FogFragCoord
        )
    )
}

/// A part of a varying, with what the declaration of that part adds.
fn qualified(mut part: Leaf, qualifiers: &Qualifiers, builtin: Option<Builtin>) -> Leaf {
    part.flags |= qualifiers.flags;
    if qualifiers.precision != Precision::None {
        part.precision = qualifiers.precision;
    }
    if is_legacy(builtin) {
        (part.legacy, part.pin) = (builtin, Some(Reason::Legacy));
    }
    if qualifiers.flags.contains(Qualifier::PER_VERTEX) {
        part.pin = Some(Reason::PerVertex);
    }
    if qualifiers.get(LayoutId::XfbOffset).is_some() {
        part.pin = Some(Reason::Captured);
    }
    part
}

/// The walk over the type of one variable.
struct Flattener<'a> {
    module: &'a Module,
    leaves: &'a mut Vec<Leaf>,
    next_location: Option<u32>,
    is_builtin: bool,
    /// In an array of blocks, the members' locations are only the first element's.
    is_array: bool,
}

impl Flattener<'_> {
    fn add(&mut self, whole: Leaf) -> Result<(), Reason> {
        let types = &self.module.types;
        if whole.ty.is_scalar_or_vector() {
            let location = self.next_location;
            self.next_location =
                location.map(|first| first.saturating_add(layout::location_count(types, whole.ty)));
            self.leaves.push(Leaf { location, ..whole });
            return if self.leaves.len() > MAX_LEAVES {
                Err(Reason::Size)
            } else {
                Ok(())
            };
        }
        for index in 0..types.part_count(whole.ty).ok_or(Reason::Size)? {
            let mut part = Leaf {
                ty: types.part(whole.ty, index),
                ..whole.clone()
            };
            part.path.push(index);
            if let Some(definition) = types.as_struct(whole.ty) {
                let member = &definition.members[index as usize];
                if self.is_builtin && !is_legacy(member.builtin) {
                    continue;
                }
                if !self.is_array || self.next_location.is_none() {
                    self.next_location = member
                        .qualifiers
                        .get(LayoutId::Location)
                        .or(self.next_location);
                }
                part = qualified(part, &member.qualifiers, member.builtin);
            }
            self.add(part)?;
        }
        Ok(())
    }
}
