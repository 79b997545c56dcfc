//! Calls: finding the function, and passing arguments to the shader's own.

use smallvec::SmallVec;
use tepui_ir::{Direction, FunctionId, Intrinsic, Opaque, Precision, Qualifier, Qualifiers, Type};
use tepui_source::Span;

use super::Exprs;
use super::overload::Candidate;
use crate::builtins::{BuiltinFunction, BuiltinName};
use crate::check::Checker;
use crate::check::cursor::Parsed;
use crate::check::qualifiers::MEMORY_FLAGS;
use crate::check::report::Role;
use crate::token::Token;
use crate::tree::{Argument, Call, Callee, Expr, ExprId, ExprKind, List, Passing, Traits, Usage};

pub(super) type Types = SmallVec<[Type; 8]>;

impl Checker<'_> {
    /// Parses from the `(` after the function's name.
    pub(super) fn call(&mut self, name: Token) -> Parsed<ExprId> {
        if !self.module.extensions.is_empty()
            && let Some(call) = self.ruled_call(name)
        {
            return call;
        }
        let arguments = self.arguments()?;
        let span = self.span_from(name.span);
        Ok(match self.resolve_call(name, &arguments) {
            Some(Candidate::Own(function)) => self.own_call(function, None, &arguments, span),
            Some(Candidate::Builtin(function, overload)) => {
                self.builtin_call(function, &overload, arguments, span)
            }
            None => ExprId::ERROR,
        })
    }

    fn resolve_call(&mut self, name: Token, arguments: &[ExprId]) -> Option<Candidate> {
        let types: Types = arguments
            .iter()
            .map(|&argument| self.type_of(argument))
            .collect();
        let mut own = SmallVec::<[FunctionId; 4]>::new();
        for id in self.overloads(name.name) {
            let params = self.module.function(id).params.iter();
            if params
                .map(|param| param.ty.pointee())
                .eq(types.iter().copied())
            {
                return Some(Candidate::Own(id));
            }
            own.push(id);
        }
        // In the oldest desktop versions, the shader's function hides every built-in of its name.
        let is_hidden = !own.is_empty() && !self.language.at_least(130, 100);
        let builtin = self.builtin_function(name).filter(|_| !is_hidden);
        if let Some(function) = builtin
            && let Some(overload) = function.exact(&self.language, &mut self.module.types, &types)
        {
            return Some(Candidate::Builtin(function, overload));
        }
        let builtin =
            builtin.filter(|&function| BuiltinName::Function(function).is_visible(&self.language));
        if own.is_empty() && builtin.is_none() {
            self.undeclared(name, Role::Function);
            return None;
        }
        if types.contains(&Type::ERROR) {
            return None;
        }
        self.best_overload(name, &own, builtin, &types)
    }

    pub(in crate::check) fn builtin_function(&mut self, name: Token) -> Option<BuiltinFunction> {
        match self.builtin(name.name)? {
            BuiltinName::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The function that gives the signature of a subroutine uniform.
    pub(super) fn subroutine_type(&self, expr: ExprId) -> Option<FunctionId> {
        match self.module.types.as_opaque(self.type_of(expr))? {
            Opaque::Subroutine(function) => Some(function),
            _ => None,
        }
    }

    #[inline(never)]
    pub(super) fn subroutine_call(
        &mut self,
        uniform: ExprId,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let types: Types = arguments
            .iter()
            .map(|&argument| self.type_of(argument))
            .collect();
        match self.subroutine_type(uniform) {
            Some(function)
                if !types.contains(&Type::ERROR) && self.check_fit(function, &types, span) =>
            {
                self.own_call(function, Some(uniform), arguments, span)
            }
            _ => ExprId::ERROR,
        }
    }

    fn own_call(
        &mut self,
        id: FunctionId,
        uniform: Option<ExprId>,
        written: &[ExprId],
        span: Span,
    ) -> ExprId {
        if let Some(instruction) = self.functions[id.index()].instruction {
            return self.raw_call(id, instruction, written, span);
        }
        self.note_call(id, span);
        let start = self.tree.arguments.len();
        if let Some(uniform) = uniform {
            self.pass(
                uniform,
                Passing::Pointer,
                self.type_of(uniform),
                Precision::None,
            );
        }
        let mut operands: Exprs = uniform.into_iter().collect();
        for (position, &argument) in written.iter().enumerate() {
            let param = &self.module.function(id).params[position];
            let (ty, precision, flags) = (param.ty.pointee(), param.precision, param.flags);
            let passing = match param.direction {
                Direction::In if param.ty.is_pointer() => Passing::Pointer,
                Direction::In => Passing::Value,
                Direction::Out => Passing::Out,
                Direction::InOut => Passing::InOut,
            };
            if passing == Passing::Pointer {
                self.check_handle_argument(argument, flags);
            }
            operands.push(self.pass(argument, passing, ty, precision));
        }
        let callee = uniform.map_or(Callee::Function(id), |_| Callee::Subroutine);
        let kind = self.add_call(callee, start);
        let function = self.module.function(id);
        let precision = self.precision_in_use(function.result_precision);
        let mut expr = Expr::leaf(kind, function.result, precision, span);
        (expr.traits, expr.cost) = (Traits::HAS_EFFECTS, u8::MAX);
        expr.traits.set(
            Traits::IS_NONUNIFORM,
            self.functions[id.index()].is_nonuniform,
        );
        self.operation(expr, &operands)
    }

    /// A call of a function that is declared with `spirv_instruction`.
    fn raw_call(
        &mut self,
        id: FunctionId,
        instruction: u32,
        written: &[ExprId],
        span: Span,
    ) -> ExprId {
        let index = self.module.constants.u32(instruction);
        let mut arguments = vec![(self.constant(index, Precision::None, span), Passing::Value)];
        for (position, &(mut argument)) in written.iter().enumerate() {
            let param = self.module.function(id).params[position].clone();
            let (ty, place) = (param.ty.pointee(), self.tree[argument].span);
            let by_reference = param.flags.contains(Qualifier::SPIRV_BY_REFERENCE);
            let passing = match param.direction {
                _ if by_reference => Passing::Pointer,
                Direction::In if param.ty.is_pointer() => Passing::Pointer,
                Direction::In => Passing::Value,
                Direction::Out => Passing::Out,
                Direction::InOut => Passing::InOut,
            };
            if passing == Passing::Value {
                argument = self.coerce(argument, ty, "the argument");
            } else if self.type_of(argument) != ty {
                self.mismatch(argument, self.type_of(argument), ty, &"this argument");
            } else if self.module.types.contents(ty).has_opaque {
                self.check_handle_argument(argument, MEMORY_FLAGS);
            } else if let ExprKind::Swizzle(_, lanes) = self.tree[argument].kind
                && lanes.count() > 1
                && by_reference
            {
                self.error(place, "a swizzle cannot be passed by reference");
            } else if let ExprKind::Local(local) = self.tree[self.tree.root(argument)].kind {
                self.tree[local].usage |= Usage::IS_WRITTEN;
            }
            let is_known = self.tree[argument]
                .as_const()
                .and_then(|one| self.module.constants.bits(one))
                .is_some();
            if param.flags.contains(Qualifier::SPIRV_LITERAL) && !is_known {
                self.error(
                    place,
                    "a `spirv_literal` must be a number that is known while compiling",
                );
            }
            arguments.push((argument, passing));
        }
        let result = self.module.function(id).result;
        self.intrinsic_passing(Intrinsic::Raw, result, &arguments, span)
    }

    fn check_handle_argument(&mut self, argument: ExprId, parameter: Qualifier) {
        let span = self.tree[argument].span;
        if let ExprKind::Combine(..) = self.tree[argument].kind {
            self.error(
                span,
                "a sampler made from a texture can only go to a built-in function",
            );
        }
        if let ExprKind::Convert(_) = self.tree[argument].kind {
            self.error(
                span,
                "passing an acceleration structure that is made from an address is not supported",
            );
        }
        if parameter.contains(Qualifier::NONUNIFORM) {
            self.tree.has_nonuniform_parameter = true;
        }
        let kept = MEMORY_FLAGS - Qualifier::RESTRICT;
        for lost in (self.handle_qualifiers(argument).flags & kept) - parameter {
            let message = format!(
                "this image is `{}`, but the parameter is not",
                lost.keyword()
            );
            self.error(span, message);
        }
    }

    /// The format and memory qualifiers of the variable that holds a handle.
    pub(super) fn handle_qualifiers(&self, handle: ExprId) -> Qualifiers {
        let mut qualifiers = Qualifiers::default();
        match self.tree[self.tree.root(handle)].kind {
            ExprKind::Global(global) => qualifiers = self.module.global(global).qualifiers,
            ExprKind::Local(local) => qualifiers.flags = self.tree[local].flags,
            _ => {}
        }
        qualifiers
    }

    /// Adds the next argument of a call, whose type is known to fit, and gives it as converted.
    #[inline]
    pub(super) fn pass(
        &mut self,
        mut expr: ExprId,
        passing: Passing,
        ty: Type,
        precision: Precision,
    ) -> ExprId {
        match passing {
            Passing::Value | Passing::Operand => expr = self.coerce(expr, ty, "the argument"),
            Passing::Pointer => {}
            Passing::Out => {
                self.write(expr);
            }
            Passing::InOut => {
                self.read(expr);
                self.write(expr);
            }
        }
        self.tree.arguments.push(Argument {
            expr,
            passing,
            ty,
            precision,
        });
        expr
    }

    /// A call with the arguments from `start` on.
    pub(super) fn add_call(&mut self, callee: Callee, start: usize) -> ExprKind {
        let arguments = List::new(start, self.tree.arguments.len());
        self.tree.calls.push(Call { callee, arguments });
        ExprKind::Call(self.tree.calls.len() as u32 - 1)
    }
}
