//! Calls of intrinsics whose types follow rules, not a list of overloads, and what some built-in
//! functions mean for the whole shader.

use tepui_ir::{ArrayLength, AtomicOp, Effects, Intrinsic, ModeFlags, Precision, Scalar, Type};
use tepui_source::Span;

use super::Exprs;
use crate::builtins::Call;
use crate::check::Checker;
use crate::check::cursor::Parsed;
use crate::language::Extension;
use crate::token::{Token, TokenKind};
use crate::tree::{Callee, Expr, ExprId, Passing, Traits};

const QUEUE_FAMILY_SCOPE: i128 = 5;
const ACQUIRE: i128 = 0x2;
const RELEASE: i128 = 0x4;
const ACQUIRE_RELEASE: i128 = 0x8;
/// Output memory, making available, making visible, and volatile.
const OF_MEMORY_MODEL: i128 = 0xF000;
const STORAGE_CLASSES: i128 = 0x1940;
const SEMANTICS: i128 = 0xE00E;

impl Checker<'_> {
    /// An intrinsic of values whose types are known to fit.
    pub(in crate::check) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        ty: Type,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let passed: Vec<_> = arguments
            .iter()
            .map(|&argument| (argument, Passing::Value))
            .collect();
        self.intrinsic_passing(intrinsic, ty, &passed, span)
    }

    pub(super) fn intrinsic_passing(
        &mut self,
        intrinsic: Intrinsic,
        ty: Type,
        arguments: &[(ExprId, Passing)],
        span: Span,
    ) -> ExprId {
        let start = self.tree.arguments.len();
        let pass = |&(argument, passing)| {
            self.pass(argument, passing, self.type_of(argument), Precision::None)
        };
        let operands: Exprs = arguments.iter().map(pass).collect();
        if operands.contains(&ExprId::ERROR) {
            return ExprId::ERROR;
        }
        let kind = self.add_call(Callee::Builtin(Call::of_intrinsic(intrinsic, ty)), start);
        let mut expr = Expr::leaf(kind, ty, Precision::None, span);
        if !intrinsic.effects().is_empty() {
            (expr.traits, expr.cost) = (Traits::HAS_EFFECTS, u8::MAX);
        }
        let converts = matches!(intrinsic, Intrinsic::MatrixConvert | Intrinsic::CastAddress);
        if converts && self.is_constant(operands[0]) {
            expr.traits |= Traits::IS_LATE_CONSTANT;
        }
        self.operation(expr, &operands)
    }

    /// Parses the call, from its `(`, if the function is one whose types follow rules.
    #[inline(never)]
    pub(super) fn ruled_call(&mut self, name: Token) -> Option<Parsed<ExprId>> {
        type Rule<'a> = fn(&mut Checker<'a>, &[ExprId], Span) -> ExprId;
        let has =
            |extension| self.language.has(extension) && self.scopes.function(name.name).is_none();
        let rule: Rule = match self.text(name.name) {
            "debugPrintfEXT" if has(Extension::ExtDebugPrintf) => {
                return Some(self.debug_printf(name.span));
            }
            _ if !has(Extension::KhrCooperativeMatrix) => return None,
            "coopMatLoad" => Self::matrix_load,
            "coopMatStore" => Self::matrix_store,
            "coopMatMulAdd" => Self::matrix_mul_add,
            _ => return None,
        };
        Some(self.arguments().map(|arguments| {
            match arguments
                .iter()
                .any(|&argument| self.type_of(argument) == Type::ERROR)
            {
                true => ExprId::ERROR,
                false => rule(self, &arguments, self.span_from(name.span)),
            }
        }))
    }

    fn debug_printf(&mut self, start: Span) -> Parsed<ExprId> {
        self.expect(TokenKind::LeftParen)?;
        let (format, types) = (self.string()?, &mut self.module.types);
        let format = self.module.constants.text(&format, |length| {
            types.array(Type::U32, ArrayLength::Literal(length))
        });
        let mut arguments = vec![self.constant(format, Precision::None, start)];
        while self.eat(TokenKind::Comma) {
            let argument = self.assignment_expression()?;
            arguments.push(match self.read(argument) {
                Type::ERROR => ExprId::ERROR,
                ty if ty.component() == Some(Scalar::F16) => self.convert(argument, Scalar::F32),
                ty if ty.is_scalar_or_vector() || self.module.types.as_reference(ty).is_some() => {
                    argument
                }
                ty => self.invalid(
                    self.tree[argument].span,
                    format!("`{}` cannot be printed", self.spell(ty)),
                ),
            });
        }
        self.expect(TokenKind::RightParen)?;
        Ok(self.intrinsic(
            Intrinsic::DebugPrintf,
            Type::VOID,
            &arguments,
            self.span_from(start),
        ))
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

    /// Whether all lanes that make a call must make it together, so that it may not be duplicated.
    pub(super) fn is_collective(call: Call) -> bool {
        call.intrinsic().is_some_and(|one| {
            one.is_extended()
                && one
                    .effects()
                    .intersects(Effects::SUBGROUP | Effects::SYNCHRONISES)
        })
    }

    /// Notes what a call of a built-in function asks of the whole shader.
    pub(super) fn note_builtin_call(&mut self, call: Call, arguments: &[ExprId], span: Span) {
        let flags = &mut self.module.modes.flags;
        let count = match (call.intrinsic(), call.atomic()) {
            (Some(Intrinsic::BeginInterlock), _) if !flags.intersects(ModeFlags::INTERLOCKS) => {
                return *flags |= ModeFlags::PIXEL_INTERLOCK_ORDERED;
            }
            (Some(Intrinsic::ControlBarrier | Intrinsic::ScopedMemoryBarrier), _) => 3,
            // No atomic without a scope has this many, not even with a coordinate and a sample.
            (_, Some(op)) if arguments.len() > op.data_count() + 3 => op.scope_count(),
            _ => return,
        };
        let numbers = arguments[arguments.len() - count..]
            .iter()
            .map(|&one| self.known_integer(one));
        let numbers: Vec<i128> = numbers.collect::<Option<_>>().unwrap_or_default();
        let [scope, storage, semantics, ref others @ ..] = numbers[..] else {
            return;
        };
        let bits = others
            .iter()
            .fold(storage | semantics, |all, bits| all | bits);
        if scope == QUEUE_FAMILY_SCOPE || bits & OF_MEMORY_MODEL != 0 {
            self.module.modes.flags |= ModeFlags::VULKAN_MEMORY_MODEL;
        }
        if let Some(fault) = semantics_fault(call.atomic(), scope, storage, semantics) {
            self.error(span, fault);
        }
    }
}

fn semantics_fault(
    atomic: Option<AtomicOp>,
    scope: i128,
    storage: i128,
    semantics: i128,
) -> Option<&'static str> {
    let order = semantics & (ACQUIRE | RELEASE | ACQUIRE_RELEASE);
    Some(match atomic {
        _ if !(1..=6).contains(&scope) => "the scope must be one of the `gl_Scope` constants",
        _ if storage & !STORAGE_CLASSES != 0 => {
            "the storage must be made of `gl_StorageSemantics` constants"
        }
        _ if semantics & !SEMANTICS != 0 => {
            "the semantics must be made of `gl_Semantics` constants"
        }
        _ if order.count_ones() > 1 => {
            "only one of acquire, release and acquire-release can be given"
        }
        Some(AtomicOp::Load) if order & !ACQUIRE != 0 => "a load cannot release",
        Some(AtomicOp::Store) if order & !RELEASE != 0 => "a store cannot acquire",
        _ => return None,
    })
}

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
