//! Reads the text that this crate writes: a statement a line, with `UINT32` and `FLT64`
//! immediates.

use std::fmt;

use tepui_ir::{ComponentMask, ImageFormat, Stage};

use super::{CHANNELS, MEMORY_QUALIFIERS, header};
use crate::code::{
    ALL_CHANNELS, Address, Code, Declaration, File, IDENTITY, Index, Instruction, MAX_REGISTERS,
    Opcode, Outer, Register, Semantic, Shader, Shape, Source, Target, format_name,
};

/// A line that is not TGSI, or that names an undeclared temporary or immediate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    /// From 1.
    pub line: usize,
    pub text: String,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {} is not valid TGSI: `{}`", self.line, self.text)
    }
}

impl std::error::Error for ParseError {}

/// Branches and loops are sure to nest properly in what it gives.
pub fn parse(text: &str) -> Result<Shader, ParseError> {
    let error = |(line, text): (usize, &str)| ParseError {
        line,
        text: text.to_owned(),
    };
    let mut lines = (1..).zip(text.lines().map(str::trim));
    let first = lines.next().unwrap_or((1, ""));
    let stage = Stage::ALL
        .into_iter()
        .find(|&stage| header(stage) == first.1);
    let mut parser = Parser {
        shader: Shader {
            stage: stage.ok_or_else(|| error(first))?,
            properties: Vec::new(),
            declarations: Vec::new(),
            code: Code::default(),
        },
        array_ends: Vec::new(),
        open: Vec::new(),
    };
    for line in lines.filter(|line| !line.1.is_empty()) {
        parser.statement(line.1).ok_or_else(|| error(line))?;
    }
    match parser.open.last() {
        Some(unclosed) => Err(error((text.lines().count(), unclosed.name()))),
        None => Ok(parser.shader),
    }
}

struct Parser {
    shader: Shader,
    /// For each array, the temporary after its last.
    array_ends: Vec<u32>,
    /// The `UIF`s, `ELSE`s and `BGNLOOP`s that have not ended.
    open: Vec<Opcode>,
}

impl Parser {
    fn statement(&mut self, line: &str) -> Option<()> {
        if let Some(property) = line.strip_prefix("PROPERTY ") {
            let (name, value) = property.split_once(' ')?;
            self.shader.properties.push((name.into(), value.into()));
        } else if let Some(rest) = line.strip_prefix("DCL ") {
            self.declare(declaration(rest)?)?;
        } else if let Some(rest) = line.strip_prefix("IMM[") {
            let (number, values) = rest.strip_suffix('}')?.split_once("] ")?;
            let immediates = &mut self.shader.code.immediates;
            (number.parse() == Ok(immediates.len())).then_some(())?;
            immediates.push(immediate(values)?);
        } else {
            let unlabelled = line
                .split_once(':')
                .map_or(line, |(_, rest)| rest.trim_start());
            let mut instruction = instruction(unlabelled)?;
            self.nest(instruction.opcode)?;
            instruction
                .registers_mut()
                .try_for_each(|register| self.resolve(register))?;
            self.shader.code.instructions.push(instruction);
        }
        Some(())
    }

    /// Temporaries must be declared in order, the arrays last.
    fn declare(&mut self, declaration: Declaration) -> Option<()> {
        let Declaration { first, count, .. } = declaration;
        let code = &mut self.shader.code;
        let next = self.array_ends.last().copied().unwrap_or(code.temporaries);
        match (declaration.file, declaration.array as usize) {
            (File::Temporary, 0) if first == next && code.arrays.is_empty() => {
                code.temporaries += count
            }
            (File::Temporary, array) if first == next && array == code.arrays.len() + 1 => {
                code.arrays.push(count);
                self.array_ends.push(first + count);
            }
            (File::Temporary, _) => return None,
            _ => self.shader.declarations.push(declaration),
        }
        Some(())
    }

    fn nest(&mut self, opcode: Opcode) -> Option<()> {
        use Opcode::*;
        match (opcode, self.open.last()) {
            (Uif | Bgnloop, _) => self.open.push(opcode),
            (Else, Some(Uif)) => *self.open.last_mut()? = Else,
            (Endif, Some(Uif | Else)) | (Endloop, Some(Bgnloop)) => drop(self.open.pop()),
            (Else | Endif | Endloop, _) => return None,
            (Brk, _) if !self.open.contains(&Bgnloop) => return None,
            _ => {}
        }
        Some(())
    }

    /// Checks an immediate or a temporary, and counts one in an array from that array's start.
    fn resolve(&self, register: &mut Register) -> Option<()> {
        let (code, index) = (&self.shader.code, &mut register.index);
        let direct = u32::try_from(index.offset)
            .ok()
            .filter(|_| index.address.is_none());
        match register.file {
            File::Immediate => ((direct? as usize) < code.immediates.len()).then_some(()),
            File::Temporary if register.array == 0 && direct? < code.temporaries => Some(()),
            File::Temporary => {
                if register.array == 0 {
                    let offset = direct?;
                    register.array =
                        1 + self.array_ends.partition_point(|&end| end <= offset) as u32;
                }
                let array = register.array as usize - 1;
                let start = self.array_ends.get(array)? - code.arrays[array];
                index.offset = index.offset.checked_sub(start as i32)?;
                Some(())
            }
            _ => (register.array == 0).then_some(()),
        }
    }
}

fn immediate(text: &str) -> Option<[u32; 4]> {
    let (kind, values) = text.split_once(" {")?;
    let mut words = Vec::new();
    for value in values.split(", ") {
        match kind {
            "UINT32" => words.push(value.parse().ok()?),
            "FLT64" => {
                let bits = value.parse::<f64>().ok()?.to_bits();
                words.extend([bits as u32, (bits >> 32) as u32]);
            }
            _ => return None,
        }
    }
    words.try_into().ok()
}

