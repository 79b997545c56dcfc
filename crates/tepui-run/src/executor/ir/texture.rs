//! Runs the ops on textures and images.

use std::array;

use tepui_ir::{
    Image, ImageOp, Opaque, Scalar, Stage, TextureKind, TextureOp, TextureOperands as Has,
};

use super::{Machine, Step, poison};
use crate::Stop;
use crate::executor::lockstep::{AXES, neighbours};
use crate::resources::{Detail, Lookup, Texel, Texture, apply_atomic};

impl Machine<'_, '_> {
    pub(super) fn texture(&mut self, op: TextureOp, step: &Step) -> Result<(), Stop> {
        let Some(Opaque::Combined(image)) = self.opaque(step) else {
            return Err(Stop::Unsupported("running a separate sampler".into()));
        };
        for &lane in step.lanes {
            let texture = self.resources.texture(self.handle(step, lane), image);
            let texel = match texture {
                Some(texture) => self.look_up(op, texture, step, lane),
                None => incomplete(op, image),
            };
            self.set_texel(step, lane, texel);
        }
        Ok(())
    }

    fn look_up(&self, op: TextureOp, texture: &Texture, step: &Step, lane: usize) -> Texel {
        let integers = |role| self.integers(step, op.position(role), lane);
        let level = integers(Has::LOD)[0];
        let lookup = || self.lookup(op, texture, step, lane);
        let texel = match op.kind {
            TextureKind::Size => Some(texture.size(level)),
            TextureKind::Levels => Some([texture.level_count() as u32; 4]),
            TextureKind::Samples => Some([1; 4]),
            TextureKind::Fetch => {
                let (position, offset) = (integers(Has::COORDINATE), integers(Has::OFFSET));
                let position = array::from_fn(|axis| position[axis].wrapping_add(offset[axis]));
                Some(texture.fetch(position, level))
            }
            TextureKind::QueryLod => lookup().map(|lookup| texture.query_level(&lookup)),
            TextureKind::Sample if step.ty.is_scalar() => {
                lookup().map(|lookup| [texture.compare(&lookup).to_bits(); 4])
            }
            TextureKind::Sample => lookup().map(|lookup| texture.sample(&lookup)),
            TextureKind::Gather => lookup().map(|lookup| {
                let channel = integers(Has::COMPONENT)[0] as usize % 4;
                match op.position(Has::OFFSETS) {
                    None => texture.gather(&lookup, channel),
                    Some(offsets) => array::from_fn(|index| {
                        let first = step.register(offsets) + 2 * index;
                        let [x, y] = [0, 1].map(|axis| self.registers.get(first + axis, lane));
                        let offset = [x as i32, y as i32, 0];
                        texture.gather(&Lookup { offset, ..lookup }, channel)[3]
                    }),
                }
            }),
        };
        // Magenta and clear, where it reaches the screen.
        let poison = poison(Scalar::F32) as u32;
        texel.unwrap_or([poison, poison | 1 << 31, poison, poison | 1 << 31])
    }

    /// `None` where the result depends on a derivative that a lane is missing for.
    fn lookup(&self, op: TextureOp, texture: &Texture, step: &Step, lane: usize) -> Option<Lookup> {
        let floats = |role| self.floats(step, op.position(role), lane);
        let (coordinate, projector) = self.coordinate(op, step, lane);
        let is_implicit = op.has_implicit_level() && self.module.stage == Stage::Fragment;
        let detail = if op.operands.contains(Has::GRADIENT_X) {
            Detail::Gradients([floats(Has::GRADIENT_X), floats(Has::GRADIENT_Y)])
        } else if is_implicit && (texture.needs_level() || op.kind == TextureKind::QueryLod) {
            let [x, y] = AXES.map(|axis| {
                let [low, high] =
                    neighbours(step.lanes, lane, axis)?.map(|at| self.coordinate(op, step, at).0);
                Some(array::from_fn(|index| high[index] - low[index]))
            });
            Detail::Gradients([x?, y?])
        } else {
            Detail::Level(floats(Has::LOD)[0])
        };
        let has_reference = op.operands.contains(Has::REFERENCE);
        Some(Lookup {
            coordinate,
            reference: has_reference.then(|| floats(Has::REFERENCE)[0] / projector),
            detail,
            bias: floats(Has::BIAS)[0],
            offset: self.integers(step, op.position(Has::OFFSET), lane),
        })
    }

