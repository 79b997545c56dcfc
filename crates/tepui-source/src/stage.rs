//! Stages as users name them. The IR's own `Stage` is the same, but can be matched exhaustively.

use crate::OptionError;

/// A pipeline stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// `.vert`
    Vertex,
    /// `.tesc`
    TessControl,
    /// `.tese`
    TessEvaluation,
    /// `.geom`
    Geometry,
    /// `.frag`
    Fragment,
    /// `.comp`
    Compute,
    /// `.task`
    Task,
    /// `.mesh`
    Mesh,
    /// `.rgen`
    RayGeneration,
    /// `.rint`
    Intersection,
    /// `.rahit`
    AnyHit,
    /// `.rchit`
    ClosestHit,
    /// `.rmiss`
    Miss,
    /// `.rcall`
    Callable,
}

/// In the enum's order, with each stage's extension and its name in `#pragma shader_stage`.
pub const STAGES: [(Stage, &str, &str); 14] = [
    (Stage::Vertex, "vert", "vertex"),
    (Stage::TessControl, "tesc", "tesscontrol"),
    (Stage::TessEvaluation, "tese", "tesseval"),
    (Stage::Geometry, "geom", "geometry"),
    (Stage::Fragment, "frag", "fragment"),
    (Stage::Compute, "comp", "compute"),
    (Stage::Task, "task", "task"),
    (Stage::Mesh, "mesh", "mesh"),
    (Stage::RayGeneration, "rgen", "raygen"),
    (Stage::Intersection, "rint", "intersect"),
    (Stage::AnyHit, "rahit", "anyhit"),
    (Stage::ClosestHit, "rchit", "closest"),
    (Stage::Miss, "rmiss", "miss"),
    (Stage::Callable, "rcall", "callable"),
];

impl Stage {
    /// The stage that a file's extension, such as `vert`, stands for.
    pub fn from_extension(extension: &str) -> Option<Stage> {
        Some(STAGES.iter().find(|row| row.1 == extension)?.0)
    }

    /// The usual extension of its files.
    pub fn extension(self) -> &'static str {
        STAGES[self as usize].1
    }
}

/// Reads `vert` or `vertex`, `tesc` or `tesscontrol`, and so on.
impl std::str::FromStr for Stage {
    type Err = OptionError;

    fn from_str(name: &str) -> Result<Stage, OptionError> {
        let row = STAGES.iter().find(|row| row.1 == name || row.2 == name);
        let invalid = || OptionError::Invalid(format!("`{name}` is not a shader stage"));
        Ok(row.ok_or_else(invalid)?.0)
    }
}
