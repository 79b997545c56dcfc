//! `invariant` and `precise` on variables that are already declared.

use tepui_ir::{AddressSpace, Precision, Qualifier, Qualifiers};

use crate::check::Checker;
use crate::check::cursor::Parsed;
use crate::check::qualifiers::{Accepted, Qualification};
use crate::check::report::Role;
use crate::check::scope::Symbol;
use crate::token::{Token, TokenKind};
use crate::tree::Usage;

impl Checker<'_> {
    /// `invariant a, b;` or `precise a, b;`
    pub(super) fn requalification(&mut self, qualification: &Qualification) -> Parsed<()> {
        const LATER: Accepted = Accepted {
            flags: Qualifier::INVARIANT.union(Qualifier::PRECISE),
            ..Accepted::nothing("a variable that is already declared")
        };
        self.refuse_decorations(qualification, &LATER);
        let Qualifiers { flags, .. } = self.accept_qualifiers(qualification, &LATER);
        if qualification.precision != Precision::None {
            self.error(
                qualification.span,
                format!("a precision cannot qualify {}", LATER.what),
            );
        }
        if flags.contains(Qualifier::INVARIANT) {
            self.require_global_scope("an `invariant` declaration", qualification.span);
        }
        loop {
            let name = self.expect_name()?;
            self.requalify(name, flags);
            if !self.eat(TokenKind::Comma) {
                return self.expect_semicolon();
            }
        }
    }

    fn requalify(&mut self, name: Token, flags: Qualifier) {
        let symbol = match self.scopes.find(name.name) {
            Some(binding) => binding.symbol,
            None => match self.visible_builtin_variable(name.name) {
                Some(variable) => self
                    .builtin_variable(variable, name.span)
                    .map_or(Symbol::Error, Symbol::Global),
                None => return self.undeclared(name, Role::Variable),
            },
        };
        let is_here = self.scopes.is_global() || self.scopes.find_here(name.name).is_some();
        match symbol {
            Symbol::Error => {}
            _ if !is_here => self.error(
                name.span,
                "a variable can only be qualified in the scope that declares it",
            ),
            Symbol::Local(local) => {
                self.tree[local].flags |= flags;
                self.check_unused(self.tree[local].usage.contains(Usage::IS_WRITTEN), name);
            }
            Symbol::Global(id) => {
                self.check_unused(self.module.global(id).is_mentioned, name);
                self.check_invariance(
                    flags,
                    self.module.global(id).space,
                    self.module.global(id).builtin,
                    name.span,
                );
                self.module.global_mut(id).qualifiers.flags |= flags;
            }
            Symbol::Member(id, index) => {
                self.check_invariance(flags, self.module.global(id).space, None, name.span);
                let block = self.module.global(id).ty;
                if let Some(qualifiers) = self
                    .module
                    .types
                    .member_qualifiers_mut(block, index as usize)
                {
                    qualifiers.flags |= flags;
                }
            }
            Symbol::Constant(..) => {
                self.check_invariance(flags, AddressSpace::Private, None, name.span)
            }
            Symbol::Type(_) | Symbol::Block => {
                self.error(
                    name.span,
                    format!("`{}` is not a variable", self.text(name.name)),
                );
            }
        }
    }

    fn check_unused(&mut self, is_used: bool, name: Token) {
        if is_used {
            self.error(
                name.span,
                format!(
                    "`{}` cannot be qualified after its first use",
                    self.text(name.name)
                ),
            );
        }
    }
}
