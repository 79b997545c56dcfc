//! `-Wmissing-return`: a function with a result can reach its closing brace.

use tepui_ir::{Body, CaseLabel, Control, Module, Op, Region};
use tepui_source::{Diagnostic, Diagnostics, Lint};

use crate::flow::live_regions;

pub fn check(module: &Module, diagnostics: &mut Diagnostics) {
    for (id, body) in crate::bodies(module) {
        // The front end ends such a function by returning an undefined value.
        let last = body.terminator(Body::ROOT);
        let result = body.operands(last).first().and_then(|one| one.as_const());
        if !result.is_some_and(|result| module.constants.is_undefined(result)) {
            continue;
        }
        let mut is_left = vec![false; body.control_count()];
        if reaches_end(module, body, Body::ROOT, &mut is_left) {
            let name = module.names.text(module.function(id).name);
            let message = format!("`{name}` can reach its end without a `return`");
            let span = crate::at(last.origin.location);
            diagnostics.report(Diagnostic::lint(Lint::MissingReturn, span, message));
        }
    }
}

/// Whether a region's terminator can run. Notes the control instructions that a `Break` leaves.
fn reaches_end(module: &Module, body: &Body, region: Region, is_left: &mut [bool]) -> bool {
    for inst in body.insts(region).iter().map(|&value| body.inst(value)) {
        if let Op::Break(control) = inst.op {
            is_left[control.index()] = true;
        } else if let Some(control) = inst.op.control() {
            let is_possible = |&inner: &Region| !is_beyond_bit_field(body, control, inner);
            for inner in live_regions(module, body, inst, control).filter(is_possible) {
                let is_reached = reaches_end(module, body, inner, is_left);
                is_left[control.index()] |= is_reached && body.terminator(inner).op == Op::Yield;
            }
            if !is_left[control.index()] {
                return false;
            }
        }
    }
    true
}

/// Whether this is the empty default of a `switch` over all values of two bits or more. Its selector
/// is then most likely a field of just those bits.
fn is_beyond_bit_field(body: &Body, control: Control, region: Region) -> bool {
    if body.labels(region) != [CaseLabel::Default] || body.insts(region).len() > 1 {
        return false;
    }
    let labels = || body.regions(control).flat_map(|case| body.labels(case));
    let count = labels().count() as u64 - 1;
    let is_within = |label: &CaseLabel| !matches!(*label, CaseLabel::Bits(bits) if bits >= count);
    count >= 4 && count.is_power_of_two() && labels().all(is_within)
}
