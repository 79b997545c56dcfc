//! Execution modes: what `layout(...) in;` and `layout(...) out;` declare.

use crate::Const;
use crate::id::named_enum;

named_enum! {
    Primitive {
        Points = "points",
        Lines = "lines",
        LinesAdjacency = "lines_adjacency",
        LineStrip = "line_strip",
        Triangles = "triangles",
        TrianglesAdjacency = "triangles_adjacency",
        TriangleStrip = "triangle_strip",
        Quads = "quads",
        Isolines = "isolines",
    }
}

named_enum! {
    Spacing {
        Equal = "equal_spacing",
        FractionalEven = "fractional_even_spacing",
        FractionalOdd = "fractional_odd_spacing",
    }
}

named_enum! {
    Winding {
        Clockwise = "cw",
        CounterClockwise = "ccw",
    }
}

named_enum! {
    DepthLayout {
        Any = "depth_any",
        Greater = "depth_greater",
        Less = "depth_less",
        Unchanged = "depth_unchanged",
    }
}

bitflags::bitflags! {
    /// The modes of extensions that have no value. Each is spelt as its name in lower case.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ModeFlags: u16 {
        const POST_DEPTH_COVERAGE = 1;
        const PIXEL_INTERLOCK_ORDERED = 1 << 1;
        const PIXEL_INTERLOCK_UNORDERED = 1 << 2;
        const SAMPLE_INTERLOCK_ORDERED = 1 << 3;
        const SAMPLE_INTERLOCK_UNORDERED = 1 << 4;
        const QUAD_DERIVATIVES = 1 << 5;
        const FULL_QUADS = 1 << 6;
        const DERIVATIVE_GROUP_QUADS = 1 << 7;
        const DERIVATIVE_GROUP_LINEAR = 1 << 8;
        const PRIMITIVE_CULLING = 1 << 9;
        const SUBGROUP_UNIFORM_CONTROL_FLOW = 1 << 10;
        const MAXIMALLY_RECONVERGES = 1 << 11;
        const VULKAN_MEMORY_MODEL = 1 << 12;
    }
}

impl ModeFlags {
    pub const INTERLOCKS: ModeFlags = (ModeFlags::PIXEL_INTERLOCK_ORDERED
        .union(ModeFlags::PIXEL_INTERLOCK_UNORDERED))
    .union(ModeFlags::SAMPLE_INTERLOCK_ORDERED.union(ModeFlags::SAMPLE_INTERLOCK_UNORDERED));
    pub const DERIVATIVE_GROUPS: ModeFlags =
        ModeFlags::DERIVATIVE_GROUP_QUADS.union(ModeFlags::DERIVATIVE_GROUP_LINEAR);

    pub fn names(self) -> impl Iterator<Item = String> {
        self.iter_names().map(|(name, _)| name.to_lowercase())
    }
}

/// Each as the source declares it. A target applies the defaults.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Modes {
    /// Three `u32` constants, which may be specialised.
    pub workgroup_size: Option<[Const; 3]>,
    /// Of a geometry shader, or the domain of a tessellation evaluation shader.
    pub input_primitive: Option<Primitive>,
    pub output_primitive: Option<Primitive>,
    /// `max_vertices` of a geometry shader, `vertices` of a tessellation control shader.
    pub output_vertices: Option<u32>,
    /// `max_primitives` of a mesh shader.
    pub output_primitives: Option<u32>,
    pub flags: ModeFlags,
    pub invocations: Option<u32>,
    pub spacing: Option<Spacing>,
    pub winding: Option<Winding>,
    pub point_mode: bool,
    pub early_fragment_tests: bool,
    pub origin_upper_left: bool,
    pub pixel_center_integer: bool,
    pub depth_layout: Option<DepthLayout>,
    /// The `blend_support_` qualifiers, without that prefix.
    pub blend_support: Vec<&'static str>,
    /// Whether any `xfb_` qualifier appears.
    pub transform_feedback: bool,
    /// Each buffer with a declared `xfb_stride`, and that stride.
    pub xfb_strides: Vec<(u32, u32)>,
    /// `#pragma STDGL invariant(all)`. The outputs carry the qualifier too.
    pub all_invariant: bool,
}

/// What the stages on either side do with clip and cull distances, for targets that keep both in
/// one array. A stage that stands alone has the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinkedDistances {
    /// How many clip distances come before the cull distances that the stage before gives.
    pub first_cull_input: Option<u32>,
    /// Whether there is a next stage, and it reads neither kind.
    pub are_unread: bool,
}
