//! Makes the texture that a `texture` command describes, in one of piglit's patterns.

use tepui_ir::Dimension;

use super::limits::{check_texel_count, checked_size};
use super::textures::{LUMINANCE, format, shape};
use super::words::{number, numbers};
use crate::Stop;
use crate::resources::{Filter, Format, Level, Parameter, Shape, Texel, Texture, Wrap};

/// As many as the longest texture has.
const MAX_LEVELS: u32 = 25;

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const RGBW: [[f32; 4]; 4] = [RED, [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0], [1.0; 4]];

/// The size of a texture of this shape.
fn size(shape: Shape, words: &[&str]) -> Result<[usize; 3], Stop> {
    match shape.coordinates() {
        1 => checked_size(&numbers::<usize, 1>(words)?),
        2 => checked_size(&numbers::<usize, 2>(words)?),
        _ => checked_size(&numbers::<usize, 3>(words)?),
    }
}

/// What follows `texture`: the unit and its texture. `None` for a form that is not supported.
pub(super) fn texture<'w>(
    words: &[&'w str],
    is_es: bool,
) -> Result<Option<(&'w str, Texture)>, Stop> {
    Ok(Some(match *words {
        ["rgbw", "1D", unit] => {
            let line = Shape::new(Dimension::D1, false);
            (unit, painted(line, [4, 1, 1], &RGBW, |[x, _, _]| x))
        }
        ["rgbw", "3D", unit] => (unit, octants()),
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

fn octants() -> Texture {
    let far = [[1, 1, 0], [1, 0, 1], [0, 1, 1], [0, 0, 0]];
    let far = far.map(|[r, g, b]: [u8; 3]| [r, g, b, 1].map(f32::from));
    let (shape, colours) = (Shape::new(Dimension::D3, false), [RGBW, far].concat());
    painted(shape, [2; 3], &colours, |[x, y, z]| x + 2 * y + 4 * z)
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
    let sizes = (0..levels.clamp(1, MAX_LEVELS)).map(|level| {
        let halvings = |axis| if axis < shape.axes() { level } else { 0 };
        [0, 1, 2].map(|axis| (size[axis] >> halvings(axis)).max(1))
    });
    check_texel_count(sizes.clone().map(|[x, y, z]| x * y * z).sum())?;
    let levels = sizes.map(|size| Level::from_fn(size, |_| zero));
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
