//! Reporting errors, and guessing what a misspelt name meant.

use std::fmt::Display;

use tepui_ir::Type;
use tepui_source::{Diagnostic, Name, Span, nearest};

use super::scope::Symbol;
use super::{Checker, words};
use crate::builtins::{self, BuiltinName};
use crate::language::Availability;
use crate::token::Token;
use crate::tree::ExprId;

/// What the source uses a name as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Variable,
    Function,
    Type,
}

impl Checker<'_> {
    #[cold]
    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        if !self.has_given_up {
            self.diagnostics.report(diagnostic);
        }
        if self.diagnostics.is_full() {
            self.give_up();
        }
    }

    #[cold]
    pub(super) fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    #[cold]
    pub(super) fn warning(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::warning(span, message));
    }

    /// Reports an error, and gives the expression that stands for it.
    #[cold]
    pub(super) fn invalid(&mut self, span: Span, message: impl Into<String>) -> ExprId {
        self.error(span, message);
        ExprId::ERROR
    }

    /// An error that also points at an earlier declaration.
    #[cold]
    pub(super) fn conflict(&mut self, span: Span, message: impl Into<String>, earlier: Span) {
        self.report(Diagnostic::error(span, message).with_label(earlier, "first declared here"));
    }

    /// What the specification forbids but glslc accepts: a warning under Vulkan, else an error.
    #[cold]
    pub(super) fn error_unless_vulkan(&mut self, span: Span, message: impl Into<String>) {
        match self.language.is_vulkan() {
            true => self.warning(span, message),
            false => self.error(span, message),
        }
    }

    /// Reports a feature that the language lacks. `what` starts the message.
    #[inline]
    pub(super) fn require(
        &mut self,
        feature: &Availability,
        what: impl Display,
        span: Span,
    ) -> bool {
        self.has_given_up || self.language.require(feature, what, span, self.diagnostics)
    }

    pub(super) fn text(&self, name: Name) -> &str {
        self.module.names.text(name)
    }

    /// A type as GLSL spells it.
    pub(super) fn spell(&self, ty: Type) -> String {
        self.module.type_name(ty)
    }

    /// Reports a name that stands for nothing, once for all of its uses.
    #[cold]
    pub(super) fn undeclared(&mut self, token: Token, role: Role) {
        if !self.reported_names.insert(token.name) {
            return;
        }
        let text = self.text(token.name);
        let elsewhere = (builtins::lookup(text)
            .map(|builtin| builtin.availability(&self.language)))
        .or_else(|| Some(words::find(text)?.available))
        .filter(|availability| !self.language.allows(availability));
        let diagnostic = match elsewhere {
            Some(availability) => {
                let reason = availability.why_not(&self.language);
                Diagnostic::error(token.span, format!("`{text}` {reason}"))
            }
            None => {
                let noun = match role {
                    Role::Variable => "variable",
                    Role::Function => "function",
                    Role::Type => "type",
                };
                Diagnostic::error(token.span, format!("there is no {noun} named `{text}`"))
                    .with_suggestion(nearest(text, self.names_for(role)).as_deref())
            }
        };
        self.report(diagnostic);
    }

    /// The names that could stand in a role here.
    fn names_for(&self, role: Role) -> Vec<String> {
        let declared = self
            .scopes
            .bindings()
            .filter(|binding| match binding.symbol {
                Symbol::Type(_) => role != Role::Variable,
                Symbol::Block => false,
                _ => role == Role::Variable,
            });
        let functions = (self.module.functions.iter()).filter(|_| role == Role::Function);
        let own = (declared.map(|binding| binding.name)).chain(functions.map(|f| f.name));
        let builtins = builtins::all().filter(|builtin| {
            let fits = match builtin {
                BuiltinName::Function(_) => Role::Function,
                BuiltinName::Variable(_) | BuiltinName::Constant(_) | BuiltinName::Enumerant(_) => {
                    Role::Variable
                }
                BuiltinName::Struct(_) => Role::Type,
            };
            fits == role && builtin.is_visible(&self.language)
        });
        own.map(|name| self.text(name).to_owned())
            .chain(builtins.map(|builtin| builtin.name().to_owned()))
            .chain(words::type_names().filter(|_| role != Role::Variable))
            .collect()
    }
}
