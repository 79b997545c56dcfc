//! Rules for the built-in functions on scalars, vectors and matrices.

use tepui_ir::{Alu, Type, Value};

use super::View::{Binary, Splat, Ternary, Unary};
use crate::rebuild::Folder;

pub fn apply(b: &mut Folder, alu: Alu, ty: Type, operands: &[Value]) -> Option<Value> {
    match (alu, operands) {
        (_, &[x]) => unary(b, alu, ty, x),
        (Alu::Min | Alu::Max, &[x, y]) => extreme(b, alu, ty, x, y),
        (Alu::Clamp, &[x, low, high]) => clamp(b, x, low, high),
        (Alu::MatrixMul, &[x, y]) => matrix_mul(b, ty, x, y),
        (Alu::MatrixScale, &[matrix, factor]) => {
            matches!(b.view(factor), Splat(1.0)).then_some(matrix)
        }
        _ if !b.may_approximate(ty) => None,
        (Alu::Pow, &[x, y]) => pow(b, x, y),
        (Alu::Mix, &[x, y, weight]) => mix(b, x, y, weight),
        (Alu::Dot, &[x, y]) => dot(b, ty, x, y),
        _ => None,
    }
}

fn unary(b: &mut Folder, alu: Alu, ty: Type, x: Value) -> Option<Value> {
    use Alu::*;
    match (alu, b.view(x)) {
        (Abs | Length, Unary(Neg | Abs, x)) | (Cos, Unary(Neg, x)) => Some(b.alu(alu, ty, &[x])),
        (Sign, Unary(Sign, _)) => Some(x),
        (Transpose, Unary(Transpose, x)) => Some(x),
        (Floor | Ceil | Trunc | Round | RoundEven, Unary(inner, original)) => {
            let is_whole = matches!(inner, Floor | Ceil | Trunc | Round | RoundEven)
                || (inner == Convert && !b.ty(original).is_float());
            is_whole.then_some(x)
        }
        _ if !b.may_approximate(ty) => None,
        // The rest round otherwise.
        (Normalize, Unary(Normalize, _)) => Some(x),
        (Length, Binary(Sub, x, y)) => Some(b.alu(Distance, ty, &[x, y])),
        (Length, _) if b.ty(x).is_scalar() => Some(b.same(Abs, &[x])),
        (Sqrt, Binary(Dot, x, y)) if x == y => Some(b.alu(Length, ty, &[x])),
        _ => None,
    }
}

/// `min` and `max`.
fn extreme(b: &mut Folder, alu: Alu, ty: Type, x: Value, y: Value) -> Option<Value> {
    if x == y {
        return Some(x);
    }
    let Splat(bound) = b.view(y) else {
        return None;
    };
    // The rest may give the other bound for NaN, where GLSL leaves the result open anyway.
    if !b.may_approximate(ty) || !is_exactly_decoded(ty) {
        return None;
    }
    match (alu, b.view(x)) {
        (_, Binary(inner, x, k)) if inner == alu && b.view(k).is_constant() => {
            let merged = b.same(alu, &[k, y]);
            Some(b.same(alu, &[x, merged]))
        }
        (Alu::Min, Binary(Alu::Max, x, low)) if b.all_components(low, |low| low <= bound) => {
            Some(b.same(Alu::Clamp, &[x, low, y]))
        }
        (Alu::Max, Ternary(Alu::Clamp, _, low, high))
            if b.all_components(low, |low| low >= bound)
                && b.all_components(high, |high| high >= bound) =>
        {
            Some(x)
        }
        (Alu::Min, Ternary(Alu::Clamp, _, _, high))
            if b.all_components(high, |high| high <= bound) =>
        {
            Some(x)
        }
        _ => None,
    }
}

/// Whether an `f64` holds each number of this type, so that comparing two of them is right.
fn is_exactly_decoded(ty: Type) -> bool {
    ty.is_float() || ty.component().is_some_and(|scalar| scalar.bits() < 64)
}

fn clamp(b: &mut Folder, x: Value, low: Value, high: Value) -> Option<Value> {
    match b.view(x) {
        Ternary(Alu::Clamp, _, lower, upper) if (lower, upper) == (low, high) => Some(x),
        Binary(Alu::Max, x, lower) if lower == low => Some(b.same(Alu::Clamp, &[x, low, high])),
        _ => None,
    }
}

/// These round otherwise, and give a negative base a result.
fn pow(b: &mut Folder, x: Value, y: Value) -> Option<Value> {
    match (b.view(x), b.view(y)) {
        (_, Splat(1.0)) => Some(x),
        (_, Splat(2.0)) => Some(b.same(Alu::Mul, &[x, x])),
        (_, Splat(0.5)) => Some(b.same(Alu::Sqrt, &[x])),
        (_, Splat(-0.5)) => Some(b.same(Alu::InverseSqrt, &[x])),
        (Splat(2.0), _) => Some(b.same(Alu::Exp2, &[y])),
        _ => None,
    }
}

/// These lose a NaN or infinity in the end that has no weight.
fn mix(b: &mut Folder, x: Value, y: Value, weight: Value) -> Option<Value> {
    match (b.view(x), b.view(weight)) {
        _ if x == y => Some(x),
        (_, Splat(0.0)) => Some(x),
        (_, Splat(1.0)) => Some(y),
        (Splat(0.0), _) => Some(b.same(Alu::Mul, &[y, weight])),
        _ => None,
    }
}

/// A product with a constant along one axis. It loses a NaN in the other components.
fn dot(b: &mut Folder, ty: Type, x: Value, y: Value) -> Option<Value> {
    let (bits, scalar) = (b.module().constants.bits(y.as_const()?)?, ty.component()?);
    let mut axes = (0..bits.len()).filter(|&axis| scalar.decode(bits[axis]) != 0.0);
    match (axes.next(), axes.next()) {
        (None, _) => Some(b.raw.splat_number(ty, 0.0)),
        (Some(axis), None) => {
            let factors = [x, y].map(|vector| b.extract(vector, axis as u32));
            Some(b.same(Alu::Mul, &factors))
        }
        _ => None,
    }
}

/// A transposed matrix times a vector is that vector times the matrix, term for term.
fn matrix_mul(b: &mut Folder, ty: Type, x: Value, y: Value) -> Option<Value> {
    match (b.view(x), b.view(y)) {
        _ if ty.is_matrix() || !b.may_approximate(ty) => None,
        (Unary(Alu::Transpose, matrix), _) => Some(b.alu(Alu::MatrixMul, ty, &[y, matrix])),
        (_, Unary(Alu::Transpose, matrix)) => Some(b.alu(Alu::MatrixMul, ty, &[matrix, x])),
        _ => None,
    }
}
