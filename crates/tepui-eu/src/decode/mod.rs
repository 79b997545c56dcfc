//! Turns bytes into instructions. It refuses only what has no meaning: the rest is for `rules`.

mod compact;
mod operands;

use crate::Fault;
use crate::isa::{
    Combine, Condition, Descriptor, Detail, Device, Function, Instruction, Jump, Opcode, Operand,
    Predicate, Send,
};

type Decoded<T> = Result<T, &'static str>;

/// An instruction in its full form.
#[derive(Clone, Copy)]
struct Encoding {
    device: Device,
    bits: u128,
}

impl Encoding {
    /// A field of at most 32 bits, by its highest and lowest.
    fn field(self, high: u32, low: u32) -> u32 {
        (self.bits >> low) as u32 & u32::MAX >> (31 - (high - low))
    }

    fn bit(self, position: u32) -> bool {
        self.field(position, position) != 0
    }

    /// A field that lies in one place on Gen7.5 and in another on Gen9.
    fn moved(self, gen75: (u32, u32), gen9: (u32, u32)) -> u32 {
        let (high, low) = match self.device {
            Device::Gen75 => gen75,
            Device::Gen9 => gen9,
        };
        self.field(high, low)
    }

    fn is_align16(self) -> bool {
        self.bit(8)
    }
}

/// Decodes a whole kernel.
pub fn decode(device: Device, code: &[u8]) -> Result<Vec<Instruction>, Fault> {
    let mut instructions = Vec::with_capacity(code.len() / 16);
    let mut offset = 0;
    while offset < code.len() {
        let instruction = decode_at(device, code, offset).map_err(|reason| Fault {
            offset,
            instruction: None,
            reason: reason.into(),
        })?;
        offset += if instruction.is_compacted { 8 } else { 16 };
        instructions.push(instruction);
    }
    Ok(instructions)
}

fn decode_at(device: Device, code: &[u8], offset: usize) -> Decoded<Instruction> {
    const CUT_OFF: &str = "the kernel ends inside an instruction";
    let rest = &code[offset..];
    let first = u64::from_le_bytes(*rest.first_chunk().ok_or(CUT_OFF)?);
    let opcode = Opcode::from_number(first as u32 & 0x7F);
    let opcode = opcode.ok_or("the opcode is illegal or not supported")?;
    let only_on = match opcode {
        Opcode::Csel | Opcode::Sends | Opcode::Sendsc => Device::Gen9,
        Opcode::F32To16 | Opcode::F16To32 => Device::Gen75,
        _ => device,
    };
    if only_on != device {
        return Err("this device does not have the opcode");
    }
    let is_compacted = first >> 29 & 1 != 0;
    let bits = match is_compacted {
        true => compact::expand(device, opcode, first)?,
        false => u128::from_le_bytes(*rest.first_chunk().ok_or(CUT_OFF)?),
    };
    let encoding = Encoding { device, bits };
    let mut instruction = controls(encoding, opcode, offset, is_compacted)?;
    if opcode.is_jump() {
        instruction.detail = Detail::Jump(jump(encoding, &instruction)?);
    } else if opcode.is_send() {
        instruction.detail = Detail::Send(send(encoding, opcode)?);
        operands::of_send(encoding, &mut instruction)?;
    } else if opcode == Opcode::Math {
        let function = function(encoding.field(27, 24))?;
        instruction.detail = Detail::Math(function);
        operands::ordinary(
            encoding,
            1 + usize::from(function.is_binary()),
            &mut instruction,
        )?;
    } else if opcode != Opcode::Nop {
        instruction.condition = condition(encoding.field(27, 24))?;
        match opcode.source_count() {
            3 => operands::three_sources(encoding, &mut instruction)?,
            count => operands::ordinary(encoding, count, &mut instruction)?,
        }
    }
    Ok(instruction)
}

/// The fields that all opcodes share.
fn controls(
    encoding: Encoding,
    opcode: Opcode,
    offset: usize,
    is_compacted: bool,
) -> Decoded<Instruction> {
    let lanes = match encoding.field(23, 21) {
        exponent @ ..=5 => 1 << exponent,
        _ => return Err("the execution size is reserved"),
    };
    let gen75_flag = match opcode.source_count() {
        3 => (34, 33),
        _ => (90, 89),
    };
    let nibble = encoding.moved((47, 47), (11, 11));
    Ok(Instruction {
        offset,
        is_compacted,
        opcode,
        detail: Detail::None,
        lanes,
        first_lane: (8 * encoding.field(13, 12) + 4 * nibble) as usize,
        ignores_mask: encoding.moved((9, 9), (34, 34)) != 0,
        predicate: predicate(encoding)?,
        condition: None,
        flag: encoding.moved(gen75_flag, (33, 32)) as u8,
        saturates: encoding.bit(31),
        writes_accumulator: encoding.bit(28) && !opcode.is_jump(),
        switches_thread: encoding.field(15, 14) == 2,
        write_mask: None,
        destination: Operand::NULL,
        sources: Vec::new(),
    })
}

