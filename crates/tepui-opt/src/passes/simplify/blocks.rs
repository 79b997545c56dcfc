//! Turns a block into nested `if`s, as a person removes early returns from a function.
//!
//! `block { if c { A; break x }; B; break y }` becomes `if c { A; yield x } else { B; yield y }`:
//! what follows an `if` moves into the arm that goes on. That works where only `if`s lie between
//! the block and each `Break`, and nothing but a terminator would have to be copied.

use smallvec::SmallVec;
use tepui_ir::{Body, Control, Inst, MAX_REGION_DEPTH, Op, Operands, Value};

use super::Simplifier;
use crate::rebuild::{Replay, Source, bind_results, end_control};

/// The most `if`s with a `Break` in them. Each nests the rest of the block one deeper.
const MAX_BRANCHES: usize = 40;

type Branches = SmallVec<[Control; 8]>;

/// The `if`s between a block and its `Break`s, if it can be turned into them.
pub fn branches_with_breaks(body: &Body, block: Control) -> Option<Branches> {
    let mut branches = Branches::new();
    for exit in body.exits(block) {
        for control in body
            .enclosing(exit.region)
            .take_while(|&control| control != block)
        {
            if branches.contains(&control) {
                break;
            }
            let is_if = matches!(body.control_op(control), Op::If(_));
            let goes_on = |arm| body.terminator(arm).op == Op::Yield;
            let copies_rest = body.regions(control).all(goes_on);
            if !is_if || branches.len() == MAX_BRANCHES || (copies_rest && !is_last(body, control))
            {
                return None;
            }
            branches.push(control);
        }
    }
    (body.depth() + branches.len() <= MAX_REGION_DEPTH).then_some(branches)
}

/// Whether only terminators stand between an `if` and the exit that follows it.
fn is_last(body: &Body, mut branch: Control) -> bool {
    loop {
        let region = body.region_around(branch);
        match (body.insts(region), body.owner(region)) {
            (&[.., before, _], _) if before != body.control_inst(branch) => return false,
            (_, Some(owner)) if body.terminator(region).op == Op::Yield => branch = owner,
            _ => return true,
        }
    }
}

/// The block that is being removed.
struct Target<'a> {
    block: Control,
    branches: &'a [Control],
}

/// What runs after an arm yields.
struct Rest<'a> {
    branch: Control,
    insts: &'a [Value],
    outer: Option<&'a Rest<'a>>,
}

impl Simplifier<'_, '_> {
    #[inline(never)]
    pub(super) fn block(&mut self, source: &mut Source, block: Control, inst: &Inst) {
        let room = MAX_REGION_DEPTH.saturating_sub(source.body.depth() + self.added_depth);
        let branches = branches_with_breaks(source.body, block);
        let Some(branches) = branches.filter(|branches| branches.len() <= room) else {
            return self.copy_control(source, block, inst);
        };
        let target = Target {
            block,
            branches: &branches,
        };
        self.added_depth += branches.len();
        let insts = source.body.insts(source.body.region(block, 0));
        if let Some(results) = self.tail(source, &target, insts, None) {
            bind_results(&mut self.out, source, block, &results);
        }
        self.added_depth -= branches.len();
    }

    /// Replays from here to the end of the block, and gives the block's results. `None` means
    /// that the open region has ended in some other way.
    fn tail(
        &mut self,
        source: &mut Source,
        target: &Target,
        insts: &[Value],
        rest: Option<&Rest>,
    ) -> Option<Operands> {
        let body = source.body;
        let splits = |&value: &Value| match body.inst(value).op {
            Op::If(control) => target.branches.contains(&control),
            op => op == Op::Yield || op == Op::Break(target.block),
        };
        let plain = insts.iter().position(splits).unwrap_or(insts.len());
        if !self.insts(source, &insts[..plain]) {
            return None;
        }
        let inst = body.inst(*insts.get(plain)?);
        let operands = source.operands(inst);
        match (inst.op, rest) {
            (Op::If(branch), outer) => {
                let insts = &insts[plain + 1..];
                self.fork(
                    source,
                    target,
                    inst,
                    operands[0],
                    &Rest {
                        branch,
                        insts,
                        outer,
                    },
                )
            }
            (Op::Yield, Some(rest)) => {
                bind_results(&mut self.out, source, rest.branch, &operands);
                self.tail(source, target, rest.insts, rest.outer)
            }
            _ => Some(operands),
        }
    }

    /// Replays an `if` that has a `Break` in it, with the rest of the block inside its arms.
    fn fork(
        &mut self,
        source: &mut Source,
        target: &Target,
        inst: &Inst,
        condition: Value,
        rest: &Rest,
    ) -> Option<Operands> {
        let body = source.body;
        let arm = |position| body.insts(body.region(rest.branch, position));
        if let Some(holds) = self.out.known(condition) {
            return self.tail(source, target, arm(usize::from(!holds)), Some(rest));
        }
        let new = source.begin_control(&mut self.out, rest.branch);
        for position in 0..2 {
            self.out.open(new, position);
            self.out.assume(condition, position == 0);
            if let Some(results) = self.tail(source, target, arm(position), Some(rest)) {
                self.out.terminate(Op::Yield, &results);
            }
            self.contents.leave(self.out.raw.depth());
            self.out.close();
        }
        let results = body.results(target.block).iter();
        end_control(&mut self.out, source, inst, &[condition]).then(|| {
            results
                .map(|result| source.copy_result(&mut self.out, new, result))
                .collect()
        })
    }
}
