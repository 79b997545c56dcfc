//! The opcodes that only compute. Most are one op of the IR's evaluator, run over all lanes.

use tepui_ir::eval::{self, Components, Numbers};
use tepui_ir::{Alu, Scalar, Type};
use tepui_tgsi::code::{Instruction, Opcode, Operands};

use super::Machine;
use super::registers::Vector;
use crate::Stop;

/// An op, the type of its operands and that of its result.
type Meaning = (Alu, Scalar, Scalar);

fn meaning(opcode: Opcode) -> Option<Meaning> {
    use Opcode::*;
    use Scalar::{Bool, F32, F64, I32, U32};
    let operand = match opcode {
        I2f | I2d | ImulHi | Idiv | Imin | Imax | Iabs | Issg | Ishr | Islt | Isge | Imsb => I32,
        _ => match opcode.operands() {
            Operands::Floats => F32,
            Operands::Words => U32,
            Operands::Doubles => F64,
        },
    };
    let (alu, result) = match opcode {
        Add | Uadd | Dadd => (Alu::Add, operand),
        Mul | Umul | Dmul => (Alu::Mul, operand),
        Umad | Dmad => (Alu::Fma, operand),
        Div | Idiv | Udiv | Ddiv => (Alu::Div, operand),
        Umod => (Alu::Mod, operand),
        ImulHi | UmulHi => (Alu::MulHigh, operand),
        Min | Imin | Umin | Dmin => (Alu::Min, operand),
        Max | Imax | Umax | Dmax => (Alu::Max, operand),
        Ssg | Issg | Dssg => (Alu::Sign, operand),
        Iabs | Dabs => (Alu::Abs, operand),
        Dneg => (Alu::Neg, operand),
        Flr | Dflr => (Alu::Floor, operand),
        Ceil | Dceil => (Alu::Ceil, operand),
        Trunc | Dtrunc => (Alu::Trunc, operand),
        Round | Dround => (Alu::RoundEven, operand),
        Frc | Dfrac => (Alu::Fract, operand),
        Rsq | Drsq => (Alu::InverseSqrt, operand),
        Sqrt => (Alu::Sqrt, operand),
        Ex2 => (Alu::Exp2, operand),
        Lg2 => (Alu::Log2, operand),
        Pow => (Alu::Pow, operand),
        Sin => (Alu::Sin, operand),
        Cos => (Alu::Cos, operand),
        And => (Alu::And, operand),
        Or => (Alu::Or, operand),
        Xor => (Alu::Xor, operand),
        Shl => (Alu::ShiftLeft, operand),
        Ishr | Ushr => (Alu::ShiftRight, operand),
        Popc => (Alu::BitCount, I32),
        Brev => (Alu::BitReverse, operand),
        Lsb => (Alu::FindLsb, I32),
        Imsb | Umsb => (Alu::FindMsb, I32),
        Seq | Fseq | Useq | Dseq => (Alu::Equal, Bool),
        Sne | Fsne | Usne | Dsne => (Alu::NotEqual, Bool),
        Slt | Fslt | Islt | Uslt | Dslt => (Alu::Less, Bool),
        Sge | Fsge | Isge | Usge | Dsge => (Alu::LessEqual, Bool),
        F2i | D2i => (Alu::Convert, I32),
        F2u | D2u => (Alu::Convert, U32),
        I2f | U2f | D2f => (Alu::Convert, F32),
        F2d | I2d | U2d => (Alu::Convert, F64),
        _ => return None,
    };
    Some((alu, operand, result))
}

