//! Lowerings that more than one target needs. Each does nothing, quickly, where it is not needed.

pub(crate) mod aggregates;
mod calls;
mod exits;

pub use aggregates::split_aggregate_accesses;
pub use calls::inline_calls;
pub use exits::{ExitRules, single_level_exits};

use tepui_ir::{Body, Module};

/// Gives each function the body that `lower` makes of it, if it makes one.
pub fn for_each_body(
    module: &mut Module,
    mut lower: impl FnMut(&mut Module, &Body) -> Option<Body>,
) {
    let mut is_changed = false;
    for function in module.function_ids() {
        if let Some(old) = module.function_mut(function).body.take() {
            let new = lower(module, &old);
            is_changed |= new.is_some();
            module.function_mut(function).body = Some(new.unwrap_or(old));
        }
    }
    if is_changed {
        crate::pipeline::verify(module);
    }
}
