//! Scalar types: a kind and a width.

use crate::id::named_enum;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarKind {
    Bool,
    Signed,
    Unsigned,
    Float,
}

named_enum! {
    Scalar {
        Bool = "bool",
        I8 = "i8",
        U8 = "u8",
        I16 = "i16",
        U16 = "u16",
        I32 = "i32",
        U32 = "u32",
        I64 = "i64",
        U64 = "u64",
        F16 = "f16",
        F32 = "f32",
        F64 = "f64",
    }
}

impl Scalar {
    pub const fn kind(self) -> ScalarKind {
        use Scalar::*;
        match self {
            Bool => ScalarKind::Bool,
            I8 | I16 | I32 | I64 => ScalarKind::Signed,
            U8 | U16 | U32 | U64 => ScalarKind::Unsigned,
            F16 | F32 | F64 => ScalarKind::Float,
        }
    }

    /// The width in bits. A boolean has one.
    pub const fn bits(self) -> u32 {
        use Scalar::*;
        match self {
            Bool => 1,
            I8 | U8 => 8,
            I16 | U16 | F16 => 16,
            I32 | U32 | F32 => 32,
            I64 | U64 | F64 => 64,
        }
    }

    /// The type of this width that is of `kind`, if there is one.
    pub fn with_kind(self, kind: ScalarKind) -> Option<Scalar> {
        Scalar::of(kind, self.bits())
    }

    pub fn of(kind: ScalarKind, bits: u32) -> Option<Scalar> {
        let mut all = Scalar::ALL.iter().copied();
        all.find(|scalar| scalar.kind() == kind && scalar.bits() == bits)
    }

    /// The 32-bit type of the same kind. A boolean stays as it is.
    pub fn as_word(self) -> Scalar {
        Scalar::of(self.kind(), 32).unwrap_or(self)
    }

    /// The size in a buffer, where a boolean is a 32-bit integer.
    pub const fn bytes(self) -> u32 {
        match self {
            Scalar::Bool => 4,
            _ => self.bits() / 8,
        }
    }

    /// The bits of a `u64` that a value of this type uses. The others are always zero.
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// The bits of the nearest value to `number`. Integers truncate and wrap.
    pub fn encode(self, number: f64) -> u64 {
        match self {
            Scalar::Bool => u64::from(number != 0.0),
            Scalar::F16 => half::f16::from_f64_const(number).to_bits().into(),
            Scalar::F32 => (number as f32).to_bits().into(),
            Scalar::F64 => number.to_bits(),
            _ => number as i128 as u64 & self.mask(),
        }
    }

    /// The number that `bits` stand for. Only 64-bit integers can round.
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Scalar::F16 => half::f16::from_bits(bits as u16).to_f64(),
            Scalar::F32 => f32::from_bits(bits as u32).into(),
            Scalar::F64 => f64::from_bits(bits),
            Scalar::U64 => bits as f64,
            _ => self.integer(bits) as i64 as f64,
        }
    }

    /// The integer that `bits` stand for, with its sign if this type has one.
    pub const fn integer(self, bits: u64) -> i128 {
        let unused = 64 - self.bits();
        match self.kind() {
            ScalarKind::Signed => (((bits << unused) as i64) >> unused) as i128,
            _ => bits as i128,
        }
    }
}
