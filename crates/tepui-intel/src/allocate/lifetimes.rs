//! The stretch of the list during which each register must be left alone.
//!
//! It has no holes, since both arms of a branch run: an instruction that ignores the mask, or has
//! another layout, would spoil the lanes that wait. Instruction `i` reads at time `2i`, and writes
//! at `2i + 1`.

use std::ops::Range;

use crate::code::{Class, Code, Effect, Inst, Nesting, Opcode, Reg};

pub struct Lifetimes {
    spans: Vec<Range<u32>>,
}

/// Whether a source must not share a general register with the result: the hardware writes the
/// first eight lanes before it reads the others.
fn outlasts_write(code: &Code, inst: &Inst, source: Reg) -> bool {
    let class = code.class(source);
    let takes_two_steps = code.width == 16 || inst.op == Opcode::Pln;
    if class == Class::Varying || !takes_two_steps || inst.op == Opcode::Send {
        return false;
    }
    let is_like_result = inst.dst.reg().is_some_and(|reg| code.class(reg) == class);
    !(is_like_result && inst.copied().is_some())
}

impl Lifetimes {
    pub fn new(code: &Code) -> Lifetimes {
        let never = Range {
            start: u32::MAX,
            end: 0,
        };
        let mut spans = vec![never; code.regs.len()];
        let (mut variables, mut has_loop) = (Vec::new(), false);
        let mut touch = |reg: Reg, from: u32, until: u32| {
            let span = &mut spans[reg.index()];
            *span = span.start.min(from)..span.end.max(until);
        };
        for (place, inst) in code.insts.iter().enumerate() {
            let time = 2 * place as u32;
            inst.for_each_read(|reg| {
                let is_late = outlasts_write(code, inst, reg);
                touch(reg, time, time + 1 + u32::from(is_late));
            });
            for reg in inst.results() {
                touch(reg, time + 1, time + 2);
            }
            if inst.effect == Effect::Assigns {
                variables.extend(inst.results());
            }
            has_loop |= inst.op == Opcode::Do;
        }
        for (span, info) in spans.iter_mut().zip(&code.regs) {
            if info.is_payload && span.end > 0 {
                span.start = 0;
            }
        }
        let mut lifetimes = Lifetimes { spans };
        if has_loop {
            lifetimes.stretch_around_loops(code, &variables);
        }
        lifetimes
    }

    fn stretch_around_loops(&mut self, code: &Code, variables: &[Reg]) {
        let nesting = Nesting::new(&code.insts);
        let mut is_variable = vec![false; self.spans.len()];
        for reg in variables {
            is_variable[reg.index()] = true;
        }
        for (span, is_variable) in self.spans.iter_mut().zip(is_variable) {
            if span.start < span.end {
                *span = around_loops(&nesting, span.clone(), is_variable);
            }
        }
    }

    /// Empty for a register that the code never mentions.
    pub fn of(&self, reg: Reg) -> Range<u32> {
        self.spans[reg.index()].clone()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Reg, Range<u32>)> {
        let all = (0..).map(Reg).zip(self.spans.iter().cloned());
        all.filter(|(_, span)| !span.is_empty())
    }

    /// How many words are live just after each instruction. Coalescing can only lower that.
    pub fn pressure(&self, code: &Code) -> Vec<u32> {
        let mut steps = vec![0u32; code.insts.len() + 1];
        for (reg, span) in self.iter() {
            let (first, after) = (span.start as usize / 2, span.end as usize / 2);
            steps[first] = steps[first].wrapping_add(code.words(reg));
            steps[after] = steps[after].wrapping_sub(code.words(reg));
        }
        let mut total = 0u32;
        for step in &mut steps {
            total = total.wrapping_add(*step);
            *step = total;
        }
        steps
    }
}

/// A value that enters or leaves a loop lives through all of it. A variable may be carried from
/// one trip to the next even if the loop holds all its uses.
fn around_loops(nesting: &Nesting, span: Range<u32>, is_variable: bool) -> Range<u32> {
    let (first, last) = (span.start / 2, (span.end - 1) / 2);
    let left = nesting
        .loops_at(first)
        .take_while(|scope| is_variable || scope.end < last);
    let entered = nesting
        .loops_at(last)
        .take_while(|scope| is_variable || scope.opener >= first);
    let start = left.last().map_or(span.start, |scope| 2 * scope.opener);
    start..entered.last().map_or(span.end, |scope| 2 * scope.end + 2)
}
