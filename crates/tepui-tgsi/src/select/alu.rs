//! Arithmetic, logic and conversions on 32-bit numbers and booleans. True is `~0`.

use smallvec::SmallVec;
use tepui_ir::{Alu, Inst, Op, Scalar, Value};

use super::lanes::{Lane, Lanes};
use super::{Selected, Selector, words_each};
use crate::code::{File, Opcode, Operands, Shape};
use crate::unsupported;

pub const ALL_ONES: Lane = Lane::Bits(u32::MAX);
pub const ZERO: Lane = Lane::Bits(0);

/// The opcode that takes an op's operands as they are.
fn direct_opcode(alu: Alu, operand: Scalar) -> Option<Opcode> {
    use Opcode::*;
    let by_kind = |float, signed, unsigned| match operand {
        Scalar::F32 => float,
        Scalar::I32 => Some(signed),
        _ => Some(unsigned),
    };
    match alu {
        Alu::Add => by_kind(Some(Add), Uadd, Uadd),
        Alu::Mul => by_kind(Some(Mul), Umul, Umul),
        Alu::Fma => by_kind(Some(Mad), Umad, Umad),
        Alu::Div => by_kind(Some(Div), Idiv, Udiv),
        Alu::Mod => by_kind(None, Mod, Umod),
        Alu::MulHigh => by_kind(None, ImulHi, UmulHi),
        Alu::Abs => by_kind(None, Iabs, Iabs),
        Alu::Sign => by_kind(Some(Ssg), Issg, Issg),
        Alu::Min => by_kind(Some(Min), Imin, Umin),
        Alu::Max => by_kind(Some(Max), Imax, Umax),
        Alu::Equal => by_kind(Some(Fseq), Useq, Useq),
        Alu::NotEqual => by_kind(Some(Fsne), Usne, Usne),
        Alu::Less => by_kind(Some(Fslt), Islt, Uslt),
        Alu::ShiftRight => by_kind(None, Ishr, Ushr),
        Alu::FindMsb => by_kind(None, Imsb, Umsb),
        Alu::BitfieldExtract => by_kind(None, Ibfe, Ubfe),
        Alu::Floor => Some(Flr),
        Alu::Ceil => Some(Ceil),
        Alu::Trunc => Some(Trunc),
        Alu::Round | Alu::RoundEven => Some(Round),
        Alu::Fract => Some(Frc),
        Alu::Sqrt => Some(Sqrt),
        Alu::InverseSqrt => Some(Rsq),
        Alu::Pow => Some(Pow),
        Alu::Exp2 => Some(Ex2),
        Alu::Log2 => Some(Lg2),
        Alu::Sin => Some(Sin),
        Alu::Cos => Some(Cos),
        Alu::And => Some(And),
        Alu::Or => Some(Or),
        Alu::Xor => Some(Xor),
        Alu::ShiftLeft => Some(Shl),
        Alu::BitCount => Some(Popc),
        Alu::BitReverse => Some(Brev),
        Alu::FindLsb => Some(Lsb),
        Alu::BitfieldInsert => Some(Bfi),
        _ => None,
    }
}

pub fn negated(lanes: &[Lane]) -> Lanes {
    lanes.iter().map(|lane| lane.negated()).collect()
}

