//! Calls, and the copying of `out` and `inout` arguments.

use smallvec::SmallVec;
use tepui_ir::{Intrinsic, Op, Operands, Precision, Type, Value};
use tepui_source::Name;

use super::places::Place;
use super::{Lowerer, operations};
use crate::tree::{Argument, Call, Callee, Expr, ExprId, ExprKind, Passing};

impl Lowerer<'_> {
    pub(super) fn call(&mut self, expr: &Expr, call: Call, precision: Precision) -> Value {
        let mut operands = Operands::new();
        let mut copies = SmallVec::<[(&Argument, Place, Value); 2]>::new();
        for argument in &self.tree.arguments[call.arguments.range()] {
            match argument.passing {
                Passing::Value => operands.push(self.value(argument.expr, argument.precision)),
                Passing::Operand => operands.push(self.value(argument.expr, precision)),
                Passing::Pointer => match self.tree[argument.expr].kind {
                    ExprKind::Combine(texture, sampler) => {
                        operands.extend([self.pointer(texture), self.pointer(sampler)]);
                    }
                    // The address of an acceleration structure.
                    ExprKind::Convert(address) => {
                        operands.push(self.value(address, Precision::None))
                    }
                    _ if self.tree.has_nonuniform_parameter
                        && matches!(call.callee, Callee::Function(_)) =>
                    {
                        operands.push(self.nonuniform_pointer(argument.expr));
                    }
                    _ => operands.push(self.pointer(argument.expr)),
                },
                Passing::Out | Passing::InOut => {
                    let place = self.place(argument.expr);
                    let variable = self.copy_in(argument, place);
                    operands.push(variable);
                    copies.push((argument, place, variable));
                }
            }
        }
        let result = match call.callee {
            Callee::Builtin(builtin) => {
                self.enter(expr, precision);
                builtin.lower(&mut self.builder, &operands)
            }
            Callee::Function(function) => self.user_call(expr, Op::Call(function), &operands),
            Callee::Subroutine => self.user_call(expr, Op::CallSubroutine, &operands),
        };
        for (argument, place, variable) in copies {
            self.copy_out(argument, place, variable);
        }
        result
    }

    fn user_call(&mut self, expr: &Expr, op: Op, operands: &[Value]) -> Value {
        self.enter(expr, Precision::None);
        self.builder.push(op, expr.ty, operands)
    }

    /// A pointer to a variable, or to a part of one down to a single component.
    fn pointer(&mut self, id: ExprId) -> Value {
        let Place { pointer, swizzle } = self.place(id);
        match swizzle {
            Some(lanes) => (self.builder).access_part(pointer, lanes.get(0).component as u32),
            None => pointer,
        }
    }

    /// The callee may say of a handle that it is not uniform, but it is an index that must say so.
    fn nonuniform_pointer(&mut self, id: ExprId) -> Value {
        let pointer = self.pointer(id);
        let (root, indices) = self.builder.body().path(pointer);
        let mut indices = Operands::from_slice(indices);
        for index in indices.iter_mut().filter(|index| index.is_local()) {
            let ty = self.builder.ty(*index);
            *index = self
                .builder
                .push(Op::Intrinsic(Intrinsic::NonUniform), ty, &[*index]);
        }
        self.builder.access(root, &indices)
    }

    /// The fresh variable that the callee sees.
    fn copy_in(&mut self, argument: &Argument, place: Place) -> Value {
        let expr = &self.tree[argument.expr];
        self.set_origin(expr.span.start, argument.precision);
        let variable = self.builder.variable(argument.ty, Name::NONE);
        if argument.passing == Passing::InOut {
            self.enter(expr, Precision::None);
            if !self.is_copied(argument.ty) {
                let value = self.load(place);
                self.builder.store(variable, value);
            } else {
                (self.builder).push(Op::Copy, Type::VOID, &[variable, place.pointer]);
            }
        }
        variable
    }

    fn copy_out(&mut self, argument: &Argument, place: Place, variable: Value) {
        let expr = &self.tree[argument.expr];
        self.set_origin(expr.span.start, argument.precision);
        if !self.is_copied(argument.ty) {
            let value = self.builder.load(variable);
            self.enter(expr, Precision::None);
            let value = operations::convert(&mut self.builder, value, expr.ty);
            self.store(place, value);
        } else {
            (self.builder).push(Op::Copy, Type::VOID, &[place.pointer, variable]);
        }
    }
}
