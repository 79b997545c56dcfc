//! Shades the pixels of a primitive in quads, and writes the results.
//!
//! Two things spare most of the work, where the shader has no side effects: quads that no later
//! probe reads are left out, and a primitive whose inputs are constant is shaded once.

use std::ops::Range;

use smallvec::SmallVec;
use tepui_ir::Builtin;

use super::demand::Demand;
use super::framebuffer::Framebuffer;
use super::setup::PrimitiveSetup;
use super::shader::Shader;
use super::state::State;
use super::varyings::{Fragment, Input, Primitive, Route};
use super::word_float;
use crate::Stop;
use crate::executor::{Batch, colour_words};
use crate::resources::{Resources, Texel};
use crate::script::Capability;

const QUADS_IN_BATCH: usize = 16;
/// Of all the primitives of one draw.
const MAX_PIXELS: usize = 1 << 26;

/// A pixel of a quad.
#[derive(Clone, Copy)]
struct Pixel {
    at: [usize; 2],
    is_covered: bool,
}

/// What one invocation has made.
struct Shaded {
    /// For each target that the shader writes, its texture and the texel.
    colours: SmallVec<[(usize, Texel); 1]>,
    depth: Option<f32>,
}

pub(super) struct FragmentStage<'a, 'm> {
    shader: &'a mut Shader<'m>,
    state: &'a State,
    framebuffer: &'a mut Framebuffer,
    routes: Vec<Route>,
    /// With the draw's line. `None` if every pixel must be shaded.
    demand: Option<(&'a Demand, u32)>,
    /// For each target, the output word of each channel.
    channels: Vec<[Option<usize>; 4]>,
    depth_word: Option<usize>,
    tests_depth: bool,
    /// How many pixels the draw has covered. A row without any counts one.
    covered: usize,
}

impl<'a, 'm> FragmentStage<'a, 'm> {
    pub fn new(
        shader: &'a mut Shader<'m>,
        state: &'a State,
        framebuffer: &'a mut Framebuffer,
        routes: Vec<Route>,
        demand: Option<(&'a Demand, u32)>,
    ) -> Self {
        let depth = shader.interface.outputs.builtin(Builtin::FragDepth).next();
        let words = |target| colour_words(shader.module, &shader.interface, target);
        FragmentStage {
            channels: (0..framebuffer.targets.len()).map(words).collect(),
            depth_word: depth.map(|leaf| leaf.word),
            tests_depth: state.has(Capability::DepthTest),
            covered: 0,
            shader,
            state,
            framebuffer,
            routes,
            demand,
        }
    }

    pub fn shade(&mut self, primitive: &Primitive, resources: &mut Resources) -> Result<(), Stop> {
        let inputs: Vec<Input> = self.routes.iter().map(|it| it.input(primitive)).collect();
        let is_constant = inputs.iter().all(|it| matches!(it, Input::Constant(_)));
        let size = self.framebuffer.draw_size(resources);
        let [width, height] = [0, 1].map(|axis| size[axis].min(self.framebuffer.viewport[axis]));
        let demand = self.demand;
        let span = |y: usize| match y < height {
            true if demand.is_none_or(|(demand, line)| demand.wants_row(y, line)) => {
                let span = primitive.raster.span(y);
                span.start.min(width)..span.end.min(width)
            }
            _ => 0..0,
        };
        let rows = primitive.raster.rows();
        let rows = rows.start..rows.end.min(height);
        self.covered += rows.clone().map(|y| span(y).len().max(1)).sum::<usize>();
        if self.covered > MAX_PIXELS {
            let what = format!("a draw of more than {MAX_PIXELS} pixels");
            return Err(Stop::Unsupported(what));
        }
        if is_constant && demand.is_some() && !self.tests_depth {
            let spans = rows.map(|y| (y, span(y)));
            return self.fill(primitive, &inputs, spans, resources);
        }

        let mut pixels = Vec::new();
        for y in (rows.start & !1..rows.end).step_by(2) {
            let spans = [span(y), span(y + 1)];
            let start = spans.iter().filter(|it| !it.is_empty()).map(|it| it.start);
            let columns = start.min().unwrap_or(0) & !1..spans[0].end.max(spans[1].end);
            for x in columns.step_by(2) {
                if demand.is_none_or(|(demand, line)| demand.wants([x, y], line)) {
                    let quad = quad([x, y], &spans);
                    pixels.extend(quad.iter().filter(|_| quad.iter().any(|it| it.is_covered)));
                }
                if pixels.len() == 4 * QUADS_IN_BATCH {
                    self.shade_pixels(primitive, &inputs, &mut pixels, resources)?;
                }
            }
        }
        self.shade_pixels(primitive, &inputs, &mut pixels, resources)
    }

    /// Shades one quad, and gives its colour to every pixel of the spans.
    fn fill(
        &mut self,
        primitive: &Primitive,
        inputs: &[Input],
        spans: impl Iterator<Item = (usize, Range<usize>)>,
        resources: &mut Resources,
    ) -> Result<(), Stop> {
        let spans: Vec<_> = spans.filter(|(_, span)| !span.is_empty()).collect();
        if spans.is_empty() {
            return Ok(());
        }
        let pixels = quad([0, 0], &[0..2, 0..2]);
        let shaded = self.execute(primitive, inputs, &pixels, resources)?;
        for &(target, texel) in shaded[0].iter().flat_map(|shaded| &shaded.colours) {
            let level = &mut resources.textures[target].levels[0];
            for (y, span) in &spans {
                level.texels[y * level.size[0]..][span.clone()].fill(texel);
            }
        }
        Ok(())
    }

    /// Shades whole quads and writes them, which empties `pixels`.
    fn shade_pixels(
        &mut self,
        primitive: &Primitive,
        inputs: &[Input],
        pixels: &mut Vec<Pixel>,
        resources: &mut Resources,
    ) -> Result<(), Stop> {
        if pixels.is_empty() {
            return Ok(());
        }
        let is_early = self.shader.module.modes.early_fragment_tests;
        for pixel in pixels.iter_mut().filter(|it| is_early && it.is_covered) {
            pixel.is_covered = self.passes_depth_test(primitive, pixel.at, None);
        }
        let results = self.execute(primitive, inputs, pixels, resources)?;
        for (pixel, shaded) in pixels.drain(..).zip(results) {
            if let Some(shaded) = shaded
                && (is_early || self.passes_depth_test(primitive, pixel.at, shaded.depth))
            {
                for (target, texel) in shaded.colours {
                    let level = &mut resources.textures[target].levels[0];
                    level.texels[pixel.at[1] * level.size[0] + pixel.at[0]] = texel;
                }
            }
        }
        Ok(())
    }

    /// Gives a result for each pixel that is covered and not discarded.
    fn execute(
        &mut self,
        primitive: &Primitive,
        inputs: &[Input],
        pixels: &[Pixel],
        resources: &mut Resources,
    ) -> Result<Vec<Option<Shaded>>, Stop> {
        let (raster, modes) = (&primitive.raster, &self.shader.module.modes);
        let height = self.framebuffer.draw_size(resources)[1];
        let fragment = |pixel: Pixel, offset: [f32; 2]| {
            let point = [0, 1].map(|axis| pixel.at[axis] as f64 + 0.5 + f64::from(offset[axis]));
            Fragment {
                point,
                sample: raster.sample(point),
                is_helper: !pixel.is_covered,
            }
        };
        let interpolate = |lane: usize, word: usize, offset: [f32; 2]| {
            let (input, at) = (inputs.get(word), fragment(pixels[lane], offset));
            input.map_or(0, |input| input.at(&at, raster, modes, height))
        };
        let setup = PrimitiveSetup {
            primitive,
            routes: &self.routes,
            pixel: &|lane| pixels[lane].at,
            framebuffer_height: height,
        };
        let mut batch = Batch::new(&self.shader.interface, pixels.len());
        batch.interpolate = Some(&interpolate);
        batch.setup = Some(&setup);
        for (lane, &pixel) in pixels.iter().enumerate() {
            let centre = fragment(pixel, [0.0; 2]);
            batch.lanes[lane].is_helper = centre.is_helper;
            for (word, input) in inputs.iter().enumerate() {
                batch.set_input(word, lane, input.at(&centre, raster, modes, height));
            }
        }
        self.shader.execute(&mut batch, resources)?;
        let results = batch.lanes.iter().enumerate().map(|(lane, invocation)| {
            let counts = !invocation.is_helper && !invocation.is_discarded;
            counts.then(|| self.outputs(&batch, lane, resources))
        });
        Ok(results.collect())
    }

    fn outputs(&self, batch: &Batch, lane: usize, resources: &Resources) -> Shaded {
        let mut colours = SmallVec::new();
        for (&target, words) in self.framebuffer.targets.iter().zip(&self.channels) {
            if *words != [None; 4] {
                let format = resources.textures[target].format;
                let mut texel = [0, 0, 0, format.one()];
                for (channel, word) in texel.iter_mut().zip(words) {
                    *channel = word.map_or(*channel, |word| batch.output(word, lane) as u32);
                }
                colours.push((target, format.round(texel)));
            }
        }
        let depth = (self.depth_word).map(|word| word_float(batch.output(word, lane)));
        Shaded { colours, depth }
    }

    /// Also writes the depth, if it passes.
    fn passes_depth_test(&mut self, from: &Primitive, at: [usize; 2], depth: Option<f32>) -> bool {
        let index = at[1] * self.framebuffer.viewport[0] + at[0];
        let Some(depths) = self
            .tests_depth
            .then(|| self.framebuffer.depths())
            .flatten()
        else {
            return true;
        };
        let own = || from.raster.sample(at.map(|at| at as f64 + 0.5)).depth as f32;
        let depth = depth.unwrap_or_else(own).clamp(0.0, 1.0);
        let passes = self.state.depth_test.holds(depth, depths[index]);
        if passes {
            depths[index] = depth;
        }
        passes
    }
}

/// `spans` are those of the quad's two rows.
fn quad([x, y]: [usize; 2], spans: &[Range<usize>; 2]) -> [Pixel; 4] {
    [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[right, up]| Pixel {
        at: [x + right, y + up],
        is_covered: spans[up].contains(&(x + right)),
    })
}
