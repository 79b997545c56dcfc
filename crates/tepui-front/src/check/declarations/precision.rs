//! Precision qualifiers and their defaults.

use tepui_ir::{Dimension, Image, Opaque, Precision, Scalar, Stage, Type};
use tepui_source::{Diagnostic, Span};

use crate::check::cursor::Parsed;
use crate::check::qualifiers::Qualification;
use crate::check::words::QualifierWord;
use crate::check::{Checker, Word};

impl Checker<'_> {
    pub(in crate::check) fn predeclare_precisions(&mut self) {
        if !self.language.is_es() {
            return;
        }
        if self.language.stage == Stage::Fragment {
            self.scopes
                .set_default_precision(Type::I32, Precision::Medium);
        } else {
            self.scopes
                .set_default_precision(Type::I32, Precision::High);
            self.scopes
                .set_default_precision(Type::F32, Precision::High);
        }
    }

    /// Parses from after the keyword `precision`.
    pub(super) fn default_precision(&mut self) -> Parsed<()> {
        let Word::Qualifier(QualifierWord::Precision(precision)) = self.word() else {
            return Err(self.expected(format_args!("`lowp`, `mediump` or `highp`")));
        };
        self.advance();
        let start = self.token.span;
        let ty = self.type_specifier()?;
        let span = self.span_from(start);
        if self.precision_key(ty) == Some(ty) {
            self.check_counter_precision(ty, precision, span);
            self.scopes.set_default_precision(ty, precision);
        } else if ty != Type::ERROR {
            self.error(
                span,
                "only `float`, `int` and opaque types have a default precision",
            );
        }
        self.expect_semicolon()
    }

    /// The type whose default precision a type has, if it can have a precision.
    fn precision_key(&self, ty: Type) -> Option<Type> {
        let innermost = self.module.types.innermost(ty);
        match innermost.component() {
            Some(Scalar::F32) => Some(Type::F32),
            Some(Scalar::I32 | Scalar::U32) => Some(Type::I32),
            _ => match self.module.types.as_opaque(innermost)? {
                Opaque::Subroutine(_) | Opaque::AccelerationStructure | Opaque::RayQuery => None,
                _ => Some(innermost),
            },
        }
    }

    /// The precision of a declaration, as the IR records it.
    #[inline]
    pub(super) fn declared_precision(
        &mut self,
        qualification: &Qualification,
        ty: Type,
        span: Span,
    ) -> Precision {
        let written = qualification.precision;
        let Some(key) = self.precision_key(ty) else {
            let is_double = self.module.types.innermost(ty).is_float();
            if written != Precision::None && ty != Type::ERROR && !is_double {
                self.error(
                    qualification.span,
                    format!("`{}` cannot have a precision", self.spell(ty)),
                );
            }
            return Precision::None;
        };
        let precision = match written {
            Precision::None => self.scopes.default_precision(key),
            written => written,
        };
        if !self.language.is_es() {
            let matters = self.language.is_vulkan() && precision.is_relaxed();
            return if matters { precision } else { Precision::None };
        }
        self.check_counter_precision(key, written, span);
        match precision {
            Precision::None => self.unstated_precision(key, span),
            stated => stated,
        }
    }

    fn check_counter_precision(&mut self, ty: Type, precision: Precision, span: Span) {
        if precision.is_relaxed() && self.module.types.as_opaque(ty) == Some(Opaque::AtomicCounter)
        {
            self.error(span, "`atomic_uint` can only be `highp`");
        }
    }

    /// The precision in GLSL ES of a type for which the shader has stated none.
    fn unstated_precision(&mut self, key: Type, span: Span) -> Precision {
        let opaque = self.module.types.as_opaque(key);
        match opaque {
            Some(Opaque::AtomicCounter) => return Precision::High,
            Some(Opaque::Combined(image) | Opaque::Texture(image)) if is_lowp_by_default(image) => {
                return Precision::Low;
            }
            Some(Opaque::Sampler { .. }) => return Precision::Low,
            _ => {}
        }
        let name = self.spell(key);
        let diagnostic = Diagnostic::error(span, format!("`{name}` has no default precision here"));
        self.report(diagnostic.with_help(format!("state one first: `precision mediump {name};`")));
        self.scopes.set_default_precision(key, Precision::Medium);
        Precision::Medium
    }
}

fn is_lowp_by_default(image: Image) -> bool {
    matches!(
        image.dimension,
        Dimension::D2 | Dimension::Cube | Dimension::External
    ) && image.texel == Scalar::F32
        && !(image.arrayed || image.multisampled || image.shadow)
}
