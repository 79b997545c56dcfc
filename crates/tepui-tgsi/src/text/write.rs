//! Writes a shader as text.

use std::fmt::{self, Display, Formatter, Write};

use super::{CHANNELS, MEMORY_QUALIFIERS, header};
use crate::code::{
    ALL_CHANNELS, Code, Declaration, Destination, File, IDENTITY, Index, Instruction, Opcode,
    Operands, Outer, Register, Semantic, Shader, Source, double, format_name,
};

/// Deeper code is not indented further, so that the text stays in proportion to it.
const MAX_INDENT: usize = 16;

impl Display for Shader {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "{}", header(self.stage))?;
        for (name, value) in &self.properties {
            writeln!(f, "PROPERTY {name} {value}")?;
        }
        for declaration in &self.declarations {
            writeln!(f, "{declaration}")?;
        }
        self.code.fmt(f)
    }
}

impl Display for Code {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if self.temporaries > 0 {
            writeln!(
                f,
                "{}",
                Declaration::new(File::Temporary, 0, self.temporaries)
            )?;
        }
        let mut starts = vec![0];
        let mut next = self.temporaries;
        for (&length, array) in self.arrays.iter().zip(1..) {
            let declaration = Declaration::new(File::Temporary, next, length);
            writeln!(
                f,
                "{}",
                Declaration {
                    array,
                    ..declaration
                }
            )?;
            starts.push(next as i32);
            next += length;
        }
        write_immediates(self, f)?;
        let mut depth = 0;
        for (label, instruction) in self.instructions.iter().enumerate() {
            use Opcode::{Bgnloop, Else, Endif, Endloop, Uif};
            let mut placed = instruction.clone();
            for register in placed.registers_mut() {
                register.index.offset += starts[register.array as usize];
            }
            depth -= usize::from(matches!(placed.opcode, Else | Endif | Endloop));
            writeln!(f, "{label:3}: {:1$}{placed}", "", 2 * depth.min(MAX_INDENT))?;
            depth += usize::from(matches!(placed.opcode, Uif | Else | Bgnloop));
        }
        Ok(())
    }
}

/// Floats are written as their bits, of which virglrenderer would lose some otherwise.
fn write_immediates(code: &Code, f: &mut Formatter) -> fmt::Result {
    let mut is_double = vec![false; code.immediates.len()];
    let users = code
        .instructions
        .iter()
        .filter(|i| i.opcode.operands() == Operands::Doubles);
    for register in users
        .flat_map(Instruction::registers)
        .filter(|r| r.file == File::Immediate)
    {
        is_double[register.index.offset as usize] = true;
    }
    for (number, &[x, y, z, w]) in code.immediates.iter().enumerate() {
        if is_double[number] {
            let [first, second] = [[x, y], [z, w]].map(double);
            writeln!(f, "IMM[{number}] FLT64 {{{first:?}, {second:?}}}")?;
        } else {
            writeln!(f, "IMM[{number}] UINT32 {{{x}, {y}, {z}, {w}}}")?;
        }
    }
    Ok(())
}

impl Display for Declaration {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "DCL {}", self.file.name())?;
        match self.outer {
            Some(Outer::Vertices) => f.write_str("[]")?,
            Some(Outer::Buffer(number)) => write!(f, "[{number}]")?,
            None => {}
        }
        match self.count {
            1 => write!(f, "[{}]", self.first)?,
            _ => write!(f, "[{}..{}]", self.first, self.first + self.count - 1)?,
        }
        if self.array > 0 {
            write!(f, ", ARRAY({})", self.array)?;
        }
        if let Some((semantic, index)) = self.semantic {
            use Semantic::{Generic, Patch, TexCoord};
            write!(f, ", {}", semantic.name())?;
            if index > 0 || matches!(semantic, Generic | Patch | TexCoord) {
                write!(f, "[{index}]")?;
            }
        }
        self.words.iter().try_for_each(|word| write!(f, ", {word}"))
    }
}

impl Display for Instruction {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(self.opcode.name())?;
        f.write_str(if self.saturate { "_SAT" } else { "" })?;
        f.write_str(if self.precise { "_PRECISE" } else { "" })?;
        let mut separator = " ";
        let mut item =
            |text: &dyn Display| write!(f, "{}{text}", std::mem::replace(&mut separator, ", "));
        let (sources, offsets) = self.sources.split_at(self.opcode.source_count());
        self.destination
            .iter()
            .try_for_each(|destination| item(destination))?;
        sources.iter().try_for_each(|source| item(source))?;
        for (flag, name) in MEMORY_QUALIFIERS {
            if self.memory.contains(flag) {
                item(&name)?;
            }
        }
        self.target
            .iter()
            .try_for_each(|target| item(&target.name()))?;
        if self.format.is_some() {
            item(&format_name(self.format))?;
        }
        offsets.iter().try_for_each(|offset| {
            let [x, y, z, _] = offset.swizzle.map(|channel| CHANNELS[usize::from(channel)]);
            item(&format_args!("{}.{x}{y}{z}", offset.register))
        })
    }
}

impl Display for Destination {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.register.fmt(f)?;
        if self.mask == ALL_CHANNELS {
            return Ok(());
        }
        f.write_char('.')?;
        self.mask
            .iter()
            .try_for_each(|channel| f.write_char(CHANNELS[channel]))
    }
}

impl Display for Source {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let bar = if self.absolute { "|" } else { "" };
        write!(
            f,
            "{}{bar}{}",
            if self.negate { "-" } else { "" },
            self.register
        )?;
        if self.swizzle != IDENTITY {
            f.write_char('.')?;
            for channel in self.swizzle {
                f.write_char(CHANNELS[usize::from(channel)])?;
            }
        }
        f.write_str(bar)
    }
}

impl Display for Register {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(self.file.name())?;
        self.outer.iter().try_for_each(|outer| outer.fmt(f))?;
        self.index.fmt(f)?;
        if self.array > 0 && self.index.address.is_some() {
            write!(f, "({})", self.array)?;
        }
        Ok(())
    }
}

impl Display for Index {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Some(address) = self.address else {
            return write!(f, "[{}]", self.offset);
        };
        let channel = CHANNELS[usize::from(address.channel)];
        write!(f, "[{}[{}].{channel}", address.file.name(), address.index)?;
        match self.offset {
            0 => f.write_char(']'),
            offset => write!(f, "{offset:+}]"),
        }
    }
}
