//! Joins the prototypes of each unit to the definitions of the others.

use std::iter::zip;

use tepui_ir::{Function, FunctionId, Param, Subroutine};
use tepui_source::Diagnostic;

use super::import::Import;

impl Import<'_> {
    pub(super) fn add_functions(&mut self) {
        let unit = self.unit;
        for old in unit.function_ids() {
            let id = self.function(old);
            self.define(id, unit.function(old));
        }
        if let Some(entry) = unit.entry {
            self.merged.module.entry = Some(self.function(entry));
        }
        for &initialiser in &unit.initialisers {
            let initialiser = self.function(initialiser);
            self.merged.module.initialisers.push(initialiser);
        }
    }

    /// The merged function of the same name and parameter types. It is declared if it is new.
    pub(super) fn function(&mut self, old: FunctionId) -> FunctionId {
        if let Some(known) = self.functions[old.index()] {
            return known;
        }
        let new = self.prototype(self.unit.function(old));
        let key = (
            new.name,
            new.params.iter().map(|param| param.ty.pointee()).collect(),
        );
        let id = if self.unit.initialisers.contains(&old) {
            self.merged.module.add_function(new)
        } else if let Some(&known) = self.merged.functions.get(&key) {
            self.check_signature(known, &new);
            known
        } else {
            let id = self.merged.module.add_function(new);
            self.merged.functions.insert(key, id);
            id
        };
        self.functions[old.index()] = Some(id);
        id
    }

    fn prototype(&mut self, old: &Function) -> Function {
        let param = |param: &Param| Param {
            name: self.name(param.name),
            ty: self.ty(param.ty),
            ..*param
        };
        Function {
            params: old.params.iter().map(param).collect(),
            name: self.name(old.name),
            result: self.ty(old.result),
            subroutine: None,
            body: None,
            ..*old
        }
    }

    fn check_signature(&mut self, known: FunctionId, new: &Function) {
        let known = self.merged.module.function(known);
        let difference = if known.result != new.result {
            "returns another type"
        } else if zip(&known.params, &new.params).any(|(a, b)| a.direction != b.direction) {
            "has other `in` and `out` qualifiers"
        } else {
            return;
        };
        let name = self.merged.module.names.text(new.name);
        let error = Diagnostic::error(new.span, format!("`{name}` {difference} in another unit"));
        self.diagnostics
            .report(error.with_label(known.span, format!("`{name}` is declared here")));
    }

    fn define(&mut self, id: FunctionId, old: &Function) {
        let Some(body) = &old.body else {
            return;
        };
        let known = self.merged.module.function(id);
        if known.body.is_some() {
            let name = self.unit.names.text(old.name);
            let error = Diagnostic::error(old.span, format!("`{name}` is defined in two units"));
            return self
                .diagnostics
                .report(error.with_label(known.span, "the other definition is here"));
        }
        let subroutine = old.subroutine.as_ref().map(|subroutine| Subroutine {
            types: subroutine.types.iter().map(|&ty| self.ty(ty)).collect(),
            index: subroutine.index,
        });
        *self.merged.module.function_mut(id) = Function {
            body: Some(self.body(body)),
            subroutine,
            ..self.prototype(old)
        };
    }
}