impl Selector<'_, '_> {
    pub(super) fn alu(&mut self, alu: Alu, inst: &Inst) -> Selected<Lanes> {
        let values = self.body.operands(inst);
        let operand = self.ty(values[0]).component().unwrap_or(Scalar::F32);
        let result = inst.ty.component().unwrap_or(Scalar::F32);
        let mut lanes: SmallVec<[Lanes; 3]> = values.iter().map(|&v| self.lanes(v)).collect();
        self.is_precise = inst.mode.exact && matches!(operand, Scalar::F32 | Scalar::F64);
        if matches!(alu, Alu::BitfieldExtract | Alu::BitfieldInsert) {
            for range in lanes.iter_mut().rev().take(2) {
                *range = range[0].times(inst.ty.width());
            }
        }
        let lanes: SmallVec<[&[Lane]; 3]> = lanes.iter().map(|lanes| &lanes[..]).collect();
        let selected = match alu {
            Alu::Bitcast | Alu::Repack => Some(self.reinterpret(lanes[0])),
            Alu::Select => Some(self.choice(values[0], lanes[1], lanes[2], words_each(inst.ty))),
            _ if operand == Scalar::F64 || result == Scalar::F64 => {
                self.on_doubles(alu, [operand, result], &lanes)
            }
            Alu::Convert => Some(self.convert(operand, result, lanes[0])),
            _ => match direct_opcode(alu, operand) {
                Some(opcode) if opcode.shape() == Shape::Lanewise => {
                    Some(self.lanewise(opcode, &lanes))
                }
                Some(opcode) => Some(self.each_lane(opcode, &lanes)),
                None if operand == Scalar::F32 => self.on_floats(alu, values, &lanes),
                None => self.on_integers(alu, operand == Scalar::I32, &lanes),
            },
        };
        selected.ok_or_else(|| unsupported(self.span, &format!("`{}` of this type", alu.name())))
    }

    fn on_floats(&mut self, alu: Alu, values: &[Value], lanes: &[&[Lane]]) -> Option<Lanes> {
        let is_all = |lanes: &[Lane], number| lanes.iter().all(|&lane| lane == Lane::float(number));
        Some(match (alu, lanes) {
            (Alu::Neg, [x]) => negated(x),
            (Alu::Abs, [x]) => x.iter().map(|lane| lane.magnitude()).collect(),
            (Alu::Sub, [x, y]) => self.lanewise(Opcode::Add, &[x, &negated(y)]),
            (Alu::LessEqual, [x, y]) => self.lanewise(Opcode::Fsge, &[y, x]),
            (Alu::Step, [edge, x]) => self.lanewise(Opcode::Sge, &[x, edge]),
            (Alu::Mix, [x, y, weight]) => self.lanewise(Opcode::Lrp, &[weight, y, x]),
            (Alu::Clamp, [x, low, high]) if is_all(low, 0.0) && is_all(high, 1.0) => {
                self.saturate(x)
            }
            (Alu::Clamp, [x, low, high]) => {
                let raised = self.lanewise(Opcode::Max, &[x, low]);
                self.lanewise(Opcode::Min, &[&raised, high])
            }
            (Alu::Dot, [x, y]) => {
                let opcode =
                    [Opcode::Dp2, Opcode::Dp3, Opcode::Dp4][self.ty(values[0]).width() - 2];
                let sources = [x, y].map(|lanes| self.operand(lanes, Operands::Floats));
                self.compute(opcode, 1, &sources)
            }
            _ => return None,
        })
    }

    /// virglrenderer ignores modifiers on an integer system value, so a float is made of a copy.
    fn reinterpret(&mut self, lanes: &[Lane]) -> Lanes {
        let plain = |&lane: &Lane| match lane {
            Lane::Read(source) if source.register.file == File::SystemValue => {
                self.compute(Opcode::Transfer, 1, &[source])[0]
            }
            _ => lane,
        };
        lanes.iter().map(plain).collect()
    }

    fn saturate(&mut self, lanes: &[Lane]) -> Lanes {
        let (result, first) = (self.temporary(lanes.len()), self.code.instructions.len());
        self.write(Opcode::Mov, result, lanes);
        self.code.instructions[first..]
            .iter_mut()
            .for_each(|copy| copy.saturate = true);
        super::lanes::lanes_of(result, lanes.len())
    }

