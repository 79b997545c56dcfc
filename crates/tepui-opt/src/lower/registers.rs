//! The order of the lowerings for a target that runs one function in registers, as a GPU does.

use tepui_ir::{AddressSpace, Body, Global, GlobalId, MAX_REGION_DEPTH, Module, Op, Region};
use tepui_source::Diagnostic;

use super::indices::indexed_globals;
use super::lowered::main_span;
use super::{AluPicker, ExitRules, IndexPicker, Subroutines};
use crate::{Options, optimise_again};

/// What such a target lacks.
pub struct RegisterTarget<'a> {
    pub expands_alu: AluPicker<'a>,
    pub expands_index: IndexPicker<'a>,
    /// Tells from an output, and how the optimised code uses it, whether a private variable must
    /// stand for it.
    pub shadows_output: &'a dyn Fn(&Global, OutputUse) -> bool,
    /// Whether it can start a loop's next trip from the middle.
    pub has_continue: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct OutputUse {
    pub is_mentioned: bool,
    pub is_read: bool,
    pub has_variable_index: bool,
}

/// Lowers an optimised stage, and optimises what that uncovers. Afterwards:
///
/// - only `main` has a body, with one `Return`, at its end;
/// - every value is a scalar, a vector or a pointer, and nothing is a `Copy` or a `Switch`;
/// - an exit names the innermost loop or block;
/// - no op, index or use of an output that the target lacks is left.
pub fn for_registers(
    module: &mut Module,
    options: &Options,
    target: &RegisterTarget,
) -> Result<Subroutines, Diagnostic> {
    let passes = options.passes;
    let subroutines = super::subroutines_to_switches(module);
    let defined = module.functions.iter().filter(|f| f.body.is_some());
    if defined.count() > 1 {
        super::inline_calls(module, |_, _| true)?;
        optimise_again(module, options, &[]);
    }

    check_depth(module)?;
    let uses = output_uses(module);
    let is_shadowed: Vec<bool> = std::iter::zip(&module.globals, uses)
        .map(|(global, usage)| usage.is_mentioned && (target.shadows_output)(global, usage))
        .collect();
    super::single_entry_and_exit(module, |id: GlobalId| is_shadowed[id.index()]);
    super::switches_to_ifs(module, passes);
    super::expand_composites(module, passes)?;
    super::expand_alu(module, passes, target.expands_alu);
    let indexed = main_body(module).map(|body| indexed_globals(module, body, target.expands_index));
    optimise_again(module, options, &indexed.unwrap_or_default());

    // Indices and `Continue`s waited until now, since unrolling does away with many.
    check_depth(module)?;
    let mut is_changed = super::expand_composites(module, passes)?;
    is_changed |= super::expand_indices(module, passes, target.expands_index);
    is_changed |= !target.has_continue && super::continue_only_at_end(module);
    if is_changed {
        optimise_again(module, options, &[]);
        check_depth(module)?;
        super::expand_composites(module, passes)?;
        if !target.has_continue {
            super::continue_only_at_end(module);
        }
    }
    super::expand_alu(module, passes, target.expands_alu);
    let rules = ExitRules {
        continue_crosses_switch: false,
        continue_crosses_block: false,
    };
    super::single_level_exits(module, rules);
    Ok(subroutines)
}

fn main_body(module: &Module) -> Option<&Body> {
    module.function(module.entry?).body.as_ref()
}

fn output_uses(module: &Module) -> Vec<OutputUse> {
    let mut uses = vec![OutputUse::default(); module.globals.len()];
    let Some(body) = main_body(module) else {
        return uses;
    };
    body.walk(Body::ROOT, &mut |_, inst| {
        for (position, &operand) in body.operands(inst).iter().enumerate() {
            let (root, indices) = body.path(operand);
            let is_output = |&id: &GlobalId| module.global(id).space == AddressSpace::Output;
            if let Some(output) = root.as_global().filter(is_output) {
                let usage = &mut uses[output.index()];
                usage.is_mentioned = true;
                usage.is_read |= matches!((inst.op, position), (Op::Load, 0) | (Op::Copy, 1));
                usage.has_variable_index |= indices.iter().any(|index| !index.is_const());
            }
        }
    });
    uses
}

/// Refuses code that the lowerings would nest too deep: a loop or `switch` may gain a block.
fn check_depth(module: &Module) -> Result<(), Diagnostic> {
    /// For the block around `main`, and the branches and loops that stand for indices and copies.
    const SPARE: usize = 16;

    fn depth(body: &Body, region: Region) -> usize {
        let insts = body.insts(region).iter().map(|&value| body.inst(value).op);
        let inner = insts.filter_map(|op| {
            let deepest = body.regions(op.control()?).map(|r| depth(body, r)).max()?;
            Some(deepest + usize::from(matches!(op, Op::Loop(_) | Op::Switch(_))))
        });
        1 + inner.max().unwrap_or(0)
    }

    match main_body(module) {
        Some(body) if depth(body, Body::ROOT) + SPARE > MAX_REGION_DEPTH => {
            let message = "branches and loops nest too deep for this target";
            Err(Diagnostic::error(main_span(module), message))
        }
        _ => Ok(()),
    }
}
