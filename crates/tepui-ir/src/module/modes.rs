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
