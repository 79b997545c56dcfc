//! The geometric functions, by the formulas of the GLSL specification.

use std::array;

use super::Numbers;
use super::real::Real;
use crate::{Alu, Type};

pub(super) fn apply<F: Real>(alu: Alu, ty: Type, operands: &[Numbers]) -> Numbers {
    let width = operands[0].ty.width();
    let [x, y, z]: [[F; 4]; 3] = array::from_fn(|index| {
        let operand = operands.get(index).unwrap_or(&operands[0]);
        operand.columns[0].map(F::decode)
    });
    let dot = |x: [F; 4], y: [F; 4]| sum(width, |i| x[i] * y[i]);
    let length = |x: [F; 4]| match width {
        1 => x[0].abs(),
        _ => dot(x, x).sqrt(),
    };
    let (zero, one) = (F::of(0.0), F::of(1.0));
    let result = match alu {
        Alu::Dot => [dot(x, y); 4],
        Alu::Length => [length(x); 4],
        Alu::Distance => [length(array::from_fn(|i| x[i] - y[i])); 4],
        Alu::Normalize => {
            let length = length(x);
            x.map(|component| component / length)
        }
        Alu::Cross => array::from_fn(|i| {
            let (j, k) = ((i + 1) % 3, (i + 2) % 3);
            x[j] * y[k] - y[j] * x[k]
        }),
        Alu::Reflect => {
            let scale = F::of(2.0) * dot(y, x);
            array::from_fn(|i| x[i] - scale * y[i])
        }
        Alu::Refract => {
            let (cosine, ratio) = (dot(y, x), F::of(third_as_number(operands)));
            match one - ratio * ratio * (one - cosine * cosine) {
                k if k < zero => [zero; 4],
                k => array::from_fn(|i| ratio * x[i] - (ratio * cosine + k.sqrt()) * y[i]),
            }
        }
        Alu::FaceForward if dot(z, y) < zero => x,
        Alu::FaceForward => x.map(|component| -component),
        _ => [zero; 4],
    };
    Numbers::from_fn(ty, |index| result[index].encode())
}

/// `refract`'s ratio, which may be of another width than the vectors.
fn third_as_number(operands: &[Numbers]) -> f64 {
    operands[2].scalar().decode(operands[2].columns[0][0])
}

/// The sum of one or more terms, from the first. It starts from no zero, which would lose `-0.0`.
#[inline]
pub(super) fn sum<F: Real>(count: usize, term: impl Fn(usize) -> F) -> F {
    (1..count).fold(term(0), |sum, index| sum + term(index))
}
