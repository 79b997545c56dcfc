//! Primary expressions: telling their kinds apart, and the names of variables.

use tepui_ir::{Const, GlobalId, Precision, Qualifier, Type};
use tepui_source::{Diagnostic, Name, Span};

use crate::check::Checker;
use crate::check::classify::Word;
use crate::check::cursor::Parsed;
use crate::check::scope::Symbol;
use crate::check::words::{Keyword, QualifierWord};
use crate::language::Extension;
use crate::token::TokenKind;
use crate::tree::{Expr, ExprId, ExprKind, LocalId, Traits, Usage};

impl Checker<'_> {
    /// Reads the commonest primary expression, if that comes next.
    #[inline(always)]
    pub(super) fn read_local(&mut self) -> Option<ExprId> {
        if !self.word().is_name() || self.next_kind() == TokenKind::LeftParen {
            return None;
        }
        let Symbol::Local(id) = self.scopes.find(self.token.name)?.symbol else {
            return None;
        };
        let span = self.advance().span;
        Some(self.local(id, span))
    }

    #[inline(never)]
    pub(super) fn primary_expression(&mut self) -> Parsed<ExprId> {
        let start = self.token.span;
        match (self.token.kind, self.word()) {
            (_, Word::Name | Word::ReservedName | Word::Builtin(_)) => self.name_or_call(),
            (_, Word::Type(ty)) => self.constructor_call(ty),
            (TokenKind::Number, _) => Ok(self.number()),
            // Only `debugPrintfEXT` has a use for one.
            (TokenKind::String, _) if self.language.has(Extension::ExtDebugPrintf) => {
                self.string()?;
                let nothing = self.module.constants.i32(0);
                let nothing = self.constant(nothing, Precision::None, start);
                Ok(self.operation(
                    Expr::leaf(
                        ExprKind::Convert(nothing),
                        Type::VOID,
                        Precision::None,
                        start,
                    ),
                    &[],
                ))
            }
            (TokenKind::LeftParen, _) => {
                self.advance();
                let inner = self.expression()?;
                self.expect(TokenKind::RightParen)?;
                self.tree[inner].span = self.span_from(start);
                Ok(inner)
            }
            (_, Word::Keyword(keyword @ (Keyword::True | Keyword::False))) => {
                self.advance();
                let value = self.module.constants.bool(keyword == Keyword::True);
                Ok(self.constant(value, Precision::None, start))
            }
            (_, Word::Qualifier(QualifierWord::Flag(Qualifier::NONUNIFORM))) => {
                self.nonuniform_constructor()
            }
            (_, Word::Keyword(Keyword::CooperativeMatrix)) => {
                let ty = self.nested(1, Self::cooperative_type)?;
                self.constructor_after(ty, start)
            }
            _ => Err(self.expected(format_args!("an expression"))),
        }
    }

    fn name_or_call(&mut self) -> Parsed<ExprId> {
        let symbol = self.scopes.symbol(self.token.name);
        if let Some(Symbol::Type(ty)) = symbol {
            return self.constructor_call(ty);
        }
        let token = self.advance();
        let is_called = self.at(TokenKind::LeftParen);
        let variable = match symbol {
            None | Some(Symbol::Block) if is_called => return self.call(token),
            None | Some(Symbol::Block) => return Ok(self.builtin_name(token)),
            Some(symbol) if is_called && !self.shares_names_with_functions(symbol) => {
                return self.call(token);
            }
            Some(symbol) => self.variable(symbol, token.span),
        };
        if is_called && self.subroutine_type(variable).is_none() {
            self.arguments()?;
            if self.type_of(variable) != Type::ERROR {
                let message = format!("`{}` is a variable, not a function", self.text(token.name));
                let declared = self.scopes.find(token.name).map_or(Span::NONE, |b| b.span);
                self.report(
                    Diagnostic::error(token.span, message).with_label(declared, "declared here"),
                );
            }
            return Ok(ExprId::ERROR);
        }
        Ok(variable)
    }

    pub(in crate::check) fn variable(&mut self, symbol: Symbol, span: Span) -> ExprId {
        match symbol {
            Symbol::Local(id) => self.local(id, span),
            Symbol::Global(id) => self.global(id, span),
            Symbol::Member(block, index) => {
                let block = self.global(block, span);
                self.member(block, index, span)
            }
            Symbol::Constant(value, precision) => {
                self.constant(value, self.precision_in_use(precision), span)
            }
            Symbol::Type(_) | Symbol::Block | Symbol::Error => ExprId::ERROR,
        }
    }

    #[inline(always)]
    fn local(&mut self, id: LocalId, span: Span) -> ExprId {
        let local = &self.tree[id];
        let precision = self.precision_in_use(local.precision);
        let mut expr = Expr::leaf(ExprKind::Local(id), local.ty, precision, span);
        let is_nonuniform = local.flags.contains(Qualifier::NONUNIFORM);
        expr.traits.set(Traits::IS_NONUNIFORM, is_nonuniform);
        self.add_variable(expr, local.usage)
    }

    pub(super) fn global(&mut self, id: GlobalId, span: Span) -> ExprId {
        self.module.global_mut(id).is_mentioned = true;
        let global = self.module.global(id);
        let precision = self.precision_in_use(global.qualifiers.precision);
        let mut expr = Expr::leaf(ExprKind::Global(id), global.ty, precision, span);
        if global.qualifiers.flags.contains(Qualifier::VOLATILE) {
            expr.traits |= Traits::IS_GUARDED;
        }
        expr.traits.set(
            Traits::IS_NONUNIFORM,
            global.qualifiers.flags.contains(Qualifier::NONUNIFORM),
        );
        self.add_variable(expr, self.global_usage[id.index()])
    }

    #[inline]
    fn add_variable(&mut self, mut expr: Expr, usage: Usage) -> ExprId {
        if usage.contains(Usage::IS_LATE_CONSTANT) {
            expr.traits |= Traits::IS_LATE_CONSTANT;
        }
        self.tree.add(expr)
    }

    /// How a declared precision counts in an operation.
    #[inline]
    pub(super) fn precision_in_use(&self, declared: Precision) -> Precision {
        match declared {
            Precision::None => self.unqualified_precision,
            declared => declared,
        }
    }

    #[inline]
    pub(super) fn constant(&mut self, value: Const, precision: Precision, span: Span) -> ExprId {
        let ty = self.module.constants.ty(value);
        (self.tree).add(Expr::leaf(
            ExprKind::Const(value, Name::NONE),
            ty,
            precision,
            span,
        ))
    }
}
