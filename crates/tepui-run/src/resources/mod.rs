//! What shaders read and write besides their inputs and outputs.

mod buffer;
mod format;
mod sampling;
mod texture;
mod uniforms;

use rustc_hash::FxHashMap;
use tepui_ir::Image;

pub use buffer::{Place, apply_atomic, read_scalar, write_scalar};
pub use format::{Format, Texel};
pub use sampling::{Detail, Lookup};
pub use texture::{Channel, Comparison, Filter, Level, Parameter, Shape, Texture, Wrap};
pub use uniforms::{Uniforms, block_count, first_uniform_buffer};

/// The size of an atomic counter.
pub const COUNTER_BYTES: u64 = 4;

/// Each kind of buffer has binding points of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferKind {
    Storage,
    Counters,
}

/// The buffers, textures and images that all stages share.
#[derive(Debug, Default)]
pub struct Resources {
    pub(crate) buffers: FxHashMap<(BufferKind, u32), Vec<u8>>,
    /// Every texture that has been made. An index into this names one.
    pub(crate) textures: Vec<Texture>,
    /// The textures that were bound to each unit, the latest last.
    pub(crate) units: FxHashMap<u64, Vec<usize>>,
    pub(crate) images: FxHashMap<u64, usize>,
}

impl Resources {
    /// The buffer at a binding point. It is empty if there is none.
    pub fn buffer(&self, kind: BufferKind, binding: u32) -> &[u8] {
        self.buffers.get(&(kind, binding)).map_or(&[], |b| b)
    }

    pub fn buffer_mut(&mut self, kind: BufferKind, binding: u32) -> &mut [u8] {
        (self.buffers.get_mut(&(kind, binding))).map_or(&mut [], |b| b)
    }

    /// What a sampler of this type finds at a unit, if that is a complete texture.
    pub fn texture(&self, unit: u64, sampler: Image) -> Option<&Texture> {
        let shape = Shape::new(sampler.dimension, sampler.arrayed);
        let texture = &self.textures[self.bound(unit, shape)?];
        (!sampler.multisampled && texture.level_count() > 0).then_some(texture)
    }

    pub fn image(&mut self, unit: u64) -> Option<&mut Texture> {
        self.textures.get_mut(*self.images.get(&unit)?)
    }

    /// A unit holds one texture of each shape.
    pub(crate) fn bound(&self, unit: u64, shape: Shape) -> Option<usize> {
        let mut bound = self.units.get(&unit)?.iter().copied();
        bound.rfind(|&index| self.textures[index].shape == shape)
    }
}