/// The result in one place, for an opcode that the evaluator has no op for.
fn other(opcode: Opcode, sources: &[Vector; 4], place: usize) -> Option<u32> {
    let words = sources.map(|source| source[place]);
    let [x, y, z, _] = words.map(f32::from_bits);
    let product = |at: usize| f32::from_bits(sources[0][at]) * f32::from_bits(sources[1][at]);
    let dot = |count| (1..count).fold(product(0), |sum, at| sum + product(at));
    let bit_field = |alu: Alu, ty: Type| {
        let operand = |at: usize| {
            let is_range = at + 2 >= alu.arity();
            Numbers::from_fn(if is_range { Type::I32 } else { ty }, |_| words[at].into())
        };
        eval::alu(alu, ty, &[0, 1, 2, 3].map(operand)[..alu.arity()]).columns[0][0] as u32
    };
    Some(match opcode {
        Opcode::Mad => (x * y + z).to_bits(),
        Opcode::Lrp => (x * y + (1.0 - x) * z).to_bits(),
        Opcode::Dp2 => dot(2).to_bits(),
        Opcode::Dp3 => dot(3).to_bits(),
        Opcode::Dp4 => dot(4).to_bits(),
        Opcode::Ucmp => words[if words[0] != 0 { 1 } else { 2 }],
        Opcode::Mod => (words[0] as i32).checked_rem(words[1] as i32).unwrap_or(-1) as u32,
        Opcode::Ibfe => bit_field(Alu::BitfieldExtract, Type::I32),
        Opcode::Ubfe => bit_field(Alu::BitfieldExtract, Type::U32),
        Opcode::Bfi => bit_field(Alu::BitfieldInsert, Type::U32),
        _ => return None,
    })
}

impl Machine<'_, '_> {
    pub(super) fn arithmetic(&mut self, instruction: &Instruction) -> Result<(), Stop> {
        let opcode = instruction.opcode;
        let read_all = |&lane: &usize| {
            let source = |at: usize| instruction.sources.get(at).map(|s| self.read(s, lane));
            [0, 1, 2, 3].map(|at| source(at).unwrap_or_default())
        };
        let sources: Vec<[Vector; 4]> = self.active.iter().map(read_all).collect();
        let mut results = vec![[0; 4]; sources.len()];
        for place in instruction.destination.iter().flat_map(|to| to.mask.iter()) {
            if let Some(meaning) = meaning(opcode) {
                evaluate(opcode, meaning, &sources, place, &mut results);
                continue;
            }
            for (result, sources) in results.iter_mut().zip(&sources) {
                let unknown = || Stop::Unsupported(format!("running `{}`", opcode.name()));
                result[place] = other(opcode, sources, place).ok_or_else(unknown)?;
            }
        }
        self.write(instruction, &results);
        Ok(())
    }
}

/// Computes one place of each lane's result.
fn evaluate(
    opcode: Opcode,
    (alu, operand, result): Meaning,
    sources: &[[Vector; 4]],
    place: usize,
    results: &mut [Vector],
) {
    use Opcode::*;
    // A double is two places. The scalar opcodes read `x`, whatever they write.
    let first = match (operand, result) {
        (Scalar::F64, Scalar::F64) => place & 2,
        (Scalar::F64, _) => 2 * (place & 1),
        (_, Scalar::F64) => place / 2,
        _ if matches!(opcode, Rsq | Sqrt | Ex2 | Lg2 | Pow | Sin | Cos) => 0,
        _ => place,
    };
    let bits = |words: &Vector| match operand {
        Scalar::F64 => u64::from(words[first]) | u64::from(words[first + 1]) << 32,
        _ => words[first].into(),
    };
    let run = |at: usize| sources.iter().map(|lane| bits(&lane[at])).collect();
    let mut runs: Vec<Vec<u64>> = (0..alu.arity()).map(run).collect();
    if alu == Alu::LessEqual {
        runs.reverse();
    }
    let operands: Vec<_> = runs
        .iter()
        .map(|bits| Components {
            scalar: operand,
            bits,
        })
        .collect();
    let mut out = vec![0; sources.len()];
    eval::component_wise(alu, result, &operands, &mut out);
    let truth = if matches!(opcode, Seq | Sne | Slt | Sge) {
        1f32.to_bits()
    } else {
        u32::MAX
    };
    for (vector, bits) in results.iter_mut().zip(out) {
        vector[place] = match result {
            Scalar::Bool => bits as u32 * truth,
            Scalar::F64 => (bits >> (32 * (place & 1))) as u32,
            _ => bits as u32,
        };
    }
}
