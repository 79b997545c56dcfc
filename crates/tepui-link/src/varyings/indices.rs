//! Does away with the variable indices that keep varyings from being packed.

use tepui_ir::{AddressSpace, GlobalId, Module, Op, Stage, Type};
use tepui_opt::lower::{Variable, expand_indices};

use super::{Program, pack, slots_read};
use crate::interface::component_limit;
use crate::usage::walk;

const SLOT_COMPONENTS: u32 = 4;
/// The most accesses by a variable index that are expanded for one varying. Each grows by its length.
const MAX_ACCESSES: usize = 64;

impl Program<'_> {
    pub fn remove_indices(&mut self, consumer: usize) {
        let optimiser = self.optimiser.clone();
        // The optimiser unrolls the loops that index these.
        let unroll = |module: &mut Module, varyings: &[GlobalId]| {
            tepui_opt::optimise_again(module, &optimiser, varyings);
        };
        self.try_freeing(consumer, unroll);
        // A choice among all elements is slow, so it is only for a program that would not fit.
        if self.options.must_fit_locations && self.has_too_many_slots(consumer) {
            self.try_freeing(consumer, |module, varyings| {
                unroll(module, varyings);
                choose_among_elements(module, varyings, &optimiser);
            });
        }
    }

    fn has_too_many_slots(&self, consumer: usize) -> bool {
        let module = &self.stages[consumer];
        let limit = component_limit(module.stage, AddressSpace::Input);
        slots_read(module) > (self.options.limits.count(limit) / SLOT_COMPONENTS) as usize
    }

    /// Gives `change` each of the two stages with its indexed varyings, and takes that back unless
    /// it frees one for packing.
    fn try_freeing(&mut self, consumer: usize, change: impl Fn(&mut Module, &[GlobalId])) {
        let indexed = |program: &Program| {
            let boundary = program.boundary(consumer).ok()?;
            Some([&boundary.outputs, &boundary.inputs].map(pack::held_back_by_indices))
        };
        let Some(before) = indexed(self).filter(|[_, inputs]| !inputs.is_empty()) else {
            return;
        };
        let pair = consumer - 1..=consumer;
        let originals = self.stages[pair.clone()].to_vec();
        for (module, varyings) in self.stages[pair.clone()].iter_mut().zip(&before) {
            change(module, varyings);
        }
        if indexed(self).is_none_or(|[_, inputs]| inputs.len() == before[1].len()) {
            self.stages[pair].clone_from_slice(&originals);
        }
    }
}

fn choose_among_elements(
    module: &mut Module,
    varyings: &[GlobalId],
    optimiser: &tepui_opt::Options,
) {
    let can_choose = |&&id: &&GlobalId| can_choose(module, id);
    let varyings: Vec<GlobalId> = varyings.iter().filter(can_choose).copied().collect();
    let must_go = |module: &Module, variable: Variable, position: usize, _: Type| {
        let varying = variable.root.as_global().filter(|id| varyings.contains(id));
        // The index of a vertex could stay, but llvmpipe then misreads a geometry shader's packs.
        varying.is_some_and(|id| {
            position > 0
                || module.stage == Stage::Geometry
                || !module.is_per_vertex(module.global(id))
        })
    };
    if expand_indices(module, optimiser.passes, &must_go) {
        tepui_opt::optimise_again(module, optimiser, &[]);
    }
}

/// Only scalars and vectors can be selected.
fn can_choose(module: &Module, varying: GlobalId) -> bool {
    let (mut accesses, mut loads_whole) = (0, false);
    for function in module.function_ids() {
        walk(module, function, |body, inst, operands| {
            let (Op::Load | Op::Store | Op::StoreMasked(_), &[pointer, ..]) = (inst.op, operands)
            else {
                return;
            };
            let (root, indices) = body.path(pointer);
            if root == varying.into() && indices.iter().any(|index| index.is_local()) {
                accesses += 1;
                loads_whole |= inst.op == Op::Load && !inst.ty.is_scalar_or_vector();
            }
        });
    }
    accesses <= MAX_ACCESSES && !loads_whole
}
