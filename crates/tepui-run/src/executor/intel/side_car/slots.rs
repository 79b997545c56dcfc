//! Finds which input or output word of the pipeline each component of a slot is.

use rustc_hash::FxHashMap;
use serde_json::Value;
use tepui_ir::{Builtin, Module, Stage};

use super::json::{flag, list, number, text};
use crate::executor::{Interface, Leaf, Variables};

#[derive(Clone, Copy, Default)]
pub(crate) struct Slot {
    pub components: [Component; 4],
    pub is_flat: bool,
    pub follows_shade_model: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) enum Component {
    /// The shader declares nothing there.
    #[default]
    Unused,
    Zero,
    Word(usize),
}

/// The word at each component of all locations.
type Located = FxHashMap<usize, usize>;

pub(super) fn inputs(module: &Module, interface: &Interface, side_car: &Value) -> Vec<Slot> {
    let located = match module.stage {
        Stage::Vertex => attributes(module, &interface.inputs, &side_car["attributes"]),
        _ => by_location(&interface.inputs),
    };
    let slots = list(&side_car["inputs"]);
    slots
        .map(|entry| slot(&interface.inputs, &located, side_car, entry))
        .collect()
}

pub(super) fn outputs(interface: &Interface, side_car: &Value) -> Vec<Slot> {
    let located = by_location(&interface.outputs);
    let read = |entry: &Value| {
        let mut slot = slot(&interface.outputs, &located, side_car, entry);
        if text(&entry["builtin"]) == "header" {
            let keys = ["writes_layer", "writes_viewport", "writes_point_size"];
            for (component, key) in slot.components[1..].iter_mut().zip(keys) {
                if !flag(&side_car["vertex"][key]) {
                    *component = Component::Unused;
                }
            }
        }
        slot
    };
    list(&side_car["outputs"]).map(read).collect()
}

fn used(variables: &Variables) -> impl Iterator<Item = &Leaf> {
    variables.leaves.iter().filter(|leaf| leaf.is_used)
}

fn by_location(variables: &Variables) -> Located {
    let mut located = Located::default();
    for leaf in used(variables).filter(|leaf| leaf.builtin.is_none()) {
        let words = leaf.words().enumerate();
        located.extend(words.filter_map(|(index, word)| Some((leaf.slot(index)?, word))));
    }
    located
}

/// Each column of each element of an attribute has a location, from the one that its name is given.
fn attributes(module: &Module, variables: &Variables, firsts: &Value) -> Located {
    let mut located = by_location(variables);
    for leaves in variables.leaves.chunk_by(|a, b| a.global == b.global) {
        let first = &firsts[module.names.text(module.global(leaves[0].global).name)];
        if !first.is_number() || !leaves[0].is_used {
            continue;
        }
        let columns = leaves.iter().flat_map(|leaf| {
            leaf.words()
                .step_by(leaf.ty.width())
                .map(move |word| (leaf, word))
        });
        for (location, (leaf, word)) in (number(first)..).zip(columns) {
            located.extend(
                (4 * location + leaf.component as usize..).zip(word..word + leaf.ty.width()),
            );
        }
    }
    located
}

fn slot(variables: &Variables, located: &Located, side_car: &Value, entry: &Value) -> Slot {
    let (name, element) = (text(&entry["builtin"]), number(&entry["element"]));
    let word = |builtin, index| variables.builtin(builtin).flat_map(Leaf::words).nth(index);
    let scalars = |builtins: [Option<Builtin>; 4]| {
        builtins.map(|builtin| {
            builtin
                .and_then(|it| word(it, 0))
                .map_or(Component::Zero, Component::Word)
        })
    };
    let each = |word: &dyn Fn(usize) -> Option<usize>| {
        [0, 1, 2, 3].map(|component| word(component).map_or(Component::Unused, Component::Word))
    };
    use Builtin::*;
    let components = match name {
        "" => each(&|component| {
            located
                .get(&(4 * number(&entry["location"]) + component))
                .copied()
        }),
        "header" => scalars([None, Some(Layer), Some(ViewportIndex), Some(PointSize)]),
        "draw" => scalars([BaseVertex, BaseInstance, VertexId, InstanceId].map(Some)),
        "gl_ClipDistance" => each(&|component| {
            let index = 4 * element + component;
            match index.checked_sub(number(&side_car["clip_distances"])) {
                None => word(ClipDistance, index),
                Some(index) => word(CullDistance, index),
            }
        }),
        _ => {
            let is_meant = |leaf: &&Leaf| {
                let (array, index) = leaf.array_and_element();
                index == element
                    && leaf
                        .builtin
                        .is_some_and(|it| it.name() == name || array == name)
            };
            let leaf = used(variables).find(is_meant);
            each(&|component| leaf?.words().nth(component))
        }
    };
    Slot {
        components,
        is_flat: flag(&entry["flat"]),
        follows_shade_model: matches!(name, "gl_Color" | "gl_SecondaryColor"),
    }
}
