//! Keeps some registers of a SIMD8 kernel in scratch: stored after each write, and loaded before
//! each read. It picks those that live longest for the uses that they have.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::SmallVec;

use super::gather::Gathered;
use super::{Lifetimes, coalesce};
use crate::code::{
    Class, Code, DataType, Effect, Function, GRF_BYTES, Inst, Lanes, Message, Nesting, Operand,
    Reg, RegInfo, Storage,
};

/// A descriptor has twelve bits for the offset, in registers.
const MAX_SLOTS: u32 = 1 << 12;

/// Keeps all the scratch that a spill can reach, in `code` that is yet to be selected, if
/// variables of so many bytes would take much of it.
pub fn reserve(code: &mut Code, variable_bytes: u32) {
    if variable_bytes > MAX_SLOTS * GRF_BYTES / 2 {
        code.scratch_bytes = MAX_SLOTS * GRF_BYTES;
        code.spills_come_first = true;
    }
}

/// Lowers the pressure to so many registers, not counting the loads. Tells whether scratch sufficed.
pub fn run(code: &mut Code, limit: u32) -> bool {
    merge_copies(code);
    let lifetimes = Lifetimes::new(code);
    let mut slots = vec![None; code.regs.len()];
    let mut count = match code.spills_come_first {
        true => 0,
        false => code.scratch_bytes.div_ceil(GRF_BYTES),
    };
    let mut busy: BinaryHeap<Reverse<(u32, u32)>> = BinaryHeap::new();
    for reg in victims(code, &lifetimes, limit) {
        let times = lifetimes.of(reg);
        let slot = match busy.peek() {
            Some(&Reverse((until, slot))) if until < times.start => {
                busy.pop();
                slot
            }
            _ => {
                count += 1;
                count - 1
            }
        };
        busy.push(Reverse((times.end, slot)));
        slots[reg.index()] = Some(slot as u16);
    }
    if count > MAX_SLOTS {
        return false;
    }
    code.scratch_bytes = code.scratch_bytes.max(count * GRF_BYTES);
    rewrite(code, &slots);
    true
}

/// Makes one register of those that could be coalesced, such as a loop's parameter, its next value
/// and its result. They are then counted once, and share a place in scratch.
fn merge_copies(code: &mut Code) {
    let bundles = coalesce::run(code, &Gathered::default(), &Lifetimes::new(code));
    let is_plain = |info: &RegInfo| info.class == Class::Varying && !info.is_payload;
    let mut may_merge: Vec<bool> = code.regs.iter().map(is_plain).collect();
    for inst in &code.insts {
        let is_constrained =
            inst.message.is_some() || !inst.base.is_null() || inst.effect == Effect::Assigns;
        inst.results()
            .for_each(|reg| may_merge[reg.index()] &= !is_constrained);
    }
    let mut names: Vec<Reg> = (0..code.regs.len() as u32).map(Reg).collect();
    for bundle in bundles.all.iter().filter(|bundle| !bundle.is_fixed) {
        let mut members = bundle.members.iter().filter(|reg| may_merge[reg.index()]);
        if let Some(&first) = members.next() {
            members.for_each(|member| names[member.index()] = first);
        }
    }
    let rename = |operand: &mut Operand| {
        if let Storage::Reg(reg) = &mut operand.storage {
            *reg = names[reg.index()];
        }
    };
    code.insts.retain_mut(|inst| {
        rename(&mut inst.dst);
        inst.for_each_read_mut(rename);
        inst.copied() != Some(inst.dst)
    });
}

