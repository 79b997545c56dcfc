//! Inlines the calls that a target cannot express.

use tepui_ir::{Function, Module};
use tepui_source::Diagnostic;

use crate::passes::inline;

/// Inlines every call of the functions that `is_required` picks, whatever the budget. It fails
/// only where the result would pass the limits on size and nesting.
pub fn inline_calls(
    module: &mut Module,
    is_required: impl Fn(&Module, &Function) -> bool,
) -> Result<(), Diagnostic> {
    let must_go = |id| {
        let function = module.function(id);
        function.body.is_some() && module.entry != Some(id) && is_required(module, function)
    };
    let is_chosen: Vec<bool> = module.function_ids().map(must_go).collect();
    if !is_chosen.contains(&true) {
        return Ok(());
    }
    let Some(refused) = inline::inline_chosen(module, &is_chosen) else {
        crate::pipeline::verify(module);
        return Ok(());
    };
    let function = module.function(refused);
    let message = format!(
        "`{}` must be inlined for this target, but that makes the shader too large or too deeply nested",
        module.names.text(function.name)
    );
    Err(Diagnostic::error(function.span, message))
}
