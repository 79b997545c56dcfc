//! Branches, loops and exits. Each parameter and result is a temporary that the exits move to.

use tepui_ir::{
    AddressSpace, Alu, ComponentMask, Control, Inst, Op, Region, Scalar, Value, Values,
};
use tepui_opt::lower::lowered::discarding_condition;

use super::alu::ZERO;
use super::lanes::{Lane, Lanes, lanes_of};
use super::{Selected, Selector, word_count};
use crate::code::{Opcode, Operands};

impl Selector<'_, '_> {
    pub(super) fn control(&mut self, inst: &Inst) -> Selected {
        let operands = self.body.operands(inst);
        match inst.op {
            Op::If(control) => self.branch(control, operands[0]),
            op => op
                .control()
                .map_or(Ok(()), |control| self.repeat(control, operands)),
        }
    }

    /// A loop, or a block as a loop that never repeats.
    fn repeat(&mut self, control: Control, arguments: &[Value]) -> Selected {
        let region = self.body.region(control, 0);
        self.allocate(self.body.params(region));
        self.allocate(self.body.results(control));
        self.assign(self.body.params(region), arguments);
        self.statement(Opcode::Bgnloop, &[]);
        self.region(region, None)?;
        if matches!(
            self.body.terminator(region).op,
            Op::Discard | Op::Unreachable
        ) {
            self.statement(Opcode::Brk, &[]);
        }
        self.statement(Opcode::Endloop, &[]);
        Ok(())
    }

    fn branch(&mut self, control: Control, condition: Value) -> Selected {
        let mut arms = [0, 1].map(|position| self.body.region(control, position));
        self.allocate(self.body.results(control));
        if self.discard_if(control, condition) {
            return Ok(());
        }
        let (test, is_inverted) = self.test(condition);
        if is_inverted {
            arms.reverse();
        }
        // An arm that only moves can run before the branch, which then needs no `ELSE`.
        let hoisted = [1, 0]
            .into_iter()
            .find(|&position| self.only_moves(arms[position]));
        if let Some(position) = hoisted {
            self.region(arms[position], Some(control))?;
        }
        let test = self.word(test[0]);
        self.statement(Opcode::Uif, &[test]);
        for (position, end) in [Opcode::Else, Opcode::Endif].into_iter().enumerate() {
            if hoisted != Some(position) {
                self.region(arms[position], Some(control))?;
            }
            self.statement(end, &[]);
        }
        Ok(())
    }

    fn only_moves(&self, arm: Region) -> bool {
        self.body
            .insts(arm)
            .iter()
            .all(|&value| match self.body.view(value) {
                Some((Op::Load, &[pointer])) => {
                    let is_fixed = self
                        .body
                        .path(pointer)
                        .1
                        .iter()
                        .all(|index| index.is_const());
                    let space = self.ty(pointer).space();
                    is_fixed && matches!(space, Some(AddressSpace::Input | AddressSpace::Uniform))
                }
                Some((op, _)) => {
                    matches!(op, Op::Shuffle(_) | Op::Extract(_) | Op::Access | Op::Yield)
                }
                None => false,
            })
    }

    /// Selects a branch as `KILL_IF`, if all that it does is discard.
    fn discard_if(&mut self, control: Control, condition: Value) -> bool {
        let Some(discards_if_true) = discarding_condition(self.body, control) else {
            return false;
        };
        let negative = match self.body.view(condition) {
            Some((Op::Alu(Alu::Less), &[x, y]))
                if discards_if_true && self.may_subtract(condition, x) =>
            {
                match [x, y].map(|side| self.lanes(side)[0]) {
                    [x, ZERO] => x,
                    [ZERO, y] => y.negated(),
                    [x, y] => self.scalar(Opcode::Add, [x, y.negated()]),
                }
            }
            _ => {
                let (test, is_inverted) = self.test(condition);
                let mut signs = [Lane::float(-1.0), ZERO];
                if is_inverted == discards_if_true {
                    signs.reverse();
                }
                self.scalar(Opcode::Ucmp, [test[0], signs[0], signs[1]])
            }
        };
        let source = self.operand(&[negative], Operands::Floats);
        self.statement(Opcode::KillIf, &[source]);
        true
    }

