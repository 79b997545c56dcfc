//! What gives a float. The oracle refuses a program if one of these leaves the exact range.

use super::{Operation, real, whole};
use crate::program::Value;

pub const TAME: &[Operation] = &[
    real("Tn: Tn", "(-$0)", |a, _, _| -a),
    real("Tn: Tn", "abs($0)", |a, _, _| a.abs()),
    real("Tn: Tn Tn", "min($0, $1)", |a, b, _| a.min(b)),
    real("Tn: Tn T", "max($0, $1)", |a, b, _| a.max(b)),
    real("Tn: Tn Tn", "($0 + $1)", |a, b, _| a + b),
    real("Tn: Tn Tn", "($0 - $1)", |a, b, _| a - b),
    real("Tn: Tn", "ceil($0)", |a, _, _| a.ceil()),
    real("Tn: Tn", "trunc($0)", |a, _, _| a.trunc()),
    real("Tn: Tn", "fract($0)", |a, _, _| a - a.floor()),
    real("Tn: Tn", "mod($0, 2.0)", |a, _, _| a.rem_euclid(2.0)),
    real("Tn: Tn Tn Bn", "mix($0, $1, $2)", |a, b, c| {
        if c == 0.0 { a } else { b }
    }),
    real("Tn: Ln", "clamp(floor($0), -8.0, 8.0)", |a, _, _| {
        a.floor().clamp(-8.0, 8.0)
    }),
    real("Tn: Ln", "mod(roundEven($0), 8.0)", |a, _, _| {
        a.round_ties_even().rem_euclid(8.0)
    }),
    real("Tn: Ln", "(floor(fract($0) * 16.0) * 0.25)", |a, _, _| {
        ((a - a.floor()) * 16.0).floor() / 4.0
    }),
    real("Tn: Ln", "floor(clamp($0, 0.0, 1.0) * 8.0)", |a, _, _| {
        (a.clamp(0.0, 1.0) * 8.0).floor()
    }),
    real("Tn: Ln", "sign($0)", |a, _, _| {
        f64::from(a > 0.0) - f64::from(a < 0.0)
    }),
    real("Tn: Ln Ln", "step($0, $1)", |edge, a, _| (a >= edge).into()),
    real("Tn: In", "$f(($0 & 15) - 7)", |a, _, _| {
        a.rem_euclid(16.0) - 7.0
    }),
    real("Tn: Un", "($f($0 & 31u) * 0.25)", |a, _, _| a % 32.0 / 4.0),
    real("Tn: Bn", "$f($0)", |a, _, _| a),
    real("T: T", "swap_parts($0)", |a, _, _| {
        a.fract() * 4.0 + a.trunc() / 4.0
    }),
    // What is not exact is rounded, at a point that no result comes close to.
    real("Tn: Un", "floor(sqrt($f($0 & 63u)) + 0.5)", |a, _, _| {
        (a % 64.0).sqrt().round()
    }),
    real("Tn: Un", "floor(exp2($f($0 & 3u)) + 0.5)", |a, _, _| {
        (a % 4.0).exp2()
    }),
    real(
        "Tn: Un",
        "floor(sin($f($0 & 7u)) * 4.0 + 0.5)",
        |a, _, _| ((a % 8.0).sin() * 4.0).round(),
    ),
    real(
        "Tn: Un",
        "floor(pow($f($0 & 3u) + 1.0, $f(1.5)) + 0.5)",
        |a, _, _| (a % 4.0 + 1.0).powf(1.5).round(),
    ),
    real("Tn: Un", "floor(7.5 / $f(($0 & 7u) + 1u))", |a, _, _| {
        (7.5 / (a % 8.0 + 1.0)).floor()
    }),
    real("Tvw: Tvw", "(-$0)", |a, _, _| -a),
    real("Tvw: Tvw Tvw", "($0 - $1)", |a, b, _| a - b),
    whole("Tvw: Twv", "transpose($0)", |x, rows| {
        let columns = x[0].len() / rows;
        (0..x[0].len())
            .map(|at| x[0][at % rows * columns + at / rows])
            .collect()
    }),
];

