//! Compares what was drawn or computed with what a probe expects.

use tepui_ir::{Scalar, ScalarKind};

use super::Pipeline;
use super::framebuffer::to_byte;
use crate::Stop;
use crate::resources::{Format, Resources, Texel, read_scalar};
use crate::script::{Area, BufferScalar, Probe, Rectangle};

const DEPTH_TOLERANCE: f32 = 0.01;

impl Pipeline<'_> {
    /// Gives the message if the probe fails.
    pub(super) fn probe(&mut self, probe: &Probe) -> Result<Option<String>, Stop> {
        match probe {
            Probe::Colour(area, expected) => self.probe_colour(*area, expected),
            &Probe::Depth(area, expected) => {
                let size = self.framebuffer.viewport;
                let [x, y] = pixels_inside(area, size)?.map(|range| range.start);
                let missing = || Stop::Failed("a texture has no depth buffer".into());
                let seen = self.framebuffer.depths().ok_or_else(missing)?[y * size[0] + x];
                let holds = (seen - expected).abs() < DEPTH_TOLERANCE;
                let message = || format!("at ({x}, {y}), expected depth {expected}, saw {seen}");
                Ok((!holds).then(message))
            }
            Probe::Buffer {
                at,
                operator,
                comparison,
                expected,
            } => {
                let (scalar, seen) = (at.scalar, read_buffer(&self.resources, *at)?);
                let holds = match scalar.kind() {
                    ScalarKind::Float => {
                        comparison.holds(scalar.decode(seen), scalar.decode(*expected))
                    }
                    _ => comparison.holds(scalar.integer(seen), scalar.integer(*expected)),
                };
                let [expected, seen] = [*expected, seen].map(|bits| spell(scalar, bits));
                Ok((!holds).then(|| format!("expected {operator} {expected}, saw {seen}")))
            }
        }
    }

    fn probe_colour(&self, area: Area, expected: &[f32]) -> Result<Option<String>, Stop> {
        let texture = self.framebuffer.source(&self.resources);
        let (level, tolerance) = (&texture.levels[0], self.state.tolerance);
        let scalar = texture.format.scalar();
        let colour = |texel: Texel| texel.map(|bits| scalar.decode(bits.into()) as f32);
        // As in piglit, an area of 8-bit pixels is compared as bytes.
        let compares_bytes = !area.is_pixel() && texture.format == Format::RGBA8;
        let is_near = |((&wanted, seen), tolerance): ((&f32, f32), f32)| match compares_bytes {
            true => {
                let difference = to_byte(seen).abs_diff((wanted * 255.0) as u8);
                difference <= (tolerance * 255.0).ceil() as u8
            }
            false => (seen - wanted).abs() <= tolerance,
        };
        let [columns, rows] = pixels_inside(area, [level.size[0], level.size[1]])?;
        let mut last_good = None;
        for y in rows {
            let row = &level.texels[y * level.size[0]..][columns.clone()];
            for (&texel, x) in row.iter().zip(columns.clone()) {
                if last_good.replace(texel) == Some(texel) {
                    continue;
                }
                let seen = colour(texel);
                if !expected.iter().zip(seen).zip(tolerance).all(is_near) {
                    let [wanted, seen] = [expected, &seen[..expected.len()]].map(spell_colour);
                    return Ok(Some(format!(
                        "at ({x}, {y}), expected {wanted}, saw {seen}"
                    )));
                }
            }
        }
        Ok(None)
    }
}

/// The part of an area that is in the framebuffer. A probe of no pixel at all is a mistake.
fn pixels_inside(area: Area, size: [usize; 2]) -> Result<Rectangle, Stop> {
    let pixels = area.pixels(size);
    let inside = [0, 1].map(|axis| pixels[axis].start..pixels[axis].end.min(size[axis]));
    if inside.iter().any(|range| range.is_empty()) {
        let [width, height] = size;
        let message = format!("the probe reads no pixel of the {width} by {height} framebuffer");
        return Err(Stop::Failed(message));
    }
    Ok(inside)
}

pub(super) fn read_buffer(resources: &Resources, at: BufferScalar) -> Result<u64, Stop> {
    let buffer = resources.buffer(at.kind, at.binding);
    read_scalar(buffer, at.offset, at.scalar).ok_or_else(|| {
        let (offset, size) = (at.offset, buffer.len());
        Stop::Failed(format!(
            "offset {offset} is past the {size} bytes of buffer {}",
            at.binding
        ))
    })
}

fn spell(scalar: Scalar, bits: u64) -> String {
    match scalar {
        Scalar::F16 | Scalar::F32 => format!("{:?}", scalar.decode(bits) as f32),
        Scalar::F64 => format!("{:?}", scalar.decode(bits)),
        _ => scalar.integer(bits).to_string(),
    }
}

fn spell_colour(channels: &[f32]) -> String {
    let channels: Vec<String> = channels.iter().map(|one| format!("{one:.3}")).collect();
    format!("({})", channels.join(", "))
}
