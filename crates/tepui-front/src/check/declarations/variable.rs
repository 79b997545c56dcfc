//! What local and global variables share: the declarator, the initialiser, and `const`.

use tepui_ir::{Opaque, Precision, Qualifier, Type};

use super::Declarator;
use crate::check::cursor::Parsed;
use crate::check::qualifiers::Qualification;
use crate::check::scope::Symbol;
use crate::check::words::Storage;
use crate::check::{ARRAY_VALUES, Checker};
use crate::language::Extension;
use crate::token::{Token, TokenKind};
use crate::tree::{ExprId, Usage};

impl Checker<'_> {
    /// Parses from after the name of a variable.
    pub(super) fn variable_declarator(
        &mut self,
        qualification: &Qualification,
        ty: Type,
        name: Token,
    ) -> Parsed<()> {
        let mut declarator = self.declarator(name, ty)?;
        if qualification.storage == Some(Storage::Shared)
            && self.language.has(Extension::ExtNullInitializer)
            && self.eat(TokenKind::Equal)
        {
            self.expect(TokenKind::LeftBrace)?;
            self.expect(TokenKind::RightBrace)?;
            self.require_lengths(declarator.ty, declarator.span);
            if self.require_global_scope("a `shared` variable", declarator.span) {
                let flags = qualification.flags | Qualifier::ZEROED;
                self.global_variable(
                    &Qualification {
                        flags,
                        ..qualification.clone()
                    },
                    declarator,
                    None,
                );
            }
            return Ok(());
        }
        // After a syntax error the variable still exists, so that its uses are not reported.
        let parsed = self
            .eat(TokenKind::Equal)
            .then(|| self.initialiser(declarator.ty));
        let initialiser = parsed
            .map(|parsed| self.fit_initialiser(&mut declarator, parsed.unwrap_or(ExprId::ERROR)));
        self.check_size(declarator.ty, declarator.span);
        if qualification.is_const && initialiser.is_none() && qualification.storage.is_none() {
            self.error(
                name.span,
                format!(
                    "`{}` is `const`, and needs an initialiser",
                    self.text(name.name)
                ),
            );
            declarator.ty = Type::ERROR;
        }
        match self.scopes.is_global() {
            true => self.global_variable(qualification, declarator, initialiser),
            false => self.local_variable(qualification, declarator, initialiser),
        }
        parsed.transpose().map(|_| ())
    }

    /// Converts an initialiser, and takes from it the lengths that the declaration leaves out.
    fn fit_initialiser(&mut self, declarator: &mut Declarator, initialiser: ExprId) -> ExprId {
        if !declarator.ty.is_numeric() {
            if self.module.types.contents(declarator.ty).has_array {
                self.require(&ARRAY_VALUES, "initialising an array", declarator.span);
            }
            declarator.ty = self.with_lengths_of(declarator.ty, self.type_of(initialiser));
        }
        let initialiser = self.coerce(initialiser, declarator.ty, "the initialiser");
        if initialiser == ExprId::ERROR && self.implicit_element(declarator.ty).is_some() {
            declarator.ty = Type::ERROR;
        }
        initialiser
    }

    pub(super) fn is_ray_query(&self, ty: Type) -> bool {
        self.module.types.as_opaque(self.module.types.innermost(ty)) == Some(Opaque::RayQuery)
    }

    pub(super) fn refuse_query_initialiser(&mut self, ty: Type, initialiser: Option<ExprId>) {
        if let Some(initialiser) = initialiser.filter(|_| self.is_ray_query(ty)) {
            self.error(self.tree[initialiser].span, "a ray query cannot be copied");
        }
    }

    /// Checks the type of a variable that is no uniform, input or output.
    pub(super) fn check_plain_type(&mut self, Declarator { name, span, ty }: Declarator) {
        self.require_lengths_of_variable(ty, span);
        if self.module.types.contents(ty).has_opaque {
            let message = format!(
                "`{}` holds an opaque handle, so it must be a uniform or a parameter",
                self.text(name)
            );
            self.error(span, message);
        }
    }

    /// Declares a `const` as its value, if that is known or has been reported.
    pub(super) fn declares_constant(
        &mut self,
        declarator: Declarator,
        initialiser: ExprId,
        precision: Precision,
    ) -> bool {
        let Declarator { name, span, ty } = declarator;
        let symbol = match self.tree[initialiser].as_const() {
            Some(value) => {
                if !ty.is_scalar_or_vector() {
                    self.tree
                        .constant_names
                        .entry(value)
                        .or_insert((name, span));
                }
                Symbol::Constant(value, precision)
            }
            None if initialiser == ExprId::ERROR => Symbol::Error,
            None => return false,
        };
        self.declare(name, span, symbol);
        true
    }

    pub(super) fn usage_of_const(&self, initialiser: ExprId) -> Usage {
        match self.is_constant(initialiser) {
            true => Usage::IS_CONST | Usage::IS_LATE_CONSTANT,
            false => Usage::IS_CONST,
        }
    }
}
