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
    let is_like_result = inst.dst.reg().is_some_and(|reg| code.class(reg) == class);
    let is_copy = is_like_result && inst.copied().is_some();
    let takes_two_steps = code.width == 16 || inst.op == Opcode::Pln;
    takes_two_steps && class != Class::Varying && inst.op != Opcode::Send && !is_copy
}

impl Lifetimes {
    pub fn new(code: &Code) -> Lifetimes {
        let mut spans = vec![
            Range {
                start: u32::MAX,
                end: 0
            };
            code.regs.len()
        ];
        let mut is_variable = vec![false; code.regs.len()];
        let mut touch = |reg: Reg, from: u32, until: u32| {
            let span = &mut spans[reg.index()];
            *span = span.start.min(from)..span.end.max(until);
        };
        for (time, inst) in (0..).step_by(2).zip(&code.insts) {
            inst.for_each_read(|reg| {
                let start = if code.regs[reg.index()].is_payload {
                    0
                } else {
                    time
                };
                touch(
                    reg,
                    start,
                    time + 1 + u32::from(outlasts_write(code, inst, reg)),
                );
            });
            for reg in inst.results() {
                touch(reg, time + 1, time + 2);
                is_variable[reg.index()] |= inst.effect == Effect::Assigns;
            }
        }
        if code.insts.iter().any(|inst| inst.op == Opcode::Do) {
            let nesting = Nesting::new(&code.insts);
            for (span, is_variable) in spans
                .iter_mut()
                .zip(is_variable)
                .filter(|s| s.0.start < s.0.end)
            {
                *span = around_loops(&nesting, span.clone(), is_variable);
            }
        }
        Lifetimes { spans }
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

    pub fn peak(&self, code: &Code) -> u32 {
        self.pressure(code).into_iter().max().unwrap_or(0)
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
