//! What gives an integer or a boolean. Masks keep divisors, shifts and fields in range.

use super::{Operation, real, signed, unsigned, whole};

pub const SIGNED: &[Operation] = &[
    signed("In: In In", "($0 + $1)", |a, b, _| a.wrapping_add(b)),
    signed("In: In I", "($0 + $1)", |a, b, _| a.wrapping_add(b)),
    signed("In: In In", "($0 - $1)", |a, b, _| a.wrapping_sub(b)),
    signed("In: I In", "($0 - $1)", |a, b, _| a.wrapping_sub(b)),
    signed("In: In In", "($0 * $1)", |a, b, _| a.wrapping_mul(b)),
    signed("In: In In", "($0 & $1)", |a, b, _| a & b),
    signed("In: In In", "($0 | $1)", |a, b, _| a | b),
    signed("In: In In", "($0 ^ $1)", |a, b, _| a ^ b),
    signed("In: In", "(-$0)", |a, _, _| a.wrapping_neg()),
    signed("In: In", "(~$0)", |a, _, _| !a),
    signed("In: In In", "($0 << ($1 & 31))", |a, b, _| a << (b & 31)),
    signed("In: In Un", "($0 >> ($1 & 31u))", |a, b, _| a >> (b & 31)),
    signed("In: In In", "($0 / (($1 & 15) + 1))", |a, b, _| {
        a / ((b & 15) + 1)
    }),
    signed(
        "In: In In",
        "(($0 & 65535) % (($1 & 15) + 1))",
        |a, b, _| (a & 65535) % ((b & 15) + 1),
    ),
    signed("In: In In", "min($0, $1)", |a, b, _| a.min(b)),
    signed("In: In I", "max($0, $1)", |a, b, _| a.max(b)),
    signed("In: In", "clamp($0, -2, 5)", |a, _, _| a.clamp(-2, 5)),
    signed("In: In", "abs($0 >> 1)", |a, _, _| (a >> 1).abs()),
    signed("In: In", "sign($0)", |a, _, _| a.signum()),
    signed(
        "In: In I I",
        "bitfieldExtract($0, $1 & 15, $2 & 15)",
        |a, offset, bits| match bits & 15 {
            0 => 0,
            bits => a << (32 - (offset & 15) - bits) >> (32 - bits),
        },
    ),
    signed("In: Un", "bitCount($0)", |a, _, _| a.count_ones() as i32),
    signed("In: In", "findLSB($0)", |a, _, _| match a {
        0 => -1,
        _ => a.trailing_zeros() as i32,
    }),
    signed("In: In", "findMSB($0)", |a, _, _| {
        31 - (a ^ a >> 31).leading_zeros() as i32
    }),
    signed("In: Un", "findMSB($0)", |a, _, _| {
        31 - a.leading_zeros() as i32
    }),
    signed("I: I I", "signed_high($0, $1)", |a, b, _| {
        ((i64::from(a) * i64::from(b)) >> 32) as i32
    }),
    signed("In: Un", "$i($0)", |a, _, _| a),
    signed("In: Bn", "$i($0)", |a, _, _| a),
    real("In: Ln", "$i($0)", |a, _, _| a.trunc()),
    real("In: Ln", "$i($0 * 16.0)", |a, _, _| (a * 16.0).trunc()),
    real("In: Ln", "floatBitsToInt(abs($0) + 1.0)", |a, _, _| {
        (a.abs() as f32 + 1.0).to_bits().into()
    }),
];

