//! Decodes the operands of the three layouts: ordinary, three-source and send.

use super::{Decoded, Encoding};
use crate::isa::{Device, Instruction, Operand, Place, Region, Special, Type};

const SPECIAL_FILE: u32 = 0;
const GENERAL_FILE: u32 = 1;
const IMMEDIATE_FILE: u32 = 3;

/// The register file of a source, and the number of its type.
fn file_and_type(encoding: Encoding, source: usize) -> (u32, u32) {
    match source {
        0 => (
            encoding.moved((38, 37), (42, 41)),
            encoding.moved((41, 39), (46, 43)),
        ),
        _ => (
            encoding.moved((43, 42), (90, 89)),
            encoding.moved((46, 44), (94, 91)),
        ),
    }
}

pub(super) fn is_immediate(encoding: Encoding, source: usize) -> bool {
    file_and_type(encoding, source).0 == IMMEDIATE_FILE
}

fn numbered_type(types: &[Type], number: u32) -> Decoded<Type> {
    types
        .get(number as usize)
        .copied()
        .ok_or("a type is reserved")
}

fn register_type(number: u32) -> Decoded<Type> {
    use Type::*;
    numbered_type(&[Ud, D, Uw, W, Ub, B, Df, F, Uq, Q, Hf], number)
}

fn immediate_type(number: u32) -> Decoded<Type> {
    use Type::*;
    numbered_type(&[Ud, D, Uw, W, Uv, Vf, V, F, Uq, Q, Df, Hf], number)
}

fn direct(file: u32, number: u32, byte: u32) -> Decoded<Place> {
    let special = match (file, number) {
        (GENERAL_FILE, _) => return Ok(Place::General(number as u8, byte as u8)),
        (SPECIAL_FILE, 0x00) => Special::Null,
        (SPECIAL_FILE, 0x10) => Special::Address,
        (SPECIAL_FILE, 0x20 | 0x21) => Special::Accumulator(number as u8 & 1),
        (SPECIAL_FILE, 0x30 | 0x31) => Special::Flag(number as u8 & 1),
        (SPECIAL_FILE, 0x40) => Special::ChannelEnable,
        (SPECIAL_FILE, 0x70) => Special::State,
        (SPECIAL_FILE, 0x80) => Special::Control,
        (SPECIAL_FILE, 0x90) => Special::Notification,
        (SPECIAL_FILE, _) => return Err("the architecture register is not supported"),
        _ => return Err("the register file is reserved"),
    };
    Ok(Place::Special(special, byte as u8))
}

/// The place in the 16 bits from `low`, of which the last tells whether it is indirect. On Gen9 the
/// displacement's sign is elsewhere.
fn place(encoding: Encoding, file: u32, low: u32, sign: u32) -> Decoded<Place> {
    if !encoding.bit(low + 15) {
        let byte = match encoding.is_align16() {
            true => 16 * encoding.field(low + 4, low + 4),
            false => encoding.field(low + 4, low),
        };
        return direct(file, encoding.field(low + 12, low + 5), byte);
    }
    if file != GENERAL_FILE || encoding.is_align16() {
        return Err("indirection is not supported but to general registers in align1");
    }
    let word = encoding.moved((low + 12, low + 10), (low + 12, low + 9));
    let sign = encoding.moved((low + 9, low + 9), (sign, sign));
    let displacement = encoding.field(low + 8, low) as i16 - 512 * sign as i16;
    Ok(Place::Indirect(word as u8, displacement))
}

fn stride(number: u32) -> u8 {
    (1 << number >> 1) as u8
}

fn swizzled(vertical: u8, swizzle: u32) -> Region {
    Region {
        swizzle: Some([0, 2, 4, 6].map(|shift| (swizzle >> shift & 3) as u8)),
        ..Region::new(vertical, 4, 1)
    }
}

