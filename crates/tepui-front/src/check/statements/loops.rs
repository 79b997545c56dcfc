//! `for`, `while` and `do`.

use crate::check::Checker;
use crate::check::cursor::Parsed;
use crate::check::words::Keyword;
use crate::token::TokenKind;
use crate::tree::{Latch, StatementKind};

impl Checker<'_> {
    pub(super) fn for_loop(&mut self) -> Parsed<()> {
        let start = self.advance().span;
        let header = self.parenthesised(|this| {
            this.simple_statement()?;
            let index = this.reserve_statement(start);
            if !this.at(TokenKind::Semicolon) {
                this.loop_condition()?;
            }
            this.expect(TokenKind::Semicolon)?;
            match this.at(TokenKind::RightParen) {
                true => Ok((index, Latch::None)),
                false => Ok((index, Latch::Step(this.expression()?))),
            }
        })?;
        let (index, latch) = header.unwrap_or_else(|| (self.reserve_statement(start), Latch::None));
        self.loop_body(index, |this| this.body().map(|()| latch))
    }

    pub(super) fn while_loop(&mut self) -> Parsed<()> {
        let start = self.advance().span;
        let index = self.reserve_statement(start);
        self.parenthesised(Self::loop_condition)?;
        self.loop_body(index, |this| this.body().map(|()| Latch::None))
    }

    pub(super) fn do_loop(&mut self) -> Parsed<()> {
        let start = self.advance().span;
        let index = self.reserve_statement(start);
        self.loop_body(index, |this| {
            this.scoped(Self::body)?;
            if !this.eat_keyword(Keyword::While) {
                return Err(this.expected(format_args!("`while`")));
            }
            let condition = this.parenthesised_condition()?;
            this.expect_semicolon()?;
            Ok(Latch::Test(condition))
        })
    }

    /// An expression, or the declaration of a `bool` with its initialiser.
    fn loop_condition(&mut self) -> Parsed<()> {
        let start = self.token.span;
        let condition = match self.starts_declaration() {
            true => self.condition_variable()?,
            false => self.expression()?,
        };
        let condition = self.condition(condition);
        self.add_statement(StatementKind::BreakUnless(condition), start);
        Ok(())
    }

    fn loop_body(
        &mut self,
        index: usize,
        parse: impl FnOnce(&mut Self) -> Parsed<Latch>,
    ) -> Parsed<()> {
        let (outer, body) = (self.context, self.next_statement());
        (self.context.is_in_loop, self.context.has_continue) = (true, false);
        let latch = parse(self);
        let has_continue = self.context.has_continue;
        (self.context.is_in_loop, self.context.has_continue) =
            (outer.is_in_loop, outer.has_continue);
        self.tree.statements[index].kind = StatementKind::Loop {
            body,
            end: self.next_statement(),
            latch: latch?,
            has_continue,
        };
        Ok(())
    }
}
