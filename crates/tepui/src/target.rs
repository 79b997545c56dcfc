//! Where a shader will run.

use std::str::FromStr;

use tepui_ir::Api;

use crate::OptionError;

/// The API whose rules the source follows, and that the output is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TargetEnv {
    /// SPIR-V 1.0
    #[default]
    Vulkan1_0,
    /// SPIR-V 1.3
    Vulkan1_1,
    /// SPIR-V 1.5
    Vulkan1_2,
    /// SPIR-V 1.6
    Vulkan1_3,
    /// SPIR-V 1.6
    Vulkan1_4,
    /// OpenGL, OpenGL ES and WebGL, with any `#version`. SPIR-V 1.0.
    OpenGl,
}

impl TargetEnv {
    pub(crate) fn api(self) -> Api {
        match self {
            TargetEnv::OpenGl => Api::OpenGl,
            _ => Api::Vulkan,
        }
    }

    pub(crate) fn spirv_version(self) -> SpirvVersion {
        use tepui_spirv::Version;
        SpirvVersion(match self {
            TargetEnv::Vulkan1_0 | TargetEnv::OpenGl => Version::V1_0,
            TargetEnv::Vulkan1_1 => Version::V1_3,
            TargetEnv::Vulkan1_2 => Version::V1_5,
            TargetEnv::Vulkan1_3 | TargetEnv::Vulkan1_4 => Version::V1_6,
        })
    }
}

/// Reads the value of `--target-env`.
impl FromStr for TargetEnv {
    type Err = OptionError;

    fn from_str(name: &str) -> Result<TargetEnv, OptionError> {
        Ok(match name {
            "vulkan" | "vulkan1.0" => TargetEnv::Vulkan1_0,
            "vulkan1.1" => TargetEnv::Vulkan1_1,
            "vulkan1.2" => TargetEnv::Vulkan1_2,
            "vulkan1.3" => TargetEnv::Vulkan1_3,
            "vulkan1.4" => TargetEnv::Vulkan1_4,
            "opengl" | "opengl4.5" => TargetEnv::OpenGl,
            _ => {
                let known = "`vulkan1.0` to `vulkan1.4`, or `opengl`";
                let message = format!("`{name}` is not a target environment: use {known}");
                return Err(OptionError::Invalid(message));
            }
        })
    }
}

/// A version of SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SpirvVersion(pub(crate) tepui_spirv::Version);

impl SpirvVersion {
    /// The version `major`.`minor`, if it is one from 1.0 to 1.6.
    pub fn new(major: u32, minor: u32) -> Option<SpirvVersion> {
        let version = tepui_spirv::Version::from_minor(minor).filter(|_| major == 1);
        version.map(SpirvVersion)
    }
}

/// Reads the value of `--target-spv`, such as `spv1.3`.
impl FromStr for SpirvVersion {
    type Err = OptionError;

    fn from_str(name: &str) -> Result<SpirvVersion, OptionError> {
        let minor = name.strip_prefix("spv1.");
        let version = minor.and_then(|minor| SpirvVersion::new(1, minor.parse().ok()?));
        version.ok_or_else(|| {
            let message = format!("`{name}` is not a SPIR-V version: use `spv1.0` to `spv1.6`");
            OptionError::Invalid(message)
        })
    }
}
