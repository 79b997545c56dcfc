//! Removes what no message or jump needs, and asks for no more of a reply than is read.

use crate::Device;
use crate::code::{Code, Effect, Function, Inst, NOWHERE, Opcode, Operand};

pub fn run(code: &mut Code, device: &Device) {
    sweep(code, device);
    // What only an empty branch needed goes too. A branch that this empties is left to `finish`.
    if remove_empty_branches(code) {
        sweep(code, device);
    }
}

fn sweep(code: &mut Code, device: &Device) {
    // The instructions that write each register, as a list from the last.
    let mut last = vec![NOWHERE; code.regs.len()];
    let mut earlier = vec![NOWHERE; code.insts.len()];
    let mut pending = Vec::new();
    for (place, inst) in (0..).zip(&code.insts) {
        for reg in inst.results() {
            earlier[place as usize] = std::mem::replace(&mut last[reg.index()], place);
        }
        if inst.effect == Effect::Writes {
            pending.push(place);
        }
    }
    let mut is_read = vec![false; code.regs.len()];
    let mut is_needed = vec![false; code.insts.len()];
    while let Some(place) = pending.pop() {
        if std::mem::replace(&mut is_needed[place as usize], true) {
            continue;
        }
        code.insts[place as usize].for_each_read(|reg| {
            if !std::mem::replace(&mut is_read[reg.index()], true) {
                let mut writer = last[reg.index()];
                while writer != NOWHERE {
                    pending.push(writer);
                    writer = earlier[writer as usize];
                }
            }
        });
    }
    let mut is_needed = is_needed.into_iter();
    code.insts.retain_mut(|inst| {
        shorten_reply(inst, &is_read, device);
        is_needed.next() == Some(true)
    });
}

fn shorten_reply(inst: &mut Inst, is_read: &[bool], device: &Device) {
    let mut results = inst.results();
    let Some(message) = &mut inst.message else {
        return;
    };
    let can_shorten = match message.function {
        Function::Sampler { .. } => device.has_short_sampler_messages && !message.has_header,
        Function::BufferRead | Function::BufferAtomic(_) => true,
        Function::ImageRead | Function::ImageAtomic(_) => true,
        _ => false,
    };
    while can_shorten && results.next_back().is_some_and(|reg| !is_read[reg.index()]) {
        message.replies -= 1;
    }
    if message.replies == 0 {
        inst.dst = Operand::NULL;
    }
}

fn remove_empty_branches(code: &mut Code) -> bool {
    let (insts, mut kept, mut has_lost_if) = (&mut code.insts, 0, false);
    for place in 0..insts.len() {
        let before = |kept: usize| kept.checked_sub(1).map(|last| insts[last].op);
        if insts[place].op == Opcode::EndIf {
            kept -= usize::from(before(kept) == Some(Opcode::Else));
            if before(kept) == Some(Opcode::If) {
                (kept, has_lost_if) = (kept - 1, true);
                continue;
            }
        }
        if kept != place {
            insts.swap(kept, place);
        }
        kept += 1;
    }
    insts.truncate(kept);
    has_lost_if
}
