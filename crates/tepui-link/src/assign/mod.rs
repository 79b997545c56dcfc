//! Gives locations and bindings to what has none, so that all stages agree. SPIR-V matches by
//! these alone. A lone stage is a program of one.

mod bindings;
mod distances;
mod locations;
mod slots;

pub use bindings::{BindingBases, BindingStyle, add_binding_bases, assign_bindings};
pub use locations::assign_locations;

use rustc_hash::FxHashMap;
use tepui_ir::{LayoutId, Module};

use crate::declared::Declared;
use slots::Slots;

/// The numbers that a declaration takes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Need {
    /// Declarations of different ranges may have the same number.
    range: u32,
    lowest: u32,
    count: u32,
}

/// Gives one number to all declarations of a name, in the order of declaration.
fn assign_by_name(stages: &mut [Module], id: LayoutId, needs: impl Fn(Declared) -> Option<Need>) {
    let mut ranges: FxHashMap<u32, Slots> = FxHashMap::default();
    let mut wanting = Vec::new();
    for (stage, module) in stages.iter().enumerate() {
        for global in module.global_ids() {
            let declared = Declared::new(module, module.global(global));
            let Some(need) = needs(declared).filter(|_| !declared.is_builtin()) else {
                continue;
            };
            let key = || (need, declared.space, declared.name.to_owned());
            match declared.layout(id) {
                Some(number) => (ranges.entry(need.range).or_default()).reserve(number, need.count),
                None => wanting.push((stage, global, key())),
            }
        }
    }
    let mut assigned = FxHashMap::default();
    for (stage, global, key) in wanting {
        let need = key.0;
        let slots = ranges.entry(need.range).or_default();
        let number = *assigned.entry(key).or_insert_with(|| match need.count {
            0 => need.lowest,
            count => slots.allocate(need.lowest, count),
        });
        let qualifiers = &mut stages[stage].global_mut(global).qualifiers;
        qualifiers.resolve(id, number);
    }
}
