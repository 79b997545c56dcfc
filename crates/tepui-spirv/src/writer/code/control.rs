//! Branches, switches and exits.

use spirv::{Op as Spv, SelectionControl};
use tepui_ir::{Alu, CaseLabel, Control, ControlHint, Inst, Op, Region, Scalar, Value};
use tepui_source::Span;

use super::Ids;
use super::joins::{Join, Target};
use crate::Version;
use crate::writer::declare::literal_words;
use crate::writer::{Id, Writer};

/// A universal limit of SPIR-V.
const MAX_CASES: usize = 16_383;

impl<'a> Writer<'a> {
    /// Writes a terminator that is not a `Yield` or a `Fallthrough`.
    pub(super) fn terminate(&mut self, inst: &Inst) {
        let operands = self.current.body.operands(inst);
        let op = match inst.op {
            Op::Break(control) => return self.jump(Target::Merge(control), operands),
            Op::Continue(control) => return self.next_trip(control, operands),
            Op::Return if operands.is_empty() => Spv::Return,
            Op::Return => Spv::ReturnValue,
            Op::Discard if self.options.version >= Version::V1_6 => Spv::TerminateInvocation,
            Op::Discard => Spv::Kill,
            _ => Spv::Unreachable,
        };
        self.leave_loop_header();
        if op == Spv::Return && self.current.is_entry_point {
            self.finish_vertex();
        }
        let operands = self.ids(operands);
        self.end_block(op, &operands);
    }

    /// Writes a region, whose `Yield` or `Fallthrough` goes to `next`.
    fn arm(&mut self, region: Region, next: Target) {
        match self.region(region) {
            Some(end) if matches!(end.op, Op::Yield | Op::Fallthrough) => {
                self.jump(next, self.current.body.operands(end));
            }
            Some(end) => self.terminate(end),
            None => {}
        }
    }

