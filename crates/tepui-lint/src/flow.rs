//! Which regions can run.

use tepui_ir::{Alu, Body, CaseLabel, Control, Inst, Module, Op, Region, Value};

/// How many `&&`, `||` and `!` are looked through.
const MAX_DEPTH: u32 = 4;

/// The regions of a control instruction, less those that a constant rules out, as in
/// `if (ENABLED && x > 0.0)`.
pub fn live_regions(
    module: &Module,
    body: &Body,
    inst: &Inst,
    control: Control,
) -> impl ExactSizeIterator<Item = Region> + use<> {
    let (first, count) = match (inst.op, body.operands(inst)) {
        (Op::If(_), &[condition]) => match known_condition(module, body, condition, MAX_DEPTH) {
            Some(holds) => (usize::from(!holds), 1),
            None => (0, 2),
        },
        (Op::Switch(_), &[selector]) => {
            chosen_cases(module, body, selector, control).unwrap_or((0, usize::MAX))
        }
        _ => (0, 1),
    };
    body.regions(control).skip(first).take(count)
}

fn known_condition(module: &Module, body: &Body, condition: Value, depth: u32) -> Option<bool> {
    let Some((op, operands)) = body.view(condition) else {
        return Some(module.constants.as_splat_bits(condition.as_const()?)? != 0);
    };
    let depth = depth.checked_sub(1)?;
    let known = |&operand: &Value| known_condition(module, body, operand, depth);
    match op {
        Op::Alu(Alu::And) => operands.iter().filter_map(known).find(|&holds| !holds),
        Op::Alu(Alu::Or) => operands.iter().filter_map(known).find(|&holds| holds),
        Op::Alu(Alu::Not) => known(operands.first()?).map(|holds| !holds),
        _ => None,
    }
}

/// The case that a constant selects, and how many run with those that it falls into.
fn chosen_cases(
    module: &Module,
    body: &Body,
    selector: Value,
    control: Control,
) -> Option<(usize, usize)> {
    let bits = module.constants.as_splat_bits(selector.as_const()?)?;
    let labelled = |label| (body.regions(control)).position(|r| body.labels(r).contains(&label));
    let first = labelled(CaseLabel::Bits(bits)).or_else(|| labelled(CaseLabel::Default))?;
    let falls_through = |&case: &Region| body.terminator(case).op == Op::Fallthrough;
    let further = body.regions(control).skip(first).take_while(falls_through);
    Some((first, 1 + further.count()))
}