pub const LOOSE: &[Operation] = &[
    real("Ln: Ln Ln", "($0 + $1)", |a, b, _| a + b),
    real("Ln: Ln L", "($0 + $1)", |a, b, _| a + b),
    real("Ln: Ln Ln", "($0 - $1)", |a, b, _| a - b),
    real("Ln: Tn Tn", "($0 * $1)", |a, b, _| a * b),
    real("Ln: Tn T", "($0 * $1)", |a, b, _| a * b),
    real("Ln: Tn Tn Ln", "($0 * $1 + $2)", |a, b, c| a * b + c),
    real("Ln: Ln Tn Tn", "($0 - $1 * $2)", |a, b, c| a - b * c),
    real("Ln: Tn Tn Ln", "fma($0, $1, $2)", |a, b, c| a * b + c),
    real("Ln: Tn Tn Tn", "mix($0, $1, $2)", mix),
    real("Ln: Ln", "($0 / 2.0)", |a, _, _| a / 2.0),
    real("Ln: Ln", "($0 * -3.0)", |a, _, _| a * -3.0),
    real("Ln: Ln", "(-$0)", |a, _, _| -a),
    real("Ln: Ln", "abs($0)", |a, _, _| a.abs()),
    real("Ln: Ln Ln", "min($0, $1)", |a, b, _| a.min(b)),
    real("Ln: Ln Ln", "max($0, $1)", |a, b, _| a.max(b)),
    real("Ln: Ln", "clamp($0, 0.0, 1.0)", |a, _, _| a.clamp(0.0, 1.0)),
    real("Ln: Tn In", "ldexp($0, ($1 & 3) - 1)", |a, b, _| {
        a * (b.rem_euclid(4.0) - 1.0).exp2()
    }),
    whole("L: Tn Tn", "dot($0, $1)", product),
    whole("L3: T3 T3", "cross($0, $1)", cross),
    whole("L: T22", "determinant($0)", |x, _| {
        vec![x[0][0] * x[0][3] - x[0][1] * x[0][2]]
    }),
    whole("Lv: Twv Tw", "($0 * $1)", product),
    whole("Lv: Tw Tvw", "($0 * $1)", |x, _| product(x, 1)),
    whole("Lvw: Tkw Tvk", "($0 * $1)", product),
    whole("Lvw: Tw Tv", "outerProduct($0, $1)", product),
    real("Lvw: Tvw T", "($0 * $1)", |a, b, _| a * b),
    real("Lvw: Tvw Tvw", "matrixCompMult($0, $1)", |a, b, _| a * b),
];

/// All are continuous, so the error of interpolation stays small. Most are linear too.
pub const INTERPOLATED: &[Operation] = &[
    real("Vn: Vn Vn", "($0 + $1)", |a, b, _| a + b),
    real("Vn: Cn Vn", "($0 - $1)", |a, b, _| a - b),
    real("Vn: Vn", "(-$0)", |a, _, _| -a),
    real("Vn: Vn Vn", "max($0, $1)", |a, b, _| a.max(b)),
    real("Sn: Vn Cn", "($0 * $1)", |a, b, _| a * b),
    real("Sn: Vn", "($0 / 4.0)", |a, _, _| a / 4.0),
    real("Sn: Sn Sn", "($0 - $1)", |a, b, _| a - b),
    real("Sn: Sn Cn", "($0 + $1)", |a, b, _| a + b),
    real("Sn: Sn", "abs($0)", |a, _, _| a.abs()),
    real("Sn: Cn Vn Sn", "fma($0, $1, $2)", |a, b, c| a * b + c),
    real("Sn: Vn Vn Cn", "mix($0, $1, $2)", mix),
    real("Sn: Cn Cn Vn", "mix($0, $1, $2)", mix),
    whole("S: Vn Cn", "dot($0, $1)", product),
    whole("S3: C3 V3", "cross($0, $1)", cross),
    whole("Sv: Cwv Vw", "($0 * $1)", product),
    whole("Sv: Vw Cvw", "($0 * $1)", |x, _| product(x, 1)),
];

fn mix(a: f64, b: f64, weight: f64) -> f64 {
    a + (b - a) * weight
}

/// Of two matrices, the first of which has these rows.
fn product(operands: &[Value], rows: usize) -> Value {
    let (left, right) = (&operands[0], &operands[1]);
    let dot = |column: &[f64], row: usize| -> f64 {
        let terms = left[row..].iter().step_by(rows).zip(column);
        terms.map(|(a, b)| a * b).sum()
    };
    let columns = right.chunks(left.len() / rows);
    columns
        .flat_map(|column| (0..rows).map(move |row| dot(column, row)))
        .collect()
}

fn cross(operands: &[Value], _: usize) -> Value {
    let (a, b) = (&operands[0], &operands[1]);
    let pairs = [(1, 2), (2, 0), (0, 1)];
    pairs.map(|(i, j)| a[i] * b[j] - a[j] * b[i]).into()
}
