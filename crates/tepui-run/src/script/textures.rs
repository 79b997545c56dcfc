//! Reads the commands about textures and what they are bound to.

use tepui_ir::Dimension;

use super::words::{number, numbers, unsupported};
use super::{Command, patterns};
use crate::Stop;
use crate::resources::{Channel, Comparison, Filter, Format, Parameter, Shape, Wrap};

pub(super) const LUMINANCE: [Channel; 4] =
    [Channel::Of(0), Channel::Of(0), Channel::Of(0), Channel::One];

pub(super) fn parse(words: &[&str], is_es: bool) -> Result<Command, Stop> {
    let unknown = || unsupported(words);
    Ok(match *words {
        ["texture", ref rest @ ..] => {
            let (unit, texture) = patterns::texture(rest, is_es)?.ok_or_else(unknown)?;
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

pub(super) fn format(name: &str) -> Result<Format, Stop> {
    Format::from_name(name).ok_or_else(|| Stop::Unsupported(format!("the format `{name}`")))
}

pub(super) fn shape(name: &str) -> Option<Shape> {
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
