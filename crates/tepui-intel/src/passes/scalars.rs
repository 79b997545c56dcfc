//! Computes once, and keeps in one word, a value that is the same in all lanes.
//!
//! A value that a message, an exit or a flag needs in every lane is left as it is, since spreading
//! it would take another instruction. What a descriptor or a header is made of must be a scalar.

use crate::code::{Class, Code, Effect, Lanes, Opcode, Operand, Region};

/// Without `is_wanted`, only what must be a scalar becomes one.
pub fn run(code: &mut Code, is_wanted: bool) {
    let mut must_be = vec![false; code.regs.len()];
    let mut is_spread = vec![!is_wanted; code.regs.len()];
    for inst in code.insts.iter().rev() {
        let is_scalar = inst.op == Opcode::Send
            || matches!(inst.lanes, Lanes::Unmasked(1))
            || inst
                .dst
                .reg()
                .is_some_and(|reg| must_be[reg.index()] && inst.effect == Effect::Free);
        for reg in inst.sources.iter().filter_map(|source| source.reg()) {
            must_be[reg.index()] |= is_scalar;
            is_spread[reg.index()] |= !inst.is_lane_wise() && inst.op == Opcode::Mov;
        }
        let payload = inst
            .message
            .as_ref()
            .map_or(&[][..], |message| &message.payload);
        let others = [inst.base, inst.predicate.map_or(Operand::NULL, |p| p.test)];
        for operands in [payload, &others] {
            for reg in operands.iter().filter_map(|operand| operand.reg()) {
                is_spread[reg.index()] = true;
            }
        }
    }

    let mut insts = std::mem::take(&mut code.insts);
    let mut has_become = vec![false; code.regs.len()];
    for inst in &mut insts {
        inst.for_each_read_mut(|operand| {
            if operand.reg().is_some_and(|reg| has_become[reg.index()]) {
                operand.region = Region::Scalar;
            }
        });
        let Some(reg) = inst.dst.reg().map(|reg| reg.index()) else {
            continue;
        };
        let can_be = code.regs[reg].is_uniform
            && inst.is_lane_wise()
            && inst.predicate.is_none()
            && inst.op != Opcode::Cmp
            && inst.sources().iter().all(|&source| code.is_scalar(source));
        if can_be && (must_be[reg] || !is_spread[reg]) {
            // An instruction with three sources writes at least a whole vec4.
            (code.regs[reg].class, inst.lanes) = match inst.op.source_count() {
                3 => (Class::Block(1), Lanes::Unmasked(8)),
                _ => (Class::Scalar, Lanes::Unmasked(1)),
            };
            has_become[reg] = true;
        }
    }
    code.insts = insts;
}
