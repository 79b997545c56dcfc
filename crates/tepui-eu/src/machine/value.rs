//! What one lane computes with, and its conversions between types.

use half::f16;

use super::{MAX_LANES, Word};
use crate::isa::Type;

/// An integer, extended by its type's sign, or the bits of an `f32`.
#[derive(Clone, Copy, Default)]
pub(super) struct Value {
    pub number: i64,
    /// Which of its low 32 bits are poison.
    pub poison: u32,
}

pub(super) type Values = [Value; MAX_LANES];

impl Value {
    /// A result that is all poison if any bit of `poison` is set.
    #[inline]
    pub fn derived(number: i64, poison: u32) -> Value {
        Value {
            number,
            poison: if poison == 0 { 0 } else { u32::MAX },
        }
    }

    #[inline]
    pub fn from_float(number: f32, poison: u32) -> Value {
        Value::derived(number.to_bits().into(), poison)
    }

    /// As arithmetic sees it.
    #[inline]
    pub fn float(self) -> f32 {
        flushed(f32::from_bits(self.number as u32))
    }

    /// Its low bits, extended as an integer of this type.
    #[inline]
    pub fn wrapped(self, ty: Type) -> Value {
        let spare = 64 - 8 * ty.bytes();
        let extend = |bits: i64| match ty.is_signed_integer() {
            true => bits << spare >> spare,
            false => ((bits as u64) << spare >> spare) as i64,
        };
        Value {
            number: extend(self.number),
            poison: extend(self.poison.into()) as u32,
        }
    }

    pub fn from_word(word: Word) -> Value {
        Value {
            number: word.bits.into(),
            poison: word.poison,
        }
    }
}

/// In the default floating-point mode, a subnormal number counts as zero.
#[inline]
pub(super) fn flushed(number: f32) -> f32 {
    if number.abs() < f32::MIN_POSITIVE {
        0f32.copysign(number)
    } else {
        number
    }
}

pub(super) fn from_half(half: Value) -> Value {
    Value::from_float(
        f16::from_bits(half.number as u16).to_f32(),
        half.poison & 0xFFFF,
    )
}

pub(super) fn to_half(float: Value) -> Value {
    Value::derived(f16::from_f32(float.float()).to_bits().into(), float.poison)
}

/// Converts a result, which is a float or an integer, to a destination's type.
#[inline]
pub(super) fn convert(value: Value, from: Type, to: Type, saturates: bool) -> Value {
    let limits = || {
        let bits = 8 * to.bytes() as u32;
        match to.is_signed_integer() {
            true => (i64::MIN >> (64 - bits), i64::MAX >> (64 - bits)),
            false => (0, (u64::MAX >> (64 - bits).max(1)) as i64),
        }
    };
    let clamped = |number: i64| Value::derived(number.clamp(limits().0, limits().1), value.poison);
    let float = match (from.is_float(), to.is_float()) {
        (true, true) if !saturates => return value,
        (true, true) => value.float(),
        (false, true) if from == Type::Uq => value.number as u64 as f32,
        (false, true) => value.number as f32,
        (true, false) => return clamped(value.float() as i64),
        (false, false) if saturates => return clamped(value.number),
        (false, false) => return value.wrapped(to),
    };
    // Saturation takes a NaN to zero.
    let saturated = if float > 0.0 { float.min(1.0) } else { 0.0 };
    Value::from_float(if saturates { saturated } else { float }, value.poison)
}
