//! Where draws write and probes read: the window, or textures.

use super::state::State;
use crate::Picture;
use crate::resources::{Format, Level, Resources, Shape, Texture};

/// The window's colours are the first texture, which no unit holds.
const WINDOW: usize = 0;

pub(super) struct Framebuffer {
    /// The window's size. Binding textures leaves it as it is.
    pub viewport: [usize; 2],
    /// The texture for each colour output.
    pub targets: Vec<usize>,
    source: usize,
    /// The window's, and empty until it is first needed. Textures have none.
    depths: Vec<f32>,
}

impl Framebuffer {
    pub fn new([width, height]: [usize; 2], resources: &mut Resources) -> Framebuffer {
        let level = Level {
            size: [width, height, 1],
            texels: vec![[0; 4]; width * height],
        };
        let window = Texture::new(Shape::D2, Format::RGBA8, vec![level]);
        resources.textures.insert(WINDOW, window);
        Framebuffer {
            viewport: [width, height],
            targets: vec![WINDOW],
            source: WINDOW,
            depths: Vec::new(),
        }
    }

    /// No textures stand for the window.
    pub fn bind(&mut self, textures: &[usize], draws: bool, reads: bool) {
        let textures = match textures {
            [] => &[WINDOW],
            _ => textures,
        };
        if draws {
            self.targets = textures.to_vec();
        }
        if reads {
            self.source = textures[0];
        }
    }

    /// The size that all targets have.
    pub fn draw_size(&self, resources: &Resources) -> [usize; 2] {
        let sizes = (self.targets.iter()).map(|&index| resources.textures[index].levels[0].size);
        [0, 1].map(|axis| sizes.clone().map(|size| size[axis]).min().unwrap_or(0))
    }

    /// What probes read.
    pub fn source<'r>(&self, resources: &'r Resources) -> &'r Texture {
        &resources.textures[self.source]
    }

    /// The depth of each pixel, if draws go to the window.
    pub fn depths(&mut self) -> Option<&mut [f32]> {
        self.depths.resize(self.viewport.iter().product(), 0.0);
        (self.targets == [WINDOW]).then_some(&mut self.depths)
    }

    pub fn clear(&mut self, state: &State, resources: &mut Resources) {
        if let Some(colour) = state.clear_colour {
            for &index in &self.targets {
                let texture = &mut resources.textures[index];
                let texel = texture.format.round(colour.map(f32::to_bits));
                texture.levels[0].texels.fill(texel);
            }
        }
        if let Some(depth) = state.clear_depth
            && let Some(depths) = self.depths()
        {
            depths.fill(depth.clamp(0.0, 1.0));
        }
    }

    pub fn picture(&self, resources: &Resources) -> Picture {
        let texture = self.source(resources);
        let (level, scalar) = (&texture.levels[0], texture.format.scalar());
        let [width, height, _] = level.size;
        let rows = level.texels.chunks(width).take(height).rev();
        let byte = |&bits: &u32| to_byte(scalar.decode(bits.into()) as f32);
        Picture {
            width: width as u32,
            height: height as u32,
            rgba: rows.flatten().flatten().map(byte).collect(),
        }
    }
}

pub(super) fn to_byte(channel: f32) -> u8 {
    libm::rintf(channel * 255.0) as u8
}
