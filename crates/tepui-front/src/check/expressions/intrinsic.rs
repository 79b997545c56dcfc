//! Calls of intrinsics whose types follow rules, not a list of overloads.

use tepui_ir::{ArrayLength, Intrinsic, Precision, Scalar, Type};
use tepui_source::Span;

use super::Exprs;
use crate::builtins::Call;
use crate::check::Checker;
use crate::check::cursor::Parsed;
use crate::language::Extension;
use crate::token::{Token, TokenKind};
use crate::tree::{Callee, Expr, ExprId, Passing, Traits};

impl Checker<'_> {
    /// An intrinsic of values whose types are known to fit.
    pub(in crate::check) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        ty: Type,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let passed: Vec<_> = arguments
            .iter()
            .map(|&argument| (argument, Passing::Value))
            .collect();
        self.intrinsic_passing(intrinsic, ty, &passed, span)
    }

    pub(super) fn intrinsic_passing(
        &mut self,
        intrinsic: Intrinsic,
        ty: Type,
        arguments: &[(ExprId, Passing)],
        span: Span,
    ) -> ExprId {
        let start = self.tree.arguments.len();
        let pass = |&(argument, passing)| {
            self.pass(argument, passing, self.type_of(argument), Precision::None)
        };
        let operands: Exprs = arguments.iter().map(pass).collect();
        if operands.contains(&ExprId::ERROR) {
            return ExprId::ERROR;
        }
        let kind = self.add_call(Callee::Builtin(Call::of_intrinsic(intrinsic, ty)), start);
        let mut expr = Expr::leaf(kind, ty, Precision::None, span);
        if !intrinsic.effects().is_empty() {
            (expr.traits, expr.cost) = (Traits::HAS_EFFECTS, u8::MAX);
        }
        let converts = matches!(intrinsic, Intrinsic::MatrixConvert | Intrinsic::CastAddress);
        if converts && self.is_constant(operands[0]) {
            expr.traits |= Traits::IS_LATE_CONSTANT;
        }
        self.operation(expr, &operands)
    }

    /// Parses the call, from its `(`, if the function is one whose types follow rules.
    #[inline(never)]
    pub(super) fn ruled_call(&mut self, name: Token) -> Option<Parsed<ExprId>> {
        type Rule<'a> = fn(&mut Checker<'a>, &[ExprId], Span) -> ExprId;
        let has =
            |extension| self.language.has(extension) && self.scopes.function(name.name).is_none();
        let rule: Rule = match self.text(name.name) {
            "debugPrintfEXT" if has(Extension::ExtDebugPrintf) => {
                return Some(self.debug_printf(name.span));
            }
            _ if !has(Extension::KhrCooperativeMatrix) => return None,
            "coopMatLoad" => Self::matrix_load,
            "coopMatStore" => Self::matrix_store,
            "coopMatMulAdd" => Self::matrix_mul_add,
            _ => return None,
        };
        Some(self.arguments().map(|arguments| {
            match arguments
                .iter()
                .any(|&argument| self.type_of(argument) == Type::ERROR)
            {
                true => ExprId::ERROR,
                false => rule(self, &arguments, self.span_from(name.span)),
            }
        }))
    }

    fn debug_printf(&mut self, start: Span) -> Parsed<ExprId> {
        self.expect(TokenKind::LeftParen)?;
        let (format, types) = (self.string()?, &mut self.module.types);
        let format = self.module.constants.text(&format, |length| {
            types.array(Type::U32, ArrayLength::Literal(length))
        });
        let mut arguments = vec![self.constant(format, Precision::None, start)];
        while self.eat(TokenKind::Comma) {
            let argument = self.assignment_expression()?;
            arguments.push(match self.read(argument) {
                Type::ERROR => ExprId::ERROR,
                ty if ty.component() == Some(Scalar::F16) => self.convert(argument, Scalar::F32),
                ty if ty.is_scalar_or_vector() || self.module.types.as_reference(ty).is_some() => {
                    argument
                }
                ty => self.invalid(
                    self.tree[argument].span,
                    format!("`{}` cannot be printed", self.spell(ty)),
                ),
            });
        }
        self.expect(TokenKind::RightParen)?;
        Ok(self.intrinsic(
            Intrinsic::DebugPrintf,
            Type::VOID,
            &arguments,
            self.span_from(start),
        ))
    }
}
