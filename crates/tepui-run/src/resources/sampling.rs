//! Filtered lookups, by the rules of the OpenGL specification. The texture must be complete.

use std::array;

use tepui_ir::{Dimension, Scalar};

use super::{Filter, Level, Texel, Texture, Wrap};

/// What chooses the level of detail.
#[derive(Clone, Copy, Debug)]
pub enum Detail {
    Level(f32),
    /// How the coordinate changes along x and along y.
    Gradients([[f32; 3]; 2]),
}

#[derive(Clone, Copy, Debug)]
pub struct Lookup {
    /// In an array, the layer comes after the axes.
    pub coordinate: [f32; 3],
    /// The depth to compare with.
    pub reference: Option<f32>,
    pub detail: Detail,
    pub bias: f32,
    pub offset: [i32; 3],
}

impl Texture {
    /// Whether the level of detail makes any difference to a sample.
    pub fn needs_level(&self) -> bool {
        self.minification.0 != self.magnification || self.last_level() > 0.0
    }

    pub fn sample(&self, lookup: &Lookup) -> Texel {
        self.swizzled(self.filtered(lookup))
    }

    /// The result of a shadow lookup as one number.
    pub fn compare(&self, lookup: &Lookup) -> f32 {
        f32::from_bits(self.filtered(lookup)[0])
    }

    /// One channel of each of the four texels that a linear filter would blend.
    pub fn gather(&self, lookup: &Lookup, channel: usize) -> Texel {
        let level = &self.levels[self.base_level];
        let [x, y, _] = self
            .position(level, lookup)
            .map(|at| (at - 0.5).floor() as i32);
        [[0, 1], [1, 1], [1, 0], [0, 0]].map(|[right, up]| {
            let position = [x.saturating_add(right), y.saturating_add(up), 0];
            let texel = self.texel(level, position, lookup);
            match lookup.reference {
                Some(_) => texel[0],
                None => self.swizzled(texel)[channel],
            }
        })
    }

    /// What `textureQueryLod` gives.
    pub fn query_level(&self, lookup: &Lookup) -> Texel {
        let detail = self.level_of_detail(lookup);
        [self.chosen_level(detail), detail, 0.0, 0.0].map(f32::to_bits)
    }

    /// The last level that a sample can use, counted from the base.
    fn last_level(&self) -> f32 {
        let between = self.minification.1;
        between.map_or(0, |_| self.level_count().saturating_sub(1)) as f32
    }

    fn level_of_detail(&self, lookup: &Lookup) -> f32 {
        let unbiased = match lookup.detail {
            Detail::Level(level) => level,
            Detail::Gradients(gradients) => {
                let scale = self.scale(&self.levels[self.base_level]);
                let [x, y] = gradients.map(|gradient| {
                    let texels = (0..self.shape.axes()).map(|axis| gradient[axis] * scale[axis]);
                    texels.map(|length| length * length).sum::<f32>()
                });
                0.5 * libm::log2f(x.max(y))
            }
        };
        unbiased + lookup.bias + self.bias
    }

    /// Between two levels where they are blended.
    fn chosen_level(&self, detail: f32) -> f32 {
        let level = match self.minification.1 {
            Some(Filter::Linear) => detail,
            _ => (detail + 0.5).ceil() - 1.0,
        };
        level.max(0.0).min(self.last_level())
    }

    fn filtered(&self, lookup: &Lookup) -> Texel {
        let detail = self.level_of_detail(lookup);
        let filter = match detail > 0.0 {
            true => self.minification.0,
            false => self.magnification,
        };
        let chosen = self.chosen_level(detail);
        self.blend(chosen, |level| {
            let level = &self.levels[self.base_level + level as usize];
            let position = self.position(level, lookup);
            let position = match filter {
                Filter::Nearest => position.map(f32::floor),
                Filter::Linear => position.map(|at| at - 0.5),
            };
            let [x, y, z] = array::from_fn(|axis| match axis < self.shape.axes() {
                true => position[axis],
                false => 0.0,
            });
            let row = |y, z| self.blend(x, |x| self.texel(level, [x, y, z], lookup));
            self.blend(z, |z| self.blend(y, |y| row(y, z)))
        })
    }

    /// Interpolates between the values at the integers on either side of `at`.
    fn blend(&self, at: f32, value: impl Fn(i32) -> Texel) -> Texel {
        let (index, weight) = (at.floor() as i32, at - at.floor());
        let low = value(index);
        if weight == 0.0 || !weight.is_finite() || self.format.scalar() != Scalar::F32 {
            return low;
        }
        let [low, high] = [low, value(index.saturating_add(1))].map(|t| t.map(f32::from_bits));
        array::from_fn(|channel| (low[channel] * (1.0 - weight) + high[channel] * weight).to_bits())
    }

    /// How many texels one unit of the coordinate spans.
    fn scale(&self, level: &Level) -> [f32; 3] {
        match self.shape.dimension {
            Dimension::Rect => [1.0; 3],
            _ => level.size.map(|size| size as f32),
        }
    }

    /// The coordinate in texels.
    fn position(&self, level: &Level, lookup: &Lookup) -> [f32; 3] {
        let scale = self.scale(level);
        array::from_fn(|axis| lookup.coordinate[axis] * scale[axis] + lookup.offset[axis] as f32)
    }

    /// A texel after wrapping, from the lookup's layer, and compared with its reference.
    fn texel(&self, level: &Level, position: [i32; 3], lookup: &Lookup) -> Texel {
        let position = array::from_fn(|axis| {
            let size = level.size[axis] as i32;
            match axis < self.shape.axes() {
                true => wrap(self.wraps[axis], position[axis], size),
                false => (libm::rintf(lookup.coordinate[axis]) as i32).clamp(0, size - 1),
            }
        });
        let texel = match level.index(position) {
            Some(index) => level.texels[index],
            None => self.format.round(self.border),
        };
        let Some(reference) = lookup.reference else {
            return texel;
        };
        let depth = f32::from_bits(texel[0]);
        let passes = self.comparison.holds(reference.clamp(0.0, 1.0), depth);
        [f32::from(passes), 0.0, 0.0, 1.0].map(f32::to_bits)
    }
}

/// The result is out of range for the border.
fn wrap(wrap: Wrap, position: i32, size: i32) -> i32 {
    match wrap {
        Wrap::Repeat => position.rem_euclid(size),
        Wrap::MirroredRepeat => {
            let folded = position.rem_euclid(2 * size);
            folded.min(2 * size - 1 - folded)
        }
        Wrap::ClampToEdge => position.clamp(0, size - 1),
        Wrap::ClampToBorder => position,
    }
}
