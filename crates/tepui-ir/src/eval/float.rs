//! The component-wise ops on floats.

use std::f64::consts::PI;

use super::Run;
use super::real::Real;
use crate::{Alu, Scalar};

/// `second` is the scalar type of the second operand, and `result` that of the result.
pub(super) fn apply<F: Real>(alu: Alu, second: Scalar, result: Scalar, run: Run) {
    use Alu::*;
    let (zero, one) = (F::of(0.0), F::of(1.0));
    match alu {
        Neg => unary(run, |x: F| -x),
        Add => binary(run, |x: F, y| x + y),
        Sub => binary(run, |x: F, y| x - y),
        Mul => binary(run, |x: F, y| x * y),
        Div => binary(run, |x: F, y| x / y),
        Mod => binary(run, |x: F, y| x - y * (x / y).floor()),
        Fma => ternary(run, fma::<F>),
        Abs => unary(run, F::abs),
        Sign => unary(run, sign::<F>),
        Min => binary(run, min::<F>),
        Max => binary(run, max::<F>),
        Clamp => ternary(run, |x: F, low, high| min(max(x, low), high)),
        Mix => ternary(run, |x: F, y, a| x * (one - a) + y * a),
        Step => binary(run, |edge: F, x| if x < edge { zero } else { one }),
        SmoothStep => ternary(run, |low: F, high, x| {
            let t = min(max((x - low) / (high - low), zero), one);
            t * t * (F::of(3.0) - F::of(2.0) * t)
        }),
        Fract => unary(run, |x: F| x - x.floor()),
        // Widening is exact, and so are these three.
        ModfFraction => unary(run, |x: F| F::of(libm::modf(x.widen()).0)),
        FrexpSignificand => unary(run, |x: F| F::of(libm::frexp(x.widen()).0)),
        FrexpExponent => {
            run.map(|x, _, _| libm::frexp(F::decode(x).widen()).1 as u64 & result.mask());
        }
        Ldexp => run.map(|x, exponent, _| {
            let exponent = second.integer(exponent).clamp(-4096, 4096) as i32;
            let number = libm::ldexp(F::decode(x).widen(), exponent);
            let underflows = result == Scalar::F32 && number.abs() < f32::MIN_POSITIVE.into();
            F::of(if underflows { number * 0.0 } else { number }).encode()
        }),
        InverseSqrt => unary(run, |x: F| one / x.sqrt()),
        Radians => unary(run, |x: F| x * F::of(PI / 180.0)),
        Degrees => unary(run, |x: F| x * F::of(180.0 / PI)),
        Pow => library2::<F>(run, libm::powf, libm::pow),
        Atan2 => library2::<F>(run, libm::atan2f, libm::atan2),
        IsNan => test(run, |x: F, _| x.widen().is_nan()),
        IsInf => test(run, |x: F, _| x.widen().is_infinite()),
        Equal => test(run, |x: F, y| x == y),
        NotEqual => test(run, |x: F, y| x != y),
        Less => test(run, |x: F, y| x < y),
        LessEqual => test(run, |x: F, y| x <= y),
        _ => match library_function(alu) {
            Some((single, double)) => unary(run, |x: F| x.call1(single, double)),
            None => run.out.fill(0),
        },
    }
}

/// A function of `libm`, in single and in double precision.
type LibraryFunction = (fn(f32) -> f32, fn(f64) -> f64);

fn library_function(alu: Alu) -> Option<LibraryFunction> {
    use Alu::*;
    Some(match alu {
        Floor => (libm::floorf, libm::floor),
        Ceil => (libm::ceilf, libm::ceil),
        Trunc => (libm::truncf, libm::trunc),
        Round | RoundEven => (libm::rintf, libm::rint),
        Sqrt => (libm::sqrtf, libm::sqrt),
        Exp => (libm::expf, libm::exp),
        Exp2 => (libm::exp2f, libm::exp2),
        Log => (libm::logf, libm::log),
        Log2 => (libm::log2f, libm::log2),
        Sin => (libm::sinf, libm::sin),
        Cos => (libm::cosf, libm::cos),
        Tan => (libm::tanf, libm::tan),
        Asin => (libm::asinf, libm::asin),
        Acos => (libm::acosf, libm::acos),
        Atan => (libm::atanf, libm::atan),
        Sinh => (libm::sinhf, libm::sinh),
        Cosh => (libm::coshf, libm::cosh),
        Tanh => (libm::tanhf, libm::tanh),
        Asinh => (libm::asinhf, libm::asinh),
        Acosh => (libm::acoshf, libm::acosh),
        Atanh => (libm::atanhf, libm::atanh),
        _ => return None,
    })
}

fn fma<F: Real>(x: F, y: F, z: F) -> F {
    F::call(
        [x, y, z],
        |[x, y, z]| libm::fmaf(x, y, z),
        |[x, y, z]| libm::fma(x, y, z),
    )
}

fn sign<F: Real>(x: F) -> F {
    let zero = F::of(0.0);
    F::of(f64::from(i8::from(x > zero) - i8::from(x < zero)))
}

/// `-0.0` counts as less than `0.0`, so that the operands may change places.
#[inline]
fn min<F: Real>(x: F, y: F) -> F {
    let keeps_x = x < y || y.widen().is_nan() || (x == y && x.widen().is_sign_negative());
    if keeps_x { x } else { y }
}

#[inline]
fn max<F: Real>(x: F, y: F) -> F {
    -min(-x, -y)
}

fn library2<F: Real>(run: Run, single: fn(f32, f32) -> f32, double: fn(f64, f64) -> f64) {
    binary(run, |x: F, y| {
        F::call([x, y], |[x, y]| single(x, y), |[x, y]| double(x, y))
    });
}

#[inline]
fn unary<F: Real>(run: Run, op: impl Fn(F) -> F) {
    run.map(|x, _, _| op(F::decode(x)).encode());
}

#[inline]
fn binary<F: Real>(run: Run, op: impl Fn(F, F) -> F) {
    run.map(|x, y, _| op(F::decode(x), F::decode(y)).encode());
}

#[inline]
fn ternary<F: Real>(run: Run, op: impl Fn(F, F, F) -> F) {
    run.map(|x, y, z| op(F::decode(x), F::decode(y), F::decode(z)).encode());
}

#[inline]
fn test<F: Real>(run: Run, op: impl Fn(F, F) -> bool) {
    run.map(|x, y, _| op(F::decode(x), F::decode(y)).into());
}
