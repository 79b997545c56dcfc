//! The meaning of each [`Alu`] op: the one evaluator, for constant expressions, folding and
//! execution. It computes at the type's width with `libm`, so every host gives the same bits.
//!
//! Where GLSL leaves a result undefined, it is still fixed:
//!
//! | case | result |
//! | --- | --- |
//! | integer `x / 0` and `x % 0` | the type's largest value, and `x` |
//! | a shift count past the width | it wraps around |
//! | a float that an integer cannot hold | the nearest limit; NaN gives 0 |
//! | a negative float to unsigned | the bits of the signed conversion |
//! | `round` of a half | the even neighbour |
//! | an `f32` `ldexp` below the normal numbers | zero with the sign, as on GPUs |
//! | `min` and `max` with one NaN | the other operand |
//! | a component that a vector lacks | reads as its last, and is never written |
//! | a bit field past the width | cut off there |
//! | a computed NaN | positive and quiet, with no payload |

mod convert;
mod float;
mod geometry;
mod integer;
mod matrix;
mod pack;
mod real;

use crate::{Alu, Scalar, Type};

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

    /// A scalar or vector whose component `i` has the bits `component(i)`.
    pub fn from_fn(ty: Type, mut component: impl FnMut(usize) -> u64) -> Numbers {
        let mut numbers = Numbers::zero(ty);
        for (index, slot) in numbers.columns[0][..ty.width()].iter_mut().enumerate() {
            *slot = component(index);
        }
        numbers
    }

    /// The components of a scalar or vector.
    pub fn components(&self) -> &[u64] {
        &self.columns[0][..self.ty.width()]
    }

    fn scalar(&self) -> Scalar {
        self.ty.component().unwrap_or(Scalar::U32)
    }

    /// The value of an integer scalar.
    fn integer(&self) -> i128 {
        self.scalar().integer(self.columns[0][0])
    }
}

/// A run of components, of one value or of many, for [`component_wise`].
#[derive(Clone, Copy, Debug)]
pub struct Components<'a> {
    pub scalar: Scalar,
    pub bits: &'a [u64],
}

/// Applies an op. Operands that the verifier would refuse give an arbitrary result.
pub fn alu(alu: Alu, ty: Type, operands: &[Numbers]) -> Numbers {
    use Alu::*;
    let mut result = Numbers::zero(ty);
    if operands.len() != alu.arity() {
        return result;
    }
    let first = &operands[0];
    if alu.is_component_wise() {
        let runs: [Components; 3] = std::array::from_fn(|index| {
            let operand = operands.get(index).unwrap_or(first);
            Components {
                scalar: operand.scalar(),
                bits: &operand.columns[0],
            }
        });
        let scalar = result.scalar();
        let out = &mut result.columns[0][..ty.width()];
        component_wise(alu, scalar, &runs[..operands.len()], out);
        return result;
    }
    match alu {
        All => Numbers::from_fn(ty, |_| (!first.components().contains(&0)).into()),
        Any => Numbers::from_fn(ty, |_| first.components().contains(&1).into()),
        ExtractDynamic => {
            let index = usize::try_from(operands[1].integer()).unwrap_or(usize::MAX);
            Numbers::from_fn(ty, |_| first.columns[0][index.min(first.ty.width() - 1)])
        }
        InsertDynamic => Numbers::from_fn(ty, |index| match operands[2].integer() {
            target if target == index as i128 => operands[1].columns[0][0],
            _ => first.columns[0][index],
        }),
        BitfieldExtract | BitfieldInsert => integer::bitfield(ty, operands),
        Repack => pack::repack(ty, first),
        PackSnorm4x8 | PackUnorm4x8 | PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16 => {
            pack::pack(alu, ty, first)
        }
        UnpackSnorm4x8 | UnpackUnorm4x8 | UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16 => {
            pack::unpack(alu, ty, first)
        }
        _ => match first.scalar() {
            Scalar::F16 => linear_algebra::<half::f16>(alu, ty, operands),
            Scalar::F32 => linear_algebra::<f32>(alu, ty, operands),
            Scalar::F64 => linear_algebra::<f64>(alu, ty, operands),
            _ => result,
        },
    }
}

/// Applies a component-wise op to runs of any length, such as one value's in every lane of an
/// executor. `result` is the scalar type of `out`.
pub fn component_wise(alu: Alu, result: Scalar, operands: &[Components], out: &mut [u64]) {
    let Some(first) = operands.first() else {
        return;
    };
    let second = operands.get(1).unwrap_or(first);
    let run = Run {
        inputs: [first, second, operands.get(2).unwrap_or(first)].map(|operand| operand.bits),
        out,
    };
    match (alu, first.scalar) {
        (Alu::Select, _) => run.map(|condition, yes, no| if condition != 0 { yes } else { no }),
        (Alu::Bitcast, _) => run.map(|bits, _, _| bits & result.mask()),
        (Alu::Convert, from) => run.map(|bits, _, _| convert::convert(bits, from, result)),
        (_, Scalar::F16) => float::apply::<half::f16>(alu, second.scalar, result, run),
        (_, Scalar::F32) => float::apply::<f32>(alu, second.scalar, result, run),
        (_, Scalar::F64) => float::apply::<f64>(alu, second.scalar, result, run),
        (_, scalar) => integer::apply(alu, scalar, result, run),
    }
}

fn linear_algebra<F: real::Real>(alu: Alu, ty: Type, operands: &[Numbers]) -> Numbers {
    use Alu::*;
    match alu {
        MatrixMul | MatrixScale | OuterProduct | Transpose | Determinant | Inverse => {
            matrix::apply::<F>(alu, ty, operands)
        }
        _ => geometry::apply::<F>(alu, ty, operands),
    }
}

/// The operands and result of a component-wise op, so that the op is chosen outside the loop.
struct Run<'a> {
    /// An op with fewer operands has its first again.
    inputs: [&'a [u64]; 3],
    out: &'a mut [u64],
}

impl Run<'_> {
    #[inline]
    fn map(self, op: impl Fn(u64, u64, u64) -> u64) {
        let [x, y, z] = self.inputs;
        for (((out, &x), &y), &z) in self.out.iter_mut().zip(x).zip(y).zip(z) {
            *out = op(x, y, z);
        }
    }
}
