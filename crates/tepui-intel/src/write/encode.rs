//! The sixteen bytes of each instruction. None is compacted.

use super::jumps::{self, Targets};
use super::{INSTRUCTION_BYTES, descriptor};
use crate::Device;
use crate::code::{Code, DataType, Inst, Lanes, Message, Opcode, Operand, Region, Storage};

const FILE_ARCHITECTURE: u32 = 0;
const FILE_GENERAL: u32 = 1;
const FILE_IMMEDIATE: u32 = 3;
const IDENTITY_SWIZZLE: u8 = 0b11_10_01_00;

/// `None` if a jump is longer than the device's can be.
pub fn encode(code: &Code, device: &Device) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(INSTRUCTION_BYTES * code.insts.len());
    let insts = code.insts.iter().filter(|inst| jumps::is_encoded(inst));
    for (number, (inst, targets)) in insts.zip(jumps::targets(&code.insts, device)).enumerate() {
        let mut encoder = Encoder {
            bits: 0,
            device,
            lanes: code.lane_count(inst),
        };
        encoder.set(0, inst.op.number().into());
        if inst.op != Opcode::Nop {
            encoder.common_fields(inst);
        }
        match &inst.message {
            Some(message) => encoder.send(inst, message, descriptor(inst, code.width)),
            None if inst.op.is_control() => encoder.jump(inst.op, number, targets)?,
            None if inst.op.source_count() == 3 => encoder.three_sources(inst),
            None if inst.op != Opcode::Nop => encoder.two_sources(inst),
            None => {}
        }
        bytes.extend(encoder.bits.to_le_bytes());
    }
    Some(bytes)
}

/// The vertical stride, width and horizontal stride of a source.
pub fn strides(region: Region, lanes: u8) -> [u8; 3] {
    match region {
        _ if lanes == 1 => [0, 1, 0],
        Region::Scalar => [0, 1, 0],
        Region::Lanes(stride) => [lanes.min(8) * stride, lanes.min(8), stride],
        Region::Runs { stride, width } => [stride, width, 0],
        Region::Quad(_) => [4, 4, 1],
    }
}

fn stride_code(stride: u8) -> u32 {
    stride.checked_ilog2().map_or(0, |log| log + 1)
}

fn type_code(ty: DataType) -> u32 {
    match ty {
        DataType::Ud => 0,
        DataType::D => 1,
        DataType::Uw => 2,
        DataType::W => 3,
        DataType::Ub => 4,
        DataType::Vf => 5,
        DataType::V => 6,
        DataType::F => 7,
        DataType::Hf => 10,
    }
}

/// The file, the register and the byte in it.
fn address(operand: Operand) -> [u32; 3] {
    let (file, register, offset) = match operand.storage {
        Storage::Grf(register) => (FILE_GENERAL, register, operand.offset),
        Storage::Immediate(_) => (FILE_IMMEDIATE, 0, 0),
        Storage::Address => (FILE_ARCHITECTURE, 0x10, 0),
        Storage::Accumulator => (FILE_ARCHITECTURE, 0x20, 0),
        Storage::Flag(flag) => (FILE_ARCHITECTURE, 0x30 + flag / 2, flag % 2 * 2),
        Storage::State => (FILE_ARCHITECTURE, 0x70, operand.offset),
        Storage::Notification => (FILE_ARCHITECTURE, 0x90, 0),
        Storage::Null | Storage::Undefined | Storage::Reg(_) => (FILE_ARCHITECTURE, 0, 0),
    };
    [file, register.into(), offset.into()]
}

struct Encoder<'a> {
    bits: u128,
    device: &'a Device,
    lanes: u8,
}

