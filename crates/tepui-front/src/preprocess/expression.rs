//! The integer expressions of `#if` and `#line`.

use tepui_ir::Api;

use super::limits::MAX_NESTING;
use super::reader::Preprocessor;
use crate::number::Number;
use crate::token::{Token, TokenKind};

impl Preprocessor<'_> {
    /// Evaluates the expression at the start of `tokens`, and leaves what follows it.
    /// The tokens have been expanded, and finish with an end. `None` after an error.
    pub(super) fn evaluate(&mut self, tokens: &mut &[Token]) -> Option<i64> {
        let mut evaluator = Evaluator {
            reader: self,
            tokens,
            depth: 0,
        };
        let value = evaluator.binary(0, true);
        *tokens = evaluator.tokens;
        value
    }
}

struct Evaluator<'a, 'p, 't> {
    reader: &'a mut Preprocessor<'p>,
    tokens: &'t [Token],
    depth: usize,
}

/// An operand that `&&` or `||` passes over is not `live`, and has no faults but of syntax.
impl Evaluator<'_, '_, '_> {
    /// Takes the next token, unless it is the end.
    fn next(&mut self) -> Token {
        let token = self.tokens[0];
        if self.tokens.len() > 1 {
            self.tokens = &self.tokens[1..];
        }
        token
    }

    /// An expression whose operators bind tighter than `floor`.
    fn binary(&mut self, floor: u8, live: bool) -> Option<i64> {
        let mut left = self.unary(live)?;
        while precedence(self.tokens[0].kind) > floor {
            let operator = self.next();
            let is_decided = match operator.kind {
                TokenKind::AmpAmp => left == 0,
                TokenKind::PipePipe => left != 0,
                _ => false,
            };
            let right = self.binary(precedence(operator.kind), live && !is_decided)?;
            left = match apply(operator.kind, left, right) {
                Some(value) => self.wrap(value),
                None if live => return self.fail(operator, "division by zero".into()),
                None => 0,
            };
        }
        Some(left)
    }

    fn unary(&mut self, live: bool) -> Option<i64> {
        let token = self.next();
        if self.depth >= MAX_NESTING {
            let message = format!("this expression is nested more than {MAX_NESTING} deep");
            return self.fail(token, message);
        }
        self.depth += 1;
        let value = match token.kind {
            TokenKind::Plus => self.unary(live)?,
            TokenKind::Minus => self.unary(live)?.wrapping_neg(),
            TokenKind::Tilde => !self.unary(live)?,
            TokenKind::Bang => i64::from(self.unary(live)? == 0),
            TokenKind::LeftParen => self.parenthesised(live)?,
            TokenKind::Number => self.number(token)?,
            TokenKind::Identifier if live && self.reader.result.version.is_es() => {
                let name = self.reader.describe(token);
                let message = format!("{name} is not a macro, and GLSL ES does not take it for 0");
                return self.fail(token, message);
            }
            TokenKind::Identifier => 0,
            _ => {
                self.reader.report_expected("an expression", token);
                return None;
            }
        };
        self.depth -= 1;
        Some(self.wrap(value))
    }

    fn parenthesised(&mut self, live: bool) -> Option<i64> {
        let value = self.binary(0, live)?;
        let close = self.next();
        if close.kind != TokenKind::RightParen {
            self.reader.report_expected("`)`", close);
            return None;
        }
        Some(value)
    }

    fn number(&mut self, token: Token) -> Option<i64> {
        // A macro can repeat a long number any number of times.
        let work = token.text(self.reader.names).len();
        self.reader.spend(work, token.span).then_some(())?;
        let message = match Number::parse(token.text(self.reader.names)) {
            Ok(Number::Integer(integer)) if !integer.overflows => {
                return Some(integer.value as i64);
            }
            Ok(Number::Integer(_)) => "this integer is too large".into(),
            Ok(Number::Float(_)) => "the preprocessor computes only with integers".into(),
            Err(error) => error.to_string(),
        };
        self.fail(token, message)
    }

    /// For Vulkan, values have 32 bits, as in glslc; for OpenGL 64, as in its drivers.
    fn wrap(&self, value: i64) -> i64 {
        match self.reader.options.api {
            Api::Vulkan => i64::from(value as i32),
            Api::OpenGl => value,
        }
    }

    #[cold]
    fn fail(&mut self, token: Token, message: String) -> Option<i64> {
        self.reader.error(token.span, message);
        None
    }
}

/// How tightly a binary operator binds. 0 for any other token.
fn precedence(kind: TokenKind) -> u8 {
    use TokenKind::*;
    match kind {
        PipePipe => 1,
        AmpAmp => 2,
        Pipe => 3,
        Caret => 4,
        Amp => 5,
        EqualEqual | BangEqual => 6,
        Less | Greater | LessEqual | GreaterEqual => 7,
        ShiftLeft | ShiftRight => 8,
        Plus | Minus => 9,
        Star | Slash | Percent => 10,
        _ => 0,
    }
}

/// `None` for a division by zero.
fn apply(operator: TokenKind, left: i64, right: i64) -> Option<i64> {
    use TokenKind::*;
    Some(match operator {
        PipePipe => i64::from(left != 0 || right != 0),
        AmpAmp => i64::from(left != 0 && right != 0),
        Pipe => left | right,
        Caret => left ^ right,
        Amp => left & right,
        EqualEqual => i64::from(left == right),
        BangEqual => i64::from(left != right),
        Less => i64::from(left < right),
        Greater => i64::from(left > right),
        LessEqual => i64::from(left <= right),
        GreaterEqual => i64::from(left >= right),
        ShiftLeft => left.wrapping_shl(right as u32),
        ShiftRight => left.wrapping_shr(right as u32),
        Plus => left.wrapping_add(right),
        Minus => left.wrapping_sub(right),
        Star => left.wrapping_mul(right),
        Slash if right != 0 => left.wrapping_div(right),
        Percent if right != 0 => left.wrapping_rem(right),
        _ => return None,
    })
}
