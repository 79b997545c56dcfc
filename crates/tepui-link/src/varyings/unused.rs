//! Removes the declarations of varyings that no code refers to.

use tepui_ir::{AddressSpace, Global, GlobalId, LayoutId, Module, Qualifier};

use super::Reason;
use super::boundary::Boundary;
use super::side::{Side, Variable};
use crate::usage::Usage;

/// The global ids in `boundary` mean nothing afterwards.
pub fn remove(boundary: &Boundary, producer: &mut Module, consumer: &mut Module) {
    let (outputs, inputs) = (&boundary.outputs, &boundary.inputs);
    let mut output_stays = needed(producer, outputs);
    let mut input_stays = needed(consumer, inputs);
    if boundary.is_interpolated {
        keep_sample_rate(consumer, inputs, &mut input_stays);
    }
    for (output, input) in boundary.links() {
        let global =
            |side: &Side, leaf: usize| side.variables[side.leaves[leaf].variable].global.index();
        output_stays[global(outputs, output)] |= input_stays[global(inputs, input)];
    }
    producer.retain_globals(|id| output_stays[id.index()]);
    consumer.retain_globals(|id| input_stays[id.index()]);
}

/// For each global, whether it must stay for this stage's own sake.
fn needed(module: &Module, side: &Side) -> Vec<bool> {
    let usage = Usage::new(module);
    let is_needed = |id: GlobalId| {
        let is_seen = |variable: &Variable| is_seen_outside(module.global(id), side, variable);
        usage.is_active(id) || side.variable(id).is_none_or(is_seen)
    };
    module.global_ids().map(is_needed).collect()
}

fn is_seen_outside(global: &Global, side: &Side, variable: &Variable) -> bool {
    let redeclared = Qualifier::REDECLARED | Qualifier::REDECLARED_IN_BLOCK;
    variable.name == "gl_PerVertex"
        || global.qualifiers.flags.intersects(redeclared)
        || global.qualifiers.get(LayoutId::XfbStride).is_some()
        || (global.space == AddressSpace::Output
            && side
                .leaves_of(variable)
                .iter()
                .any(|leaf| leaf.pin == Some(Reason::Captured)))
}

/// Mentioning a `sample` input is enough to make the shader run for each sample, so one stays.
fn keep_sample_rate(module: &Module, inputs: &Side, stays: &mut [bool]) {
    let sets_rate = |&id: &GlobalId| {
        let leaves = inputs
            .variable(id)
            .map_or(&[][..], |variable| inputs.leaves_of(variable));
        let global = module.global(id);
        global.is_mentioned
            && (global.qualifiers.flags.contains(Qualifier::SAMPLE)
                || leaves.iter().any(|leaf| leaf.has(Qualifier::SAMPLE)))
    };
    let candidates = module.global_ids().filter(sets_rate);
    if let Some(kept) = candidates.max_by_key(|id| stays[id.index()]) {
        stays[kept.index()] = true;
    }
}
