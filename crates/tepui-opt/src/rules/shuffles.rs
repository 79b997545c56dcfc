//! Rules that move components about.
//!
//! A shuffle's one form names where each component was computed: no source is a shuffle or a
//! vector's component, each is listed once in the order of first use, and a constant is a scalar.

use smallvec::SmallVec;
use tepui_ir::{Alu, Lane, Lanes, Op, Type, Value};

use crate::rebuild::Folder;

/// A scalar or vector, and one of its components.
pub type Component = (Value, usize);

#[inline(always)]
pub fn shuffle(b: &mut Folder, ty: Type, lanes: Lanes, sources: &[Value]) -> Option<Value> {
    // Most are swizzles of a value that was computed whole, and so have the one form already.
    if let &[source] = sources
        && let Some(inst) = b.body().definition(source)
        && !matches!(inst.op, Op::Shuffle(_) | Op::Extract(_))
    {
        return (lanes.is_prefix() && inst.ty == ty).then_some(source);
    }
    Some(retrace(b, ty, lanes, sources))
}

fn retrace(b: &mut Folder, ty: Type, lanes: Lanes, sources: &[Value]) -> Value {
    let mut components = [(sources[0], 0); 4];
    for (slot, lane) in components.iter_mut().zip(lanes.iter()) {
        *slot = trace(b, (sources[lane.source], lane.component));
    }
    gather(b, ty, &components[..lanes.count()])
}

/// Where a component was computed. Its source is in the one form already, so one step is enough.
#[inline(always)]
pub fn trace(b: &mut Folder, (value, component): Component) -> Component {
    if let Some(constant) = value.as_const() {
        let part = b.raw.module.constant_part(constant, component as u32);
        return part.map_or((value, component), |part| (part.into(), 0));
    }
    match b.body().view(value) {
        Some((Op::Shuffle(lanes), sources)) => {
            let lane = lanes.get(component);
            (sources[lane.source], lane.component)
        }
        Some((Op::Extract(index), &[whole])) if b.ty(whole).is_vector() => (whole, index as usize),
        _ => (value, component),
    }
}

/// The vector of these components.
pub fn gather(b: &mut Folder, ty: Type, components: &[Component]) -> Value {
    let (mut sources, mut count) = ([components[0].0; 4], 0);
    let mut lanes = Lanes::default();
    for &(value, component) in components {
        let known = sources[..count].iter().position(|&source| source == value);
        let source = known.unwrap_or(count);
        sources[source] = value;
        count = count.max(source + 1);
        lanes.push(Lane { source, component });
    }
    if lanes.is_prefix() && b.ty(sources[0]) == ty {
        return sources[0];
    }
    let (op, sources) = (Op::Shuffle(lanes), &sources[..count]);
    match b.raw.module.fold(op, ty, sources) {
        Some(constant) => constant.into(),
        None => b.number(op, ty, sources),
    }
}

/// The component that a vector repeats.
#[inline]
fn repeated_component(b: &Folder, vector: Value) -> Option<Component> {
    if let Some(constant) = vector.as_const() {
        return b
            .module()
            .constants
            .as_splat_bits(constant)
            .map(|_| (vector, 0));
    }
    match b.body().view(vector)? {
        (Op::Shuffle(lanes), sources) if lanes.is_splat() => {
            Some((sources[lanes.get(0).source], lanes.get(0).component))
        }
        _ => None,
    }
}

/// The scalar that a vector repeats.
pub fn as_splat(b: &mut Folder, vector: Value) -> Option<Value> {
    let (source, component) = repeated_component(b, vector)?;
    Some(b.extract(source, component as u32))
}

/// Where every operand of a vector op repeats one scalar, computes one scalar and repeats that.
pub fn compute_splat_once(b: &mut Folder, alu: Alu, ty: Type, operands: &[Value]) -> Option<Value> {
    let are_splats = alu.is_component_wise()
        && operands
            .iter()
            .all(|&operand| repeated_component(b, operand).is_some());
    if !are_splats {
        return None;
    }
    let scalars = operands.iter().map(|&operand| as_splat(b, operand));
    let scalars: SmallVec<[Value; 4]> = scalars.collect::<Option<_>>()?;
    let scalar = b.alu(alu, ty.with_width(1), &scalars);
    Some(b.splat(scalar, ty.width()))
}

/// A dynamic index that has turned out to be constant.
pub fn constant_index(b: &mut Folder, alu: Alu, ty: Type, operands: &[Value]) -> Option<Value> {
    let (vector, index) = (operands[0], *operands.last()?);
    let index = usize::try_from(b.module().as_integer(index)?).ok()?;
    if index >= b.ty(vector).width() {
        return None;
    }
    if alu == Alu::ExtractDynamic {
        return Some(b.extract(vector, index as u32));
    }
    let lane = |component| match component == index {
        true => Lane {
            source: 1,
            component: 0,
        },
        false => Lane {
            source: 0,
            component,
        },
    };
    Some(b.shuffle(&operands[..2], (0..ty.width()).map(lane).collect()))
}
