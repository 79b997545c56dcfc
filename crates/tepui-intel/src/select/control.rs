//! Branches, loops, exits and `discard`. Each word of a parameter or result is a register that the
//! exits move to.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tepui_ir::{Control, Inst as IrInst, Op, Region, Value, Values};

use super::{Selected, Selector, data_type, each};
use crate::code::{
    Class, Condition, DEAD_FLAG, DataType, Effect, Inst, Lanes, Opcode, Operand, Predicate, Reg,
};
use crate::state::Delivered;

/// An arm of at most so many instructions goes first, where it may end up predicated.
const SHORT_ARM: usize = 4;
/// Halting a quad that has discarded pays if it skips a lookup, or so many instructions.
const WORK_WORTH_A_HALT: usize = 24;
/// How deep a condition of `discard` is taken apart.
const MAX_SPLIT_DEPTH: u32 = 4;

#[derive(Default)]
pub struct Flow {
    /// For each result: what every exit so far has passed, and how many those were.
    passed: FxHashMap<Reg, (Option<Operand>, u32)>,
    loop_depth: u32,
    /// Whether lanes that have discarded may still be running.
    has_dead_lanes: bool,
    pub has_halted: bool,
}

impl Selector<'_> {
    /// The dead flag starts with the helpers.
    pub(super) fn start_fragment(&mut self) {
        let survey = self.survey;
        let modes = [
            ("kills", survey.discards),
            ("has_side_effects", survey.has_side_effects),
            (
                "early_fragment_tests",
                self.module.modes.early_fragment_tests,
            ),
        ];
        for (key, _) in modes.into_iter().filter(|mode| mode.1) {
            self.state.switch_on(key);
        }
        if survey.discards || survey.has_side_effects || survey.reads_helper {
            self.b.code.tracks_dead_lanes = true;
            let mask = self
                .delivered(Delivered::Dispatch)
                .element(DataType::Uw, 14);
            let start = Inst::writing(Opcode::Not, Operand::flag(DEAD_FLAG), &[mask]);
            self.b.push(
                start
                    .with_lanes(Lanes::Unmasked(1))
                    .with_effect(Effect::Writes),
            );
        }
    }

    /// Holds in the lanes that may write memory.
    pub(super) fn live_lanes(&self) -> Option<Predicate> {
        let is_tracked = self.b.code.tracks_dead_lanes;
        is_tracked.then(|| Predicate::on_flag(DEAD_FLAG).inverted())
    }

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
            self.halt(false);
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
        if self
            .b
            .code
            .insts
            .last()
            .is_some_and(|last| last.op == Opcode::Continue)
        {
            self.b.code.insts.pop();
        }
        self.flow.loop_depth -= u32::from(is_loop);
        self.jump(Opcode::While, None);
        self.bypass_results(control, false);
        Ok(())
    }

    fn branch(&mut self, control: Control, condition: Value) -> Selected {
        let mut arms = [0, 1].map(|position| self.body.region(control, position));
        let boolean = self.words(condition)[0];
        if self.discard_if(control, boolean, arms) {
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
            (Op::Discard, _) => {
                self.discard_where(Operand::int(-1), 0);
                // What follows would read results that these lanes never wrote.
                self.halt(false);
            }
            _ => {}
        }
    }

    /// Selects a branch without a jump, if all that it does is discard.
    fn discard_if(&mut self, control: Control, boolean: Operand, arms: [Region; 2]) -> bool {
        let body = self.body;
        let ends = arms.map(|arm| match body.insts(arm) {
            &[only] if body.results(control).is_empty() => Some(body.inst(only).op),
            _ => None,
        });
        let discards = match ends {
            [Some(Op::Discard), Some(Op::Yield)] => boolean,
            [Some(Op::Yield), Some(Op::Discard)] => self.b.not(boolean),
            _ => return false,
        };
        self.discard_where(discards, MAX_SPLIT_DEPTH);
        let here = body.insts(arms[0])[0];
        let skips_work = self.survey.last_lookup > Some(here)
            || body.value_count() - here.index() > WORK_WORTH_A_HALT;
        if self.flow.loop_depth > 0 {
            self.halt(false);
        } else {
            self.flow.has_dead_lanes = true;
            if skips_work && self.survey.last_loop < Some(here) {
                // Lanes whose quad lives on stay, for the sake of its derivatives.
                self.halt(true);
            }
        }
        true
    }

    /// Each side of an `or` marks its own lanes, down to `depth`.
    fn discard_where(&mut self, boolean: Operand, depth: u32) {
        let b = &mut self.b;
        let mut test = match (b.view(boolean), boolean.bits()) {
            (_, Some(0)) => return,
            (_, Some(_)) => {
                let any = b.header().element(DataType::D, 0);
                Inst::compare(Condition::Equal, any, any)
            }
            (Some((Opcode::Or, [x, y, _])), _) if depth > 0 && !x.negate && !y.negate => {
                self.discard_where(x, depth - 1);
                return self.discard_where(y, depth - 1);
            }
            (Some((Opcode::Not, [inner, ..])), _) => b
                .inverse_comparison(inner)
                .unwrap_or(Inst::compare(Condition::Equal, inner, Operand::int(0))),
            _ => match b
                .producer(boolean)
                .filter(|inst| inst.op == Opcode::Cmp)
                .cloned()
            {
                Some(comparison) => comparison,
                None => {
                    let value = b.as_type(boolean, DataType::D);
                    Inst::compare(Condition::NotEqual, value, Operand::int(0))
                }
            },
        };
        test.dst = Operand::NULL.with_type(test.dst.ty);
        test.flag = Some(DEAD_FLAG);
        test.predicate = self.live_lanes();
        self.b.push(test.with_effect(Effect::Writes));
    }

    fn halt(&mut self, is_by_quad: bool) {
        let predicate = Predicate {
            is_by_quad,
            ..Predicate::on_flag(DEAD_FLAG)
        };
        self.jump(Opcode::Halt, Some(predicate));
        self.flow.has_halted = true;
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
