//! Local variables.

use tepui_ir::{AddressSpace, Global, Qualifier};

use super::{Declarator, ImplicitArray};
use crate::check::cursor::Parsed;
use crate::check::qualifiers::{Accepted, Qualification};
use crate::check::scope::Symbol;
use crate::check::{Checker, PACK_420};
use crate::token::TokenKind;
use crate::tree::{ExprId, Local, StatementKind, Usage};

const LOCAL: Accepted = Accepted {
    is_const: true,
    flags: Qualifier::PRECISE,
    ..Accepted::nothing("a local variable")
};

impl Checker<'_> {
    /// `bool name = value` as the condition of a loop.
    pub(in crate::check) fn condition_variable(&mut self) -> Parsed<ExprId> {
        let qualification = self.qualification()?;
        let ty = self.type_specifier()?;
        let name = self.expect_name()?;
        if !self.at(TokenKind::Equal) {
            return Err(self.expected(format_args!("`=`")));
        }
        self.variable_declarator(&qualification, ty, name)?;
        let symbol = self.scopes.symbol(name.name).unwrap_or(Symbol::Error);
        Ok(self.variable(symbol, name.span))
    }

    pub(super) fn local_variable(
        &mut self,
        qualification: &Qualification,
        declarator: Declarator,
        initialiser: Option<ExprId>,
    ) {
        let Declarator { name, span, ty } = declarator;
        self.check_qualifiers(qualification, &LOCAL);
        if !ty.is_numeric() {
            // No function calls itself, so one query serves all of its calls.
            if self.is_ray_query(ty) {
                let query = Global {
                    span,
                    is_local: true,
                    ..Global::new(name, ty, AddressSpace::Private)
                };
                self.require_lengths(ty, span);
                self.refuse_query_initialiser(ty, initialiser);
                self.declare_global(query);
                return;
            }
            if !qualification.is_const
                && let Some(ImplicitArray::Local(local)) = self.redeclared_array(declarator)
            {
                if let Some(initialiser) = initialiser {
                    let target = self.variable(Symbol::Local(local), span);
                    let assignment = self.assign_initialiser(target, initialiser);
                    self.add_statement(StatementKind::Expression(assignment), span);
                }
                return;
            }
            self.check_plain_type(declarator);
        }
        let precision = self.declared_precision(qualification, ty, span);
        let mut usage = Usage::empty();
        if let Some(initialiser) = initialiser.filter(|_| qualification.is_const) {
            if self.declares_constant(declarator, initialiser, precision) {
                return;
            }
            usage = self.usage_of_const(initialiser);
            if usage == Usage::IS_CONST {
                let what = "a `const` whose initialiser is not a constant expression";
                self.require(&PACK_420, what, self.tree[initialiser].span);
            }
        }
        usage.set(Usage::SPANS_CASES, self.is_directly_in_switch());
        let flags = qualification.flags;
        let local = self.tree.add_local(Local {
            name,
            span,
            ty,
            precision,
            flags,
            usage,
        });
        self.declare(name, span, Symbol::Local(local));
        self.add_statement(StatementKind::Declare(local, initialiser), span);
    }
}
