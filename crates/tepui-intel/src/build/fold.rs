//! Computes an instruction whose sources are all immediates.

use crate::code::{DataType, Inst, Opcode, Operand};

pub fn fold(inst: &Inst) -> Option<Operand> {
    let sources = inst.sources();
    if sources.is_empty() || inst.predicate.is_some() {
        return None;
    }
    let mut numbers = [0.0; 3];
    for (number, source) in numbers.iter_mut().zip(sources) {
        *number = source.number()?;
    }
    if let (Opcode::Cmp, Some(condition)) = (inst.op, inst.condition) {
        let holds = condition.holds(numbers[0], numbers[1]);
        return Some(Operand::int(-i32::from(holds)));
    }
    if inst.dst.ty != DataType::F {
        let bits = integer(inst, numbers)?;
        return Some(Operand::immediate(bits, inst.dst.ty));
    }
    let result = float(inst.op, numbers.map(|number| number as f32))?;
    Some(Operand::float(match inst.saturates {
        true if result.is_nan() => 0.0,
        true => result.clamp(0.0, 1.0),
        false => result,
    }))
}

fn float(op: Opcode, [x, y, z]: [f32; 3]) -> Option<f32> {
    Some(match op {
        Opcode::Mov => x,
        Opcode::Add => x + y,
        Opcode::Mul => x * y,
        Opcode::Mad => y.mul_add(z, x),
        Opcode::Lrp => x * y + (1.0 - x) * z,
        Opcode::Min => x.min(y),
        Opcode::Max => x.max(y),
        Opcode::Frc => x - x.floor(),
        Opcode::Rndd => x.floor(),
        Opcode::Rndu => x.ceil(),
        Opcode::Rnde => x.round_ties_even(),
        Opcode::Rndz => x.trunc(),
        Opcode::Inv => 1.0 / x,
        Opcode::Sqrt => x.sqrt(),
        Opcode::Rsq => 1.0 / x.sqrt(),
        _ => return None,
    })
}

fn integer(inst: &Inst, [first, second, _]: [f64; 3]) -> Option<u32> {
    let (x, y) = (first as i64, second as i64);
    Some(match inst.op {
        Opcode::Mov if inst.dst.ty == DataType::D && inst.sources[0].ty == DataType::F => {
            first as i32 as u32
        }
        Opcode::Mov if inst.sources[0].ty == DataType::F => first as u32,
        Opcode::Mov => x as u32,
        Opcode::Add => (x + y) as u32,
        Opcode::Mul => x.wrapping_mul(y) as u32,
        Opcode::MulHigh => (x.wrapping_mul(y) >> 32) as u32,
        Opcode::Quotient => x.checked_div(y)? as u32,
        Opcode::Remainder => x.checked_rem(y)? as u32,
        Opcode::Min => x.min(y) as u32,
        Opcode::Max => x.max(y) as u32,
        Opcode::Not => !x as u32,
        Opcode::And => (x & y) as u32,
        Opcode::Or => (x | y) as u32,
        Opcode::Xor => (x ^ y) as u32,
        Opcode::Shl => (x as u32).wrapping_shl(y as u32),
        Opcode::Shr => (x as u32).wrapping_shr(y as u32),
        Opcode::Asr => (x as i32).wrapping_shr(y as u32) as u32,
        Opcode::Bfi1 => ((1u32 << (x & 31)) - 1).wrapping_shl(y as u32),
        Opcode::Bfrev => (x as u32).reverse_bits(),
        Opcode::Cbit => (x as u32).count_ones(),
        Opcode::Lzd => (x as u32).leading_zeros(),
        _ => return None,
    })
}
