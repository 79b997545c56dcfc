//! Reads the commands about textures, and makes the textures that they describe.

use tepui_ir::Dimension;

use super::Command;
use super::words::{number, numbers, unsupported};
use crate::Stop;
use crate::resources::{
    Channel, Comparison, Filter, Format, Level, Parameter, Shape, Texel, Texture, Wrap,
};

const MAX_TEXELS: usize = 1 << 24;

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const RGBW: [[f32; 4]; 4] = [RED, [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0], [1.0; 4]];
const LUMINANCE: [Channel; 4] = [Channel::Of(0), Channel::Of(0), Channel::Of(0), Channel::One];

pub(super) fn parse(words: &[&str], is_es: bool) -> Result<Command, Stop> {
    let unknown = || unsupported(words);
    Ok(match *words {
        ["texture", ref rest @ ..] => {
            let (unit, texture) = texture(rest, is_es)?.ok_or_else(unknown)?;
            Command::NewTexture {
                unit: number(unit)?,
                texture: Box::new(texture),
            }
        }
        ["texparameter", target, name, ref values @ ..] => Command::TextureParameter(
            shape(target).ok_or_else(unknown)?,
            parameter(name, values).ok_or_else(unknown)?,
        ),
        ["image", "texture", unit, name] => Command::BindImage {
            unit: number(unit)?,
            format: format(name)?,
        },
        ["fb", ref rest @ ..] => {
            let (draws, reads, target) = match rest {
                ["draw", target @ ..] => (true, false, target),
                ["read", target @ ..] => (false, true, target),
                target => (true, true, target),
            };
            let units = match target {
                ["winsys"] => Vec::new(),
                ["tex", "2d", units @ ..] if !units.is_empty() => {
                    let units = units.iter().map(|unit| number(unit));
                    units.collect::<Result<_, _>>()?
                }
                _ => return Err(unknown()),
            };
            Command::Framebuffer {
                draws,
                reads,
                units,
            }
        }
        _ => return Err(unknown()),
    })
}

fn format(name: &str) -> Result<Format, Stop> {
    Format::from_name(name).ok_or_else(|| Stop::Unsupported(format!("the format `{name}`")))
}

fn shape(name: &str) -> Option<Shape> {
    let plain = name.strip_suffix("Array");
    let dimension = match plain.unwrap_or(name) {
        "1D" => Dimension::D1,
        "2D" => Dimension::D2,
        "3D" => Dimension::D3,
        "Rect" => Dimension::Rect,
        _ => return None,
    };
    let can_have_layers = matches!(dimension, Dimension::D1 | Dimension::D2);
    (plain.is_none() || can_have_layers).then(|| Shape::new(dimension, plain.is_some()))
}

/// Up to three lengths, with 1 for the rest.
pub(super) fn checked_size(lengths: &[usize]) -> Result<[usize; 3], Stop> {
    match lengths.iter().copied().fold(1, usize::saturating_mul) {
        0 => Err(Stop::Failed("a size cannot be zero".into())),
        1..=MAX_TEXELS => Ok([0, 1, 2].map(|axis| lengths.get(axis).copied().unwrap_or(1))),
        _ => Err(Stop::Unsupported(format!(
            "a picture of more than {MAX_TEXELS} pixels"
        ))),
    }
}

/// The size of a texture of this shape.
fn size(shape: Shape, words: &[&str]) -> Result<[usize; 3], Stop> {
    match shape.axes() + usize::from(shape.arrayed) {
        1 => checked_size(&numbers::<usize, 1>(words)?),
        2 => checked_size(&numbers::<usize, 2>(words)?),
        _ => checked_size(&numbers::<usize, 3>(words)?),
    }
}

