//! Counts a kernel's instructions and registers, and estimates its time.

use std::ops::Range;

use crate::code::{Code, Function, GRF_BYTES, GRF_COUNT, Inst, Opcode, Operand, Region, Storage};

/// What a loop is taken to run.
const TRIPS: u64 = 10;

/// The figures of one kernel. `docs/intel.md` defines them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    pub instructions: usize,
    pub registers: usize,
    pub spills: usize,
    pub fills: usize,
    pub sends: usize,
    pub loops: usize,
    pub cycles: u64,
}

/// One thread that issues in order, and waits for its sources.
struct Clock {
    now: u64,
    /// When each general register, and after them each flag, has its value.
    ready: [u64; GRF_COUNT as usize + 4],
}

pub fn statistics(code: &Code) -> Statistics {
    let mut figures = Statistics::default();
    let mut clock = Clock {
        now: 0,
        ready: [0; GRF_COUNT as usize + 4],
    };
    let (mut touched, mut weights) = (0u128, vec![1u64]);
    for inst in &code.insts {
        let weight = weights.last().copied().unwrap_or(1);
        match inst.op {
            Opcode::Do => weights.push(weight.saturating_mul(TRIPS)),
            Opcode::DoOnce => weights.push(weight),
            Opcode::Nop => {}
            _ => {
                let (reads, written) = registers(code, inst);
                let used = reads
                    .iter()
                    .fold(mask(&written), |all, one| all | mask(one));
                touched |= used;
                let elapsed = clock.issue(code, inst, used, written);
                figures.cycles = figures
                    .cycles
                    .saturating_add(elapsed.saturating_mul(weight));
                figures.instructions += 1;
            }
        }
        if inst.op == Opcode::While {
            weights.pop();
            figures.loops += 1;
        }
        match inst.message.as_ref().map(|message| message.function) {
            Some(Function::Spill(_)) => figures.spills += 1,
            Some(Function::Fill(_)) => figures.fills += 1,
            Some(_) => figures.sends += 1,
            None => {}
        }
    }
    figures.registers = touched.count_ones() as usize;
    figures
}

/// A bit for each of these general registers.
fn mask(registers: &Range<usize>) -> u128 {
    ((1 << registers.len()) - 1) << registers.start
}

/// The general registers that an instruction reads, and those that it writes.
fn registers(code: &Code, inst: &Inst) -> ([Range<usize>; 3], Range<usize>) {
    let from = |operand: Operand, count: u32| match operand.storage {
        Storage::Grf(first) => {
            usize::from(first)..(u32::from(first) + count).min(GRF_COUNT) as usize
        }
        _ => 0..0,
    };
    if let Some(message) = &inst.message {
        let second = message.second_range().unwrap_or(Operand::NULL);
        let [first, rest, reply] = message.lengths.map(u32::from);
        return (
            [from(message.payload[0], first), from(second, rest), 0..0],
            from(inst.dst, reply),
        );
    }
    let lanes = u32::from(code.lane_count(inst));
    let span = |operand: Operand| {
        let planes = if inst.op == Opcode::Pln && operand == inst.sources[1] {
            2
        } else {
            1
        };
        let bytes = if operand.region == Region::Scalar {
            1
        } else {
            operand.half_distance() * lanes / 8
        };
        from(operand, planes * bytes.div_ceil(GRF_BYTES).max(1))
    };
    (inst.sources.map(span), span(inst.dst))
}

impl Clock {
    /// Gives the time from the instruction before until this one has issued. It waits for the
    /// general registers that `used` has a bit for.
    fn issue(&mut self, code: &Code, inst: &Inst, mut used: u128, written: Range<usize>) -> u64 {
        let flag = |flag: u8| GRF_COUNT as usize + usize::from(flag);
        let tested = inst
            .predicate
            .and_then(|predicate| predicate.flag())
            .map(flag);
        let mut start = tested.map_or(0, |flag| self.ready[flag]).max(self.now);
        while used != 0 {
            start = start.max(self.ready[used.trailing_zeros() as usize]);
            used &= used - 1;
        }
        let passes = u64::from(code.lane_count(inst).div_ceil(8));
        let (issue, latency) = match inst.message.as_ref().map(|message| message.function) {
            Some(Function::Sampler { .. }) => (2, 200),
            Some(_) => (2, 120),
            None if matches!(
                inst.op,
                Opcode::Pow | Opcode::Fdiv | Opcode::Quotient | Opcode::Remainder
            ) =>
            {
                (8 * passes, 30)
            }
            None if inst.op.is_math() => (4 * passes, 20),
            None if inst.op.is_control() => (8, 0),
            None if inst.op == Opcode::Pln => (4 * passes, 12),
            None => (2 * passes, 10),
        };
        for register in written.chain(inst.flag.map(flag)) {
            self.ready[register] = start + issue + latency;
        }
        start + issue - std::mem::replace(&mut self.now, start + issue)
    }
}
