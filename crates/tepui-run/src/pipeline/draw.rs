//! One draw, from its vertices to its fragments.

use smallvec::SmallVec;
use tepui_ir::Stage;

use super::assembly::{Assembled, assemble};
use super::clip::Corner;
use super::fragments::FragmentStage;
use super::raster::{Raster, winding};
use super::state::State;
use super::varyings::{Primitive, routes};
use super::vertices::{Source, Vertex};
use super::{Pipeline, fixed_function, position_of};
use crate::Stop;
use crate::script::{Capability, Draw, PolygonMode};

impl Pipeline<'_> {
    pub(super) fn draw(&mut self, draw: &Draw, line: u32) -> Result<(), Stop> {
        let stages = [Stage::Vertex, Stage::Fragment].map(|it| position_of(&self.shaders, it));
        let [vertex, fragment] = stages;
        let shaders = self.shaders.get_disjoint_mut([vertex?, fragment?]);
        let [vertex, fragment] = shaders.map_err(|error| Stop::Failed(error.to_string()))?;
        if self.has_fixed_fragment_stage && !self.resources.units.is_empty() {
            let what = "texturing without a fragment shader";
            return Err(Stop::Unsupported(what.into()));
        }
        let (state, viewport) = (&self.state, self.framebuffer.viewport);
        fixed_function::update(vertex, state);
        fixed_function::update(fragment, state);

        let (data, interface) = (&self.vertex_data, &vertex.interface);
        let source = Source::new(&draw.vertices, data, interface, state, viewport)?;
        source.check_size(draw.instances, interface)?;
        let routes = routes(interface, &fragment.interface, state);
        let is_lazy = !fragment.interface.has_side_effects;
        let demand = is_lazy.then_some((&self.demand, line));
        let framebuffer = &mut self.framebuffer;
        let mut stage = FragmentStage::new(fragment, state, framebuffer, routes, demand);
        for instance in 0..draw.instances {
            let vertices = source.shade(vertex, instance, &mut self.resources)?;
            let corner = |one: &Vertex| Corner::new(one, &vertex.interface, state);
            let corners: Vec<Corner> = vertices.iter().map(corner).collect();
            for assembled in assemble(draw.topology, vertices.len(), state.first_vertex_provokes) {
                let is_front = is_front(&assembled, &corners, state);
                if !is_front && state.has(Capability::CullFace) {
                    continue;
                }
                for piece in pieces(&assembled, state.polygon_mode) {
                    let Some(raster) = Raster::new(&pick(&corners, &piece), viewport) else {
                        continue;
                    };
                    let primitive = Primitive {
                        raster,
                        corners: &pick(&vertices, &piece),
                        provoking: &vertices[assembled.provoking],
                        is_front,
                        id: assembled.id,
                    };
                    stage.shade(&primitive, &mut self.resources)?;
                }
            }
        }
        Ok(())
    }
}

fn pick<'a, T>(all: &'a [T], indices: &[usize]) -> SmallVec<[&'a T; 3]> {
    indices.iter().map(|&index| &all[index]).collect()
}

fn is_front(assembled: &Assembled, corners: &[Corner], state: &State) -> bool {
    assembled.corners.len() < 3
        || (winding(&pick(corners, &assembled.corners)) > 0.0) != state.clockwise_is_front
}

/// The primitive itself, or a triangle's edges or corners.
fn pieces(assembled: &Assembled, mode: PolygonMode) -> Vec<Vec<usize>> {
    match (mode, &assembled.corners[..]) {
        (PolygonMode::Line, &[a, b, c]) => vec![vec![a, b], vec![b, c], vec![c, a]],
        (PolygonMode::Point, &[a, b, c]) => vec![vec![a], vec![b], vec![c]],
        (_, corners) => vec![corners.to_vec()],
    }
}
