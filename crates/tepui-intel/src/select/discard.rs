//! `discard`. A flag marks the dead lanes, which run on as helpers until halting them pays.

use tepui_ir::Control;
use tepui_opt::lower::lowered::discarding_condition;

use super::Selector;
use crate::code::{
    Condition, DEAD_FLAG, DataType, Effect, Inst, Lanes, Opcode, Operand, Predicate,
};
use crate::state::Delivered;

/// Halting a quad that has discarded pays if it skips a lookup, or so many instructions.
const WORK_WORTH_A_HALT: usize = 24;
/// How deep a condition of `discard` is taken apart.
const MAX_SPLIT_DEPTH: u32 = 4;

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

    pub(super) fn discard(&mut self) {
        self.discard_where(Operand::int(-1), 0);
        // What follows would read results that these lanes never wrote.
        self.halt_dead_lanes();
    }

    /// Selects a branch without a jump, if all that it does is discard.
    pub(super) fn discard_if(&mut self, control: Control, boolean: Operand) -> bool {
        let body = self.body;
        let discards = match discarding_condition(body, control) {
            Some(true) => boolean,
            Some(false) => self.b.not(boolean),
            None => return false,
        };
        self.discard_where(discards, MAX_SPLIT_DEPTH);
        let here = body.insts(body.region(control, 0))[0];
        let skips_work = self.survey.last_lookup > Some(here)
            || body.value_count() - here.index() > WORK_WORTH_A_HALT;
        if self.flow.loop_depth > 0 {
            self.halt_dead_lanes();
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
            _ if boolean.is_undefined() => return,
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

    pub(super) fn halt_dead_lanes(&mut self) {
        self.halt(false);
    }

    fn halt(&mut self, is_by_quad: bool) {
        let predicate = Predicate {
            is_by_quad,
            ..Predicate::on_flag(DEAD_FLAG)
        };
        self.jump(Opcode::Halt, Some(predicate));
        self.flow.has_halted = true;
    }
}
