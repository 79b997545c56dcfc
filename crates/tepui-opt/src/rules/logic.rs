//! Rules for booleans, bits, comparisons and `select`.

use tepui_ir::{Alu, Op, Type, Value};

use super::View::{Binary, Splat, Ternary, Unary};
use super::shuffles::as_splat;
use crate::rebuild::Folder;

pub fn apply(b: &mut Folder, alu: Alu, ty: Type, operands: &[Value]) -> Option<Value> {
    match (alu, operands) {
        (Alu::Not, &[x]) => not(b, ty, x),
        (Alu::All | Alu::Any, &[x]) => as_splat(b, x),
        (Alu::And | Alu::Or | Alu::Xor, &[x, y]) => bitwise(b, alu, ty, x, y),
        (Alu::ShiftLeft | Alu::ShiftRight, &[x, count]) => shift(b, x, count),
        (Alu::Equal | Alu::NotEqual, &[x, y]) => equality(b, alu, ty, x, y),
        (Alu::Less | Alu::LessEqual, &[x, y]) => order(b, alu, ty, x, y),
        (Alu::Select, &[condition, x, y]) => select(b, ty, condition, x, y),
        _ => None,
    }
}

fn not(b: &mut Folder, ty: Type, x: Value) -> Option<Value> {
    let inst = *b.body().definition(x)?;
    let (opposite, operands) = match (inst.op, b.body().operands(&inst)) {
        (Op::Alu(Alu::Not), &[x]) if ty.is_bool() || inst.mode == b.raw.mode => return Some(x),
        (Op::Alu(Alu::Equal), &[x, y]) => (Alu::NotEqual, [x, y]),
        (Op::Alu(Alu::NotEqual), &[x, y]) => (Alu::Equal, [x, y]),
        (Op::Alu(Alu::Less), &[x, y]) if b.ty(x).is_integer() => (Alu::LessEqual, [y, x]),
        (Op::Alu(Alu::LessEqual), &[x, y]) if b.ty(x).is_integer() => (Alu::Less, [y, x]),
        _ => return None,
    };
    // A comparison has the precision of its operands, which the negation does not know.
    let mode = std::mem::replace(&mut b.raw.mode, inst.mode);
    let comparison = b.alu(opposite, ty, &operands);
    b.raw.mode = mode;
    Some(comparison)
}

fn bitwise(b: &mut Folder, alu: Alu, ty: Type, x: Value, y: Value) -> Option<Value> {
    let bits = y
        .as_const()
        .and_then(|y| b.module().constants.as_splat_bits(y));
    let (is_zero, is_ones) = (bits == Some(0), bits == Some(ty.component()?.mask()));
    match (alu, b.view(x)) {
        (Alu::And, _) if is_ones || x == y => Some(x),
        (Alu::And, _) if is_zero => Some(y),
        (Alu::Or, _) if is_zero || x == y => Some(x),
        (Alu::Or, _) if is_ones => Some(y),
        (Alu::Xor, _) if is_zero => Some(x),
        (Alu::Xor, _) if is_ones => Some(b.same(Alu::Not, &[x])),
        (Alu::Xor, _) if x == y => Some(b.number_like(x, 0.0)),
        (_, Binary(inner, x, k))
            if inner == alu && b.view(k).is_constant() && b.view(y).is_constant() =>
        {
            let merged = b.same(alu, &[k, y]);
            Some(b.same(alu, &[x, merged]))
        }
        _ => None,
    }
}

fn shift(b: &mut Folder, x: Value, count: Value) -> Option<Value> {
    match (b.view(x), b.view(count)) {
        (_, Splat(0.0)) | (Splat(0.0), _) => Some(x),
        _ => None,
    }
}

fn equality(b: &mut Folder, alu: Alu, ty: Type, x: Value, y: Value) -> Option<Value> {
    let wants_equal = alu == Alu::Equal;
    if x == y && !b.ty(x).is_float() {
        return Some(b.raw.splat_number(ty, f64::from(wants_equal)));
    }
    let Splat(number) = b.view(y) else {
        return None;
    };
    // A boolean, or one made a number, against false or true.
    let flag = match b.view(x) {
        _ if b.ty(x).is_bool() => x,
        Unary(Alu::Convert, flag) if b.ty(flag).is_bool() && matches!(number, 0.0 | 1.0) => flag,
        _ => return None,
    };
    Some(if (number != 0.0) == wants_equal {
        flag
    } else {
        b.same(Alu::Not, &[flag])
    })
}

fn order(b: &mut Folder, alu: Alu, ty: Type, x: Value, y: Value) -> Option<Value> {
    let holds = alu == Alu::LessEqual;
    (x == y && b.ty(x).is_integer()).then(|| b.raw.splat_number(ty, f64::from(holds)))
}

fn select(b: &mut Folder, ty: Type, condition: Value, x: Value, y: Value) -> Option<Value> {
    if let Some(holds) = b.known(condition) {
        return Some(if holds { x } else { y });
    }
    match (b.view(condition), b.view(x), b.view(y)) {
        // A variable that only one arm writes takes that value, as it does in drivers.
        _ if x == y || b.is_undefined(y) => Some(x),
        _ if b.is_undefined(x) => Some(y),
        (Unary(Alu::Not, flag), ..) => Some(b.alu(Alu::Select, ty, &[flag, y, x])),
        (_, Ternary(Alu::Select, again, x, _), _) if again == condition => {
            Some(b.alu(Alu::Select, ty, &[condition, x, y]))
        }
        (_, _, Ternary(Alu::Select, again, _, y)) if again == condition => {
            Some(b.alu(Alu::Select, ty, &[condition, x, y]))
        }
        _ if !ty.is_bool() => None,
        (_, Splat(0.0), Splat(1.0)) => Some(b.same(Alu::Not, &[condition])),
        (_, _, Splat(0.0)) => Some(b.same(Alu::And, &[condition, x])),
        (_, Splat(1.0), _) => Some(b.same(Alu::Or, &[condition, y])),
        _ if y == condition => Some(b.same(Alu::And, &[condition, x])),
        _ if x == condition => Some(b.same(Alu::Or, &[condition, y])),
        _ => None,
    }
}
