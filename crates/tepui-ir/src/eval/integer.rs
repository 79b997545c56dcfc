//! The ops on integers, and on booleans, which are unsigned integers of one bit.

use super::{Numbers, Run};
use crate::{Alu, Scalar, ScalarKind, Type};

/// A component-wise op whose first operand is of `scalar`.
pub(super) fn apply(alu: Alu, scalar: Scalar, result: Scalar, run: Run) {
    use Alu::*;
    let width = scalar.bits();
    let shift = |count: u64| count as u32 & (width - 1);
    let value = |bits: u64| scalar.integer(bits);
    let mask = result.mask();
    let wrap = |number: i128| number as u64 & mask;
    match alu {
        Neg => run.map(|x, _, _| x.wrapping_neg() & mask),
        Add => run.map(|x, y, _| x.wrapping_add(y) & mask),
        Sub => run.map(|x, y, _| x.wrapping_sub(y) & mask),
        Mul => run.map(|x, y, _| x.wrapping_mul(y) & mask),
        Div => run.map(|x, y, _| wrap(value(x).checked_div(value(y)).unwrap_or(range(scalar).1))),
        Mod => run.map(|x, y, _| wrap(modulo(value(x), value(y)))),
        MulHigh => run.map(|x, y, _| wrap(value(x).wrapping_mul(value(y)) >> width)),
        Fma => run.map(|x, y, z| x.wrapping_mul(y).wrapping_add(z) & mask),
        Abs => run.map(|x, _, _| wrap(value(x).abs())),
        Sign => run.map(|x, _, _| wrap(value(x).signum())),
        Min => run.map(|x, y, _| wrap(value(x).min(value(y)))),
        Max => run.map(|x, y, _| wrap(value(x).max(value(y)))),
        Clamp => run.map(|x, low, high| wrap(value(x).max(value(low)).min(value(high)))),
        Equal => run.map(|x, y, _| (x == y).into()),
        NotEqual => run.map(|x, y, _| (x != y).into()),
        Less => run.map(|x, y, _| (value(x) < value(y)).into()),
        LessEqual => run.map(|x, y, _| (value(x) <= value(y)).into()),
        Not => run.map(|x, _, _| !x & mask),
        And => run.map(|x, y, _| x & y),
        Or => run.map(|x, y, _| x | y),
        Xor => run.map(|x, y, _| x ^ y),
        ShiftLeft => run.map(|x, count, _| x << shift(count) & mask),
        ShiftRight => run.map(|x, count, _| wrap(value(x) >> shift(count))),
        BitCount => run.map(|x, _, _| u64::from(x.count_ones()) & mask),
        BitReverse => run.map(|x, _, _| x.reverse_bits() >> (64 - width)),
        FindLsb => run.map(|x, _, _| wrap(highest_bit(x & x.wrapping_neg()))),
        // For a negative number, it is the highest bit that is clear.
        FindMsb => run.map(|x, _, _| wrap(highest_bit(value(x).max(!value(x)) as u64))),
        _ => run.out.fill(0),
    }
}

/// The smallest and the largest value of an integer type.
pub(super) fn range(scalar: Scalar) -> (i128, i128) {
    let mask = i128::from(scalar.mask());
    match scalar.kind() {
        ScalarKind::Signed => (!(mask >> 1), mask >> 1),
        _ => (0, mask),
    }
}

/// The remainder that has the divisor's sign.
fn modulo(x: i128, y: i128) -> i128 {
    match x.checked_rem(y) {
        None => x,
        Some(rest) if rest != 0 && (rest < 0) != (y < 0) => rest + y,
        Some(rest) => rest,
    }
}

fn highest_bit(bits: u64) -> i128 {
    bits.checked_ilog2().map_or(-1, i128::from)
}

/// `BitfieldExtract` or `BitfieldInsert`: the number of operands tells which.
pub(super) fn bitfield(ty: Type, operands: &[Numbers]) -> Numbers {
    let [base, inserted @ .., offset, count] = operands else {
        return Numbers::zero(ty);
    };
    let scalar = base.scalar();
    let width = i128::from(scalar.bits());
    let offset = offset.integer().clamp(0, width);
    let count = count.integer().clamp(0, width - offset);
    let field = (1i128 << count) - 1;
    Numbers::from_fn(ty, |index| {
        let bits = i128::from(base.columns[0][index]);
        let result = match inserted.first() {
            Some(inserted) => {
                let new = i128::from(inserted.columns[0][index]) & field;
                bits & !(field << offset) | new << offset
            }
            None => match bits >> offset & field {
                part if ty.is_signed() && part > field >> 1 => part | !field,
                part => part,
            },
        };
        result as u64 & scalar.mask()
    })
}
