//! Clips a primitive against the view volume and the user's planes.

use std::array;

use tepui_ir::Builtin;

use super::state::State;
use super::vertices::Vertex;
use super::word_float;
use crate::executor::Interface;
use crate::script::{CLIP_PLANES, Capability};

/// A point of a primitive, as the weight of each of its corners.
pub(super) type Weights = [f64; 3];

/// What the rasteriser needs of a vertex.
pub(super) struct Corner {
    pub position: [f64; 4],
    pub point_size: f64,
    /// Its distance from each plane that clips. The inside is not negative.
    clip_distances: Vec<f64>,
    cull_distances: Vec<f64>,
}

impl Corner {
    pub fn new(vertex: &Vertex, interface: &Interface, state: &State) -> Corner {
        let read = |builtin| -> Vec<f64> {
            let words = interface.outputs.builtin(builtin).flat_map(|l| l.words());
            words.map(|word| word_float(vertex[word]).into()).collect()
        };
        let position: [f64; 4] = read(Builtin::Position).try_into().unwrap_or_default();
        let [x, y, z, w] = position;
        let mut clip_distances = vec![w + x, w - x, w + y, w - y, w + z, w - z];
        for plane in (0..CLIP_PLANES).filter(|&plane| state.has(Capability::ClipPlane(plane))) {
            let written = read(Builtin::ClipDistance);
            if !written.is_empty() {
                clip_distances.extend(written.get(plane));
                continue;
            }
            let eye = read(Builtin::ClipVertex).try_into().unwrap_or(position);
            clip_distances.push(dot(state.clip_planes[plane], eye));
        }
        let written_size = read(Builtin::PointSize).first().copied();
        let point_size = written_size.filter(|_| state.has(Capability::ProgramPointSize));
        Corner {
            position,
            point_size: point_size.unwrap_or(1.0).max(1.0),
            clip_distances,
            cull_distances: read(Builtin::CullDistance),
        }
    }
}

fn dot(x: [f32; 4], y: [f64; 4]) -> f64 {
    x.into_iter().zip(y).map(|(x, y)| f64::from(x) * y).sum()
}

/// What some number that each corner has comes to at a point.
pub(super) fn blend(corners: &[&Corner], at: Weights, number: impl Fn(&Corner) -> f64) -> f64 {
    let terms = corners.iter().zip(at).filter(|(_, weight)| *weight != 0.0);
    terms.map(|(corner, weight)| weight * number(corner)).sum()
}

/// The outline of what is left of a point, line or triangle. It is empty if nothing is.
pub(super) fn clip(corners: &[&Corner]) -> Vec<Weights> {
    let is_culled = (0..corners[0].cull_distances.len())
        .any(|plane| corners.iter().all(|it| it.cull_distances[plane] < 0.0));
    let mut distances = corners.iter().flat_map(|corner| &corner.clip_distances);
    if is_culled || distances.any(|distance| distance.is_nan()) {
        return Vec::new();
    }
    let whole = (0..corners.len()).map(|corner| array::from_fn(|at| f64::from(at == corner)));
    let mut outline: Vec<Weights> = whole.collect();
    for plane in 0..corners[0].clip_distances.len() {
        let distance = |at: Weights| blend(corners, at, |corner| corner.clip_distances[plane]);
        let mut kept = Vec::with_capacity(outline.len() + 1);
        for (index, &from) in outline.iter().enumerate() {
            let to = outline[(index + 1) % outline.len()];
            let (near, far) = (distance(from), distance(to));
            if near >= 0.0 {
                kept.push(from);
            }
            // A line has no edge back to its start.
            let is_edge = corners.len() > 2 || index == 0;
            if is_edge && (near >= 0.0) != (far >= 0.0) {
                let share = near / (near - far);
                kept.push(array::from_fn(|at| from[at] + share * (to[at] - from[at])));
            }
        }
        outline = kept;
    }
    outline
}
