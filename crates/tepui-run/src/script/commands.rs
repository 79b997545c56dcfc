//! Reads one line of `[test]`. Those about textures and probes have files of their own.

use tepui_ir::{Scalar, Stage, Type};

use super::words::{bits, first, number, numbers, numeric_type, unsupported};
use super::{
    BufferScalar, CLIP_PLANES, Capability, Command, Draw, PolygonMode, Setting, Topology, Vertices,
    probes, textures,
};
use crate::Stop;
use crate::resources::{BufferKind, Comparison};

const MAX_BUFFER_BYTES: usize = 1 << 28;
pub(super) const COUNTER_BYTES: u64 = 4;

pub(super) fn parse(words: &[&str], is_es: bool) -> Result<Command, Stop> {
    let unknown = || unsupported(words);
    Ok(match *words {
        ["link", "success"] | ["memory", "barrier", _] | ["hint", ..] => Command::Nothing,
        ["link", "error"] => Command::ExpectLinkError,
        ["clear"] => Command::Clear,
        ["uniform", ty, name, ref values @ ..] => {
            uniform(name, numeric_type(ty).ok_or_else(unknown)?, values)?
        }
        ["light", light, property, "float", ref values @ ..] => {
            let member = light_member(property).ok_or_else(unknown)?;
            let name = format!("gl_LightSource[{light}].{member}");
            uniform(&name, Type::VEC4, values)?
        }
        ["subuniform", stage, uniform, function] => Command::Subroutine {
            stage: shader_stage(stage).ok_or_else(unknown)?,
            uniform: uniform.into(),
            function: function.into(),
        },
        ["compute", "group", ..] => return Err(unknown()),
        ["compute", ref counts @ ..] => Command::Dispatch(numbers(counts)?),
        ["draw", ref rest @ ..] => Command::Draw(draw(rest)?.ok_or_else(unknown)?),
        ["ssbo" | "atomic", ..] => buffer(words)?,
        ["texture" | "texparameter" | "image" | "fb", ..] => textures::parse(words, is_es)?,
        ["probe" | "relative", ..] => Command::Probe(probes::parse(words)?),
        _ => Command::Set(setting(words)?),
    })
}

fn uniform(name: &str, ty: Type, values: &[&str]) -> Result<Command, Stop> {
    let scalar = ty.component().unwrap_or(Scalar::F32);
    // piglit lets the last numbers be left out.
    first(values, 1)?;
    let values = values.iter().chain(std::iter::repeat(&"0"));
    let values = values.take(ty.width() * ty.columns());
    let words: Result<Vec<u64>, Stop> = values.map(|word| bits(scalar, word)).collect();
    Ok(Command::Uniform {
        name: name.into(),
        ty,
        words: words?,
    })
}

fn light_member(property: &str) -> Option<String> {
    let member = property.strip_prefix("GL_")?.to_ascii_lowercase();
    matches!(&*member, "ambient" | "diffuse" | "specular" | "position").then_some(member)
}

fn shader_stage(name: &str) -> Option<Stage> {
    match name {
        "GL_VERTEX_SHADER" => Some(Stage::Vertex),
        "GL_FRAGMENT_SHADER" => Some(Stage::Fragment),
        "GL_COMPUTE_SHADER" => Some(Stage::Compute),
        _ => None,
    }
}

