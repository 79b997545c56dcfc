//! What the numbers of the header's enums stand for.

use std::ffi::c_int;

use tepui::{OptionError, Options, ResourceKind, Stage, TargetEnv};

/// In the order of `shaderc_shader_kind`, which has each group twice: forced, and as a default.
const CLASSIC_STAGES: [&str; 6] = ["vert", "frag", "comp", "geom", "tesc", "tese"];
const RAY_STAGES: [&str; 6] = ["rgen", "rahit", "rchit", "rmiss", "rint", "rcall"];
const MESH_STAGES: [&str; 2] = ["task", "mesh"];

/// By `shaderc_profile`.
pub const PROFILES: [&str; 4] = ["", "core", "compatibility", "es"];

/// `shaderc_limit` numbers this many of the library's limits, in their order.
const LIMIT_COUNT: usize = 102;

pub enum ShaderKind {
    Forced(Stage),
    /// `#pragma shader_stage` outranks it.
    Default(Option<Stage>),
}

pub fn invalid(number: impl std::fmt::Display, what: &str) -> OptionError {
    OptionError::Invalid(format!("{number} is not {what}"))
}

pub fn shader_kind(number: c_int) -> Result<ShaderKind, OptionError> {
    let (names, first): (&[&str], c_int) = match number {
        0..=5 => (&CLASSIC_STAGES, 0),
        6 => return Ok(ShaderKind::Default(None)),
        7..=12 => (&CLASSIC_STAGES, 1),
        13 => return Err(OptionError::Unsupported("SPIR-V assembly as input".into())),
        14..=25 => (&RAY_STAGES, 14),
        26..=29 => (&MESH_STAGES, 26),
        _ => return Err(invalid(number, "a kind of shader")),
    };
    let position = (number - first) as usize;
    let stage = names[position % names.len()].parse()?;
    Ok(match position < names.len() {
        true => ShaderKind::Forced(stage),
        false => ShaderKind::Default(Some(stage)),
    })
}

pub fn target_env(api: c_int, version: u32) -> Result<TargetEnv, OptionError> {
    match (api, version >> 22, version >> 12 & 0x3ff) {
        (0, ..) if version == 0 => Ok(TargetEnv::Vulkan1_0),
        (0, major, minor) => format!("vulkan{major}.{minor}").parse(),
        (1, ..) => Ok(TargetEnv::OpenGl),
        (2, ..) => Err(OptionError::Unsupported(
            "OpenGL's compatibility profile".into(),
        )),
        (3, ..) => Err(OptionError::Unsupported("WebGPU".into())),
        _ => Err(invalid(api, "a target environment")),
    }
}

/// `None` for the kind that only HLSL has.
pub fn resource_kind(number: c_int) -> Result<Option<ResourceKind>, OptionError> {
    Ok(Some(match number {
        0 => ResourceKind::Image,
        1 => ResourceKind::Sampler,
        2 => ResourceKind::Texture,
        3 => ResourceKind::UniformBuffer,
        4 => ResourceKind::StorageBuffer,
        5 => return Ok(None),
        _ => return Err(invalid(number, "a kind of uniform")),
    }))
}

pub fn limit_name(number: c_int) -> Result<&'static str, OptionError> {
    let mut limits = Options::default().limit_values().take(LIMIT_COUNT);
    let found = usize::try_from(number).ok().and_then(|at| limits.nth(at));
    Ok(found.ok_or_else(|| invalid(number, "a limit"))?.0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_header_numbers_the_limits_as_the_library_does() {
        let header = include_str!("../include/shaderc/shaderc.h");
        let lines = header.lines().map(str::trim);
        let names: Vec<_> = lines
            .filter_map(|l| l.strip_prefix("shaderc_limit_"))
            .collect();
        assert_eq!(names.len(), super::LIMIT_COUNT);
        for (name, number) in names.into_iter().zip(0..) {
            let own = super::limit_name(number).unwrap().to_lowercase();
            assert_eq!(name.replace(['_', ','], ""), own);
        }
    }
}
