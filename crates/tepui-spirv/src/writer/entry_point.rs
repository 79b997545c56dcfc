//! The entry point and its execution modes.

use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, Op as Spv};
use tepui_ir::{
    Api, Builtin, Const, ConstData, DepthLayout, ModeFlags, Primitive, Scalar, Spacing, Stage,
    Type, Winding,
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
            Stage::Task => ExecutionModel::TaskEXT,
            Stage::Mesh => ExecutionModel::MeshEXT,
            Stage::RayGeneration => ExecutionModel::RayGenerationKHR,
            Stage::Intersection => ExecutionModel::IntersectionKHR,
            Stage::AnyHit => ExecutionModel::AnyHitKHR,
            Stage::ClosestHit => ExecutionModel::ClosestHitKHR,
            Stage::Miss => ExecutionModel::MissKHR,
            Stage::Callable => ExecutionModel::CallableKHR,
        };
        let (name, interface) = (&self.options.entry_point, self.interface_list());
        self.entry_point
            .push_with_text(Spv::EntryPoint, &[model as u32, main], name, &interface);

        match self.module.stage {
            Stage::TessControl => self.output_vertices(main, "vertices"),
            Stage::TessEvaluation => self.tessellation_modes(main),
            Stage::Geometry => self.geometry_modes(main),
            Stage::Fragment => self.fragment_modes(main),
            Stage::Compute | Stage::Task => self.workgroup_size(main),
            Stage::Mesh => self.mesh_modes(main),
            _ => {}
        }
        self.check_version(super::capabilities::of_stage(self.module.stage));
        self.flag_modes(main);
        self.raw_modes(main);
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

    fn mesh_modes(&mut self, main: Id) {
        let modes = &self.module.modes;
        self.workgroup_size(main);
        self.output_vertices(main, "max_vertices");
        let output = match modes.output_primitive {
            Some(Primitive::Points) => ExecutionMode::OutputPoints,
            Some(Primitive::Lines) => ExecutionMode::OutputLinesEXT,
            Some(Primitive::Triangles) => ExecutionMode::OutputTrianglesEXT,
            _ => return self.missing("its output primitive"),
        };
        match modes.output_primitives {
            Some(count) => self.mode(main, ExecutionMode::OutputPrimitivesEXT, &[count]),
            None => self.missing("`layout(max_primitives = N) out;`"),
        }
        self.mode(main, output, &[]);
    }

    fn flag_modes(&mut self, main: Id) {
        use Capability::*;
        use ExecutionMode::*;
        for flag in self.module.modes.flags {
            let (mode, capability) = match flag {
                ModeFlags::POST_DEPTH_COVERAGE => {
                    (Some(PostDepthCoverage), SampleMaskPostDepthCoverage)
                }
                ModeFlags::PIXEL_INTERLOCK_ORDERED => (
                    Some(PixelInterlockOrderedEXT),
                    FragmentShaderPixelInterlockEXT,
                ),
                ModeFlags::PIXEL_INTERLOCK_UNORDERED => (
                    Some(PixelInterlockUnorderedEXT),
                    FragmentShaderPixelInterlockEXT,
                ),
                ModeFlags::SAMPLE_INTERLOCK_ORDERED => (
                    Some(SampleInterlockOrderedEXT),
                    FragmentShaderSampleInterlockEXT,
                ),
                ModeFlags::SAMPLE_INTERLOCK_UNORDERED => (
                    Some(SampleInterlockUnorderedEXT),
                    FragmentShaderSampleInterlockEXT,
                ),
                ModeFlags::QUAD_DERIVATIVES => (Some(QuadDerivativesKHR), QuadControlKHR),
                ModeFlags::FULL_QUADS => (Some(RequireFullQuadsKHR), QuadControlKHR),
                ModeFlags::DERIVATIVE_GROUP_QUADS => (
                    Some(DerivativeGroupQuadsKHR),
                    ComputeDerivativeGroupQuadsKHR,
                ),
                ModeFlags::DERIVATIVE_GROUP_LINEAR => (
                    Some(DerivativeGroupLinearKHR),
                    ComputeDerivativeGroupLinearKHR,
                ),
                ModeFlags::PRIMITIVE_CULLING => {
                    self.require_for_rays();
                    (None, RayTraversalPrimitiveCullingKHR)
                }
                ModeFlags::SUBGROUP_UNIFORM_CONTROL_FLOW => {
                    self.require_extension("SPV_KHR_subgroup_uniform_control_flow");
                    (Some(SubgroupUniformControlFlowKHR), Shader)
                }
                ModeFlags::MAXIMALLY_RECONVERGES => {
                    self.require_extension("SPV_KHR_maximal_reconvergence");
                    (Some(MaximallyReconvergesKHR), Shader)
                }
                _ => (None, VulkanMemoryModel),
            };
            self.require(capability);
            mode.into_iter().for_each(|mode| self.mode(main, mode, &[]));
        }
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
                StencilRefReplacingEXT,
                self.has_declared(Builtin::FragStencilRef),
            ),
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
