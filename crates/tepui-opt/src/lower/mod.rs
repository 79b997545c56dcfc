//! Lowerings that more than one target needs. Each does nothing, quickly, where it is not needed.

pub(crate) mod aggregates;
mod alu;
mod calls;
mod composites;
mod compound;
mod continues;
mod demote;
mod entry;
mod exits;
mod indices;
pub mod lowered;
mod math;
mod narrow;
mod registers;
mod subroutines;
mod switches;

pub use aggregates::split_aggregate_accesses;
pub use alu::{AluPicker, expand_alu, expand_only_picked_alu};
pub use calls::inline_calls;
pub use composites::expand_composites;
pub use compound::is_compound;
pub use continues::continue_only_at_end;
pub use demote::discard_as_demote;
pub use entry::single_entry_and_exit;
pub use exits::{ExitRules, single_level_exits};
pub use indices::{IndexPicker, Variable, expand_indices};
pub use narrow::widen_stored_numbers;
pub use registers::{OutputUse, RegisterTarget, for_registers};
pub use subroutines::{Subroutines, subroutines_to_switches};
pub use switches::switches_to_ifs;

use tepui_ir::{Body, Inst, Module};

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

/// The first instruction, parameter or result that passes a test.
fn find_inst(body: &Body, mut test: impl FnMut(&Inst) -> bool) -> Option<&Inst> {
    body.definitions().iter().find(|inst| test(inst))
}
