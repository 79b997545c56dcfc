//! Scalars in buffers: where they lie, and how they are read, written and updated.

use tepui_ir::eval::{self, Components};
use tepui_ir::layout::Layout;
use tepui_ir::{Alu, AtomicOp, Scalar, Type, TypeData, Types};

/// Where a value lies in a buffer.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub ty: Type,
    pub layout: Layout,
    pub offset: u64,
    /// For a column of a row-major matrix, the distance between its components.
    pub spread: Option<u64>,
}

impl Place {
    /// What a pointer of this type points to, at the start of a buffer.
    pub fn new(pointer: Type) -> Place {
        Place {
            ty: pointer.pointee(),
            layout: pointer.layout(),
            offset: 0,
            spread: None,
        }
    }

    /// A component, column, element or member.
    pub fn part(self, types: &Types, index: u32) -> Place {
        let ty = types.part(self.ty, index);
        let (mut layout, mut spread) = (self.layout, None);
        let times = |stride: u64| stride.saturating_mul(index.into());
        let scalar_size = self.ty.component().map_or(0, Scalar::bytes).into();
        let distance = match types.data(self.ty) {
            Some(TypeData::Struct(definition)) => {
                let member = definition.members.get(index as usize);
                if let Some(member) = member.filter(|_| definition.is_block) {
                    layout = layout.of_block_member(member);
                }
                let offsets = self.layout.member_offsets(types, self.ty);
                offsets.get(index as usize).copied().unwrap_or(0)
            }
            Some(_) => times(layout.array_stride(types, ty)),
            None if self.ty.is_matrix() && layout.row_major => {
                spread = Some(layout.matrix_stride(self.ty));
                times(scalar_size)
            }
            None if self.ty.is_matrix() => times(layout.matrix_stride(self.ty)),
            None => times(self.spread.unwrap_or(scalar_size)),
        };
        Place {
            ty,
            layout,
            offset: self.offset.saturating_add(distance),
            spread,
        }
    }

    /// Visits the offset and type of each scalar, in the order of the source.
    pub fn for_each_scalar(self, types: &Types, visit: &mut impl FnMut(u64, Scalar)) {
        match (types.part_count(self.ty), self.ty.component()) {
            (Some(count), _) => {
                (0..count).for_each(|index| self.part(types, index).for_each_scalar(types, visit));
            }
            (None, Some(scalar)) => visit(self.offset, scalar),
            (None, None) => {}
        }
    }
}

fn byte_range(offset: u64, scalar: Scalar) -> Option<std::ops::Range<usize>> {
    let start = usize::try_from(offset).ok()?;
    Some(start..start.checked_add(scalar.bytes() as usize)?)
}

/// `None` past the buffer's end.
pub fn read_scalar(buffer: &[u8], offset: u64, scalar: Scalar) -> Option<u64> {
    let bytes = buffer.get(byte_range(offset, scalar)?)?.iter();
    let bits = bytes.rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
    Some(match scalar {
        Scalar::Bool => (bits != 0).into(),
        _ => bits,
    })
}

/// Does nothing past the buffer's end.
pub fn write_scalar(buffer: &mut [u8], offset: u64, scalar: Scalar, bits: u64) {
    if let Some(bytes) = byte_range(offset, scalar).and_then(|range| buffer.get_mut(range)) {
        bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]);
    }
}

/// What memory holds after an atomic.
pub fn apply_atomic(op: AtomicOp, scalar: Scalar, old: u64, [first, second]: [u64; 2]) -> u64 {
    let (alu, operand) = match op {
        AtomicOp::Add => (Alu::Add, first),
        AtomicOp::Subtract => (Alu::Sub, first),
        AtomicOp::Increment => (Alu::Add, 1),
        AtomicOp::Decrement => (Alu::Sub, 1),
        AtomicOp::Min => (Alu::Min, first),
        AtomicOp::Max => (Alu::Max, first),
        AtomicOp::And => (Alu::And, first),
        AtomicOp::Or => (Alu::Or, first),
        AtomicOp::Xor => (Alu::Xor, first),
        AtomicOp::Exchange | AtomicOp::Store => return first,
        AtomicOp::CompareExchange if old == first => return second,
        AtomicOp::CompareExchange | AtomicOp::Load => return old,
    };
    let (operands, mut new) = ([[old], [operand]], [0]);
    let operands = operands.each_ref().map(|bits| Components { scalar, bits });
    eval::component_wise(alu, scalar, &operands, &mut new);
    new[0]
}
