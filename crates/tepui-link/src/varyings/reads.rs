//! Finds the components of its inputs, or of its own outputs, that a stage has a use for.

use rustc_hash::FxHashMap;
use tepui_ir::{Body, ComponentMask, Module, Op, Value};
use tepui_opt::analysis::demanded_components;

use super::Reason;
use super::side::{Side, Target};

/// Sets `read` of each leaf, and pins those that are read in a way that cannot follow a move.
pub fn mark(module: &Module, side: &mut Side) {
    for body in module
        .functions
        .iter()
        .filter_map(|function| function.body.as_ref())
    {
        let mut loads = Vec::new();
        body.walk(Body::ROOT, &mut |value, inst| {
            let pointer = match (inst.op, body.operands(inst)) {
                (Op::Load | Op::Intrinsic(_), &[pointer, ..]) | (Op::Copy, &[_, pointer]) => {
                    pointer
                }
                _ => return,
            };
            let Some(target) = side.target(module, body, pointer) else {
                return;
            };
            match inst.op {
                Op::Intrinsic(_) => read_whole(side, &target, Some(Reason::Interpolated)),
                _ if !target.is_exact => read_whole(side, &target, Some(Reason::Indirect)),
                Op::Load if inst.ty.is_numeric() => loads.push((value, target)),
                _ => read_whole(side, &target, None),
            }
        });
        if !loads.is_empty() {
            mark_loads(module, body, side, &loads);
        }
    }
}

fn read_whole(side: &mut Side, target: &Target, pin: Option<Reason>) {
    for leaf in &mut side.leaves[target.leaves.clone()] {
        leaf.read = leaf.components();
        leaf.pin = leaf.pin.or(pin);
    }
}

/// Each load is of a scalar, vector or matrix.
fn mark_loads(module: &Module, body: &Body, side: &mut Side, loads: &[(Value, Target)]) {
    let demand = demanded_components(module, body);
    let columns = demanded_columns(body, &demand, loads);
    for (load, target) in loads {
        for (column, leaf) in side.leaves[target.leaves.clone()].iter_mut().enumerate() {
            let read = match (columns.get(load), target.component) {
                (Some(columns), _) => columns[column],
                (_, Some(component)) if !demand[load.index()].is_empty() => {
                    ComponentMask::only(component)
                }
                _ => demand[load.index()],
            };
            leaf.read = leaf.read | ComponentMask(read.0 & leaf.components().0);
        }
    }
}

/// What is demanded of each column of the loaded matrices, which the optimiser takes as a whole.
fn demanded_columns(
    body: &Body,
    demand: &[ComponentMask],
    loads: &[(Value, Target)],
) -> FxHashMap<Value, [ComponentMask; 4]> {
    let matrices = loads
        .iter()
        .filter(|(load, _)| body.inst(*load).ty.is_matrix());
    let mut columns: FxHashMap<Value, _> = matrices
        .map(|(load, _)| (*load, [ComponentMask::EMPTY; 4]))
        .collect();
    if columns.is_empty() {
        return columns;
    }
    body.walk(Body::ROOT, &mut |user, inst| {
        for operand in body.operands(inst) {
            match (columns.get_mut(operand), inst.op) {
                (Some(masks), Op::Extract(column)) => {
                    masks[column as usize] = masks[column as usize] | demand[user.index()]
                }
                (Some(masks), _) => masks.fill(ComponentMask::all(4)),
                (None, _) => {}
            }
        }
    });
    columns
}
