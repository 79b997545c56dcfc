//! Reads one line of `[test]`, or hands it to the file for its kind of command.

use tepui_ir::{Scalar, Type};

use super::settings::shader_stage;
use super::words::{bits, first, numbers, numeric_type, unsupported};
use super::{Command, buffers, draws, probes, settings, textures};
use crate::Stop;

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
        ["draw", ref rest @ ..] => Command::Draw(draws::parse(rest)?.ok_or_else(unknown)?),
        ["ssbo" | "atomic", ..] => buffers::parse(words)?,
        ["texture" | "texparameter" | "image" | "fb", ..] => textures::parse(words, is_es)?,
        ["probe" | "relative", ..] => Command::Probe(probes::parse(words)?),
        _ => Command::Set(settings::parse(words)?),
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
