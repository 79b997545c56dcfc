//! The restrictions of the manuals, and the errata, that can be checked without running.
//!
//! Hardware reports none of them: it computes something else, or hangs.

mod jumps;
mod opcodes;
mod regions;
mod sends;

use std::ops::Range;

pub(crate) use sends::check_lengths;

use crate::isa::{Combine, Detail, Device, Function, Instruction, Opcode};
use crate::{Fault, Kernel};

/// The error is the rule that is broken.
pub(crate) type Verdict = Result<(), &'static str>;

fn require(holds: bool, rule: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(rule) }
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

pub(crate) fn check(kernel: &Kernel) -> Result<(), Fault> {
    let mut previous = None;
    for instruction in &kernel.instructions {
        check_one(kernel, instruction, previous).map_err(|rule| Fault::new(instruction, rule))?;
        previous = Some(instruction);
    }
    Ok(())
}

fn check_one(
    kernel: &Kernel,
    instruction: &Instruction,
    previous: Option<&Instruction>,
) -> Verdict {
    let device = kernel.device;
    if instruction.opcode == Opcode::Nop {
        return Ok(());
    }
    check_lanes(instruction)?;
    match instruction.detail {
        Detail::Jump(jump) => jumps::check(kernel, instruction, jump),
        Detail::Send(send) => sends::check(device, instruction, send),
        _ if instruction.opcode == Opcode::Wait => opcodes::check_wait(instruction),
        _ => {
            opcodes::check(device, instruction)?;
            regions::check(device, instruction)?;
            let follows_pow = previous.is_some_and(|it| {
                matches!(it.detail, Detail::Math(Function::Pow | Function::Fdiv))
            });
            require(
                device != Device::Gen9
                    || !follows_pow
                    || !regions::writes_two_registers(instruction),
                "on Gen9 an instruction that writes two registers must not follow `math.pow`",
            )
        }
    }
}

fn check_lanes(instruction: &Instruction) -> Verdict {
    let (first, lanes) = (instruction.first_lane, instruction.lanes);
    require(
        lanes <= 16 || instruction.detail == Detail::None && instruction.execution_bytes() == 2,
        "only an instruction on words or bytes may have 32 lanes",
    )?;
    require(
        first % lanes == 0,
        "the first lane must be a multiple of the execution size",
    )?;
    let uses_flag = instruction.predicate.is_some()
        || instruction.condition.is_some() && instruction.opcode != Opcode::Sel;
    let reach = match instruction.predicate.map(|it| it.combine) {
        Some(Combine::Any(group) | Combine::All(group)) => {
            (first + lanes).next_multiple_of(group.into())
        }
        _ => first + lanes,
    };
    require(
        !uses_flag || 16 * usize::from(instruction.flag % 2) + reach <= 32,
        "the flags must lie in one flag register",
    )
}