fn declaration(text: &str) -> Option<Declaration> {
    let mut items = text.split(", ").peekable();
    let (file, brackets) = items.next()?.strip_suffix(']')?.split_once('[')?;
    let (outer, range) = match brackets.split_once("][") {
        Some(("", range)) => (Some(Outer::Vertices), range),
        Some((number, range)) => (Some(Outer::Buffer(number.parse().ok()?)), range),
        None => (None, brackets),
    };
    let (first, last) = range.split_once("..").unwrap_or((range, range));
    let [first, last] = [first.parse().ok()?, last.parse::<u32>().ok()?];
    (first <= last && last < MAX_REGISTERS).then_some(())?;
    let mut declaration = Declaration::new(File::from_name(file)?, first, last - first + 1);
    declaration.outer = outer;
    if let Some(array) = items.next_if(|item| item.starts_with("ARRAY(")) {
        declaration.array = array
            .strip_prefix("ARRAY(")?
            .strip_suffix(')')?
            .parse()
            .ok()?;
    }
    if let Some(found) = items.peek().and_then(|item| semantic(item)) {
        declaration.semantic = Some(found);
        items.next();
    }
    declaration.words = items.map(String::from).collect();
    Some(declaration)
}

fn semantic(text: &str) -> Option<(Semantic, u32)> {
    let (name, index) = text.split_once('[').unwrap_or((text, "0]"));
    Some((
        Semantic::from_name(name)?,
        index.strip_suffix(']')?.parse().ok()?,
    ))
}

fn instruction(text: &str) -> Option<Instruction> {
    let (full_name, rest) = text.split_once(' ').unwrap_or((text, ""));
    let plain_name = full_name.trim_end_matches("_PRECISE");
    let name = plain_name.trim_end_matches("_SAT");
    let mut instruction = Instruction::new(Opcode::from_name(name)?, None, &[]);
    (instruction.precise, instruction.saturate) = (plain_name != full_name, name != plain_name);

    let mut items = rest.split_terminator(", ");
    if instruction.opcode.shape() != Shape::Statement {
        let (register, letters) = operand(items.next()?)?;
        let channels = letters.iter().map(|&channel| usize::from(channel));
        let mask = Some(channels.collect::<ComponentMask>()).filter(|mask| !mask.is_empty());
        instruction.destination = Some(register.masked(mask.unwrap_or(ALL_CHANNELS)));
    }
    for _ in 0..instruction.opcode.source_count() {
        instruction.sources.push(source(items.next()?)?);
    }
    for item in items {
        let is_named = |format: &&ImageFormat| format_name(Some(**format)) == item;
        if let Some(target) = Target::from_name(item) {
            instruction.target = Some(target);
        } else if let Some((flag, _)) = MEMORY_QUALIFIERS.iter().find(|pair| pair.1 == item) {
            instruction.memory |= *flag;
        } else if item.starts_with("PIPE_FORMAT_") {
            instruction.format = Some(*ImageFormat::ALL.iter().find(is_named)?);
        } else {
            let (register, letters) = operand(item)?;
            let [x, y, z] = letters.try_into().ok()?;
            instruction
                .sources
                .push(Source::from(register).swizzled([x, y, z, z]));
        }
    }
    Some(instruction)
}

fn source(text: &str) -> Option<Source> {
    let unsigned = text.strip_prefix('-');
    let magnitude = unsigned.unwrap_or(text).strip_prefix('|');
    let (register, letters) = operand(match magnitude {
        Some(rest) => rest.strip_suffix('|')?,
        None => unsigned.unwrap_or(text),
    })?;
    Some(Source {
        register,
        swizzle: if letters.is_empty() {
            IDENTITY
        } else {
            letters.try_into().ok()?
        },
        negate: unsigned.is_some(),
        absolute: magnitude.is_some(),
    })
}

/// A register, and the channels after its dot.
fn operand(text: &str) -> Option<(Register, Vec<u8>)> {
    let (name, letters) = text.split_at(text.rfind([']', ')'])? + 1);
    let (name, array) = match name.strip_suffix(')') {
        Some(rest) => rest.split_once('(')?,
        None => (name, "0"),
    };
    let (file, brackets) = name.strip_suffix(']')?.split_once('[')?;
    let (outer, inner) = match brackets.split_once("][") {
        Some((outer, inner)) => (Some(index(outer)?), inner),
        None => (None, brackets),
    };
    let register = Register {
        file: File::from_name(file)?,
        outer,
        index: index(inner)?,
        array: array.parse().ok()?,
    };
    let letters = letters.strip_prefix('.').unwrap_or(letters).chars();
    Some((register, letters.map(channel).collect::<Option<_>>()?))
}

fn channel(letter: char) -> Option<u8> {
    CHANNELS
        .iter()
        .position(|&known| known == letter)
        .map(|channel| channel as u8)
}

fn index(text: &str) -> Option<Index> {
    let Some((register, rest)) = text.split_once("].") else {
        return Some(text.parse::<u16>().ok().map(u32::from)?.into());
    };
    let (file, number) = register.split_once('[')?;
    let mut rest = rest.chars();
    let address = Address {
        file: File::from_name(file)?,
        index: number.parse().ok()?,
        channel: channel(rest.next()?)?,
    };
    Some(Index {
        address: Some(address),
        offset: if rest.as_str().is_empty() {
            0
        } else {
            rest.as_str().parse().ok()?
        },
    })
}
