//! Arithmetic, logic and conversions.

use tepui_ir::{Alu, Inst as IrInst, Type};

use super::{NO_WORDS, Selected, Selector, Words, data_type, each, one};
use crate::build::Builder;
use crate::code::DataType::{self, D, F, Ud};
use crate::code::{Class, Condition, Inst, Opcode, Operand};

impl Selector<'_> {
    pub(super) fn alu(&mut self, alu: Alu, inst: &IrInst) -> Selected<Words> {
        let operands = self.body.operands(inst);
        let mut sources = [NO_WORDS; 4];
        for (words, &operand) in sources.iter_mut().zip(operands) {
            *words = self.words(operand);
            if self.ty(operand).is_scalar() {
                *words = [words[0]; 4];
            }
        }
        let (first, [x, y, ..]) = (self.ty(operands[0]), sources);
        let b = &mut self.b;
        match alu {
            Alu::Dot => return Ok(one(dot(b, &x[..first.width()], &y))),
            Alu::PackHalf2x16 => return Ok(one(pack_halves(b, x[0], x[1]))),
            Alu::UnpackHalf2x16 => return Ok(each(inst.ty, |half| unpack_half(b, x[0], half))),
            _ => {}
        }
        let mut words = NO_WORDS;
        for (index, word) in words[..inst.ty.width()].iter_mut().enumerate() {
            let sources = sources.map(|source| source[index]);
            let found = any_type(&mut self.b, alu, [first, inst.ty], sources).or_else(|| {
                match data_type(first) {
                    F => float(&mut self.b, alu, sources),
                    ty => integer(&mut self.b, alu, ty, sources),
                }
            });
            *word = found.ok_or_else(|| self.refusal(&format!("`{}`", alu.name())))?;
        }
        Ok(words)
    }
}

fn any_type(b: &mut Builder, alu: Alu, [from, to]: [Type; 2], sources: Words) -> Option<Operand> {
    let ([x, y, z, _], ty) = (sources, data_type(from));
    Some(match alu {
        Alu::Equal => b.compare(Condition::Equal, ty, x, y),
        Alu::NotEqual => b.compare(Condition::NotEqual, ty, x, y),
        Alu::Less => b.compare(Condition::Less, ty, x, y),
        Alu::LessEqual => b.compare(Condition::LessEqual, ty, x, y),
        Alu::Select => b.select(data_type(to), x, y, z),
        Alu::Min => b.op(Opcode::Min, ty, &[x, y]),
        Alu::Max => b.op(Opcode::Max, ty, &[x, y]),
        Alu::Clamp if (y, z) == (Operand::float(0.0), Operand::float(1.0)) => b.saturate(x),
        Alu::Clamp => {
            let raised = b.op(Opcode::Max, ty, &[x, y]);
            b.op(Opcode::Min, ty, &[raised, z])
        }
        Alu::Bitcast => b.as_type(x, data_type(to)),
        Alu::Convert => convert(b, x, from, to),
        _ => return None,
    })
}

fn convert(b: &mut Builder, x: Operand, from: Type, to: Type) -> Operand {
    let (source, target) = (data_type(from), data_type(to));
    if from.is_bool() && target == F {
        b.select(F, x, Operand::float(1.0), Operand::float(0.0))
    } else if from.is_bool() {
        b.as_type(x, D).negated_if(!to.is_bool())
    } else if to.is_bool() {
        b.compare(
            Condition::NotEqual,
            source,
            x,
            Operand::immediate(0, source),
        )
    } else if (source == F) == (target == F) {
        x
    } else {
        let x = b.as_type(x, source);
        b.convert(x, target)
    }
}

fn float(b: &mut Builder, alu: Alu, sources: Words) -> Option<Operand> {
    let [x, y, z, _] = sources.map(|source| b.as_type(source, F));
    let unary = match alu {
        Alu::Floor => Opcode::Rndd,
        Alu::Ceil => Opcode::Rndu,
        Alu::Trunc => Opcode::Rndz,
        Alu::Round | Alu::RoundEven => Opcode::Rnde,
        Alu::Fract => Opcode::Frc,
        Alu::Sqrt => Opcode::Sqrt,
        Alu::InverseSqrt => Opcode::Rsq,
        Alu::Exp2 => Opcode::Exp,
        Alu::Log2 => Opcode::Log,
        Alu::Sin => Opcode::Sin,
        Alu::Cos => Opcode::Cos,
        _ => return float_formula(b, alu, [x, y, z]),
    };
    Some(b.float_op(unary, &[x]))
}