fn source(encoding: Encoding, index: usize) -> Decoded<Operand> {
    let (file, ty) = file_and_type(encoding, index);
    if file == IMMEDIATE_FILE {
        let ty = immediate_type(ty)?;
        let bits = encoding.bits >> if ty.bytes() == 8 { 64 } else { 96 };
        return Ok(Operand::new(
            Place::Immediate(bits as u64),
            ty,
            Region::SCALAR,
        ));
    }
    let (low, sign) = [(64, 95), (96, 121)][index];
    let vertical = match encoding.field(low + 24, low + 21) {
        number @ ..=6 => Some(stride(number)),
        15 if encoding.bit(low + 15) => None,
        _ => return Err("the vertical stride is reserved"),
    };
    let region = match (encoding.is_align16(), encoding.field(low + 20, low + 18)) {
        (true, _) => {
            let swizzle = encoding.field(low + 19, low + 16) << 4 | encoding.field(low + 3, low);
            swizzled(vertical.unwrap_or(0), swizzle)
        }
        (false, exponent @ ..=4) => Region {
            vertical,
            ..Region::new(0, 1 << exponent, stride(encoding.field(low + 17, low + 16)))
        },
        _ => return Err("the width is reserved"),
    };
    Ok(Operand {
        place: place(encoding, file, low, sign)?,
        ty: register_type(ty)?,
        region,
        negate: encoding.bit(low + 14),
        absolute: encoding.bit(low + 13),
    })
}

fn destination(encoding: Encoding) -> Decoded<Operand> {
    let place = place(encoding, encoding.moved((33, 32), (36, 35)), 48, 47)?;
    let ty = register_type(encoding.moved((36, 34), (40, 37)))?;
    Ok(Operand::new(
        place,
        ty,
        Region::row(stride(encoding.field(62, 61))),
    ))
}

pub(super) fn ordinary(
    encoding: Encoding,
    count: usize,
    instruction: &mut Instruction,
) -> Decoded<()> {
    instruction.destination = destination(encoding)?;
    instruction.write_mask = encoding.is_align16().then(|| encoding.field(51, 48) as u8);
    if count == 2 && is_immediate(encoding, 0) {
        return Err("an immediate may only be the last source");
    }
    for index in 0..count {
        instruction.sources.push(source(encoding, index)?);
    }
    Ok(())
}

pub(super) fn three_sources(encoding: Encoding, instruction: &mut Instruction) -> Decoded<()> {
    use Type::*;
    if !encoding.is_align16() {
        return Err("a three-source instruction must be align16");
    }
    // The subregister counts dwords.
    let place = |low: u32| {
        let (number, dword) = (
            encoding.field(low + 10, low + 3),
            encoding.field(low + 2, low),
        );
        Place::General(number as u8, 4 * dword as u8)
    };
    let types = [F, D, Ud, Df, Hf];
    let ty = numbered_type(&types, encoding.moved((45, 44), (48, 46)))?;
    instruction.destination = Operand::new(place(53), ty, Region::row(1));
    instruction.write_mask = Some(encoding.field(52, 49) as u8);
    let ty = numbered_type(&types, encoding.moved((43, 42), (45, 43)))?;
    if ty == Hf || encoding.device == Device::Gen9 && encoding.field(36, 35) != 0 {
        return Err("half floats are not supported in a three-source instruction");
    }
    for index in 0..3 {
        let low = 64 + 21 * index;
        let modifiers = encoding.moved((41, 36), (42, 37)) >> (2 * index);
        instruction.sources.push(Operand {
            place: place(low + 9),
            ty,
            region: match encoding.bit(low) {
                true => Region::SCALAR,
                false => swizzled(4, encoding.field(low + 8, low + 1)),
            },
            negate: modifiers & 2 != 0,
            absolute: modifiers & 1 != 0,
        });
    }
    Ok(())
}

/// A message has whole registers, so its regions mean nothing.
pub(super) fn of_send(encoding: Encoding, instruction: &mut Instruction) -> Decoded<()> {
    let whole = |place| Operand {
        place,
        ..Operand::NULL
    };
    if instruction.opcode.source_count() == 1 {
        instruction.destination = destination(encoding)?;
        instruction.sources = vec![whole(place(
            encoding,
            file_and_type(encoding, 0).0,
            64,
            95,
        )?)];
        return Ok(());
    }
    if encoding.bit(63) || encoding.bit(79) {
        return Err("indirect operands of a split send are not supported");
    }
    let to = direct(
        encoding.field(35, 35),
        encoding.field(60, 53),
        16 * encoding.field(52, 52),
    )?;
    instruction.destination =
        Operand::new(to, register_type(encoding.field(40, 37))?, Region::row(1));
    instruction.sources = vec![
        whole(direct(
            GENERAL_FILE,
            encoding.field(76, 69),
            16 * encoding.field(68, 68),
        )?),
        whole(direct(encoding.field(36, 36), encoding.field(51, 44), 0)?),
    ];
    Ok(())
}
