//! Expands the 8 bytes of a compacted instruction to the full 16, through the hardware's tables.

use super::{Decoded, Encoding, operands};
use crate::isa::{Device, Opcode};

const CONTROLS: [u32; 32] = [
    0x00002, 0x04000, 0x04001, 0x04002, 0x04003, 0x04004, 0x04005, 0x04007, 0x04008, 0x04009,
    0x0400D, 0x06000, 0x06001, 0x06002, 0x06003, 0x06004, 0x06005, 0x06007, 0x06009, 0x0600D,
    0x06010, 0x06100, 0x08000, 0x08002, 0x08004, 0x08100, 0x16000, 0x16010, 0x18000, 0x18100,
    0x28000, 0x28100,
];
const GEN75_TYPES: [u32; 32] = [
    0x08001, 0x08020, 0x08021, 0x08061, 0x080BD, 0x082FD, 0x083A1, 0x083A5, 0x083BD, 0x08421,
    0x08C20, 0x08C21, 0x094A5, 0x09CA4, 0x09CA5, 0x0F3BD, 0x0F79D, 0x0F7BC, 0x0F7BD, 0x0FFBC,
    0x0020C, 0x0803D, 0x080A5, 0x08420, 0x094A4, 0x09C84, 0x0A509, 0x0DFBD, 0x0FFBD, 0x0BDAC,
    0x0A528, 0x0AD28,
];
const GEN9_TYPES: [u32; 32] = [
    0x40001, 0x40040, 0x40041, 0x400C1, 0x4015D, 0x405DD, 0x40741, 0x40745, 0x4075D, 0x41041,
    0x43040, 0x43041, 0x45145, 0x47144, 0x47145, 0x5C75D, 0x5D71D, 0x5D75C, 0x5D75D, 0x5F75C,
    0x0040C, 0x4005D, 0x40145, 0x41040, 0x45144, 0x47104, 0x49209, 0x5775D, 0x5F75D, 0x4F34C,
    0x49248, 0x4B248,
];
const SUBREGISTERS: [u32; 32] = [
    0x0000, 0x0001, 0x0008, 0x000F, 0x0010, 0x0080, 0x0100, 0x0180, 0x0200, 0x0210, 0x0280, 0x1000,
    0x1001, 0x1081, 0x1082, 0x1083, 0x1084, 0x1087, 0x1088, 0x108E, 0x108F, 0x1180, 0x11E8, 0x2000,
    0x2180, 0x3000, 0x3C87, 0x4000, 0x5000, 0x6000, 0x7000, 0x701C,
];
const REGIONS: [u32; 32] = [
    0x000, 0x002, 0x010, 0x012, 0x018, 0x020, 0x028, 0x048, 0x050, 0x070, 0x078, 0x300, 0x302,
    0x308, 0x310, 0x312, 0x320, 0x328, 0x338, 0x340, 0x342, 0x348, 0x350, 0x360, 0x368, 0x370,
    0x371, 0x378, 0x468, 0x469, 0x46A, 0x588,
];
const THREE_SOURCE_CONTROLS: [u32; 4] = [0x806001, 0x006001, 0x008001, 0x008021];
/// All four write every channel, as floats. The last three each negate one source.
const THREE_SOURCE_MODIFIERS: [u32; 4] = [0xF000, 0xF002, 0xF008, 0xF020];
const IDENTITY_SWIZZLE: u32 = 0xE4;

/// Deals out the bits of `value`, the lowest first, to fields given by their highest and lowest bit.
fn deal(mut value: u32, fields: &[(u32, u32)]) -> u128 {
    let mut bits = 0;
    for &(high, low) in fields {
        let width = high - low + 1;
        bits |= (u128::from(value) & ((1 << width) - 1)) << low;
        value = value.checked_shr(width).unwrap_or(0);
    }
    bits
}

pub(super) fn expand(device: Device, opcode: Opcode, compacted: u64) -> Decoded<u128> {
    let bits = compacted.into();
    let short = Encoding { device, bits };
    match (opcode.source_count(), device) {
        (3, Device::Gen9) => Ok(three_sources(short)),
        (3, Device::Gen75) => Err("a three-source instruction cannot be compacted on Gen7.5"),
        _ if matches!(opcode, Opcode::Sends | Opcode::Sendsc) => {
            Err("a split send cannot be compacted")
        }
        _ => Ok(ordinary(short)),
    }
}

fn ordinary(short: Encoding) -> u128 {
    let entry = |table: &[u32; 32], low: u32| table[short.field(low + 4, low) as usize];
    let by_device = match short.device {
        Device::Gen75 => {
            deal(entry(&CONTROLS, 8), &[(23, 8), (31, 31), (90, 89)])
                | deal(entry(&GEN75_TYPES, 13), &[(46, 32), (63, 61)])
        }
        Device::Gen9 => {
            deal(
                entry(&CONTROLS, 8),
                &[(8, 8), (34, 34), (10, 9), (23, 12), (33, 31)],
            ) | deal(entry(&GEN9_TYPES, 13), &[(46, 35), (94, 89), (63, 61)])
        }
    };
    let subregisters = entry(&SUBREGISTERS, 18);
    let bits = by_device
        | deal(short.field(7, 0), &[(6, 0), (30, 30)])
        | deal(short.field(27, 23), &[(28, 28), (27, 24)])
        | deal(subregisters, &[(52, 48), (68, 64)])
        | deal(entry(&REGIONS, 30), &[(88, 77)])
        | deal(short.field(55, 40), &[(60, 53), (76, 69)]);
    let full = Encoding { bits, ..short };
    if operands::is_immediate(full, 0) || operands::is_immediate(full, 1) {
        let immediate = short.field(39, 35) << 8 | short.field(63, 56);
        return bits | deal(((immediate << 19) as i32 >> 19) as u32, &[(127, 96)]);
    }
    bits | deal(subregisters >> 10, &[(100, 96)])
        | deal(entry(&REGIONS, 35), &[(120, 109)])
        | deal(short.field(63, 56), &[(108, 101)])
}

fn three_sources(short: Encoding) -> u128 {
    let entry = |table: &[u32; 4], low: u32| table[short.field(low + 1, low) as usize];
    deal(short.field(6, 0), &[(6, 0)])
        | deal(entry(&THREE_SOURCE_CONTROLS, 8), &[(28, 8), (34, 32)])
        | deal(entry(&THREE_SOURCE_MODIFIERS, 10), &[(55, 37)])
        | deal(
            IDENTITY_SWIZZLE * 0x01_0101,
            &[(72, 65), (93, 86), (114, 107)],
        )
        | deal(short.field(18, 12), &[(62, 56)])
        | deal(short.field(28, 28), &[(64, 64)])
        | deal(short.field(33, 30), &[(31, 30), (85, 85), (106, 106)])
        | deal(short.field(42, 34), &[(75, 73), (96, 94), (117, 115)])
        | deal(short.field(63, 43), &[(82, 76), (103, 97), (124, 118)])
}
