//! Locations of inputs, outputs and loose uniforms.

use rustc_hash::FxHashMap;
use tepui_ir::{AddressSpace, Api, GlobalId, LayoutId, Module, Opaque, layout};

use super::{Need, Slots, assign_by_name};
use crate::declared::Declared;
use crate::interface::{Port, connect, location_count, ports};

/// Gives a location to each input, output and loose uniform that has none.
pub fn assign_locations(stages: &mut [Module]) {
    // Each boundary has the outputs of the stage before it, and the inputs of the one after.
    for boundary in 0..=stages.len() {
        let (before, after) = stages.split_at_mut(boundary);
        assign_boundary(before.last_mut(), after.first_mut());
        if let (Some(producer), Some(consumer)) = (before.last_mut(), after.first_mut()) {
            super::distances::link_distances(producer, consumer);
        }
    }
    assign_by_name(stages, LayoutId::Location, |uniform| {
        let opaque = uniform.module.types.as_opaque(uniform.innermost());
        let has_location = uniform.module.api == Api::OpenGl
            && uniform.space == AddressSpace::Uniform
            && !matches!(opaque, Some(Opaque::AtomicCounter | Opaque::Subroutine(_)));
        has_location.then(|| Need {
            range: 0,
            lowest: 0,
            count: uniform_count(uniform),
        })
    });
}

/// A uniform takes one location for each scalar, vector, matrix and handle in it.
fn uniform_count(uniform: Declared) -> u32 {
    let leaves = uniform.module.types.contents(uniform.innermost()).leaves;
    leaves.saturating_mul(uniform.element_count()).max(1)
}

fn assign_boundary(mut producer: Option<&mut Module>, consumer: Option<&mut Module>) {
    let mut slots = Slots::default();
    let outputs = unplaced(producer.as_deref(), AddressSpace::Output, &mut slots);
    let inputs = unplaced(consumer.as_deref(), AddressSpace::Input, &mut slots);
    let mut sources: FxHashMap<GlobalId, GlobalId> = FxHashMap::default();
    if let (Some(producer), Some(consumer)) = (&producer, &consumer) {
        let connections = connect(producer, consumer).into_iter();
        sources.extend(connections.filter_map(|one| Some((one.input.global, one.output?.global))));
    }
    let mut locations = FxHashMap::default();
    if let Some(producer) = &mut producer {
        for (output, count) in outputs {
            let location = slots.allocate(0, count);
            locations.insert(output, (location, count));
            place(producer, output, location);
        }
    }
    if let Some(consumer) = consumer {
        for (input, count) in inputs {
            // Separate stages may give one name to varyings of different sizes.
            let location = match sources.get(&input).and_then(|output| locations.get(output)) {
                Some(&(location, room)) if count <= room => location,
                _ => slots.allocate(0, count),
            };
            place(consumer, input, location);
        }
    }
}

/// The globals that have no location, and how many each needs. The others' are reserved.
fn unplaced(
    module: Option<&Module>,
    space: AddressSpace,
    slots: &mut Slots,
) -> Vec<(GlobalId, u32)> {
    let Some(module) = module else {
        return Vec::new();
    };
    let needs = |port: Port| {
        let declared = port.declared(module);
        let count = location_count(declared);
        match declared.layout(LayoutId::Location) {
            Some(location) => slots.reserve(location, count),
            None => return Some((port.global, count)),
        }
        None
    };
    ports(module, space).into_iter().filter_map(needs).collect()
}

fn place(module: &mut Module, id: GlobalId, mut location: u32) {
    module
        .global_mut(id)
        .qualifiers
        .resolve(LayoutId::Location, location);
    let declared = Declared::new(module, module.global(id));
    let block = declared.innermost();
    let counts: Vec<u32> = declared
        .members()
        .map(|member| layout::location_count(&module.types, member.ty))
        .collect();
    for (index, count) in counts.into_iter().enumerate() {
        if let Some(qualifiers) = module.types.member_qualifiers_mut(block, index) {
            qualifiers.resolve(LayoutId::Location, location);
        }
        location = location.saturating_add(count);
    }
}
