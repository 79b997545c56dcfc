//! Measures the code in a module.

use spirv::Op;

use crate::disassemble::HEADER_WORDS;

/// The instructions in the functions of a module, less labels, declarations and debug lines.
pub fn instruction_count(words: &[u32]) -> usize {
    let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
    let ops = std::iter::from_fn(|| {
        let first = *rest.first()?;
        rest = rest.get((first >> 16).max(1) as usize..)?;
        Some(Op::from_u32(first & 0xFFFF))
    });
    let is_code = |op: &Option<Op>| {
        use Op::*;
        !matches!(
            op,
            Some(Function | FunctionParameter | FunctionEnd | Label | Variable | Line | NoLine)
        )
    };
    ops.skip_while(|&op| op != Some(Op::Function))
        .filter(is_code)
        .count()
}
