//! The spelling of numeric types and of numbers, in both directions.

use crate::{Scalar, ScalarKind, Type};

/// `f32`, `i32x3`, `mat4x3` or `f64mat2x2`.
pub(super) fn spell_type(ty: Type, scalar: Scalar) -> String {
    let name = scalar.name();
    match (ty.columns(), ty.width()) {
        (1, 1) => name.into(),
        (1, width) => format!("{name}x{width}"),
        (columns, rows) if scalar == Scalar::F32 => format!("mat{columns}x{rows}"),
        (columns, rows) => format!("{name}mat{columns}x{rows}"),
    }
}

pub(super) fn read_type(word: &str) -> Option<Type> {
    let count = |digits: &str| digits.parse().ok().filter(|n| (2..=4).contains(n));
    let Some((head, rows)) = word.split_once('x') else {
        return Scalar::from_name(word).map(Type::scalar);
    };
    let (scalar, columns) = match head.split_once("mat") {
        Some(("", columns)) => (Scalar::F32, count(columns)?),
        Some((scalar, columns)) => (Scalar::from_name(scalar)?, count(columns)?),
        None => (Scalar::from_name(head)?, 1),
    };
    Some(Type::matrix(scalar, columns, count(rows)?))
}

/// The shortest text that reads back to the same bits. A NaN is its bits in hexadecimal.
pub(super) fn spell_number(scalar: Scalar, bits: u64) -> String {
    let number = scalar.decode(bits);
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        _ if number.is_nan() => format!("{bits:#x}"),
        Scalar::F16 | Scalar::F32 => format!("{:?}", number as f32),
        Scalar::F64 => format!("{number:?}"),
        _ => scalar.integer(bits).to_string(),
    }
}

pub(super) fn read_number(scalar: Scalar, word: &str) -> Option<u64> {
    if let Some(digits) = word.strip_prefix("0x") {
        let bits = u64::from_str_radix(digits, 16).ok()?;
        return (bits <= scalar.mask()).then_some(bits);
    }
    match scalar.kind() {
        ScalarKind::Bool => word.parse::<bool>().ok().map(u64::from),
        ScalarKind::Float if scalar == Scalar::F64 => word.parse().ok().map(f64::to_bits),
        ScalarKind::Float => Some(scalar.encode(word.parse::<f32>().ok()?.into())),
        _ => {
            let number: i128 = word.parse().ok()?;
            let bits = number as u64 & scalar.mask();
            (scalar.integer(bits) == number).then_some(bits)
        }
    }
}

/// A scalar whose spelling shows its type: `true`, `1`, `1u` or `1.0`.
pub(super) fn spell_literal(scalar: Scalar, bits: u64) -> Option<String> {
    let suffix = match scalar {
        Scalar::Bool | Scalar::I32 => "",
        Scalar::U32 => "u",
        Scalar::F32 if scalar.decode(bits).is_finite() => "",
        _ => return None,
    };
    Some(spell_number(scalar, bits) + suffix)
}

pub(super) fn read_literal(word: &str) -> Option<(Scalar, u64)> {
    let (scalar, digits) = match word.strip_suffix('u') {
        Some(digits) => (Scalar::U32, digits),
        None if matches!(word, "true" | "false") => (Scalar::Bool, word),
        None if !word.starts_with("0x") && word.contains(['.', 'e']) => (Scalar::F32, word),
        None => (Scalar::I32, word),
    };
    Some((scalar, read_number(scalar, digits)?))
}