fn predicate(encoding: Encoding) -> Decoded<Option<Predicate>> {
    let control = encoding.field(19, 16) as u8;
    let combine = match (control, encoding.is_align16()) {
        (0, _) => return Ok(None),
        (1, _) => Combine::Own,
        (2..=5, true) => Combine::Channel(control - 2),
        (6, true) => Combine::Any(4),
        (7, true) => Combine::All(4),
        (2, false) => Combine::AnyVertical,
        (3, false) => Combine::AllVertical,
        (4 | 6 | 8 | 10 | 12, false) => Combine::Any(1 << (control / 2 - 1)),
        (5 | 7 | 9 | 11 | 13, false) => Combine::All(1 << (control / 2 - 1)),
        _ => return Err("the predicate control is reserved"),
    };
    Ok(Some(Predicate {
        combine,
        is_inverted: encoding.bit(20),
    }))
}

fn condition(number: u32) -> Decoded<Option<Condition>> {
    Ok(Some(match number {
        0 => return Ok(None),
        1 => Condition::Equal,
        2 => Condition::NotEqual,
        3 => Condition::Greater,
        4 => Condition::GreaterOrEqual,
        5 => Condition::Less,
        6 => Condition::LessOrEqual,
        8 => Condition::Overflow,
        9 => Condition::Unordered,
        _ => return Err("the conditional modifier is reserved"),
    }))
}

fn function(number: u32) -> Decoded<Function> {
    Ok(match number {
        1 => Function::Inv,
        2 => Function::Log,
        3 => Function::Exp,
        4 => Function::Sqrt,
        5 => Function::Rsq,
        6 => Function::Sin,
        7 => Function::Cos,
        9 => Function::Fdiv,
        10 => Function::Pow,
        11 => Function::Divide,
        12 => Function::Quotient,
        13 => Function::Remainder,
        _ => return Err("the function of `math` is reserved or not supported"),
    })
}

fn jump(encoding: Encoding, instruction: &Instruction) -> Decoded<Jump> {
    let here = instruction.offset as i64;
    let dword = |low: u32| i64::from(encoding.field(low + 31, low) as i32);
    let qwords = |low: u32| 8 * i64::from(encoding.field(low + 15, low) as i16);
    let (jip, uip) = match encoding.device {
        Device::Gen75 => (qwords(96), qwords(112)),
        Device::Gen9 => (dword(96), dword(64)),
    };
    let has_uip = match instruction.opcode {
        Opcode::Jmpi if !operands::is_immediate(encoding, 1) => {
            return Err("a jump by a register is not supported");
        }
        // It counts bytes on both devices, from the next instruction.
        Opcode::Jmpi => {
            return Ok(Jump {
                jip: here + if instruction.is_compacted { 8 } else { 16 } + dword(96),
                uip: None,
                has_branch_control: false,
            });
        }
        Opcode::Endif | Opcode::While => false,
        Opcode::Else => encoding.device == Device::Gen9,
        _ => true,
    };
    Ok(Jump {
        jip: here + jip,
        uip: has_uip.then_some(here + uip),
        has_branch_control: encoding.device == Device::Gen9 && encoding.bit(28),
    })
}

fn send(encoding: Encoding, opcode: Opcode) -> Decoded<Send> {
    let is_split = opcode.source_count() == 2;
    let is_in_register = match is_split {
        true => encoding.bit(77),
        false => !operands::is_immediate(encoding, 1),
    };
    let is_first_address =
        encoding.moved((43, 42), (90, 89)) == 0 && encoding.field(108, 96) == 0x10 << 5;
    let descriptor = match is_in_register {
        false => Descriptor::Immediate(encoding.field(126, 96)),
        true if is_split || is_first_address => Descriptor::Address(0),
        true => return Err("a descriptor must be an immediate or `a0.0`"),
    };
    let extended = match is_split {
        true if encoding.bit(61) => Descriptor::Address(encoding.field(82, 80) as u8),
        true => Descriptor::Immediate(encoding.field(95, 80) << 16 | encoding.field(67, 64) << 6),
        // Four bits at a time, in fields that the sources do not need.
        false if encoding.device == Device::Gen9 => {
            let nibbles = [91, 85, 80, 64].map(|low| encoding.field(low + 3, low));
            Descriptor::Immediate(nibbles.into_iter().fold(0, |bits, it| bits << 4 | it) << 16)
        }
        false => Descriptor::Immediate(0),
    };
    Ok(Send {
        function: encoding.field(27, 24) as u8,
        descriptor,
        extended,
        ends_thread: encoding.bit(127),
    })
}
