//! Replays a function through the folder, and straightens its control flow on the way.
//!
//! - A branch whose condition is known becomes the arm that it takes.
//! - Where one arm of an `if` exits, the other is spliced into the parent, so that its values
//!   stay in scope.
//! - A block whose `Break`s are like early returns becomes nested `if`s (`blocks`).
//! - A loop loses the parameters that never change, and one that never repeats becomes a block.
//! - A load takes the value that the last store or load left (`forwarding`).

mod blocks;
mod forwarding;

use tepui_ir::{
    Body, CaseLabel, Control, Effects, Inst, Inventory, Module, Op, Operands, Region, Value,
};

use self::forwarding::Contents;
use crate::Pass;
use crate::analysis::memory;
use crate::context::Context;
use crate::rebuild::{Folder, Replay, Source, end_control};

pub fn run(module: &mut Module, body: &Body, context: &Context) -> Option<Body> {
    let mut simplifier = Simplifier {
        out: Folder::new(module, body, context.passes),
        context,
        contents: Contents::default(),
        added_depth: 0,
    };
    simplifier.function(body);
    Some(simplifier.out.finish())
}

/// Whether a body that has just been through the folder has anything left for this pass.
pub fn can_improve(module: &Module, body: &Body) -> bool {
    let loads_writable = |inst: &Inst| {
        matches!(inst.op, Op::Load) && !memory::is_constant(module, body, body.operands(inst)[0])
    };
    body.has(Inventory::CALL)
        || can_reshape(module, body)
        || body.definitions().iter().any(loads_writable)
}

/// Whether this pass would change the control flow.
pub fn can_reshape(module: &Module, body: &Body) -> bool {
    body.inside_out().iter().any(|&control| {
        let inst = body.inst(body.control_inst(control));
        match inst.op {
            Op::If(_) => arm_to_splice(body, control).is_some(),
            Op::Switch(_) => known_case(module, body, control, body.operands(inst)[0]).is_some(),
            Op::Loop(_) => {
                let params = body.params(body.region(control, 0));
                body.continues(control).next().is_none()
                    || (0..params.len()).any(|p| is_invariant(body, control, p))
            }
            _ => blocks::branches_with_breaks(body, control).is_some(),
        }
    })
}

struct Simplifier<'a, 'm> {
    out: Folder<'m>,
    context: &'a Context<'a>,
    contents: Contents,
    /// How much deeper than in the old body this point may be.
    added_depth: usize,
}

impl<'m> Replay<'m> for Simplifier<'_, 'm> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn region(&mut self, source: &mut Source, region: Region) {
        self.insts(source, source.body.insts(region));
        self.contents.leave(self.out.raw.depth());
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        match inst.op {
            Op::If(control) => self.branch(source, control, inst),
            Op::Switch(control) => self.switch(source, control, inst),
            Op::Loop(control) => self.repeat(source, control, inst),
            Op::Block(control) => self.block(source, control, inst),
            op if op.is_pure() || op.is_terminator() => self.copy(source, value, inst),
            op if matches!(op, Op::Call(_))
                && Effects::DERIVATIVE.contains(self.context.effects_of(op)) =>
            {
                self.pure_call(source, value, inst);
            }
            _ if self.context.passes.contains(Pass::ForwardLoads) => {
                self.forward(source, value, inst)
            }
            _ => self.copy(source, value, inst),
        }
    }
}

impl Simplifier<'_, '_> {
    fn pure_call(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        let result = self.out.number(inst.op, inst.ty, &source.operands(inst));
        source.bind_named(&mut self.out, value, result);
    }

    #[inline(never)]
    fn branch(&mut self, source: &mut Source, control: Control, inst: &Inst) {
        let condition = source.get(source.body.operands(inst)[0]);
        let (None, Some(spliced)) = (
            self.out.known(condition),
            arm_to_splice(source.body, control),
        ) else {
            return self.copy_control(source, control, inst);
        };
        source.begin_control(&mut self.out, control);
        for (position, arm) in source.body.regions(control).enumerate() {
            source.open(&mut self.out, control, position);
            if position == spliced {
                self.out.terminate(Op::Yield, &[]);
            } else {
                self.out.assume(condition, position == 0);
                self.region(source, arm);
            }
            self.out.close();
        }
        end_control(&mut self.out, source, inst, &[condition]);
        self.splice(source, control, source.body.region(control, spliced));
    }

