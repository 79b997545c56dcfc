//! How a body's regions nest, and which exits go where. The builder notes it on the way.

use crate::{Body, Control, Op, Region, Value};

/// A terminator that hands values to a control instruction.
#[derive(Clone, Copy)]
pub struct Exit {
    /// `Yield`, `Break`, `Continue` or `Fallthrough`.
    pub op: Op,
    pub inst: Value,
    /// The region that it ends.
    pub region: Region,
}

impl Exit {
    pub fn operands(self, body: &Body) -> &[Value] {
        body.operands(body.inst(self.inst))
    }
}

impl Body {
    /// Every control instruction, each after those inside it.
    pub fn inside_out(&self) -> &[Control] {
        &self.inside_out
    }

    /// How deep regions nest, the root counting as one.
    pub fn depth(&self) -> usize {
        self.inner_depth + 1
    }

    /// The instruction that a control belongs to.
    pub fn control_inst(&self, control: Control) -> Value {
        self.controls[control.index()].inst
    }

    pub fn control_op(&self, control: Control) -> Op {
        self.inst(self.control_inst(control)).op
    }

    /// The control instruction that owns a region. The root has none.
    #[inline]
    pub fn owner(&self, region: Region) -> Option<Control> {
        self.regions[region.index()].owner
    }

    /// Where the arguments of a case start among the operands of its `Switch`.
    pub fn first_argument(&self, case: Region) -> usize {
        1 + self.regions[case.index()].earlier_params as usize
    }

    /// A region's first instruction at any depth. All that the region declares is this or later,
    /// while a control instruction comes after what it holds.
    pub fn first_inst(&self, mut region: Region) -> Value {
        loop {
            let first = self.insts(region)[0];
            match self.inst(first).op.control() {
                Some(control) => region = self.region(control, 0),
                None => return first,
            }
        }
    }

    /// The region that a control instruction stands in.
    pub fn region_around(&self, control: Control) -> Region {
        self.controls[control.index()].around
    }

    /// The control instructions around a region, from the innermost.
    pub fn enclosing(&self, region: Region) -> impl Iterator<Item = Control> + '_ {
        std::iter::successors(self.owner(region), |&inner| {
            self.owner(self.region_around(inner))
        })
    }

    /// The control instruction to which the terminator of a region hands its values.
    #[inline]
    pub(crate) fn exit_target(&self, terminator: Op, region: Region) -> Option<Control> {
        match terminator {
            Op::Break(target) | Op::Continue(target) => Some(target),
            Op::Yield | Op::Fallthrough => self.owner(region),
            _ => None,
        }
    }

    /// The exits of a control instruction, from the last in the code to the first.
    pub fn exits(&self, control: Control) -> impl Iterator<Item = Exit> + Clone + '_ {
        let last = self.controls[control.index()].last_exit;
        let earlier = |later: &Region| self.regions[later.index()].earlier_exit;
        std::iter::successors(last, earlier).map(|region| {
            let insts = self.insts(region);
            let inst = insts[insts.len() - 1];
            let op = self.inst(inst).op;
            Exit { op, inst, region }
        })
    }

    pub fn continues(&self, control: Control) -> impl Iterator<Item = Exit> + Clone + '_ {
        self.exits(control)
            .filter(|exit| matches!(exit.op, Op::Continue(_)))
    }

    /// The exits that give a control instruction its results.
    pub fn arrivals(&self, control: Control) -> impl Iterator<Item = Exit> + Clone + '_ {
        self.exits(control)
            .filter(|exit| matches!(exit.op, Op::Yield | Op::Break(_)))
    }
}
