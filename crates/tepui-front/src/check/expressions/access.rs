//! Members, indices and `length()`.

use tepui_ir::{
    AddressSpace, ArrayLength, Lanes, Opaque, Precision, Qualifier, Scalar, Stage, Type,
};
use tepui_source::{Diagnostic, Span, nearest};

use super::swizzle::parse_swizzle;
use crate::check::cursor::Parsed;
use crate::check::words::GPU_SHADER5;
use crate::check::{ARRAY_VALUES, Checker, PACK_420};
use crate::language::{Availability, Extension};
use crate::token::{Token, TokenKind};
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind, Traits, Usage};

impl Checker<'_> {
    /// `.name` or `.length()`.
    pub(super) fn selection(&mut self, whole: ExprId, start: Span) -> Parsed<ExprId> {
        self.advance();
        if !self.at(TokenKind::Identifier) {
            return Err(self.expected(format_args!("a member or a swizzle")));
        }
        let field = self.advance();
        if self.at(TokenKind::LeftParen) {
            let arguments = self.arguments()?;
            let span = self.span_from(start);
            return Ok(match self.text(field.name) {
                "length" if arguments.is_empty() => self.length(whole, span),
                "length" => self.invalid(span, "the method `length` takes no arguments"),
                name => self.invalid(field.span, format!("there is no method named `{name}`")),
            });
        }
        let whole = self.dereferenced(whole);
        let (ty, span) = (self.type_of(whole), self.span_from(start));
        if !ty.is_scalar_or_vector() {
            return Ok(match self.find_member(ty, field.name) {
                Some(index) => self.member(whole, index, span),
                None => self.no_such_member(ty, field),
            });
        }
        let letters = self.module.names.bytes(field.name);
        Ok(match parse_swizzle(letters, ty.width()) {
            Ok(lanes) => {
                if ty.is_scalar() {
                    self.require(&PACK_420, "a swizzle of a scalar", field.span);
                }
                self.swizzle(whole, lanes, span)
            }
            Err(fault) => {
                let message = format!("`{}` {fault} `{}`", self.text(field.name), self.spell(ty));
                self.invalid(field.span, message)
            }
        })
    }

    #[cold]
    fn no_such_member(&mut self, ty: Type, field: Token) -> ExprId {
        if ty != Type::ERROR {
            let name = self.text(field.name);
            let members = self
                .module
                .types
                .as_struct(ty)
                .into_iter()
                .flat_map(|s| &s.members);
            let suggestion = nearest(name, members.map(|member| self.text(member.name)));
            let message = format!("`{}` has no member named `{name}`", self.spell(ty));
            self.report(Diagnostic::error(field.span, message).with_suggestion(suggestion));
        }
        ExprId::ERROR
    }

    pub(super) fn member(&mut self, whole: ExprId, index: u32, span: Span) -> ExprId {
        let Some(definition) = self.module.types.as_struct(self.type_of(whole)) else {
            return ExprId::ERROR;
        };
        let member = &definition.members[index as usize];
        if member.ty == Type::ERROR {
            return ExprId::ERROR;
        }
        let precision = self.precision_in_use(member.qualifiers.precision);
        let mut expr = Expr::leaf(ExprKind::Part(whole, index), member.ty, precision, span);
        let flags = member.qualifiers.flags;
        expr.traits
            .set(Traits::IS_WRITE_ONLY, flags.contains(Qualifier::WRITEONLY));
        expr.traits
            .set(Traits::IS_GUARDED, flags.contains(Qualifier::VOLATILE));
        expr.traits
            .set(Traits::IS_NONUNIFORM, flags.contains(Qualifier::NONUNIFORM));
        self.part(expr, &[whole])
    }

    /// Adds a part of the first operand.
    #[inline(always)]
    pub(super) fn part(&mut self, mut expr: Expr, operands: &[ExprId]) -> ExprId {
        expr.traits |= self.tree[operands[0]].traits & Traits::IS_WRITE_ONLY;
        self.pure_operation(expr, operands)
    }

    #[inline(never)]
    pub(super) fn index(&mut self, whole: ExprId, index: ExprId, span: Span) -> ExprId {
        if self.is_reference(whole)
            && let Some(moved) = self.reference_arithmetic(BinaryOp::Add, whole, index, span)
        {
            return moved;
        }
        let index = self.resource_index(whole, index);
        let index = self.promoted(index);
        let (ty, index_type) = (self.type_of(whole), self.read(index));
        if !matches!(index_type, Type::I32 | Type::U32) {
            return self.mismatch(index, index_type, Type::I32, &"an index");
        }
        let length = match self.module.types.as_array(ty) {
            Some((_, length)) => length,
            None if ty.is_matrix() => ArrayLength::Literal(ty.columns() as u32),
            None if ty.is_vector() => ArrayLength::Literal(ty.width() as u32),
            None if self.as_cooperative(ty).is_some() => ArrayLength::Runtime,
            None if ty == Type::ERROR => return ExprId::ERROR,
            None => return self.invalid(span, format!("`{}` cannot be indexed", self.spell(ty))),
        };
        let element = self.module.types.part(ty, 0);
        let precision = self.tree[whole].operand_precision();
        let mut expr = Expr::leaf(ExprKind::Index(whole, index), element, precision, span);
        let Some(position) = self.known_integer(index) else {
            self.check_unknown_index(whole, index, length);
            expr.traits |= Traits::IS_GUARDED;
            return self.part(expr, &[whole, index]);
        };
        let end = length.literal().unwrap_or(i32::MAX as u32);
        if !(0..i128::from(end)).contains(&position) {
            let message = format!("the index {position} is outside `{}`", self.spell(ty));
            return self.invalid(self.tree[index].span, message);
        }
        if ty.is_vector() {
            return self.swizzle(whole, Lanes::swizzle([position as usize]), span);
        }
        if length == ArrayLength::Implicit {
            self.grow_implicit_array(whole, position as u32 + 1, self.tree[index].span);
        }
        expr.kind = ExprKind::Part(whole, position as u32);
        expr.traits
            .set(Traits::IS_GUARDED, length.literal().is_none());
        self.part(expr, &[whole])
    }

    fn check_unknown_index(&mut self, whole: ExprId, index: ExprId, length: ArrayLength) {
        let (ty, span) = (self.type_of(whole), self.tree[index].span);
        let root = self.tree[self.tree.root(whole)].kind;
        if let ExprKind::Local(local) = root
            && !ty.is_vector()
        {
            self.tree[local].usage |= Usage::IS_INDEXED;
        }
        let global = match root {
            ExprKind::Global(global) => Some(self.module.global(global)),
            _ => None,
        };
        let space = global.map(|global| global.space);
        let counts_vertices = matches!(self.tree[whole].kind, ExprKind::Global(_))
            && global.is_some_and(|global| self.module.is_per_vertex(global));
        if length == ArrayLength::Implicit
            && !(counts_vertices && matches!(self.language.stage, Stage::TessControl | Stage::Mesh))
            && !self.make_unsized(whole)
        {
            self.error(
                span,
                "this array has no length yet, so its index must be a constant",
            );
        }
        if self.language.has(Extension::ExtNonuniformQualifier) {
            return;
        }
        if !self.is_constant(index)
            && let Some((feature, elements)) = self.indexing_rule(ty, space)
        {
            self.require(
                &feature,
                format_args!("indexing an array of {elements} by a variable"),
                span,
            );
        }
    }

    /// Where an array of this type may have an index that is not a constant, and what it holds.
    fn indexing_rule(
        &self,
        array: Type,
        space: Option<AddressSpace>,
    ) -> Option<(Availability, &'static str)> {
        const DESKTOP: Availability = Availability::desktop(110);
        let types = &self.module.types;
        let element = types.innermost(array);
        let is_block = types
            .as_struct(element)
            .is_some_and(|definition| definition.is_block);
        match (types.as_opaque(element), space) {
            // The oldest versions allow a loop's counter, at least.
            (Some(Opaque::Combined(_)), _) if self.language.at_least(130, 300) => {
                Some((GPU_SHADER5, "samplers"))
            }
            (Some(Opaque::Storage(_)), _) if !self.language.is_vulkan() => {
                Some((DESKTOP, "images"))
            }
            (_, Some(AddressSpace::UniformBlock)) if is_block => {
                Some((GPU_SHADER5, "uniform blocks"))
            }
            (_, Some(AddressSpace::StorageBlock)) if is_block && !self.language.is_vulkan() => {
                Some((DESKTOP, "buffer blocks"))
            }
            _ => None,
        }
    }

    /// Whether `length()` may give the length that an array's indices will settle.
    fn measures_implicit_array(&self, array: ExprId) -> bool {
        const LATE_LENGTHS: Availability =
            Availability::desktop(430).or(&[Extension::ArbShaderStorageBufferObject]);
        let is_variable = match self.tree[array].kind {
            ExprKind::Local(_) => true,
            ExprKind::Global(global) => !self.module.is_per_vertex(self.module.global(global)),
            _ => false,
        };
        is_variable && self.language.allows(&LATE_LENGTHS)
    }

    #[inline(never)]
    fn length(&mut self, whole: ExprId, span: Span) -> ExprId {
        const OF_VECTORS: Availability =
            Availability::since(420, 300).or(&[Extension::ArbShadingLanguage420pack]);
        let ty = self.type_of(whole);
        let length = match (
            self.module.types.as_array(ty),
            self.module.types.part_count(ty),
        ) {
            (Some((_, length)), _) => {
                self.require(&ARRAY_VALUES, "the method `length`", span);
                length
            }
            (None, Some(count)) if ty.is_numeric() => {
                self.require(
                    &OF_VECTORS,
                    "the method `length` of a vector or matrix",
                    span,
                );
                ArrayLength::Literal(count)
            }
            _ if self.as_cooperative(ty).is_some() => return self.matrix_length(ty, span),
            _ if ty == Type::ERROR => return ExprId::ERROR,
            _ => return self.invalid(span, format!("`{}` has no method `length`", self.spell(ty))),
        };
        let value = match length {
            ArrayLength::Literal(length) => self.module.constants.i32(length as i32),
            ArrayLength::Specialised { length, .. } => length,
            ArrayLength::Implicit if !self.measures_implicit_array(whole) => {
                return self.invalid(span, "this array has no length yet");
            }
            ArrayLength::Implicit | ArrayLength::Runtime => {
                let expr = Expr::leaf(
                    ExprKind::ArrayLength(whole),
                    Type::I32,
                    Precision::High,
                    span,
                );
                return self.operation(expr, &[whole]);
            }
        };
        let value = self.constant(value, Precision::None, span);
        let value = self.convert(value, Scalar::I32);
        if !self.tree[whole].traits.contains(Traits::HAS_EFFECTS)
            || self.module.types.contents(ty).has_opaque
        {
            return value;
        }
        let kind = ExprKind::Binary(BinaryOp::Sequence, whole, value);
        self.operation(
            Expr::leaf(kind, Type::I32, Precision::None, span),
            &[whole, value],
        )
    }
}