    #[inline(never)]
    fn switch(&mut self, source: &mut Source, control: Control, inst: &Inst) {
        let (body, operands) = (source.body, source.operands(inst));
        let Some(taken) = known_case(self.out.module(), body, control, operands[0]) else {
            return self.copy_control(source, control, inst);
        };
        let first = source.body.first_argument(body.region(control, taken));
        let mut arguments = Operands::from_slice(&operands[first..]);
        self.as_block(source, control, |this, source| {
            for case in body.regions(control).skip(taken) {
                source.bind_all(body.params(case), &arguments);
                let (insts, end) = (body.insts(case), body.terminator(case));
                let falls_through = end.op == Op::Fallthrough;
                if !this.insts(source, &insts[..insts.len() - usize::from(falls_through)]) {
                    break;
                }
                arguments = source.operands(end);
            }
        });
    }

    #[inline(never)]
    fn repeat(&mut self, source: &mut Source, control: Control, inst: &Inst) {
        let (body, starts) = (source.body, source.operands(inst));
        let region = body.region(control, 0);
        if source.body.continues(control).next().is_none() {
            source.bind_all(body.params(region), &starts);
            return self.as_block(source, control, |this, source| {
                this.insts(source, body.insts(region));
            });
        }
        self.forget_writes_in(source, region);
        source.begin_control(&mut self.out, control);
        source.open(&mut self.out, control, 0);
        source.copy_params(&mut self.out, region);
        for (position, param) in body.params(region).iter().enumerate() {
            if is_invariant(body, control, position) {
                source.bind(param, starts[position]);
            }
        }
        self.region(source, region);
        self.out.close();
        if end_control(&mut self.out, source, inst, &starts) {
            source.copy_results(&mut self.out, control);
        }
    }

    /// Builds a block that takes the place, the `Break`s and the results of an old instruction.
    fn as_block(
        &mut self,
        source: &mut Source,
        old: Control,
        fill: impl FnOnce(&mut Self, &mut Source),
    ) {
        let block = self.out.begin_control(1);
        source.retarget(old, block);
        self.out.open(block, 0);
        fill(self, source);
        self.contents.leave(self.out.raw.depth());
        self.out.close();
        if self.out.end_control(Op::Block(block), &[]) {
            source.copy_results(&mut self.out, old);
        }
    }
}

/// The arm of an `if` that belongs after it, because the other one exits.
fn arm_to_splice(body: &Body, control: Control) -> Option<usize> {
    let [first, second] = [0, 1].map(|position| body.region(control, position));
    let spliced = match (body.terminator(first).op, body.terminator(second).op) {
        (Op::Yield, Op::Yield) => return None,
        (Op::Yield, _) | (Op::Continue(_), Op::Break(_)) => 0,
        _ => 1,
    };
    let arm = body.region(control, spliced);
    let is_empty = body.insts(arm).len() == 1
        && body.terminator(arm).op == Op::Yield
        && body.results(control).is_empty();
    (!is_empty).then_some(spliced)
}

/// The case that a `switch` is sure to take.
fn known_case(module: &Module, body: &Body, control: Control, selector: Value) -> Option<usize> {
    let cases = body.regions(control);
    if cases.len() == 1 {
        return Some(0);
    }
    let bits = module.constants.as_splat_bits(selector.as_const()?)?;
    let find = |label| {
        cases
            .clone()
            .position(|case| body.labels(case).contains(&label))
    };
    find(CaseLabel::Bits(bits)).or_else(|| find(CaseLabel::Default))
}

/// Whether a loop's parameter keeps its first value.
fn is_invariant(body: &Body, control: Control, position: usize) -> bool {
    let param = body.params(body.region(control, 0)).get(position);
    let start = body.operands(body.inst(body.control_inst(control)))[position];
    let mut nexts = body
        .continues(control)
        .map(|exit| exit.operands(body)[position]);
    nexts.all(|next| next == param || next == start)
}
