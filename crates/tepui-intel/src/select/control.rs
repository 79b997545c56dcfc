//! Branches, loops and exits. Each word of a parameter or result is a register that the exits move
//! to.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tepui_ir::{Control, Inst as IrInst, Op, Region, Value, Values};

use super::{Selected, Selector, data_type, each};
use crate::code::{Class, Effect, Inst, Opcode, Operand, Predicate, Reg};

/// An arm of at most so many instructions goes first, where it may end up predicated.
const SHORT_ARM: usize = 4;

#[derive(Default)]
pub struct Flow {
    /// For each result: what every exit so far has passed, and how many those were.
    passed: FxHashMap<Reg, (Option<Operand>, u32)>,
    pub loop_depth: u32,
    /// Whether lanes that have discarded may still be running.
    pub has_dead_lanes: bool,
    pub has_halted: bool,
}

impl Selector<'_> {
    /// Emits a bracket or a jump, across which nothing is remembered.
    pub(super) fn jump(&mut self, op: Opcode, predicate: Option<Predicate>) {
        self.settle_traffic();
        self.sampler_header = None;
        self.b.control(op, predicate);
    }

    pub(super) fn control(&mut self, inst: &IrInst) -> Selected {
        let operands = self.body.operands(inst);
        self.settle_traffic();
        match inst.op {
            Op::If(control) => self.branch(control, operands[0]),
            Op::Loop(control) => self.repeat(control, Opcode::Do, operands),
            Op::Block(control) => self.repeat(control, Opcode::DoOnce, operands),
            _ => Err(self.refusal("this statement")),
        }
    }

    fn repeat(&mut self, control: Control, start: Opcode, arguments: &[Value]) -> Selected {
        let (region, is_loop) = (self.body.region(control, 0), start == Opcode::Do);
        // The source may count on `discard` to keep a lane out of a loop that would never end.
        if is_loop && self.flow.has_dead_lanes {
            self.halt_dead_lanes();
        }
        self.allocate(self.body.params(region));
        self.allocate(self.body.results(control));
        self.pass(self.body.params(region), arguments);
        self.jump(start, None);
        self.flow.loop_depth += u32::from(is_loop);
        self.region(region, None)?;
        if let Op::Discard | Op::Unreachable = self.body.terminator(region).op {
            self.jump(Opcode::Break, None);
        }
        // The `while` does the work of a `cont` just before it.
        self.b.code.insts.pop_if(|last| last.op == Opcode::Continue);
        self.flow.loop_depth -= u32::from(is_loop);
        self.jump(Opcode::While, None);
        self.bypass_results(control, false);
        Ok(())
    }

    fn branch(&mut self, control: Control, condition: Value) -> Selected {
        let mut arms = [0, 1].map(|position| self.body.region(control, position));
        let boolean = self.words(condition)[0];
        if self.discard_if(control, boolean) {
            return Ok(());
        }
        self.allocate(self.body.results(control));
        let mut predicate = self.b.predicate(boolean);
        let [first, second] = arms.map(|arm| self.length(arm));
        if second < first && second <= SHORT_ARM {
            arms.reverse();
            predicate = predicate.inverted();
        }
        self.jump(Opcode::If, Some(predicate));
        for (arm, end) in arms.into_iter().zip([Opcode::Else, Opcode::EndIf]) {
            self.region(arm, Some(control))?;
            self.jump(end, None);
        }
        self.bypass_results(control, true);
        Ok(())
    }

    /// How many instructions of the IR a region has, unless it holds others or a lookup.
    fn length(&self, region: Region) -> usize {
        let costs = self
            .body
            .insts(region)
            .iter()
            .map(|&value| match self.body.inst(value).op {
                Op::Shuffle(_) | Op::Extract(_) | Op::Access | Op::Load => 0,
                op if op.control().is_some() => 2 * SHORT_ARM,
                Op::Texture(_) => 2 * SHORT_ARM,
                _ => 1,
            });
        costs.sum()
    }

    pub(super) fn terminator(&mut self, inst: &IrInst, branch: Option<Control>) {
        let (body, operands) = (self.body, self.body.operands(inst));
        self.settle_traffic();
        match (inst.op, branch) {
            (Op::Yield, Some(branch)) => self.pass(body.results(branch), operands),
            (Op::Continue(target), _) => {
                self.pass(body.params(body.region(target, 0)), operands);
                self.jump(Opcode::Continue, None);
            }
            (Op::Break(target), _) => {
                self.pass(body.results(target), operands);
                self.jump(Opcode::Break, None);
            }
            (Op::Discard, _) => self.discard(),
            _ => {}
        }
    }

    fn allocate(&mut self, values: Values) {
        for value in values.iter() {
            let ty = self.ty(value);
            self.values[value.index()] =
                each(ty, |_| Operand::of(self.b.variable(), data_type(ty)));
        }
    }

    /// Moves to parameters or results, as if all at once.
    fn pass(&mut self, receivers: Values, arguments: &[Value]) {
        let mut moves: SmallVec<[(Reg, Operand); 8]> = SmallVec::new();
        for (receiver, &argument) in receivers.iter().zip(arguments) {
            let pairs = self.words(receiver).into_iter().zip(self.words(argument));
            moves.extend(pairs.filter_map(|(to, from)| Some((to.reg()?, from))));
        }
        // The registers of the receivers were made one after another.
        let first = moves.first().map(|one| one.0);
        for (to, from) in &mut moves {
            if from.reg() >= first && from.reg() < Some(*to) && from.reg().is_some() {
                let saved = Inst::new(Opcode::Mov, from.ty, &[*from]).with_effect(Effect::Reads);
                *from = self.b.define(saved, Class::Varying);
            }
        }
        for (to, from) in moves {
            let (same, count) = self.flow.passed.entry(to).or_insert((Some(from), 0));
            *same = same.filter(|&earlier| earlier == from);
            *count += 1;
            if from.plain_reg() != Some(to) {
                self.b.assign(to, from, Effect::Passes);
            }
        }
    }

    /// A word that all exits agree on needs no register of its own.
    fn bypass_results(&mut self, control: Control, is_branch: bool) {
        for result in self.body.results(control).iter() {
            for word in &mut self.values[result.index()] {
                let Some(reg) = word.reg() else { continue };
                let is_from_before = |same: Operand| {
                    same.reg()
                        .is_none_or(|other| other < reg && !self.flow.passed.contains_key(&other))
                };
                if let Some(&(Some(same), count)) = self.flow.passed.get(&reg)
                    && (is_branch && count == 2 || is_from_before(same))
                {
                    *word = same;
                }
            }
        }
    }
}
