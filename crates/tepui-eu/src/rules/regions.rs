//! Which elements of the registers an operand may have.

use std::ops::Range;

use super::{Verdict, overlap, require};
use crate::isa::{Device, Instruction, Opcode, Operand, Place, Special, Type};
use crate::{REGISTER_BYTES, REGISTERS};

pub(super) fn check(device: Device, instruction: &Instruction) -> Verdict {
    let (to, lanes) = (&instruction.destination, instruction.lanes);
    require(
        to.region.horizontal > 0,
        "a destination's stride must not be 0",
    )?;
    for operand in instruction.sources.iter().chain([to]) {
        check_extent(device, operand, lanes)?;
    }
    if instruction.opcode == Opcode::Pln {
        let end = registers(&instruction.sources[1], 0..1).start + lanes / 4;
        require(end <= REGISTERS, "an operand must not go past r127")?;
    }
    if instruction.write_mask.is_some() {
        check_align16(instruction)?;
    } else {
        let mut in_registers = instruction.sources.iter().filter(|it| !it.is_immediate());
        in_registers.try_for_each(|source| check_source(source, lanes))?;
        check_destination(instruction)?;
        if device == Device::Gen75 {
            check_gen75_halves(instruction)?;
        }
    }
    check_overlap(instruction)
}

/// The general registers that these lanes reach. It is empty for any other place.
fn registers(operand: &Operand, lanes: Range<usize>) -> Range<usize> {
    let numbers = lanes
        .filter_map(|lane| operand.bytes(lane))
        .map(|bytes| bytes.start / REGISTER_BYTES);
    let spans = numbers.map(|number| number..number + 1);
    spans
        .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
        .unwrap_or(0..0)
}

pub(super) fn writes_two_registers(instruction: &Instruction) -> bool {
    let to = &instruction.destination;
    instruction.lanes * usize::from(to.region.horizontal) * to.ty.bytes() > REGISTER_BYTES
}

fn check_extent(device: Device, operand: &Operand, lanes: usize) -> Verdict {
    let size = operand.ty.bytes();
    let address_words = if device == Device::Gen9 { 16 } else { 8 };
    if let Place::General(_, byte) | Place::Special(_, byte) = operand.place {
        require(
            usize::from(byte) % size == 0,
            "an operand must be aligned to its type",
        )?;
    }
    match operand.place {
        Place::General(..) => {
            let reached = registers(operand, 0..lanes);
            require(reached.end <= REGISTERS, "an operand must not go past r127")?;
            require(
                reached.len() <= 2,
                "an operand must not span more than two registers",
            )
        }
        Place::Special(Special::Null, _) | Place::Immediate(_) => Ok(()),
        Place::Special(special, byte) => {
            let room = match special {
                Special::Accumulator(number) => REGISTER_BYTES * (2 - usize::from(number)),
                Special::Address => 2 * address_words,
                Special::State | Special::Control => 16,
                _ => 4,
            };
            let end = |lane| usize::from(byte) + (operand.region.element(lane) + 1) * size;
            require(
                (0..lanes).all(|lane| end(lane) <= room),
                "an operand must not go past its architecture register",
            )
        }
        Place::Indirect(word, _) => {
            let rows = match operand.region.vertical {
                Some(_) => 1,
                None => lanes.div_ceil(operand.region.width.into()),
            };
            require(
                usize::from(word) + rows <= address_words,
                "the addresses must not go past the address register",
            )
        }
    }
}

fn check_source(source: &Operand, lanes: usize) -> Verdict {
    let (width, horizontal) = (source.region.width, source.region.horizontal);
    require(
        usize::from(width) <= lanes,
        "a region must not be wider than the execution size",
    )?;
    require(
        width > 1 || horizontal == 0,
        "a region of width 1 must have a horizontal stride of 0",
    )?;
    let Some(vertical) = source.region.vertical else {
        return Ok(());
    };
    require(
        usize::from(width) < lanes || horizontal == 0 || vertical == width * horizontal,
        "a region of one row must have a vertical stride of its width times its horizontal stride",
    )?;
    require(
        lanes > 1 || vertical == 0,
        "a region of one element must have strides of 0",
    )?;
    require(
        !source.region.is_scalar() || width == 1,
        "a region whose strides are 0 must have a width of 1",
    )?;
    let mut rows = (0..lanes).step_by(width.into());
    require(
        rows.all(|first| registers(source, first..first + usize::from(width)).len() <= 1),
        "a row of a region must not cross into another register",
    )
}

