//! Doubles: each is two lanes, and an instruction computes one.

use smallvec::SmallVec;
use tepui_ir::{Alu, ComponentMask, Scalar};

use super::Selector;
use super::alu::ZERO;
use super::lanes::{Lane, Lanes};
use crate::code::{Opcode, Operands, Source, double};

impl Selector<'_, '_> {
    /// An op whose first operand or whose result is of doubles.
    pub(super) fn on_doubles(
        &mut self,
        alu: Alu,
        [from, to]: [Scalar; 2],
        lanes: &[&[Lane]],
    ) -> Option<Lanes> {
        use Opcode::*;
        let (x, last) = (lanes[0], lanes[lanes.len() - 1]);
        let opcode = match (alu, from, to) {
            (Alu::Sub, ..) => {
                let negated = self.each_double(Dneg, to, &[last]);
                return Some(self.each_double(Dadd, to, &[x, &negated]));
            }
            (Alu::LessEqual, ..) => return Some(self.each_double(Dsge, to, &[last, x])),
            (Alu::Convert, ..) if from == to => return Some(x.into()),
            (Alu::Convert, _, Scalar::Bool) => {
                return Some(self.each_double(Dsne, to, &[x, &ZERO.times(x.len())]));
            }
            (Alu::Convert, Scalar::Bool, _) => {
                let high_of_one = Lane::Bits((1f64.to_bits() >> 32) as u32).times(x.len());
                let highs = self.lanewise(And, &[x, &high_of_one]);
                return Some(highs.iter().flat_map(|&high| [ZERO, high]).collect());
            }
            (Alu::Convert, Scalar::F32, _) => F2d,
            (Alu::Convert, Scalar::I32, _) => I2d,
            (Alu::Convert, Scalar::U32, _) => U2d,
            (Alu::Convert, _, Scalar::F32) => D2f,
            (Alu::Convert, _, Scalar::I32) => D2i,
            (Alu::Convert, ..) => D2u,
            _ => direct_opcode(alu)?,
        };
        Some(self.each_double(opcode, to, lanes))
    }

    fn each_double(&mut self, opcode: Opcode, result: Scalar, operands: &[&[Lane]]) -> Lanes {
        let size = 1 + usize::from(opcode.operands() == Operands::Doubles);
        let mut lanes = Lanes::new();
        for component in 0..operands[0].len() / size {
            let sources = operands
                .iter()
                .map(|lanes| match lanes[component * size..][..size] {
                    [low, high] => self.pair(low, high),
                    ref single => self.operand(single, opcode.operands()),
                });
            let sources: SmallVec<[Source; 3]> = sources.collect();
            if result != Scalar::F64 {
                lanes.extend(self.compute(opcode, 1, &sources));
                continue;
            }
            // Two doubles share a register, as they do in uniforms and outputs.
            let (register, first) = match lanes.last() {
                Some(Lane::Read(earlier)) if component % 2 == 1 => (earlier.register, 2),
                _ => (self.temporary(4), 0),
            };
            self.push(
                opcode,
                Some(register.masked(ComponentMask(0b11 << first))),
                &sources,
            );
            lanes.extend([first, first + 1].map(|channel| Lane::of(register, channel)));
        }
        lanes
    }

    /// An operand whose swizzle is `.xyxy` or `.zwzw`.
    fn pair(&mut self, low: Lane, high: Lane) -> Source {
        let halves = [low, high].map(|lane| if lane == Lane::Undefined { ZERO } else { lane });
        let is_direct = match halves {
            [Lane::Read(low), Lane::Read(high)] => {
                matches!((low.swizzle[0], high.swizzle[0]), (0, 1) | (2, 3))
            }
            // The text of a double has no room for the bits of a NaN.
            [Lane::Bits(low), Lane::Bits(high)] => !double([low, high]).is_nan(),
            _ => true,
        };
        let source = match is_direct {
            true => self.operand(&halves, Operands::Doubles),
            false => self.gather(&halves),
        };
        source.swizzled([0, 1, 0, 1])
    }
}

fn direct_opcode(alu: Alu) -> Option<Opcode> {
    use Opcode::*;
    Some(match alu {
        Alu::Neg => Dneg,
        Alu::Abs => Dabs,
        Alu::Add => Dadd,
        Alu::Mul => Dmul,
        Alu::Fma => Dmad,
        Alu::Div => Ddiv,
        Alu::Min => Dmin,
        Alu::Max => Dmax,
        Alu::Sign => Dssg,
        Alu::Floor => Dflr,
        Alu::Ceil => Dceil,
        Alu::Trunc => Dtrunc,
        Alu::Round | Alu::RoundEven => Dround,
        Alu::Fract => Dfrac,
        Alu::InverseSqrt => Drsq,
        Alu::Equal => Dseq,
        Alu::NotEqual => Dsne,
        Alu::Less => Dslt,
        _ => return None,
    })
}
