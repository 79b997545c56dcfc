//! Lookups and queries on textures.

use std::array;

use tepui_ir::{ComponentMask, Dimension, Image, Scalar, Stage};
use tepui_tgsi::code::{File, Instruction, Opcode};

use super::registers::Vector;
use super::{Machine, POISON};
use crate::executor::lockstep::{AXES, neighbours};
use crate::resources::{Detail, Lookup, Texture};

/// How many places of the first operand address a texel.
fn coordinate_count(image: Image) -> usize {
    image.dimension.coordinates() + usize::from(image.arrayed)
}

/// The first `count` numbers, and zero for the rest.
fn leading(numbers: [f32; 4], count: usize) -> [f32; 3] {
    array::from_fn(|axis| if axis < count { numbers[axis] } else { 0.0 })
}

impl Machine<'_, '_> {
    pub(super) fn texture(&self, instruction: &Instruction, lane: usize) -> Vector {
        let Some((texture, image)) = self.bound_texture(instruction, lane) else {
            let has_alpha = !matches!(
                instruction.opcode,
                Opcode::Txq | Opcode::Txqs | Opcode::Lodq | Opcode::Tg4
            );
            let one = self.sampler_kind(instruction, lane).encode(1.0) as u32;
            return [0, 0, 0, if has_alpha { one } else { 0 }];
        };
        let integers = |at: usize| {
            self.read(&instruction.sources[at], lane)
                .map(|word| word as i32)
        };
        let lookup = || self.lookup(instruction, texture, image, lane);
        let is_scalar = instruction
            .destination
            .is_some_and(|to| to.mask == ComponentMask::only(0));
        let texel = match instruction.opcode {
            Opcode::Txqs => Some([1; 4]),
            Opcode::Txq => Some(texture.size(integers(0)[0])),
            Opcode::Txf => {
                let (at, offset) = (integers(0), self.offset(instruction, image, lane));
                let has_levels = !matches!(image.dimension, Dimension::Rect | Dimension::Buffer);
                let position = |axis: usize| {
                    i32::from(axis < coordinate_count(image)) * at[axis].wrapping_add(offset[axis])
                };
                Some(texture.fetch(array::from_fn(position), if has_levels { at[3] } else { 0 }))
            }
            Opcode::Lodq => lookup().map(|lookup| texture.query_level(&lookup)),
            Opcode::Tg4 => {
                let channel = if image.shadow {
                    0
                } else {
                    integers(1)[0] as usize % 4
                };
                lookup().map(|lookup| texture.gather(&lookup, channel))
            }
            _ if image.shadow && is_scalar && self.program.has_scalar_shadows => {
                lookup().map(|lookup| [texture.compare(&lookup).to_bits(); 4])
            }
            _ => lookup().map(|lookup| texture.sample(&lookup)),
        };
        texel.unwrap_or([POISON; 4])
    }

    fn sampler(&self, instruction: &Instruction, lane: usize) -> usize {
        let sampler = &instruction.sources[instruction.opcode.source_count() - 1];
        self.registers.index(sampler.register.index, lane)
    }

    /// The type of the texels, as the sampler's view declares it.
    fn sampler_kind(&self, instruction: &Instruction, lane: usize) -> Scalar {
        let (index, mut declarations) = (
            self.sampler(instruction, lane),
            self.program.shader.declarations.iter(),
        );
        let view = declarations.find(|d| d.file == File::SamplerView && d.first as usize == index);
        match view.and_then(|view| view.words.last()).map(String::as_str) {
            Some("SINT" | "UINT") => Scalar::U32,
            _ => Scalar::F32,
        }
    }

    fn bound_texture(&self, instruction: &Instruction, lane: usize) -> Option<(&Texture, Image)> {
        let word = *self
            .program
            .bindings
            .samplers
            .get(&self.sampler(instruction, lane))?;
        let image = instruction.target?.image(Scalar::F32);
        Some((
            self.resources.texture(self.uniforms.words[word], image)?,
            image,
        ))
    }

    fn offset(&self, instruction: &Instruction, image: Image, lane: usize) -> [i32; 3] {
        let source = instruction.sources.get(instruction.opcode.source_count());
        let words = source.map_or([0; 4], |source| self.read(source, lane));
        array::from_fn(|axis| {
            if axis < image.dimension.coordinates() {
                words[axis] as i32
            } else {
                0
            }
        })
    }

    /// The first operand, divided by its projector if it has one.
    fn projected(&self, instruction: &Instruction, lane: usize) -> [f32; 4] {
        let operand = self.read(&instruction.sources[0], lane).map(f32::from_bits);
        let divisor = if instruction.opcode == Opcode::Txp {
            operand[3]
        } else {
            1.0
        };
        operand.map(|number| number / divisor)
    }

    /// Of the first `count` coordinates. `None` where a lane is missing for them.
    fn derivatives(&self, instruction: &Instruction, count: usize, lane: usize) -> Option<Detail> {
        let [x, y] = AXES.map(|axis| {
            let pair = neighbours(&self.active, lane, axis)?;
            let [low, high] = pair.map(|at| self.projected(instruction, at));
            Some(leading(
                array::from_fn(|place| high[place] - low[place]),
                count,
            ))
        });
        Some(Detail::Gradients([x?, y?]))
    }

    /// `None` where the result depends on a derivative that a lane is missing for.
    fn lookup(
        &self,
        instruction: &Instruction,
        texture: &Texture,
        image: Image,
        lane: usize,
    ) -> Option<Lookup> {
        use Opcode::*;
        let (opcode, count) = (instruction.opcode, coordinate_count(image));
        let floats = |at: usize| {
            self.read(&instruction.sources[at], lane)
                .map(f32::from_bits)
        };
        let first = self.projected(instruction, lane);
        let reference = (image.shadow && opcode != Lodq)
            .then(|| *first.get(count.max(2)).unwrap_or(&floats(1)[0]));
        let last = match opcode {
            Txb2 | Txl2 => floats(1)[usize::from(image.shadow && count == 4)],
            _ => first[3],
        };
        let has_derivatives = self.program.shader.stage == Stage::Fragment;
        let is_implicit = has_derivatives && (texture.needs_level() || opcode == Lodq);
        let detail = match opcode {
            Txd => Detail::Gradients(
                [1, 2].map(|at| leading(floats(at), image.dimension.coordinates())),
            ),
            Txl | Txl2 => Detail::Level(last),
            _ if is_implicit && opcode != Tg4 => self.derivatives(instruction, count, lane)?,
            _ => Detail::Level(0.0),
        };
        Some(Lookup {
            coordinate: leading(first, count),
            reference,
            detail,
            bias: if matches!(opcode, Txb | Txb2) {
                last
            } else {
                0.0
            },
            offset: self.offset(instruction, image, lane),
        })
    }
}