/// In the order of their starts.
fn victims(code: &Code, lifetimes: &Lifetimes, limit: u32) -> Vec<Reg> {
    let nesting = Nesting::new(&code.insts);
    let mut costs = vec![1u64; code.regs.len()];
    for (place, inst) in (0..).zip(&code.insts) {
        let weight = 1 << (3 * nesting.scope_at(place).loop_depth).min(18);
        inst.for_each_read(|reg| costs[reg.index()] += weight);
        inst.results().for_each(|reg| costs[reg.index()] += weight);
    }
    let mut all: Vec<_> = lifetimes.iter().collect();
    all.sort_by_key(|(_, times)| times.start);
    let mut is_spilled = vec![false; code.regs.len()];
    let (mut ending, mut candidates) = (BinaryHeap::new(), BinaryHeap::new());
    let mut words = 0;
    for (reg, times) in all.iter().cloned() {
        while let Some(&Reverse((end, old))) = ending.peek()
            && end <= times.start
        {
            ending.pop();
            words -= if is_spilled[Reg::index(old)] {
                0
            } else {
                code.words(old)
            };
        }
        words += code.words(reg);
        ending.push(Reverse((times.end, reg)));
        if reg != code.header && matches!(code.class(reg), Class::Varying | Class::Block(1)) {
            candidates.push((1024 * times.len() as u64 / costs[reg.index()], reg));
        }
        while words > 8 * limit
            && let Some((_, victim)) = candidates.pop()
        {
            if lifetimes.of(victim).end > times.start {
                is_spilled[victim.index()] = true;
                words -= code.words(victim);
            }
        }
    }
    all.into_iter()
        .map(|entry| entry.0)
        .filter(|reg| is_spilled[reg.index()])
        .collect()
}

fn rewrite(code: &mut Code, slots: &[Option<u16>]) {
    let header = [Operand::of(code.header, DataType::Ud)];
    let slot_of = |reg: Reg| slots.get(reg.index()).copied().flatten();
    let store = |code: &Code, reg: Reg, slot: u16| {
        let mut message = Message::new(Function::Spill(slot), 0, &[Operand::of(reg, DataType::Ud)]);
        let is_whole = code.class(reg) != Class::Varying;
        message.wholes = u8::from(is_whole);
        let inst = Inst::send(message.with_header(&header), Effect::Writes);
        inst.with_lanes(if is_whole {
            Lanes::Unmasked(8)
        } else {
            Lanes::Enabled
        })
    };
    let payload = (0..slots.len() as u32)
        .map(Reg)
        .filter(|reg| code.regs[reg.index()].is_payload);
    let mut new: Vec<Inst> = payload
        .filter_map(|reg| Some(store(code, reg, slot_of(reg)?)))
        .collect();
    for mut inst in std::mem::take(&mut code.insts) {
        let location = inst.location;
        let mut loaded: SmallVec<[(Reg, Reg); 4]> = SmallVec::new();
        inst.for_each_read_mut(|operand| {
            let Some((reg, slot)) = operand.reg().and_then(|reg| Some((reg, slot_of(reg)?))) else {
                return;
            };
            let known = loaded.iter().find(|pair| pair.0 == reg).map(|pair| pair.1);
            operand.storage = Storage::Reg(known.unwrap_or_else(|| {
                // A load writes all lanes, so it must not share a place with a varying register.
                let copy = code.new_reg(Class::Block(1));
                let message = Message::new(Function::Fill(slot), 0, &[]).with_header(&header);
                let mut load = Inst::send(message.with_replies(1), Effect::Reads);
                load.dst = Operand::of(copy, DataType::Ud);
                new.push(load.with_lanes(Lanes::Unmasked(8)).at(location));
                loaded.push((reg, copy));
                copy
            }));
        });
        let mut stores: SmallVec<[Inst; 1]> = SmallVec::new();
        for (mut reg, slot) in inst.results().filter_map(|reg| Some((reg, slot_of(reg)?))) {
            // A reply's registers stay together. Any other may have more definitions.
            if inst.message.is_none() {
                reg = code.new_reg(code.class(reg));
                (inst.dst.storage, inst.effect) = (Storage::Reg(reg), Effect::Pinned);
            }
            stores.push(store(code, reg, slot).at(location));
        }
        new.push(inst);
        new.extend(stores);
    }
    code.insts = new;
}
