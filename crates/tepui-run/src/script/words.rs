//! Splits a line into words, and reads numbers as leniently as C's `strtod` and `strtol` do.

use tepui_ir::{Scalar, ScalarKind, Type};

use crate::Stop;

/// Parentheses and commas only part words, and `#` starts a comment.
pub(super) fn split(line: &str) -> Vec<&str> {
    let code = line.split('#').next().unwrap_or_default();
    let parts = code.split(|c: char| c.is_whitespace() || matches!(c, '(' | ')' | ',' | ';'));
    parts.filter(|word| !word.is_empty()).collect()
}

pub(super) fn unsupported(words: &[&str]) -> Stop {
    Stop::Unsupported(format!("`{}`", words.join(" ")))
}

fn not_a_number(word: &str) -> Stop {
    Stop::Failed(format!("`{word}` is not a number that fits here"))
}

/// The bits of a number. Hexadecimal gives the bits themselves, also of a float.
pub(super) fn bits(scalar: Scalar, word: &str) -> Result<u64, Stop> {
    let read = |text: &str| match (text.split_once("0x"), scalar.kind()) {
        (Some((sign, digits)), _) => {
            let number = i128::from_str_radix(&[sign, digits].concat(), 16);
            number.ok().map(|number| number as u64)
        }
        (None, ScalarKind::Float) => text.parse().ok().map(|number| scalar.encode(number)),
        (None, _) => text.parse::<i128>().ok().map(|number| number as u64),
    };
    // The longest start that is a number, so that `1.0f` is 1.
    let number = read(word).or_else(|| {
        let ends = word.char_indices().map(|(end, _)| end).take(64);
        ends.filter_map(|end| read(&word[..end])).last()
    });
    Ok(number.ok_or_else(|| not_a_number(word))? & scalar.mask())
}

pub(super) trait Number: Copy + Default {
    fn read(word: &str) -> Result<Self, Stop>;
}

impl Number for f32 {
    fn read(word: &str) -> Result<f32, Stop> {
        Ok(f32::from_bits(bits(Scalar::F32, word)? as u32))
    }
}

macro_rules! unsigned_numbers {
    ($($ty:ty),*) => {$(
        impl Number for $ty {
            fn read(word: &str) -> Result<$ty, Stop> {
                let number = u32::try_from(bits(Scalar::I64, word)?);
                Ok(number.map_err(|_| not_a_number(word))? as $ty)
            }
        }
    )*};
}

unsigned_numbers!(u32, u64, usize);

pub(super) fn number<T: Number>(word: &str) -> Result<T, Stop> {
    T::read(word)
}

/// The first `N` words as numbers. Any after them are ignored.
pub(super) fn numbers<T: Number, const N: usize>(words: &[&str]) -> Result<[T; N], Stop> {
    let mut numbers = [T::default(); N];
    for (slot, word) in numbers.iter_mut().zip(first(words, N)?) {
        *slot = T::read(word)?;
    }
    Ok(numbers)
}

pub(super) fn first<'w>(words: &'w [&'w str], count: usize) -> Result<&'w [&'w str], Stop> {
    let found = words.len();
    let too_few = || Stop::Failed(format!("expected {count} numbers, found {found}"));
    words.get(..count).ok_or_else(too_few)
}

/// A GLSL type such as `uvec2` or `dmat3x4`, or a C one such as `ushort`.
pub(super) fn numeric_type(name: &str) -> Option<Type> {
    let size = |digit: &str| digit.parse().ok().filter(|size| (2..=4).contains(size));
    let prefixed = |prefix| match prefix {
        "" => Some(Scalar::F32),
        "d" => Some(Scalar::F64),
        "i" => Some(Scalar::I32),
        "u" => Some(Scalar::U32),
        _ => Scalar::from_name(prefix),
    };
    if let Some((prefix, width)) = name.split_once("vec") {
        return Some(Type::vector(prefixed(prefix)?, size(width)?));
    }
    if let Some((prefix, shape)) = name.split_once("mat") {
        let (columns, rows) = shape.split_once('x').unwrap_or((shape, shape));
        return Some(Type::matrix(prefixed(prefix)?, size(columns)?, size(rows)?));
    }
    Some(Type::scalar(match name {
        "byte" => Scalar::I8,
        "ubyte" => Scalar::U8,
        "short" => Scalar::I16,
        "ushort" => Scalar::U16,
        "int" => Scalar::I32,
        "uint" => Scalar::U32,
        "int64" | "int64_t" => Scalar::I64,
        "uint64" | "uint64_t" => Scalar::U64,
        "half" => Scalar::F16,
        "float" => Scalar::F32,
        "double" => Scalar::F64,
        _ => return None,
    }))
}
