//! Rules for `+`, `-`, `*`, `/` and `%`.

use tepui_ir::{Alu, Type, Value};

use super::View::{Binary, Splat, Unary};
use crate::rebuild::Folder;

/// Adding and then subtracting a larger float is how shaders round on purpose.
const MAX_REGROUPED_ADDEND: f64 = 256.0;
/// The range that `mediump` guarantees. A merged factor stays inside it, and so in every type's.
const MERGED_FACTORS: std::ops::RangeInclusive<f64> = 1.0 / 16384.0..=16384.0;

pub fn apply(b: &mut Folder, alu: Alu, ty: Type, operands: &[Value]) -> Option<Value> {
    match (alu, operands) {
        (Alu::Neg, &[x]) => neg(b, ty, x),
        (Alu::Add, &[x, y]) => add(b, ty, x, y),
        (Alu::Sub, &[x, y]) => sub(b, ty, x, y),
        (Alu::Mul, &[x, y]) => mul(b, ty, x, y),
        (Alu::Div, &[x, y]) => div(b, ty, x, y),
        (Alu::Mod, &[x, y]) => modulo(b, ty, x, y),
        (Alu::Fma, &[x, y, z]) => fma(b, ty, x, y, z),
        _ => None,
    }
}

fn neg(b: &mut Folder, ty: Type, x: Value) -> Option<Value> {
    match b.view(x) {
        Unary(Alu::Neg, x) => Some(x),
        // Loses the sign of zero.
        Binary(Alu::Sub, x, y) if b.may_approximate(ty) => Some(b.same(Alu::Sub, &[y, x])),
        Binary(Alu::Mul, x, k) if b.view(k).is_constant() => {
            let negated = b.same(Alu::Neg, &[k]);
            Some(b.same(Alu::Mul, &[x, negated]))
        }
        _ => None,
    }
}

fn add(b: &mut Folder, ty: Type, x: Value, y: Value) -> Option<Value> {
    match (b.view(x), b.view(y)) {
        // Loses the sign of zero.
        (_, Splat(0.0)) if b.may_approximate(ty) => Some(x),
        (_, Unary(Alu::Neg, y)) => Some(b.same(Alu::Sub, &[x, y])),
        (Unary(Alu::Neg, x), _) => Some(b.same(Alu::Sub, &[y, x])),
        (Binary(Alu::Sub, x, taken), _) if taken == y && ty.is_integer() => Some(x),
        (_, constant) if constant.is_constant() => regroup(b, ty, x, Alu::Add, y),
        _ => None,
    }
}

fn sub(b: &mut Folder, ty: Type, x: Value, y: Value) -> Option<Value> {
    match (b.view(x), b.view(y)) {
        // These lose the sign of zero.
        (_, Splat(0.0)) if b.may_approximate(ty) => Some(x),
        (Splat(0.0), _) if b.may_approximate(ty) => Some(b.same(Alu::Neg, &[y])),
        (_, Unary(Alu::Neg, y)) => Some(b.same(Alu::Add, &[x, y])),
        _ if x == y && ty.is_integer() => Some(b.number_like(x, 0.0)),
        (Binary(Alu::Add, x, added), _) if added == y && ty.is_integer() => Some(x),
        (Binary(Alu::Add, added, x), _) if added == y && ty.is_integer() => Some(x),
        (_, constant) if constant.is_constant() => regroup(b, ty, x, Alu::Sub, y),
        _ => None,
    }
}

/// Merges the constants of `(x ± j) ± k` and `(j - x) ± k`. Floats round otherwise.
fn regroup(b: &mut Folder, ty: Type, sum: Value, outer: Alu, k: Value) -> Option<Value> {
    let Binary(inner @ (Alu::Add | Alu::Sub), left, right) = b.view(sum) else {
        return None;
    };
    let is_modest = |b: &Folder, constant: Value| {
        b.all_components(constant, |number| {
            ty.is_integer() || number.abs() <= MAX_REGROUPED_ADDEND
        })
    };
    if !b.may_approximate(ty) || !is_modest(b, k) {
        return None;
    }
    if is_modest(b, right) {
        let merged = b.same(
            if inner == outer { Alu::Add } else { Alu::Sub },
            &[right, k],
        );
        Some(b.same(inner, &[left, merged]))
    } else if is_modest(b, left) {
        let merged = b.same(outer, &[left, k]);
        Some(b.same(inner, &[merged, right]))
    } else {
        None
    }
}