fn setting(words: &[&str]) -> Result<Setting, Stop> {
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

fn buffer(words: &[&str]) -> Result<Command, Stop> {
    let new = |kind, binding: u32, size: u64| match usize::try_from(size) {
        Ok(size @ ..=MAX_BUFFER_BYTES) => Ok(Command::NewBuffer {
            kind,
            binding,
            size,
        }),
        _ => Err(Stop::Unsupported(format!(
            "a buffer of more than {MAX_BUFFER_BYTES} bytes"
        ))),
    };
    let counter_bytes = |count: &str| Ok(COUNTER_BYTES * number::<u64>(count)?);
    match *words {
        ["ssbo", binding, size] => new(BufferKind::Storage, number(binding)?, number(size)?),
        ["atomic", "counters", count] => new(BufferKind::Counters, 0, counter_bytes(count)?),
        ["atomic", "counter", "buffer", binding, count] => new(
            BufferKind::Counters,
            number(binding)?,
            counter_bytes(count)?,
        ),
        ["atomic", "counter", binding, index, value] => {
            let at = counter(binding, counter_bytes(index)?)?;
            Ok(Command::WriteBuffer(at, bits(at.scalar, value)?))
        }
        ["ssbo", binding, "subdata", ty, offset, value] => {
            let at = storage_scalar(ty, binding, offset)?;
            Ok(Command::WriteBuffer(at, bits(at.scalar, value)?))
        }
        _ => Err(unsupported(words)),
    }
}

pub(super) fn counter(binding: &str, offset: u64) -> Result<BufferScalar, Stop> {
    Ok(BufferScalar {
        kind: BufferKind::Counters,
        binding: number(binding)?,
        offset,
        scalar: Scalar::U32,
    })
}

pub(super) fn storage_scalar(ty: &str, binding: &str, offset: &str) -> Result<BufferScalar, Stop> {
    let scalar = numeric_type(ty).filter(|ty| ty.is_scalar());
    Ok(BufferScalar {
        kind: BufferKind::Storage,
        binding: number(binding)?,
        offset: number(offset)?,
        scalar: scalar.and_then(Type::component).ok_or(unsupported(&[ty]))?,
    })
}

/// What follows `draw`. `None` for a form that is not supported.
fn draw(words: &[&str]) -> Result<Option<Draw>, Stop> {
    let rectangle = |position, is_in_pixels, texture| Vertices::Rectangle {
        position,
        is_in_pixels,
        texture,
    };
    let rows = |first, count| {
        let (first, count) = (number(first)?, number(count)?);
        Ok(Vertices::Rows { first, count })
    };
    let strip = "GL_TRIANGLE_STRIP";
    let (mode, vertices, instances) = match *words {
        _ if words.contains(&"patch") => return Ok(None),
        ["rect", "ortho", ref at @ ..] => (strip, rectangle(numbers(at)?, true, None), "1"),
        ["rect", "tex", ref at @ ..] => {
            let [x, y, width, height, texture @ ..] = numbers::<f32, 8>(at)?;
            let position = [x, y, width, height];
            (strip, rectangle(position, false, Some(texture)), "1")
        }
        ["rect", ref at @ ..] => (strip, rectangle(numbers(at)?, false, None), "1"),
        ["instanced", "rect", "ortho", count, ref at @ ..] => {
            (strip, rectangle(numbers(at)?, true, None), count)
        }
        ["instanced", "rect", count, ref at @ ..] => {
            (strip, rectangle(numbers(at)?, false, None), count)
        }
        ["arrays", "instanced", mode, first, count, times] => (mode, rows(first, count)?, times),
        ["arrays", mode, first, count] => (mode, rows(first, count)?, "1"),
        _ => return Ok(None),
    };
    let instances = number(instances)?;
    Ok(topology(mode).map(|topology| Draw {
        topology,
        vertices,
        instances,
    }))
}

fn topology(name: &str) -> Option<Topology> {
    Some(match name {
        "GL_POINTS" => Topology::Points,
        "GL_LINES" => Topology::Lines,
        "GL_LINE_STRIP" => Topology::LineStrip,
        "GL_LINE_LOOP" => Topology::LineLoop,
        "GL_TRIANGLES" => Topology::Triangles,
        "GL_TRIANGLE_STRIP" => Topology::TriangleStrip,
        "GL_TRIANGLE_FAN" => Topology::TriangleFan,
        "GL_QUADS" => Topology::Quads,
        "GL_QUAD_STRIP" => Topology::QuadStrip,
        "GL_POLYGON" => Topology::Polygon,
        _ => return None,
    })
}
