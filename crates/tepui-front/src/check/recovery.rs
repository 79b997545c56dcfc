//! Reporting syntax errors, and finding a place from which parsing can go on.

use tepui_source::Span;

use super::classify::Word;
use super::cursor::{Parsed, SyntaxError};
use super::words::Keyword;
use super::{Checker, MAX_NESTING};
use crate::token::TokenKind;

impl Checker<'_> {
    #[cold]
    pub(super) fn expected(&mut self, what: std::fmt::Arguments) -> SyntaxError {
        let word = self.word();
        let text = self.token.text(&self.module.names);
        let (span, found) = match (self.token.kind, word) {
            (TokenKind::End, _) => (self.previous, "the end of the shader".to_owned()),
            (_, Word::Keyword(_) | Word::Qualifier(_) | Word::Type(_)) => {
                (self.token.span, format!("the keyword `{text}`"))
            }
            _ => (self.token.span, format!("`{text}`")),
        };
        self.error(span, format!("expected {what}, found {found}"));
        SyntaxError
    }

    #[cold]
    pub(super) fn expected_punctuation(&mut self, kind: TokenKind) -> SyntaxError {
        self.expected(format_args!("`{}`", kind.punctuation()))
    }

    /// Where the `;` is missing before what looks like a statement, parsing goes on as if it were there.
    #[cold]
    pub(super) fn report_missing_semicolon(&mut self) -> Parsed<()> {
        let starts_statement = match self.word() {
            Word::None => false,
            Word::Name | Word::ReservedName | Word::Builtin(_) => {
                !matches!(self.next_kind(), TokenKind::Semicolon | TokenKind::Comma)
            }
            _ => true,
        };
        if starts_statement || self.at(TokenKind::RightBrace) {
            self.error(self.previous, "expected `;` after this");
            return Ok(());
        }
        Err(self.expected(format_args!("`;`")))
    }

    /// Parses `( ... )`. After a syntax error inside, it goes on from the `)` if there is one.
    pub(super) fn parenthesised<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<Option<T>> {
        let opening = self.position;
        self.expect(TokenKind::LeftParen)?;
        if let Ok(inside) = parse(self)
            && self.expect(TokenKind::RightParen).is_ok()
        {
            return Ok(Some(inside));
        }
        let mut depth = 0;
        for (position, token) in self.tokens.iter().enumerate().skip(opening) {
            match token.kind {
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen if depth == 1 => {
                    while self.position <= position && !self.at(TokenKind::End) {
                        self.advance();
                    }
                    return Ok(None);
                }
                TokenKind::RightParen => depth -= 1,
                TokenKind::LeftBrace | TokenKind::RightBrace => break,
                _ => {}
            }
        }
        Err(SyntaxError)
    }

    /// Skips past the next `;` or braced group, or up to the `}` that closes the enclosing one.
    #[cold]
    pub(super) fn recover(&mut self) {
        let mut depth = 0;
        loop {
            match self.token.kind {
                TokenKind::End => return,
                TokenKind::RightBrace if depth == 0 => return,
                TokenKind::LeftBrace => depth += 1,
                TokenKind::RightBrace => depth -= 1,
                _ => {}
            }
            let skipped = self.advance().kind;
            let ends = matches!(skipped, TokenKind::Semicolon | TokenKind::RightBrace);
            if depth == 0 && ends && !self.eat_keyword(Keyword::Else) {
                return;
            }
        }
    }

    #[cold]
    pub(super) fn give_up_on_nesting(&mut self, span: Span) {
        let message = format!("statements and expressions nest more than {MAX_NESTING} deep");
        self.error(span, message);
        self.give_up();
    }

    /// Skips the rest of the shader, and reports nothing more.
    pub(super) fn give_up(&mut self) {
        self.has_given_up = true;
        self.move_to(self.tokens.len() - 1);
    }
}
