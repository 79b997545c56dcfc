//! The evaluator against known values: each line of `alu.txt` is `op operands -> result`.

use tepui_ir::eval::{self, Numbers};
use tepui_ir::text::{parse, print};
use tepui_ir::{Alu, Body, Module, Op, Scalar, Type, verify};

const TABLE: &str = include_str!("alu.txt");

fn rows() -> impl Iterator<Item = &'static str> {
    TABLE
        .lines()
        .filter(|row| !row.is_empty() && !row.starts_with(';'))
}

/// The type of a constant, from its spelling.
fn type_name(constant: &str) -> &str {
    match constant.split_once(['(', '{']) {
        Some((name, _)) => name,
        None if matches!(constant, "true" | "false") => "bool",
        None if constant.ends_with('u') => "u32",
        None if constant.contains(['.', 'e']) => "f32",
        None => "i32",
    }
}

fn is_close(module: &Module, actual: Numbers, expected: tepui_ir::Const) -> bool {
    let scalar = actual.ty.component().unwrap();
    let expected = module.numbers(expected).unwrap().columns.concat();
    let mut pairs = actual.columns.concat().into_iter().zip(expected);
    pairs.all(|(x, y)| (scalar.decode(x) - scalar.decode(y)).abs() < 1e-6)
}

#[test]
fn known_values() {
    for row in rows() {
        // `~>` allows for rounding.
        let (instruction, expected) = row.split_once(" -> ").or(row.split_once(" ~> ")).unwrap();
        let ty = type_name(expected);
        let text = format!(
            "private @expected: {ty} = {expected}\nfn @f() {{\n%r: {ty} = {instruction}\nreturn\n}}"
        );
        let mut module = parse(&text).unwrap_or_else(|error| panic!("{row}: {error}"));
        verify(&module).unwrap();
        let body = module.functions[0].body.clone().unwrap();
        let inst = body.inst(body.insts(Body::ROOT)[0]);
        let actual = module.fold(inst.op, inst.ty, body.operands(inst)).unwrap();
        let expected = module.globals[0].initialiser.replace(actual).unwrap();
        let holds = match row.contains("~>") {
            true => is_close(&module, module.numbers(actual).unwrap(), expected),
            false => actual == expected,
        };
        assert!(holds, "{row}\n{}", print(&module));
    }
}

#[test]
fn every_op_has_a_known_value() {
    for alu in Alu::ALL {
        let is_tested = rows().any(|row| row.split(' ').next() == Some(alu.name()));
        assert!(is_tested, "{:?}", Op::Alu(*alu));
    }
}

#[test]
fn results_fit_their_type_at_the_extremes() {
    for (&alu, &scalar) in Alu::ALL
        .iter()
        .flat_map(|alu| Scalar::ALL.iter().map(move |scalar| (alu, scalar)))
        .filter(|(alu, _)| alu.is_component_wise())
    {
        let ty = Type::vector(scalar, 4);
        let extremes = [0, 1, scalar.mask(), scalar.mask() / 2 + 1];
        for turn in 0..16 {
            let operand = |by: usize| Numbers::from_fn(ty, |index| extremes[(index + by) % 4]);
            let operands = [operand(0), operand(turn), operand(turn / 4)];
            let result = eval::alu(alu, ty, &operands[..alu.arity()]);
            let fits = result.components().iter().all(|&x| x <= scalar.mask());
            assert!(fits, "{alu:?} of {operands:?}");
        }
    }
}
