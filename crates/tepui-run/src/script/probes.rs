//! Reads the `probe` commands.

use std::ops::Range;

use super::buffers::{BufferScalar, counter, storage_scalar};
use super::words::{bits, first, number, numbers, unsupported};
use crate::Stop;
use crate::resources::{COUNTER_BYTES, Comparison};

pub(crate) enum Probe {
    /// Three or four channels.
    Colour(Area, Vec<f32>),
    Depth(Area, f32),
    Buffer {
        at: BufferScalar,
        operator: String,
        comparison: Comparison,
        expected: u64,
    },
}

#[derive(Clone, Copy)]
pub(crate) enum Area {
    Pixel([f32; 2]),
    /// In fractions of the framebuffer.
    RelativePixel([f32; 2]),
    /// Its x, y, width and height.
    Rectangle([f32; 4]),
    RelativeRectangle([f32; 4]),
}

/// Columns and rows of pixels.
pub(crate) type Rectangle = [Range<usize>; 2];

impl Area {
    pub fn is_pixel(self) -> bool {
        matches!(self, Area::Pixel(_) | Area::RelativePixel(_))
    }

    /// Its pixels in a framebuffer of this size, which they may go past.
    pub fn pixels(self, size: [usize; 2]) -> Rectangle {
        [0, 1].map(|axis| {
            let scaled = |fraction: f32| (fraction * size[axis] as f32) as usize;
            let (start, length) = match self {
                Area::Pixel(at) => (at[axis] as usize, 1),
                Area::RelativePixel(at) => (scaled(at[axis]).min(size[axis] - 1), 1),
                Area::Rectangle(at) => (at[axis] as usize, at[axis + 2] as usize),
                Area::RelativeRectangle(at) => (scaled(at[axis]), scaled(at[axis + 2])),
            };
            start..start.saturating_add(length)
        })
    }
}

pub(super) fn parse(words: &[&str]) -> Result<Probe, Stop> {
    let whole = Area::RelativeRectangle([0.0, 0.0, 1.0, 1.0]);
    let (area, channels, expected) = match *words {
        ["probe", "depth", ref rest @ ..] => {
            let [x, y, depth] = numbers(rest)?;
            return Ok(Probe::Depth(Area::Pixel([x, y]), depth));
        }
        ["probe", "ssbo", ty, binding, offset, operator, value] => {
            return buffer(storage_scalar(ty, binding, offset)?, operator, value);
        }
        [
            "probe",
            "atomic",
            "counter",
            "buffer",
            binding,
            offset,
            operator,
            value,
        ] => {
            return buffer(counter(binding, number(offset)?)?, operator, value);
        }
        ["probe", "atomic", "counter", index, operator, value] => {
            let offset = COUNTER_BYTES * number::<u64>(index)?;
            return buffer(counter("0", offset)?, operator, value);
        }
        _ if words.contains(&"int") => return Err(unsupported(words)),
        ["probe", "all", channels, ref rest @ ..]
        | ["probe", "warn", "all", channels, ref rest @ ..] => (whole, channels, rest),
        ["probe", "rect", channels @ ("rgb" | "rgba"), ref rest @ ..] => {
            (Area::Rectangle(numbers(rest)?), channels, &rest[4..])
        }
        ["probe", channels @ ("rgb" | "rgba"), ref rest @ ..] => {
            (Area::Pixel(numbers(rest)?), channels, &rest[2..])
        }
        ["relative", "probe", "rect", channels, ref rest @ ..] => (
            Area::RelativeRectangle(numbers(rest)?),
            channels,
            &rest[4..],
        ),
        ["relative", "probe", channels, ref rest @ ..] => {
            (Area::RelativePixel(numbers(rest)?), channels, &rest[2..])
        }
        _ => return Err(unsupported(words)),
    };
    if !matches!(channels, "rgb" | "rgba") {
        return Err(unsupported(words));
    }
    let expected = first(expected, channels.len())?.iter();
    let expected: Result<Vec<f32>, Stop> = expected.map(|word| number(word)).collect();
    Ok(Probe::Colour(area, expected?))
}

fn buffer(at: BufferScalar, operator: &str, value: &str) -> Result<Probe, Stop> {
    Ok(Probe::Buffer {
        at,
        operator: operator.into(),
        comparison: Comparison::from_name(operator).ok_or_else(|| unsupported(&[operator]))?,
        expected: bits(at.scalar, value)?,
    })
}
