//! The offset in bytes that the path of a pointer comes to, for targets that compute addresses.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tepui_ir::layout::{Layout, Packing};
use tepui_ir::{AddressSpace, Module, Scalar, Type, TypeData, Types, Value};

/// An index into an array, a matrix or a vector. It may be a constant.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub index: Value,
    pub stride: u32,
    /// How many parts there are, unless that is known only at run time.
    pub count: Option<u32>,
}

/// Where a scalar or vector lies in a variable. Offsets wrap round, as addresses do.
#[derive(Clone, Debug)]
pub struct Path {
    /// The sum of the offsets of the members on the way.
    pub members: u32,
    pub steps: SmallVec<[Step; 2]>,
    /// The distance between its components.
    pub spacing: u32,
    pub layout: Layout,
}

/// Follows paths, and remembers the offsets of the structs that it meets.
#[derive(Default)]
pub struct Offsets {
    members: FxHashMap<Type, Vec<u64>>,
    own_size: Option<fn(&Types, Type) -> u64>,
}

impl Offsets {
    /// Where a layout has no packing, parts follow one another with these sizes.
    pub fn with_own_sizes(size: fn(&Types, Type) -> u64) -> Offsets {
        Offsets {
            own_size: Some(size),
            ..Offsets::default()
        }
    }

    pub fn follow(
        &mut self,
        module: &Module,
        mut ty: Type,
        layout: Layout,
        indices: &[Value],
    ) -> Path {
        let types = &module.types;
        let own_size = self.own_size.filter(|_| layout.packing == Packing::None);
        let mut path = Path {
            members: 0,
            steps: SmallVec::new(),
            spacing: 0,
            layout,
        };
        let mut spacing = None;
        for &index in indices {
            let member = module.as_integer(index).unwrap_or(0) as usize;
            let part = types.part(ty, member as u32);
            let whole = std::mem::replace(&mut ty, part);
            let stride = match (types.data(whole), own_size) {
                (Some(TypeData::Struct(definition)), _) => {
                    let offset = self.member_offsets(types, whole, path.layout)[member];
                    path.members = path.members.wrapping_add(offset as u32);
                    if definition.is_block {
                        path.layout = path.layout.of_block_member(&definition.members[member]);
                    }
                    continue;
                }
                (None, _) if whole.is_vector() => spacing.take().unwrap_or(scalar_bytes(whole)),
                (_, Some(size)) => size(types, part),
                (Some(_), _) => path.layout.array_stride(types, part),
                (None, _) if path.layout.row_major => {
                    spacing = Some(path.layout.matrix_stride(whole));
                    scalar_bytes(whole)
                }
                (None, _) => path.layout.matrix_stride(whole),
            };
            path.steps.push(Step {
                index,
                stride: stride as u32,
                count: types.part_count(whole),
            });
        }
        path.spacing = spacing.unwrap_or(scalar_bytes(ty)) as u32;
        path
    }

    fn member_offsets(&mut self, types: &Types, ty: Type, layout: Layout) -> &[u64] {
        let key = ty.pointer(AddressSpace::Function, layout);
        self.members.entry(key).or_insert_with(|| {
            let Some(size) = self.own_size.filter(|_| layout.packing == Packing::None) else {
                return layout.member_offsets(types, ty);
            };
            let sizes = (0..types.part_count(ty).unwrap_or(0))
                .map(|index| size(types, types.part(ty, index)));
            let start =
                |next: &mut u64, size| Some(std::mem::replace(next, next.saturating_add(size)));
            sizes.scan(0, start).collect()
        })
    }
}

fn scalar_bytes(ty: Type) -> u64 {
    ty.component().map_or(4, Scalar::bytes).into()
}
