//! Rules for conversions between scalar types.

use tepui_ir::{Alu, Scalar, Type, Value};

use super::View::Unary;
use crate::rebuild::Folder;

pub fn apply(b: &mut Folder, alu: Alu, ty: Type, x: Value) -> Option<Value> {
    let Unary(inner, original) = b.view(x) else {
        return None;
    };
    let first = b.ty(original);
    let (from, through) = (first.component()?, b.ty(x).component()?);
    match (inner, alu) {
        (Alu::Bitcast, Alu::Bitcast) | (Alu::Repack, Alu::Repack) if first == ty => Some(original),
        (Alu::Convert, Alu::Convert) if first == ty && survives(from, through) => Some(original),
        // Zero and one are the same in every type.
        (Alu::Convert, Alu::Convert) if first.is_bool() => Some(b.alu(alu, ty, &[original])),
        _ => None,
    }
}

/// Whether every `from` is itself again after a conversion to `through` and back.
fn survives(from: Scalar, through: Scalar) -> bool {
    let (first, second) = (Type::scalar(from), Type::scalar(through));
    let is_same_family = first.is_float() == second.is_float() && !second.is_bool();
    first.is_bool() || (is_same_family && through.bits() >= from.bits())
}
