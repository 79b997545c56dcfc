//! Inputs, outputs and system values. A varying's location is its `GENERIC` or `PATCH` index.

use rustc_hash::FxHashMap;
use serde_json::json;
use tepui_ir::layout::location_count;
use tepui_ir::{AddressSpace, Builtin, Global, GlobalId, LayoutId, Qualifier, Scalar, Stage};
use tepui_opt::analysis::interface::Part;
use tepui_source::Diagnostic;

use super::{Layout, builtins, take};
use crate::code::{Code, Declaration, File, Outer, Semantic};
use crate::{too_many, unsupported};

/// What virglrenderer has room for.
const MAX_ATTRIBUTES: u32 = 32;
const MAX_SEMANTIC_INDEX: u32 = 64;
/// From here on, a tessellation control shader's outputs are copies of its built-ins.
const FIRST_MIRROR: u32 = MAX_SEMANTIC_INDEX - 4;

/// Where a scalar or vector of an input or output lies.
#[derive(Clone, Copy)]
pub struct Port {
    pub file: File,
    /// None for a vertex attribute.
    pub semantic: Option<Semantic>,
    /// Counted over all semantic indices, or over all attributes.
    pub first_channel: u32,
    flags: Qualifier,
    stream: u32,
    is_per_vertex: bool,
}

#[derive(Default)]
pub struct Ports {
    numbers: FxHashMap<(File, Semantic, u32), u32>,
    /// Each has the number that the code knows it by, which is its place here.
    declarations: Vec<Declaration>,
    /// The names that the side-car gives for outputs, each with its register and channel.
    named: FxHashMap<GlobalId, (u32, u32)>,
}

impl Ports {
    pub fn contains(&self, file: File, semantic: Semantic) -> bool {
        self.numbers
            .keys()
            .any(|key| (key.0, key.1) == (file, semantic))
    }
}

