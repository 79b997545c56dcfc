//! `trim-varyings`: passes on only what the next stage needs and cannot know.
//!
//! An input that is always the same constant becomes that constant, and one that always equals
//! another input becomes that input. Then the stores of all output components that nothing reads
//! are dropped, and the optimiser removes the code behind them. No component changes its place.

use rustc_hash::FxHashMap;
use tepui_ir::{AddressSpace, ComponentMask, Global, Module, Precision, Qualifier, Scalar};
use tepui_source::Name;

use super::boundary::Boundary;
use super::homes::{Cell, Home, Homes};
use super::side::{Leaf, Path};
use super::writes::History;

/// The new homes of the outputs and of the inputs, for each side where any component moves.
pub fn plan(boundary: &Boundary, producer: &mut Module) -> [Option<Homes>; 2] {
    let inputs = forward(boundary);
    let mut kept = boundary.held.clone();
    for (output, input) in boundary.links() {
        let stays = |&component: &usize| {
            inputs.get(input, component)
                == Home::Lane {
                    cell: input,
                    component,
                }
        };
        kept[output] = kept[output]
            | boundary.inputs.leaves[input]
                .read
                .iter()
                .filter(stays)
                .collect();
    }
    let outputs = drop_others(boundary, &kept, producer);
    [outputs, inputs].map(Homes::unless_unchanged)
}

/// All that decides what the next stage sees in a component.
#[derive(PartialEq, Eq, Hash)]
struct Signal<'a> {
    history: &'a History,
    scalar: Scalar,
    flags: Qualifier,
    precisions: [Precision; 2],
}

fn forward(boundary: &Boundary) -> Homes {
    let mut homes = Homes::new(&boundary.inputs);
    let mut first_carriers: FxHashMap<Signal, Home> = FxHashMap::default();
    let leaves = boundary.inputs.leaves.iter().enumerate();
    for (index, input) in leaves.filter(|(_, input)| input.pin.is_none()) {
        let mut find = |component: usize| {
            let own = Home::Lane {
                cell: index,
                component,
            };
            let Some(source) = boundary.sources[index] else {
                return constant(input, &History::default()).unwrap_or(own);
            };
            let (output, history) = (
                &boundary.outputs.leaves[source],
                &boundary.writes.histories[source][component],
            );
            let signal = Signal {
                history,
                scalar: input.scalar(),
                flags: boundary.interpolation(input)
                    | (output.flags & (Qualifier::INVARIANT | Qualifier::PRECISE)),
                precisions: [output.precision, input.precision],
            };
            constant(input, history).unwrap_or_else(|| *first_carriers.entry(signal).or_insert(own))
        };
        let found: Vec<(usize, Home)> = input
            .read
            .iter()
            .map(|component| (component, find(component)))
            .collect();
        if found
            .iter()
            .any(|&(component, home)| home != homes.get(index, component))
        {
            for (component, home) in found {
                homes.set(index, component, home);
            }
        }
    }
    homes
}

/// Reading a `sample` input makes the shader run for each sample, so it must go on reading one.
pub fn constant(input: &Leaf, history: &History) -> Option<Home> {
    history
        .constant()
        .filter(|_| !input.has(Qualifier::SAMPLE))
        .map(Home::Constant)
}

/// Drops the output components that are not `kept`. What the stage reads back becomes private.
fn drop_others(boundary: &Boundary, kept: &[ComponentMask], producer: &mut Module) -> Homes {
    let mut homes = Homes::new(&boundary.outputs);
    for (index, output) in boundary.outputs.leaves.iter().enumerate() {
        let kept = kept[index];
        // The optimiser may fill the gaps of a vector with undefined components, which cost nothing.
        let is_wasteful = if kept.is_empty() {
            History::is_stored
        } else {
            History::is_defined
        };
        let used = boundary.writes.select(index, is_wasteful) | output.read;
        if used | kept == kept {
            continue;
        }
        homes.evict(index);
        if output.read | kept != kept {
            let cell = homes.add_cell(private_cell(output, producer));
            for component in output.read.iter() {
                homes.set(index, component, Home::Lane { cell, component });
            }
        }
        for component in kept.iter() {
            homes.set(
                index,
                component,
                Home::Lane {
                    cell: index,
                    component,
                },
            );
        }
    }
    homes
}

fn private_cell(output: &Leaf, module: &mut Module) -> Cell {
    let mut global = Global::new(Name::NONE, output.ty, AddressSpace::Private);
    global.qualifiers.precision = output.precision;
    (global.is_mentioned, global.is_written) = (true, true);
    Cell {
        global: module.add_global(global),
        path: Path::new(),
        ty: output.ty,
        precision: output.precision,
    }
}
