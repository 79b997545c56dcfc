//! Writes the state as the JSON that `docs/intel-state.md` describes.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};
use tepui_ir::{AddressSpace, Global, GlobalId, LayoutId, Module, Stage};
use tepui_opt::lower::Subroutines;
use tepui_opt::lower::lowered::{block_size, workgroup_size};

use super::names::{Listing, name_of};
use super::{Delivered, Pushed, Slot, State, Surface, UniformWord, distance_counts};
use crate::Device;
use crate::code::{Code, GRF_BYTES};

const FORMAT: u32 = 1;

impl State {
    pub fn side_car(
        &self,
        module: &Module,
        subroutines: &Subroutines,
        code: &Code,
        device: &Device,
    ) -> String {
        let inputs = self.inputs.iter().map(|(slot, input)| {
            let mut entry = slot_entry(slot);
            if input.is_flat {
                entry["flat"] = true.into();
            }
            entry
        });
        let functions = subroutines.functions.iter();
        let [clip_distances, cull_distances] = distance_counts(module);
        let mut all = json!({
            "format": FORMAT,
            "device": device.name,
            "stage": module.stage.short_name(),
            "width": code.width,
            "scratch_bytes": code.scratch_bytes,
            "uniforms": self.uniforms(module, subroutines),
            "subroutines": Value::from_iter(functions.map(|&(name, number)| (module.names.text(name), number))),
            "push": self.push(module),
            "surfaces": Value::from_iter(self.surfaces.iter().map(|&one| self.surface(module, one))),
            "samplers": Value::from_iter(self.samplers.iter().map(|&word| handle(module, word))),
            "attributes": attributes(module),
            "varyings": varyings(module),
            "inputs": Value::from_iter(inputs),
            "outputs": Value::from_iter(self.outputs.iter().map(slot_entry)),
            "clip_distances": clip_distances,
            "cull_distances": cull_distances,
        });
        all[module.stage.description()] = self.stage_section(module, code);
        drop_empty(&mut all);
        format!("{all:#}\n")
    }

    fn uniforms(&self, module: &Module, subroutines: &Subroutines) -> Map<String, Value> {
        let pushed = self.words.iter().filter_map(|word| match word.0 {
            Pushed::Uniform(word) => Some(word.global),
            _ => None,
        });
        let handles = self.surfaces.iter().filter_map(|surface| match surface {
            Surface::Texture(word) | Surface::Image(word, _) => Some(word.global),
            _ => None,
        });
        let used: BTreeSet<GlobalId> = (pushed.chain(handles))
            .chain(self.pulled.keys().copied())
            .collect();
        let mut entries = Map::new();
        for id in used {
            let mut defaults = subroutines.uniforms.iter();
            let default = defaults.find(|pair| pair.0 == id).map(|pair| pair.1);
            let offset = self.pulled.get(&id).copied();
            Listing::add(module, id, offset, default, &mut entries);
        }
        entries
    }

    fn push(&self, module: &Module) -> Value {
        let words = self.words.iter().map(|word| match word.0 {
            Pushed::Uniform(word) => {
                let (name, scalar) = name_of(module, word);
                json!({"uniform": name, "scalar": scalar})
            }
            Pushed::WorkGroups(axis) => json!({"system": "num_work_groups", "scalar": axis}),
            Pushed::LastSample => json!({"system": "last_sample", "scalar": 0}),
            Pushed::FramebufferHeight => json!({"system": "framebuffer_height", "scalar": 0}),
        });
        let ranges = self.ranges.iter().map(|range| {
            let (offset, size) = (range.start * GRF_BYTES, range.regs.len() as u32 * GRF_BYTES);
            json!({"surface": range.surface, "offset": offset, "size": size})
        });
        let per_thread = self.delivered.keys().filter_map(|part| match part {
            Delivered::LocalId(axis) => {
                Some(["local_x", "local_y", "local_z", "local_index"][usize::from(*axis)])
            }
            _ => None,
        });
        let mut push = json!({
            "first_register": self.first_push_register,
            "words": Value::from_iter(words),
            "ranges": Value::from_iter(ranges),
            "per_thread": Value::from_iter(per_thread),
        });
        drop_empty(&mut push);
        push
    }