pub const UNSIGNED: &[Operation] = &[
    unsigned("Un: Un Un", "($0 + $1)", |a, b, _| a.wrapping_add(b)),
    unsigned("Un: Un In", "($0 + $1)", |a, b, _| a.wrapping_add(b)),
    unsigned("Un: Un Un", "($0 - $1)", |a, b, _| a.wrapping_sub(b)),
    unsigned("Un: Un U", "($0 * $1)", |a, b, _| a.wrapping_mul(b)),
    unsigned("Un: Un Un", "($0 & $1)", |a, b, _| a & b),
    unsigned("Un: Un Un", "($0 | $1)", |a, b, _| a | b),
    unsigned("Un: Un Un", "($0 ^ $1)", |a, b, _| a ^ b),
    unsigned("Un: Un", "(-$0)", |a, _, _| a.wrapping_neg()),
    unsigned("Un: Un", "(~$0)", |a, _, _| !a),
    unsigned("Un: Un I", "($0 << ($1 & 31))", |a, b, _| a << (b & 31)),
    unsigned("Un: Un Un", "($0 >> ($1 & 31u))", |a, b, _| a >> (b & 31)),
    unsigned("Un: Un Un", "($0 / max($1, 1u))", |a, b, _| a / b.max(1)),
    unsigned("Un: Un Un", "($0 % max($1, 1u))", |a, b, _| a % b.max(1)),
    unsigned("Un: Un Un", "min($0, $1)", |a, b, _| a.min(b)),
    unsigned("Un: Un Un", "max($0, $1)", |a, b, _| a.max(b)),
    unsigned("Un: Un", "bitfieldReverse($0)", |a, _, _| a.reverse_bits()),
    unsigned(
        "Un: Un I I",
        "bitfieldExtract($0, $1 & 15, $2 & 15)",
        |a, offset, bits| a >> (offset & 15) & ((1 << (bits & 15)) - 1),
    ),
    unsigned(
        "Un: Un Un I",
        "bitfieldInsert($0, $1, $2 & 15, 9)",
        |a, b, offset| a & !(511 << (offset & 15)) | (b & 511) << (offset & 15),
    ),
    unsigned("U: U U", "unsigned_high($0, $1)", |a, b, _| {
        ((u64::from(a) * u64::from(b)) >> 32) as u32
    }),
    unsigned("U: U U", "carries($0, $1)", |a, b, _| {
        u32::from(a > !b) + 2 * u32::from(a < b)
    }),
    unsigned("Un: In", "$u($0)", |a, _, _| a),
    unsigned("Un: Bn", "$u($0)", |a, _, _| a),
    real("Un: Ln", "$u(abs($0))", |a, _, _| a.abs().trunc()),
];

pub const BOOLEAN: &[Operation] = &[
    real("B: I I", "($0 < $1)", |a, b, _| (a < b).into()),
    real("B: I I", "($0 >= $1)", |a, b, _| (a >= b).into()),
    // Wide numbers are seldom equal, and that is where comparisons differ.
    signed("B: I I", "(!(($0 & 3) < ($1 & 3)))", |a, b, _| {
        (a & 3 >= b & 3).into()
    }),
    signed("B: U U", "(($0 & 3u) <= ($1 & 3u))", |a, b, _| {
        (a & 3 <= b & 3).into()
    }),
    real("B: U U", "($0 > $1)", |a, b, _| (a > b).into()),
    real("B: U U", "($0 <= $1)", |a, b, _| (a <= b).into()),
    real("B: L L", "($0 < $1)", |a, b, _| (a < b).into()),
    real("B: L L", "($0 >= $1)", |a, b, _| (a >= b).into()),
    signed("B: I", "(($0 & 1) == 0)", |a, _, _| !a & 1),
    signed("B: U", "(($0 & 2u) != 0u)", |a, _, _| a >> 1 & 1),
    signed("B: B", "(!$0)", |a, _, _| a ^ 1),
    signed("B: B B", "($0 ^^ $1)", |a, b, _| a ^ b),
    real("B: I", "bool($0)", |a, _, _| (a != 0.0).into()),
    real("B: L", "bool($0)", |a, _, _| (a != 0.0).into()),
    whole("B: Bv", "any($0)", |x, _| vec![x[0].contains(&1.0).into()]),
    whole("B: Bv", "all($0)", |x, _| {
        vec![(!x[0].contains(&0.0)).into()]
    }),
    real("Bv: Iv Iv", "lessThan($0, $1)", |a, b, _| (a < b).into()),
    real("Bv: Uv Uv", "greaterThanEqual($0, $1)", |a, b, _| {
        (a >= b).into()
    }),
    real("Bv: Lv Lv", "lessThanEqual($0, $1)", |a, b, _| {
        (a <= b).into()
    }),
    real("Bv: Tv Tv", "notEqual($0, $1)", |a, b, _| (a != b).into()),
    real("Bv: Bv Bv", "equal($0, $1)", |a, b, _| (a == b).into()),
    signed("Bv: Bv", "not($0)", |a, _, _| a ^ 1),
];
