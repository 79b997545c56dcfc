//! The algebra that shows only once vectors have been taken apart and addresses spelled out.

use super::Builder;
use crate::code::{Condition, DataType, Inst, Opcode, Operand};

const ZERO: Operand = Operand::float(0.0);
const ONE: Operand = Operand::float(1.0);

/// The hardware takes an immediate only as the last source, and the rules look for it there.
pub fn put_immediate_last(inst: &mut Inst) {
    let [x, y, z] = inst.sources;
    if inst.op == Opcode::Mad && y.is_immediate() {
        inst.sources = [x, z, y];
    } else if x.is_immediate() && (inst.op.is_commutative() || inst.op == Opcode::Cmp) {
        inst.sources = [y, x, z];
        inst.condition = inst.condition.map(Condition::mirrored);
    }
}

impl Builder {
    /// A cheaper way to an instruction's value, if there is one.
    pub(super) fn simplify(&mut self, inst: &Inst) -> Option<Operand> {
        let [x, y, _] = inst.sources;
        match (inst.op, inst.dst.ty) {
            (Opcode::Cmp, _) => self.comparison(inst, x, y),
            (Opcode::Mov, ty) if !inst.saturates => self.conversion(ty, x),
            (_, DataType::F) if inst.is_exact => None,
            (_, DataType::F) => self.float_rule(inst.op, inst.sources),
            (op, ty) => self.integer_rule(op, ty, inst.sources),
        }
    }

    fn comparison(&mut self, inst: &Inst, x: Operand, y: Operand) -> Option<Operand> {
        let (condition, left, right) = (inst.condition?, self.range(x), self.range(y));
        if x.ty == DataType::F {
            // A float that was made from a boolean is compared to get the boolean back.
            let (boolean, constant) = self.float_choice(x).filter(|c| !c.0.negate)?;
            let [yes, no] =
                [constant.number()?, 0.0].map(|side| Some(condition.holds(side, y.number()?)));
            let [yes, no] = [yes?, no?].map(|holds| Operand::int(-i32::from(holds)));
            return Some(self.select(DataType::D, boolean, yes, no));
        }
        if condition == Condition::NotEqual && y.bits() == Some(0) {
            let unsigned = x.negated_if(x.negate);
            if !x.absolute && self.range(unsigned).is_within(-1.0, 0.0) {
                return Some(unsigned.with_type(DataType::D));
            }
        }
        let is_ordered = x.ty == DataType::D || (left.is_positive() && right.is_positive());
        let [least, most] = [(left.low, right.high), (left.high, right.low)];
        let holds = condition.holds(least.0, least.1);
        let is_decided = match condition.is_ordered() {
            true => is_ordered && holds == condition.holds(most.0, most.1),
            false => left.high < right.low || left.low > right.high,
        };
        is_decided.then(|| Operand::int(-i32::from(holds)))
    }

    fn conversion(&mut self, ty: DataType, x: Operand) -> Option<Operand> {
        if x.ty != DataType::F || ty == DataType::F {
            return None;
        }
        let (op, [inner, addend, _]) = self.view(x)?;
        match op {
            Opcode::Rndz => Some(self.convert(inner, ty)),
            Opcode::Rndd if self.range(inner).is_positive() => Some(self.convert(inner, ty)),
            // The centre of a pixel, back to its number.
            Opcode::Add if addend.number() == Some(0.5) => match self.view(inner)? {
                (Opcode::Mov, [whole, ..]) if whole.ty == DataType::Uw => {
                    Some(self.convert(whole, ty))
                }
                _ => None,
            },
            Opcode::Mov if inner.ty != DataType::F && self.range(inner).is_within(0.0, 65536.0) => {
                Some(match inner.ty.bytes() {
                    4 => self.as_type(inner, ty),
                    _ => self.convert(inner, ty),
                })
            }
            _ => None,
        }
    }

