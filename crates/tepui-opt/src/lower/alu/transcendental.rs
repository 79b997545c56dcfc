//! Formulas for roots, exponentials, and the trigonometric and hyperbolic functions.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, PI};

use tepui_ir::{Alu, Value};

use crate::lower::math::Math;

/// `atan(x) / x` in powers of `x²`, fitted on 0..1. The angle is off by at most 2.4e-6.
const ATAN: [f64; 6] = [
    1.0,
    -0.33296583,
    0.195181545,
    -0.119814812,
    0.0558011567,
    -0.0128062416,
];
/// `acos(x) / sqrt(1 - x)` in powers of `x`, fitted on 0..1. The angle is off by at most 5.6e-6.
const ACOS: [f64; 5] = [
    FRAC_PI_2,
    -0.21436653,
    0.0860211734,
    -0.0382239948,
    0.0100440674,
];
/// Past this, `tanh` rounds to 1, and its exponential would soon overflow.
const TANH_SATURATION: f64 = 10.0;

pub fn expand(m: &Math, alu: Alu, operands: &[Value]) -> Option<Value> {
    let reciprocal = |x| m.div(m.like(x, 1.0), x);
    Some(match (alu, operands) {
        (Alu::Sqrt, &[x]) => reciprocal(m.inverse_sqrt(x)),
        (Alu::InverseSqrt, &[x]) => reciprocal(m.sqrt(x)),
        (Alu::Pow, &[x, y]) => m.exp2(m.mul(m.log2(x), y)),
        (Alu::Exp, &[x]) => m.exp2(m.times(x, LOG2_E)),
        (Alu::Log, &[x]) => m.times(m.log2(x), LN_2),
        (Alu::Radians, &[x]) => m.times(x, PI / 180.0),
        (Alu::Degrees, &[x]) => m.times(x, 180.0 / PI),
        (Alu::Tan, &[x]) => m.div(m.sin(x), m.cos(x)),
        (Alu::Asin, &[x]) => m.mul(from(m, FRAC_PI_2, acos_of_magnitude(m, x)), m.sign(x)),
        (Alu::Acos, &[x]) => mirrored_if_negative(m, acos_of_magnitude(m, x), x),
        (Alu::Atan, &[x]) => m.mul(first_quadrant(m, m.abs(x), m.like(x, 1.0)), m.sign(x)),
        (Alu::Atan2, &[y, x]) => {
            let angle = mirrored_if_negative(m, first_quadrant(m, m.abs(y), m.abs(x)), x);
            m.select(m.less(y, m.like(y, 0.0)), m.neg(angle), angle)
        }
        (Alu::Sinh, &[x]) => m.times(m.sub(m.exp(x), m.exp(m.neg(x))), 0.5),
        (Alu::Cosh, &[x]) => m.times(m.add(m.exp(x), m.exp(m.neg(x))), 0.5),
        (Alu::Tanh, &[x]) => {
            let e = m.exp(m.times(m.min(x, m.like(x, TANH_SATURATION)), 2.0));
            m.div(m.plus(e, -1.0), m.plus(e, 1.0))
        }
        (Alu::Asinh, &[x]) => {
            let root = m.sqrt(m.plus(m.mul(x, x), 1.0));
            m.mul(m.log(m.add(m.abs(x), root)), m.sign(x))
        }
        (Alu::Acosh, &[x]) => m.log(m.add(x, m.sqrt(m.plus(m.mul(x, x), -1.0)))),
        (Alu::Atanh, &[x]) => m.times(m.log(m.div(m.plus(x, 1.0), from(m, 1.0, x))), 0.5),
        _ => return None,
    })
}

/// `number - x`
fn from(m: &Math, number: f64, x: Value) -> Value {
    m.sub(m.like(x, number), x)
}

/// By Horner's rule. The constant term comes first.
fn polynomial<const N: usize>(m: &Math, x: Value, terms: [f64; N]) -> Value {
    let lower = terms[..N - 1].iter().rev();
    lower.fold(m.like(x, terms[N - 1]), |sum, &term| {
        m.plus(m.mul(sum, x), term)
    })
}

fn acos_of_magnitude(m: &Math, x: Value) -> Value {
    let magnitude = m.abs(x);
    m.mul(
        m.sqrt(from(m, 1.0, magnitude)),
        polynomial(m, magnitude, ACOS),
    )
}

fn mirrored_if_negative(m: &Math, angle: Value, x: Value) -> Value {
    m.select(m.less(x, m.like(x, 0.0)), from(m, PI, angle), angle)
}

/// The angle of a point whose coordinates are not negative.
fn first_quadrant(m: &Math, y: Value, x: Value) -> Value {
    // Equal coordinates may both be zero or infinite, which would give NaN.
    let quotient = m.div(m.min(y, x), m.max(y, x));
    let ratio = m.select(m.compare(Alu::Equal, y, x), m.sign(x), quotient);
    let angle = m.mul(ratio, polynomial(m, m.mul(ratio, ratio), ATAN));
    m.select(m.less(x, y), from(m, FRAC_PI_2, angle), angle)
}
