//! Constructors, and initialiser lists in braces.

use tepui_ir::{
    ArrayLength, Const, ConstData, Image, Intrinsic, Opaque, Precision, Scalar, Special, Type,
    TypeData,
};
use tepui_source::Span;

use super::Exprs;
use crate::check::cursor::Parsed;
use crate::check::{ARRAY_VALUES, Checker, PACK_420};
use crate::language::{Availability, Extension};
use crate::token::TokenKind;
use crate::tree::{Expr, ExprId, ExprKind, Traits};

impl Checker<'_> {
    /// Parses from the name of the type.
    #[inline(never)]
    pub(super) fn constructor_call(&mut self, element: Type) -> Parsed<ExprId> {
        let start = self.advance_past_type(element).span;
        self.constructor_after(element, start)
    }

    /// Parses from after the name of the type.
    pub(super) fn constructor_after(&mut self, element: Type, start: Span) -> Parsed<ExprId> {
        let ty = self.array_dimensions(element)?;

        let arguments = self.arguments()?;
        let span = self.span_from(start);
        Ok(match self.module.types.data(ty) {
            _ if ty.is_numeric()
                && !arguments
                    .first()
                    .is_some_and(|&first| self.is_reference(first)) =>
            {
                self.numeric_constructor(ty, &arguments, span)
            }
            Some(TypeData::Special(Special::Reference(_))) => {
                self.cast_address(ty, &arguments, span)
            }
            _ if ty.is_numeric() => self.cast_address(ty, &arguments, span),
            Some(&TypeData::Special(Special::Matrix(matrix))) => {
                self.matrix_constructor(ty, matrix, &arguments, span)
            }
            Some(TypeData::Opaque(Opaque::AccelerationStructure)) => {
                self.structure_at(ty, &arguments, span)
            }
            _ if ty == Type::ERROR => ExprId::ERROR,
            Some(&TypeData::Opaque(Opaque::Combined(image))) if self.language.is_vulkan() => {
                self.combined_sampler(ty, image, &arguments, span)
            }
            Some(TypeData::Array(..)) => {
                self.require(&ARRAY_VALUES, "an array constructor", span);
                self.composite(ty, arguments, span)
            }
            _ => self.composite(ty, arguments, span),
        })
    }

    /// What follows the `=` of a declaration: an expression, or a list in braces.
    pub(in crate::check) fn initialiser(&mut self, ty: Type) -> Parsed<ExprId> {
        if !self.at(TokenKind::LeftBrace) {
            return self.assignment_expression();
        }
        let start = self.advance().span;
        if self.eat(TokenKind::RightBrace) {
            return Ok(self.null_initialiser(ty, self.span_from(start)));
        }
        self.require(&PACK_420, "an initialiser list", start);
        let mut parts = Exprs::new();
        let parsed = self.nested(1, |this| {
            loop {
                parts.push(this.initialiser(this.module.types.part(ty, parts.len() as u32))?);
                if !this.eat(TokenKind::Comma) || this.at(TokenKind::RightBrace) {
                    return this.expect(TokenKind::RightBrace);
                }
            }
        });
        if parsed.is_err() {
            self.recover();
            self.expect(TokenKind::RightBrace)?;
            return Ok(ExprId::ERROR);
        }
        let span = self.span_from(start);
        Ok(match ty {
            Type::ERROR => ExprId::ERROR,
            _ if ty.is_scalar() => self.invalid(
                span,
                format!("a list cannot initialise `{}`", self.spell(ty)),
            ),
            _ => self.composite(ty, parts, span),
        })
    }

    /// `{}`
    fn null_initialiser(&mut self, ty: Type, span: Span) -> ExprId {
        const NULLS: Availability = Availability::extension(&[Extension::ExtNullInitializer]);
        /// The most zeros that are worth listing one by one.
        const MAX_LEAVES: u32 = 256;
        let contents = self.module.types.contents(ty);
        if !self.require(&NULLS, "`{}` as an initialiser", span) || ty == Type::ERROR {
            return ExprId::ERROR;
        } else if contents.has_opaque
            || self
                .module
                .types
                .as_array(ty)
                .is_some_and(|array| array.1 == ArrayLength::Implicit)
        {
            return self.invalid(
                span,
                format!("`{{}}` cannot initialise `{}`", self.spell(ty)),
            );
        } else if contents.has_special || contents.leaves > MAX_LEAVES {
            let null = self.intrinsic(Intrinsic::Null, ty, &[], span);
            self.tree[null].traits |= Traits::IS_LATE_CONSTANT;
            return null;
        }
        let zero = self.zero(ty);
        self.constant(zero, Precision::None, span)
    }

    fn zero(&mut self, ty: Type) -> Const {
        let Some(count) = self.module.types.part_count(ty).filter(|_| !ty.is_vector()) else {
            return self.module.constants.splat_bits(ty, 0);
        };
        let parts = (0..count)
            .map(|index| self.zero(self.module.types.part(ty, index)))
            .collect();
        self.module
            .constants
            .intern(ty, ConstData::Composite(parts))
    }

    /// A value from exactly its components, columns, elements or members.
    fn composite(&mut self, mut ty: Type, mut parts: Exprs, span: Span) -> ExprId {
        if let (Some((element, length)), Some(&first)) =
            (self.module.types.as_array(ty), parts.first())
        {
            let element = self.with_lengths_of(element, self.type_of(first));
            let length = match length {
                ArrayLength::Implicit => ArrayLength::Literal(parts.len() as u32),
                written => written,
            };
            ty = self.module.types.array(element, length);
        }
        let types = &self.module.types;
        let count = types
            .part_count(ty)
            .filter(|_| !types.contents(ty).has_opaque);
        let Some(count) = count else {
            return self.invalid(
                span,
                format!("`{}` cannot be constructed like this", self.spell(ty)),
            );
        };
        if count as usize != parts.len() {
            let message = format!(
                "`{}` needs {count} values, but has {}",
                self.spell(ty),
                parts.len()
            );
            return self.invalid(span, message);
        }
        let what = if types.as_struct(ty).is_some() {
            "this member"
        } else {
            "each element"
        };
        for (index, part) in parts.iter_mut().enumerate() {
            *part = self.coerce(*part, self.module.types.part(ty, index as u32), what);
        }
        self.construct(ty, &parts, span)
    }

    fn numeric_constructor(&mut self, ty: Type, arguments: &[ExprId], span: Span) -> ExprId {
        const MATRIX_FROM_MATRIX: Availability = Availability::since(120, 100);
        let needed = ty.columns() * ty.width();
        let (mut given, mut has_matrix) = (0, false);
        for &argument in arguments {
            let (from, span) = (self.read(argument), self.tree[argument].span);
            if from == Type::ERROR {
                return ExprId::ERROR;
            }
            if !from.is_numeric() {
                let message = format!(
                    "`{}` cannot be made from `{}`",
                    self.spell(ty),
                    self.spell(from)
                );
                return self.invalid(span, message);
            }
            if given >= needed {
                let message = format!("`{}` is complete without this argument", self.spell(ty));
                return self.invalid(span, message);
            }
            given += from.columns() * from.width();
            has_matrix |= from.is_matrix();
        }
        if ty.is_matrix() && has_matrix {
            self.require(&MATRIX_FROM_MATRIX, "making a matrix from a matrix", span);
            if arguments.len() > 1 {
                return self.invalid(
                    span,
                    "a matrix made from a matrix can have no other argument",
                );
            }
        } else if given < needed && given != 1 {
            let message = format!(
                "`{}` needs {needed} components, but has {given}",
                self.spell(ty)
            );
            return self.invalid(span, message);
        }
        if ty.component() == Some(Scalar::F64) {
            let widen = |&argument| self.widened_literal(argument).unwrap_or(argument);
            let widened: Exprs = arguments.iter().map(widen).collect();
            return self.construct(ty, &widened, span);
        }
        self.construct(ty, arguments, span)
    }

    /// Adds a constructor whose operands are known to fit.
    pub(super) fn construct(&mut self, ty: Type, operands: &[ExprId], span: Span) -> ExprId {
        if operands
            .iter()
            .any(|&operand| self.type_of(operand) == Type::ERROR)
        {
            return ExprId::ERROR;
        }
        let precision = match self.module.types.contents(ty).has_struct {
            true => Precision::None,
            false => self.highest_precision(operands),
        };
        let kind = ExprKind::Construct(self.tree.add_operands(operands));
        self.pure_operation(Expr::leaf(kind, ty, precision, span), operands)
    }

    fn combined_sampler(
        &mut self,
        ty: Type,
        image: Image,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let &[texture, sampler] = arguments else {
            return self.invalid(
                span,
                format!("`{}` is made from a texture and a sampler", self.spell(ty)),
            );
        };
        let types = &mut self.module.types;
        let texture_type = types.opaque(Opaque::Texture(Image {
            shadow: false,
            ..image
        }));
        let sampler_type = match types.as_opaque(self.tree[sampler].ty) {
            Some(Opaque::Sampler { .. }) => self.tree[sampler].ty,
            _ => types.opaque(Opaque::Sampler {
                shadow: image.shadow,
            }),
        };
        let texture = self.coerce(texture, texture_type, "the first argument");
        let sampler = self.coerce(sampler, sampler_type, "the second argument");
        let kind = ExprKind::Combine(texture, sampler);
        self.operation(
            Expr::leaf(kind, ty, self.tree[texture].precision, span),
            &[texture, sampler],
        )
    }
}