fn mul(b: &mut Folder, ty: Type, x: Value, y: Value) -> Option<Value> {
    match (b.view(x), b.view(y)) {
        (_, Splat(1.0)) => Some(x),
        (_, Splat(-1.0)) => Some(b.same(Alu::Neg, &[x])),
        // Loses NaN and the sign of zero.
        (_, Splat(0.0)) if b.may_approximate(ty) => Some(y),
        (Unary(Alu::Neg, x), Unary(Alu::Neg, y)) => Some(b.same(Alu::Mul, &[x, y])),
        (Unary(Alu::Neg, x), constant) if constant.is_constant() => {
            let negated = b.same(Alu::Neg, &[y]);
            Some(b.same(Alu::Mul, &[x, negated]))
        }
        // Rounds once where the source rounds twice.
        (Binary(Alu::Mul, x, k), constant)
            if constant.is_constant() && b.view(k).is_constant() && b.may_approximate(ty) =>
        {
            let merged = b.same(Alu::Mul, &[k, y]);
            let is_safe = ty.is_integer()
                || b.all_components(merged, |number| MERGED_FACTORS.contains(&number.abs()));
            is_safe.then(|| b.same(Alu::Mul, &[x, merged]))
        }
        _ => None,
    }
}

fn div(b: &mut Folder, ty: Type, x: Value, y: Value) -> Option<Value> {
    let has_exact_reciprocal = |number: f64| {
        const FRACTION_BITS: u64 = (1 << 52) - 1;
        number.to_bits() & FRACTION_BITS == 0 && MERGED_FACTORS.contains(&number.abs())
    };
    match (b.view(x), b.view(y)) {
        (_, Splat(1.0)) => Some(x),
        _ if !ty.is_float() => None,
        (_, constant) if constant.is_constant() && b.all_components(y, has_exact_reciprocal) => {
            let one = b.number_like(y, 1.0);
            let reciprocal = b.same(Alu::Div, &[one, y]);
            Some(b.same(Alu::Mul, &[x, reciprocal]))
        }
        (Unary(Alu::Neg, x), Unary(Alu::Neg, y)) => Some(b.same(Alu::Div, &[x, y])),
        // These round once where the source rounds twice.
        (Splat(1.0), Unary(Alu::Sqrt, y)) if b.may_approximate(ty) => {
            Some(b.same(Alu::InverseSqrt, &[y]))
        }
        (Splat(1.0), Unary(Alu::InverseSqrt, y)) if b.may_approximate(ty) => {
            Some(b.same(Alu::Sqrt, &[y]))
        }
        _ => None,
    }
}

fn modulo(b: &mut Folder, ty: Type, x: Value, y: Value) -> Option<Value> {
    match b.view(y) {
        Splat(1.0) if ty.is_integer() => Some(b.number_like(x, 0.0)),
        Splat(1.0) => Some(b.same(Alu::Fract, &[x])),
        _ => None,
    }
}

fn fma(b: &mut Folder, ty: Type, x: Value, y: Value, z: Value) -> Option<Value> {
    match (b.view(y), b.view(z)) {
        (Splat(1.0), _) => Some(b.same(Alu::Add, &[x, z])),
        (Splat(-1.0), _) => Some(b.same(Alu::Sub, &[z, x])),
        // These lose NaN and the sign of zero.
        (Splat(0.0), _) if b.may_approximate(ty) => Some(z),
        (_, Splat(0.0)) if b.may_approximate(ty) => Some(b.same(Alu::Mul, &[x, y])),
        _ => None,
    }
}
