//! Formulas for the geometric functions.

use tepui_ir::{Alu, Value};

use crate::lower::math::Math;

pub fn expand(m: &Math, alu: Alu, operands: &[Value]) -> Option<Value> {
    Some(match (alu, operands) {
        (Alu::Dot, &[x, y]) => m.reduce(&m.components(m.mul(x, y)), Math::add),
        (Alu::Length, &[x]) => length(m, x),
        (Alu::Distance, &[x, y]) => length(m, m.sub(x, y)),
        (Alu::Normalize, &[x]) if m.ty(x).is_scalar() => m.sign(x),
        (Alu::Normalize, &[x]) => m.scale(x, m.inverse_sqrt(m.dot(x, x))),
        (Alu::Cross, &[x, y]) => {
            let product = |x, y| m.mul(m.swizzle(x, [1, 2, 0]), m.swizzle(y, [2, 0, 1]));
            m.sub(product(x, y), product(y, x))
        }
        (Alu::Reflect, &[incident, normal]) => {
            let twice_along = m.times(m.dot(normal, incident), 2.0);
            m.sub(incident, m.scale(normal, twice_along))
        }
        (Alu::Refract, &[incident, normal, ratio]) => {
            let ratio = m.convert(ratio, m.ty(incident).component()?);
            refract(m, incident, normal, ratio)
        }
        (Alu::FaceForward, &[normal, incident, reference]) => {
            let along = m.dot(reference, incident);
            m.select(m.less(along, m.like(along, 0.0)), normal, m.neg(normal))
        }
        _ => return None,
    })
}

fn length(m: &Math, x: Value) -> Value {
    match m.ty(x).is_scalar() {
        true => m.abs(x),
        false => m.sqrt(m.dot(x, x)),
    }
}

fn refract(m: &Math, incident: Value, normal: Value, ratio: Value) -> Value {
    let (cosine, one) = (m.dot(normal, incident), m.like(ratio, 1.0));
    let sine_squared = m.sub(one, m.mul(cosine, cosine));
    let k = m.sub(one, m.mul(m.mul(ratio, ratio), sine_squared));
    let bend = m.add(m.mul(ratio, cosine), m.sqrt(k));
    let refracted = m.sub(m.scale(incident, ratio), m.scale(normal, bend));
    m.select(m.less(k, m.like(k, 0.0)), m.like(incident, 0.0), refracted)
}
