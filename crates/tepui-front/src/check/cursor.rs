//! Reading tokens, and counting how deep the parser has gone.

use tepui_source::Span;

use super::classify::Word;
use super::words::Keyword;
use super::{Checker, MAX_NESTING};
use crate::token::{Token, TokenKind};

/// A syntax error, which has been reported. Whoever catches it skips to a safe place.
#[derive(Clone, Copy, Debug)]
pub struct SyntaxError;

pub type Parsed<T> = Result<T, SyntaxError>;

impl Checker<'_> {
    /// Moves on, and gives the token that was current.
    #[inline]
    pub(super) fn advance(&mut self) -> Token {
        let token = self.token;
        self.previous = token.span;
        self.move_to(self.position + 1);
        token
    }

    #[inline]
    pub(super) fn move_to(&mut self, position: usize) {
        if let Some(&token) = self.tokens.get(position) {
            (self.position, self.token) = (position, token);
            if token.kind == TokenKind::Directive {
                self.obey_directives();
            }
        }
    }

    /// The tokens after the current one.
    pub(super) fn lookahead(&self) -> impl Iterator<Item = &Token> {
        let rest = self.tokens[self.position + 1..].iter();
        rest.filter(|token| token.kind != TokenKind::Directive)
    }

    #[inline]
    pub(super) fn next_kind(&self) -> TokenKind {
        (self.lookahead().next()).map_or(TokenKind::End, |token| token.kind)
    }

    #[inline]
    pub(super) fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    #[inline]
    pub(super) fn eat(&mut self, kind: TokenKind) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.advance();
        }
        is_there
    }

    pub(super) fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        let is_there = matches!(self.word(), Word::Keyword(found) if found == keyword);
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline]
    pub(super) fn expect(&mut self, kind: TokenKind) -> Parsed<()> {
        match self.eat(kind) {
            true => Ok(()),
            false => Err(self.expected_punctuation(kind)),
        }
    }

    #[inline]
    pub(super) fn expect_semicolon(&mut self) -> Parsed<()> {
        match self.eat(TokenKind::Semicolon) {
            true => Ok(()),
            false => self.report_missing_semicolon(),
        }
    }

    pub(super) fn expect_name(&mut self) -> Parsed<Token> {
        match self.word().is_name() {
            true => Ok(self.advance()),
            false => Err(self.expected(format_args!("a name"))),
        }
    }

    /// From `start` to the end of the last token that was read.
    pub(super) fn span_from(&self, start: Span) -> Span {
        start.to(self.previous)
    }

    /// Parses something that lies `levels` deeper than what holds it.
    #[inline]
    pub(super) fn nested<T>(
        &mut self,
        levels: u32,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        if self.nesting + levels > MAX_NESTING {
            self.give_up_on_nesting(self.token.span);
            return Err(SyntaxError);
        }
        self.nesting += levels;
        let result = parse(self);
        self.nesting -= levels;
        result
    }
}
