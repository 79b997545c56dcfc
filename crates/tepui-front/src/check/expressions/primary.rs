//! Literals, names and parentheses.

use tepui_ir::{Const, GlobalId, Precision, Qualifier, Scalar, Type};
use tepui_source::{Diagnostic, Name, Span};

use crate::builtins::BuiltinName;
use crate::check::Checker;
use crate::check::cursor::{Parsed, Word};
use crate::check::report::Role;
use crate::check::scope::Symbol;
use crate::check::words::SHADER4;
use crate::check::words::{Keyword, QualifierWord};
use crate::language::{Availability, Extension, sized};
use crate::number::{Float, FloatSuffix, Integer, Number};
use crate::token::{Token, TokenKind};
use crate::tree::{Expr, ExprId, ExprKind, LocalId, Traits, Usage};

impl Checker<'_> {
    /// Reads the commonest primary expression, if that comes next.
    #[inline(always)]
    pub(super) fn read_local(&mut self) -> Option<ExprId> {
        if !self.word().is_name() || self.next_kind() == TokenKind::LeftParen {
            return None;
        }
        let Symbol::Local(id) = self.scopes.find(self.token.name)?.symbol else {
            return None;
        };
        let span = self.advance().span;
        Some(self.local(id, span))
    }

    #[inline(never)]
    pub(super) fn primary_expression(&mut self) -> Parsed<ExprId> {
        let start = self.token.span;
        match (self.token.kind, self.word()) {
            (_, Word::Name | Word::ReservedName | Word::Builtin(_)) => self.name_or_call(),
            (_, Word::Type(ty)) => self.constructor_call(ty),
            (TokenKind::Number, _) => Ok(self.number()),
            // Only `debugPrintfEXT` has a use for one.
            (TokenKind::String, _) if self.language.has(Extension::ExtDebugPrintf) => {
                self.string()?;
                let nothing = self.module.constants.i32(0);
                let nothing = self.constant(nothing, Precision::None, start);
                Ok(self.operation(
                    Expr::leaf(
                        ExprKind::Convert(nothing),
                        Type::VOID,
                        Precision::None,
                        start,
                    ),
                    &[],
                ))
            }
            (TokenKind::LeftParen, _) => {
                self.advance();
                let inner = self.expression()?;
                self.expect(TokenKind::RightParen)?;
                self.tree[inner].span = self.span_from(start);
                Ok(inner)
            }
            (_, Word::Keyword(keyword @ (Keyword::True | Keyword::False))) => {
                self.advance();
                let value = self.module.constants.bool(keyword == Keyword::True);
                Ok(self.constant(value, Precision::None, start))
            }
            (_, Word::Qualifier(QualifierWord::Flag(Qualifier::NONUNIFORM))) => {
                self.nonuniform_constructor()
            }
            (_, Word::Keyword(Keyword::CooperativeMatrix)) => {
                let ty = self.cooperative_type()?;
                self.constructor_after(ty, start)
            }
            _ => Err(self.expected(format_args!("an expression"))),
        }
    }

    fn name_or_call(&mut self) -> Parsed<ExprId> {
        let symbol = self
            .scopes
            .find(self.token.name)
            .map(|binding| binding.symbol);
        if let Some(Symbol::Type(ty)) = symbol {
            return self.constructor_call(ty);
        }
        let token = self.advance();
        let is_called = self.at(TokenKind::LeftParen);
        let variable = match symbol {
            None | Some(Symbol::Block) if is_called => return self.call(token),
            None | Some(Symbol::Block) => return Ok(self.builtin_name(token)),
            Some(symbol) if is_called && !self.shares_names_with_functions(symbol) => {
                return self.call(token);
            }
            Some(symbol) => self.variable(symbol, token.span),
        };
        if is_called && self.subroutine_type(variable).is_none() {
            self.arguments()?;
            if self.type_of(variable) != Type::ERROR {
                let message = format!("`{}` is a variable, not a function", self.text(token.name));
                let declared = self.scopes.find(token.name).map_or(Span::NONE, |b| b.span);
                self.report(
                    Diagnostic::error(token.span, message).with_label(declared, "declared here"),
                );
            }
            return Ok(ExprId::ERROR);
        }
        Ok(variable)
    }

    pub(in crate::check) fn variable(&mut self, symbol: Symbol, span: Span) -> ExprId {
        match symbol {
            Symbol::Local(id) => self.local(id, span),
            Symbol::Global(id) => self.global(id, span),
            Symbol::Member(block, index) => {
                let block = self.global(block, span);
                self.member(block, index, span)
            }
            Symbol::Constant(value, precision) => {
                self.constant(value, self.precision_in_use(precision), span)
            }
            Symbol::Type(_) | Symbol::Block | Symbol::Error => ExprId::ERROR,
        }
    }

    #[inline(always)]
    fn local(&mut self, id: LocalId, span: Span) -> ExprId {
        let local = &self.tree[id];
        let precision = self.precision_in_use(local.precision);
        let mut expr = Expr::leaf(ExprKind::Local(id), local.ty, precision, span);
        let is_nonuniform = local.flags.contains(Qualifier::NONUNIFORM);
        expr.traits.set(Traits::IS_NONUNIFORM, is_nonuniform);
        self.add_variable(expr, local.usage)
    }

    pub(super) fn global(&mut self, id: GlobalId, span: Span) -> ExprId {
        self.module.global_mut(id).is_mentioned = true;
        let global = self.module.global(id);
        let precision = self.precision_in_use(global.qualifiers.precision);
        let mut expr = Expr::leaf(ExprKind::Global(id), global.ty, precision, span);
        if global.qualifiers.flags.contains(Qualifier::VOLATILE) {
            expr.traits |= Traits::IS_GUARDED;
        }
        expr.traits.set(
            Traits::IS_NONUNIFORM,
            global.qualifiers.flags.contains(Qualifier::NONUNIFORM),
        );
        self.add_variable(expr, self.global_usage[id.index()])
    }

    #[inline]
    fn add_variable(&mut self, mut expr: Expr, usage: Usage) -> ExprId {
        if usage.contains(Usage::IS_LATE_CONSTANT) {
            expr.traits |= Traits::IS_LATE_CONSTANT;
        }
        self.tree.add(expr)
    }

    /// How a declared precision counts in an operation.
    #[inline]
    pub(super) fn precision_in_use(&self, declared: Precision) -> Precision {
        match declared {
            Precision::None => self.unqualified_precision,
            declared => declared,
        }
    }

    #[inline(never)]
    fn builtin_name(&mut self, token: Token) -> ExprId {
        let builtin = self.builtin(token.name);
        if let Some(builtin) = builtin.filter(|builtin| builtin.is_visible(&self.language)) {
            let what = format_args!("`{}`", builtin.name());
            (self.language).require(
                &builtin.availability(&self.language),
                what,
                token.span,
                self.diagnostics,
            );
            match builtin {
                BuiltinName::Variable(variable) => {
                    let global = self.builtin_variable(variable, token.span);
                    return global.map_or(ExprId::ERROR, |id| self.global(id, token.span));
                }
                BuiltinName::Constant(constant) => {
                    let value = constant.value(&self.options.limits, &mut self.module.constants);
                    return self.constant(value, constant.precision(&self.language), token.span);
                }
                BuiltinName::Enumerant(enumerant) => {
                    let value = enumerant.value(&mut self.module.constants);
                    return self.constant(value, Precision::None, token.span);
                }
                BuiltinName::Function(_) | BuiltinName::Struct(_) => {}
            }
        }
        if let Some(transform) = self.transposed_transform(token) {
            return transform;
        }
        if self.language.stage.has_workgroups() && self.text(token.name) == "gl_WorkGroupSize" {
            return self.workgroup_size(token.span);
        }
        if self.scopes.function(token.name).is_some() {
            let message = format!("`{}` is a function, not a variable", self.text(token.name));
            return self.invalid(token.span, message);
        }
        self.undeclared(token, Role::Variable);
        ExprId::ERROR
    }

    /// `gl_ObjectToWorld3x4EXT` and its inverse are no variables of their own.
    fn transposed_transform(&mut self, Token { name, span, .. }: Token) -> Option<ExprId> {
        let name = format!("{}EXT", self.text(name).strip_suffix("3x4EXT")?);
        let variable = crate::builtins::BuiltinVariable::from_name(&name)?;
        let transpose = crate::builtins::BuiltinFunction::from_name("transpose")?;
        let is_transform =
            name.contains("To") && BuiltinName::Variable(variable).is_visible(&self.language);
        let id = is_transform.then(|| self.builtin_variable(variable, span))??;
        let (matrix, ty) = (self.global(id, span), self.module.global(id).ty);
        let overload = transpose.exact(&self.language, &mut self.module.types, &[ty])?;
        Some(self.builtin_call(transpose, &overload, smallvec::smallvec![matrix], span))
    }

    fn workgroup_size(&mut self, span: Span) -> ExprId {
        let Some(sizes) = self.module.modes.workgroup_size else {
            return self.invalid(
                span,
                "`gl_WorkGroupSize` is used before `local_size_x` is declared",
            );
        };
        let precision = if self.language.is_es() {
            Precision::High
        } else {
            Precision::None
        };
        let parts = sizes.map(|size| self.constant(size, precision, span));
        self.construct(Type::U32.with_width(3), &parts, span)
    }

    #[inline]
    pub(super) fn constant(&mut self, value: Const, precision: Precision, span: Span) -> ExprId {
        let ty = self.module.constants.ty(value);
        (self.tree).add(Expr::leaf(
            ExprKind::Const(value, Name::NONE),
            ty,
            precision,
            span,
        ))
    }

    fn number(&mut self) -> ExprId {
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
}
