//! The ops on matrices.

use super::Numbers;
use super::geometry::sum;
use super::real::Real;
use crate::{Alu, ComponentMask, Type};

pub(super) fn apply<F: Real>(alu: Alu, ty: Type, operands: &[Numbers]) -> Numbers {
    let (left, right) = (&operands[0], &operands[operands.len() - 1]);
    let x = |column: usize, row: usize| F::decode(left.columns[column][row]);
    let y = |column: usize, row: usize| F::decode(right.columns[column][row]);
    let all = ComponentMask::all(left.ty.width());
    match alu {
        Alu::MatrixMul if left.ty.is_matrix() => fill(ty, |column, row| {
            sum(left.ty.columns(), |k| x(k, row) * y(column, k))
        }),
        // A vector on the left is a row.
        Alu::MatrixMul => fill(ty, |_, column| {
            sum(left.ty.width(), |k| x(0, k) * y(column, k))
        }),
        Alu::MatrixScale => fill(ty, |column, row| x(column, row) * y(0, 0)),
        Alu::OuterProduct => fill(ty, |column, row| x(0, row) * y(0, column)),
        Alu::Transpose => fill(ty, |column, row| x(row, column)),
        Alu::Determinant => fill(ty, |_, _| determinant::<F>(left, all, all)),
        _ => {
            let whole = determinant::<F>(left, all, all);
            fill(ty, |column, row| {
                let minor = determinant(left, without(all, row), without(all, column));
                alternate::<F>(minor, column + row) / whole
            })
        }
    }
}

#[inline]
fn fill<F: Real>(ty: Type, entry: impl Fn(usize, usize) -> F) -> Numbers {
    let mut result = Numbers::zero(ty);
    for column in 0..ty.columns() {
        for row in 0..ty.width() {
            result.columns[column][row] = entry(column, row).encode();
        }
    }
    result
}

/// The determinant of some columns and rows, expanded along the first of the columns.
fn determinant<F: Real>(matrix: &Numbers, columns: ComponentMask, rows: ComponentMask) -> F {
    let Some(column) = columns.iter().next() else {
        return F::of(1.0);
    };
    let terms = rows.iter().enumerate().map(|(position, row)| {
        let minor = determinant(matrix, without(columns, column), without(rows, row));
        alternate(F::decode(matrix.columns[column][row]) * minor, position)
    });
    terms.reduce(|sum, term| sum + term).unwrap_or(F::of(1.0))
}

fn without(set: ComponentMask, member: usize) -> ComponentMask {
    ComponentMask(set.0 & !(1 << member))
}

fn alternate<F: Real>(term: F, position: usize) -> F {
    if position % 2 == 1 { -term } else { term }
}
