//! Reads the `draw` commands.

use super::words::{number, numbers};
use crate::Stop;

pub(crate) struct Draw {
    pub topology: Topology,
    pub vertices: Vertices,
    pub instances: u32,
}

#[derive(Clone, Copy)]
pub(crate) enum Topology {
    Points,
    Lines,
    LineStrip,
    LineLoop,
    Triangles,
    TriangleStrip,
    TriangleFan,
    Quads,
    QuadStrip,
    Polygon,
}

pub(crate) enum Vertices {
    /// The corners of rectangles, each given as x, y, width and height.
    Rectangle {
        position: [f32; 4],
        is_in_pixels: bool,
        texture: Option<[f32; 4]>,
    },
    /// Rows of the vertex data.
    Rows { first: usize, count: usize },
}

/// What follows `draw`. `None` for a form that is not supported.
pub(super) fn parse(words: &[&str]) -> Result<Option<Draw>, Stop> {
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
