//! Builds the statements of regions, branches and switches.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};
use tepui_ir::{Control, Op, Region, Value};

use super::{FunctionBuilder, tidy};
use crate::plan::{Placement, Time};
use crate::syntax::{Case, Expr, Loop, Stmt, Var};

/// Variables in memory, each with the time of its first use. It is declared just before that.
type Undeclared = BinaryHeap<Reverse<(Option<Time>, Value)>>;

impl FunctionBuilder<'_> {
    /// Appends the statements of a region to the open block.
    pub(super) fn statements(&mut self, region: Region) {
        let mut undeclared = Undeclared::new();
        for &value in self.body.insts(region) {
            let op = self.body.inst(value).op;
            if matches!(
                self.plan.placement(value),
                Placement::Unused | Placement::Folded
            ) {
                continue;
            }
            self.declare_variables(value, &mut undeclared);
            match op {
                Op::Variable => {}
                Op::If(control) => self.branch(value, control),
                Op::Switch(control) => self.switch(value, control),
                Op::Loop(control) => self.repeat(value, control),
                Op::Block(control) => self.run_once(control),
                _ if op.is_terminator() => self.exit(value),
                _ => self.instruction(value),
            }
        }
    }

    fn declare_variables(&mut self, statement: Value, undeclared: &mut Undeclared) {
        let timeline = &self.code.timeline;
        let op = self.body.inst(statement).op;
        if op == Op::Variable {
            undeclared.push(Reverse((
                self.plan.liveness.next_read(statement, 0),
                statement,
            )));
        }
        let end = op
            .control()
            .map_or(timeline.time(statement), |control| timeline.end(control));
        while let Some(&Reverse((first_use, variable))) = undeclared.peek()
            && first_use <= Some(end)
        {
            undeclared.pop();
            self.block
                .push(Stmt::Declare(self.variables.exclusive(variable), None));
        }
    }

    /// The statements of a region, as a block of their own.
    pub(super) fn nested(&mut self, region: Region, skip: Option<(Time, Time)>) -> Vec<Stmt> {
        let outer = std::mem::take(&mut self.block);
        let scope = self.variables.enter(skip);
        self.body
            .params(region)
            .iter()
            .for_each(|param| self.variables.occupy(param));
        self.statements(region);
        self.variables.leave(scope);
        std::mem::replace(&mut self.block, outer)
    }

    /// For each arm of an `if` or case of a `switch`, the time that control skips after it, and
    /// after the cases that it falls into.
    fn skips(&self, control: Control) -> Vec<(Time, Time)> {
        let timeline = &self.code.timeline;
        let mut skips = Vec::new();
        let mut start = timeline.end(control);
        for region in self.body.regions(control).rev() {
            match self.body.insts(region) {
                [.., last] if self.body.inst(*last).op != Op::Fallthrough => {
                    start = timeline.time(*last)
                }
                _ => {}
            }
            skips.push((start, timeline.end(control)));
        }
        skips.reverse();
        skips
    }

    /// Finds variables for the results that have none, and declares the new ones.
    pub(super) fn prepare_results(&mut self, control: Control) {
        let results = self.body.results(control);
        let mut taken: FxHashSet<Var> = results
            .iter()
            .filter_map(|r| self.variables.home(r))
            .collect();
        for result in results.iter() {
            if self.variables.home(result).is_none() {
                let senders = self.plan.liveness.senders(result);
                let end = self.code.timeline.end(control);
                let choice = self
                    .variables
                    .choose(result, end, senders, |var| taken.contains(&var));
                taken.insert(choice.var);
                if choice.is_new {
                    self.block.push(Stmt::Declare(choice.var, None));
                }
            }
        }
    }

    pub(super) fn receive_results(&mut self, control: Control) {
        self.body
            .results(control)
            .iter()
            .for_each(|result| self.variables.occupy(result));
    }

    fn branch(&mut self, inst: Value, control: Control) {
        let condition = self.operand(inst, 0);
        self.prepare_results(control);
        let skips = self.skips(control);
        let yes = self.nested(self.body.region(control, 0), Some(skips[0]));
        let no = self.nested(self.body.region(control, 1), Some(skips[1]));
        self.push_if(condition, yes, no);
        self.receive_results(control);
    }

    fn switch(&mut self, inst: Value, control: Control) {
        self.prepare_cases(inst, control);
        let selector = self.operand(inst, 0);
        self.prepare_results(control);
        let selector_type = self.ty(self.body.operands(self.body.inst(inst))[0]);
        let mut cases = Vec::new();
        for (region, skip) in self.body.regions(control).zip(self.skips(control)) {
            cases.push(Case {
                labels: self.body.labels(region).to_vec(),
                selector: selector_type,
                body: self.nested(region, Some(skip)),
            });
        }
        tidy::tidy_cases(&mut cases, self.dialect.minify);
        self.block.push(Stmt::Switch(selector, cases));
        self.receive_results(control);
    }

    /// Puts each case's arguments where its parameters live: in place, if nothing needs the
    /// argument once the case has begun, or else in a copy that the cases share.
    fn prepare_cases(&mut self, inst: Value, control: Control) {
        let mut arguments = self.body.operands(self.body.inst(inst))[1..].iter();
        let mut copies = FxHashMap::<Value, Var>::default();
        for (region, skip) in self.body.regions(control).zip(self.skips(control)) {
            let mut taken = FxHashSet::default();
            for (param, &argument) in self.body.params(region).iter().zip(&mut arguments) {
                let start = self.code.timeline.time(param);
                let scope = self.variables.enter(Some(skip));
                let own = self
                    .variables
                    .home(argument)
                    .filter(|&var| self.variables.can_take(param, var, start));
                self.variables.leave(scope);
                let shared = copies
                    .get(&argument)
                    .copied()
                    .filter(|&var| self.variables.is_alike(param, var));
                let var = match own
                    .into_iter()
                    .chain(shared)
                    .find(|var| !taken.contains(var))
                {
                    Some(var) => self.variables.reuse(param, var).var,
                    None => {
                        let var = self.variables.fresh(param).var;
                        copies.insert(argument, var);
                        self.declare(var, argument);
                        var
                    }
                };
                taken.insert(var);
            }
        }
    }

    /// A block is a loop of one trip, so that `break` can leave it.
    fn run_once(&mut self, control: Control) {
        self.prepare_results(control);
        let mut body = self.nested(self.body.region(control, 0), None);
        tidy::drop_final_jump(&mut body, &|stmt| matches!(stmt, Stmt::Break));
        if !tidy::has_jump(&body, false) {
            self.block.append(&mut body);
        } else if self.dialect.is_es100 {
            let header = self.count_to(1, "once");
            self.block
                .push(Stmt::Loop(Box::new(Loop { body, ..header })));
        } else {
            self.block.push(Stmt::DoWhile(body, Expr::bool(false)));
        }
        self.receive_results(control);
    }

    fn exit(&mut self, value: Value) {
        let inst = self.body.inst(value);
        let operands = self.body.operands(inst);
        self.pass_on(value);
        let jump = match inst.op {
            Op::Break(_) => Stmt::Break,
            Op::Continue(_) => Stmt::Continue,
            Op::Return => Stmt::Return(operands.first().map(|&result| self.expression(result))),
            Op::Discard => Stmt::Discard,
            _ => return,
        };
        self.block.push(jump);
    }
}
