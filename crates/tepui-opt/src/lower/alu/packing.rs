//! The `pack` and `unpack` functions, by shifts and masks.

use tepui_ir::{Alu, Scalar, Type, Value};

use crate::lower::math::Math;

/// The bits of the smallest normal half float, as a float.
const SMALLEST_NORMAL: f64 = 0x3880_0000 as f64;
/// What a float's exponent exceeds a half's by, in a float's place.
const REBIAS: f64 = 0x3800_0000 as f64;
/// A denormal half is a multiple of the reciprocal of this.
const DENORMAL_STEPS: f64 = (1 << 24) as f64;
const FLOAT_INFINITY: f64 = 0x7F80_0000 as f64;
const HALF_INFINITY: f64 = 0x7C00 as f64;
const HALF_NAN: f64 = 0x7E00 as f64;
const HALF_SIGN: f64 = 0x8000 as f64;
/// How many more bits of fraction a float has.
const EXTRA_BITS: f64 = 13.0;

pub fn expand(m: &Math, alu: Alu, ty: Type, x: Value) -> Option<Value> {
    use Alu::*;
    let steps = |width: usize, sign_bits: usize| f64::from((1u32 << (32 / width - sign_bits)) - 1);
    let (packed_width, width) = (m.ty(x).width(), ty.width());
    Some(match alu {
        PackUnorm4x8 | PackUnorm2x16 => {
            let whole = m.round_even(m.times(m.clamp(x, 0.0, 1.0), steps(packed_width, 0)));
            join(m, m.convert(whole, Scalar::U32))
        }
        PackSnorm4x8 | PackSnorm2x16 => {
            let whole = m.round_even(m.times(m.clamp(x, -1.0, 1.0), steps(packed_width, 1)));
            let bits = m.convert(m.convert(whole, Scalar::I32), Scalar::U32);
            join(m, m.and(bits, m.like(bits, steps(packed_width, 0))))
        }
        PackHalf2x16 => join(m, to_half(m, x)),
        UnpackUnorm4x8 | UnpackUnorm2x16 => {
            let whole = m.convert(split(m, x, width), Scalar::F32);
            m.div(whole, m.like(whole, steps(width, 0)))
        }
        UnpackSnorm4x8 | UnpackSnorm2x16 => {
            let whole = m.convert(split(m, m.convert(x, Scalar::I32), width), Scalar::F32);
            m.max(
                m.div(whole, m.like(whole, steps(width, 1))),
                m.like(whole, -1.0),
            )
        }
        UnpackHalf2x16 => from_half(m, split(m, x, width)),
        _ => return None,
    })
}

/// Puts fields side by side, the first lowest.
fn join(m: &Math, fields: Value) -> Value {
    let ty = m.ty(fields);
    let shifts = m.constant(ty, |i| i * 32 / ty.width() as u64);
    m.reduce(&m.components(m.shift_left(fields, shifts)), Math::or)
}

/// The fields of a word. Those of a signed word have their signs extended.
fn split(m: &Math, word: Value, count: usize) -> Value {
    let (words, size) = (m.splat(word, count), 32 / count as u64);
    let to_top = m.constant(m.ty(words), |i| 32u64.saturating_sub((i + 1) * size));
    m.shift_right(
        m.shift_left(words, to_top),
        m.like(words, (32 - size) as f64),
    )
}

/// Rounds to the nearest half float, and from a tie to the even one.
fn to_half(m: &Math, x: Value) -> Value {
    let bits = m.bitcast(x, Scalar::U32);
    let word = |number| m.like(bits, number);
    let magnitude = m.and(bits, word(i32::MAX.into()));
    let is_odd = m.and(m.shift_right(magnitude, word(EXTRA_BITS)), word(1.0));
    let rounded = m.add(m.sub(magnitude, word(REBIAS - 4095.0)), is_odd);
    let normal = m.min(
        m.shift_right(rounded, word(EXTRA_BITS)),
        word(HALF_INFINITY),
    );
    let denormal = m.convert(m.round_even(m.times(m.abs(x), DENORMAL_STEPS)), Scalar::U32);
    let number = m.select(m.less(magnitude, word(SMALLEST_NORMAL)), denormal, normal);
    let unsigned = m.select(
        m.less(word(FLOAT_INFINITY), magnitude),
        word(HALF_NAN),
        number,
    );
    m.or(
        unsigned,
        m.and(m.shift_right(bits, word(16.0)), word(HALF_SIGN)),
    )
}

fn from_half(m: &Math, halves: Value) -> Value {
    let word = |number| m.like(halves, number);
    let magnitude = m.and(halves, word(HALF_SIGN - 1.0));
    let is_finite = m.less(magnitude, word(HALF_INFINITY));
    let rebias = m.select(is_finite, word(REBIAS), word(2.0 * REBIAS));
    let normal = m.add(m.shift_left(magnitude, word(EXTRA_BITS)), rebias);
    let denormal = m.times(m.convert(magnitude, Scalar::F32), 1.0 / DENORMAL_STEPS);
    let is_denormal = m.less(magnitude, word(1024.0));
    let unsigned = m.select(is_denormal, m.bitcast(denormal, Scalar::U32), normal);
    let sign = m.shift_left(m.and(halves, word(HALF_SIGN)), word(16.0));
    m.bitcast(m.or(unsigned, sign), Scalar::F32)
}
