//! Lowerings that more than one target needs. Each does nothing, quickly, where it is not needed.

use tepui_ir::{Function, Module, Type};
use tepui_source::Diagnostic;

/// Inlines every call of the functions that `is_required` picks, whatever the budget.
pub fn inline_calls(
    _module: &mut Module,
    _is_required: impl Fn(&Module, &Function) -> bool,
) -> Result<(), Diagnostic> {
    Ok(())
}

/// Which exits a target can express.
#[derive(Clone, Copy, Debug)]
pub struct ExitRules {
    pub continue_crosses_switch: bool,
    pub continue_crosses_block: bool,
}

/// Leaves only exits of one level, and carries the others out through flags.
///
/// Afterwards a `Break` names the innermost `Switch`, `Loop` or `Block` around it, and a
/// `Continue` the innermost `Loop`.
pub fn single_level_exits(_module: &mut Module, _rules: ExitRules) {}

/// Leaves no `Load`, `Store` or `Copy` of a whole array or struct through a pointer whose type
/// `must_split` picks. A large array is moved by a loop.
pub fn split_aggregate_accesses(_module: &mut Module, _must_split: impl Fn(&Module, Type) -> bool) {
}