    /// These may lose a NaN or the sign of zero, or round otherwise.
    fn float_rule(&mut self, op: Opcode, [x, y, z]: [Operand; 3]) -> Option<Operand> {
        match (op, y.number()) {
            (Opcode::Mov, _) => self.saturation(x),
            (Opcode::Add, Some(0.0)) | (Opcode::Mul, Some(1.0)) => Some(x),
            (Opcode::Mul, Some(0.0)) => Some(ZERO),
            (Opcode::Mul, Some(-1.0)) => Some(x.negated()),
            (Opcode::Mul, _) => self.product(x, y),
            (Opcode::Min | Opcode::Max, _) => self.extreme(op, x, y),
            (Opcode::Mad, _) => self.multiply_add(x, y, z),
            (Opcode::Lrp, _) => self.interpolation(x, y, z),
            (Opcode::Pow, Some(exponent)) => self.power(x, exponent),
            (Opcode::Inv | Opcode::Rsq | Opcode::Sqrt | Opcode::Exp, _) => self.function(op, x),
            _ => None,
        }
    }

    fn saturation(&mut self, x: Operand) -> Option<Operand> {
        let range = self.range(x);
        if range.is_within(0.0, 1.0) && range.is_number {
            return Some(x);
        }
        match self.view(x)? {
            (Opcode::Max, [inner, bound, _]) if bound.number()? <= 0.0 => {
                Some(self.saturate(inner))
            }
            (Opcode::Min, [inner, bound, _]) if bound.number()? >= 1.0 => {
                Some(self.saturate(inner))
            }
            _ => None,
        }
    }

    fn product(&mut self, x: Operand, y: Operand) -> Option<Operand> {
        if x == y && x.absolute {
            let plain = Operand {
                absolute: false,
                ..x
            };
            return Some(self.float_op(Opcode::Mul, &[plain, plain]));
        }
        if let (true, Some((Opcode::Sqrt, [square, ..]))) = (x == y, self.view(x)) {
            return self.range(square).is_positive().then_some(square);
        }
        let (boolean, constant) = self.float_choice(x).filter(|_| y.is_immediate())?;
        let scaled = self.float_op(Opcode::Mul, &[constant, y]);
        let boolean = match boolean.negate {
            true => self.not(boolean.negated()),
            false => boolean,
        };
        Some(self.select(DataType::F, boolean, scaled, ZERO))
    }

    fn extreme(&mut self, op: Opcode, x: Operand, y: Operand) -> Option<Operand> {
        let (left, right) = (self.range(x), self.range(y));
        let is_min = op == Opcode::Min;
        for (kept, own, other) in [(x, left, right), (y, right, left)] {
            let wins = if is_min {
                own.high <= other.low
            } else {
                own.low >= other.high
            };
            if x == y || wins && own.is_number {
                return Some(kept);
            }
        }
        let is_saturation = match is_min {
            true => y == ONE && left.is_positive() && left.is_number,
            false => y == ZERO && left.high <= 1.0,
        };
        is_saturation.then(|| self.saturate(x))
    }

    /// `addend + x * y`
    fn multiply_add(&mut self, addend: Operand, x: Operand, y: Operand) -> Option<Operand> {
        let is_trivial = matches!(y.number(), Some(0.0 | 1.0 | -1.0));
        (is_trivial || x.is_immediate() || addend.number() == Some(0.0)).then(|| {
            let product = self.float_op(Opcode::Mul, &[x, y]);
            self.float_op(Opcode::Add, &[addend, product])
        })
    }

    fn interpolation(&mut self, weight: Operand, end: Operand, start: Operand) -> Option<Operand> {
        if let Some((boolean, ONE)) = self.float_choice(weight) {
            let sides = if boolean.negate {
                [start, end]
            } else {
                [end, start]
            };
            let boolean = boolean.negated_if(boolean.negate);
            return Some(self.select(DataType::F, boolean, sides[0], sides[1]));
        }
        match (weight.number(), end.number(), start.number()) {
            _ if start == end => Some(start),
            (Some(0.0), ..) => Some(start),
            (Some(1.0), ..) => Some(end),
            (_, _, Some(0.0)) => Some(self.float_op(Opcode::Mul, &[weight, end])),
            (Some(_), Some(_), _) | (Some(_), _, Some(_)) => {
                let rest = self.float_op(Opcode::Add, &[ONE, weight.negated()]);
                let far = self.float_op(Opcode::Mul, &[end, weight]);
                let near = self.float_op(Opcode::Mul, &[start, rest]);
                Some(self.float_op(Opcode::Add, &[far, near]))
            }
            (_, Some(0.0), _) => {
                Some(self.float_op(Opcode::Mad, &[start, start, weight.negated()]))
            }
            _ => None,
        }
    }

