//! Connects the pipeline's inputs and outputs to registers, by the semantics that the text declares.

use serde_json::Value;
use tepui_ir::layout::location_count;
use tepui_ir::{Builtin, LayoutId, Module, Scalar, Stage};
use tepui_tgsi::Shader;
use tepui_tgsi::code::{File, Semantic};

use super::registers::Registers;
use crate::executor::{Batch, Interface, Leaf, Variables, grid_position};

/// Joins a word of the pipeline, or one half of a double, to a channel of a register.
#[derive(Clone, Copy)]
pub struct Wire {
    pub word: usize,
    scalar: Scalar,
    shift: u32,
    pub register: usize,
    pub channel: usize,
}

impl Wire {
    pub fn encode(&self, bits: u64) -> u32 {
        match self.scalar {
            Scalar::Bool => (bits as u32).wrapping_neg(),
            _ => (bits >> self.shift) as u32,
        }
    }
}

/// The wires of a leaf that starts at this channel, counted over all registers.
pub fn wires(leaf: &Leaf, first: usize) -> impl Iterator<Item = Wire> + use<> {
    let (scalar, width, start) = (leaf.scalar(), leaf.ty.width(), leaf.word);
    let halves = scalar.bytes() as usize / 4;
    (0..leaf.words().len() * halves).map(move |position| {
        let (index, half) = (position / halves, position % halves);
        let column = index / width * (width * halves).next_multiple_of(4);
        let channel = first + column + index % width * halves + half;
        Wire {
            word: start + index,
            scalar,
            shift: 32 * half as u32,
            register: channel / 4,
            channel: channel % 4,
        }
    })
}

/// The semantic of a leaf, and its first channel, counted over all of that semantic's indices.
fn semantic(
    module: &Module,
    all: &Variables,
    leaf: &Leaf,
    is_input: bool,
) -> Option<(Semantic, usize)> {
    let element = leaf.array_and_element().1;
    let Some(builtin) = leaf.builtin else {
        let second = module
            .global(leaf.global)
            .qualifiers
            .get(LayoutId::Index)
            .unwrap_or(0);
        let is_colour = module.stage == Stage::Fragment && !is_input;
        let semantic = if is_colour {
            Semantic::Colour
        } else {
            Semantic::Generic
        };
        return Some((
            semantic,
            (4 * (leaf.location? + second) + leaf.component) as usize,
        ));
    };
    let is_clip = |other: &&Leaf| {
        other.builtin == Some(Builtin::ClipDistance) && module.global(other.global).is_mentioned
    };
    Some(match builtin {
        Builtin::Position | Builtin::FragCoord => (Semantic::Position, 0),
        Builtin::FragDepth => (Semantic::Position, 2),
        Builtin::PointSize => (Semantic::PointSize, 0),
        Builtin::ClipVertex => (Semantic::ClipVertex, 0),
        Builtin::ClipDistance => (Semantic::ClipDistance, element),
        Builtin::CullDistance => {
            let given = module
                .linked_distances
                .first_cull_input
                .filter(|_| is_input);
            let own = all.leaves.iter().filter(is_clip).count();
            (
                Semantic::ClipDistance,
                given.map_or(own, |first| first as usize) + element,
            )
        }
        Builtin::FragColor | Builtin::FragData | Builtin::FrontColor | Builtin::Color => {
            (Semantic::Colour, 4 * element)
        }
        Builtin::FrontSecondaryColor | Builtin::SecondaryColor => (Semantic::Colour, 4),
        Builtin::BackColor => (Semantic::BackColour, 0),
        Builtin::BackSecondaryColor => (Semantic::BackColour, 4),
        Builtin::TexCoord => (Semantic::TexCoord, 4 * element),
        Builtin::SampleMask => (Semantic::SampleMask, element),
        other => (scalar_semantic(other)?, 0),
    })
}

fn scalar_semantic(builtin: Builtin) -> Option<Semantic> {
    Some(match builtin {
        Builtin::FogFragCoord => Semantic::Fog,
        Builtin::PointCoord => Semantic::PointCoord,
        Builtin::FrontFacing => Semantic::Face,
        Builtin::PrimitiveId => Semantic::PrimitiveId,
        Builtin::Layer => Semantic::Layer,
        Builtin::ViewportIndex => Semantic::ViewportIndex,
        Builtin::VertexId => Semantic::VertexId,
        Builtin::InstanceId => Semantic::InstanceId,
        Builtin::SampleId => Semantic::SampleId,
        Builtin::SamplePosition => Semantic::SamplePosition,
        Builtin::HelperInvocation => Semantic::HelperInvocation,
        Builtin::NumWorkGroups => Semantic::GridSize,
        // The pipeline gives only what the source asks for, so the group may have to be worked out.
        Builtin::WorkGroupId | Builtin::GlobalInvocationId => Semantic::BlockId,
        _ => return None,
    })
}