    /// The coordinate after projection, and what it was divided by.
    fn coordinate(&self, op: TextureOp, step: &Step, lane: usize) -> ([f32; 3], f32) {
        let position = op.position(Has::COORDINATE);
        let projector = position.filter(|_| op.projective).map_or(1.0, |position| {
            let last = step.register(position) + step.operand_type(position).width() - 1;
            self.registers.float(last, lane)
        });
        let coordinate = self.floats(step, position, lane);
        (coordinate.map(|x| x / projector), projector)
    }

    pub(super) fn image(&mut self, op: ImageOp, step: &Step) -> Result<(), Stop> {
        let image = self.opaque(step).and_then(Opaque::image);
        let Some(image) = image.filter(|_| op != ImageOp::SubpassLoad) else {
            return Err(Stop::Unsupported("running a subpass input".into()));
        };
        let first_data = 2 + usize::from(image.multisampled);
        for &lane in step.lanes {
            let coordinate = Some(1).filter(|_| step.operands.len() > 1);
            let position = self.integers(step, coordinate, lane);
            let data = self.atomic_data(step, first_data, lane);
            let stored = self.words(step, (op == ImageOp::Store).then_some(first_data), lane);
            let (unit, writes) = (self.handle(step, lane), !self.batch.lanes[lane].is_helper);
            let texel = self.resources.image(unit).map_or([0; 4], |texture| {
                let old = texture.load(position);
                match op {
                    ImageOp::Size => return texture.size(0),
                    ImageOp::Samples => return [1; 4],
                    ImageOp::Store if writes => texture.store(position, stored),
                    ImageOp::Atomic(atomic) if writes => {
                        let new = apply_atomic(atomic, image.texel, old[0].into(), data);
                        texture.store(position, [new as u32; 4]);
                    }
                    _ => {}
                }
                old
            });
            self.set_texel(step, lane, texel);
        }
        Ok(())
    }

    fn opaque(&self, step: &Step) -> Option<Opaque> {
        self.module.types.as_opaque(step.operand_type(0).pointee())
    }

    fn set_texel(&mut self, step: &Step, lane: usize, texel: Texel) {
        let size = self.plan.sizes.of(step.ty);
        for (to, bits) in (step.result..step.result + size).zip(texel) {
            self.registers.set(to, lane, bits.into());
        }
    }

    /// The first components of an operand, with zero for any that are absent.
    fn words<const N: usize>(&self, step: &Step, position: Option<usize>, lane: usize) -> [u32; N] {
        let (first, width) = position.map_or((0, 0), |position| {
            (step.register(position), step.operand_type(position).width())
        });
        array::from_fn(|index| match index < width {
            true => self.registers.get(first + index, lane) as u32,
            false => 0,
        })
    }

    fn floats(&self, step: &Step, position: Option<usize>, lane: usize) -> [f32; 3] {
        self.words(step, position, lane).map(f32::from_bits)
    }

    fn integers(&self, step: &Step, position: Option<usize>, lane: usize) -> [i32; 3] {
        self.words(step, position, lane).map(|bits| bits as i32)
    }
}

/// What an op gives where its unit has no complete texture.
fn incomplete(op: TextureOp, image: Image) -> Texel {
    match op.kind {
        TextureKind::Sample | TextureKind::Fetch => [0, 0, 0, image.texel.encode(1.0) as u32],
        _ => [0; 4],
    }
}