    /// The terminator of a region that holds nothing else.
    fn lone_terminator(&self, region: Region) -> Option<&'a Inst> {
        let body = self.current.body;
        (body.insts(region).len() == 1).then(|| body.terminator(region))
    }

    /// Where a region goes, and with what, if it is only a `Break` or a `Continue`.
    fn lone_exit(&self, region: Region) -> Option<(Target, &'a [Value])> {
        let exit = self.lone_terminator(region)?;
        let values = self.current.body.operands(exit);
        match exit.op {
            Op::Break(control) => Some((Target::Merge(control), values)),
            Op::Continue(control) => Some((Target::Next(control), values)),
            _ => None,
        }
    }

    pub(super) fn branch(&mut self, control: Control, mut condition: Value) {
        let body = self.current.body;
        let mut arms = [body.region(control, 0), body.region(control, 1)];
        if let Some((Op::Alu(Alu::Not), &[negated])) = body.view(condition) {
            condition = negated;
            arms.reverse();
        }
        let condition = self.id(condition);
        let exits = arms.map(|arm| self.lone_exit(arm));
        // A loop's `Continue` that stays an arm can make its block the continue target.
        let is_break = |side: &usize| matches!(exits[*side], Some((Target::Merge(_), _)));
        let side = (0..2).find(is_break);
        match side.or_else(|| exits.iter().position(Option::is_some)) {
            Some(side) => self.conditional_exit(control, condition, arms, side),
            None => self.selection(control, condition, arms),
        }
    }

    /// An `If` whose arm at `side` only exits. That takes no construct: the other arm is simply
    /// what comes next.
    fn conditional_exit(
        &mut self,
        control: Control,
        condition: Id,
        arms: [Region; 2],
        side: usize,
    ) {
        let body = self.current.body;
        let next = self.fresh_id();
        let mut labels = [next; 2];
        if let Some((target, values)) = self.lone_exit(arms[side]) {
            labels[side] = self.add_edge(target, values);
        }
        self.end_block(Spv::BranchConditional, &[condition, labels[0], labels[1]]);
        self.start_plain_block(next);
        match self.region(arms[1 - side]) {
            Some(end) if end.op == Op::Yield => {
                for (result, &value) in body.results(control).iter().zip(body.operands(end)) {
                    self.current.ids[result.index()] = self.id(value);
                }
            }
            Some(end) => self.terminate(end),
            None => {}
        }
    }

    fn selection(&mut self, control: Control, condition: Id, arms: [Region; 2]) {
        let merge = Target::Merge(control);
        self.open_selection(control);
        // An empty arm is an edge to the merge block. Two such edges could not be told apart.
        let empty = (0..2).rev().find_map(|side| {
            let end = self.lone_terminator(arms[side])?;
            (end.op == Op::Yield).then_some((side, self.current.body.operands(end)))
        });
        let labels = [0, 1].map(|side| match empty {
            Some((empty_side, values)) if empty_side == side => self.add_edge(merge, values),
            _ => self.fresh_id(),
        });
        self.end_block(Spv::BranchConditional, &[condition, labels[0], labels[1]]);
        for side in 0..2 {
            if empty.is_none_or(|(empty_side, _)| empty_side != side) {
                self.start_block(labels[side]);
                self.arm(arms[side], merge);
            }
        }
        self.close_selection(control);
    }

    fn open_selection(&mut self, control: Control) {
        self.leave_loop_header();
        let hint = match self.current.body.hint(control) {
            ControlHint::None => SelectionControl::NONE,
            ControlHint::Expand => SelectionControl::FLATTEN,
            ControlHint::Keep => SelectionControl::DONT_FLATTEN,
        };
        let merge = self.label(Target::Merge(control));
        self.code.push(Spv::SelectionMerge, &[merge, hint.bits()]);
        self.current.flow.depth += 1;
    }

    fn close_selection(&mut self, control: Control) {
        self.current.flow.depth -= 1;
        self.start_merge_block(control);
    }

    /// A `Switch`, or without operands a `Block`, which is a switch with only a default.
    pub(super) fn switch(&mut self, control: Control, operands: &[Value]) {
        let body = self.current.body;
        let next = Target::Next(control);
        self.open_selection(control);
        let mut cases = self.dispatch(control, operands).into_iter();
        *self.current.flow.join(next) = cases.next().unwrap_or_default();
        for region in body.regions(control) {
            let following = cases.next().unwrap_or_default();
            let case = std::mem::replace(self.current.flow.join(next), following);
            if !case.edges.is_empty() {
                self.start_join(&case, body.params(region));
                self.arm(region, next);
            }
        }
        self.close_selection(control);
    }

    /// Writes the `OpSwitch`, and gives each case's join. A case that falls into another must
    /// stand just before it in the list, as in the order of the regions it does.
    fn dispatch(&mut self, control: Control, operands: &[Value]) -> Vec<Join> {
        let body = self.current.body;
        let (selector, scalar, mut arguments) = match operands {
            [first, rest @ ..] => (self.id(*first), self.ty(*first).component(), rest),
            [] => (self.index_constant(0), None, operands),
        };
        let mut words = Ids::from_slice(&[selector, self.label(Target::Merge(control))]);
        let (mut cases, mut label_count) = (Vec::new(), 0);
        let mut is_fallen_into = false;
        for region in body.regions(control) {
            let (own, later) = arguments.split_at(body.params(region).len());
            let labels = match scalar {
                Some(_) => body.labels(region),
                None => &[CaseLabel::Default],
            };
            let mut case = Join::default();
            if !labels.is_empty() {
                let shortcut = (!is_fallen_into && own.is_empty()).then_some(region);
                let shortcut = shortcut.and_then(|region| self.shortcut_to_merge(control, region));
                let target = shortcut.unwrap_or_else(|| self.enter_case(&mut case, own));
                label_count += add_labels(&mut words, labels, scalar, target);
            }
            cases.push(case);
            (arguments, is_fallen_into) = (later, body.terminator(region).op == Op::Fallthrough);
        }
        self.limit(Span::NONE, label_count, MAX_CASES, "cases");
        self.end_block(Spv::Switch, &words);
        cases
    }

    fn enter_case(&mut self, case: &mut Join, arguments: &[Value]) -> Id {
        case.label = self.fresh_id();
        case.edges.push(self.current.flow.block);
        case.edges.extend(self.ids(arguments));
        case.label
    }

    /// The merge block, if a case only breaks and agrees with any other that goes straight there.
    fn shortcut_to_merge(&mut self, control: Control, case: Region) -> Option<Id> {
        let merge = Target::Merge(control);
        let (_, values) = self.lone_exit(case).filter(|exit| exit.0 == merge)?;
        let ids = self.ids(values);
        let join = self.current.flow.join(merge);
        match join.edges.split_first() {
            None => Some(self.add_edge(merge, values)),
            Some((_, carried)) => (carried == &ids[..]).then_some(join.label),
        }
    }
}

/// Adds a case to the operands of an `OpSwitch`, and gives the number of literals that it took.
fn add_labels(words: &mut Ids, labels: &[CaseLabel], scalar: Option<Scalar>, target: Id) -> usize {
    if labels.contains(&CaseLabel::Default) {
        words[1] = target;
        return 0;
    }
    for label in labels {
        if let (CaseLabel::Bits(bits), Some(scalar)) = (*label, scalar) {
            words.extend(literal_words(scalar, bits));
            words.push(target);
        }
    }
    labels.len()
}
