//! The meaning of each [`Alu`] op: the one evaluator, for constant expressions, folding and
//! execution. It computes at the type's width with `libm`, so every host gives the same bits.

use crate::{Alu, Type};

/// A scalar, vector or matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbers {
    pub ty: Type,
    /// Each component's bits, as in [`crate::ConstData::Bits`]. What the type lacks is zero.
    pub columns: [[u64; 4]; 4],
}

impl Numbers {
    pub const fn zero(ty: Type) -> Numbers {
        Numbers {
            ty,
            columns: [[0; 4]; 4],
        }
    }
}

/// Applies an op. Where GLSL leaves the result undefined, it is still some fixed value.
pub fn alu(alu: Alu, ty: Type, operands: &[Numbers]) -> Numbers {
    unreachable!("{alu:?} of {operands:?} to {ty:?}: the evaluator is yet to be written")
}
