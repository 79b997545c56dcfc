//! Which types, modifiers and sizes each opcode takes.

use super::{Verdict, require};
use crate::isa::Opcode::*;
use crate::isa::{Condition, Detail, Device, Function, Instruction, Operand, Place, Special, Type};

pub(super) fn check(device: Device, instruction: &Instruction) -> Verdict {
    check_types(device, instruction)?;
    check_modifiers(device, instruction)?;
    check_special_registers(instruction)?;
    check_immediate(instruction)?;
    let sources = &instruction.sources;
    match (instruction.opcode, instruction.detail) {
        (_, Detail::Math(function)) => check_math(device, instruction, function),
        (Mul, _) => require(
            sources[0].ty.is_float() || sources[0].ty.bytes() >= 4 || sources[1].ty.bytes() < 4,
            "where a dword is multiplied by a narrower integer, the dword must be the first source",
        ),
        (Bfi1 | Bfi2, _) => require(
            device != Device::Gen75 || instruction.lanes <= 8,
            "on Gen7.5 `bfi1` and `bfi2` must have at most 8 lanes",
        ),
        (Pln | Line, _) => {
            require(
                matches!(sources[0].place, Place::General(_, 0 | 16))
                    && sources[0].region.is_scalar(),
                "the equation of `pln` or `line` must be a scalar, aligned to 16 bytes",
            )?;
            require(
                instruction.opcode == Line
                    || instruction.lanes >= 8 && matches!(sources[1].place, Place::General(_, 0)),
                "`pln` must have 8 or 16 lanes, and its coordinates in whole registers",
            )
        }
        _ => Ok(()),
    }
}

pub(super) fn check_wait(instruction: &Instruction) -> Verdict {
    require(
        instruction.lanes == 1
            && instruction.sources[0].place == Place::Special(Special::Notification, 0),
        "`wait` must have one lane, and `n0.0` as its source",
    )
}

fn operands(instruction: &Instruction) -> impl Iterator<Item = &Operand> + Clone {
    instruction.sources.iter().chain([&instruction.destination])
}

fn check_types(device: Device, instruction: &Instruction) -> Verdict {
    let (to, first) = (instruction.destination.ty, instruction.sources[0].ty);
    let all = |holds: fn(Type) -> bool| operands(instruction).all(|it| holds(it.ty));
    require(all(|ty| ty != Type::Df), "doubles are not supported")?;
    require(
        instruction
            .sources
            .iter()
            .all(|it| it.ty.is_float() == first.is_float()),
        "float and integer sources must not be mixed",
    )?;
    require(
        all(|ty| ty.bytes() < 8) || all(|ty| ty.bytes() > 1 && ty != Type::Hf),
        "there is no conversion between a qword and a byte or a half float",
    )?;
    let is_dword = |ty| matches!(ty, Type::D | Type::Ud);
    match instruction.opcode {
        Not | And | Or | Xor | Shr | Shl | Asr | Avg | Lzd | Cbit => {
            require(all(|ty| !ty.is_float()), "the opcode takes only integers")
        }
        Bfrev | Bfe | Bfi2 | Fbh | Mach => require(all(is_dword), "the opcode takes only dwords"),
        Bfi1 | Fbl => require(
            is_dword(to) && !first.is_float(),
            "the opcode takes only dwords",
        ),
        Addc | Subb => require(
            all(|ty| ty == Type::Ud),
            "the opcode takes only unsigned dwords",
        ),
        Frc | Rndu | Rndd | Rnde | Rndz | Dp4 | Dph | Dp3 | Dp2 | Line | Pln | Mad | Lrp | Csel => {
            require(all(Type::is_float), "the opcode takes only floats")
        }
        F32To16 => require(
            first == Type::F && to.bytes() == 2,
            "`f32to16` takes a float to a word",
        ),
        F16To32 => require(
            first.bytes() == 2 && to == Type::F,
            "`f16to32` takes a word to a float",
        ),
        Add | Mul | Mac => require(
            to.is_float() || !first.is_float(),
            "float arithmetic must have a float destination",
        ),
        Cmp | Cmpn => require(
            device != Device::Gen75
                || !instruction.destination.is_null()
                || instruction.switches_thread,
            "on Gen7.5 a comparison to `null` needs {Switch}",
        ),
        _ => Ok(()),
    }
}

