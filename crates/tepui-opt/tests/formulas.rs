//! Evaluates the formulas that stand for built-in functions, against the IR's own evaluator.

use tepui_ir::eval::{self, Numbers};
use tepui_ir::{Alu, Body, Module, Op, Scalar, Type, Value, text};
use tepui_opt::{PassSet, lower};

/// The ops that no formula here may expand, as a small target would have them.
fn is_basic(alu: Alu) -> bool {
    use Alu::*;
    matches!(
        alu,
        InverseSqrt | Exp2 | Log2 | Sin | Cos | Floor | Trunc | RoundEven
    )
}

/// A function that applies one op, lowered.
fn lowered(alu: Alu, result: &str, operands: &[&str]) -> Module {
    let mut source = format!("output @result: {result}\n");
    let mut body = String::new();
    let mut names = Vec::new();
    for (index, ty) in operands.iter().enumerate() {
        source += &format!("uniform @u{index}: {ty}\n");
        body += &format!("%u{index}: {ty} = load @u{index}\n");
        names.push(format!("%u{index}"));
    }
    let (name, names) = (alu.name(), names.join(", "));
    source += &format!(
        "fn @main() {{\n{body}%r: {result} = {name} {names}\nstore @result, %r\nreturn\n}}\n"
    );
    let mut module = text::parse(&source).unwrap();
    lower::expand_composites(&mut module, PassSet::ALL).unwrap();
    lower::expand_alu(&mut module, PassSet::ALL, &|alu, _| !is_basic(alu));
    module
}

/// Runs straight code. `memory` holds the globals, the result first.
fn run(module: &Module, tested: Alu, memory: &mut [Numbers]) {
    let body = module.functions[0].body.as_ref().unwrap();
    let mut values = vec![Numbers::zero(Type::F32); body.value_count()];
    let place = |pointer: Value| {
        let (root, indices) = body.path(pointer);
        let column = indices
            .first()
            .map_or(0, |&i| module.as_integer(i).unwrap());
        (root.as_global().unwrap().index(), column as usize)
    };
    for &value in body.insts(Body::ROOT) {
        let inst = body.inst(value);
        let operands = body.operands(inst);
        let get = |operand: Value| match operand.as_const() {
            Some(constant) => module.numbers(constant).unwrap(),
            None => values[operand.index()],
        };
        values[value.index()] = match inst.op {
            Op::Alu(alu) => {
                assert_ne!(alu, tested, "it was not expanded");
                eval::alu(
                    alu,
                    inst.ty,
                    &operands.iter().map(|&v| get(v)).collect::<Vec<_>>(),
                )
            }
            Op::Extract(index) => {
                Numbers::from_fn(inst.ty, |_| get(operands[0]).columns[0][index as usize])
            }
            Op::Shuffle(lanes) => Numbers::from_fn(inst.ty, |index| {
                let lane = lanes.get(index);
                get(operands[lane.source]).columns[0][lane.component]
            }),
            Op::Load => {
                let (global, column) = place(operands[0]);
                Numbers::from_fn(inst.ty, |row| memory[global].columns[column][row])
            }
            Op::Store => {
                let (global, column) = place(operands[0]);
                memory[global].columns[column] = get(operands[1]).columns[0];
                continue;
            }
            _ => continue,
        };
    }
}

/// Compares a formula with its op, on operands that `sample` draws from a random number.
fn check(
    alu: Alu,
    result: &str,
    operands: &[&str],
    tolerance: f64,
    sample: fn(Scalar, u64) -> u64,
) {
    let module = lowered(alu, result, operands);
    let mut state = 0x9E37_79B9_7F4A_7C15u64;
    for _ in 0..300 {
        let mut memory: Vec<_> = module.globals.iter().map(|g| Numbers::zero(g.ty)).collect();
        for operand in &mut memory[1..] {
            let ty = operand.ty;
            for column in &mut operand.columns[..ty.columns()] {
                for bits in &mut column[..ty.width()] {
                    state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
                    *bits = sample(ty.component().unwrap(), state >> 32);
                }
            }
        }
        let expected = eval::alu(alu, memory[0].ty, &memory[1..]);
        run(&module, alu, &mut memory);
        let scalar = expected.ty.component().unwrap();
        for (&ours, &right) in std::iter::zip(
            memory[0].columns.as_flattened(),
            expected.columns.as_flattened(),
        ) {
            let (ours, right) = (scalar.decode(ours), scalar.decode(right));
            let is_close =
                ours == right || (ours - right).abs() <= tolerance * right.abs().max(1.0);
            assert!(
                is_close || (ours.is_nan() && right.is_nan()),
                "{alu:?} of {:?} is {ours}, not {right}",
                &memory[1..]
            );
        }
    }
}

