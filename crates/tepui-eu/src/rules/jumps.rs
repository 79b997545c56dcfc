//! Where jumps may lead. That a JIP skips no lane which waits is checked as the kernel runs.

use super::{Verdict, require};
use crate::Kernel;
use crate::isa::{Detail, Device, Instruction, Jump, Opcode};

pub(super) fn check(kernel: &Kernel, instruction: &Instruction, jump: Jump) -> Verdict {
    let position = |target| kernel.position(target);
    let (here, jip) = (position(instruction.offset as i64)?, position(jump.jip)?);
    let uip = jump.uip.map_or(Ok(jip), position)?;
    let is = |position: usize, opcode| kernel.instructions[position].opcode == opcode;
    match instruction.opcode {
        Opcode::Jmpi => return require(instruction.lanes == 1, "`jmpi` must have one lane"),
        Opcode::While => return require(jip <= here, "`while` must jump backwards"),
        _ => require(
            here < jip && jip <= uip,
            "JIP must lead forwards, and no further than UIP",
        )?,
    }
    if matches!(instruction.opcode, Opcode::Else | Opcode::Endif) {
        require(
            instruction.predicate.is_none(),
            "`else` and `endif` take no predicate",
        )?;
    }
    match instruction.opcode {
        Opcode::If => require(
            is(uip, Opcode::Endif) && (jip == uip || is(jip - 1, Opcode::Else)),
            "`if` must have its UIP at an `endif`, and its JIP there or after an `else`",
        ),
        Opcode::Else => {
            require(is(uip, Opcode::Endif), "`else` must lead to an `endif`")?;
            require(
                kernel.device != Device::Gen9
                    || jump.has_branch_control && jip + 1 == uip && is(jip, Opcode::Nop),
                "on Gen9 an `else` must be an `else.b` that joins at a `nop` before its `endif`",
            )
        }
        Opcode::Break | Opcode::Cont => require(
            is(uip, Opcode::While),
            "`break` and `cont` must have their UIP at a `while`",
        ),
        Opcode::Halt => {
            let last = &kernel.instructions[uip - 1];
            let has_same_target = matches!(last.detail, Detail::Jump(it) if it.uip == jump.uip);
            require(
                last.opcode == Opcode::Halt && last.predicate.is_none() && has_same_target,
                "every lane must halt to a UIP that any does, so a plain `halt` must come before it",
            )
        }
        _ => Ok(()),
    }
}
