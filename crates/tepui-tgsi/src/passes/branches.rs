//! Tidies the branches whose arms have lost their moves.

use super::usage::Usage;
use crate::code::{Code, Instruction, Opcode};

/// Removes empty arms. Where only the first is empty, it inverts the comparison if it can.
pub fn run(code: &mut Code) {
    remove_empty_arms(code);
    let usage = Usage::new(code);
    let mut is_kept = vec![true; code.instructions.len()];
    for (position, is_kept) in is_kept.iter_mut().enumerate().skip(1) {
        let [test, next] = [position - 1, position].map(|at| &code.instructions[at]);
        if (test.opcode, next.opcode) != (Opcode::Uif, Opcode::Else) {
            continue;
        }
        if let Some(writer) = usage.definition(&test.sources[0], test.places())
            && usage.is_only_reader(&test.sources[0], test.places(), &code.instructions[writer])
            && let Some(opposite) = opposite(code.instructions[writer].opcode)
        {
            code.instructions[writer].opcode = opposite;
            *is_kept = false;
        }
    }
    let mut is_kept = is_kept.into_iter();
    code.instructions.retain(|_| is_kept.next().unwrap_or(true));
}

/// An ordered comparison of floats has none, because of NaN.
fn opposite(comparison: Opcode) -> Option<Opcode> {
    use Opcode::*;
    let pairs = [(Useq, Usne), (Islt, Isge), (Uslt, Usge), (Fseq, Fsne)];
    let mut both_ways = pairs
        .into_iter()
        .flat_map(|(one, other)| [(one, other), (other, one)]);
    both_ways
        .find(|pair| pair.0 == comparison)
        .map(|pair| pair.1)
}

/// Removes each `ELSE` with nothing after it, and each branch with nothing in it. An `Undefine`
/// counts as nothing: without it, a lifetime is only longer.
pub fn remove_empty_arms(code: &mut Code) {
    let mut kept: Vec<Instruction> = Vec::with_capacity(code.instructions.len());
    for instruction in std::mem::take(&mut code.instructions) {
        let mut empty_since = |opener: Opcode| {
            let last = kept
                .iter()
                .rposition(|earlier| earlier.opcode != Opcode::Undefine);
            let found = last.filter(|&last| kept[last].opcode == opener);
            found.inspect(|&opening| kept.truncate(opening)).is_some()
        };
        if instruction.opcode == Opcode::Endif {
            empty_since(Opcode::Else);
            if empty_since(Opcode::Uif) {
                continue;
            }
        }
        kept.push(instruction);
    }
    code.instructions = kept;
}
