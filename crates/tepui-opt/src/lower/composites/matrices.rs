//! The ops on matrices, as ops on their columns.

use tepui_ir::{Alu, Operands, Value};

use crate::lower::math::Math;

/// Each operand, and the result, is a list of columns. A scalar or vector is a list of one.
pub fn expand(m: &Math, alu: Alu, left: &[Value], right: &[Value]) -> Operands {
    let each = |columns: &[Value], op: &dyn Fn(Value) -> Value| -> Operands {
        columns.iter().map(|&column| op(column)).collect()
    };
    match (alu, left) {
        (Alu::MatrixMul, &[row]) => [m.vector(&each(right, &|c| m.dot(row, c)))][..].into(),
        (Alu::MatrixMul, _) => each(right, &|column| combination(m, left, column)),
        (Alu::MatrixScale, _) => each(left, &|column| m.scale(column, right[0])),
        (Alu::OuterProduct, _) => each(&m.components(right[0]), &|f| m.scale(left[0], f)),
        (Alu::Transpose, _) => transpose(m, left),
        (Alu::Determinant, _) => [m.dot(left[0], cofactors(m, left, 0))][..].into(),
        _ => {
            let rows: Operands = (0..left.len()).map(|i| cofactors(m, left, i)).collect();
            let determinant = m.dot(left[0], rows[0]);
            let reciprocal = m.div(m.like(determinant, 1.0), determinant);
            transpose(m, &each(&rows, &|row| m.scale(row, reciprocal)))
        }
    }
}

/// The sum of the columns, each weighted by a component.
fn combination(m: &Math, columns: &[Value], weights: Value) -> Value {
    let term = |i: usize| m.scale(columns[i], m.component(weights, i));
    (1..columns.len()).fold(term(0), |sum, i| m.add(sum, term(i)))
}

fn transpose(m: &Math, columns: &[Value]) -> Operands {
    let row = |index| {
        let entries = columns.iter().map(|&column| m.component(column, index));
        m.vector(&entries.collect::<Operands>())
    };
    (0..m.ty(columns[0]).width()).map(row).collect()
}

/// The cofactors of the entries of one column, all computed at once.
fn cofactors(m: &Math, columns: &[Value], column: usize) -> Value {
    let size = columns.len();
    let others: Operands = (0..size)
        .filter(|&other| other != column)
        .map(|other| columns[other])
        .collect();
    let minors = minors(m, &others, &[0, 1, 2][..size - 1]);
    let ty = m.ty(minors);
    let sign = |row| match (row as usize + column) % 2 {
        0 => 1.0,
        _ => -1.0,
    };
    let signs = m.constant(ty, |row| ty.component().map_or(0, |s| s.encode(sign(row))));
    m.mul(minors, signs)
}

/// In component `i`, the determinant of these columns and rows, the rows counted without row `i`.
fn minors(m: &Math, columns: &[Value], rows: &[usize]) -> Value {
    let size = m.ty(columns[0]).width();
    let entries =
        |row: usize| m.swizzle(columns[0], (0..size).map(|i| row + usize::from(row >= i)));
    if let &[row] = rows {
        return entries(row);
    }
    let term = |position: usize| {
        let mut rest = rows.to_vec();
        let row = rest.remove(position);
        m.mul(entries(row), minors(m, &columns[1..], &rest))
    };
    (1..rows.len()).fold(term(0), |sum, position| match position % 2 {
        0 => m.add(sum, term(position)),
        _ => m.sub(sum, term(position)),
    })
}