fn check_destination(instruction: &Instruction) -> Verdict {
    let to = &instruction.destination;
    let (size, stride) = (to.ty.bytes(), usize::from(to.region.horizontal));
    let execution_size = instruction.execution_bytes();
    if instruction.lanes == 1 || size == 1 && instruction.is_raw_move() {
        return Ok(());
    }
    // Floats may be narrowed to either word of a dword, or packed.
    if to.ty == Type::Hf && instruction.sources[0].ty.is_float() {
        return Ok(());
    }
    if to.ty == Type::Hf || instruction.sources[0].ty == Type::Hf && !to.ty.is_float() {
        require(
            stride * size == 4,
            "a conversion between an integer and a half float needs a stride of one dword",
        )?;
    }
    if size >= execution_size {
        return Ok(());
    }
    let byte = match to.place {
        Place::General(_, byte) | Place::Special(_, byte) => usize::from(byte),
        _ => 0,
    };
    require(
        stride * size == execution_size && byte % execution_size <= usize::from(size == 1),
        "a destination narrower than the execution type must have that type's stride and alignment",
    )
}

fn check_align16(instruction: &Instruction) -> Verdict {
    let to = &instruction.destination;
    require(
        to.region.horizontal == 1,
        "in align16 a destination's stride must be 1",
    )?;
    for operand in instruction.sources.iter().chain([to]) {
        require(
            operand.ty.bytes() == 4,
            "in align16 only dwords are supported",
        )?;
        require(
            operand.region.is_scalar()
                || !matches!(operand.place, Place::General(_, byte) if byte % 16 != 0),
            "in align16 an operand that is not replicated must be aligned to 16 bytes",
        )?;
        require(
            matches!(operand.region.vertical, Some(0 | 2 | 4)),
            "in align16 a vertical stride must be 0, 2 or 4",
        )?;
    }
    Ok(())
}

/// Haswell runs an instruction of two registers as two halves, and finds the second half's operands
/// by stepping to the next register.
fn check_gen75_halves(instruction: &Instruction) -> Verdict {
    let (to, lanes) = (&instruction.destination, instruction.lanes);
    let written = registers(to, 0..lanes).len();
    let is_even =
        |it| registers(it, 0..lanes / 2).len() == 1 && registers(it, lanes / 2..lanes).len() == 1;
    require(
        written < 2 || is_even(to),
        "on Gen7.5 a destination of two registers must have half its lanes in each",
    )?;
    for (index, source) in instruction.sources.iter().enumerate() {
        let is_packed =
            |it: &Operand, size| it.ty.bytes() == size && it.region.element(lanes - 1) == lanes - 1;
        let widens_words = index == 0 && is_packed(source, 2) && is_packed(to, 4);
        match (written, registers(source, 0..lanes).len()) {
            (2, 1) => require(
                source.region.is_scalar() || widens_words,
                "on Gen7.5 a source must span two registers where the destination does",
            )?,
            (1.., 2) => require(
                is_even(source),
                "on Gen7.5 a source of two registers must have half its lanes in each",
            )?,
            _ => {}
        }
    }
    Ok(())
}

/// The second half of a compressed instruction reads after the first has written.
fn check_overlap(instruction: &Instruction) -> Verdict {
    let (to, lanes) = (&instruction.destination, instruction.lanes);
    if !writes_two_registers(instruction) {
        return Ok(());
    }
    let reached = registers(to, 0..lanes / 2);
    let reached = REGISTER_BYTES * reached.start..REGISTER_BYTES * reached.end;
    let is_written = |read: Range<usize>| {
        let mut written = (0..lanes / 2).filter_map(|lane| to.bytes(lane));
        overlap(&reached, &read) && written.any(|it| overlap(&it, &read))
    };
    let is_clobbered = |(index, source): (usize, &Operand)| {
        let first = source.bytes(0).map(|bytes| bytes.start);
        match (instruction.opcode, index, first) {
            (Opcode::Pln | Opcode::Line, 0, Some(first)) => is_written(first..first + 16),
            (Opcode::Pln, 1, Some(first)) => {
                is_written(first + 2 * REGISTER_BYTES..first + 4 * REGISTER_BYTES)
            }
            _ => (lanes / 2..lanes)
                .filter_map(|lane| source.bytes(lane))
                .any(is_written),
        }
    };
    require(
        !instruction.sources.iter().enumerate().any(is_clobbered),
        "the first half of a compressed instruction must not overwrite what the second half reads",
    )
}
