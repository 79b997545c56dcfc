//! The subroutines and subroutine uniforms of one stage.

use rustc_hash::{FxHashMap, FxHashSet};
use tepui_ir::{AddressSpace, Function, Limit, Module, Type};
use tepui_source::Diagnostic;

use super::Linker;
use super::pipeline::error_at_main;
use super::uniforms::is_subroutine;
use crate::declared::{Declared, the_shader};

impl<'a> Linker<'a> {
    pub(super) fn check_subroutines(&mut self, module: &'a Module) {
        let uniforms: Vec<Declared> = Declared::all_in(module, AddressSpace::Uniform)
            .filter(|&one| is_subroutine(one))
            .collect();
        let subroutines = module
            .functions
            .iter()
            .filter_map(|function| function.subroutine.as_ref());
        let count = subroutines.clone().count() as u64;
        if uniforms.is_empty() && count == 0 {
            return;
        }
        let offered: FxHashSet<Type> = subroutines
            .flat_map(|one| one.types.iter().copied())
            .collect();
        for uniform in uniforms
            .iter()
            .filter(|one| one.global.is_mentioned && !offered.contains(&one.innermost()))
        {
            self.diagnostics
                .report(uniform.error(format!("no subroutine has the type of {uniform}")));
        }
        self.check_uniform_locations(&uniforms, Limit::MaxSubroutineUniformLocations);
        let locations = uniforms
            .iter()
            .map(|one| u64::from(one.element_count()))
            .sum();
        for (total, what, limit) in [
            (count, "subroutines", Limit::MaxSubroutines),
            (
                locations,
                "subroutine uniforms",
                Limit::MaxSubroutineUniformLocations,
            ),
        ] {
            let most = self.options.limits.count(limit);
            if total > most.into() {
                let message = format!(
                    "{} has {total} {what}, but the limit is {most}",
                    the_shader(module)
                );
                self.diagnostics.report(error_at_main(module, message));
            }
        }
        self.check_subroutine_identities(module);
    }

    /// The application picks a subroutine by its name or index.
    fn check_subroutine_identities(&mut self, module: &Module) {
        let (mut names, mut indices) = (FxHashMap::default(), FxHashMap::default());
        let mut report = |function: &Function, other: &Function, fault: String| {
            let message = format!(
                "the subroutine `{}` {fault}",
                module.names.text(function.name)
            );
            let error = Diagnostic::error(function.span, message);
            self.diagnostics
                .report(error.with_label(other.span, "the other function is here"));
        };
        for function in &module.functions {
            if let Some(other) = names.insert(function.name, function)
                && (other.subroutine.is_some() || function.subroutine.is_some())
            {
                report(
                    function,
                    other,
                    "shares its name with another function".to_owned(),
                );
            }
            if let Some(index) = function.subroutine.as_ref().and_then(|one| one.index)
                && let Some(other) = indices.insert(index, function)
            {
                report(
                    function,
                    other,
                    format!("shares `index = {index}` with another"),
                );
            }
        }
    }
}