    fn surface(&self, module: &Module, surface: Surface) -> Value {
        let (kind, mut entry) = match surface {
            Surface::RenderTarget {
                location,
                is_for_all,
            } => (
                "render_target",
                json!({"location": location, "all": is_for_all}),
            ),
            Surface::NullTarget => ("render_target", json!({})),
            Surface::Texture(word) => ("texture", handle(module, word)),
            Surface::Image(word, view) => {
                let mut entry = handle(module, word);
                if let Some(format) = view {
                    entry["format"] = format.name().into();
                }
                ("image", entry)
            }
            Surface::Uniforms => ("uniforms", json!({"size": self.pulled_bytes})),
            Surface::Constants => ("constants", json!({"words": self.constants})),
            Surface::Block { global, element } => block(module, global, element),
            Surface::Counters { binding } => ("atomic_counters", json!({"binding": binding})),
        };
        entry["kind"] = kind.into();
        entry
    }

    fn stage_section(&self, module: &Module, code: &Code) -> Value {
        let mut section = Value::from_iter(self.switches.iter().map(|&key| (key, true)));
        let mut barycentrics = Vec::new();
        for part in self.delivered.keys() {
            match part {
                Delivered::Barycentrics(mode) => barycentrics.push(format!(
                    "{}_{}",
                    if mode.is_linear {
                        "linear"
                    } else {
                        "perspective"
                    },
                    ["pixel", "centroid", "sample"][mode.position as usize]
                )),
                Delivered::Depth => section["source_depth"] = true.into(),
                Delivered::W => section["source_w"] = true.into(),
                Delivered::SampleOffsets => section["position_offset"] = true.into(),
                Delivered::Coverage => section["coverage_mask"] = true.into(),
                Delivered::Dispatch | Delivered::LocalId(_) => {}
            }
        }
        if !barycentrics.is_empty() {
            section["barycentrics"] = barycentrics.into();
        }
        if module.stage == Stage::Compute {
            let size = workgroup_size(module);
            section["local_size"] = size.as_slice().into();
            section["threads"] = crate::thread_count(module, code.width).into();
            section["shared_bytes"] = self.shared_bytes.into();
        }
        section
    }
}

fn drop_empty(object: &mut Value) {
    if let Some(object) = object.as_object_mut() {
        object.retain(|_, value| *value != json!([]) && *value != json!({}));
    }
}

fn handle(module: &Module, word: UniformWord) -> Value {
    let (name, element) = name_of(module, word);
    json!({"uniform": name, "element": element})
}

fn block(module: &Module, id: GlobalId, element: u32) -> (&'static str, Value) {
    let global = module.global(id);
    let ty = module.types.innermost(global.ty);
    let size = block_size(module, global);
    let binding = global.qualifiers.get(LayoutId::Binding).unwrap_or(0);
    let name = module.type_name(ty);
    let kind = match global.space {
        AddressSpace::StorageBlock => "storage_block",
        _ => "uniform_block",
    };
    let entry = json!({"block": name, "element": element, "binding": binding, "size": size});
    (kind, entry)
}

fn slot_entry(slot: &Slot) -> Value {
    match slot {
        Slot::Header => json!({"builtin": "header"}),
        Slot::Position => json!({"builtin": "gl_Position"}),
        Slot::Distances(element) => json!({"builtin": "gl_ClipDistance", "element": element / 4}),
        Slot::Location(location) => json!({"location": location}),
        Slot::SecondColour => json!({"location": 0, "index": 1}),
        Slot::Builtin(name, element) => json!({"builtin": name, "element": element}),
    }
}

fn attributes(module: &Module) -> Value {
    let is_vertex = module.stage == Stage::Vertex;
    let inputs = module.globals.iter();
    let attributes = inputs.filter(|global| is_vertex && global.space == AddressSpace::Input);
    Value::from_iter(attributes.filter_map(|global| {
        let location = global.qualifiers.get(LayoutId::Location)?;
        Some((module.names.text(global.name), location))
    }))
}

/// Transform feedback captures a vertex shader's outputs by name, or by their qualifiers.
fn varyings(module: &Module) -> Value {
    let is_varying =
        |global: &&Global| global.space == AddressSpace::Output && module.stage == Stage::Vertex;
    let mut entries = Map::new();
    for global in module.globals.iter().filter(is_varying) {
        let ty = module.types.innermost(global.ty);
        let block = module.types.as_struct(ty).filter(|one| one.is_block);
        let name = module
            .names
            .text(block.map_or(global.name, |block| block.name));
        let members = block.into_iter().flat_map(|block| &block.members);
        let members = members.map(|one| {
            (
                format!("{name}.{}", module.names.text(one.name)),
                &one.qualifiers,
            )
        });
        for (name, qualifiers) in members.chain([(name.to_owned(), &global.qualifiers)]) {
            let layout = qualifiers
                .layout_values()
                .map(|(id, value)| (id.name(), value));
            entries.insert(name, layout.collect());
        }
    }
    let mut all = Value::from(entries);
    drop_empty(&mut all);
    all
}
