//! Range analysis: bounds on each value, from those on its sources.
//!
//! An integer's bounds are those of its bits read as signed. A float's hold unless it is NaN, and
//! shaders clamp values to be rid of that, so it is known too whether it may be.

use super::Builder;
use crate::code::{DataType, Inst, Opcode, Operand};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
    /// It is not NaN, unless infinities have cancelled.
    pub is_number: bool,
}

impl Range {
    pub const UNKNOWN: Range = Range::new(f64::NEG_INFINITY, f64::INFINITY).number_if(false);
    const UNIT: Range = Range::new(0.0, 1.0);
    const POSITIVE: Range = Range::new(0.0, f64::INFINITY);

    const fn new(low: f64, high: f64) -> Range {
        Range {
            low,
            high,
            is_number: true,
        }
    }

    const fn number_if(self, is_number: bool) -> Range {
        Range { is_number, ..self }
    }

    pub fn is_within(self, low: f64, high: f64) -> bool {
        self.low >= low && self.high <= high
    }

    pub fn is_positive(self) -> bool {
        self.low >= 0.0
    }

    /// The bits that a value in this range may have set.
    pub fn possible_bits(self) -> u32 {
        match self.is_within(0.0, i32::MAX.into()) {
            true => (self.high as u32 + 1).next_power_of_two() - 1,
            false => u32::MAX,
        }
    }

    fn union(self, other: Range) -> Range {
        Range::new(self.low.min(other.low), self.high.max(other.high))
    }

    fn plus(self, other: Range) -> Range {
        Range::new(self.low + other.low, self.high + other.high)
    }

    fn times(self, other: Range) -> Range {
        let product = |x: f64, y: f64| if x == 0.0 || y == 0.0 { 0.0 } else { x * y };
        let with = |x: f64| {
            let (first, second) = (product(x, other.low), product(x, other.high));
            Range::new(first.min(second), first.max(second))
        };
        with(self.low).union(with(self.high))
    }

    fn magnitude(self) -> Range {
        let nearest = self.low.max(-self.high).max(0.0);
        Range::new(nearest, self.high.max(-self.low))
    }

    /// Through a function that never falls.
    fn through(self, function: impl Fn(f64) -> f64) -> Range {
        Range::new(function(self.low), function(self.high))
    }

    /// As a type holds it: a float rounds, and an integer may wrap round.
    fn as_type(self, ty: DataType) -> Range {
        match ty {
            DataType::F if self.low <= self.high => self
                .through(|x| (x as f32).into())
                .number_if(self.is_number),
            _ if ty != DataType::F && self.is_within(i32::MIN.into(), i32::MAX.into()) => self,
            _ => Range::UNKNOWN,
        }
    }
}

impl Builder {
    /// The values that an operand can have.
    pub fn range(&self, operand: Operand) -> Range {
        if let Some(bits) = operand.bits() {
            let number = match operand.ty {
                DataType::F => f32::from_bits(bits).into(),
                DataType::D | DataType::Ud => (bits as i32).into(),
                DataType::Uw => bits.into(),
                DataType::W => (bits as i16).into(),
                _ => return Range::UNKNOWN,
            };
            return Range::new(number, number).as_type(operand.ty);
        }
        let mut range = match operand.ty {
            DataType::Ub => Range::new(0.0, u8::MAX.into()),
            DataType::Uw => Range::new(0.0, u16::MAX.into()),
            DataType::W => Range::new(i16::MIN.into(), i16::MAX.into()),
            _ => self.range_of_register(operand).unwrap_or(Range::UNKNOWN),
        };
        let is_number = range.is_number;
        if operand.absolute {
            range = range.magnitude();
        }
        if operand.negate {
            range = Range::new(-range.high, -range.low);
        }
        range.number_if(is_number).as_type(operand.ty)
    }

    fn range_of_register(&self, operand: Operand) -> Option<Range> {
        let &(place, range) = self.facts.get(operand.whole_reg()?.index())?;
        let written = super::result_type(self.code.insts.get(place as usize)?);
        if (written == DataType::F) == (operand.ty == DataType::F) {
            return Some(range);
        }
        let (_, constant) = self.float_choice(Operand::of(operand.reg()?, DataType::F))?;
        Some(self.range(constant).union(Range::new(0.0, 0.0)))
    }

