//! Where things lie: bytes in a buffer, and locations in a stage's interface.
//!
//! Sizes saturate, so that a caller can refuse what is too large.

use crate::id::named_enum;
use crate::{LayoutId, Member, Qualifier, Type, TypeData, Types};

named_enum! {
    /// The rules that give offsets and strides.
    Packing {
        /// Memory that the application never sees.
        None = "none",
        Std140 = "std140",
        Std430 = "std430",
        Scalar = "scalar",
    }
}

/// How the memory behind a pointer is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub packing: Packing,
    pub row_major: bool,
}

/// The room that a type takes in a buffer, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub size: u64,
    pub alignment: u64,
}

const VEC4_ALIGNMENT: u64 = 16;

/// The next multiple of `alignment`.
pub fn align_up(offset: u64, alignment: u64) -> u64 {
    offset
        .checked_next_multiple_of(alignment)
        .unwrap_or(u64::MAX)
}

impl Layout {
    pub const NONE: Layout = Layout::new(Packing::None);

    pub const fn new(packing: Packing) -> Layout {
        Layout {
            packing,
            row_major: false,
        }
    }

    pub fn extent(self, types: &Types, ty: Type) -> Extent {
        match types.data(ty) {
            Some(TypeData::Array(element, length)) => {
                self.array_extent(self.extent(types, *element), length.for_layout())
            }
            Some(TypeData::Struct(_)) => self.struct_extent(types, ty, |_| ()),
            // Only a reference can be in a buffer.
            Some(TypeData::Special(_)) => Extent {
                size: 8,
                alignment: 8,
            },
            _ if ty.is_matrix() => {
                let (vector, count) = self.matrix_vectors(ty);
                self.array_extent(self.vector_extent(vector), count)
            }
            _ => self.vector_extent(ty),
        }
    }

    /// The distance between the elements of an array of `element`.
    pub fn array_stride(self, types: &Types, element: Type) -> u64 {
        self.stride(self.extent(types, element))
    }

    /// The distance between a matrix's columns, or if it is row-major its rows.
    pub fn matrix_stride(self, matrix: Type) -> u64 {
        self.stride(self.vector_extent(self.matrix_vectors(matrix).0))
    }

    /// The offset of each member of a struct or block.
    pub fn member_offsets(self, types: &Types, ty: Type) -> Vec<u64> {
        let mut offsets = Vec::new();
        self.struct_extent(types, ty, |offset| offsets.push(offset));
        offsets
    }

    /// The layout of a block's member, which has a matrix order of its own.
    #[inline]
    pub fn of_block_member(self, member: &Member) -> Layout {
        Layout {
            row_major: member.qualifiers.flags.contains(Qualifier::ROW_MAJOR),
            ..self
        }
    }

    fn struct_extent(self, types: &Types, ty: Type, mut visit: impl FnMut(u64)) -> Extent {
        let (mut next, mut end, mut alignment) = (0, 0, 1);
        if let Some(definition) = types.as_struct(ty) {
            for member in &definition.members {
                let layout = match definition.is_block {
                    true => self.of_block_member(member),
                    false => self,
                };
                let extent = layout.extent(types, member.ty);
                let given = member.qualifiers.get(LayoutId::Offset);
                let offset = given.map_or(align_up(next, extent.alignment), u64::from);
                visit(offset);
                next = offset.saturating_add(extent.size);
                end = end.max(next);
                alignment = alignment.max(extent.alignment);
            }
        }
        let alignment = self.aggregate_alignment(alignment);
        let size = match self.packing {
            Packing::Scalar => end,
            _ => align_up(end, alignment),
        };
        Extent { size, alignment }
    }

    fn matrix_vectors(self, matrix: Type) -> (Type, u32) {
        match self.row_major {
            true => (matrix.with_width(matrix.columns()), matrix.width() as u32),
            false => (matrix.column(), matrix.columns() as u32),
        }
    }

    fn vector_extent(self, ty: Type) -> Extent {
        // An atomic counter, the one handle with a size, takes four bytes.
        let bytes = u64::from(ty.component().map_or(4, |scalar| scalar.bytes()));
        let width = ty.width() as u64;
        let alignment = match self.packing {
            Packing::Scalar => bytes,
            _ => bytes * width.next_power_of_two(),
        };
        Extent {
            size: bytes * width,
            alignment,
        }
    }

    fn array_extent(self, element: Extent, length: u32) -> Extent {
        let mut size = self.stride(element).saturating_mul(length.into());
        if self.packing == Packing::Scalar {
            // The last element has no padding.
            size = size.saturating_sub(self.stride(element) - element.size);
        }
        Extent {
            size,
            alignment: self.aggregate_alignment(element.alignment),
        }
    }

    fn stride(self, element: Extent) -> u64 {
        align_up(element.size, self.aggregate_alignment(element.alignment))
    }

    fn aggregate_alignment(self, alignment: u64) -> u64 {
        match self.packing {
            Packing::Std140 => alignment.max(VEC4_ALIGNMENT),
            _ => alignment,
        }
    }
}

/// How many locations an input or output of this type takes.
pub fn location_count(types: &Types, ty: Type) -> u32 {
    match types.data(ty) {
        Some(TypeData::Array(element, length)) => {
            location_count(types, *element).saturating_mul(length.for_layout())
        }
        Some(TypeData::Struct(definition)) => {
            let counts = definition
                .members
                .iter()
                .map(|m| location_count(types, m.ty));
            counts.fold(0, u32::saturating_add)
        }
        _ => {
            let is_wide = ty.width() > 2 && ty.component().is_some_and(|s| s.bits() == 64);
            ty.columns() as u32 * if is_wide { 2 } else { 1 }
        }
    }
}
