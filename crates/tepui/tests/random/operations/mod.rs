//! Operators and built-in functions: how each is written, and what it gives.
//!
//! A signature such as `Lv: Twv Tw` has the result and then the operands. The letter is a [`Class`].
//! After it come the columns, if any, and the rows: a digit, `n` for 1 to 4, or `v`, `w` and `k` for
//! 2 to 4. In a pattern `$0` is an operand, and `$i`, `$u`, `$f` are types of the result's width.

mod floats;
mod integers;
mod library;

pub use self::library::HELPERS;
use crate::program::{Scalar, Value};

/// A scalar type, and for floats what keeps their arithmetic exact in any order.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    /// `B`, `I` and `U`.
    Plain(Scalar),
    /// `T`: a few quarters, as variables mostly hold.
    Tame,
    /// `L`: a sum of products of tame floats.
    Loose,
    /// `V`: a sum of interpolated varyings, and so not exact until it is rounded.
    Varying,
    /// `S`: a sum of multiples of those.
    Scaled,
    /// `C`: a tame float, which mostly depends on uniforms alone.
    Coefficient,
}

impl Class {
    pub fn of(scalar: Scalar) -> Class {
        match scalar {
            Scalar::Float => Class::Tame,
            _ => Class::Plain(scalar),
        }
    }

    pub fn from_letter(letter: u8) -> Class {
        match letter {
            b'B' => Class::Plain(Scalar::Bool),
            b'I' => Class::Plain(Scalar::Int),
            b'U' => Class::Plain(Scalar::Uint),
            b'T' => Class::Tame,
            b'L' => Class::Loose,
            b'V' => Class::Varying,
            b'S' => Class::Scaled,
            b'C' => Class::Coefficient,
            _ => panic!("{} is no class", letter as char),
        }
    }

    pub fn scalar(self) -> Scalar {
        match self {
            Class::Plain(scalar) => scalar,
            _ => Scalar::Float,
        }
    }
}

/// All but the last go a component at a time. NaN stands for a result that is not defined.
#[derive(Clone, Copy)]
pub enum Meaning {
    Signed(fn(i32, i32, i32) -> i32),
    Unsigned(fn(u32, u32, u32) -> u32),
    Real(fn(f64, f64, f64) -> f64),
    /// It is also given the rows of the result.
    Whole(fn(&[Value], usize) -> Value),
}

pub struct Operation {
    pub signature: &'static str,
    pub pattern: &'static str,
    pub meaning: Meaning,
}

impl Operation {
    /// The operator of `($0 + $1)` and its like.
    pub fn infix(&self) -> Option<&'static str> {
        let symbol = self.pattern.strip_prefix("($0 ")?.strip_suffix(" $1)")?;
        (symbol.len() == 1).then_some(symbol)
    }
}

/// Those that may be given any operands of their signature.
pub fn all() -> impl Iterator<Item = &'static Operation> {
    let tables = [
        integers::SIGNED,
        integers::UNSIGNED,
        integers::BOOLEAN,
        floats::TAME,
        floats::LOOSE,
        floats::INTERPOLATED,
        library::PACKING,
        library::LOOKUPS,
    ];
    tables.into_iter().flatten()
}

pub static FOLD: Operation = unsigned("U: U U", "($0 * 31u + $1)", |hash, new, _| {
    hash.wrapping_mul(31).wrapping_add(new)
});
pub static TO_UINT: Operation = unsigned("Un: In", "$u($0)", |a, _, _| a);
pub static FLOAT_TO_UINT: Operation = real("Un: Ln", "$u($i($0 * 256.0))", |a, _, _| a * 256.0);
pub static MASK: Operation = signed("I: I I", "($0 & $1)", |a, b, _| a & b);
pub static LIMIT: Operation = signed("I: I I", "clamp($0, 0, $1)", |a, b, _| a.max(0).min(b));
pub static WRAP: Operation = real("U: U U", "($0 % $1)", |a, b, _| a % b);
pub static EQUAL: Operation = whole("B: ? ?", "($0 == $1)", |x, _| vec![f64::from(x[0] == x[1])]);
pub static UNEQUAL: Operation = whole("B: ? ?", "($0 != $1)", |x, _| vec![f64::from(x[0] != x[1])]);
/// Takes away the error of interpolation.
pub static ROUND: Operation = real("In: Sn", "$i(floor($0 * 256.0 + 0.5))", |a, _, _| {
    match (a * 256.0).fract() == 0.0 && a.abs() < 512.0 {
        true => a * 256.0,
        false => f64::NAN,
    }
});

const fn signed(
    signature: &'static str,
    pattern: &'static str,
    meaning: fn(i32, i32, i32) -> i32,
) -> Operation {
    Operation {
        signature,
        pattern,
        meaning: Meaning::Signed(meaning),
    }
}

const fn unsigned(
    signature: &'static str,
    pattern: &'static str,
    meaning: fn(u32, u32, u32) -> u32,
) -> Operation {
    Operation {
        signature,
        pattern,
        meaning: Meaning::Unsigned(meaning),
    }
}

const fn real(
    signature: &'static str,
    pattern: &'static str,
    meaning: fn(f64, f64, f64) -> f64,
) -> Operation {
    Operation {
        signature,
        pattern,
        meaning: Meaning::Real(meaning),
    }
}

const fn whole(
    signature: &'static str,
    pattern: &'static str,
    meaning: fn(&[Value], usize) -> Value,
) -> Operation {
    Operation {
        signature,
        pattern,
        meaning: Meaning::Whole(meaning),
    }
}
