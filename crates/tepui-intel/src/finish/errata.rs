//! Works around the faults of a device that take an instruction.

use crate::Device;
use crate::code::{Code, DataType, Inst, Lanes, Opcode, Operand, Predicate, Storage};

pub fn run(code: &mut Code, device: &Device) {
    let errata = &device.errata;
    let mut new = Vec::new();
    let mut has_else = Vec::new();
    // The last instruction that takes room, and the flags that have been written and not read.
    let (mut previous, mut unread) = (Opcode::Nop, 0u8);
    for (place, inst) in (0..).zip(&code.insts) {
        let needs_nop = match inst.op {
            Opcode::If => {
                has_else.push(false);
                false
            }
            Opcode::Else => {
                has_else.pop();
                has_else.push(true);
                false
            }
            Opcode::EndIf => has_else.pop() == Some(true) && errata.else_joins_early,
            // No jump may be to itself.
            Opcode::While => matches!(
                code.insts[place as usize - 1].op,
                Opcode::Do | Opcode::DoOnce
            ),
            Opcode::Do | Opcode::DoOnce => continue,
            _ => {
                let is_wide = code.lane_count(inst) == 16 && !inst.op.is_control();
                errata.pause_after_pow && is_wide && matches!(previous, Opcode::Pow | Opcode::Fdiv)
            }
        };
        if needs_nop {
            new.push((
                place,
                Inst::new(Opcode::Nop, DataType::Ud, &[]).at(inst.location),
            ));
        }
        previous = inst.op;
        unread &= !inst
            .predicate
            .and_then(Predicate::flag)
            .map_or(0, |flag| 1 << flag);
        unread |= inst.flag.map_or(0, |flag| 1 << flag);
        if let Storage::Flag(flag) = inst.dst.storage {
            unread |= 1 << flag;
        }
    }
    for flag in [0, 2]
        .into_iter()
        .filter(|flag| errata.flags_must_be_read && unread >> flag & 3 != 0)
    {
        let read = Inst::writing(
            Opcode::Mov,
            Operand::NULL,
            &[Operand::flag(flag).with_type(DataType::Ud)],
        );
        new.push((
            code.insts.len() as u32 - 1,
            read.with_lanes(Lanes::Unmasked(1)),
        ));
    }
    code.insert(new);
}
