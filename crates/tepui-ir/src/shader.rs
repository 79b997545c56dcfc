//! What kind of shader a module is: its stage, language version and API.

/// A pipeline stage. Those from `Vertex` to `Fragment` are ordered as the pipeline runs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    Vertex,
    TessControl,
    TessEvaluation,
    Geometry,
    Fragment,
    Compute,
    Task,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

impl Stage {
    pub const ALL: [Stage; 14] = [
        Stage::Vertex,
        Stage::TessControl,
        Stage::TessEvaluation,
        Stage::Geometry,
        Stage::Fragment,
        Stage::Compute,
        Stage::Task,
        Stage::Mesh,
        Stage::RayGeneration,
        Stage::Intersection,
        Stage::AnyHit,
        Stage::ClosestHit,
        Stage::Miss,
        Stage::Callable,
    ];

    /// Whether it is a mesh or ray tracing stage, which no version of GLSL has.
    pub const fn is_extended(self) -> bool {
        self as u8 > Stage::Compute as u8
    }

    pub const fn has_workgroups(self) -> bool {
        matches!(self, Stage::Compute | Stage::Task | Stage::Mesh)
    }

    pub const fn traces_rays(self) -> bool {
        self as u8 >= Stage::RayGeneration as u8
    }

    /// The usual file extension, such as `vert`.
    pub const fn short_name(self) -> &'static str {
        match self {
            Stage::Vertex => "vert",
            Stage::TessControl => "tesc",
            Stage::TessEvaluation => "tese",
            Stage::Geometry => "geom",
            Stage::Fragment => "frag",
            Stage::Compute => "comp",
            Stage::Task => "task",
            Stage::Mesh => "mesh",
            Stage::RayGeneration => "rgen",
            Stage::Intersection => "rint",
            Stage::AnyHit => "rahit",
            Stage::ClosestHit => "rchit",
            Stage::Miss => "rmiss",
            Stage::Callable => "rcall",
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
            Stage::Task => "task",
            Stage::Mesh => "mesh",
            Stage::RayGeneration => "ray generation",
            Stage::Intersection => "ray intersection",
            Stage::AnyHit => "ray any-hit",
            Stage::ClosestHit => "ray closest-hit",
            Stage::Miss => "ray miss",
            Stage::Callable => "callable",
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

impl From<tepui_source::Stage> for Stage {
    fn from(stage: tepui_source::Stage) -> Stage {
        Stage::ALL[stage as usize]
    }
}

impl From<Stage> for tepui_source::Stage {
    fn from(stage: Stage) -> tepui_source::Stage {
        tepui_source::STAGES[stage as usize].0
    }
}