fn float_formula(b: &mut Builder, alu: Alu, [x, y, z]: [Operand; 3]) -> Option<Operand> {
    let [zero, one] = [0.0, 1.0].map(Operand::float);
    Some(match alu {
        Alu::Neg => x.negated(),
        Alu::Abs if !b.is_exact && b.range(x).is_positive() => x,
        Alu::Abs => x.magnitude(),
        Alu::Add => b.float_op(Opcode::Add, &[x, y]),
        Alu::Sub => b.float_op(Opcode::Add, &[x, y.negated()]),
        Alu::Mul => b.float_op(Opcode::Mul, &[x, y]),
        Alu::Div => divide(b, x, y),
        Alu::Pow => b.float_op(Opcode::Pow, &[x, y]),
        Alu::Fma => b.float_op(Opcode::Mad, &[z, x, y]),
        Alu::Mix => b.float_op(Opcode::Lrp, &[z, y, x]),
        Alu::Mod => {
            let quotient = divide(b, x, y);
            let whole = b.float_op(Opcode::Rndd, &[quotient]);
            let multiple = b.float_op(Opcode::Mul, &[whole, y]);
            b.float_op(Opcode::Add, &[x, multiple.negated()])
        }
        Alu::Step if b.is_exact => {
            let is_below = b.compare(Condition::Less, F, y, x);
            b.select(F, is_below, zero, one)
        }
        Alu::Step => {
            let is_reached = b.compare(Condition::GreaterEqual, F, y, x);
            b.select(F, is_reached, one, zero)
        }
        Alu::Sign => {
            let is_nonzero = b.compare(Condition::NotEqual, F, x, zero);
            let sign = b.int_op(Opcode::And, x, Operand::uint(1 << 31));
            let unit = b.int_op(Opcode::Or, sign, one);
            b.select(D, is_nonzero, unit, sign).with_type(F)
        }
        _ => return None,
    })
}

/// By a reciprocal, which other quotients can share. `fuse` joins those that none does.
pub fn divide(b: &mut Builder, x: Operand, y: Operand) -> Operand {
    let reciprocal = b.float_op(Opcode::Inv, &[y]);
    b.float_op(Opcode::Mul, &[x, reciprocal])
}

pub fn dot(b: &mut Builder, x: &[Operand], y: &[Operand]) -> Operand {
    let mut sum = b.float_op(Opcode::Mul, &[x[0], y[0]]);
    for (&x, &y) in x.iter().zip(y).skip(1) {
        let product = b.float_op(Opcode::Mul, &[x, y]);
        sum = b.float_op(Opcode::Add, &[sum, product]);
    }
    sum
}

fn integer(b: &mut Builder, alu: Alu, ty: DataType, [x, y, z, w]: Words) -> Option<Operand> {
    Some(match alu {
        Alu::Neg => b.as_type(x, D).negated(),
        Alu::Abs if b.range(x).is_positive() => x,
        Alu::Abs => b.as_type(x, D).magnitude(),
        Alu::Add => b.int_op(Opcode::Add, x, y),
        Alu::Sub => {
            let negative = b.as_type(y, D).negated();
            b.int_op(Opcode::Add, x, negative)
        }
        Alu::Mul => b.multiply(x, y),
        Alu::MulHigh => b.op(Opcode::MulHigh, ty, &[x, y]),
        Alu::Div => b.op(Opcode::Quotient, ty, &[x, y]),
        Alu::Mod => b.op(Opcode::Remainder, ty, &[x, y]),
        Alu::Sign => {
            let lowered = b.int_op(Opcode::Min, x, Operand::int(1));
            b.int_op(Opcode::Max, lowered, Operand::int(-1))
        }
        Alu::Not => b.not(x),
        Alu::And => b.logic(Opcode::And, x, y),
        Alu::Or => b.logic(Opcode::Or, x, y),
        Alu::Xor => b.logic(Opcode::Xor, x, y),
        Alu::ShiftLeft => b.int_op(Opcode::Shl, x, y),
        Alu::ShiftRight if ty == D => b.int_op(Opcode::Asr, x, y),
        Alu::ShiftRight => b.op(Opcode::Shr, Ud, &[x, y]),
        Alu::BitCount => b.op(Opcode::Cbit, Ud, &[x]),
        Alu::BitReverse => b.op(Opcode::Bfrev, Ud, &[x]),
        Alu::FindLsb => b.op(Opcode::Fbl, Ud, &[x]),
        Alu::FindMsb => highest_bit(b, ty, x),
        Alu::BitfieldExtract => extract_field(b, ty, x, y, z),
        Alu::BitfieldInsert => {
            let mask = b.op(Opcode::Bfi1, Ud, &[w, z]);
            let inserted = b.op(Opcode::Bfi2, Ud, &[mask, y, x]);
            unless_whole(b, w, y, inserted)
        }
        _ => return None,
    })
}

