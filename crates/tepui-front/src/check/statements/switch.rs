//! `switch` and its labels.

use rustc_hash::FxHashMap;
use tepui_ir::{CaseLabel, Type};
use tepui_source::{Diagnostic, Span};

use crate::check::Checker;
use crate::check::classify::Word;
use crate::check::cursor::Parsed;
use crate::check::words::Keyword;
use crate::token::TokenKind;
use crate::tree::{ExprId, StatementKind};

impl Checker<'_> {
    pub(super) fn switch_statement(&mut self) -> Parsed<()> {
        let start = self.advance().span;
        let mut selector = self
            .parenthesised(Self::expression)?
            .unwrap_or(ExprId::ERROR);
        selector = self.promoted(selector);
        let ty = self.read(selector);
        if !matches!(ty, Type::I32 | Type::U32) {
            selector = self.mismatch(selector, ty, Type::I32, &"the selector of a `switch`");
        }
        let index = self.reserve_statement(start);
        self.expect(TokenKind::LeftBrace)?;
        self.scoped(|this| {
            let outer = this.context.switch_scope.replace(this.scopes.depth());
            this.cases(this.type_of(selector));
            this.context.switch_scope = outer;
        });
        let end = self.next_statement();
        self.tree.statements[index].kind = StatementKind::Switch { selector, end };
        self.expect(TokenKind::RightBrace)
    }

    fn cases(&mut self, selector: Type) {
        let mut seen = FxHashMap::default();
        let (mut is_first, mut ends_in_label) = (true, false);
        while !matches!(self.token.kind, TokenKind::RightBrace | TokenKind::End) {
            ends_in_label = matches!(self.word(), Word::Keyword(Keyword::Case | Keyword::Default));
            if std::mem::take(&mut is_first) && !ends_in_label {
                self.error(self.token.span, "a `switch` must start with a label");
            }
            let parsed = match ends_in_label {
                true => self.case(selector, &mut seen),
                false => self.statement(),
            };
            if parsed.is_err() {
                ends_in_label = false;
                self.recover_in_function();
            }
        }
        if ends_in_label {
            self.error_unless_vulkan(self.previous, "a statement must follow the last label");
        }
    }

    /// Gives the value of a `case`, or nothing for `default`.
    pub(super) fn label(&mut self) -> Parsed<Option<ExprId>> {
        let value = match self.eat_keyword(Keyword::Default) {
            true => None,
            false => {
                self.advance();
                Some(self.expression()?)
            }
        };
        self.expect(TokenKind::Colon)?;
        Ok(value)
    }

    fn case(&mut self, selector: Type, seen: &mut FxHashMap<Option<u32>, Span>) -> Parsed<()> {
        let start = self.token.span;
        let bits = match self.label()? {
            None => None,
            Some(value) => {
                let Some(number) = self.require_integer(value, "a `case` label") else {
                    return Ok(());
                };
                // Whichever of the two converts, the bits stay.
                if self.common_type(self.type_of(value), selector).is_none() {
                    self.mismatch(
                        value,
                        self.type_of(value),
                        selector,
                        &"a label of this `switch`",
                    );
                }
                Some(number as u32)
            }
        };
        let span = self.span_from(start);
        if let Some(earlier) = seen.insert(bits, span) {
            let diagnostic = Diagnostic::error(span, "this `switch` already has this label");
            self.report(diagnostic.with_label(earlier, "first used here"));
        }
        let label = bits.map_or(CaseLabel::Default, |bits| CaseLabel::Bits(bits.into()));
        self.add_statement(StatementKind::Case(label), span);
        Ok(())
    }
}
