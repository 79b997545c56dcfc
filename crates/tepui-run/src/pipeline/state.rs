//! The settings that draws, clears and probes look at.

use tepui_ir::Stage;

use crate::resources::Comparison;
use crate::script::{CLIP_PLANES, Capability, PolygonMode, Setting};

/// By columns.
pub(super) type Matrix = [[f32; 4]; 4];

pub(super) const IDENTITY: Matrix = [
    [1.0, 0.0, 0.0, 0.0],
    [0.0, 1.0, 0.0, 0.0],
    [0.0, 0.0, 1.0, 0.0],
    [0.0, 0.0, 0.0, 1.0],
];

pub(super) struct State {
    pub clear_colour: Option<[f32; 4]>,
    pub clear_depth: Option<f32>,
    pub colour: [f32; 4],
    pub clip_planes: [[f32; 4]; CLIP_PLANES],
    /// No command changes the other matrices.
    pub projection: Matrix,
    pub flat_shading: bool,
    pub first_vertex_provokes: bool,
    pub clockwise_is_front: bool,
    pub polygon_mode: PolygonMode,
    pub depth_test: Comparison,
    pub tolerance: [f32; 4],
    pub block_element: u32,
    pub active_stage: Option<Stage>,
    enabled: Vec<Capability>,
}

impl State {
    pub fn new(is_es: bool) -> State {
        State {
            clear_colour: None,
            clear_depth: None,
            colour: [1.0; 4],
            clip_planes: [[0.0; 4]; CLIP_PLANES],
            projection: IDENTITY,
            flat_shading: false,
            first_vertex_provokes: false,
            clockwise_is_front: false,
            polygon_mode: PolygonMode::Fill,
            depth_test: Comparison::LESS,
            tolerance: [0.01; 4],
            block_element: 0,
            active_stage: None,
            enabled: Vec::from_iter(is_es.then_some(Capability::ProgramPointSize)),
        }
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.enabled.contains(&capability)
    }

    /// `size` is that of the framebuffer.
    pub fn apply(&mut self, setting: Setting, size: [usize; 2]) {
        match setting {
            Setting::ClearColour(colour) => self.clear_colour = Some(colour),
            Setting::ClearDepth(depth) => self.clear_depth = Some(depth),
            Setting::Colour(colour) => self.colour = colour,
            Setting::Enable(capability, is_on) => {
                self.enabled.retain(|other| *other != capability);
                self.enabled.extend(is_on.then_some(capability));
            }
            Setting::ClipPlane(index, plane) => self.clip_planes[index] = plane,
            Setting::Orthographic(sides) => {
                let whole = [0.0, size[0] as f32, 0.0, size[1] as f32];
                self.projection = orthographic(sides.unwrap_or(whole));
            }
            Setting::Frustum(sides) => self.projection = frustum(sides),
            Setting::FlatShading(is_on) => self.flat_shading = is_on,
            Setting::FirstVertexProvokes(is_on) => self.first_vertex_provokes = is_on,
            Setting::ClockwiseIsFront(is_on) => self.clockwise_is_front = is_on,
            Setting::PolygonMode(mode) => self.polygon_mode = mode,
            Setting::DepthTest(comparison) => self.depth_test = comparison,
            Setting::Tolerance(tolerance) => self.tolerance = tolerance,
            Setting::BlockElement(element) => self.block_element = element,
            Setting::ActiveStage(stage) => self.active_stage = Some(stage),
        }
    }
}

fn orthographic([left, right, bottom, top]: [f32; 4]) -> Matrix {
    let (width, height) = (right - left, top - bottom);
    [
        [2.0 / width, 0.0, 0.0, 0.0],
        [0.0, 2.0 / height, 0.0, 0.0],
        [0.0, 0.0, -1.0, 0.0],
        [-(right + left) / width, -(top + bottom) / height, 0.0, 1.0],
    ]
}

fn frustum([left, right, bottom, top, near, far]: [f32; 6]) -> Matrix {
    let (width, height, depth) = (right - left, top - bottom, far - near);
    let (x, y) = ((right + left) / width, (top + bottom) / height);
    [
        [2.0 * near / width, 0.0, 0.0, 0.0],
        [0.0, 2.0 * near / height, 0.0, 0.0],
        [x, y, -(far + near) / depth, -1.0],
        [0.0, 0.0, -2.0 * far * near / depth, 0.0],
    ]
}
