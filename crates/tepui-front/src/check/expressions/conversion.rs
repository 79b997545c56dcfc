//! Using an expression as a value, and converting it implicitly.

use std::fmt::Display;

use tepui_ir::{ArrayLength, Precision, Scalar, Type, TypeData};
use tepui_source::{Diagnostic, Span};

use crate::check::Checker;
use crate::language::{Availability, Extension, sized};
use crate::number::{FloatSuffix, Number};
use crate::tree::{Expr, ExprId, ExprKind, Traits};

/// `int` converts to `uint`, and one inexact overload can be better than another.
pub(super) const RANKED_CONVERSIONS: Availability = Availability::desktop(400).or(&[
    Extension::ArbGpuShader5,
    Extension::MesaShaderIntegerFunctions,
    Extension::ExtShaderImplicitConversions,
]);
const CONVERSIONS: Availability =
    Availability::desktop(120).or(&[Extension::ExtShaderImplicitConversions]);

impl Checker<'_> {
    /// Checks that an expression has a value that may be read, and gives its type.
    #[inline(always)]
    pub(in crate::check) fn read(&mut self, id: ExprId) -> Type {
        let expr = &self.tree[id];
        if expr.ty.is_numeric() && !expr.traits.contains(Traits::IS_WRITE_ONLY) {
            return expr.ty;
        }
        self.read_unusual(id)
    }

    #[inline(never)]
    fn read_unusual(&mut self, id: ExprId) -> Type {
        let Expr {
            ty, span, traits, ..
        } = self.tree[id];
        let types = &self.module.types;
        let fault = match types.data(ty) {
            _ if traits.contains(Traits::IS_WRITE_ONLY) => {
                "this is `writeonly`, and cannot be read"
            }
            Some(TypeData::Array(_, ArrayLength::Implicit | ArrayLength::Runtime)) => {
                "this array has no length, and cannot be used as a whole"
            }
            _ if self.is_open_block(ty) => "this block cannot be used as a whole",
            _ => return ty,
        };
        self.error(span, fault);
        Type::ERROR
    }

    /// Whether this is a block with an array whose length is not a literal, or an array of such.
    fn is_open_block(&self, ty: Type) -> bool {
        let types = &self.module.types;
        types.contents(ty).leaves == u32::MAX
            && (types.as_struct(types.innermost(ty))).is_some_and(|definition| definition.is_block)
    }

    pub(super) fn scalar_converts(&self, from: Scalar, to: Scalar) -> bool {
        use Scalar::{F32, F64, I32, I64, U32};
        let is_core = match (from, to) {
            _ if !self.language.allows(&CONVERSIONS) => false,
            (I32 | U32, F32) | (I32 | U32 | F32, F64) => true,
            (I32, U32) => self.language.allows(&RANKED_CONVERSIONS),
            _ => false,
        };
        if is_core || !sized::converts(from, to) {
            return is_core;
        }
        if self.language.allows(sized::EXPLICIT_TYPES) {
            return true;
        }
        let needed = [from, to].map(sized::arithmetic);
        let is_allowed = |needed: &&Availability| self.language.allows(needed);
        // `ARB_gpu_shader_int64` leaves this one out.
        (from, to) != (U32, I64)
            && needed != [None, None]
            && needed.iter().flatten().all(is_allowed)
    }

    /// Reports computing with a type that the shader may only store.
    #[inline]
    pub(in crate::check) fn require_arithmetic(&mut self, ty: Type, span: Span) {
        if let Some(needed) = ty
            .component()
            .filter(|scalar| scalar.bits() < 32)
            .and_then(sized::arithmetic)
            && !self.language.allows(sized::EXPLICIT_TYPES)
        {
            self.require(needed, format!("computing with `{}`", self.spell(ty)), span);
        }
    }

    /// An 8- or 16-bit integer as an `int`. Anything else stays as it is.
    #[inline]
    pub(in crate::check) fn promoted(&mut self, id: ExprId) -> ExprId {
        let ty = self.type_of(id);
        match ty.component() {
            Some(scalar) if ty.is_integer() && scalar.bits() < 32 => self.convert(id, Scalar::I32),
            _ => id,
        }
    }

    /// Whether one type converts implicitly to another, different one.
    pub(super) fn converts(&self, from: Type, to: Type) -> bool {
        match (from.component(), to.component()) {
            (Some(from_scalar), Some(to_scalar)) => {
                from.with_component(to_scalar) == to && self.scalar_converts(from_scalar, to_scalar)
            }
            _ => false,
        }
    }

    /// Converts a numeric value to the same shape of another scalar.
    #[inline]
    pub(in crate::check) fn convert(&mut self, id: ExprId, scalar: Scalar) -> ExprId {
        let from = &self.tree[id];
        let ty = from.ty.with_component(scalar);
        if ty == from.ty {
            return id;
        }
        let expr = Expr::leaf(
            ExprKind::Convert(id),
            ty,
            from.operand_precision(),
            from.span,
        );
        if ty == Type::F64
            && let Some(widened) = self.widened_literal(id)
        {
            return widened;
        }
        self.pure_operation(expr, &[id])
    }

    /// As glslc does, keeps all the digits of a literal without a suffix that becomes a double.
    pub(super) fn widened_literal(&mut self, id: ExprId) -> Option<ExprId> {
        let Expr {
            kind: ExprKind::Const(value, spelling),
            span,
            ..
        } = self.tree[id]
        else {
            return None;
        };
        if !self.language.is_vulkan() {
            return None;
        }
        let parse = || match Number::parse(self.module.names.text(spelling)) {
            Ok(Number::Float(literal)) if literal.suffix == FloatSuffix::None => Some(literal.wide),
            _ => None,
        };
        let digits = (*self.wide_literals.entry(spelling).or_insert_with(parse))?;
        let constants = &mut self.module.constants;
        let wide = constants.splat(Type::F64, digits.copysign(constants.as_splat(value)?));
        Some(self.constant(wide, Precision::None, span))
    }

    /// Reads a value where one of type `to` is needed. `what` starts the message if it does not fit.
    #[inline]
    pub(in crate::check) fn coerce(&mut self, id: ExprId, to: Type, what: impl Display) -> ExprId {
        match (self.read(id), to.component()) {
            (from, _) if from == to => id,
            (from, Some(scalar)) if self.converts(from, to) => self.convert(id, scalar),
            (from, _) => self.mismatch(id, from, to, &what),
        }
    }

    #[cold]
    pub(in crate::check) fn mismatch(
        &mut self,
        id: ExprId,
        from: Type,
        to: Type,
        what: &dyn Display,
    ) -> ExprId {
        if from == Type::ERROR || to == Type::ERROR {
            return ExprId::ERROR;
        }
        let (found, wanted) = (self.spell(from), self.spell(to));
        let message = format!("{what} must be `{wanted}`, but this is `{found}`");
        let mut diagnostic = Diagnostic::error(self.tree[id].span, message);
        if from
            .component()
            .is_some_and(|s| to.is_numeric() && to.with_component(s) == from)
        {
            diagnostic = diagnostic.with_help(format!("convert it with `{wanted}(...)`"));
        } else if found == wanted {
            diagnostic = diagnostic.with_note("each declaration of a struct makes a new type");
        }
        self.report(diagnostic);
        ExprId::ERROR
    }

    /// The scalar type that two numeric operands share after implicit conversion.
    #[inline]
    pub(super) fn common_scalar(&self, left: Type, right: Type) -> Option<Scalar> {
        match (left.component()?, right.component()?) {
            (left, right) if left == right || self.scalar_converts(right, left) => Some(left),
            (left, right) => self.scalar_converts(left, right).then_some(right),
        }
    }

    /// The type that two operands share after implicit conversion.
    pub(in crate::check) fn common_type(&self, left: Type, right: Type) -> Option<Type> {
        if left == right || self.converts(right, left) {
            return Some(left);
        }
        self.converts(left, right).then_some(right)
    }
}
