//! The grammar of expressions, and the making of their nodes.

mod access;
mod assignment;
mod builtin_call;
mod builtin_name;
mod call;
mod constant;
mod constructor;
mod conversion;
mod cooperative;
mod intrinsic;
mod literal;
mod memory_model;
mod nonuniform;
mod operators;
mod overload;
mod primary;
mod reference;
mod swizzle;

use smallvec::SmallVec;
use tepui_ir::{AddressSpace, Precision, Type};
use tepui_source::Span;

use super::cursor::Parsed;
use super::{Checker, MAX_NESTING, Word};
use crate::token::TokenKind;
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind, Traits};

/// A short list of expressions.
pub(super) type Exprs = SmallVec<[ExprId; 8]>;

/// The operator of a token, and how tightly it binds.
const fn binary_operator(kind: TokenKind) -> Option<(BinaryOp, u8)> {
    Some(match kind {
        TokenKind::PipePipe => (BinaryOp::Or, 1),
        TokenKind::CaretCaret => (BinaryOp::Xor, 2),
        TokenKind::AmpAmp => (BinaryOp::And, 3),
        TokenKind::Pipe => (BinaryOp::BitOr, 4),
        TokenKind::Caret => (BinaryOp::BitXor, 5),
        TokenKind::Amp => (BinaryOp::BitAnd, 6),
        TokenKind::EqualEqual => (BinaryOp::Equal, 7),
        TokenKind::BangEqual => (BinaryOp::NotEqual, 7),
        TokenKind::Less => (BinaryOp::Less, 8),
        TokenKind::Greater => (BinaryOp::Greater, 8),
        TokenKind::LessEqual => (BinaryOp::LessEqual, 8),
        TokenKind::GreaterEqual => (BinaryOp::GreaterEqual, 8),
        TokenKind::ShiftLeft => (BinaryOp::ShiftLeft, 9),
        TokenKind::ShiftRight => (BinaryOp::ShiftRight, 9),
        TokenKind::Plus => (BinaryOp::Add, 10),
        TokenKind::Minus => (BinaryOp::Sub, 10),
        TokenKind::Star => (BinaryOp::Mul, 11),
        TokenKind::Slash => (BinaryOp::Div, 11),
        TokenKind::Percent => (BinaryOp::Mod, 11),
        _ => return None,
    })
}

const fn compound_operator(kind: TokenKind) -> Option<BinaryOp> {
    Some(match kind {
        TokenKind::PlusEqual => BinaryOp::Add,
        TokenKind::MinusEqual => BinaryOp::Sub,
        TokenKind::StarEqual => BinaryOp::Mul,
        TokenKind::SlashEqual => BinaryOp::Div,
        TokenKind::PercentEqual => BinaryOp::Mod,
        TokenKind::AmpEqual => BinaryOp::BitAnd,
        TokenKind::PipeEqual => BinaryOp::BitOr,
        TokenKind::CaretEqual => BinaryOp::BitXor,
        TokenKind::ShiftLeftEqual => BinaryOp::ShiftLeft,
        TokenKind::ShiftRightEqual => BinaryOp::ShiftRight,
        _ => return None,
    })
}