/// What follows `texture`: the unit and its texture. `None` for a form that is not supported.
fn texture<'w>(words: &[&'w str], is_es: bool) -> Result<Option<(&'w str, Texture)>, Stop> {
    Ok(Some(match *words {
        ["rgbw", "1D", unit] => {
            let line = Shape::new(Dimension::D1, false);
            (unit, painted(line, [4, 1, 1], &RGBW, |[x, _, _]| x))
        }
        ["rgbw", "3D", unit] => {
            let far = [[1, 1, 0], [1, 0, 1], [0, 1, 1], [0, 0, 0]];
            let far = far.map(|[r, g, b]: [u8; 3]| [r, g, b, 1].map(f32::from));
            let (cube, colours) = (Shape::new(Dimension::D3, false), [RGBW, far].concat());
            (
                unit,
                painted(cube, [2; 3], &colours, |[x, y, z]| x + 2 * y + 4 * z),
            )
        }
        [
            kind @ ("rgbw" | "junk"),
            target @ ("1DArray" | "2DArray"),
            unit,
            ref rest @ ..,
        ] => {
            let shape = shape(target).unwrap_or(Shape::D2);
            let colours = if kind == "junk" { [[0.0; 4]; 4] } else { RGBW };
            let layer = |at: [usize; 3]| at[shape.axes()] % 4;
            (unit, painted(shape, size(shape, rest)?, &colours, layer))
        }
        ["rgbw", unit, ref rest @ ..] => (unit, quadrants(rest)?),
        ["miptree", unit] => (unit, miptree()),
        ["checkerboard", unit, "0", ref rest @ ..] => {
            let size = size(Shape::D2, rest)?;
            let colours: [f32; 8] = numbers(&rest[2..])?;
            let (first, second) = colours.split_at(4);
            let colours = [first, second, second, first].concat();
            (
                unit,
                tiled(size, [size[0] / 2, size[1] / 2], &colours, is_es),
            )
        }
        ["quads", unit, "0", ref rest @ ..] => {
            let size = size(Shape::D2, rest)?;
            let tile = numbers(&rest[2..])?;
            (
                unit,
                tiled(size, tile, &numbers::<f32, 16>(&rest[4..])?, is_es),
            )
        }
        ["integer", unit, ref rest @ .., name] => (unit, integers(rest, format(name)?)?),
        ["storage", unit, target, name, levels, ref rest @ ..] => match shape(target) {
            Some(shape) => (unit, storage(shape, format(name)?, number(levels)?, rest)?),
            None => return Ok(None),
        },
        [kind, unit, ref rest @ ..] => match kind.strip_prefix("shadow").and_then(shape) {
            Some(shape) => (unit, depth_ramp(shape, size(shape, rest)?)),
            None => return Ok(None),
        },
        _ => return Ok(None),
    }))
}

fn texels(format: Format, colours: &[[f32; 4]]) -> Vec<Texel> {
    let texel = |colour: &[f32; 4]| format.round(colour.map(f32::to_bits));
    colours.iter().map(texel).collect()
}

/// An 8-bit texture, each of whose texels is the colour that `pick` numbers.
fn painted(
    shape: Shape,
    size: [usize; 3],
    colours: &[[f32; 4]],
    pick: impl Fn([usize; 3]) -> usize,
) -> Texture {
    let palette = texels(Format::RGBA8, colours);
    let level = Level::from_fn(size, |at| palette[pick(at)]);
    Texture::new(shape, Format::RGBA8, vec![level])
}

fn quadrants(words: &[&str]) -> Result<Texture, Stop> {
    let size = size(Shape::D2, words)?;
    let format = words
        .get(2)
        .map_or(Ok(Format::RGBA8), |name| format(name))?;
    let palette = texels(format, &RGBW);
    let level = Level::from_fn(size, |[x, y, _]| {
        palette[usize::from(x >= size[0] / 2) + 2 * usize::from(y >= size[1] / 2)]
    });
    Ok(Texture::new(Shape::D2, format, vec![level]))
}

fn miptree() -> Texture {
    let colours = texels(Format::RGBA8, &RGBW).into_iter().enumerate();
    let levels = colours.map(|(n, texel)| Level::from_fn([8 >> n, 8 >> n, 1], |_| texel));
    let mut texture = Texture::new(Shape::D2, Format::RGBA8, levels.collect());
    texture.set(Parameter::Minification(
        Filter::Nearest,
        Some(Filter::Nearest),
    ));
    texture
}

/// Four colours in tiles that alternate along both axes.
fn tiled(size: [usize; 3], tile: [usize; 2], channels: &[f32], is_es: bool) -> Texture {
    let parity = |at: usize, length: usize| at / length.max(1) % 2;
    let mut texture = painted(Shape::D2, size, channels.as_chunks().0, |[x, y, _]| {
        parity(x, tile[0]) + 2 * parity(y, tile[1])
    });
    if !is_es {
        texture.set(Parameter::Border(RED));
        (0..2).for_each(|axis| texture.set(Parameter::Wrap(axis, Wrap::ClampToBorder)));
    }
    texture
}

