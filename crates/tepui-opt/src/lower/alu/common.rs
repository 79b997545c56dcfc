//! Formulas for GLSL's common functions, and for indexing a vector by a variable.

use tepui_ir::{Alu, Type, Value};

use crate::lower::math::Math;

pub fn expand(m: &Math, alu: Alu, ty: Type, operands: &[Value]) -> Option<Value> {
    Some(match (alu, operands) {
        (Alu::Mod, &[x, y]) if ty.is_float() => m.sub(x, m.mul(y, m.floor(m.div(x, y)))),
        (Alu::Fma, &[x, y, z]) => m.add(m.mul(x, y), z),
        (Alu::Sign, &[x]) => sign(m, x),
        (Alu::Clamp, &[x, low, high]) => m.min(m.max(x, low), high),
        (Alu::Mix, &[x, y, weight]) => {
            let rest = m.sub(m.like(x, 1.0), weight);
            m.add(m.mul(x, rest), m.mul(y, weight))
        }
        (Alu::Step, &[edge, x]) => m.select(m.less(x, edge), m.like(x, 0.0), m.like(x, 1.0)),
        (Alu::SmoothStep, &[low, high, x]) => {
            let t = m.clamp(m.div(m.sub(x, low), m.sub(high, low)), 0.0, 1.0);
            m.mul(m.mul(t, t), m.plus(m.times(t, -2.0), 3.0))
        }
        (Alu::Ceil, &[x]) => m.neg(m.floor(m.neg(x))),
        (Alu::Round, &[x]) => m.round_even(x),
        (Alu::Fract, &[x]) => m.sub(x, m.floor(x)),
        (Alu::ModfFraction, &[x]) => m.sub(x, m.trunc(x)),
        (Alu::IsNan, &[x]) => m.exactly(|| m.compare(Alu::NotEqual, x, x)),
        (Alu::IsInf, &[x]) => m.compare(Alu::Equal, m.abs(x), m.like(x, f64::INFINITY)),
        (Alu::All, &[x]) => m.reduce(&m.components(x), Math::and),
        (Alu::Any, &[x]) => m.reduce(&m.components(x), Math::or),
        (Alu::ExtractDynamic, &[vector, index]) => {
            let hits = is_position(m, vector, index);
            let last = m.ty(vector).width() - 1;
            (0..last).fold(m.component(vector, last), |others, i| {
                m.select(m.component(hits, i), m.component(vector, i), others)
            })
        }
        (Alu::InsertDynamic, &[vector, new, index]) => {
            m.select(is_position(m, vector, index), m.spread(new, vector), vector)
        }
        _ => return None,
    })
}

fn sign(m: &Math, x: Value) -> Value {
    let zero = m.like(x, 0.0);
    let unless_positive = m.select(m.less(x, zero), m.like(x, -1.0), zero);
    m.select(m.less(zero, x), m.like(x, 1.0), unless_positive)
}

/// For each component of a vector, whether `index` names it.
fn is_position(m: &Math, vector: Value, index: Value) -> Value {
    let indices = m.spread(index, vector);
    m.compare(Alu::Equal, indices, m.constant(m.ty(indices), |i| i))
}
