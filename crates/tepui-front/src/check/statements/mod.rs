//! Statements: telling their kinds apart, blocks, and `if`.

mod attributes;
mod jumps;
mod loops;
mod switch;

use tepui_ir::{ControlHint, FunctionId, Qualifier};
use tepui_source::Span;

use super::Checker;
use super::classify::Word;
use super::cursor::Parsed;
use super::words::{Keyword, QualifierWord};
use crate::token::TokenKind;
use crate::tree::{ExprId, Statement, StatementKind};

/// What surrounds the current statement.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Context {
    pub function: Option<FunctionId>,
    pub has_return: bool,
    /// How many `if`s, loops and switches.
    branches: u32,
    is_in_loop: bool,
    /// Whether the innermost loop has a `continue` so far.
    has_continue: bool,
    /// The depth of the scope of the innermost switch.
    switch_scope: Option<usize>,
}

impl Context {
    pub fn of(function: FunctionId) -> Context {
        Context {
            function: Some(function),
            ..Context::default()
        }
    }
}

impl Checker<'_> {
    /// `{ ... }` in the current scope. Recovers from syntax errors inside.
    pub(super) fn braced_statements(&mut self) -> Parsed<()> {
        self.expect(TokenKind::LeftBrace)?;
        while !matches!(self.token.kind, TokenKind::RightBrace | TokenKind::End) {
            if self.statement().is_err() {
                self.recover_in_function();
            }
        }
        self.expect(TokenKind::RightBrace)
    }

    fn recover_in_function(&mut self) {
        // What is skipped may have held one.
        self.context.has_return = true;
        self.recover();
    }

    pub(super) fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.open();
        let result = parse(self);
        self.scopes.close();
        result
    }

    fn statement(&mut self) -> Parsed<()> {
        let start = self.token.span;
        match (self.token.kind, self.word()) {
            (TokenKind::LeftBrace, _) => {
                self.nested(1, |this| this.scoped(Self::braced_statements))
            }
            (_, Word::Keyword(Keyword::If)) => self.branching(1, Self::if_statement),
            (_, Word::Keyword(Keyword::Switch)) => self.branching(1, Self::switch_statement),
            // A loop may need a block around its body.
            (_, Word::Keyword(Keyword::For)) => {
                self.branching(2, |this| this.scoped(Self::for_loop))
            }
            (_, Word::Keyword(Keyword::While)) => {
                self.branching(2, |this| this.scoped(Self::while_loop))
            }
            (_, Word::Keyword(Keyword::Do)) => self.branching(2, Self::do_loop),
            (_, Word::Keyword(Keyword::Return)) => self.return_statement(),
            (_, Word::Keyword(Keyword::Action(intrinsic))) => self.action(intrinsic),
            (TokenKind::LeftBracket, _) if self.at_attributes() => self.attributed_statement(),
            (
                _,
                Word::Keyword(keyword @ (Keyword::Break | Keyword::Continue | Keyword::Discard)),
            ) => {
                self.advance();
                self.jump(keyword, start);
                self.expect_semicolon()
            }
            (_, Word::Keyword(Keyword::Case | Keyword::Default)) => {
                self.error(start, "a label must stand directly in a `switch`");
                self.label().map(|_| ())
            }
            _ => self.simple_statement(),
        }
    }

    /// Whether a `(` follows the `<...>` after the current token.
    fn is_matrix_constructor(&self) -> bool {
        let (mut tokens, mut depth) = (self.lookahead().map(|token| token.kind), 0);
        while let Some(kind) = tokens.next() {
            match kind {
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen => depth -= 1,
                TokenKind::Greater if depth == 0 => {
                    return tokens.next() == Some(TokenKind::LeftParen);
                }
                TokenKind::Semicolon => break,
                _ => {}
            }
        }
        false
    }

    /// A declaration, an expression or nothing, and its `;`.
    fn simple_statement(&mut self) -> Parsed<()> {
        if self.eat(TokenKind::Semicolon) {
            return Ok(());
        }
        if self.starts_declaration() {
            return self.declaration();
        }
        let start = self.token.span;
        let expr = self.expression()?;
        self.add_statement(StatementKind::Expression(expr), start);
        self.expect_semicolon()
    }

    fn starts_declaration(&mut self) -> bool {
        match self.word() {
            Word::Qualifier(QualifierWord::Flag(Qualifier::NONUNIFORM)) => {
                self.next_kind() != TokenKind::LeftParen
            }
            Word::Keyword(Keyword::CooperativeMatrix) => !self.is_matrix_constructor(),
            Word::Qualifier(_)
            | Word::Keyword(Keyword::Struct | Keyword::Precision | Keyword::RawType) => true,
            Word::Type(_) | Word::Name | Word::ReservedName | Word::Builtin(_) => {
                match self.next_kind() {
                    TokenKind::Identifier => true,
                    TokenKind::Semicolon => self.named_type().is_some(),
                    TokenKind::LeftBracket => {
                        self.named_type().is_some() && !self.is_array_constructor()
                    }
                    _ => false,
                }
            }
            _ => false,
        }
    }

    /// Whether a `(` follows the dimensions after the current token.
    fn is_array_constructor(&self) -> bool {
        let mut depth = 0;
        for token in self.lookahead() {
            match token.kind {
                TokenKind::LeftBracket => depth += 1,
                TokenKind::RightBracket if depth > 0 => depth -= 1,
                kind if depth == 0 || kind == TokenKind::Semicolon => {
                    return kind == TokenKind::LeftParen;
                }
                _ => {}
            }
        }
        false
    }

    /// Gives its index.
    pub(super) fn add_statement(&mut self, kind: StatementKind, span: Span) -> usize {
        let location = span.start;
        self.tree.statements.push(Statement {
            kind,
            hint: ControlHint::None,
            location,
        });
        self.tree.statements.len() - 1
    }

    /// Adds a statement whose kind is set once those that it holds have been added.
    fn reserve_statement(&mut self, span: Span) -> usize {
        self.add_statement(StatementKind::Break, span)
    }

    fn next_statement(&self) -> u32 {
        self.tree.statements.len() as u32
    }

    fn branching(
        &mut self,
        levels: u32,
        parse: impl FnOnce(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        self.context.branches += 1;
        let result = self.nested(levels, parse);
        self.context.branches -= 1;
        result
    }

    /// The body of an `if` or a loop, whose braces open no further scope.
    fn body(&mut self) -> Parsed<()> {
        match self.token.kind {
            TokenKind::LeftBrace => self.braced_statements(),
            _ => self.statement(),
        }
    }

    /// `(condition)`
    fn parenthesised_condition(&mut self) -> Parsed<ExprId> {
        let condition = self.parenthesised(Self::expression)?;
        Ok(self.condition(condition.unwrap_or(ExprId::ERROR)))
    }

    fn if_statement(&mut self) -> Parsed<()> {
        let start = self.advance().span;
        let condition = self.parenthesised_condition()?;
        let index = self.reserve_statement(start);
        self.scoped(Self::body)?;
        let otherwise = self.next_statement();
        if self.eat_keyword(Keyword::Else) {
            self.scoped(Self::body)?;
        }
        let end = self.next_statement();
        self.tree.statements[index].kind = StatementKind::If {
            condition,
            otherwise,
            end,
        };
        Ok(())
    }

    pub(super) fn is_directly_in_switch(&self) -> bool {
        self.context.switch_scope == Some(self.scopes.depth())
    }

    pub(super) fn is_on_every_path_of_main(&self) -> bool {
        self.context.function == self.module.entry
            && self.context.branches == 0
            && !self.context.has_return
    }
}
