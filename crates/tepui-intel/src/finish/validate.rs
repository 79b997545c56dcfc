//! Refuses finished code that the hardware could not take, so that no fault of a pass is encoded.

use crate::Device;
use crate::code::{Code, Inst, Opcode, Region, Storage};
use crate::passes::combine_constants::takes_immediate;

const MAX_MESSAGE_LENGTH: u8 = 15;

/// Gives the first fault.
pub fn run(code: &Code, device: &Device) -> Result<(), String> {
    let mut insts = code.insts.iter();
    match insts.find_map(|inst| Some((inst.op.name(), fault(inst, device)?))) {
        Some((name, fault)) => Err(format!("`{name}` has {fault}")),
        None => Ok(()),
    }
}

fn fault(inst: &Inst, device: &Device) -> Option<&'static str> {
    for (index, source) in inst.sources().iter().enumerate() {
        let may_invert = device.inverts_logic_sources
            && matches!(inst.op, Opcode::And | Opcode::Or | Opcode::Xor);
        match source.storage {
            Storage::Immediate(_) if !takes_immediate(inst, index, device) => {
                return Some("an immediate where it can take none");
            }
            Storage::Reg(_) | Storage::Undefined => return Some("a source without a register"),
            _ if source.has_modifier() && !inst.op.takes_modifiers() && !may_invert => {
                return Some("a modifier that it cannot take");
            }
            _ if inst.op.source_count() == 3
                && !matches!(source.region, Region::Scalar | Region::Lanes(1)) =>
            {
                return Some("a region that it cannot take");
            }
            _ => {}
        }
    }
    if inst
        .predicate
        .is_some_and(|predicate| predicate.flag().is_none())
        || inst.condition.is_some() != inst.flag.is_some()
    {
        return Some("no flag");
    }
    let lengths = inst
        .message
        .as_ref()
        .map_or([1, 0, 0], |message| message.lengths);
    (lengths[0] == 0 || lengths[0] + lengths[1] > MAX_MESSAGE_LENGTH)
        .then_some("a message of a wrong length")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::{DataType, Operand};

    fn verdict(device: &Device, op: Opcode, sources: &[Operand]) -> Result<(), String> {
        let mut code = Code::new(8);
        code.insts.push(Inst::writing(op, REGISTER, sources));
        run(&code, device)
    }

    const REGISTER: Operand = Operand::new(Storage::Grf(4), DataType::F);
    const HALF: Operand = Operand::float(0.5);

    #[test]
    fn refuses_an_immediate_where_the_hardware_has_none() {
        let cases: [(_, &[Operand], _); 7] = [
            (Opcode::Add, &[REGISTER, HALF], [true, true]),
            (Opcode::Pow, &[REGISTER, HALF], [true, false]),
            (Opcode::Pow, &[HALF, REGISTER], [false, false]),
            (Opcode::Shl, &[HALF, REGISTER], [false, false]),
            (Opcode::Mad, &[REGISTER, REGISTER, HALF], [false, false]),
            (Opcode::Lrp, &[HALF, REGISTER, REGISTER], [false, false]),
            (Opcode::Mad, &[REGISTER; 3], [true, true]),
        ];
        for (op, sources, expected) in cases {
            let verdicts =
                [&Device::GEN9, &Device::GEN7_5].map(|device| verdict(device, op, sources).is_ok());
            assert_eq!(verdicts, expected, "{op:?} {sources:?}");
        }
    }
}
