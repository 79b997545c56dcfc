//! What the caller chooses about the SPIR-V.

/// A version of SPIR-V.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Version {
    #[default]
    V1_0,
    V1_1,
    V1_2,
    V1_3,
    V1_4,
    V1_5,
    V1_6,
}

impl Version {
    /// SPIR-V 1.`minor`, if there is one.
    pub fn from_minor(minor: u32) -> Option<Version> {
        use Version::*;
        let all = [V1_0, V1_1, V1_2, V1_3, V1_4, V1_5, V1_6];
        all.get(minor as usize).copied()
    }

    pub const fn minor(self) -> u32 {
        self as u32
    }
}

/// Whether the SPIR-V is for Vulkan or OpenGL is the module's [`tepui_ir::Api`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub version: Version,
    /// Drops names, and the inputs and resources that the source never mentions.
    pub strip: bool,
    /// Keeps the source text, and the line of each instruction.
    pub debug: bool,
    /// Describes functions, scopes, lines and variables, in `NonSemantic.Shader.DebugInfo.100`.
    pub source_level: bool,
    /// The name by which the application finds `main`.
    pub entry_point: String,
    /// Negates `gl_Position.y`.
    pub invert_y: bool,
    /// `min`, `max` and `clamp` prefer a number to a NaN.
    pub nan_clamp: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            version: Version::default(),
            strip: false,
            debug: false,
            source_level: false,
            entry_point: "main".to_owned(),
            invert_y: false,
            nan_clamp: false,
        }
    }
}
