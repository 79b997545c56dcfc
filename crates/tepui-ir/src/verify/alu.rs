//! The signature of each [`Alu`] op.

use super::instruction::{Typed, WRONG_COUNT, WRONG_OPERAND, WRONG_RESULT};
use super::{Check, require};
use crate::{Alu, Scalar, Type};

pub(super) fn check(alu: Alu, inst: &Typed) -> Check {
    let (types, result) = (&inst.types[..], inst.result);
    require(types.len() == alu.arity(), WRONG_COUNT)?;
    require(types.iter().all(|ty| ty.is_numeric()), WRONG_OPERAND)?;
    require(result.is_numeric(), WRONG_RESULT)?;
    let (operands_fit, expected) = if alu.is_component_wise() {
        let has_width = |ty: &Type| ty.is_scalar_or_vector() && ty.width() == result.width();
        require(
            has_width(&result) && types.iter().all(has_width),
            "each operand must be a scalar or vector of the result's width",
        )?;
        component_wise(alu, types, result)
    } else if types.iter().chain([&result]).any(|ty| ty.is_matrix()) {
        on_matrices(alu, types)
    } else {
        on_vectors(alu, types, result)
    };
    require(operands_fit, WRONG_OPERAND)?;
    inst.gives(expected)
}

/// Whether the operands fit, and the type that the result must then have.
type Signature = (bool, Type);

fn are_alike(types: &[Type]) -> bool {
    types.iter().all(|&ty| ty == types[0])
}

fn scalar_bits(ty: Type) -> u32 {
    ty.component().map_or(0, Scalar::bits)
}

fn component_wise(alu: Alu, types: &[Type], result: Type) -> Signature {
    use Alu::*;
    let (x, last, alike) = (types[0], types[types.len() - 1], are_alike(types));
    let boolean = x.with_component(Scalar::Bool);
    let any_integer = match result.is_integer() {
        true => result,
        false => Type::ERROR,
    };
    match alu {
        Neg | Add | Sub | Mul | Div | Mod | Min | Max | Clamp => (alike && !x.is_bool(), x),
        Abs | Sign => (x.is_float() || x.is_signed(), x),
        MulHigh | Xor | BitReverse => (alike && x.is_integer(), x),
        Not | And | Or => (alike && !x.is_float(), x),
        ShiftLeft | ShiftRight => (x.is_integer() && last.is_integer(), x),
        BitCount | FindLsb | FindMsb => (x.is_integer(), any_integer),
        FrexpExponent => (x.is_float(), any_integer),
        Ldexp => (x.is_float() && last.is_integer(), x),
        IsNan | IsInf => (x.is_float(), boolean),
        Equal | NotEqual => (alike, boolean),
        Less | LessEqual => (alike && !x.is_bool(), boolean),
        Select => (x.is_bool() && are_alike(&types[1..]), last),
        Convert => (true, result),
        Bitcast => (
            !x.is_bool() && scalar_bits(x) == scalar_bits(result),
            result,
        ),
        _ => (alike && x.is_float(), x),
    }
}

fn on_vectors(alu: Alu, types: &[Type], result: Type) -> Signature {
    use Alu::*;
    let (x, last) = (types[0], types[types.len() - 1]);
    let floats = are_alike(types) && x.is_float();
    let is_index = last.is_scalar() && last.is_integer();
    let total_bits = |ty: Type| scalar_bits(ty) * ty.width() as u32;
    match alu {
        BitfieldExtract | BitfieldInsert => {
            let (values, range) = types.split_at(types.len() - 2);
            let fits = x.is_integer() && are_alike(values) && range == [Type::I32; 2];
            (fits, x)
        }
        Repack => (!x.is_bool() && total_bits(x) == total_bits(result), result),
        PackSnorm4x8 | PackUnorm4x8 => (x == Type::VEC4, Type::U32),
        PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16 => (x == Type::VEC2, Type::U32),
        UnpackSnorm4x8 | UnpackUnorm4x8 => (x == Type::U32, Type::VEC4),
        UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16 => (x == Type::U32, Type::VEC2),
        All | Any => (x.is_bool() && x.is_vector(), Type::BOOL),
        Dot => (floats && x.is_vector(), x.with_width(1)),
        Length | Distance => (floats, x.with_width(1)),
        Normalize | Reflect | FaceForward => (floats, x),
        Cross => (floats && x.width() == 3, x),
        Refract => {
            let has_ratio = last.is_scalar() && last.is_float();
            (x.is_float() && x == types[1] && has_ratio, x)
        }
        ExtractDynamic => (x.is_vector() && is_index, x.with_width(1)),
        InsertDynamic => (x.is_vector() && types[1] == x.with_width(1) && is_index, x),
        _ => (false, result),
    }
}

fn on_matrices(alu: Alu, types: &[Type]) -> Signature {
    use Alu::*;
    let (x, y) = (types[0], types[types.len() - 1]);
    let scalar = x.component().unwrap_or(Scalar::F32);
    let matrix = |columns, rows| Type::matrix(scalar, columns, rows);
    let is_square = x.is_matrix() && x.columns() == x.width();
    let (fits, result) = match alu {
        MatrixMul if x.is_matrix() => (x.columns() == y.width(), matrix(y.columns(), x.width())),
        MatrixMul => (
            y.is_matrix() && x.width() == y.width(),
            x.with_width(y.columns()),
        ),
        MatrixScale => (x.is_matrix() && y.is_scalar(), x),
        OuterProduct => (x.is_vector() && y.is_vector(), matrix(y.width(), x.width())),
        Transpose => (x.is_matrix(), matrix(x.width(), x.columns())),
        Determinant => (is_square, x.with_width(1)),
        Inverse => (is_square, x),
        _ => (false, x),
    };
    (
        fits && x.is_float() && y.component() == Some(scalar),
        result,
    )
}
