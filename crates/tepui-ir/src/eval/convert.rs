//! Conversions between scalar types.

use half::f16;

use super::integer::range;
use super::real::Real;
use crate::{Scalar, ScalarKind};

#[inline]
pub(super) fn convert(bits: u64, from: Scalar, to: Scalar) -> u64 {
    match (from.kind(), to) {
        (ScalarKind::Float, _) => from_float(from.decode(bits), to),
        (_, Scalar::Bool) => (bits != 0).into(),
        // Straight, since a 64-bit integer would round twice on its way through `f64`.
        (ScalarKind::Signed, Scalar::F32) => (from.integer(bits) as i64 as f32).encode(),
        (_, Scalar::F32) => (bits as f32).encode(),
        (_, Scalar::F16 | Scalar::F64) => from_float(from.decode(bits), to),
        _ => from.integer(bits) as u64 & to.mask(),
    }
}

#[inline]
fn from_float(number: f64, to: Scalar) -> u64 {
    match to {
        Scalar::Bool => (number != 0.0).into(),
        Scalar::F16 => f16::of(number).encode(),
        Scalar::F32 => f32::of(number).encode(),
        Scalar::F64 => number.encode(),
        _ if number < 0.0 => (number as i64).max(!(to.mask() >> 1) as i64) as u64 & to.mask(),
        _ => (number as u64).min(range(to).1 as u64),
    }
}
