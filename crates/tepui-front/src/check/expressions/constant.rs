//! Constant expressions.
//!
//! An operation on constants is lowered on a scratch builder, which folds it. Instructions remain
//! only where an operand is specialised, and become expressions for the driver if it can take them.

use tepui_ir::{
    Alu, Builder, Const, ConstData, Lanes, Module, Op, Operands, Precision, Type, Value,
};

use crate::check::Checker;
use crate::lower::operations;
use crate::tree::{Expr, ExprId, Traits};

impl Checker<'_> {
    /// Adds an operation that is a constant expression where its operands are.
    #[inline(always)]
    pub(super) fn pure_operation(&mut self, expr: Expr, operands: &[ExprId]) -> ExprId {
        let build =
            |b: &mut Builder, values: &[Value]| operations::apply(b, expr.kind, expr.ty, values);
        self.foldable_operation(expr, operands, build)
    }

    /// The same, for an operation that `build` lowers.
    #[inline(always)]
    pub(super) fn foldable_operation(
        &mut self,
        mut expr: Expr,
        operands: &[ExprId],
        build: impl FnOnce(&mut Builder, &[Value]) -> Option<Value>,
    ) -> ExprId {
        if operands.iter().all(|&operand| self.is_constant(operand)) {
            if let Some(value) = self.fold(operands, build) {
                let precision = if expr.ty.is_bool() {
                    Precision::None
                } else {
                    expr.precision
                };
                return self.constant(value, precision, expr.span);
            }
            expr.traits |= Traits::IS_LATE_CONSTANT;
        }
        self.operation(expr, operands)
    }

    /// Whether the language counts this as a constant expression, though its value may be unknown.
    #[inline]
    pub(in crate::check) fn is_constant(&self, expr: ExprId) -> bool {
        let expr = &self.tree[expr];
        expr.as_const().is_some() || expr.traits.contains(Traits::IS_LATE_CONSTANT)
    }

    #[inline(never)]
    fn fold(
        &mut self,
        operands: &[ExprId],
        build: impl FnOnce(&mut Builder, &[Value]) -> Option<Value>,
    ) -> Option<Const> {
        let mut values = Operands::new();
        for &operand in operands {
            values.push(self.tree[operand].as_const()?.into());
        }
        let mut builder = Builder::new(&mut self.module);
        let result = build(&mut builder, &values)?;
        if let Some(folded) = result.as_const() {
            return Some(folded);
        }
        let body = builder.finish();
        let mut constants: Vec<Const> = Vec::new();
        for index in 0..=result.index() {
            let inst = body.definition(Value::local(index))?;
            let resolve = |value: &Value| {
                value
                    .as_const()
                    .or_else(|| constants.get(value.index()).copied())
            };
            let operands: Option<Vec<Const>> = body.operands(inst).iter().map(resolve).collect();
            constants.push(self.specialised(inst.op, inst.ty, &operands?)?);
        }
        constants.pop()
    }

    /// An op on constants of which some are specialised, if a driver can evaluate it.
    fn specialised(&mut self, op: Op, ty: Type, operands: &[Const]) -> Option<Const> {
        if let Some(folded) = fold_constants(&mut self.module, op, ty, operands) {
            return Some(folded);
        }
        let constants = &self.module.constants;
        match op {
            Op::Shuffle(lanes) => return self.specialised_shuffle(lanes, ty, operands),
            Op::Alu(alu) if is_specialisable(alu, ty, constants.ty(operands[0])) => {}
            Op::Extract(_) => {}
            _ => return None,
        }
        let defaults: Option<Vec<Const>> =
            operands.iter().map(|&c| self.default_value(c)).collect();
        let default = fold_constants(&mut self.module, op, ty, &defaults?)?;
        let data = ConstData::Expression(op, operands.into());
        let expression = self.module.constants.intern(ty, data);
        self.specialised_defaults.insert(expression, default);
        Some(expression)
    }

    fn specialised_shuffle(&mut self, lanes: Lanes, ty: Type, sources: &[Const]) -> Option<Const> {
        let parts = lanes.iter().map(|lane| {
            let extract = Op::Extract(lane.component as u32);
            self.specialised(extract, ty.with_width(1), &[sources[lane.source]])
        });
        let parts: Vec<Const> = parts.collect::<Option<_>>()?;
        self.gather(ty, &parts)
    }

    /// The constant that has these components, columns, elements or members.
    fn gather(&mut self, ty: Type, parts: &[Const]) -> Option<Const> {
        let parts: Vec<Value> = parts.iter().map(|&part| part.into()).collect();
        operations::construct(&mut Builder::new(&mut self.module), ty, &parts).as_const()
    }

    /// The value of a constant where nothing is specialised.
    pub(in crate::check) fn default_value(&mut self, constant: Const) -> Option<Const> {
        if !self.module.constants.is_specialised(constant) {
            return Some(constant);
        }
        if let Some(&known) = self.specialised_defaults.get(&constant) {
            return Some(known);
        }
        let default = match self.module.constants.data(constant).clone() {
            ConstData::Specialisation(id) => {
                return Some(self.module.spec_constants[id.index()].default);
            }
            ConstData::Composite(parts) => {
                let parts: Option<Vec<Const>> =
                    parts.iter().map(|&c| self.default_value(c)).collect();
                self.gather(self.module.constants.ty(constant), &parts?)?
            }
            _ => return None,
        };
        self.specialised_defaults.insert(constant, default);
        Some(default)
    }

    /// The value of an expression, if it is a known integer.
    pub(in crate::check) fn known_integer(&self, expr: ExprId) -> Option<i128> {
        self.module
            .constants
            .as_integer(self.tree[expr].as_const()?)
    }

    /// The value of what must be a constant integer. `what` starts the message if it is not.
    pub(in crate::check) fn require_integer(&mut self, expr: ExprId, what: &str) -> Option<i128> {
        let value = self.known_integer(expr);
        let Expr { ty, span, .. } = self.tree[expr];
        if value.is_none() && ty != Type::ERROR {
            let fault = if !(ty.is_scalar() && ty.is_integer()) {
                format!("must be an integer, but this is `{}`", self.spell(ty))
            } else if self.is_constant(expr) {
                "must have a value that is known while compiling".to_owned()
            } else {
                "must be a constant expression".to_owned()
            };
            self.error(span, format!("{what} {fault}"));
        }
        value
    }
}

fn fold_constants(module: &mut Module, op: Op, ty: Type, operands: &[Const]) -> Option<Const> {
    let values: Operands = operands.iter().map(|&operand| operand.into()).collect();
    module.fold(op, ty, &values)
}

/// Whether SPIR-V's `OpSpecConstantOp` can compute this in a shader.
fn is_specialisable(alu: Alu, result: Type, first_operand: Type) -> bool {
    use Alu::*;
    match alu {
        Select => true,
        Convert => result.is_float() == first_operand.is_float(),
        Neg | Add | Sub | Mul | Div | Mod | Not | And | Or | Xor | ShiftLeft | ShiftRight
        | Equal | NotEqual | Less | LessEqual => !first_operand.is_float(),
        _ => false,
    }
}
