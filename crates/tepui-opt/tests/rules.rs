//! Evaluates both sides of the algebraic rules: random expressions, before and after optimising.
//!
//! The expressions are small and their constants few, so that the rules' patterns come up often.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tepui_ir::{
    AddressSpace, Alu, Api, Body, Builder, Function, Global, Lane, Module, Op, Profile, Scalar,
    Stage, Type, Value, Version, text,
};
use tepui_opt::{Options, optimise};
use tepui_source::{Name, Names};

const SCALARS: [Scalar; 4] = [Scalar::F32, Scalar::I32, Scalar::U32, Scalar::Bool];
const CONSTANTS: [f64; 8] = [0.0, 1.0, -1.0, 2.0, 0.5, -0.5, 3.0, 1.0];
const ORDINARY: [f64; 7] = [0.75, -2.5, 3.0, 1.25, -0.375, 7.0, 0.0];
const EXTREME: [f64; 7] = [
    f64::NAN,
    f64::INFINITY,
    -0.0,
    1e38,
    -2147483648.0,
    0.0,
    1e-40,
];

/// Reads an expression off a list of random bytes.
struct Generator<'a, 'm> {
    b: Builder<'m>,
    choices: std::slice::Iter<'a, u8>,
    made: Vec<Value>,
}

impl Generator<'_, '_> {
    fn below(&mut self, bound: usize) -> usize {
        self.choices
            .next()
            .map_or(0, |&choice| usize::from(choice) % bound)
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    fn value(&mut self, ty: Type, depth: usize) -> Value {
        let earlier: Vec<_> = self
            .made
            .iter()
            .copied()
            .filter(|&v| self.b.ty(v) == ty)
            .collect();
        let value = match self.below(if depth == 0 { 4 } else { 10 }) {
            0 if !earlier.is_empty() => self.pick(&earlier),
            0 | 1 => self.input(ty),
            2 | 3 => self.constant(ty),
            4 => self.shuffle(ty, depth - 1),
            _ => self.operation(ty, depth - 1),
        };
        self.made.push(value);
        value
    }

    fn input(&mut self, ty: Type) -> Value {
        let input = Global::new(Name::NONE, ty, AddressSpace::Uniform);
        let input = self.b.module.add_global(input);
        self.b.load(input.into())
    }

    fn constant(&mut self, ty: Type) -> Value {
        let scalar = ty.component().unwrap();
        let mut bits = [0; 4].map(|_| scalar.encode(self.pick(&CONSTANTS)));
        if self.below(4) > 0 {
            bits = [bits[0]; 4];
        }
        self.b.module.constants.vector(ty, &bits).into()
    }

    fn shuffle(&mut self, ty: Type, depth: usize) -> Value {
        let widths = [1 + self.below(3), 1 + self.below(3)];
        let sources = widths.map(|width| self.value(ty.with_width(width), depth));
        let lane = |_| {
            let source = self.below(2);
            let component = self.below(widths[source]);
            Lane { source, component }
        };
        let lanes = (0..ty.width()).map(lane).collect();
        self.b.shuffle(&sources, lanes)
    }

    fn operation(&mut self, ty: Type, depth: usize) -> Value {
        use Alu::*;
        let other = ty.with_component(self.pick(&SCALARS));
        let (alu, types) = match self.below(10) {
            0 => (Select, vec![ty.with_component(Scalar::Bool), ty, ty]),
            1 if other != ty => (Convert, vec![other]),
            2 if ty == Type::F32 => (self.pick(&[Dot, Length]), vec![Type::VEC3; 2]),
            2 if ty == Type::BOOL => (self.pick(&[All, Any]), vec![ty.with_width(3)]),
            2..6 if ty.is_bool() && !other.is_bool() => (
                self.pick(&[Equal, NotEqual, Less, LessEqual]),
                vec![other; 2],
            ),
            _ if ty.is_bool() => (
                self.pick(&[Not, Not, And, Or, Equal, NotEqual]),
                vec![ty; 2],
            ),
            2..7 => (
                self.pick(&[Neg, Add, Add, Sub, Sub, Mul, Mul, Min, Max]),
                vec![ty; 2],
            ),
            _ if ty.is_integer() => (
                self.pick(&[Not, And, Or, Xor, Div, Mod, ShiftRight]),
                vec![ty; 2],
            ),
            _ => {
                let all = [
                    Div,
                    Mod,
                    Fma,
                    Abs,
                    Sign,
                    Floor,
                    Ceil,
                    Cos,
                    Clamp,
                    Mix,
                    Pow,
                    Sqrt,
                    InverseSqrt,
                    Normalize,
                ];
                (self.pick(&all), vec![ty; 3])
            }
        };
        let operands: Vec<_> = types[..alu.arity()]
            .iter()
            .map(|&ty| self.value(ty, depth))
            .collect();
        self.b.push(Op::Alu(alu), ty, &operands)
    }
}

/// A shader that stores one expression in its first global.
fn shader(choices: &[u8]) -> Module {
    let version = Version {
        number: 450,
        profile: Profile::Core,
    };
    let mut module = Module::new(Stage::Fragment, version, Api::OpenGl, Names::default());
    let mut generator = Generator {
        b: Builder::new(&mut module),
        choices: choices.iter(),
        made: Vec::new(),
    };
    let ty = Type::vector(
        generator.pick(&[0, 0, 0, 1, 2, 3].map(|i| SCALARS[i])),
        generator.pick(&[1, 3]),
    );
    let output = generator
        .b
        .module
        .add_global(Global::new(Name::NONE, ty, AddressSpace::Output));
    let value = generator.operation(ty, 2);
    generator.b.store(output.into(), value);
    generator.b.terminate(Op::Return, &[]);
    let body = Some(generator.b.finish());
    let main = Function::new(module.names.intern("main"));
    module.entry = Some(module.add_function(Function { body, ..main }));
    module
}

/// The stored components, and whether GLSL defines them: no step left its domain.
fn evaluate(module: &mut Module, inputs: &[f64]) -> (Vec<f64>, bool) {
    let body = module.functions[0].body.clone().unwrap();
    let mut values = vec![Value::local(0); body.value_count()];
    let numbers = |module: &Module, value: Value| -> Vec<f64> {
        let constant = value.as_const().unwrap();
        let scalar = module.constants.ty(constant).component().unwrap();
        module
            .constants
            .bits(constant)
            .unwrap()
            .iter()
            .map(|&bits| scalar.decode(bits))
            .collect()
    };
    let mut is_defined = true;
    for &value in body.insts(Body::ROOT) {
        let inst = body.inst(value);
        let get = |operand: &Value| *values.get(operand.index()).unwrap_or(operand);
        let operands: Vec<_> = body.operands(inst).iter().map(get).collect();
        values[value.index()] = match inst.op {
            Op::Store => return (numbers(module, operands[1]), is_defined),
            Op::Load => {
                let first = 3 * operands[0].as_global().unwrap().index();
                let scalar = inst.ty.component().unwrap();
                let bits =
                    [0, 1, 2].map(|lane| scalar.encode(inputs[(first + lane) % inputs.len()]));
                module.constants.vector(inst.ty, &bits).into()
            }
            op => module.fold(op, inst.ty, &operands).unwrap().into(),
        };
        let operand = |position: usize| numbers(module, operands[position]).into_iter();
        is_defined &= numbers(module, values[value.index()])
            .iter()
            .all(|number| number.is_finite())
            && match inst.op {
                Op::Alu(Alu::Clamp) => operand(1).zip(operand(2)).all(|(low, high)| low <= high),
                Op::Alu(Alu::Pow) => operand(0).all(|base| base > 0.0),
                _ => true,
            };
    }
    panic!("nothing is stored");
}

fn compare(choices: &[u8], inputs: &[f64], exact: bool) -> Result<(), TestCaseError> {
    let mut before = shader(choices);
    let mut after = before.clone();
    optimise(
        &mut after,
        &Options {
            exact,
            ..Options::default()
        },
    );
    let ((wanted, is_defined), (got, _)) =
        (evaluate(&mut before, inputs), evaluate(&mut after, inputs));
    let agree = |(x, y): (&f64, &f64)| match exact {
        // `min` and `max` of the two zeros may give either.
        true => x == y || (x.is_nan() && y.is_nan()),
        false => !is_defined || (x - y).abs() <= 1e-5 * x.abs().max(1.0),
    };
    prop_assert!(
        wanted.iter().zip(&got).all(agree),
        "{wanted:?} became {got:?}\n{}\n{}",
        text::print(&before),
        text::print(&after)
    );
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn rules_keep_ordinary_values(choices in prop::collection::vec(any::<u8>(), 80)) {
        compare(&choices, &ORDINARY, false)?;
    }

    #[test]
    fn exact_rules_keep_every_value(choices in prop::collection::vec(any::<u8>(), 80)) {
        compare(&choices, &ORDINARY, true)?;
        compare(&choices, &EXTREME, true)?;
    }
}
