//! Declares the variables that stand for packs.

use rustc_hash::FxHashSet;
use tepui_ir::{AddressSpace, Api, Global, LayoutId, Module, Precision, Qualifier, Scalar, Type};

use super::{Pack, movable};
use crate::varyings::boundary::Boundary;
use crate::varyings::homes::{Cell, Home, Homes};
use crate::varyings::side::{Leaf, Path, Side};

/// Declares the packs in both stages. Gives the homes of the outputs and inputs, and the names.
pub fn declare(
    boundary: &Boundary,
    packs: &[Pack],
    producer: &mut Module,
    consumer: &mut Module,
) -> ([Homes; 2], Vec<String>) {
    let names = fresh_names("pack", packs.len(), [producer, consumer]);
    let [mut outputs, mut inputs] = vacate(boundary, packs);
    for (pack, name) in packs.iter().zip(&names) {
        let slot = Slot::new(boundary, pack, name);
        let leaves = pack
            .iter()
            .map(|channel| (channel.output, channel.component));
        slot.declare(
            producer,
            AddressSpace::Output,
            &boundary.outputs,
            leaves,
            &mut outputs,
        );
        let leaves = pack
            .iter()
            .map(|channel| (channel.input, channel.component));
        slot.declare(
            consumer,
            AddressSpace::Input,
            &boundary.inputs,
            leaves,
            &mut inputs,
        );
    }
    ([outputs, inputs], names)
}

/// Names such as `vert_pack0` that neither a producer nor its consumer has.
pub fn fresh_names(stem: &str, count: usize, pair: [&Module; 2]) -> Vec<String> {
    let stage = pair[0].stage.short_name();
    let candidates = (0..).map(|number| format!("{stage}_{stem}{number}"));
    let is_new = |name: &String| pair.iter().all(|module| module.names.find(name).is_none());
    candidates.filter(is_new).take(count).collect()
}

/// Clears all of each variable that has a part in a pack. What is never written reads as zero.
fn vacate(boundary: &Boundary, packs: &[Pack]) -> [Homes; 2] {
    let variable_of = |input: usize| boundary.inputs.leaves[input].variable;
    let packed: FxHashSet<usize> = packs
        .iter()
        .flatten()
        .map(|channel| variable_of(channel.input))
        .collect();
    let [mut outputs, mut inputs] = [&boundary.outputs, &boundary.inputs].map(Homes::new);
    for (output, input) in
        movable(boundary).filter(|&(_, input)| packed.contains(&variable_of(input)))
    {
        outputs.evict(output);
        inputs.evict(input);
        for component in boundary.inputs.leaves[input].read.iter() {
            inputs.set(input, component, Home::Constant(0));
        }
    }
    [outputs, inputs]
}

/// What the two declarations of a pack have in common.
struct Slot<'a> {
    name: &'a str,
    ty: Type,
    flags: Qualifier,
    is_mixed: bool,
}

impl<'a> Slot<'a> {
    fn new(boundary: &Boundary, pack: &Pack, name: &'a str) -> Slot<'a> {
        let leaves = &boundary.inputs.leaves;
        let first = &leaves[pack[0].input];
        let is_mixed = pack
            .iter()
            .any(|channel| leaves[channel.input].scalar() != first.scalar());
        let ty = Type::vector(
            if is_mixed {
                Scalar::I32
            } else {
                first.scalar()
            },
            pack.len(),
        );
        let mut flags = boundary.interpolation(first);
        // The older versions ask this of integers whatever the next stage is.
        if ty.is_integer() && !flags.contains(Qualifier::PATCH) {
            flags |= Qualifier::FLAT;
        }
        Slot {
            name,
            ty,
            flags,
            is_mixed,
        }
    }

    /// Declares it on one side, as the home of these components of leaves.
    fn declare(
        &self,
        module: &mut Module,
        space: AddressSpace,
        side: &Side,
        lanes: impl Iterator<Item = (usize, usize)> + Clone,
        homes: &mut Homes,
    ) {
        let mut global = Global::new(module.names.intern(self.name), self.ty, space);
        (global.is_mentioned, global.is_written) = (true, space == AddressSpace::Output);
        let qualifiers = &mut global.qualifiers;
        qualifiers.flags = self.flags;
        for leaf in lanes.clone().map(|(leaf, _)| &side.leaves[leaf]) {
            qualifiers.flags |= leaf.flags & (Qualifier::INVARIANT | Qualifier::PRECISE);
            let needs_all_bits = self.is_mixed && leaf.precision.is_relaxed();
            qualifiers.precision = qualifiers.precision.max(if needs_all_bits {
                Precision::High
            } else {
                leaf.precision
            });
            let variable = &side.variables[leaf.variable];
            let old = module.global(variable.global);
            if let Some((_, vertices)) = module
                .types
                .as_array(old.ty)
                .filter(|_| variable.is_per_vertex)
            {
                qualifiers.flags |= old.qualifiers.flags & Qualifier::IMPLICIT_LENGTH;
                global.ty = module.types.array(self.ty, vertices);
            }
        }
        let precision = qualifiers.precision;
        let cell = homes.add_cell(Cell {
            global: module.add_global(global),
            path: Path::new(),
            ty: self.ty,
            precision,
        });
        for (component, (leaf, old_component)) in lanes.enumerate() {
            homes.set(leaf, old_component, Home::Lane { cell, component });
        }
    }
}

/// Gives the packs with these names the lowest locations that both stages have free.
pub fn place(names: &[String], pair: &mut [Module]) {
    let spaces = [AddressSpace::Output, AddressSpace::Input];
    let sides = pair
        .iter()
        .zip(spaces)
        .filter_map(|(module, space)| Side::new(module, space).ok());
    let slots = |leaf: Leaf| {
        let count = leaf.ty.width().div_ceil(leaf.slot_width());
        leaf.location
            .into_iter()
            .flat_map(move |first| (first..=u32::MAX).take(count))
    };
    let taken: FxHashSet<u32> = sides.flat_map(|side| side.leaves).flat_map(slots).collect();
    for (name, location) in names
        .iter()
        .zip((0..).filter(|location| !taken.contains(location)))
    {
        for module in pair.iter_mut() {
            let name = module.names.find(name);
            for global in module
                .globals
                .iter_mut()
                .filter(|global| Some(global.name) == name)
            {
                // OpenGL's GLSL matches by name, and may have no way to say a location.
                match module.api {
                    Api::Vulkan => global.qualifiers.write(LayoutId::Location, location),
                    Api::OpenGl => global.qualifiers.resolve(LayoutId::Location, location),
                }
            }
        }
    }
}