    /// Whether the sign of a difference may stand for a comparison. It errs where that underflows.
    fn may_subtract(&self, comparison: Value, operand: Value) -> bool {
        self.ty(operand).component() == Some(Scalar::F32) && !self.body.inst(comparison).mode.exact
    }

    pub(super) fn terminator(&mut self, inst: &Inst, branch: Option<Control>) {
        let (body, operands) = (self.body, self.body.operands(inst));
        match (inst.op, branch) {
            (Op::Yield, Some(branch)) => self.assign(body.results(branch), operands),
            (Op::Continue(target), _) => {
                self.assign_at_once(body.params(body.region(target, 0)), operands)
            }
            (Op::Break(target), _) => {
                self.assign(body.results(target), operands);
                self.statement(Opcode::Brk, &[]);
            }
            (Op::Discard, _) => self.statement(Opcode::Kill, &[]),
            _ => {}
        }
    }

    fn allocate(&mut self, values: Values) {
        for value in values.iter() {
            self.values[value.index()] = self.fresh_lanes(word_count(self.ty(value)));
        }
    }

    pub(super) fn fresh_lanes(&mut self, count: usize) -> Lanes {
        let widths = (0..count).step_by(4).map(|first| (count - first).min(4));
        widths
            .flat_map(|width| lanes_of(self.temporary(width), width))
            .collect()
    }

    fn assign(&mut self, receivers: Values, arguments: &[Value]) {
        for (receiver, &argument) in receivers.iter().zip(arguments) {
            self.overwrite(&self.lanes(receiver), &self.lanes(argument));
        }
    }

    /// The same, where an argument may read a receiver: such a one is saved first.
    fn assign_at_once(&mut self, receivers: Values, arguments: &[Value]) {
        let temporary = |lane: &Lane| match lane {
            Lane::Read(source) => source.register.temporary(),
            _ => None,
        };
        // The temporaries of a loop's parameters were made one after another.
        let own = receivers.iter().flat_map(|receiver| self.lanes(receiver));
        let own: Vec<usize> = own.filter_map(|lane| temporary(&lane)).collect();
        let is_at_risk = |lane: &Lane| {
            let is_indirect =
                matches!(lane, Lane::Read(s) if s.register.addresses().next().is_some());
            is_indirect || temporary(lane).is_some_and(|t| own.binary_search(&t).is_ok())
        };
        let mut pending = Vec::new();
        for (receiver, &argument) in receivers.iter().zip(arguments) {
            let (to, mut from) = (self.lanes(receiver), self.lanes(argument));
            let saved = self.fresh_lanes(to.len());
            let mut at_risk = Lane::Undefined.times(to.len());
            for place in 0..to.len() {
                if from[place] != to[place] && is_at_risk(&from[place]) {
                    at_risk[place] = std::mem::replace(&mut from[place], saved[place]);
                }
            }
            self.copy_lanes(&saved, &at_risk);
            pending.push((to, from));
        }
        for (to, from) in pending {
            self.overwrite(&to, &from);
        }
    }

    /// Moves to lanes from [`Self::fresh_lanes`] the lanes that are defined.
    pub(super) fn copy_lanes(&mut self, to: &[Lane], from: &[Lane]) {
        for (to, from) in to.chunks(4).zip(from.chunks(4)) {
            if let Lane::Read(first) = to[0] {
                self.write(Opcode::Mov, first.register, from);
            }
        }
    }

    /// The same, and says that the other lanes hold nothing, which ends their lifetimes.
    fn overwrite(&mut self, to: &[Lane], from: &[Lane]) {
        self.copy_lanes(to, from);
        for (to, from) in to.chunks(4).zip(from.chunks(4)) {
            let unset: ComponentMask = (0..from.len())
                .filter(|&i| from[i] == Lane::Undefined)
                .collect();
            if let (Lane::Read(first), false) = (to[0], unset.is_empty()) {
                self.push(Opcode::Undefine, Some(first.register.masked(unset)), &[]);
            }
        }
    }
}
