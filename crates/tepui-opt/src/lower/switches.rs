//! Turns each `switch` into a block with an `if` for each case, one after another.
//!
//! A case that falls through yields a flag, which opens the next one. Nothing nests, however many
//! cases there are; the optimiser then makes a chain of `else`s out of a short block.

use tepui_ir::{Alu, CaseLabel, Control, Inst, Mode, Module, Op, Operands, Region, Type, Value};

use crate::PassSet;
use crate::rebuild::{Folder, Replay, Source};

pub fn switches_to_ifs(module: &mut Module, passes: PassSet) {
    super::for_each_body(module, |module, body| {
        super::find_inst(body, |inst| matches!(inst.op, Op::Switch(_)))?;
        let mut lowering = Lowering {
            out: Folder::new(module, body, passes),
        };
        lowering.function(body);
        Some(lowering.out.finish())
    });
}

struct Lowering<'m> {
    out: Folder<'m>,
}

impl<'m> Replay<'m> for Lowering<'m> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        let Op::Switch(control) = inst.op else {
            return self.copy(source, value, inst);
        };
        let block = self.out.begin_control(1);
        source.retarget(control, block);
        self.out.open(block, 0);
        self.cases(source, control, &source.operands(inst));
        self.out.close();
        if self.out.end_control(Op::Block(block), &[]) {
            source.copy_results(&mut self.out, control);
        }
    }
}

impl Lowering<'_> {
    fn cases(&mut self, source: &mut Source, control: Control, operands: &[Value]) {
        let body = source.body;
        let cases: Vec<Region> = body.regions(control).collect();
        let (selector, mut arguments) = (operands[0], &operands[1..]);
        let mut fell_through = None;
        for (position, &case) in cases.iter().enumerate() {
            let (own, rest) = arguments.split_at(body.params(case).len());
            arguments = rest;
            if fell_through.is_none() {
                source.bind_all(body.params(case), own);
            }
            let later = &cases[position + 1..];
            let Some(&next) = later.first() else {
                // There is always a default, so whatever comes this far runs the last case.
                return self.region(source, case);
            };
            self.out.raw.mode = Mode::default();
            let mut is_taken = if body.labels(case).contains(&CaseLabel::Default) {
                let labels = later.iter().flat_map(|&other| body.labels(other));
                let is_later = self.matches(selector, labels);
                self.out.alu(Alu::Not, Type::BOOL, &[is_later])
            } else {
                self.matches(selector, body.labels(case).iter())
            };
            if let Some(flag) = fell_through {
                is_taken = self.out.alu(Alu::Or, Type::BOOL, &[flag, is_taken]);
            }
            fell_through = self.case(source, is_taken, [case, next], arguments);
        }
    }

    fn matches<'a>(
        &mut self,
        selector: Value,
        labels: impl Iterator<Item = &'a CaseLabel>,
    ) -> Value {
        let ty = self.out.ty(selector);
        let mut any = None;
        for label in labels {
            if let CaseLabel::Bits(bits) = *label {
                let label = self.out.constants().splat_bits(ty, bits).into();
                let is_equal = self.out.alu(Alu::Equal, Type::BOOL, &[selector, label]);
                any = Some(any.map_or(is_equal, |earlier| {
                    self.out.alu(Alu::Or, Type::BOOL, &[earlier, is_equal])
                }));
            }
        }
        any.unwrap_or_else(|| self.out.raw.bool(false))
    }

    /// Builds the `if` of a case. Where that falls through, it binds the parameters of the next
    /// case and gives the flag.
    fn case(
        &mut self,
        source: &mut Source,
        is_taken: Value,
        [case, next]: [Region; 2],
        next_arguments: &[Value],
    ) -> Option<Value> {
        let body = source.body;
        let (insts, end) = (body.insts(case), body.terminator(case));
        let falls_through = end.op == Op::Fallthrough;
        let branch = self.out.begin_control(2);
        self.out.open(branch, 0);
        if self.insts(source, &insts[..insts.len() - usize::from(falls_through)]) {
            let mut results = source.operands(end);
            results.push(self.out.raw.bool(true));
            self.out.terminate(Op::Yield, &results);
        }
        self.out.close();
        self.out.open(branch, 1);
        let mut results = Operands::new();
        if falls_through {
            results.extend_from_slice(&next_arguments[..body.params(next).len()]);
            results.push(self.out.raw.bool(false));
        }
        self.out.terminate(Op::Yield, &results);
        self.out.close();
        self.out.end_control(Op::If(branch), &[is_taken]);
        falls_through.then(|| {
            for param in body.params(next).iter() {
                source.copy_result(&mut self.out, branch, param);
            }
            self.out.raw.mode = Mode::default();
            self.out.result(branch, Type::BOOL)
        })
    }
}
