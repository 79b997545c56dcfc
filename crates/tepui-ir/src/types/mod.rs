//! Types. Scalars, vectors, matrices and pointers are encoded in the handle; arrays, structs and
//! opaque types live in the [`Types`] table.

mod opaque;
mod scalar;
mod special;
mod table;

pub use opaque::{Dimension, Image, Opaque};
pub use scalar::{Scalar, ScalarKind};
pub use special::{CooperativeMatrix, Reference, ReferenceId, Special};
pub use table::{ArrayLength, Contents, Member, Struct, TypeData, Types};

use crate::id::named_enum;
use crate::layout::{Layout, Packing};

named_enum! {
    /// Where a variable lives.
    AddressSpace {
        /// A function's own variables, and what `out` and `inout` parameters point to.
        Function = "function",
        /// A global variable without a storage qualifier.
        Private = "private",
        Input = "input",
        Output = "output",
        /// Uniforms outside any block: opaque handles, and OpenGL's loose uniforms.
        Uniform = "uniform",
        UniformBlock = "uniform_block",
        PushConstant = "push_constant",
        StorageBlock = "storage_block",
        /// `shared`.
        Workgroup = "workgroup",
        /// What a buffer reference points to. No variable lives here.
        Physical = "physical",
        /// `taskPayloadSharedEXT`.
        TaskPayload = "task_payload",
        RayPayload = "ray_payload",
        IncomingRayPayload = "incoming_ray_payload",
        HitAttribute = "hit_attribute",
        CallableData = "callable_data",
        IncomingCallableData = "incoming_callable_data",
        ShaderRecord = "shader_record",
    }
}

impl AddressSpace {
    /// Whether nothing can change this memory while the shader runs.
    pub const fn is_read_only(self) -> bool {
        use AddressSpace::*;
        matches!(
            self,
            Input | Uniform | UniformBlock | PushConstant | ShaderRecord
        )
    }

    /// Whether this is memory of a buffer that shaders may write.
    pub const fn is_storage(self) -> bool {
        matches!(self, AddressSpace::StorageBlock | AddressSpace::Physical)
    }

    /// Whether only an extension has it.
    pub const fn is_extended(self) -> bool {
        self as u8 > AddressSpace::Workgroup as u8
    }

    /// The qualifier that declares what one ray tracing or mesh stage hands to another.
    pub const fn payload_keyword(self) -> Option<&'static str> {
        Some(match self {
            AddressSpace::TaskPayload => "taskPayloadSharedEXT",
            AddressSpace::RayPayload => "rayPayloadEXT",
            AddressSpace::IncomingRayPayload => "rayPayloadInEXT",
            AddressSpace::HitAttribute => "hitAttributeEXT",
            AddressSpace::CallableData => "callableDataEXT",
            AddressSpace::IncomingCallableData => "callableDataInEXT",
            _ => return None,
        })
    }
}

/// A type. Two types of one module are the same exactly when their handles are equal.
///
/// From the lowest bit: 24 bits of value type, 5 of address space (zero unless this is a pointer),
/// and 3 of [`Layout`]. A numeric value type is rows, columns and scalar in 2, 2 and 4 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Type(u32);

const VALUE_MASK: u32 = (1 << SPACE_SHIFT) - 1;
const SPACE_SHIFT: u32 = 24;
const PACKING_SHIFT: u32 = 29;
const ROW_MAJOR_SHIFT: u32 = 31;
const FIRST_IN_TABLE: u32 = 0x100;

impl Type {
    pub const VOID: Type = Type(0xF0);
    /// What the front end gives an expression that it has reported. No finished module has it.
    pub const ERROR: Type = Type(0xF1);
    pub const BOOL: Type = Type::scalar(Scalar::Bool);
    pub const I32: Type = Type::scalar(Scalar::I32);
    pub const U32: Type = Type::scalar(Scalar::U32);
    pub const F32: Type = Type::scalar(Scalar::F32);
    pub const F64: Type = Type::scalar(Scalar::F64);
    pub const VEC2: Type = Type::vector(Scalar::F32, 2);
    pub const VEC3: Type = Type::vector(Scalar::F32, 3);
    pub const VEC4: Type = Type::vector(Scalar::F32, 4);

    pub const fn scalar(scalar: Scalar) -> Type {
        Type::vector(scalar, 1)
    }

    /// A vector of 2 to 4 components, or for 1 the scalar.
    pub const fn vector(scalar: Scalar, width: usize) -> Type {
        Type::matrix(scalar, 1, width)
    }