    pub(super) fn range_of_result(&self, inst: &Inst) -> Range {
        if inst.op == Opcode::Cmp {
            return Range::new(-1.0, 0.0);
        }
        if !inst.base.is_null() || inst.message.is_some() || inst.dst.ty.bytes() != 4 {
            return Range::UNKNOWN;
        }
        let mut ranges = [Range::UNKNOWN; 3];
        for (range, &source) in ranges.iter_mut().zip(inst.sources()) {
            *range = self.range(source);
        }
        let [x, y, _] = ranges;
        // An unsigned source whose top bit may be set is not in the order of its bounds.
        let is_ordered = inst.sources[0].ty != DataType::Ud || (x.is_positive() && y.is_positive());
        let range = match inst.op {
            Opcode::Sel => x.union(y),
            Opcode::Add => x.plus(y),
            Opcode::Mul if inst.sources[0] == inst.sources[1] => x.magnitude().times(x.magnitude()),
            Opcode::Mul => x.times(y),
            Opcode::Min if is_ordered => Range::new(x.low.min(y.low), x.high.min(y.high)),
            Opcode::Max if is_ordered => Range::new(x.low.max(y.low), x.high.max(y.high)),
            Opcode::Mov if inst.sources[0].ty == DataType::Ud && !x.is_positive() => Range::UNKNOWN,
            Opcode::Mov if inst.dst.ty == DataType::Ud && !x.is_positive() => Range::UNKNOWN,
            Opcode::Mov if inst.dst.ty == DataType::F => x.number_if(true),
            Opcode::Mov => x.through(f64::trunc),
            _ if inst.dst.ty == DataType::F => float_range(inst.op, ranges),
            _ => integer_range(inst, x, y),
        };
        let mut sources = ranges.iter().zip(inst.sources());
        let has_numbers =
            sources.all(|(range, source)| range.is_number || source.ty != DataType::F);
        let range = match inst.op {
            _ if inst.saturates => Range::UNIT,
            // Of NaN and a number, these give the number.
            Opcode::Min | Opcode::Max if !has_numbers => {
                let others = [(x, y), (y, x)]
                    .into_iter()
                    .filter(|pair| !pair.0.is_number);
                let all = others.fold(range, |all, pair| all.union(pair.1));
                all.number_if(x.is_number || y.is_number)
            }
            _ if !has_numbers && inst.dst.ty != DataType::F => Range::UNKNOWN,
            _ => range.number_if(range.is_number && has_numbers),
        };
        range.as_type(inst.dst.ty)
    }
}

fn float_range(op: Opcode, [x, y, z]: [Range; 3]) -> Range {
    match op {
        Opcode::Mad => x.plus(y.times(z)),
        Opcode::Lrp if x.is_within(0.0, 1.0) => y.union(z),
        Opcode::Frc => Range::UNIT,
        Opcode::Rndd => x.through(f64::floor),
        Opcode::Rndu => x.through(f64::ceil),
        Opcode::Rnde => x.through(f64::round_ties_even),
        Opcode::Rndz => x.through(f64::trunc),
        Opcode::Exp => Range::POSITIVE,
        Opcode::Sqrt if x.is_within(0.0, 1.0) => Range::UNIT,
        Opcode::Pow if x.is_within(0.0, 1.0) && y.low > 0.0 => Range::UNIT,
        Opcode::Pow if x.is_positive() && y.low > 0.0 => Range::POSITIVE,
        Opcode::Sqrt if x.is_positive() => Range::POSITIVE,
        Opcode::Inv | Opcode::Rsq if x.low > 0.0 => Range::POSITIVE,
        _ => Range::UNKNOWN,
    }
}

fn integer_range(inst: &Inst, x: Range, y: Range) -> Range {
    let up_to = |bits: u32| Range::new(0.0, bits.into());
    let scale = inst.sources[1].bits().map(|n| f64::from(1u32 << (n & 31)));
    let is_boolean = |range: Range| range.is_within(-1.0, 0.0);
    // A source of a logic instruction is inverted, and not negated.
    let is_inverted = inst.sources().iter().any(|source| source.negate);
    match (inst.op, scale) {
        (Opcode::And | Opcode::Or | Opcode::Xor, _) if is_inverted => Range::UNKNOWN,
        (Opcode::And | Opcode::Or | Opcode::Xor, _) if is_boolean(x) && is_boolean(y) => {
            Range::new(-1.0, 0.0)
        }
        (Opcode::Not, _) => Range::new(-1.0 - x.high, -1.0 - x.low),
        (Opcode::And, _) => up_to(x.possible_bits() & y.possible_bits()),
        (Opcode::Or | Opcode::Xor, _) => up_to(x.possible_bits() | y.possible_bits()),
        (Opcode::Min, _) if y.is_positive() => Range::new(0.0, y.high),
        (Opcode::Shl, Some(scale)) => x.through(|bound| bound * scale),
        (Opcode::Shr, Some(scale)) if !x.is_positive() => {
            up_to((f64::from(u32::MAX) / scale) as u32)
        }
        (Opcode::Shr | Opcode::Asr, Some(scale)) => {
            x.through(|bound| (bound.clamp(i32::MIN.into(), i32::MAX.into()) / scale).floor())
        }
        (Opcode::Cbit | Opcode::Lzd, _) => up_to(32),
        (Opcode::Remainder, _) if x.is_positive() && y.low > 0.0 => Range::new(0.0, y.high),
        _ => Range::UNKNOWN,
    }
}