impl Checker<'_> {
    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        let mut left = self.assignment_expression()?;
        while self.eat(TokenKind::Comma) {
            let right = self.assignment_expression()?;
            left = self.sequence(left, right);
        }
        Ok(left)
    }

    /// An expression without a comma outside parentheses.
    pub(super) fn assignment_expression(&mut self) -> Parsed<ExprId> {
        use TokenKind::{Comma, RightParen, Semicolon};
        self.nested(1, |this| {
            let first = this.unary_expression()?;
            match this.token.kind {
                Comma | RightParen | Semicolon => Ok(first),
                _ => this.operators_after(first),
            }
        })
    }

    /// The rest of an assignment expression, of which the first operand has been read.
    #[inline(never)]
    fn operators_after(&mut self, first: ExprId) -> Parsed<ExprId> {
        let left = self.binary_operators(first, 0)?;
        if self.eat(TokenKind::Question) {
            let yes = self.expression()?;
            self.expect(TokenKind::Colon)?;
            let no = self.assignment_expression()?;
            return Ok(self.conditional(left, yes, no));
        }
        let op = compound_operator(self.token.kind);
        if op.is_none() && !self.at(TokenKind::Equal) {
            return Ok(left);
        }
        let operator = self.advance();
        let right = self.assignment_expression()?;
        Ok(self.assignment(op, operator, left, right))
    }

    /// Takes the operators that bind more tightly than `outer`.
    #[inline]
    fn binary_expression(&mut self, outer: u8) -> Parsed<ExprId> {
        let first = self.unary_expression()?;
        self.binary_operators(first, outer)
    }

    /// The same, where the first operand has been read.
    fn binary_operators(&mut self, mut left: ExprId, outer: u8) -> Parsed<ExprId> {
        while let Some((op, binding)) = binary_operator(self.token.kind)
            && binding > outer
        {
            let operator = self.advance();
            let right = self.nested(1, |this| this.binary_expression(binding))?;
            left = self.binary(op, operator, left, right);
        }
        Ok(left)
    }

    fn unary_expression(&mut self) -> Parsed<ExprId> {
        use TokenKind::{
            Bang, Dot, LeftBracket, LeftParen, Minus, MinusMinus, Plus, PlusPlus, Tilde,
        };
        let start = self.token.span;
        let expr = match self.token.kind {
            Plus | Minus | Bang | Tilde | PlusPlus | MinusMinus => return self.prefix_expression(),
            _ => match self.read_local() {
                Some(local) => local,
                None => self.primary_expression()?,
            },
        };
        match self.token.kind {
            Dot | LeftBracket | PlusPlus | MinusMinus | LeftParen => self.postfixes(expr, start),
            _ => Ok(expr),
        }
    }

    #[inline(never)]
    fn prefix_expression(&mut self) -> Parsed<ExprId> {
        let operator = self.advance();
        let operand = self.nested(1, Self::unary_expression)?;
        let span = self.span_from(operator.span);
        Ok(match operator.kind {
            TokenKind::PlusPlus | TokenKind::MinusMinus => {
                self.step(operator, operand, span, false)
            }
            _ => self.unary(operator, operand, span),
        })
    }

    /// Applies to `expr` all the selections, indices, steps and calls that follow it.
    #[inline(never)]
    fn postfixes(&mut self, mut expr: ExprId, start: Span) -> Parsed<ExprId> {
        loop {
            expr = match self.token.kind {
                TokenKind::Dot => self.selection(expr, start)?,
                TokenKind::LeftBracket => {
                    self.advance();
                    let index = self.expression()?;
                    self.expect(TokenKind::RightBracket)?;
                    self.index(expr, index, self.span_from(start))
                }
                TokenKind::PlusPlus | TokenKind::MinusMinus => {
                    let operator = self.advance();
                    self.step(operator, expr, self.span_from(start), true)
                }
                TokenKind::LeftParen if self.subroutine_type(expr).is_some() => {
                    let arguments = self.arguments()?;
                    self.subroutine_call(expr, &arguments, self.span_from(start))
                }
                _ => return Ok(expr),
            };
        }
    }

    /// `(a, b, c)`
    fn arguments(&mut self) -> Parsed<Exprs> {
        self.expect(TokenKind::LeftParen)?;
        let mut arguments = Exprs::new();
        self.eat_void_list();
        if !self.at(TokenKind::RightParen) {
            arguments.push(self.assignment_expression()?);
            while self.eat(TokenKind::Comma) {
                arguments.push(self.assignment_expression()?);
            }
        }
        self.expect(TokenKind::RightParen)?;
        Ok(arguments)
    }

    /// Skips the `void` of `(void)`.
    pub(super) fn eat_void_list(&mut self) {
        if matches!(self.word(), Word::Type(Type::VOID))
            && self.next_kind() == TokenKind::RightParen
        {
            self.advance();
        }
    }

    #[inline]
    pub(super) fn type_of(&self, expr: ExprId) -> Type {
        self.tree[expr].ty
    }

    /// Adds an expression, with the height, cost and traits that follow from its operands.
    #[inline(always)]
    fn operation(&mut self, mut expr: Expr, operands: &[ExprId]) -> ExprId {
        // Lowering walks down a chain of binary operators in a loop.
        let mut is_chained = matches!(expr.kind, ExprKind::Binary(..));
        expr.cost = expr.cost.saturating_add(1);
        for &operand in operands {
            let operand = &self.tree[operand];
            let continues_chain = is_chained && matches!(operand.kind, ExprKind::Binary(..));
            expr.height = expr
                .height
                .max(operand.height + u16::from(!continues_chain));
            expr.cost = expr.cost.saturating_add(operand.cost);
            expr.traits |=
                operand.traits & (Traits::HAS_EFFECTS | Traits::IS_GUARDED | Traits::IS_NONUNIFORM);
            is_chained = false;
        }
        if u32::from(expr.height) > MAX_NESTING {
            self.give_up_on_nesting(expr.span);
            return ExprId::ERROR;
        }
        self.tree.add(expr)
    }

    /// The memory that an expression names a part of, unless that is a function's own.
    fn space_of(&self, expr: ExprId) -> Option<AddressSpace> {
        match self.tree[self.tree.root(expr)].kind {
            ExprKind::Global(global) => Some(self.module.global(global).space),
            ExprKind::Dereference(_) => Some(AddressSpace::Physical),
            _ => None,
        }
    }

    /// The highest precision among these.
    #[inline(always)]
    fn highest_precision(&self, operands: &[ExprId]) -> Precision {
        let precisions = operands
            .iter()
            .map(|&operand| self.tree[operand].operand_precision());
        precisions.max().unwrap_or_default()
    }

    /// From the start of one expression to the end of another.
    fn span_between(&self, first: ExprId, last: ExprId) -> Span {
        self.tree[first].span.to(self.tree[last].span)
    }
}