/// The first bit that differs from the sign, or -1.
fn highest_bit(b: &mut Builder, ty: DataType, mut x: Operand) -> Operand {
    if ty == D {
        let signs = b.int_op(Opcode::Asr, x, Operand::int(31));
        x = b.logic(Opcode::Xor, x, signs);
    }
    let zeros = b.op(Opcode::Lzd, Ud, &[x]).with_type(D);
    b.int_op(Opcode::Add, zeros.negated(), Operand::int(31))
}

pub fn extract_field(
    b: &mut Builder,
    ty: DataType,
    x: Operand,
    at: Operand,
    bits: Operand,
) -> Operand {
    match (at.bits(), bits.bits()) {
        (_, Some(0)) => Operand::int(0),
        (_, Some(count @ 1..=32)) if ty == Ud => {
            let lowered = b.op(Opcode::Shr, Ud, &[x, at]);
            b.int_op(
                Opcode::And,
                lowered,
                Operand::uint(u32::MAX >> (32 - count)),
            )
        }
        (Some(at), Some(count @ 1..=32)) if at <= 32 - count => {
            let raised = b.int_op(Opcode::Shl, x, Operand::uint(32 - count - at));
            b.int_op(Opcode::Asr, raised, Operand::uint(32 - count))
        }
        _ => {
            let field = b.op(Opcode::Bfe, ty, &[bits, at, x]);
            unless_whole(b, bits, x, field)
        }
    }
}

/// The hardware reads only five bits of a field's width.
fn unless_whole(b: &mut Builder, bits: Operand, whole: Operand, part: Operand) -> Operand {
    let is_whole = b.compare(Condition::Greater, D, bits, Operand::int(31));
    b.select(D, is_whole, whole, part)
}

fn half_float(b: &Builder) -> DataType {
    if b.device.has_half_type {
        DataType::Hf
    } else {
        DataType::W
    }
}

fn pack_halves(b: &mut Builder, low: Operand, high: Operand) -> Operand {
    let op = if b.device.has_half_type {
        Opcode::Mov
    } else {
        Opcode::ToHalf
    };
    let half_of = |half| Operand::NULL.half_word(half_float(b), half);
    let targets = [half_of(0), half_of(1)];
    let [low, high] = [low, high].map(|value| {
        let value = b.as_type(value, F);
        let value = if value.reg().is_some() {
            value
        } else {
            b.moved(value)
        };
        let converted = b.define(Inst::writing(op, targets[0], &[value]), Class::Varying);
        converted.half_word(DataType::Uw, 0)
    });
    let mut joined = Inst::writing(Opcode::Mov, targets[1].with_type(DataType::Uw), &[high]);
    joined.base = Operand::new(low.storage, Ud);
    b.define(joined, Class::Varying).with_type(Ud)
}

pub fn unpack_half(b: &mut Builder, word: Operand, half: usize) -> Operand {
    let op = if b.device.has_half_type {
        Opcode::Mov
    } else {
        Opcode::FromHalf
    };
    let word = if word.plain_reg().is_some() {
        word
    } else {
        b.moved(word)
    };
    let source = word.half_word(half_float(b), half as u8);
    b.define(Inst::new(op, F, &[source]), Class::Varying)
}
