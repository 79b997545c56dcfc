//! Builds the statements that compute a held value, or write memory.

use tepui_ir::{Alu, Lanes, Op, Type, Value};

use super::FunctionBuilder;
use crate::plan::Placement;
use crate::syntax::{Callee, Expr, Stmt, Var, Variable};

/// The longest array that is copied without a loop, where arrays cannot be assigned.
const MAX_UNROLLED_COPY: u32 = 4;
/// The most members, at all depths, of a struct that is copied one member at a time.
const MAX_SPLIT_FIELDS: u32 = 256;

impl FunctionBuilder<'_> {
    pub(super) fn instruction(&mut self, value: Value) {
        let inst = self.body.inst(value);
        match (inst.op, self.body.operands(inst)) {
            (Op::Store, &[pointer, stored]) => {
                let target = self.expression(pointer);
                self.assign(target, stored);
            }
            (Op::StoreMasked(mask), &[pointer, stored]) => {
                let target = self.expression(pointer).swizzle(mask.iter());
                self.assign(target, stored);
            }
            (Op::Copy, &[to, from]) => {
                let (target, source) = (self.expression(to), self.expression(from));
                self.assign_expression(target, source, self.ty(to).pointee());
            }
            _ if self.plan.placement(value) == Placement::Statement => {
                let effect = self.computation(value);
                self.block.push(Stmt::Evaluate(effect));
            }
            _ => self.hold(value),
        }
    }

    fn hold(&mut self, value: Value) {
        let inst = self.body.inst(value);
        let operands = self.body.operands(inst);
        let now = self.code.timeline.time(value);
        let choice = match inst.op {
            // These are written in several steps, so no operand may be in the target but the one
            // that is updated.
            Op::Construct if self.is_assigned_in_parts(inst.ty) => self.variables.fresh(value),
            Op::Alu(Alu::InsertDynamic) => match self.variables.home(operands[0]) {
                Some(var) if self.variables.can_take(value, var, now) => {
                    self.variables.reuse(value, var)
                }
                _ => self.variables.fresh(value),
            },
            _ => self
                .variables
                .choose(value, now, self.updated(value), |_| false),
        };
        let target = Expr::Variable(choice.var);
        if choice.is_new {
            self.block.push(Stmt::Declare(choice.var, None));
        }
        match (inst.op, operands) {
            (Op::Alu(Alu::InsertDynamic), &[vector, component, index]) => {
                self.assign(target.clone(), vector);
                let element = target.component(self.expression(index), inst.ty.width());
                self.assign(element, component);
            }
            (Op::Alu(Alu::FrexpExponent), &[number]) => {
                let arguments = vec![self.expression(number), target];
                self.block
                    .push(Stmt::Evaluate(Expr::call("frexp", arguments)));
            }
            (Op::Alu(Alu::MulHigh), &[left, right]) => {
                let name = if inst.ty.is_signed() {
                    "imulExtended"
                } else {
                    "umulExtended"
                };
                let low = self.scratch(inst.ty, "low");
                let arguments = vec![self.expression(left), self.expression(right), target, low];
                self.block.push(Stmt::Evaluate(Expr::call(name, arguments)));
            }
            _ => self.compute_into(target, value),
        }
        self.variables.occupy(value);
    }

    /// A variable for what nothing reads, declared before the statement that is being built.
    pub(super) fn scratch(&mut self, ty: Type, role: &'static str) -> Expr {
        let var = self.variables.add(Variable::plain(ty, role));
        self.block.push(Stmt::Declare(var, None));
        Expr::Variable(var)
    }

    pub(super) fn declare(&mut self, var: Var, value: Value) {
        self.block.push(Stmt::Declare(var, None));
        self.assign(Expr::Variable(var), value);
    }

    pub(super) fn is_undefined(&self, value: Value) -> bool {
        value
            .as_const()
            .is_some_and(|constant| self.module.constants.is_undefined(constant))
    }

    pub(super) fn assign(&mut self, target: Expr, value: Value) {
        let ty = self.ty(value);
        // An output must be written for the program to link.
        let is_global = || target.any(|part| matches!(part, Expr::Global(_)));
        match value.as_const() {
            Some(_) if self.is_undefined(value) && !(ty.is_numeric() && is_global()) => {}
            Some(constant) => {
                self.assign_expression(target, self.constants.expression(constant), ty)
            }
            None if self.plan.placement(value) == Placement::Folded => {
                self.compute_into(target, value)
            }
            None => {
                let source = self.expression(value);
                self.assign_expression(target, source, ty);
            }
        }
    }

    fn compute_into(&mut self, target: Expr, value: Value) {
        let inst = self.body.inst(value);
        if let (Op::Shuffle(lanes), Expr::Variable(var)) = (inst.op, &target) {
            let sources = self.body.operands(inst);
            let is_kept = |&index: &usize| {
                let lane = lanes.get(index);
                let source = sources[lane.source];
                (lane.component == index && self.variables.home(source) == Some(*var))
                    || self.is_undefined(source)
            };
            let changed: Vec<usize> = (0..lanes.count()).filter(|index| !is_kept(index)).collect();
            if changed.is_empty() {
                return;
            }
            if changed.len() < lanes.count() {
                let lanes: Lanes = changed.iter().map(|&index| lanes.get(index)).collect();
                let source = self.shuffle(sources, lanes);
                return self.push_assignment(target.swizzle(changed), source);
            }
        }
        let source = self.computation(value);
        self.assign_expression(target, source, inst.ty);
    }

    pub(super) fn is_assigned_in_parts(&self, ty: Type) -> bool {
        self.dialect.assigns_in_parts(self.module, ty)
    }

    pub(super) fn assign_expression(&mut self, target: Expr, source: Expr, ty: Type) {
        let types = &self.module.types;
        let count = types
            .part_count(ty)
            .filter(|_| self.is_assigned_in_parts(ty));
        let is_array = types.as_array(ty).is_some();
        match (count, source) {
            (Some(_), Expr::Call(Callee::Constructor(_), parts)) => {
                for (part, index) in parts.into_iter().zip(0..) {
                    self.assign_expression(
                        self.part(target.clone(), ty, index),
                        part,
                        types.part(ty, index),
                    );
                }
            }
            (None, source) | (_, source @ Expr::Call(..)) => self.push_assignment(target, source),
            // Nested structs would be spelled out in exponential time.
            (_, source) if !is_array && types.contents(ty).fields > MAX_SPLIT_FIELDS => {
                self.push_assignment(target, source);
            }
            (Some(count), source)
                if is_array && (count > MAX_UNROLLED_COPY || types.contents(ty).has_struct) =>
            {
                self.copy_by_loop(target, source, types.part(ty, 0), count);
            }
            (Some(count), source) => {
                for index in 0..count {
                    let [to, from] =
                        [&target, &source].map(|whole| self.part(whole.clone(), ty, index));
                    self.assign_expression(to, from, types.part(ty, index));
                }
            }
        }
    }

    fn copy_by_loop(&mut self, target: Expr, source: Expr, element: Type, count: u32) {
        let mut header = self.count_to(count, "i");
        let Some(Stmt::Declare(index, _)) = header.start else {
            return;
        };
        let outer = std::mem::take(&mut self.block);
        self.assign_expression(
            target.index(Expr::Variable(index)),
            source.index(Expr::Variable(index)),
            element,
        );
        header.body = std::mem::replace(&mut self.block, outer);
        self.block.push(Stmt::Loop(Box::new(header)));
    }

    /// Appends an assignment, as the initialiser of the declaration before it where it can be.
    pub(super) fn push_assignment(&mut self, target: Expr, source: Expr) {
        if let Expr::Variable(var) = target
            && matches!(self.block.last(), Some(&Stmt::Declare(declared, None)) if declared == var)
            && !source.any(|part| *part == target)
        {
            self.block.pop();
            self.block.push(Stmt::Declare(var, Some(source)));
        } else if target != source || matches!(target, Expr::Global(_)) {
            self.block.push(Stmt::assign(target, source));
        }
    }
}

impl<'a> FunctionBuilder<'a> {
    /// The operands that the instruction can update in place, as `+=` and `.xy =` do.
    fn updated(&self, value: Value) -> &'a [Value] {
        use Alu::*;
        match self.body.view(value) {
            Some((Op::Shuffle(_) | Op::Alu(Add | Mul | And | Or | Xor), operands)) => operands,
            Some((Op::Alu(Sub | Div), operands)) => &operands[..1],
            _ => &[],
        }
    }
}
