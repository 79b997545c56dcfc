//! Prints an instruction, in iga64's syntax as far as that can say it.

use std::fmt::{self, Display, Formatter};

use crate::isa::{
    Combine, Condition, Descriptor, Detail, Function, Instruction, Opcode, Operand, Place,
    Predicate, Special, Type,
};

const CHANNELS: [char; 4] = ['x', 'y', 'z', 'w'];

impl Display for Instruction {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let flag = format!("f{}.{}", self.flag / 2, self.flag % 2);
        match (
            self.ignores_mask,
            self.predicate.map(|it| predicate(it, &flag)),
        ) {
            (true, Some(predicate)) => write!(f, "(W&{predicate}) ")?,
            (true, None) => write!(f, "(W) ")?,
            (false, Some(predicate)) => write!(f, "({predicate}) ")?,
            (false, None) => {}
        }
        f.write_str(self.opcode.mnemonic())?;
        match self.detail {
            Detail::Math(function) => write!(f, ".{}", function_name(function))?,
            Detail::Jump(jump) if jump.has_branch_control => f.write_str(".b")?,
            _ => {}
        }
        if let (Opcode::Wait, [source]) = (self.opcode, &self.sources[..]) {
            return self.write_source(source, f);
        }
        write!(f, " ({}|M{})", self.lanes, self.first_lane)?;
        if let Some(condition) = self.condition {
            write!(f, " ({}){flag}", condition_name(condition))?;
        }
        self.write_operands(f)?;
        let options = [
            (self.writes_accumulator, "AccWrEn"),
            (self.is_compacted, "Compacted"),
            (
                matches!(self.detail, Detail::Send(send) if send.ends_thread),
                "EOT",
            ),
            (self.switches_thread, "Switch"),
        ];
        let options: Vec<&str> = options.iter().filter(|it| it.0).map(|it| it.1).collect();
        match options.is_empty() {
            true => Ok(()),
            false => write!(f, " {{{}}}", options.join(",")),
        }
    }
}

impl Instruction {
    fn write_operands(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let to = &self.destination;
        match self.detail {
            Detail::Jump(jump) => {
                let mut targets = [jump.jip].into_iter().chain(jump.uip);
                targets.try_for_each(|target| write!(f, " L{target}"))
            }
            Detail::Send(send) => {
                write!(f, " {}:{}", register(to.place), to.ty)?;
                for source in &self.sources {
                    write!(f, " {}", register(source.place))?;
                }
                let low_bits = u32::from(send.function) | u32::from(send.ends_thread) << 5;
                match send.extended {
                    Descriptor::Immediate(bits) => write!(f, " 0x{:X}", bits | low_bits)?,
                    Descriptor::Address(dword) => write!(f, " a0.{}", 2 * dword)?,
                }
                match send.descriptor {
                    Descriptor::Immediate(bits) => write!(f, " 0x{bits:08X}"),
                    Descriptor::Address(_) => write!(f, " a0.0"),
                }
            }
            _ if self.sources.is_empty() => Ok(()),
            _ => {
                let saturation = if self.saturates { "(sat)" } else { "" };
                write!(f, " {saturation}{}<{}>", place(to), to.region.horizontal)?;
                if let Some(mask) = self.write_mask.filter(|&mask| mask != 15) {
                    let written = (0..4).filter(|channel| mask >> channel & 1 != 0);
                    write!(f, ".{}", String::from_iter(written.map(|it| CHANNELS[it])))?;
                }
                write!(f, ":{}", to.ty)?;
                (self.sources.iter()).try_for_each(|source| self.write_source(source, f))
            }
        }
    }

