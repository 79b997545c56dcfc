//! Floating-point arithmetic. A multiply-add rounds once, and `math` is as exact as an `f32` allows.

use super::alu::Lanes;
use super::value::{Value, flushed};
use super::{REGISTER_BYTES, Thread};
use crate::isa::{Detail, Function, Instruction, Opcode, Operand, Place, Region};

#[inline(always)]
fn map(lanes: &mut Lanes, result: impl Fn(f32, f32, f32) -> f32) {
    lanes.map(|_, [a, b, c]| {
        let number = result(a.float(), b.float(), c.float());
        Value::from_float(flushed(number), a.poison | b.poison | c.poison)
    });
}

#[inline]
fn multiply_add(a: f32, b: f32, c: f32) -> f32 {
    (f64::from(a) * f64::from(b) + f64::from(c)) as f32
}

/// The sum of `start` and the products of the pairs, in order.
#[inline]
fn sum_of_products(start: Value, pairs: impl Iterator<Item = (Value, Value)>) -> Value {
    pairs.fold(start, |sum, (a, b)| {
        let number = multiply_add(a.float(), b.float(), sum.float());
        Value::from_float(flushed(number), sum.poison | a.poison | b.poison)
    })
}

fn math(function: Function, x: f32, y: f32) -> f32 {
    match function {
        Function::Inv => 1.0 / x,
        Function::Log => libm::log2f(x),
        Function::Exp => libm::exp2f(x),
        Function::Sqrt => x.sqrt(),
        Function::Rsq => (1.0 / f64::from(x).sqrt()) as f32,
        Function::Sin => libm::sinf(x),
        Function::Cos => libm::cosf(x),
        Function::Pow => libm::powf(x.abs(), y),
        _ => x / y,
    }
}

impl Thread {
    pub(super) fn float_arithmetic(&self, instruction: &Instruction, lanes: &mut Lanes) {
        match (instruction.opcode, instruction.detail) {
            (_, Detail::Math(function)) => map(lanes, |x, y, _| math(function, x, y)),
            (Opcode::Add, _) => map(lanes, |a, b, _| a + b),
            (Opcode::Mul, _) => map(lanes, |a, b, _| a * b),
            (Opcode::Mad, _) => map(lanes, |a, b, c| multiply_add(b, c, a)),
            (Opcode::Lrp, _) => map(lanes, |a, b, c| multiply_add(a, b, (1.0 - a) * c)),
            // The result is below 1, even for a tiny negative number.
            (Opcode::Frc, _) => map(lanes, |a, _, _| match a - a.floor() {
                1.0 => 1f32.next_down(),
                fraction => fraction,
            }),
            (Opcode::Rndu, _) => map(lanes, |a, _, _| a.ceil()),
            (Opcode::Rndd, _) => map(lanes, |a, _, _| a.floor()),
            (Opcode::Rnde, _) => map(lanes, |a, _, _| a.round_ties_even()),
            (Opcode::Rndz, _) => map(lanes, |a, _, _| a.trunc()),
            (Opcode::Mac, _) => lanes.map(|lane, [a, b, _]| {
                sum_of_products(
                    self.accumulated(instruction.destination.ty, lane),
                    [(a, b)].into_iter(),
                )
            }),
            (Opcode::Line | Opcode::Pln, _) => self.evaluate_equation(instruction, lanes),
            (opcode, _) => dot_product(opcode, lanes),
        }
    }

    /// The first source names an equation of four floats, of which the third is not used.
    fn evaluate_equation(&self, instruction: &Instruction, lanes: &mut Lanes) {
        let four = Operand {
            region: Region::new(0, 4, 1),
            ..instruction.sources[0]
        };
        let mut equation = lanes.results;
        let at_least_four = Instruction {
            lanes: 4,
            sources: Vec::new(),
            ..*instruction
        };
        self.read(&at_least_four, &four, &mut equation);
        let [p, q, _, r, ..] = equation;
        let coordinates = instruction.sources[1];
        let (Opcode::Pln, Place::General(first, _)) = (instruction.opcode, coordinates.place)
        else {
            return lanes.map(|_, [_, u, _]| sum_of_products(r, [(p, u)].into_iter()));
        };
        // Each eight lanes have a register of one coordinate, and then one of the other.
        for (axis, values) in (0..).zip(&mut lanes.sources[1..]) {
            let coordinate = Operand {
                place: Place::General(first + axis, 0),
                region: Region::new(2 * REGISTER_BYTES as u8 / 4, 8, 1),
                ..coordinates
            };
            self.read(instruction, &coordinate, values);
        }
        lanes.map(|_, [_, u, v]| sum_of_products(r, [(p, u), (q, v)].into_iter()));
    }
}

/// Each four lanes get the product of their two vectors.
fn dot_product(opcode: Opcode, lanes: &mut Lanes) {
    let [a, b, _] = lanes.sources;
    let length = match opcode {
        Opcode::Dp2 => 2,
        Opcode::Dp4 => 4,
        _ => 3,
    };
    lanes.map(|lane, _| {
        let first = lane & !3;
        let start = if opcode == Opcode::Dph {
            b[first + 3]
        } else {
            Value::default()
        };
        sum_of_products(start, (first..first + length).map(|at| (a[at], b[at])))
    });
}
