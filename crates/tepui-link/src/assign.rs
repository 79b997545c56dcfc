//! Gives locations and bindings to what has none, so that all stages agree. SPIR-V matches by
//! these alone.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use tepui_ir::{AddressSpace, Api, GlobalId, LayoutId, Module, Opaque, layout};

use crate::declared::Declared;
use crate::interface::{Port, connect, location_count, ports};

/// Gives a location to each input, output and loose uniform of a linked program.
pub fn assign_locations(stages: &mut [Module]) {
    // Each boundary has the outputs of the stage before it, and the inputs of the one after.
    for boundary in 0..=stages.len() {
        let (before, after) = stages.split_at_mut(boundary);
        assign_boundary(before.last_mut(), after.first_mut());
    }
    assign_by_name(stages, LayoutId::Location, |uniform| {
        let opaque = uniform.module.types.as_opaque(uniform.innermost());
        let has_location = uniform.module.api == Api::OpenGl
            && uniform.space == AddressSpace::Uniform
            && !matches!(opaque, Some(Opaque::AtomicCounter | Opaque::Subroutine(_)));
        has_location.then(|| (0, uniform.module.types.contents(uniform.ty).leaves))
    });
}

/// Gives a binding to each block and opaque uniform of a linked program.
pub fn assign_bindings(stages: &mut [Module]) {
    assign_by_name(stages, LayoutId::Binding, |resource| {
        let opaque = resource.module.types.as_opaque(resource.innermost());
        let kind = match (resource.space, opaque) {
            (AddressSpace::UniformBlock, _) => 0,
            (AddressSpace::StorageBlock, _) => 1,
            (_, None | Some(Opaque::AtomicCounter | Opaque::Subroutine(_))) => return None,
            (_, Some(Opaque::Storage(_))) => 2,
            (_, Some(_)) => 3,
        };
        Some(match resource.module.api {
            Api::OpenGl => (kind, resource.element_count()),
            Api::Vulkan => (resource.layout(LayoutId::Set).unwrap_or(0), 1),
        })
    });
}

/// Hands out numbers upwards, around those that the source has taken.
#[derive(Default)]
struct Numbers {
    /// The start and the end of each range that is taken and not yet passed.
    taken: BTreeMap<u32, u32>,
    next: u32,
}

impl Numbers {
    fn reserve(&mut self, start: u32, count: u32) {
        let end = self.taken.entry(start).or_default();
        *end = start.saturating_add(count).max(*end);
    }

    fn take(&mut self, count: u32) -> u32 {
        while let Some(range) = self.taken.first_entry()
            && *range.key() < self.next.saturating_add(count)
        {
            self.next = self.next.max(range.remove());
        }
        let start = self.next;
        self.next = start.saturating_add(count);
        start
    }
}

fn assign_boundary(mut producer: Option<&mut Module>, consumer: Option<&mut Module>) {
    let mut numbers = Numbers::default();
    let outputs = unplaced(producer.as_deref(), AddressSpace::Output, &mut numbers);
    let inputs = unplaced(consumer.as_deref(), AddressSpace::Input, &mut numbers);
    let mut sources: FxHashMap<GlobalId, GlobalId> = FxHashMap::default();
    if let (Some(producer), Some(consumer)) = (&producer, &consumer) {
        let connections = connect(producer, consumer).into_iter();
        sources.extend(connections.filter_map(|one| Some((one.input.global, one.output?.global))));
    }
    let mut locations = FxHashMap::default();
    if let Some(producer) = &mut producer {
        for (output, count) in outputs {
            let location = numbers.take(count);
            locations.insert(output, (location, count));
            place(producer, output, location);
        }
    }
    if let Some(consumer) = consumer {
        for (input, count) in inputs {
            // Separate stages may give one name to varyings of different sizes.
            let location = match sources.get(&input).and_then(|output| locations.get(output)) {
                Some(&(location, room)) if count <= room => location,
                _ => numbers.take(count),
            };
            place(consumer, input, location);
        }
    }
}

/// The globals that have no location, and how many each needs. The others' are reserved.
fn unplaced(
    module: Option<&Module>,
    space: AddressSpace,
    numbers: &mut Numbers,
) -> Vec<(GlobalId, u32)> {
    let Some(module) = module else {
        return Vec::new();
    };
    let needs = |port: Port| {
        let declared = port.declared(module);
        let count = location_count(declared);
        match declared.layout(LayoutId::Location) {
            Some(location) => numbers.reserve(location, count),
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

/// Gives one number to all declarations of a name. `needs` tells from which range of numbers a
/// declaration takes, and how many.
fn assign_by_name(
    stages: &mut [Module],
    id: LayoutId,
    needs: impl Fn(Declared) -> Option<(u32, u32)>,
) {
    let mut ranges: FxHashMap<u32, Numbers> = FxHashMap::default();
    let mut wanting = Vec::new();
    for (stage, module) in stages.iter().enumerate() {
        for global in module.global_ids() {
            let declared = Declared::new(module, module.global(global));
            let Some((range, count)) = needs(declared).filter(|_| !declared.is_builtin()) else {
                continue;
            };
            match declared.layout(id) {
                Some(number) => ranges.entry(range).or_default().reserve(number, count),
                None => wanting.push((
                    stage,
                    global,
                    (range, count, declared.space, declared.name.to_owned()),
                )),
            }
        }
    }
    let mut assigned = FxHashMap::default();
    for (stage, global, key) in wanting {
        let (range, count, ..) = key;
        let number = *assigned
            .entry(key)
            .or_insert_with(|| ranges.entry(range).or_default().take(count.max(1)));
        stages[stage]
            .global_mut(global)
            .qualifiers
            .resolve(id, number);
    }
}

#[cfg(test)]
mod tests {
    use super::Numbers;

    #[test]
    fn numbers_go_around_those_that_are_taken() {
        let mut numbers = Numbers::default();
        numbers.reserve(1, 2);
        numbers.reserve(4, 1);
        assert_eq!([1, 2, 1].map(|count| numbers.take(count)), [0, 5, 7]);
    }
}
