//! Members, swizzles, indices and `length()`.

use tepui_ir::{
    AddressSpace, ArrayLength, ComponentMask, Lane, Lanes, Opaque, Precision, Qualifier, Scalar,
    Stage, Type,
};
use tepui_source::{Diagnostic, Span, nearest};

use crate::check::cursor::Parsed;
use crate::check::words::GPU_SHADER5;
use crate::check::{ARRAY_VALUES, Checker, PACK_420};
use crate::language::{Availability, Extension};
use crate::token::{Token, TokenKind};
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind, Traits, Usage};

/// The set that a swizzle's letter belongs to, and its component.
const fn swizzle_letter(letter: u8) -> Option<(u8, usize)> {
    Some(match letter {
        b'x' => (0, 0),
        b'y' => (0, 1),
        b'z' => (0, 2),
        b'w' => (0, 3),
        b'r' => (1, 0),
        b'g' => (1, 1),
        b'b' => (1, 2),
        b'a' => (1, 3),
        b's' => (2, 0),
        b't' => (2, 1),
        b'p' => (2, 2),
        b'q' => (2, 3),
        _ => return None,
    })
}

/// An error is the rest of a sentence that starts with the swizzle.
fn parse_swizzle(letters: &[u8], width: usize) -> Result<Lanes, &'static str> {
    let mut lanes = Lanes::default();
    let mut first_set = None;
    for &letter in letters {
        let (set, component) = swizzle_letter(letter).ok_or("is not a swizzle of")?;
        if *first_set.get_or_insert(set) != set {
            return Err("mixes the letters of `xyzw`, `rgba` and `stpq`, in a swizzle of");
        }
        if component >= width {
            return Err("reaches past the end of");
        }
        if lanes.count() == 4 {
            return Err("picks more than four components of");
        }
        lanes.push(Lane {
            source: 0,
            component,
        });
    }
    Ok(lanes)
}

pub(super) fn repeats_component(lanes: Lanes) -> bool {
    let mask: ComponentMask = lanes.iter().map(|lane| lane.component).collect();
    mask.count() != lanes.count()
}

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
        Ok(
            match parse_swizzle(self.module.names.bytes(field.name), ty.width()) {
                Ok(lanes) => {
                    if ty.is_scalar() {
                        self.require(&PACK_420, "a swizzle of a scalar", field.span);
                    }
                    self.swizzle(whole, lanes, span)
                }
                Err(fault) => {
                    let message =
                        format!("`{}` {fault} `{}`", self.text(field.name), self.spell(ty));
                    self.invalid(field.span, message)
                }
            },
        )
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
    fn part(&mut self, mut expr: Expr, operands: &[ExprId]) -> ExprId {
        expr.traits |= self.tree[operands[0]].traits & Traits::IS_WRITE_ONLY;
        self.pure_operation(expr, operands)
    }

    pub(super) fn swizzle(&mut self, mut whole: ExprId, mut lanes: Lanes, span: Span) -> ExprId {
        // One that repeats a component stays apart, so that the result cannot be written.
        if let ExprKind::Swizzle(inner, inner_lanes) = self.tree[whole].kind {
            if repeats_component(inner_lanes) {
                let Expr { ty, precision, .. } = self.tree[whole];
                self.read(whole);
                whole = self.operation(
                    Expr::leaf(ExprKind::Convert(whole), ty, precision, span),
                    &[whole],
                );
            } else {
                lanes = lanes
                    .iter()
                    .map(|lane| inner_lanes.get(lane.component))
                    .collect();
                whole = inner;
            }
        }
        let ty = self.type_of(whole);
        if ty.is_scalar() && lanes.count() == 1 {
            return whole;
        }
        let (kind, precision) = (
            ExprKind::Swizzle(whole, lanes),
            self.tree[whole].operand_precision(),
        );
        self.part(
            Expr::leaf(kind, ty.with_width(lanes.count()), precision, span),
            &[whole],
        )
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