impl Encoder<'_> {
    fn set(&mut self, lowest_bit: u32, value: u32) {
        self.bits |= u128::from(value) << lowest_bit;
    }

    fn common_fields(&mut self, inst: &Inst) {
        let fields = &self.device.fields;
        let is_null_compare = inst.op == Opcode::Cmp && inst.dst.is_null();
        self.set(12, (inst.lanes == Lanes::Half(1)).into());
        self.set(
            15,
            (is_null_compare && self.device.errata.null_compare_switches
                || inst.dst.storage == Storage::State)
                .into(),
        );
        if let Some(predicate) = inst.predicate {
            self.set(16, if predicate.is_by_quad { 7 } else { 1 });
            self.set(20, predicate.is_inverted.into());
        }
        self.set(21, self.lanes.ilog2());
        self.set(
            24,
            inst.op
                .function()
                .or(inst.condition.map(|c| c as u8))
                .unwrap_or(0)
                .into(),
        );
        self.set(28, (inst.op == Opcode::Mach).into());
        self.set(31, inst.saturates.into());
        self.set(fields.no_mask, inst.lanes.is_unmasked().into());
        let flag = inst
            .flag
            .or(inst.predicate.and_then(|predicate| predicate.flag()));
        let field = if inst.op.source_count() == 3 {
            fields.three_source_flag
        } else {
            fields.flag
        };
        self.set(field, flag.unwrap_or(0).into());
    }

    /// The file and type of the destination, or for `slot` 1 and 2 of a source.
    fn kind(&mut self, slot: usize, operand: Operand) {
        let lowest = self.device.fields.files[slot];
        self.set(lowest, address(operand)[0] | type_code(operand.ty) << 2);
    }

    fn destination(&mut self, operand: Operand, is_align16: bool) {
        let [_, register, offset] = address(operand);

        self.kind(0, operand);
        self.set(48, if is_align16 { 0xF } else { offset });
        self.set(53, register);
        self.set(61, stride_code(operand.stride()));
    }

    fn source(&mut self, index: usize, operand: Operand) {
        self.kind(1 + index, operand);
        if let Some(bits) = operand.bits() {
            let is_short = matches!(operand.ty, DataType::W | DataType::Uw);
            return self.set(
                96,
                if is_short {
                    (bits & 0xFFFF) * 0x1_0001
                } else {
                    bits
                },
            );
        }
        let (base, [_, register, offset]) = (64 + 32 * index as u32, address(operand));
        let [vertical, width, horizontal] = strides(operand.region, self.lanes);
        self.set(base + 5, register);
        self.set(
            base + 13,
            u32::from(operand.absolute) | u32::from(operand.negate) << 1,
        );
        self.set(base + 21, stride_code(vertical));
        if let Region::Quad(swizzle) = operand.region {
            self.set(base, (swizzle & 0xF).into());
            self.set(base + 16, (swizzle >> 4).into());
        } else {
            self.set(base, offset);
            self.set(base + 16, stride_code(horizontal) | width.ilog2() << 2);
        }
    }

    fn two_sources(&mut self, inst: &Inst) {
        let [x, y, _] = inst.sources;
        let is_align16 = matches!(x.region, Region::Quad(_));
        self.set(8, is_align16.into());
        self.destination(inst.dst, is_align16);
        self.source(0, x);
        match inst.op.source_count() {
            2 => self.source(1, y),
            _ if inst.op.is_math() => self.source(1, Operand::NULL.with_type(x.ty)),
            // The absent source has the type of an immediate.
            _ if x.is_immediate() => self.kind(2, Operand::NULL.with_type(x.ty)),
            _ => {}
        }
    }

    fn three_sources(&mut self, inst: &Inst) {
        let fields = &self.device.fields;
        let ty = match inst.dst.ty {
            DataType::F => 0,
            DataType::D => 1,
            _ => 2,
        };
        self.set(8, 1);
        self.set(fields.three_source_type, ty);
        self.set(fields.three_source_result_type, ty);
        self.set(49, 0xF);
        self.set(56, address(inst.dst)[1]);
        for (index, &source) in (0..).zip(&inst.sources) {
            let (base, [_, register, offset]) = (64 + 21 * index, address(source));
            let is_scalar = source.region == Region::Scalar;
            self.set(
                fields.three_source_modifiers + 2 * index,
                u32::from(source.absolute) | u32::from(source.negate) << 1,
            );
            self.set(
                base,
                if is_scalar {
                    1
                } else {
                    u32::from(IDENTITY_SWIZZLE) << 1
                },
            );
            self.set(base + 9, offset / 4);
            self.set(base + 12, register);
        }
    }

    fn send(&mut self, inst: &Inst, message: &Message, descriptor: u32) {
        let second = message.second_range();
        // The opcodes of `sendc`, `sends` and `sendsc` follow that of `send`.
        self.bits += u128::from(message.waits_for_pixels()) + 2 * u128::from(second.is_some());
        self.set(24, message.unit().into());
        self.set(127, message.ends_thread.into());
        let is_indirect = inst.sources[0].storage == Storage::Address;
        let first = message.payload[0].with_type(DataType::Ud);
        let Some(second) = second else {
            self.destination(inst.dst.with_type(DataType::Uw), false);
            // Where messages can be split, the bits of the region belong to a second descriptor.
            self.source(
                0,
                if self.device.has_split_send {
                    first.with_region(Region::Scalar)
                } else {
                    first
                },
            );
            return self.source(
                1,
                if is_indirect {
                    inst.sources[0]
                } else {
                    Operand::uint(descriptor)
                },
            );
        };
        let [file, register, _] = address(inst.dst);
        self.set(35, file | FILE_GENERAL << 1);
        self.set(44, address(second)[1]);
        self.set(53, register);
        self.set(64, message.lengths[1].into());
        self.set(69, address(first)[1]);
        self.set(77, is_indirect.into());
        self.set(96, if is_indirect { 0 } else { descriptor });
    }

    fn jump(&mut self, op: Opcode, number: usize, targets: Targets) -> Option<()> {
        let (fields, errata) = (&self.device.fields, &self.device.errata);
        let null = Operand::NULL
            .with_type(DataType::D)
            .with_region(Region::Scalar);
        self.destination(null, false);
        if fields.jump_bits == 32 {
            self.kind(1, Operand::int(0));
        } else {
            self.source(0, null);
            self.kind(2, Operand::immediate(0, DataType::W));
        }
        let joins_early = op == Opcode::Else && errata.else_joins_early;
        self.set(28, joins_early.into());
        let has_uip = joins_early || !matches!(op, Opcode::Else | Opcode::EndIf | Opcode::While);
        let both = [(fields.jip, targets.jip), (fields.uip, targets.uip)];
        for (field, target) in both.into_iter().take(1 + usize::from(has_uip)) {
            let distance =
                (target as i64 - number as i64) * INSTRUCTION_BYTES as i64 / fields.jump_unit;
            if distance.unsigned_abs() >> (fields.jump_bits - 1) != 0 {
                return None;
            }
            self.set(field, distance as u32 & u32::MAX >> (32 - fields.jump_bits));
        }
        Some(())
    }
}