    /// GLSL's `matCxR`, or for one column the vector.
    pub const fn matrix(scalar: Scalar, columns: usize, rows: usize) -> Type {
        debug_assert!(matches!((columns, rows), (1..=4, 1..=4)));
        Type((scalar as u32) << 4 | (columns as u32 - 1) << 2 | (rows as u32 - 1))
    }

    /// Whether this is a scalar, vector or matrix. Booleans count.
    pub const fn is_numeric(self) -> bool {
        self.0 < Type::VOID.0
    }

    pub const fn is_scalar(self) -> bool {
        self.is_numeric() && self.0 & 0b1111 == 0
    }

    pub const fn is_vector(self) -> bool {
        self.is_scalar_or_vector() && self.0 & 0b11 != 0
    }

    pub const fn is_scalar_or_vector(self) -> bool {
        self.is_numeric() && self.0 & 0b1100 == 0
    }

    pub const fn is_matrix(self) -> bool {
        self.is_numeric() && self.0 & 0b1100 != 0
    }

    /// The type of each component of a numeric type.
    pub const fn component(self) -> Option<Scalar> {
        if self.is_numeric() {
            Some(Scalar::ALL[self.0 as usize >> 4])
        } else {
            None
        }
    }

    /// The kind of each component of a numeric type.
    pub const fn kind(self) -> Option<ScalarKind> {
        match self.component() {
            Some(scalar) => Some(scalar.kind()),
            None => None,
        }
    }

    pub const fn is_float(self) -> bool {
        self.has_component_among(Scalar::F16, Scalar::F64)
    }

    pub const fn is_integer(self) -> bool {
        self.has_component_among(Scalar::I8, Scalar::U64)
    }

    pub const fn is_signed(self) -> bool {
        matches!(self.kind(), Some(ScalarKind::Signed))
    }

    pub const fn is_bool(self) -> bool {
        self.has_component_among(Scalar::Bool, Scalar::Bool)
    }

    /// The scalars of one kind are neighbours in [`Scalar`].
    const fn has_component_among(self, first: Scalar, last: Scalar) -> bool {
        self.0 >> 4 >= first as u32 && self.0 >> 4 <= last as u32
    }

    /// The components of a vector or the rows of a matrix. Every other type has 1.
    pub const fn width(self) -> usize {
        if self.is_numeric() {
            (self.0 as usize & 0b11) + 1
        } else {
            1
        }
    }

    /// The columns of a matrix. Every other type has 1.
    pub const fn columns(self) -> usize {
        if self.is_numeric() {
            (self.0 as usize >> 2 & 0b11) + 1
        } else {
            1
        }
    }

    /// The scalar or vector of this numeric type's scalar that has `width` components.
    pub const fn with_width(self, width: usize) -> Type {
        debug_assert!(matches!(width, 1..=4));
        if self.is_numeric() {
            Type(self.0 & !0b1111 | (width as u32 - 1))
        } else {
            self
        }
    }

    /// This numeric type's shape, of another scalar.
    pub const fn with_component(self, scalar: Scalar) -> Type {
        Type::matrix(scalar, self.columns(), self.width())
    }

    /// The type of a matrix's column.
    pub const fn column(self) -> Type {
        self.with_width(self.width())
    }

    /// A pointer to this type.
    pub const fn pointer(self, space: AddressSpace, layout: Layout) -> Type {
        Type(
            self.0 & VALUE_MASK
                | (space as u32 + 1) << SPACE_SHIFT
                | (layout.packing as u32) << PACKING_SHIFT
                | (layout.row_major as u32) << ROW_MAJOR_SHIFT,
        )
    }

    /// A pointer to a function's variable of this type.
    pub const fn local_pointer(self) -> Type {
        self.pointer(AddressSpace::Function, Layout::NONE)
    }

    pub const fn is_pointer(self) -> bool {
        self.0 > VALUE_MASK
    }

    /// What a pointer points to. Any other type gives itself.
    pub const fn pointee(self) -> Type {
        Type(self.0 & VALUE_MASK)
    }

    /// The address space of a pointer.
    pub const fn space(self) -> Option<AddressSpace> {
        match self.0 >> SPACE_SHIFT & 0b1_1111 {
            0 => None,
            space => Some(AddressSpace::ALL[space as usize - 1]),
        }
    }

    /// How the memory behind a pointer is laid out.
    pub const fn layout(self) -> Layout {
        Layout {
            packing: Packing::ALL[(self.0 >> PACKING_SHIFT & 0b11) as usize],
            row_major: self.0 >> ROW_MAJOR_SHIFT != 0,
        }
    }

    /// A dense index of the value type, below [`Types::index_bound`], for side tables.
    pub const fn index(self) -> usize {
        self.pointee().0 as usize
    }
}