    fn write_source(&self, source: &Operand, f: &mut Formatter<'_>) -> fmt::Result {
        let sign = match (source.negate, self.opcode.is_logic()) {
            (false, _) => "",
            (true, true) => "~",
            (true, false) => "-",
        };
        let absolute = if source.absolute { "(abs)" } else { "" };
        write!(f, " {sign}{absolute}{}", place(source))?;
        let (width, horizontal) = (source.region.width, source.region.horizontal);
        match (source.region.vertical, source.region.swizzle) {
            _ if source.is_immediate() => {}
            (Some(vertical), Some(swizzle)) => {
                let swizzle = String::from_iter(swizzle.map(|it| CHANNELS[usize::from(it)]));
                write!(f, "<{vertical}>.{swizzle}")?;
            }
            (Some(vertical), None) => write!(f, "<{vertical};{width},{horizontal}>")?,
            (None, _) => write!(f, "<{width},{horizontal}>")?,
        }
        write!(f, ":{}", source.ty)
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

fn predicate(predicate: Predicate, flag: &str) -> String {
    let combine = match predicate.combine {
        Combine::Own => String::new(),
        Combine::Any(group) => format!(".any{group}h"),
        Combine::All(group) => format!(".all{group}h"),
        Combine::AnyVertical => ".anyv".into(),
        Combine::AllVertical => ".allv".into(),
        Combine::Channel(channel) => format!(".{}", CHANNELS[usize::from(channel)]),
    };
    format!(
        "{}{flag}{combine}",
        if predicate.is_inverted { "~" } else { "" }
    )
}

/// The place without its subregister.
fn register(place: Place) -> String {
    match place {
        Place::General(number, _) => format!("r{number}"),
        Place::Special(Special::Null, _) => "null".into(),
        Place::Special(Special::Address, _) => "a0".into(),
        Place::Special(Special::Accumulator(number), _) => format!("acc{number}"),
        Place::Special(Special::Flag(number), _) => format!("f{number}"),
        Place::Special(Special::ChannelEnable, _) => "ce".into(),
        Place::Special(Special::State, _) => "sr0".into(),
        Place::Special(Special::Control, _) => "cr0".into(),
        Place::Special(Special::Notification, _) => "n0".into(),
        Place::Indirect(word, 0) => format!("r[a0.{word}]"),
        Place::Indirect(word, displacement) => format!("r[a0.{word},{displacement}]"),
        Place::Immediate(bits) => format!("0x{bits:X}"),
    }
}

fn place(operand: &Operand) -> String {
    match (operand.place, operand.ty) {
        (Place::Special(Special::Null | Special::ChannelEnable, _), _) => register(operand.place),
        (Place::General(_, byte) | Place::Special(_, byte), ty) => {
            format!(
                "{}.{}",
                register(operand.place),
                usize::from(byte) / ty.bytes()
            )
        }
        (Place::Immediate(bits), Type::F) if f32::from_bits(bits as u32).is_finite() => {
            format!("{:?}", f32::from_bits(bits as u32))
        }
        (Place::Immediate(bits), Type::D) => (bits as i32).to_string(),
        (Place::Immediate(bits), Type::W) => (bits as i16).to_string(),
        (Place::Immediate(bits), Type::Uw | Type::Hf) => format!("0x{:X}", bits as u16),
        (place, _) => register(place),
    }
}

fn condition_name(condition: Condition) -> &'static str {
    match condition {
        Condition::Equal => "eq",
        Condition::NotEqual => "ne",
        Condition::Greater => "gt",
        Condition::GreaterOrEqual => "ge",
        Condition::Less => "lt",
        Condition::LessOrEqual => "le",
        Condition::Overflow => "ov",
        Condition::Unordered => "un",
    }
}

fn function_name(function: Function) -> &'static str {
    match function {
        Function::Inv => "inv",
        Function::Log => "log",
        Function::Exp => "exp",
        Function::Sqrt => "sqt",
        Function::Rsq => "rsqt",
        Function::Sin => "sin",
        Function::Cos => "cos",
        Function::Fdiv => "fdiv",
        Function::Pow => "pow",
        Function::Divide => "idiv",
        Function::Quotient => "iqot",
        Function::Remainder => "irem",
    }
}
