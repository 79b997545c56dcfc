//! The names of `void`, scalars, vectors and matrices, which are read by their parts.

use tepui_ir::{Scalar, Type};

use super::{ALWAYS, MODERN, Meaning, NEVER, Row, SHADER4, desktop, row, since};
use crate::language::Extension::*;
use crate::language::{Availability, sized};

const DOUBLES: Availability = desktop(400).or(&[ArbGpuShaderFp64]);

pub(super) fn numeric_type(text: &str) -> Option<Row> {
    let size = |digit: u8| usize::from(digit - b'0');
    let scalar_of = |prefix: &[u8]| match prefix {
        b"" => Some(Scalar::F32),
        b"d" => Some(Scalar::F64),
        b"i" => Some(Scalar::I32),
        b"u" => Some(Scalar::U32),
        b"b" => Some(Scalar::Bool),
        [b'i' | b'u' | b'f', ..] => Scalar::from_name(&text[..prefix.len()]),
        _ => None,
    };
    let mut available = ALWAYS;
    let ty = match text.as_bytes() {
        b"void" => Type::VOID,
        b"float" => Type::F32,
        b"double" => Type::F64,
        b"int" => Type::I32,
        b"uint" | b"unsigned" => Type::U32,
        b"bool" => Type::BOOL,
        [.., b'_', b't'] => Type::scalar(sized::scalar_named(text)?),
        [prefix @ .., b'v', b'e', b'c', width @ b'2'..=b'4'] => {
            Type::vector(scalar_of(prefix)?, size(*width))
        }
        [prefix @ .., b'm', b'a', b't', side @ b'2'..=b'4'] => {
            Type::matrix(scalar_of(prefix)?, size(*side), size(*side))
        }
        [
            prefix @ ..,
            b'm',
            b'a',
            b't',
            columns @ b'2'..=b'4',
            b'x',
            rows @ b'2'..=b'4',
        ] => {
            available = since(120, 300);
            Type::matrix(scalar_of(prefix)?, size(*columns), size(*rows))
        }
        _ => return None,
    };
    let (available, reserved) = match ty.component() {
        _ if ty.is_matrix() && !ty.is_float() => return None,
        Some(scalar) if text.ends_with("_t") || text.as_bytes()[1].is_ascii_digit() => {
            (sized::spelling(scalar), NEVER)
        }
        Some(Scalar::F64) if ty.is_matrix() => (DOUBLES, NEVER),
        Some(Scalar::F64) => (DOUBLES, ALWAYS),
        Some(Scalar::U32) if ty.is_vector() => (SHADER4, NEVER),
        Some(Scalar::U32) if text == "uint" => (MODERN, NEVER),
        Some(Scalar::U32) => (Availability::extension(&[ExtGpuShader4]), ALWAYS),
        _ => (available, NEVER),
    };
    Some(row(Meaning::Type(ty), available, reserved))
}
