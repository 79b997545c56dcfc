//! The entry point and its execution modes.

use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, Op as Spv};
use tepui_ir::{
    Api, Builtin, Const, ConstData, DepthLayout, Primitive, Scalar, Spacing, Stage, Type, Winding,
};
use tepui_source::Span;

use super::{Id, Writer};
use crate::Version;

impl Writer<'_> {
    pub(super) fn write_entry_point(&mut self, main: Id) {
        let model = match self.module.stage {
            Stage::Vertex => ExecutionModel::Vertex,
            Stage::TessControl => ExecutionModel::TessellationControl,
            Stage::TessEvaluation => ExecutionModel::TessellationEvaluation,
            Stage::Geometry => ExecutionModel::Geometry,
            Stage::Fragment => ExecutionModel::Fragment,
            Stage::Compute => ExecutionModel::GLCompute,
        };
        let (name, interface) = (&self.options.entry_point, self.interface_list());
        self.entry_point
            .push_with_text(Spv::EntryPoint, &[model as u32, main], name, &interface);

        match self.module.stage {
            Stage::Vertex => {}
            Stage::TessControl => self.output_vertices(main, "vertices"),
            Stage::TessEvaluation => self.tessellation_modes(main),
            Stage::Geometry => self.geometry_modes(main),
            Stage::Fragment => self.fragment_modes(main),
            Stage::Compute => self.workgroup_size(main),
        }
        if self.module.modes.transform_feedback {
            self.require(Capability::TransformFeedback);
            self.mode(main, ExecutionMode::Xfb, &[]);
        }
    }

    fn mode(&mut self, main: Id, mode: ExecutionMode, values: &[u32]) {
        self.entry_point
            .push_parts(Spv::ExecutionMode, &[main, mode as u32], values);
    }

    fn missing(&mut self, what: &str) {
        let stage = self.module.stage.description();
        self.fail(Span::NONE, format!("a {stage} shader must declare {what}"));
    }

    fn output_vertices(&mut self, main: Id, qualifier: &str) {
        match self.module.modes.output_vertices {
            Some(count) => self.mode(main, ExecutionMode::OutputVertices, &[count]),
            None => self.missing(&format!("`layout({qualifier} = N) out;`")),
        }
    }

    fn input_primitive(&mut self, main: Id) {
        let mode = match self.module.modes.input_primitive {
            Some(Primitive::Points) => ExecutionMode::InputPoints,
            Some(Primitive::Lines) => ExecutionMode::InputLines,
            Some(Primitive::LinesAdjacency) => ExecutionMode::InputLinesAdjacency,
            Some(Primitive::Triangles) => ExecutionMode::Triangles,
            Some(Primitive::TrianglesAdjacency) => ExecutionMode::InputTrianglesAdjacency,
            Some(Primitive::Quads) => ExecutionMode::Quads,
            Some(Primitive::Isolines) => ExecutionMode::Isolines,
            _ => return self.missing("its input primitive"),
        };
        self.mode(main, mode, &[]);
    }

    fn tessellation_modes(&mut self, main: Id) {
        let modes = &self.module.modes;
        self.input_primitive(main);
        let spacing = match modes.spacing {
            None | Some(Spacing::Equal) => ExecutionMode::SpacingEqual,
            Some(Spacing::FractionalEven) => ExecutionMode::SpacingFractionalEven,
            Some(Spacing::FractionalOdd) => ExecutionMode::SpacingFractionalOdd,
        };
        self.mode(main, spacing, &[]);
        let order = match modes.winding {
            None | Some(Winding::CounterClockwise) => ExecutionMode::VertexOrderCcw,
            Some(Winding::Clockwise) => ExecutionMode::VertexOrderCw,
        };
        self.mode(main, order, &[]);
        if modes.point_mode {
            self.mode(main, ExecutionMode::PointMode, &[]);
        }
    }

    fn geometry_modes(&mut self, main: Id) {
        let modes = &self.module.modes;
        self.input_primitive(main);
        let invocations = modes.invocations.unwrap_or(1);
        self.mode(main, ExecutionMode::Invocations, &[invocations]);
        let output = match modes.output_primitive {
            Some(Primitive::Points) => ExecutionMode::OutputPoints,
            Some(Primitive::LineStrip) => ExecutionMode::OutputLineStrip,
            Some(Primitive::TriangleStrip) => ExecutionMode::OutputTriangleStrip,
            _ => return self.missing("its output primitive"),
        };
        self.mode(main, output, &[]);
        self.output_vertices(main, "max_vertices");
    }

    fn fragment_modes(&mut self, main: Id) {
        use ExecutionMode::*;
        let modes = &self.module.modes;
        let is_vulkan = self.module.api == Api::Vulkan;
        let is_upper_left = is_vulkan || modes.origin_upper_left;
        let choices = [
            (OriginUpperLeft, is_upper_left),
            (OriginLowerLeft, !is_upper_left),
            (PixelCenterInteger, modes.pixel_center_integer),
            (EarlyFragmentTests, modes.early_fragment_tests),
            (DepthReplacing, self.has_declared(Builtin::FragDepth)),
            (
                DepthGreater,
                modes.depth_layout == Some(DepthLayout::Greater),
            ),
            (DepthLess, modes.depth_layout == Some(DepthLayout::Less)),
            (
                DepthUnchanged,
                modes.depth_layout == Some(DepthLayout::Unchanged),
            ),
        ];
        for (mode, applies) in choices {
            if applies {
                self.mode(main, mode, &[]);
            }
        }
    }

    fn workgroup_size(&mut self, main: Id) {
        let Some(size) = self.module.modes.workgroup_size else {
            return self.mode(main, ExecutionMode::LocalSize, &[1, 1, 1]);
        };
        let constants = &self.module.constants;
        if size.iter().any(|&extent| constants.is_specialised(extent)) {
            let extents = size.map(|extent| self.constant(extent));
            if self.options.version >= Version::V1_6 {
                let head = [main, ExecutionMode::LocalSizeId as u32];
                return self
                    .entry_point
                    .push_parts(Spv::ExecutionModeId, &head, &extents);
            }
            // Before Vulkan 1.3, only this built-in can override the literal size.
            let ty = self.type_id(Type::vector(Scalar::U32, 3));
            let id = self.declare(Spv::SpecConstantComposite, ty, &extents);
            let builtin = [BuiltIn::WorkgroupSize as u32];
            self.decorations.decorate(id, Decoration::BuiltIn, &builtin);
        }
        let defaults = size.map(|extent| self.default_extent(extent));
        self.mode(main, ExecutionMode::LocalSize, &defaults);
    }

    pub(super) fn default_extent(&self, extent: Const) -> u32 {
        let known = match self.module.constants.data(extent) {
            ConstData::Specialisation(id) => self.module.spec_constants[id.index()].default,
            _ => extent,
        };
        self.module.constants.as_integer(known).unwrap_or(1) as u32
    }
}