fn check_modifiers(device: Device, instruction: &Instruction) -> Verdict {
    let (sources, condition) = (&instruction.sources, instruction.condition);
    match instruction.opcode {
        Sel => require(
            matches!(
                (instruction.predicate, condition),
                (Some(_), None) | (None, Some(Condition::Less | Condition::GreaterOrEqual))
            ),
            "`sel` must have either a predicate, or the condition `lt` or `ge`",
        ),
        Cmp | Cmpn | Csel => require(
            condition.is_some(),
            "the opcode needs a conditional modifier",
        ),
        Not | And | Or | Xor => require(
            !instruction.saturates
                && (device != Device::Gen9 || !sources.iter().any(|it| it.absolute)),
            "a logic opcode takes no saturation, and on Gen9 no absolute value",
        ),
        Bfrev | Bfe | Bfi1 | Bfi2 | Fbh | Fbl | Cbit => require(
            !instruction.saturates
                && condition.is_none()
                && !sources.iter().any(Operand::has_modifier),
            "the opcode takes no modifier",
        ),
        Addc | Subb => require(
            !sources.iter().any(Operand::has_modifier),
            "the opcode takes no source modifier",
        ),
        _ => Ok(()),
    }
}

fn check_special_registers(instruction: &Instruction) -> Verdict {
    let (to, sources) = (&instruction.destination, &instruction.sources);
    require(
        !sources.iter().any(Operand::is_null),
        "a source must not be `null`",
    )?;
    require(
        !sources[1..].iter().any(Operand::is_accumulator),
        "the accumulator may only be the first source",
    )?;
    require(
        !matches!(
            to.place,
            Place::Special(Special::ChannelEnable | Special::Notification, _)
        ),
        "the destination cannot be written",
    )?;
    require(
        !matches!(to.place, Place::Special(Special::Control, _)),
        "changing the floating-point mode is not supported",
    )?;
    let is_implicit =
        instruction.writes_accumulator || matches!(instruction.opcode, Mac | Mach | Addc | Subb);
    let mut accumulated = operands(instruction).filter(|it| is_implicit || it.is_accumulator());
    require(
        instruction.lanes <= 8 || !accumulated.any(|it| matches!(it.ty, Type::D | Type::Ud)),
        "the accumulator holds at most 8 integer dwords",
    )
}

fn check_immediate(instruction: &Instruction) -> Verdict {
    let (to, sources) = (&instruction.destination, &instruction.sources);
    let Some(&Operand {
        place: Place::Immediate(bits),
        ty,
        ..
    }) = sources.last()
    else {
        return Ok(());
    };
    match ty {
        Type::V | Type::Uv | Type::Vf => {
            let is_aligned = matches!(
                to.place,
                Place::General(_, 0 | 16) | Place::Special(_, 0 | 16)
            );
            require(
                is_aligned && usize::from(to.region.horizontal) * to.ty.bytes() == ty.bytes(),
                "a vector immediate needs a destination aligned to 16 bytes, with its elements' stride",
            )
        }
        Type::W | Type::Uw | Type::Hf => require(
            instruction.is_compacted || bits >> 16 == bits & 0xFFFF,
            "an immediate word must be in both halves of its dword",
        ),
        _ => require(
            ty.bytes() < 8 || sources.len() == 1,
            "an immediate qword must be the only source",
        ),
    }
}

fn check_math(device: Device, instruction: &Instruction, function: Function) -> Verdict {
    let (to, sources) = (&instruction.destination, &instruction.sources);
    require(
        device != Device::Gen75 || !sources.iter().any(Operand::is_immediate),
        "on Gen7.5 `math` takes no immediate",
    )?;
    require(
        operands(instruction)
            .all(|it| matches!(it.place, Place::General(..) | Place::Immediate(_))),
        "`math` takes only direct general registers",
    )?;
    if !function.is_integer() {
        return require(
            operands(instruction).all(|it| it.ty.is_float()),
            "the function takes only floats",
        );
    }
    require(
        instruction.lanes <= 8,
        "integer division must have at most 8 lanes",
    )?;
    require(
        sources[0].ty == sources[1].ty
            && operands(instruction).all(|it| matches!(it.ty, Type::D | Type::Ud)),
        "integer division takes dwords, both signed or both unsigned",
    )?;
    require(
        !sources.iter().any(Operand::has_modifier),
        "integer division takes no source modifier",
    )?;
    require(
        function != Function::Divide || matches!(to.place, Place::General(..127, _)),
        "an operand must not go past r127",
    )
}
