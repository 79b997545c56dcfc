//! What instruction selection asks of a stage that [`for_registers`](super::for_registers) has lowered.

use tepui_ir::{Body, Const, ConstData, Control, Global, Module, Op, Scalar, Type, Types, Value};
use tepui_source::Span;

/// Where an error about the whole stage points.
pub fn main_span(module: &Module) -> Span {
    module
        .entry
        .map_or(Span::NONE, |main| module.function(main).span)
}

/// The body of `main`, if registers of 32-bit words can hold all its values. Otherwise the first
/// thing that they cannot, named as the subject of "is not supported".
pub fn selectable_body(module: &Module, has_doubles: bool) -> Result<&Body, (Span, &'static str)> {
    let body = module
        .entry
        .and_then(|main| module.function(main).body.as_ref());
    let body = body.ok_or((Span::NONE, "a shader without `main`"))?;
    let of_type = |ty: Type| match ty.component()? {
        Scalar::F32 | Scalar::I32 | Scalar::U32 | Scalar::Bool => None,
        Scalar::F64 => (!has_doubles).then_some("`double`"),
        _ => Some("a number of 8 or 16 bits, or an integer of 64,"),
    };
    let of_operand = |&operand: &Value| match operand.as_const() {
        Some(constant) if module.constants.is_specialised(constant) => {
            Some("a specialisation constant")
        }
        _ => of_type(module.type_of(body, operand)),
    };
    let mut refusal = None;
    body.walk(Body::ROOT, &mut |_, inst| {
        let in_operands = body.operands(inst).iter().find_map(of_operand);
        if let Some(what) = in_operands.or_else(|| of_type(inst.ty)) {
            refusal.get_or_insert((Span::new(inst.origin.location, inst.origin.location), what));
        }
    });
    refusal.map_or(Ok(body), Err)
}

/// If all that a branch does is discard, the value of its condition for which it does.
pub fn discarding_condition(body: &Body, branch: Control) -> Option<bool> {
    let only_op = |position| match body.insts(body.region(branch, position)) {
        &[only] if body.results(branch).is_empty() => Some(body.inst(only).op),
        _ => None,
    };
    match (only_op(0)?, only_op(1)?) {
        (Op::Discard, Op::Yield) => Some(true),
        (Op::Yield, Op::Discard) => Some(false),
        _ => None,
    }
}

/// The indices of a path into an input or output. Lowering leaves none that is variable, which
/// would count as 0.
pub fn constant_path(module: &Module, indices: &[Value]) -> Vec<u32> {
    let known = |&index: &Value| module.as_integer(index).unwrap_or(0) as u32;
    indices.iter().map(known).collect()
}

pub fn workgroup_size(module: &Module) -> [u32; 3] {
    let length = |axis| module.constants.as_integer(axis).unwrap_or(1) as u32;
    module
        .modes
        .workgroup_size
        .map_or([1; 3], |axes| axes.map(length))
}

/// How many things an array of any dimensions holds. Any other type is one.
pub fn element_count(types: &Types, ty: Type) -> u64 {
    let arrays = std::iter::successors(types.as_array(ty), |array| types.as_array(array.0));
    arrays.fold(1, |count, array| {
        count.saturating_mul(array.1.for_layout().into())
    })
}

/// The bytes of a uniform or storage block, or of one in an array of them.
pub fn block_size(module: &Module, global: &Global) -> u64 {
    let (layout, types) = (global.pointer_type().layout(), &module.types);
    layout.extent(types, types.innermost(global.ty)).size
}

/// The elements or members of a value, if it is a constant that has some.
pub fn constant_parts(module: &Module, value: Value) -> Option<&[Const]> {
    match module.constants.data(value.as_const()?) {
        ConstData::Composite(parts) => Some(parts),
        _ => None,
    }
}

/// A constant as registers hold it: true is all ones, and a double is two words. Each vector
/// starts at a multiple of `alignment` words.
pub fn constant_words(module: &Module, value: Const, alignment: usize) -> Vec<u32> {
    let mut words = Vec::new();
    for_each_vector(module, value, &mut |scalar, components| {
        for &bits in components {
            match scalar {
                Scalar::F64 => words.extend([bits as u32, (bits >> 32) as u32]),
                Scalar::Bool => words.push((bits as u32).wrapping_neg()),
                _ => words.push(bits as u32),
            }
        }
        words.resize(words.len().next_multiple_of(alignment), 0);
    });
    words
}

/// Visits the bits of each scalar, vector and column in a constant. What is undefined is zero.
pub fn for_each_vector(module: &Module, value: Const, visit: &mut impl FnMut(Scalar, &[u64])) {
    let ty = module.constants.ty(value);
    match (module.constants.data(value), ty.component()) {
        (ConstData::Composite(parts), _) => {
            for &part in parts {
                for_each_vector(module, part, visit);
            }
        }
        (ConstData::Bits(bits), Some(scalar)) => visit(scalar, &bits[..ty.width()]),
        _ => for_each_zero_vector(&module.types, ty, visit),
    }
}

fn for_each_zero_vector(types: &Types, ty: Type, visit: &mut impl FnMut(Scalar, &[u64])) {
    match ty.component() {
        Some(scalar) => (0..ty.columns()).for_each(|_| visit(scalar, &[0; 4][..ty.width()])),
        None => {
            for position in 0..types.part_count(ty).unwrap_or(0) {
                for_each_zero_vector(types, types.part(ty, position), visit);
            }
        }
    }
}
