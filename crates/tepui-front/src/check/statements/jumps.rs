//! `break`, `continue`, `return`, `discard`, and the statements of one word that extensions add.

use tepui_ir::{Intrinsic, Stage, Type};
use tepui_source::Span;

use crate::check::cursor::Parsed;
use crate::check::words::Keyword;
use crate::check::{Checker, PACK_420};
use crate::token::TokenKind;
use crate::tree::{ExprId, StatementKind};

impl Checker<'_> {
    pub(super) fn jump(&mut self, keyword: Keyword, span: Span) {
        let context = &mut self.context;
        let (kind, is_allowed, rule) = match keyword {
            Keyword::Break => (
                StatementKind::Break,
                context.is_in_loop || context.switch_scope.is_some(),
                "`break` must be inside a loop or a `switch`",
            ),
            Keyword::Continue => {
                context.has_continue = true;
                (
                    StatementKind::Continue,
                    context.is_in_loop,
                    "`continue` must be inside a loop",
                )
            }
            _ => (
                StatementKind::Discard,
                self.language.stage == Stage::Fragment,
                "`discard` is only available in a fragment shader",
            ),
        };
        if !is_allowed {
            self.error(span, rule);
        }
        self.add_statement(kind, span);
    }

    /// A statement that is one word, such as `demote`.
    pub(super) fn action(&mut self, intrinsic: Intrinsic) -> Parsed<()> {
        let span = self.advance().span;
        let stage = match intrinsic {
            Intrinsic::Demote | Intrinsic::Terminate => Stage::Fragment,
            _ => Stage::AnyHit,
        };
        if self.language.stage != stage {
            self.error(
                span,
                format!(
                    "`{}` is only available in a {} shader",
                    intrinsic.name(),
                    stage.description()
                ),
            );
        }
        let call = self.intrinsic(intrinsic, Type::VOID, &[], span);
        self.add_statement(StatementKind::Expression(call), span);
        self.expect_semicolon()
    }

    pub(super) fn return_statement(&mut self) -> Parsed<()> {
        let start = self.advance().span;
        self.context.has_return = true;
        let result =
            (self.context.function).map_or(Type::ERROR, |id| self.module.function(id).result);
        let value = if self.at(TokenKind::Semicolon) {
            if !matches!(result, Type::VOID | Type::ERROR) {
                self.error(
                    start,
                    format!("this function must return `{}`", self.spell(result)),
                );
            }
            None
        } else {
            let value = self.expression()?;
            Some(self.returned_value(value, result))
        };
        self.add_statement(StatementKind::Return(value), start);
        self.expect_semicolon()
    }

    fn returned_value(&mut self, value: ExprId, result: Type) -> ExprId {
        let span = self.tree[value].span;
        if result == Type::VOID {
            return self.invalid(span, "a `void` function cannot return a value");
        }
        let converted = self.coerce(value, result, "the returned value");
        if converted != value && converted != ExprId::ERROR && !self.language.allows(&PACK_420) {
            let message = format!(
                "converting a returned value {}",
                PACK_420.why_not(&self.language)
            );
            self.error_unless_vulkan(span, message);
        }
        converted
    }
}
