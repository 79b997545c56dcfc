//! Works around the faults of a device that take an instruction.

use crate::Device;
use crate::code::{Code, DataType, Inst, Lanes, Opcode, Operand, Predicate, Storage};
use crate::device::Errata;

pub fn run(code: &mut Code, device: &Device) {
    let mut new = pauses(code, &device.errata);
    if device.errata.flags_must_be_read {
        let last = code.insts.len() as u32 - 1;
        new.extend(flag_reads(code).map(|read| (last, read)));
    }
    code.insert(new);
}

/// Each `nop` that is needed, with its place.
fn pauses(code: &Code, errata: &Errata) -> Vec<(u32, Inst)> {
    let (mut nops, mut has_else) = (Vec::new(), Vec::new());
    // The last instruction that takes room.
    let mut previous = Opcode::Nop;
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
            nops.push((
                place,
                Inst::new(Opcode::Nop, DataType::Ud, &[]).at(inst.location),
            ));
        }
        previous = inst.op;
    }
    nops
}

/// A read of each pair of flags of which one is written, and not read afterwards.
fn flag_reads(code: &Code) -> impl Iterator<Item = Inst> + use<> {
    let bit = |flag: Option<u8>| flag.map_or(0, |flag| 1u8 << flag);
    let mut unread = 0;
    for inst in &code.insts {
        unread &= !bit(inst.predicate.and_then(Predicate::flag));
        unread |= bit(inst.flag);
        if let Storage::Flag(flag) = inst.dst.storage {
            unread |= 1 << flag;
        }
    }
    let pairs = [0, 2]
        .into_iter()
        .filter(move |flag| unread >> flag & 3 != 0);
    pairs.map(|flag| {
        let pair = Operand::flag(flag).with_type(DataType::Ud);
        Inst::writing(Opcode::Mov, Operand::NULL, &[pair]).with_lanes(Lanes::Unmasked(1))
    })
}
