//! Textures, their parameters, and access to single texels.

use tepui_ir::Dimension;

use super::{Format, Texel};

/// What OpenGL calls a texture's target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub dimension: Dimension,
    pub arrayed: bool,
}

impl Shape {
    pub const D2: Shape = Shape::new(Dimension::D2, false);

    pub const fn new(dimension: Dimension, arrayed: bool) -> Shape {
        Shape { dimension, arrayed }
    }

    /// How many axes are filtered. In an array, the next one counts layers.
    pub const fn axes(self) -> usize {
        self.dimension.coordinates()
    }

    /// How many numbers address a texel: the axes, and any layer.
    pub const fn coordinates(self) -> usize {
        self.axes() + self.arrayed as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    Nearest,
    Linear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    Repeat,
    MirroredRepeat,
    ClampToEdge,
    ClampToBorder,
}

/// Whether a test passes for less, for equal and for greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comparison([bool; 3]);

impl Comparison {
    pub const LESS: Comparison = Comparison([true, false, false]);
    pub const GREATER: Comparison = Comparison([false, false, true]);

    /// A name such as `lequal`, or an operator such as `<=`.
    pub fn from_name(name: &str) -> Option<Comparison> {
        Some(Comparison(match name {
            "never" => [false, false, false],
            "less" | "<" => [true, false, false],
            "equal" | "==" => [false, true, false],
            "lequal" | "<=" => [true, true, false],
            "greater" | ">" => [false, false, true],
            "notequal" | "!=" => [true, false, true],
            "gequal" | ">=" => [false, true, true],
            "always" => [true, true, true],
            _ => return None,
        }))
    }

    pub fn holds<T: PartialOrd>(self, x: T, y: T) -> bool {
        match x.partial_cmp(&y) {
            Some(order) => self.0[(order as i8 + 1) as usize],
            None => self.0[0] && self.0[2],
        }
    }
}

/// Where a channel of a result comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Of(usize),
    Zero,
    One,
}

#[derive(Clone, Copy, Debug)]
pub enum Parameter {
    /// Within a level, and between levels.
    Minification(Filter, Option<Filter>),
    Magnification(Filter),
    /// For an axis.
    Wrap(usize, Wrap),
    Border([f32; 4]),
    Comparison(Comparison),
    /// How a depth becomes a colour.
    DepthMode([Channel; 4]),
    /// For a channel.
    Swizzle(usize, Channel),
    Bias(f32),
    BaseLevel(usize),
    MaxLevel(usize),
}

#[derive(Clone, Debug)]
pub struct Level {
    pub size: [usize; 3],
    /// Row by row from the bottom, and layer by layer.
    pub texels: Vec<Texel>,
}

impl Level {
    pub fn from_fn(size: [usize; 3], texel: impl Fn([usize; 3]) -> Texel) -> Level {
        let mut texels = Vec::with_capacity(size.iter().product());
        for z in 0..size[2] {
            for y in 0..size[1] {
                texels.extend((0..size[0]).map(|x| texel([x, y, z])));
            }
        }
        Level { size, texels }
    }

    pub(super) fn index(&self, position: [i32; 3]) -> Option<usize> {
        let axes = position.into_iter().zip(self.size);
        axes.rev().try_fold(0, |index, (position, size)| {
            let position = usize::try_from(position).ok().filter(|&at| at < size)?;
            Some(index * size + position)
        })
    }
}

#[derive(Clone, Debug)]
pub struct Texture {
    pub shape: Shape,
    pub format: Format,
    /// At least one.
    pub levels: Vec<Level>,
    pub(super) minification: (Filter, Option<Filter>),
    pub(super) magnification: Filter,
    pub(super) wraps: [Wrap; 3],
    pub(super) border: Texel,
    pub(super) comparison: Comparison,
    pub(super) bias: f32,
    pub(super) base_level: usize,
    max_level: usize,
    depth_mode: [Channel; 4],
    swizzle: [Channel; 4],
}

impl Texture {
    /// A texture that filters by nearest and clamps to its edge.
    pub fn new(shape: Shape, format: Format, levels: Vec<Level>) -> Texture {
        let identity = [0, 1, 2, 3].map(Channel::Of);
        Texture {
            shape,
            format,
            levels,
            minification: (Filter::Nearest, None),
            magnification: Filter::Nearest,
            wraps: [Wrap::ClampToEdge; 3],
            border: [0; 4],
            comparison: Comparison::GREATER,
            bias: 0.0,
            base_level: 0,
            max_level: usize::MAX,
            depth_mode: identity,
            swizzle: identity,
        }
    }

    pub fn set(&mut self, parameter: Parameter) {
        match parameter {
            Parameter::Minification(within, between) => self.minification = (within, between),
            Parameter::Magnification(filter) => self.magnification = filter,
            Parameter::Wrap(axis, wrap) => self.wraps[axis] = wrap,
            Parameter::Border(colour) => self.border = colour.map(f32::to_bits),
            Parameter::Comparison(comparison) => self.comparison = comparison,
            Parameter::DepthMode(channels) => self.depth_mode = channels,
            Parameter::Swizzle(channel, source) => self.swizzle[channel] = source,
            Parameter::Bias(bias) => self.bias = bias,
            Parameter::BaseLevel(level) => self.base_level = level,
            Parameter::MaxLevel(level) => self.max_level = level,
        }
    }

    /// How many levels a shader can reach. An incomplete texture has none.
    pub fn level_count(&self) -> usize {
        let Some(base) = self.levels.get(self.base_level) else {
            return 0;
        };
        let longest = base.size[..self.shape.axes()].iter().max();
        let halvings = longest.map_or(0, |size| size.ilog2() as usize);
        let last = self.max_level.min(self.base_level + halvings);
        match self.minification.1 {
            Some(_) if last >= self.levels.len() || last < self.base_level => 0,
            _ => last.clamp(self.base_level, self.levels.len() - 1) - self.base_level + 1,
        }
    }

    fn level(&self, level: i32) -> Option<&Level> {
        let level = usize::try_from(level).ok()?;
        self.levels.get(self.base_level.checked_add(level)?)
    }

    /// What `textureSize` gives, and last what `textureQueryLevels` does.
    pub fn size(&self, level: i32) -> Texel {
        let [x, y, z] = self.level(level).map_or([0; 3], |level| level.size);
        [x as u32, y as u32, z as u32, self.level_count() as u32]
    }

    /// What `texelFetch` gives.
    pub fn fetch(&self, position: [i32; 3], level: i32) -> Texel {
        let level = self.level(level);
        let texel = level.and_then(|level| Some(level.texels[level.index(position)?]));
        texel.map_or([0; 4], |texel| self.swizzled(texel))
    }

    /// What `imageLoad` gives.
    pub fn load(&self, position: [i32; 3]) -> Texel {
        let level = &self.levels[0];
        level.index(position).map_or([0; 4], |at| level.texels[at])
    }

    /// What `imageStore` does.
    pub fn store(&mut self, position: [i32; 3], texel: Texel) {
        let level = &mut self.levels[0];
        if let Some(index) = level.index(position) {
            level.texels[index] = self.format.round(texel);
        }
    }

    pub(super) fn swizzled(&self, texel: Texel) -> Texel {
        let pick = |texel: Texel, channels: [Channel; 4]| {
            channels.map(|channel| match channel {
                Channel::Of(index) => texel[index],
                Channel::Zero => 0,
                Channel::One => self.format.one(),
            })
        };
        match self.format == Format::DEPTH {
            true => pick(pick(texel, self.depth_mode), self.swizzle),
            false => pick(texel, self.swizzle),
        }
    }
}
