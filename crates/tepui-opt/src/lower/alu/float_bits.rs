//! `frexp` and `ldexp`, by work on the exponent's bits. As GLSL allows, denormals count as zero.

use tepui_ir::{Alu, Operands, Scalar, Type, Value};

use crate::lower::math::Math;

/// Where the exponent lies in a float's most significant 32 bits.
#[derive(Clone, Copy)]
struct Exponent {
    shift: u32,
    bias: u32,
}

pub fn expand(m: &Math, alu: Alu, ty: Type, operands: &[Value]) -> Option<Value> {
    let x = operands[0];
    let (shift, bias) = match m.ty(x).component()? {
        Scalar::F32 => (23, 127),
        Scalar::F64 => (20, 1023),
        _ => return None,
    };
    let field = Exponent { shift, bias };
    Some(match alu {
        Alu::FrexpSignificand => significand(m, x, field),
        Alu::FrexpExponent => m.convert(exponent(m, x, field), ty.component()?),
        Alu::Ldexp => ldexp(m, x, m.convert(operands[1], Scalar::I32), field),
        _ => return None,
    })
}

impl Exponent {
    fn mask(self) -> u32 {
        (2 * self.bias + 1) << self.shift
    }
}

fn significand(m: &Math, x: Value, field: Exponent) -> Value {
    let high = high_word(m, x);
    let word = |bits: u32| m.like(high, bits.into());
    let of_a_half = word((field.bias - 1) << field.shift);
    let scaled = m.or(m.and(high, word(!field.mask())), of_a_half);
    let is_zero = m.compare(Alu::Equal, m.and(high, word(field.mask())), word(0));
    with_high_word(m, x, m.select(is_zero, high, scaled))
}

fn exponent(m: &Math, x: Value, field: Exponent) -> Value {
    let high = high_word(m, x);
    let bits = m.and(high, m.like(high, field.mask().into()));
    let biased = m.convert(
        m.shift_right(bits, m.like(high, field.shift.into())),
        Scalar::I32,
    );
    let zero = m.like(biased, 0.0);
    let unbiased = m.plus(biased, 1.0 - f64::from(field.bias));
    m.select(m.compare(Alu::Equal, biased, zero), zero, unbiased)
}

/// Multiplies by two powers of two, since one cannot span the whole range.
fn ldexp(m: &Math, x: Value, exponent: Value, field: Exponent) -> Value {
    let bias = f64::from(field.bias);
    let whole = m.clamp(exponent, 2.0 - 2.0 * bias, 2.0 * bias);
    let half = m.shift_right(whole, m.like(whole, 1.0));
    let [first, second] = [half, m.sub(whole, half)].map(|part| {
        let high = m.shift_left(m.plus(part, bias), m.like(part, field.shift.into()));
        with_high_word(m, m.like(x, 0.0), m.convert(high, Scalar::U32))
    });
    m.exactly(|| m.mul(m.mul(x, first), second))
}

fn words(m: &Math, double: Value) -> Value {
    m.alu(Alu::Repack, Type::vector(Scalar::U32, 2), &[double])
}

fn high_word(m: &Math, x: Value) -> Value {
    if m.ty(x).component() == Some(Scalar::F32) {
        return m.bitcast(x, Scalar::U32);
    }
    let high = |double| m.component(words(m, double), 1);
    m.vector(&m.components(x).into_iter().map(high).collect::<Operands>())
}

fn with_high_word(m: &Math, x: Value, high: Value) -> Value {
    if m.ty(x).component() == Some(Scalar::F32) {
        return m.bitcast(high, Scalar::F32);
    }
    let join = |(double, high)| {
        let low = m.component(words(m, double), 0);
        m.alu(Alu::Repack, Type::F64, &[m.vector(&[low, high])])
    };
    let pairs = m.components(x).into_iter().zip(m.components(high));
    m.vector(&pairs.map(join).collect::<Operands>())
}