fn integers(words: &[&str], format: Format) -> Result<Texture, Stop> {
    let size = size(Shape::D2, words)?;
    let [b, a]: [u32; 2] = numbers(&words[2..])?;
    let level = Level::from_fn(size, |at| {
        let [x, y, _] = at.map(|at| at as u32);
        format.round(match format.channel_count() {
            1 => [y.wrapping_mul(b).wrapping_add(x).wrapping_add(a); 4],
            2 => [x.wrapping_add(b), y.wrapping_add(a), 0, 0],
            _ => [x, y, b, a],
        })
    });
    Ok(Texture::new(Shape::D2, format, vec![level]))
}

/// A texture of zeros, with OpenGL's own defaults.
fn storage(shape: Shape, format: Format, levels: u32, words: &[&str]) -> Result<Texture, Stop> {
    let (size, zero) = (size(shape, words)?, format.round([0; 4]));
    let levels = (0..levels.clamp(1, MAX_TEXELS.ilog2())).map(|level| {
        let halvings = |axis| if axis < shape.axes() { level } else { 0 };
        Level::from_fn(
            [0, 1, 2].map(|axis| (size[axis] >> halvings(axis)).max(1)),
            |_| zero,
        )
    });
    let mut texture = Texture::new(shape, format, levels.collect());
    texture.set(Parameter::MaxLevel(texture.levels.len() - 1));
    texture.set(Parameter::Minification(
        Filter::Nearest,
        Some(Filter::Linear),
    ));
    texture.set(Parameter::Magnification(Filter::Linear));
    (0..3).for_each(|axis| texture.set(Parameter::Wrap(axis, Wrap::Repeat)));
    Ok(texture)
}

fn depth_ramp(shape: Shape, size: [usize; 3]) -> Texture {
    let level = Level::from_fn(size, |[x, _, _]| {
        Format::DEPTH.round([(x as f32 / (size[0] - 1) as f32).to_bits(); 4])
    });
    let mut texture = Texture::new(shape, Format::DEPTH, vec![level]);
    texture.set(Parameter::DepthMode(LUMINANCE));
    texture
}

fn parameter(name: &str, values: &[&str]) -> Option<Parameter> {
    let value = *values.first()?;
    let filter = |name| match name {
        "nearest" => Some(Filter::Nearest),
        "linear" => Some(Filter::Linear),
        _ => None,
    };
    let among = |names: &[&str], name: &str| names.iter().position(|known| *known == name);
    Some(match name {
        "min" => match value.split_once("_mipmap_") {
            Some((within, between)) => {
                Parameter::Minification(filter(within)?, Some(filter(between)?))
            }
            None => Parameter::Minification(filter(value)?, None),
        },
        "mag" => Parameter::Magnification(filter(value)?),
        "compare_func" => Parameter::Comparison(Comparison::from_name(value)?),
        "depth_mode" => Parameter::DepthMode(depth_mode(value)?),
        "border_color" => Parameter::Border(numbers(values).ok()?),
        "lod_bias" => Parameter::Bias(number(value).ok()?),
        "base_level" => Parameter::BaseLevel(number(value).ok()?),
        "max_level" => Parameter::MaxLevel(number(value).ok()?),
        _ => match name.split_once('_')? {
            ("wrap", axis) => Parameter::Wrap(among(&["s", "t", "r"], axis)?, wrap(value)?),
            ("swizzle", channel) => {
                let source = match value {
                    "zero" => Channel::Zero,
                    "one" => Channel::One,
                    _ => Channel::Of(among(&["red", "green", "blue", "alpha"], value)?),
                };
                Parameter::Swizzle(among(&["r", "g", "b", "a"], channel)?, source)
            }
            _ => return None,
        },
    })
}

fn depth_mode(name: &str) -> Option<[Channel; 4]> {
    use Channel::{Of, One, Zero};
    match name {
        "luminance" => Some(LUMINANCE),
        "intensity" => Some([Of(0); 4]),
        "alpha" => Some([Zero, Zero, Zero, Of(0)]),
        "red" => Some([Of(0), Zero, Zero, One]),
        _ => None,
    }
}

fn wrap(name: &str) -> Option<Wrap> {
    match name {
        "repeat" => Some(Wrap::Repeat),
        "mirrored_repeat" => Some(Wrap::MirroredRepeat),
        "clamp_to_edge" => Some(Wrap::ClampToEdge),
        "clamp_to_border" => Some(Wrap::ClampToBorder),
        _ => None,
    }
}