fn moderate(scalar: Scalar, random: u64) -> u64 {
    match scalar {
        Scalar::Bool => random & 1,
        Scalar::I32 => random % 3,
        _ => scalar.encode((random % 8001) as f64 / 1000.0 - 4.0),
    }
}

fn within_one(scalar: Scalar, random: u64) -> u64 {
    scalar.encode((random % 2001) as f64 / 1000.0 - 1.0)
}

fn above_one(scalar: Scalar, random: u64) -> u64 {
    scalar.encode((random % 4000) as f64 / 1000.0 + 1.0)
}

#[test]
fn component_wise_functions() {
    use Alu::*;
    for alu in [
        Sign,
        Ceil,
        Round,
        Fract,
        ModfFraction,
        Exp,
        Radians,
        Degrees,
        Tan,
        Atan,
        Atan2,
        Sinh,
        Cosh,
        Tanh,
        Asinh,
        Mod,
        Fma,
        Clamp,
        Mix,
        Step,
        SmoothStep,
    ] {
        check(alu, "f32x2", &["f32x2"; 3][..alu.arity()], 1e-5, moderate);
    }
    for alu in [Asin, Acos, Atanh] {
        check(alu, "f32x2", &["f32x2"], 1e-5, within_one);
    }
    for alu in [Sqrt, Pow, Log, Acosh] {
        check(alu, "f32x2", &["f32x2"; 2][..alu.arity()], 1e-5, above_one);
    }
}

#[test]
fn geometry() {
    use Alu::*;
    for alu in [Dot, Length, Distance] {
        check(alu, "f64", &["f64x3"; 2][..alu.arity()], 1e-12, moderate);
    }
    for alu in [Normalize, Cross, Reflect, FaceForward] {
        check(alu, "f64x3", &["f64x3"; 3][..alu.arity()], 1e-12, moderate);
    }
    check(
        Refract,
        "f64x3",
        &["f64x3", "f64x3", "f32"],
        1e-9,
        within_one,
    );
}

#[test]
fn whole_vectors() {
    check(Alu::All, "bool", &["boolx3"], 0.0, moderate);
    check(Alu::Any, "bool", &["boolx3"], 0.0, moderate);
    check(Alu::ExtractDynamic, "f32", &["f32x3", "i32"], 0.0, moderate);
    check(
        Alu::InsertDynamic,
        "f32x3",
        &["f32x3", "f32", "i32"],
        0.0,
        moderate,
    );
}

#[test]
fn exponents() {
    let wide = |scalar: Scalar, random: u64| match scalar {
        Scalar::I32 => scalar.encode((random % 300) as f64 - 150.0),
        _ => scalar
            .encode(((random % 41) as f64 - 20.0) * 1.7f64.powi((random >> 8) as i32 % 100 - 50)),
    };
    for ty in ["f32x2", "f64x2"] {
        check(Alu::FrexpSignificand, ty, &[ty], 0.0, wide);
        check(Alu::FrexpExponent, "i32x2", &[ty], 0.0, wide);
        check(Alu::Ldexp, ty, &[ty, "i32x2"], 1e-37, wide);
    }
}

#[test]
fn packing() {
    use Alu::*;
    let any_bits = |_, random| random;
    for (pack, unpack, ty) in [
        (PackUnorm4x8, UnpackUnorm4x8, "f32x4"),
        (PackSnorm4x8, UnpackSnorm4x8, "f32x4"),
        (PackUnorm2x16, UnpackUnorm2x16, "f32x2"),
        (PackSnorm2x16, UnpackSnorm2x16, "f32x2"),
        (PackHalf2x16, UnpackHalf2x16, "f32x2"),
    ] {
        check(pack, "u32", &[ty], 0.0, moderate);
        check(unpack, ty, &["u32"], 0.0, any_bits);
    }
    // From below the smallest half to past the largest, with many ties.
    let near_halves =
        |_, random: u64| (0x3200_0000 + random % 0x1700_0000) & !0xFFF | random & 1 << 31;
    check(PackHalf2x16, "u32", &["f32x2"], 0.0, near_halves);
}

#[test]
fn matrices() {
    use Alu::*;
    for ty in ["f64mat2x2", "f64mat3x3", "f64mat4x4"] {
        check(Determinant, "f64", &[ty], 1e-9, moderate);
        check(Inverse, ty, &[ty], 1e-9, moderate);
    }
    check(MatrixMul, "mat4x2", &["mat3x2", "mat4x3"], 1e-5, moderate);
    check(MatrixMul, "f32x2", &["mat3x2", "f32x3"], 1e-5, moderate);
    check(MatrixMul, "f32x3", &["f32x2", "mat3x2"], 1e-5, moderate);
    check(MatrixScale, "mat3x2", &["mat3x2", "f32"], 0.0, moderate);
    check(OuterProduct, "mat3x2", &["f32x2", "f32x3"], 0.0, moderate);
    check(Transpose, "mat2x3", &["mat3x2"], 0.0, moderate);
}
