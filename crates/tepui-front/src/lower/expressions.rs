//! Expressions: their order of evaluation, and their precision.

use std::ops::Range;

use smallvec::SmallVec;
use tepui_ir::{Op, Operands, Precision, Type, Value};

use super::places::Located;
use super::{Lowerer, operations};
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind, Traits};

/// The most that an operand of `?:`, `&&` or `||` may cost to be evaluated without a branch.
const MAX_SPECULATED_COST: u8 = 8;

/// An operation without a precision of its own takes that of its consumer.
fn settled_precision(expr: &Expr, consumer: Precision) -> Precision {
    match expr.precision {
        Precision::None if expr.ty.is_numeric() && !expr.ty.is_bool() => consumer,
        own => own,
    }
}

fn is_speculable(expr: &Expr) -> bool {
    expr.cost <= MAX_SPECULATED_COST
        && !(expr.traits).intersects(Traits::HAS_EFFECTS | Traits::IS_GUARDED)
}

impl Lowerer<'_> {
    /// Makes the instructions to come those of `expr`.
    #[inline]
    pub(super) fn enter(&mut self, expr: &Expr, consumer: Precision) {
        self.set_origin(expr.span.start, settled_precision(expr, consumer));
    }

    /// Evaluates an expression whose value is not needed.
    pub(super) fn effect(&mut self, id: ExprId) {
        let expr = &self.tree[id];
        match expr.kind {
            _ if !expr.traits.contains(Traits::HAS_EFFECTS) && !expr.ty.is_numeric() => {}
            ExprKind::Assign(None, target, source) if !expr.ty.is_numeric() => {
                let place = self.place(target);
                self.initialise(place.pointer, source, expr.precision);
            }
            _ => {
                self.locate(id, Precision::None);
            }
        }
    }

    /// Evaluates an expression. That of a `void` one must not be used.
    pub(super) fn value(&mut self, id: ExprId, consumer: Precision) -> Value {
        let expr = &self.tree[id];
        let precision = settled_precision(expr, consumer);
        match expr.kind {
            ExprKind::Const(constant, _) => constant.into(),
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::Part(..)
            | ExprKind::Index(..)
            | ExprKind::Dereference(_)
            | ExprKind::Swizzle(..) => match self.locate(id, precision) {
                Located::Value(value) => value,
                Located::Memory(place) => {
                    self.enter(expr, precision);
                    self.load(place)
                }
            },
            ExprKind::Unary(alu, operand) => {
                let operand = self.value(operand, precision);
                self.enter(expr, precision);
                operations::component_wise(&mut self.builder, alu, expr.ty, &[operand])
            }
            ExprKind::Convert(operand) => {
                let operand = self.value(operand, precision);
                self.enter(expr, precision);
                operations::convert(&mut self.builder, operand, expr.ty)
            }
            ExprKind::Construct(list) => self.construct(expr, list.range(), precision),
            ExprKind::Binary(..) => self.chain(id, precision),
            ExprKind::Conditional(condition, yes, no) => {
                self.conditional(expr, condition, [yes, no], precision)
            }
            ExprKind::Assign(op, target, source) => self.assign(expr, op, target, source),
            ExprKind::Postfix(op, target) => self.postfix(expr, op, target),
            ExprKind::Call(call) => self.call(expr, self.tree.calls[call as usize], precision),
            ExprKind::ArrayLength(array) => {
                let pointer = self.place(array).pointer;
                self.enter(expr, Precision::None);
                let whole = self.builder.ty(pointer).pointee();
                match self.builder.module.types.part_count(whole) {
                    // Another unit may yet make a global longer.
                    Some(settled) if pointer.is_local() => self.builder.int(settled as i32),
                    _ => self.builder.push(Op::ArrayLength, Type::I32, &[pointer]),
                }
            }
            // Only a built-in function can use it, and that takes it apart.
            ExprKind::Combine(texture, sampler) => {
                self.place(texture);
                self.place(sampler).pointer
            }
        }
    }

    fn construct(&mut self, expr: &Expr, operands: Range<usize>, precision: Precision) -> Value {
        let mut values = Operands::new();
        for &operand in &self.tree.operands[operands] {
            values.push(self.value(operand, precision));
        }
        self.enter(expr, precision);
        operations::construct(&mut self.builder, expr.ty, &values)
    }

    /// A binary operator. It walks down the left operands in a loop, since a long sum is deep there.
    fn chain(&mut self, mut id: ExprId, mut precision: Precision) -> Value {
        let mut pending = SmallVec::<[(ExprId, BinaryOp, ExprId, Precision); 4]>::new();
        while let ExprKind::Binary(op, left, right) = self.tree[id].kind {
            precision = settled_precision(&self.tree[id], precision);
            pending.push((id, op, right, precision));
            if op == BinaryOp::Sequence {
                precision = Precision::None;
            }
            id = left;
        }
        let mut left = self.value(id, precision);
        while let Some((id, op, right, precision)) = pending.pop() {
            let expr = &self.tree[id];
            left = match op {
                BinaryOp::And | BinaryOp::Or if !is_speculable(&self.tree[right]) => {
                    let decided = Arm::Known(self.builder.bool(op == BinaryOp::Or));
                    let arms = match op {
                        BinaryOp::And => [Arm::Evaluated(right), decided],
                        _ => [decided, Arm::Evaluated(right)],
                    };
                    self.branch(expr, left, arms, precision)
                }
                _ => {
                    let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
                    let consumer = if is_shift { Precision::None } else { precision };
                    let right = self.value(right, consumer);
                    self.enter(expr, precision);
                    operations::binary(&mut self.builder, op, expr.ty, left, right)
                }
            };
        }
        left
    }

    fn conditional(
        &mut self,
        expr: &Expr,
        condition: ExprId,
        arms: [ExprId; 2],
        precision: Precision,
    ) -> Value {
        let condition = self.value(condition, Precision::None);
        if let Some(holds) = self.known_condition(condition) {
            return self.value(arms[usize::from(!holds)], precision);
        }
        if expr.ty.is_scalar_or_vector() && arms.iter().all(|&arm| is_speculable(&self.tree[arm])) {
            let [yes, no] = arms.map(|arm| self.value(arm, precision));
            self.enter(expr, precision);
            return operations::select(&mut self.builder, condition, yes, no);
        }
        self.branch(expr, condition, arms.map(Arm::Evaluated), precision)
    }

    pub(super) fn known_condition(&self, condition: Value) -> Option<bool> {
        let constants = &self.builder.module.constants;
        Some(constants.as_splat_bits(condition.as_const()?)? != 0)
    }

    fn branch(
        &mut self,
        expr: &Expr,
        condition: Value,
        arms: [Arm; 2],
        precision: Precision,
    ) -> Value {
        let has_result = expr.ty != Type::VOID;
        let control = self.builder.control(2);
        for (position, arm) in arms.into_iter().enumerate() {
            self.builder.open(control, position);
            let value = match arm {
                Arm::Known(value) => value,
                Arm::Evaluated(arm) => self.value(arm, precision),
            };
            self.set_origin(expr.span.start, Precision::None);
            (self.builder).terminate(Op::Yield, has_result.then_some(value).as_slice());
            self.builder.close();
        }
        let branch = self.builder.push(Op::If(control), Type::VOID, &[condition]);
        self.enter(expr, precision);
        match has_result {
            true => self.builder.result(control, expr.ty),
            false => branch,
        }
    }

    /// A compound assignment reads its target last, as glslang's does.
    fn assign(
        &mut self,
        expr: &Expr,
        op: Option<BinaryOp>,
        target: ExprId,
        source: ExprId,
    ) -> Value {
        let place = self.place(target);
        let mut value = self.value(source, expr.precision);
        if let Some(op) = op {
            self.enter(expr, Precision::None);
            let old = self.load(place);
            let precision = match op {
                BinaryOp::ShiftLeft | BinaryOp::ShiftRight => expr.precision,
                _ => expr.precision.max(self.tree[source].precision),
            };
            self.set_origin(expr.span.start, precision);
            value = operations::binary(&mut self.builder, op, expr.ty, old, value);
        }
        self.enter(expr, Precision::None);
        self.store(place, value);
        value
    }

    fn postfix(&mut self, expr: &Expr, op: BinaryOp, target: ExprId) -> Value {
        let place = self.place(target);
        self.enter(expr, Precision::None);
        let old = self.load(place);
        let one = self.builder.splat_number(expr.ty.column(), 1.0);
        let new = operations::binary(&mut self.builder, op, expr.ty, old, one);
        self.store(place, new);
        old
    }
}

#[derive(Clone, Copy)]
enum Arm {
    Known(Value),
    Evaluated(ExprId),
}
