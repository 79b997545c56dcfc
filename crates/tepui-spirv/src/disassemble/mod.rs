//! Assembly text, laid out as `spirv-dis` does it.

mod grammar;
mod literals;
mod names;

use spirv::{Decoration, Op};

use grammar::Operand;
pub(crate) use literals::text;
use names::Names;

pub(crate) const HEADER_WORDS: usize = 5;

/// The column at which opcodes start.
const OPCODE_COLUMN: usize = 15;

/// Assembly text for what [`crate::write`] gave, which `spirv-as` turns back into the same module.
///
/// It knows the operands only of the instructions that the writer emits.
pub fn disassemble(words: &[u32]) -> String {
    let Some((header, code)) = words.split_first_chunk::<HEADER_WORDS>() else {
        return String::new();
    };
    let [_, version, generator, bound, schema] = *header;
    let (major, minor) = (version >> 16, version >> 8 & 0xFF);
    let mut text = format!(
        "; SPIR-V\n; Version: {major}.{minor}\n; Generator: tepui; {generator}\n\
         ; Bound: {bound}\n; Schema: {schema}\n"
    );
    let mut names = Names::default();
    instructions(code).for_each(|(op, operands)| names.learn(op, operands));
    for (op, operands) in instructions(code) {
        write_instruction(&mut text, &names, op, operands);
    }
    text
}

pub(crate) fn instructions(mut code: &[u32]) -> impl Iterator<Item = (Op, &[u32])> {
    std::iter::from_fn(move || {
        let first = *code.first()?;
        let (instruction, rest) = code.split_at_checked(first as usize >> 16)?;
        code = rest;
        Some((Op::from_u32(first & 0xFFFF)?, instruction.get(1..)?))
    })
}

fn write_instruction(text: &mut String, names: &Names, op: Op, words: &[u32]) {
    let result_words = grammar::result_position(op).map_or(0, |position| position + 1);
    let (result, operands) = words.split_at(result_words.min(words.len()));
    let assignment = result.last().map(|&id| format!("%{} = ", names.get(id)));
    *text += &format!("{:>OPCODE_COLUMN$}Op{op:?}", assignment.unwrap_or_default());
    if let &[ty, _] = result {
        *text += &format!(" %{}", names.get(ty));
    }

    let (mut kinds, mut at) = (grammar::operands(op), 0);
    while let Some(rest @ &[word, ..]) = operands.get(at..) {
        let (operand, length) = match kinds[0] {
            Operand::ExtendedInstruction => {
                let name = grammar::extended_instruction(names.set(operands[0]), word);
                (name.unwrap_or_else(|| word.to_string()), 1)
            }
            kind => spell(names, kind, rest, words[0]),
        };
        text.push(' ');
        text.push_str(&operand);
        at += length;
        kinds = match kinds {
            [Operand::Opcode] => Op::from_u32(word).map_or(&[Operand::Id], grammar::operands),
            [Operand::Decoration, ..] if word == Decoration::BuiltIn as u32 => &[Operand::BuiltIn],
            [Operand::MemoryAccess] if word & spirv::MemoryAccess::ALIGNED.bits() != 0 => {
                &[Operand::Integer, Operand::Id]
            }
            [Operand::MemoryAccess] => &[Operand::Id],
            [_, later @ ..] if !later.is_empty() => later,
            _ => kinds,
        };
    }
    text.push('\n');
}

/// The operand at the start of `words`, and how many it takes. `first` is the instruction's first
/// word after the opcode, which gives any number its type.
fn spell(names: &Names, kind: Operand, words: &[u32], first: u32) -> (String, usize) {
    match kind {
        Operand::Id => (format!("%{}", names.get(words[0])), 1),
        Operand::Text => {
            let (text, length) = literals::text(words);
            let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
            (format!("\"{escaped}\""), length)
        }
        Operand::Literal => literals::number(names.scalar(first), words),
        Operand::Case => {
            let (number, length) = literals::number(names.scalar(first), words);
            let label = names.get(words.get(length).copied().unwrap_or(0));
            (format!("{number} %{label}"), length + 1)
        }
        _ => {
            let name = grammar::enumerant(kind, words[0]);
            (name.unwrap_or_else(|| words[0].to_string()), 1)
        }
    }
}
