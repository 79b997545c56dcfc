//! Numbers and strings.

use tepui_ir::{Const, Precision, Scalar, Type};
use tepui_source::Span;

use crate::check::Checker;
use crate::check::classify::Word;
use crate::check::cursor::Parsed;
use crate::check::words::SHADER4;
use crate::language::{Availability, Extension, sized};
use crate::number::{Float, FloatSuffix, Integer, Number};
use crate::token::{Token, TokenKind};
use crate::tree::{Expr, ExprId, ExprKind};

fn unescape(mut rest: &str) -> Option<String> {
    let mut text = String::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        let (digits, radix, most) = match escape.strip_prefix('x') {
            Some(digits) => (digits, 16, usize::MAX),
            None => (escape, 8, 3),
        };
        let count = digits
            .chars()
            .take(most)
            .take_while(|one| one.is_digit(radix))
            .count();
        let character;
        (character, rest) = match (count, escape.chars().next()?) {
            (1.., _) => {
                let code = u32::from_str_radix(&digits[..count], radix)
                    .ok()
                    .filter(|&code| code != 0)?;
                (char::from_u32(code)?, &digits[count..])
            }
            (_, letter) => {
                let position = "abfnrtv'\"?\\".find(letter)?;
                (
                    "\x07\x08\x0C\n\r\t\x0B'\"?\\".chars().nth(position)?,
                    &escape[1..],
                )
            }
        };
        text.push_str(plain);
        text.push(character);
    }
    Some(text + rest)
}

impl Checker<'_> {
    pub(super) fn number(&mut self) -> ExprId {
        let Token { name, span, .. } = self.advance();
        let value = match self.words[name.index()] {
            Word::Literal(value) => value,
            _ => match Number::parse(self.text(name)) {
                Ok(Number::Integer(integer)) => self.integer_literal(integer, span),
                Ok(Number::Float(float)) => self.float_literal(float, span),
                Err(fault) => return self.invalid(span, fault.to_string()),
            },
        };
        self.words[name.index()] = Word::Literal(value);
        let ty = self.module.constants.ty(value);
        self.tree.add(Expr::leaf(
            ExprKind::Const(value, name),
            ty,
            Precision::None,
            span,
        ))
    }

    #[inline(never)]
    fn integer_literal(&mut self, integer: Integer, span: Span) -> Const {
        let scalar = match (integer.bits, integer.unsigned) {
            (16, false) => Scalar::I16,
            (16, true) => Scalar::U16,
            (64, false) => Scalar::I64,
            (64, true) => Scalar::U64,
            (_, false) => Scalar::I32,
            (_, true) => Scalar::U32,
        };
        if let Some(needed) = sized::arithmetic(scalar) {
            self.require(needed, format_args!("a {}-bit literal", integer.bits), span);
        }
        if integer.overflows {
            let message = format!("this number does not fit in {} bits", integer.bits);
            match self.language.at_least(130, 300) {
                true => self.error(span, message),
                false => self.warning(span, message),
            }
        }
        if integer.unsigned {
            self.require(&SHADER4, "the suffix `u`", span);
        }
        self.module
            .constants
            .splat_bits(Type::scalar(scalar), integer.value)
    }

    #[inline(never)]
    fn float_literal(&mut self, float: Float, span: Span) -> Const {
        const SINGLE: Availability = Availability::since(120, 300);
        const DOUBLE: Availability = Availability::desktop(400).or(&[
            Extension::ArbGpuShaderFp64,
            Extension::ExtShaderExplicitArithmeticTypesFloat64,
        ]);
        match float.suffix {
            FloatSuffix::None => {}
            // Mesa accepts it in GLSL 1.10, and shaders rely on that.
            FloatSuffix::Single if self.language.version.number == 110 => {
                self.warning(span, "the suffix `f` needs GLSL 1.20");
            }
            FloatSuffix::Single => {
                self.require(&SINGLE, "the suffix `f`", span);
            }
            FloatSuffix::Double => {
                self.require(&DOUBLE, "the suffix `lf`", span);
                return self.module.constants.splat(Type::F64, float.value);
            }
            FloatSuffix::Half => {
                self.require(sized::FLOAT16, "the suffix `hf`", span);
                return self
                    .module
                    .constants
                    .splat(Type::scalar(Scalar::F16), float.value);
            }
        }
        self.module.constants.f32(float.value as f32)
    }

    /// Parses a string literal, and gives its text with the escapes undone.
    pub(in crate::check) fn string(&mut self) -> Parsed<String> {
        if !self.at(TokenKind::String) {
            return Err(self.expected(format_args!("a string")));
        }
        let token = self.advance();
        let text = unescape(token.text(&self.module.names));
        Ok(text.unwrap_or_else(|| {
            self.error(
                token.span,
                "this string has an escape that stands for no character",
            );
            String::new()
        }))
    }
}
