//! A name that the shader has not declared, which may be a built-in variable or constant.

use smallvec::smallvec;
use tepui_ir::{Precision, Type};
use tepui_source::Span;

use crate::builtins::{BuiltinFunction, BuiltinName, BuiltinVariable};
use crate::check::Checker;
use crate::check::report::Role;
use crate::token::Token;
use crate::tree::ExprId;

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn builtin_name(&mut self, token: Token) -> ExprId {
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
        let variable = BuiltinVariable::from_name(&name)?;
        let transpose = BuiltinFunction::from_name("transpose")?;
        let is_transform =
            name.contains("To") && BuiltinName::Variable(variable).is_visible(&self.language);
        let id = is_transform.then(|| self.builtin_variable(variable, span))??;
        let (matrix, ty) = (self.global(id, span), self.module.global(id).ty);
        let overload = transpose.exact(&self.language, &mut self.module.types, &[ty])?;
        Some(self.builtin_call(transpose, &overload, smallvec![matrix], span))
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
}