struct Connection {
    file: File,
    wire: Wire,
    builtin: Option<Builtin>,
}

pub struct Ports {
    inputs: Vec<Connection>,
    outputs: Vec<Connection>,
    block_size: [u32; 3],
    thread_id: Option<usize>,
}

/// The file and number of the register that has a semantic.
fn declared(shader: &Shader, semantic: (Semantic, u32), is_input: bool) -> Option<(File, usize)> {
    let mut declarations = shader.declarations.iter();
    let found = declarations
        .find(|d| d.semantic == Some(semantic) && (d.file != File::Output) == is_input)?;
    Some((found.file, found.first as usize))
}

impl Ports {
    pub fn new(module: &Module, interface: &Interface, shader: &Shader, side_car: &Value) -> Ports {
        let attribute = |leaf: &Leaf| {
            let global = module.global(leaf.global);
            let first = side_car["attributes"][module.names.text(global.name)].as_u64()?;
            let element =
                (leaf.word - interface.first_words[leaf.global.index()]) / leaf.words().len();
            let register = first as u32 + element as u32 * location_count(&module.types, leaf.ty);
            Some((4 * register + leaf.component) as usize)
        };
        let connect = |variables: &Variables, is_input: bool| {
            let mut connections = Vec::new();
            for leaf in variables.leaves.iter().filter(|leaf| leaf.is_used) {
                let connection = |file, wire| Connection {
                    file,
                    wire,
                    builtin: leaf.builtin,
                };
                if let Some(first) = attribute(leaf).filter(|_| is_input) {
                    connections
                        .extend(wires(leaf, first).map(|wire| connection(File::Input, wire)));
                } else if let Some((semantic, first)) = semantic(module, variables, leaf, is_input)
                {
                    connections.extend(wires(leaf, first).filter_map(|wire| {
                        let (file, register) =
                            declared(shader, (semantic, wire.register as u32), is_input)?;
                        Some(connection(file, Wire { register, ..wire }))
                    }));
                }
            }
            connections
        };
        let size = |axis: &str| {
            let mut properties = shader.properties.iter();
            let found = properties.find(|p| p.0.strip_prefix("CS_FIXED_BLOCK_") == Some(axis));
            found
                .and_then(|property| property.1.parse().ok())
                .unwrap_or(1)
        };
        Ports {
            inputs: connect(&interface.inputs, true),
            outputs: connect(&interface.outputs, false),
            block_size: ["WIDTH", "HEIGHT", "DEPTH"].map(size),
            thread_id: declared(shader, (Semantic::ThreadId, 0), true).map(|found| found.1),
        }
    }

    pub fn read_inputs(&self, batch: &Batch, registers: &mut Registers) {
        let lanes = batch.lanes.len();
        for Connection {
            file,
            wire,
            builtin,
        } in &self.inputs
        {
            for (lane, &bits) in batch.inputs()[wire.word * lanes..][..lanes]
                .iter()
                .enumerate()
            {
                if let Some(register) = registers.get_mut(*file, wire.register, lane) {
                    register[wire.channel] = match builtin {
                        Some(Builtin::FrontFacing) => (2.0 * bits as f32 - 1.0).to_bits(),
                        Some(Builtin::GlobalInvocationId) => {
                            bits as u32 / self.block_size[wire.channel]
                        }
                        _ => wire.encode(bits),
                    };
                }
            }
        }
        for (lane, number) in (0..lanes).zip(0u32..) {
            if let Some(id) = self
                .thread_id
                .and_then(|at| registers.get_mut(File::SystemValue, at, lane))
            {
                let [x, y, z] = grid_position(number, self.block_size);
                *id = [x, y, z, 0];
            }
        }
    }

    pub fn write_outputs(&self, registers: &Registers, batch: &mut Batch) {
        let lanes = batch.lanes.len();
        batch.outputs_mut().fill(0);
        for Connection { file, wire, .. } in &self.outputs {
            for (lane, bits) in batch.outputs_mut()[wire.word * lanes..][..lanes]
                .iter_mut()
                .enumerate()
            {
                let register = registers.get(*file, wire.register, lane);
                *bits |= u64::from(register.map_or(0, |vector| vector[wire.channel])) << wire.shift;
            }
        }
    }

    /// The word that a channel of an input is interpolated from.
    pub fn float_input(&self, register: i32, channel: u8) -> Option<usize> {
        let wanted = (
            File::Input,
            Scalar::F32,
            register as usize,
            usize::from(channel),
        );
        let mut inputs = self.inputs.iter();
        let found =
            inputs.find(|c| (c.file, c.wire.scalar, c.wire.register, c.wire.channel) == wanted);
        found.map(|connection| connection.wire.word)
    }
}