    fn power(&mut self, x: Operand, exponent: f64) -> Option<Operand> {
        match exponent {
            1.0 => Some(x),
            2.0 => Some(self.float_op(Opcode::Mul, &[x, x])),
            0.5 => Some(self.float_op(Opcode::Sqrt, &[x])),
            -1.0 => Some(self.float_op(Opcode::Inv, &[x])),
            _ => None,
        }
    }

    fn function(&mut self, op: Opcode, x: Operand) -> Option<Operand> {
        let (inner_op, [inner, other, _]) = self.view(x)?;
        let joined = match (op, inner_op) {
            (Opcode::Inv, Opcode::Inv) | (Opcode::Exp, Opcode::Log) => return Some(inner),
            (Opcode::Inv, Opcode::Sqrt) | (Opcode::Sqrt, Opcode::Inv) => Opcode::Rsq,
            (Opcode::Inv, Opcode::Rsq) | (Opcode::Rsq, Opcode::Inv) => Opcode::Sqrt,
            (Opcode::Sqrt, Opcode::Mul) if inner == other => return Some(inner.magnitude()),
            _ => return None,
        };
        Some(self.float_op(joined, &[inner]))
    }

    fn integer_rule(&mut self, op: Opcode, ty: DataType, sources: [Operand; 3]) -> Option<Operand> {
        use Opcode::*;
        let [x, y, _] = sources;
        let (left, right) = (self.range(x), self.range(y));
        if x.ty.bytes() != 4 {
            return None;
        }
        match (op, y.bits()) {
            (Add | Or | Xor | Shl | Shr | Asr, Some(0)) | (Mul | Quotient, Some(1)) => Some(x),
            (And | Mul, Some(0)) | (Or, Some(u32::MAX)) => Some(y),
            (Mul, Some(u32::MAX)) => Some(x.negated()),
            (Xor, Some(u32::MAX)) => Some(self.not(x)),
            (And, Some(mask)) if left.possible_bits() & !mask == 0 => Some(x),
            (And | Or | Min | Max, _) if x == y => Some(x),
            (Not, _) => match self.view(x) {
                Some((Not, [inner, ..])) => Some(inner),
                _ => None,
            },
            (Min | Max, _) if ty == DataType::D || (left.is_positive() && right.is_positive()) => {
                let [lower, upper] = match (left.high <= right.low, right.high <= left.low) {
                    (true, _) => [x, y],
                    (_, true) => [y, x],
                    _ => return None,
                };
                Some(if op == Min { lower } else { upper })
            }
            (Quotient | Remainder, Some(divisor)) if divisor.is_power_of_two() => {
                (ty == DataType::Ud || left.is_positive()).then(|| match op {
                    Quotient => self.op(Shr, DataType::Ud, &[x, Operand::uint(divisor.ilog2())]),
                    _ => self.int_op(And, x, Operand::uint(divisor - 1)),
                })
            }
            (_, Some(constant)) => self.merge_constants(op, ty, x, constant),
            _ => None,
        }
    }

    /// Joins an op with a constant to the one with a constant before it.
    fn merge_constants(&mut self, op: Opcode, ty: DataType, x: Operand, k: u32) -> Option<Operand> {
        use Opcode::*;
        let (inner_op, [inner, constant, _]) = self.view(x)?;
        let j = constant.bits().filter(|_| constant.ty.bytes() == 4)?;
        if inner.has_modifier() && !inner_op.takes_modifiers() || inner.ty.bytes() != 4 {
            return None;
        }
        let (op, merged) = match (op, inner_op) {
            (Add, Add) => (Add, j.wrapping_add(k)),
            (And, And) => (And, j & k),
            (Or, Or) => (Or, j | k),
            (Shl, Shl) | (Shr, Shr) | (Asr, Asr) if j < 32 && k < 32 - j => (op, j + k),
            (Shl, Shr) if j == k => (And, u32::MAX.wrapping_shl(k)),
            (Shl, Mul) => return Some(self.multiply(inner, Operand::uint(j.wrapping_shl(k)))),
            _ => return None,
        };
        Some(self.op(op, ty, &[inner, Operand::immediate(merged, ty)]))
    }
}
