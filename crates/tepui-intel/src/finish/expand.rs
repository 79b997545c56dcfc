//! Drops the moves that do nothing, spells out the instructions that stand for several, and splits
//! those that cannot run sixteen lanes at once.

use crate::Device;
use crate::code::DataType::{Ud, Uw, V};
use crate::code::{Code, GRF_BYTES, Inst, Lanes, Opcode, Operand, Region, Storage};

pub fn run(code: &mut Code, device: &Device) {
    let mut out = Vec::with_capacity(code.insts.len() + 1);
    for inst in code.insts.drain(..) {
        let is_idle = |source: Operand| source.is_undefined() || source == inst.dst;
        if inst.copied().is_some_and(is_idle) {
            continue;
        }
        if code.width == 16 && inst.lanes == Lanes::Enabled && is_narrow(&inst, device) {
            expand(
                inst.clone().with_lanes(Lanes::Half(0)),
                code.width,
                device,
                &mut out,
            );
            expand(second_half(inst), code.width, device, &mut out);
        } else {
            expand(inst, code.width, device, &mut out);
        }
    }
    code.insts = out;
}

fn is_narrow(inst: &Inst, device: &Device) -> bool {
    let reads_one_register = |source: &Operand| {
        let is_packed_words = source.ty.bytes() == 2 && source.region == Region::Lanes(1);
        let is_register = matches!(source.storage, Storage::Grf(_));
        is_register && (1..GRF_BYTES).contains(&source.half_distance()) && !is_packed_words
    };
    match inst.op {
        Opcode::Quotient | Opcode::Remainder | Opcode::MulHigh => true,
        _ if !device.has_narrow_pipeline || inst.op == Opcode::Send => false,
        Opcode::Bfi1 | Opcode::Bfi2 | Opcode::FromHalf => true,
        _ => inst.sources().iter().any(reads_one_register),
    }
}

fn second_half(mut inst: Inst) -> Inst {
    for operand in inst.sources.iter_mut().chain([&mut inst.dst]) {
        *operand = operand.advanced(operand.half_distance());
    }
    inst.with_lanes(Lanes::Half(1))
}

fn expand(mut inst: Inst, width: u8, device: &Device, out: &mut Vec<Inst>) {
    let [x, y, _] = inst.sources;
    let step = |op, dst, sources: &[Operand]| {
        Inst::writing(op, dst, sources)
            .with_lanes(inst.lanes)
            .at(inst.location)
    };
    match inst.op {
        Opcode::LaneNumbers => {
            out.push(step(
                Opcode::Mov,
                inst.dst,
                &[Operand::immediate(0x7654_3210, V)],
            ));
            if width == 16 {
                out.push(step(
                    Opcode::Add,
                    inst.dst.advanced(16),
                    &[inst.dst, Operand::immediate(8, Uw)],
                ));
            }
            return;
        }
        Opcode::MulHigh => {
            // `mach` finishes a product of which the accumulator has the part from 16 bits.
            let low = match y.bits() {
                Some(bits) => Operand::immediate(bits & 0xFFFF, Uw),
                None if device.multiplies_words => y.half_word(Uw, 0),
                None => y,
            };
            out.push(step(
                Opcode::Mul,
                Operand::new(Storage::Accumulator, inst.dst.ty),
                &[x, low],
            ));
            inst.op = Opcode::Mach;
        }
        Opcode::Send if matches!(x.storage, Storage::Grf(_)) => {
            let address = Operand::new(Storage::Address, Ud).element(Ud, 0);
            let sum = [
                x.with_type(Ud),
                Operand::uint(crate::write::descriptor(&inst, width)),
            ];
            out.push(step(Opcode::Add, address, &sum).with_lanes(Lanes::Unmasked(1)));
            inst.sources[0] = address;
        }
        Opcode::Mov | Opcode::Sel => move_as_bits(&mut inst),
        _ => {}
    }
    match out.last_mut() {
        Some(last) if continues_copy(last, &inst) => last.lanes = Lanes::Unmasked(16),
        _ => out.push(inst),
    }
}

/// Moving a float as a float may flush a denormal, and with it the bits of an integer.
fn move_as_bits(inst: &mut Inst) {
    let ty = inst.dst.ty;
    let is_raw = inst
        .sources()
        .iter()
        .all(|source| source.ty == ty && !source.has_modifier());
    let is_harmless = |source: &Operand| {
        source.bits().is_some_and(|bits| {
            !f32::from_bits(bits).is_subnormal() && !f32::from_bits(bits).is_nan()
        })
    };
    if is_raw
        && ty.bytes() == 4
        && !inst.saturates
        && inst.condition.is_none()
        && !inst.sources().iter().all(is_harmless)
    {
        inst.dst.ty = Ud;
        inst.sources = inst.sources.map(|source| source.with_type(Ud));
    }
}

/// Whether two moves of whole registers are one of two registers.
fn continues_copy(first: &Inst, second: &Inst) -> bool {
    let whole = |inst: &Inst| {
        let source = inst.copied().filter(|_| inst.lanes == Lanes::Unmasked(8))?;
        let is_whole = |operand: Operand| {
            operand.region == Region::Lanes(1) && operand.ty.bytes() == 4 && operand.offset == 0
        };
        (is_whole(source) && is_whole(inst.dst) && !source.is_immediate())
            .then_some([inst.dst, source])
    };
    whole(second)
        .zip(whole(first))
        .is_some_and(|(second, first)| {
            first.map(|operand| operand.advanced(GRF_BYTES)) == second && first[0] != second[1]
        })
}
