//! Subroutine types, and the functions that are of them.

use tepui_ir::{Function, FunctionId, LayoutId, Limit, Opaque, Param, Subroutine};

use super::FunctionFacts;
use super::uniform::UNIFORM_LOCATIONS;
use crate::check::Checker;
use crate::check::qualifiers::{LayoutItem, LayoutKey, Qualification};
use crate::check::scope::Symbol;

impl Checker<'_> {
    pub(super) fn subroutine_type_declaration(&mut self, function: Function, facts: FunctionFacts) {
        let (name, span) = (function.name, function.span);
        self.require_global_scope("a subroutine type", span);
        let id = self.add_function(function, facts);
        self.functions[id.index()].is_subroutine_type = true;
        let ty = self.module.types.opaque(Opaque::Subroutine(id));
        self.declare(name, span, Symbol::Type(ty));
    }

    /// Takes the `subroutine(...)` of a function.
    pub(super) fn subroutine_function(
        &mut self,
        qualification: &Qualification,
        id: FunctionId,
        is_prototype: bool,
    ) {
        let Function { name, span, .. } = *self.module.function(id);
        let previous = self.functions[id.index()].previous;
        if let Some(other) = previous.map(|other| self.module.function(other))
            && (other.subroutine.is_some() || qualification.subroutine.is_some())
        {
            self.conflict(
                span,
                format!("the subroutine `{}` cannot be overloaded", self.text(name)),
                other.span,
            );
        }
        let Some(types) = qualification.subroutine.clone() else {
            return;
        };
        if is_prototype {
            self.error(
                qualification.span,
                "`subroutine(...)` can only qualify a definition",
            );
        }
        for &ty in &types {
            if let Some(Opaque::Subroutine(signature)) = self.module.types.as_opaque(ty) {
                self.functions[signature.index()].callees.push((id, span));
                let (wanted, own) = (self.module.function(signature), self.module.function(id));
                let passing = |param: &Param| (param.ty, param.direction);
                if wanted.result != own.result
                    || !wanted
                        .params
                        .iter()
                        .map(passing)
                        .eq(own.params.iter().map(passing))
                {
                    let message = format!(
                        "`{}` does not have the signature of `{}`",
                        self.text(name),
                        self.spell(ty)
                    );
                    self.conflict(span, message, wanted.span);
                }
            }
        }
        let index = qualification.find(LayoutKey::Id(LayoutId::Index));
        if let Some(index) = index {
            self.check_subroutine_index(index);
        }
        self.module.function_mut(id).subroutine = Some(Subroutine {
            types,
            index: index.map(|item| item.value),
        });
    }

    fn check_subroutine_index(&mut self, index: LayoutItem) {
        self.require(
            &UNIFORM_LOCATIONS,
            "the `index` of a subroutine",
            index.span,
        );
        let limit = self.limit(Limit::MaxSubroutines);
        if index.value >= limit {
            self.error(
                index.span,
                format!("the `index` of a subroutine must be below {limit}"),
            );
        }
    }
}
