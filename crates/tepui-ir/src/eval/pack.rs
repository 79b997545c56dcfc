//! The ops that put several components into one integer, and take them out again.

use half::f16;

use super::Numbers;
use super::real::Real;
use crate::{Alu, Scalar, Type};

/// The same bits in another number of components.
pub(super) fn repack(ty: Type, source: &Numbers) -> Numbers {
    let from = source.scalar().bits() as usize;
    let to = ty.component().map_or(0, Scalar::bits) as usize;
    let source_bit = |position: usize| {
        let component = source.components().get(position / from);
        component.map_or(0, |bits| bits >> (position % from) & 1)
    };
    Numbers::from_fn(ty, |index| {
        (0..to).fold(0, |bits, bit| bits | source_bit(index * to + bit) << bit)
    })
}

/// The type of one field of the packed integer.
fn field_type(alu: Alu) -> Scalar {
    use Alu::*;
    match alu {
        PackSnorm4x8 | UnpackSnorm4x8 => Scalar::I8,
        PackUnorm4x8 | UnpackUnorm4x8 => Scalar::U8,
        PackSnorm2x16 | UnpackSnorm2x16 => Scalar::I16,
        PackUnorm2x16 | UnpackUnorm2x16 => Scalar::U16,
        _ => Scalar::F16,
    }
}

/// The lowest number that a normalised field stands for, and the integer that stands for 1.
fn normalised_range(field: Scalar) -> (f32, f32) {
    let (lowest, highest) = super::integer::range(field);
    (lowest.signum() as f32, highest as f32)
}

pub(super) fn pack(alu: Alu, ty: Type, source: &Numbers) -> Numbers {
    let field = field_type(alu);
    let (lowest, scale) = normalised_range(field);
    let encode = |x: f32| match field {
        Scalar::F16 => f16::of(x.into()).encode(),
        _ => libm::rintf(x.clamp(lowest, 1.0) * scale) as i64 as u64 & field.mask(),
    };
    let fields = source.components().iter().rev();
    let packed = fields.fold(0, |packed, &bits| {
        packed << field.bits() | encode(f32::decode(bits))
    });
    Numbers::from_fn(ty, |_| packed)
}

pub(super) fn unpack(alu: Alu, ty: Type, source: &Numbers) -> Numbers {
    let field = field_type(alu);
    let (lowest, scale) = normalised_range(field);
    Numbers::from_fn(ty, |index| {
        let bits = source.columns[0][0] >> (index as u32 * field.bits()) & field.mask();
        let number = field.decode(bits) as f32;
        match field {
            Scalar::F16 => number.encode(),
            _ => (number / scale).max(lowest).encode(),
        }
    })
}
