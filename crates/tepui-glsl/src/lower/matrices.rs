//! Joins what the IR does a column at a time into one op on matrices: `a + b`, `mat3(m)`.

use tepui_ir::{Alu, Builder, Op, Operands, Type, Value};

use crate::dialect::Dialect;
use crate::plan::splatted;

/// What builds the matrix with these columns in one step.
pub fn join(b: &mut Builder, dialect: &Dialect, ty: Type, columns: &[Value]) -> Option<Value> {
    resized(b, dialect, ty, columns).or_else(|| component_wise(b, ty, columns))
}

/// The matrix whose first columns these are.
fn whole(b: &Builder, columns: &[Value]) -> Option<Value> {
    let source = |(index, &column): (usize, &Value)| match b.body().view(column)? {
        (Op::Extract(at), &[matrix]) if at as usize == index && b.ty(matrix).is_matrix() => {
            Some(matrix)
        }
        _ => None,
    };
    common(columns.iter().enumerate().map(source))
}

fn common<T: PartialEq>(mut items: impl Iterator<Item = Option<T>>) -> Option<T> {
    let first = items.next()??;
    items
        .all(|item| item.as_ref() == Some(&first))
        .then_some(first)
}

fn resized(b: &mut Builder, dialect: &Dialect, ty: Type, columns: &[Value]) -> Option<Value> {
    let uncut = |&column: &Value| match b.body().view(column) {
        Some((Op::Shuffle(lanes), sources)) if lanes.is_prefix() => sources[0],
        _ => column,
    };
    let matrix = whole(b, &columns.iter().map(uncut).collect::<Operands>())?;
    if b.ty(matrix) == ty {
        return Some(matrix);
    }
    dialect
        .has_matrix_from_matrix
        .then(|| b.push(Op::Alu(Alu::Convert), ty, &[matrix]))
}

fn component_wise(b: &mut Builder, ty: Type, columns: &[Value]) -> Option<Value> {
    let body = b.body();
    let kind = |&column: &Value| body.definition(column).map(|inst| (inst.op, inst.mode));
    let (Op::Alu(alu), mode) = common(columns.iter().map(kind))? else {
        return None;
    };
    if !matches!(
        alu,
        Alu::Neg | Alu::Add | Alu::Sub | Alu::Mul | Alu::Div | Alu::Convert
    ) {
        return None;
    }
    let operand = |position: usize| {
        let part = |&column: &Value| body.operands(body.inst(column))[position];
        let parts: Operands = columns.iter().map(part).collect();
        let matrix = whole(b, &parts).filter(|&matrix| b.ty(matrix).columns() == ty.columns());
        matrix.or_else(|| common(parts.iter().map(|&part| Some(part))))
    };
    let operands: Operands = (0..alu.arity()).map(operand).collect::<Option<_>>()?;
    if !operands.iter().any(|&operand| b.ty(operand).is_matrix()) {
        return None;
    }
    let operands = operands.iter().map(|&operand| matrix_or_scalar(b, operand));
    let operands: Operands = operands.collect::<Option<_>>()?;
    b.mode = mode;
    Some(b.push(Op::Alu(alu), ty, &operands))
}

fn matrix_or_scalar(b: &mut Builder, value: Value) -> Option<Value> {
    if b.ty(value).is_matrix() {
        return Some(value);
    }
    match value.as_const() {
        Some(constant) => {
            b.module.constants.as_splat_bits(constant)?;
            Some(b.extract(value, 0))
        }
        None => splatted(b.body(), value).map(|(source, index)| b.extract(source, index as u32)),
    }
}