impl Layout<'_> {
    /// Finds a part of an input or output. `path` leaves out the vertex. With `has_mirrors`, the
    /// last locations are kept for [`Port::mirror`].
    pub fn port(
        &mut self,
        id: GlobalId,
        path: &[u32],
        has_mirrors: bool,
    ) -> Result<Port, Diagnostic> {
        let (module, global) = (self.module, self.module.global(id));
        let part = Part::find(module, id, path);
        let is_input = global.space == AddressSpace::Input;
        let is_attribute = is_input
            && module.stage == Stage::Vertex
            && part.builtin.is_none_or(|builtin| {
                matches!(
                    builtin,
                    Builtin::FixedAttribute | Builtin::Color | Builtin::SecondaryColor
                )
            });
        let file = if is_input { File::Input } else { File::Output };
        let (file, semantic, first_channel) = if is_attribute {
            (file, None, 4 * (self.attribute(id)? + part.skipped))
        } else if let Some(builtin) = part.builtin {
            let found = builtins::locate(module, global.space, builtin, part.skipped);
            let refusal = || unsupported(global.span, &format!("`{}`", builtin.name()));
            let (file, semantic, channel) = found.ok_or_else(refusal)?;
            (file, Some(semantic), channel)
        } else {
            let (semantic, index) = self.user_semantic(global, &part, has_mirrors)?;
            (file, Some(semantic), 4 * index)
        };
        let is_flat = part.ty.component() != Some(Scalar::F32);
        Ok(Port {
            file,
            semantic,
            first_channel: first_channel + part.component,
            flags: part.flags
                | if is_flat {
                    Qualifier::FLAT
                } else {
                    Qualifier::empty()
                },
            stream: part.stream,
            is_per_vertex: module.is_per_vertex(global),
        })
    }

    /// The semantic and index of a varying or colour that the shader declares.
    fn user_semantic(
        &self,
        global: &Global,
        part: &Part,
        has_mirrors: bool,
    ) -> Result<(Semantic, u32), Diagnostic> {
        let is_output = global.space == AddressSpace::Output;
        let semantic = match self.module.stage {
            Stage::Fragment if is_output => Semantic::Colour,
            _ if part.flags.contains(Qualifier::PATCH) => Semantic::Patch,
            _ => Semantic::Generic,
        };
        let missing = || unsupported(global.span, "an input or output without a location");
        let index = part
            .location
            .ok_or_else(missing)?
            .saturating_add(part.skipped);
        let limit = match has_mirrors && is_output && semantic == Semantic::Generic {
            true => FIRST_MIRROR,
            false => MAX_SEMANTIC_INDEX,
        };
        if index >= limit {
            return Err(too_many(global.span, "locations", limit));
        }
        // The second source of a blend counts as the next colour.
        let second = global.qualifiers.get(LayoutId::Index).unwrap_or(0);
        Ok((semantic, index + second))
    }

    /// The first register of a vertex attribute.
    fn attribute(&mut self, id: GlobalId) -> Result<u32, Diagnostic> {
        if let Some(first) = self.homes[id.index()] {
            return Ok(first);
        }
        let global = self.module.global(id);
        let count = location_count(&self.module.types, global.ty);
        let first = take(&mut self.used.attributes, count.into(), MAX_ATTRIBUTES);
        let first = first.ok_or_else(|| too_many(global.span, "attributes", MAX_ATTRIBUTES))?;
        let registers = (first..first + count).map(|index| Declaration::new(File::Input, index, 1));
        self.declarations.extend(registers);
        self.interface
            .add_attribute(self.module.names.text(global.name), first);
        self.homes[id.index()] = Some(first);
        Ok(first)
    }

    /// The port of a built-in that stands for no variable.
    pub fn system_value(semantic: Semantic) -> Port {
        Port {
            file: File::SystemValue,
            semantic: Some(semantic),
            first_channel: 0,
            flags: Qualifier::empty(),
            stream: 0,
            is_per_vertex: false,
        }
    }

    /// The register and channel of one of a port's words.
    pub fn channel(&mut self, port: &Port, word: usize) -> (u32, u8) {
        let position = port.first_channel + word as u32;
        let (index, channel) = (position / 4, (position % 4) as u8);
        let Some(semantic) = port.semantic else {
            return (index, channel);
        };
        let next = self.ports.declarations.len() as u32;
        let number = *self
            .ports
            .numbers
            .entry((port.file, semantic, index))
            .or_insert(next);
        if number == next {
            self.ports.declarations.push(Declaration {
                outer: port.is_per_vertex.then_some(Outer::Vertices),
                semantic: Some((semantic, index)),
                words: port.words(self.module.stage, semantic),
                ..Declaration::new(port.file, number, 1)
            });
        }
        (number, channel)
    }

    /// Has the side-car tell where an output starts, for transform feedback and draw buffers.
    pub fn name_output(&mut self, id: GlobalId) -> Result<(), Diagnostic> {
        let global = self.module.global(id);
        let is_block = self.module.types.contents(global.ty).has_struct;
        if global.builtin.is_none() && !is_block && !self.ports.named.contains_key(&id) {
            let port = self.port(id, &[], false)?;
            let (number, channel) = self.channel(&port, 0);
            self.ports.named.insert(id, (number, channel.into()));
        }
        Ok(())
    }

    /// Numbers the registers in the order of their semantics, so that `POSITION` is the first.
    pub(super) fn number_ports(&mut self, code: &mut Code) {
        let mut declarations = std::mem::take(&mut self.ports.declarations);
        declarations.sort_by_key(|declaration| (declaration.file, declaration.semantic));
        let mut numbers = vec![0; declarations.len()];
        for file in declarations.chunk_by_mut(|one, other| one.file == other.file) {
            for (declaration, number) in file.iter_mut().zip(0..) {
                numbers[declaration.first as usize] = number;
                declaration.first = number;
            }
        }
        let has_attributes = self.module.stage == Stage::Vertex;
        for register in code.instructions.iter_mut().flat_map(|i| i.registers_mut()) {
            match register.file {
                File::Input if has_attributes => {}
                File::Input | File::Output | File::SystemValue => {
                    register.index.offset = numbers[register.index.offset as usize] as i32;
                }
                _ => {}
            }
        }
        for (&id, &(number, component)) in &self.ports.named {
            let name = self.module.names.text(self.module.global(id).name);
            let entry = json!({"index": numbers[number as usize], "component": component});
            self.interface.add("outputs", name, entry);
        }
        self.declarations.append(&mut declarations);
    }
}

impl Port {
    /// The generic output that holds a copy of a built-in of `gl_out`. virglrenderer cannot read
    /// the built-in itself.
    pub fn mirror(&self) -> Option<Port> {
        let offset = match self.semantic? {
            _ if self.file != File::Output || !self.is_per_vertex => return None,
            Semantic::Position => 0,
            Semantic::PointSize => 1,
            Semantic::ClipDistance => 2,
            _ => return None,
        };
        Some(Port {
            semantic: Some(Semantic::Generic),
            first_channel: 4 * (FIRST_MIRROR + offset) + self.first_channel,
            ..*self
        })
    }

    /// What its declaration says after the semantic.
    fn words(&self, stage: Stage, semantic: Semantic) -> Vec<String> {
        let has = |flag| self.flags.contains(flag);
        let mut words = Vec::new();
        if (self.file, stage) == (File::Input, Stage::Fragment) {
            words.push(match semantic {
                _ if has(Qualifier::FLAT) => "CONSTANT",
                _ if has(Qualifier::NOPERSPECTIVE) => "LINEAR",
                Semantic::Position => "LINEAR",
                Semantic::Colour if !has(Qualifier::SMOOTH) => "COLOR",
                _ => "PERSPECTIVE",
            });
            words.extend(has(Qualifier::CENTROID).then_some("CENTROID"));
            words.extend(has(Qualifier::SAMPLE).then_some("SAMPLE"));
        }
        let is_varying = self.file == File::Output && stage != Stage::Fragment;
        words.extend((is_varying && has(Qualifier::INVARIANT)).then_some("INVARIANT"));
        let stream = (self.stream > 0).then(|| format!("STREAM({0},{0},{0},{0})", self.stream));
        stream
            .into_iter()
            .chain(words.into_iter().map(String::from))
            .collect()
    }
}
