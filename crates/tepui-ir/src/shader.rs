//! What kind of shader a module is: its stage, language version and API.

/// A pipeline stage. Graphics stages are ordered as the pipeline runs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    Vertex,
    TessControl,
    TessEvaluation,
    Geometry,
    Fragment,
    Compute,
}

impl Stage {
    pub const ALL: [Stage; 6] = [
        Stage::Vertex,
        Stage::TessControl,
        Stage::TessEvaluation,
        Stage::Geometry,
        Stage::Fragment,
        Stage::Compute,
    ];

    /// The usual file extension, such as `vert`.
    pub const fn short_name(self) -> &'static str {
        match self {
            Stage::Vertex => "vert",
            Stage::TessControl => "tesc",
            Stage::TessEvaluation => "tese",
            Stage::Geometry => "geom",
            Stage::Fragment => "frag",
            Stage::Compute => "comp",
        }
    }

    /// The name to use in a sentence, such as `tessellation control`.
    pub const fn description(self) -> &'static str {
        match self {
            Stage::Vertex => "vertex",
            Stage::TessControl => "tessellation control",
            Stage::TessEvaluation => "tessellation evaluation",
            Stage::Geometry => "geometry",
            Stage::Fragment => "fragment",
            Stage::Compute => "compute",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Profile {
    /// Also GLSL 1.40, which has no profiles and lacks the fixed-function built-ins.
    Core,
    /// Also desktop GLSL before 1.40.
    Compatibility,
    Es,
}

/// What `#version` says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Version {
    /// As written: 100, 330, 460.
    pub number: u16,
    pub profile: Profile,
}

impl Version {
    pub const fn is_es(self) -> bool {
        matches!(self.profile, Profile::Es)
    }

    /// Whether this is at least desktop GLSL `desktop`, or at least GLSL ES `es`.
    pub const fn at_least(self, desktop: u16, es: u16) -> bool {
        self.number >= if self.is_es() { es } else { desktop }
    }
}

/// Whose rules the source follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Api {
    /// `KHR_vulkan_glsl`.
    Vulkan,
    /// OpenGL, OpenGL ES and WebGL.
    OpenGl,
}