    /// virglrenderer gets `INEG` and `NOT` wrong under most write masks, so `UMUL` and `XOR` serve.
    fn on_integers(&mut self, alu: Alu, is_signed: bool, lanes: &[&[Lane]]) -> Option<Lanes> {
        use Opcode::*;
        let ones = ALL_ONES.times(lanes[0].len());
        let [at_least, min, max] = if is_signed {
            [Isge, Imin, Imax]
        } else {
            [Usge, Umin, Umax]
        };
        Some(match (alu, lanes) {
            (Alu::Neg, [x]) => self.lanewise(Umul, &[x, &ones]),
            (Alu::Not, [x]) => self.lanewise(Xor, &[x, &ones]),
            (Alu::Sub, [x, y]) => {
                let opposite = |lane: &Lane| match lane {
                    Lane::Bits(bits) => Some(Lane::Bits(bits.wrapping_neg())),
                    _ => None,
                };
                match y.iter().map(opposite).collect::<Option<Lanes>>() {
                    Some(opposite) => self.lanewise(Uadd, &[x, &opposite]),
                    None => self.lanewise(Umad, &[y, &ones, x]),
                }
            }
            (Alu::LessEqual, [x, y]) => self.lanewise(at_least, &[y, x]),
            (Alu::Clamp, [x, low, high]) => {
                let raised = self.lanewise(max, &[x, low]);
                self.lanewise(min, &[&raised, high])
            }
            _ => return None,
        })
    }

    fn convert(&mut self, from: Scalar, to: Scalar, x: &[Lane]) -> Lanes {
        let (opcode, constant) = match (from, to) {
            _ if from == to => return x.into(),
            (Scalar::Bool, _) => (Opcode::And, Some(Lane::Bits(to.encode(1.0) as u32))),
            (Scalar::F32, Scalar::Bool) => (Opcode::Fsne, Some(ZERO)),
            (_, Scalar::Bool) => (Opcode::Usne, Some(ZERO)),
            (Scalar::F32, Scalar::I32) => (Opcode::F2i, None),
            (Scalar::F32, _) => (Opcode::F2u, None),
            (Scalar::I32, Scalar::F32) => (Opcode::I2f, None),
            (_, Scalar::F32) => (Opcode::U2f, None),
            _ => return x.into(),
        };
        match constant {
            Some(constant) => self.lanewise(opcode, &[x, &constant.times(x.len())]),
            None => self.lanewise(opcode, &[x]),
        }
    }

    fn choice(&mut self, condition: Value, yes: &[Lane], no: &[Lane], words_each: usize) -> Lanes {
        let (tests, is_inverted) = self.test(condition);
        let tests: Lanes = tests
            .iter()
            .flat_map(|test| test.times(words_each))
            .collect();
        let [yes, no] = if is_inverted { [no, yes] } else { [yes, no] };
        self.lanewise(Opcode::Ucmp, &[&tests, yes, no])
    }

    /// Words that are not zero where a condition holds, or if the flag is set, where it does not.
    /// `UIF` and `UCMP` take any such word, which saves negations and comparisons with zero.
    pub(super) fn test(&self, condition: Value) -> (Lanes, bool) {
        let is_zero =
            |value| self.ty(value).is_integer() && self.lanes(value).iter().all(|&l| l == ZERO);
        let (value, picks) = match self.body.view(condition) {
            Some((Op::Shuffle(picks), &[whole])) => (whole, Some(picks)),
            _ => (condition, None),
        };
        let (lanes, is_inverted) = match self.body.view(value) {
            Some((Op::Alu(Alu::Not), &[x])) => (self.lanes(x), true),
            Some((Op::Alu(Alu::Equal), &[x, zero])) if is_zero(zero) => (self.lanes(x), true),
            Some((Op::Alu(Alu::NotEqual), &[x, zero])) if is_zero(zero) => (self.lanes(x), false),
            Some((Op::Alu(Alu::Convert), &[x])) if self.ty(x).is_integer() => {
                (self.lanes(x), false)
            }
            _ => return (self.lanes(condition), false),
        };
        match picks {
            Some(picks) => (
                picks.iter().map(|pick| lanes[pick.component]).collect(),
                is_inverted,
            ),
            None => (lanes, is_inverted),
        }
    }
}
