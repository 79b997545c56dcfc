//! Follows the side-car: which uniform, texture and buffer each register stands for.

use rustc_hash::FxHashMap;
use serde_json::Value;
use tepui_ir::{AddressSpace, Module, Opaque, Scalar};

use super::ports::{Wire, wires};
use super::registers::Vector;
use crate::executor::{Interface, Leaf};
use crate::resources::{Uniforms, block_count, first_uniform_buffer};

#[derive(Default)]
pub struct Bindings {
    /// The `CONST` registers, with the tables filled in.
    initial: Vec<Vector>,
    uniforms: Vec<Wire>,
    /// The word and the register of each subroutine uniform.
    subroutine_uniforms: Vec<(usize, usize)>,
    /// The number that chooses each function.
    subroutine_numbers: Vec<u32>,
    /// The word that holds the unit of each `SAMP` and `IMAGE`.
    pub samplers: FxHashMap<usize, usize>,
    pub images: FxHashMap<usize, usize>,
    /// The buffer of each block of constants, and the binding of each `BUFFER`.
    pub uniform_blocks: FxHashMap<usize, u32>,
    pub storage_blocks: FxHashMap<usize, u32>,
    pub shared_size: usize,
}

fn number(value: &Value) -> Option<usize> {
    value.as_u64().map(|number| number as usize)
}

/// The first register of a leaf, where each element of its array takes `size`.
fn register_of(section: &Value, leaf: &Leaf, size: usize) -> Option<usize> {
    let (name, element) = leaf.array_and_element();
    Some(number(&section[name]["index"])? + element * size)
}

impl Bindings {
    pub fn new(module: &Module, interface: &Interface, side_car: &Value) -> Bindings {
        let stage = &side_car["stages"][module.stage.short_name()];
        let function_number = |name| number(&stage["subroutines"][module.names.text(name)]);
        let mut bindings = Bindings {
            subroutine_numbers: (module.functions.iter())
                .map(|function| function_number(function.name).unwrap_or(0) as u32)
                .collect(),
            shared_size: number(&stage["shared_size"]).unwrap_or(0),
            ..Bindings::default()
        };
        for leaf in &interface.uniforms.leaves {
            bindings.add_uniform(module, stage, leaf);
        }
        let entries = stage["uniforms"].as_object().into_iter().flatten();
        for (_, table) in entries.filter(|entry| entry.0.starts_with('#')) {
            let words = table["initial"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(number);
            for (position, word) in (4 * number(&table["index"]).unwrap_or(0)..).zip(words) {
                bindings.reserve(position / 4);
                bindings.initial[position / 4][position % 4] = word as u32;
            }
        }
        bindings.add_blocks(module, stage);
        bindings
    }

    fn reserve(&mut self, register: usize) {
        self.initial
            .resize(self.initial.len().max(register + 1), [0; 4]);
    }

    fn add_uniform(&mut self, module: &Module, stage: &Value, leaf: &Leaf) -> Option<()> {
        let single = |section| register_of(&stage[section], leaf, 1);
        match module.types.as_opaque(leaf.ty) {
            Some(Opaque::Storage(_)) => _ = self.images.insert(single("images")?, leaf.word),
            Some(Opaque::Subroutine(_)) => {
                self.reserve(single("uniforms")?);
                self.subroutine_uniforms
                    .push((leaf.word, single("uniforms")?));
            }
            Some(_) => _ = self.samplers.insert(single("samplers")?, leaf.word),
            None => {
                let is_wide = leaf.scalar() == Scalar::F64 && leaf.ty.width() > 2;
                let size = leaf.ty.columns() * (1 + usize::from(is_wide));
                let first = register_of(&stage["uniforms"], leaf, size)?;
                self.reserve(first + size - 1);
                self.uniforms.extend(wires(leaf, 4 * first));
            }
        }
        Some(())
    }

    fn add_blocks(&mut self, module: &Module, stage: &Value) {
        for (id, global) in module.global_ids().zip(&module.globals) {
            let entry =
                |section| &stage[section][module.type_name(module.types.innermost(global.ty))];
            let (blocks, entry, first) = match global.space {
                AddressSpace::UniformBlock => (
                    &mut self.uniform_blocks,
                    entry("uniform_blocks"),
                    first_uniform_buffer(module, id),
                ),
                AddressSpace::StorageBlock => {
                    let entry = entry("storage_blocks");
                    (
                        &mut self.storage_blocks,
                        entry,
                        number(&entry["binding"]).unwrap_or(0) as u32,
                    )
                }
                _ => continue,
            };
            if let Some(index) = number(&entry["index"]) {
                blocks.extend((index..).zip(first..first + block_count(&module.types, global.ty)));
            }
        }
    }

    /// The `CONST` registers.
    pub fn constants(&self, uniforms: &Uniforms) -> Vec<Vector> {
        let mut constants = self.initial.clone();
        for wire in &self.uniforms {
            constants[wire.register][wire.channel] = wire.encode(uniforms.words[wire.word]);
        }
        for &(word, register) in &self.subroutine_uniforms {
            let chosen = self.subroutine_numbers.get(uniforms.words[word] as usize);
            constants[register][0] = chosen.copied().unwrap_or(0);
        }
        constants
    }
}
