//! Reads the commands that only change state.

use tepui_ir::Stage;

use super::words::{number, numbers, unsupported};
use crate::Stop;
use crate::resources::Comparison;

/// A change to state that only later commands look at.
#[derive(Clone, Copy)]
pub(crate) enum Setting {
    ClearColour([f32; 4]),
    ClearDepth(f32),
    Colour([f32; 4]),
    Enable(Capability, bool),
    ClipPlane(usize, [f32; 4]),
    /// Left, right, bottom and top; without them, those of the framebuffer.
    Orthographic(Option<[f32; 4]>),
    /// Left, right, bottom, top, near and far.
    Frustum([f32; 6]),
    FlatShading(bool),
    FirstVertexProvokes(bool),
    ClockwiseIsFront(bool),
    PolygonMode(PolygonMode),
    DepthTest(Comparison),
    Tolerance([f32; 4]),
    /// Which element of an array of blocks `uniform` sets.
    BlockElement(u32),
    /// The only stage whose uniforms `uniform` sets.
    ActiveStage(Stage),
}

pub(crate) const CLIP_PLANES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Capability {
    ClipPlane(usize),
    DepthTest,
    CullFace,
    TwoSidedColour,
    ProgramPointSize,
}

#[derive(Clone, Copy, Default)]
pub(crate) enum PolygonMode {
    #[default]
    Fill,
    Line,
    Point,
}

pub(super) fn shader_stage(name: &str) -> Option<Stage> {
    match name {
        "GL_VERTEX_SHADER" => Some(Stage::Vertex),
        "GL_FRAGMENT_SHADER" => Some(Stage::Fragment),
        "GL_COMPUTE_SHADER" => Some(Stage::Compute),
        _ => None,
    }
}

pub(super) fn parse(words: &[&str]) -> Result<Setting, Stop> {
    let unknown = || unsupported(words);
    Ok(match *words {
        ["clear", "color", ref colour @ ..] => Setting::ClearColour(numbers(colour)?),
        ["clear", "depth", depth] => Setting::ClearDepth(number(depth)?),
        ["color", ref colour @ ..] => Setting::Colour(numbers(colour)?),
        [verb @ ("enable" | "disable"), name] => {
            Setting::Enable(capability(name).ok_or_else(unknown)?, verb == "enable")
        }
        ["clip", "plane", index, ref plane @ ..] => {
            Setting::ClipPlane(clip_plane(index).ok_or_else(unknown)?, numbers(plane)?)
        }
        ["ortho"] => Setting::Orthographic(None),
        ["ortho", ref sides @ ..] => Setting::Orthographic(Some(numbers(sides)?)),
        ["frustum", ref sides @ ..] => Setting::Frustum(numbers(sides)?),
        ["shade", "model", model @ ("flat" | "smooth")] => Setting::FlatShading(model == "flat"),
        ["provoking", "vertex", which @ ("first" | "last")] => {
            Setting::FirstVertexProvokes(which == "first")
        }
        ["frontface", way @ ("cw" | "ccw")] => Setting::ClockwiseIsFront(way == "cw"),
        ["polygon", "mode", "GL_FRONT_AND_BACK", mode] => Setting::PolygonMode(match mode {
            "GL_FILL" => PolygonMode::Fill,
            "GL_LINE" => PolygonMode::Line,
            "GL_POINT" => PolygonMode::Point,
            _ => return Err(unknown()),
        }),
        ["depthfunc", name] => {
            let name = name.trim_start_matches("GL_").to_ascii_lowercase();
            Setting::DepthTest(Comparison::from_name(&name).ok_or_else(unknown)?)
        }
        ["tolerance", ref channels @ ..] => Setting::Tolerance(numbers(channels)?),
        ["ubo", "array", "index", index] => Setting::BlockElement(number(index)?),
        ["active", "shader", "program", stage] => {
            Setting::ActiveStage(shader_stage(stage).ok_or_else(unknown)?)
        }
        _ => return Err(unknown()),
    })
}

fn clip_plane(index: &str) -> Option<usize> {
    index.parse().ok().filter(|&index| index < CLIP_PLANES)
}

fn capability(name: &str) -> Option<Capability> {
    Some(match name {
        "GL_DEPTH_TEST" => Capability::DepthTest,
        "GL_CULL_FACE" => Capability::CullFace,
        "GL_VERTEX_PROGRAM_TWO_SIDE" => Capability::TwoSidedColour,
        "GL_PROGRAM_POINT_SIZE" => Capability::ProgramPointSize,
        _ => {
            let plane = name.strip_prefix("GL_CLIP_PLANE");
            Capability::ClipPlane(clip_plane(
                plane.or(name.strip_prefix("GL_CLIP_DISTANCE"))?,
            )?)
        }
    })
}
