//! Built-in variables, and the capabilities that using them takes.

use spirv::{BuiltIn, Capability, Decoration};
use tepui_ir::{AddressSpace, Builtin, Global, Member, Qualifier, Stage, Struct};
use tepui_source::{Name, Span};

use crate::Version;
use crate::writer::section::Target;
use crate::writer::{Id, Writer};

/// `None` for the fixed-function pipeline's.
fn translate(builtin: Builtin) -> Option<BuiltIn> {
    use Builtin::*;
    Some(match builtin {
        Position => BuiltIn::Position,
        PointSize => BuiltIn::PointSize,
        ClipDistance => BuiltIn::ClipDistance,
        CullDistance => BuiltIn::CullDistance,
        VertexId => BuiltIn::VertexId,
        InstanceId => BuiltIn::InstanceId,
        VertexIndex => BuiltIn::VertexIndex,
        InstanceIndex => BuiltIn::InstanceIndex,
        BaseVertex => BuiltIn::BaseVertex,
        BaseInstance => BuiltIn::BaseInstance,
        DrawId => BuiltIn::DrawIndex,
        PrimitiveId => BuiltIn::PrimitiveId,
        InvocationId => BuiltIn::InvocationId,
        Layer => BuiltIn::Layer,
        ViewportIndex => BuiltIn::ViewportIndex,
        TessLevelOuter => BuiltIn::TessLevelOuter,
        TessLevelInner => BuiltIn::TessLevelInner,
        TessCoord => BuiltIn::TessCoord,
        PatchVertices => BuiltIn::PatchVertices,
        FragCoord => BuiltIn::FragCoord,
        PointCoord => BuiltIn::PointCoord,
        FrontFacing => BuiltIn::FrontFacing,
        SampleId => BuiltIn::SampleId,
        SamplePosition => BuiltIn::SamplePosition,
        SampleMask => BuiltIn::SampleMask,
        FragDepth => BuiltIn::FragDepth,
        HelperInvocation => BuiltIn::HelperInvocation,
        NumWorkGroups => BuiltIn::NumWorkgroups,
        WorkGroupId => BuiltIn::WorkgroupId,
        LocalInvocationId => BuiltIn::LocalInvocationId,
        GlobalInvocationId => BuiltIn::GlobalInvocationId,
        LocalInvocationIndex => BuiltIn::LocalInvocationIndex,
        NumSubgroups => BuiltIn::NumSubgroups,
        SubgroupId => BuiltIn::SubgroupId,
        SubgroupSize => BuiltIn::SubgroupSize,
        SubgroupInvocationId => BuiltIn::SubgroupLocalInvocationId,
        SubgroupEqMask => BuiltIn::SubgroupEqMask,
        SubgroupGeMask => BuiltIn::SubgroupGeMask,
        SubgroupGtMask => BuiltIn::SubgroupGtMask,
        SubgroupLeMask => BuiltIn::SubgroupLeMask,
        SubgroupLtMask => BuiltIn::SubgroupLtMask,
        DeviceIndex => BuiltIn::DeviceIndex,
        ViewIndex => BuiltIn::ViewIndex,
        FragStencilRef => BuiltIn::FragStencilRefEXT,
        FragSize => BuiltIn::FragSizeEXT,
        FragInvocationCount => BuiltIn::FragInvocationCountEXT,
        ShadingRate => BuiltIn::ShadingRateKHR,
        PrimitiveShadingRate => BuiltIn::PrimitiveShadingRateKHR,
        BaryCoord => BuiltIn::BaryCoordKHR,
        BaryCoordNoPersp => BuiltIn::BaryCoordNoPerspKHR,
        CullPrimitive => BuiltIn::CullPrimitiveEXT,
        PrimitivePointIndices => BuiltIn::PrimitivePointIndicesEXT,
        PrimitiveLineIndices => BuiltIn::PrimitiveLineIndicesEXT,
        PrimitiveTriangleIndices => BuiltIn::PrimitiveTriangleIndicesEXT,
        LaunchId => BuiltIn::LaunchIdKHR,
        LaunchSize => BuiltIn::LaunchSizeKHR,
        InstanceCustomIndex => BuiltIn::InstanceCustomIndexKHR,
        GeometryIndex => BuiltIn::RayGeometryIndexKHR,
        WorldRayOrigin => BuiltIn::WorldRayOriginKHR,
        WorldRayDirection => BuiltIn::WorldRayDirectionKHR,
        ObjectRayOrigin => BuiltIn::ObjectRayOriginKHR,
        ObjectRayDirection => BuiltIn::ObjectRayDirectionKHR,
        RayTmin => BuiltIn::RayTminKHR,
        RayTmax => BuiltIn::RayTmaxKHR,
        IncomingRayFlags => BuiltIn::IncomingRayFlagsKHR,
        HitKind => BuiltIn::HitKindKHR,
        ObjectToWorld => BuiltIn::ObjectToWorldKHR,
        WorldToObject => BuiltIn::WorldToObjectKHR,
        CullMask => BuiltIn::CullMaskKHR,
        HitTriangleVertexPositions => BuiltIn::HitTriangleVertexPositionsKHR,
        _ => return None,
    })
}

/// Whether a member is in the SPIR-V struct. The legacy ones of `gl_in` and `gl_out` are not.
pub(in crate::writer) fn is_written_member(member: &Member) -> bool {
    member
        .builtin
        .is_none_or(|builtin| translate(builtin).is_some())
}

impl Writer<'_> {
    /// Decorates a variable if it is built in. Gives the qualifiers that this implies.
    pub(super) fn decorate_builtin_variable(&mut self, variable: Id, global: &Global) -> Qualifier {
        let Some(builtin) = global.builtin else {
            return Qualifier::empty();
        };
        if matches!(builtin, Builtin::FragColor | Builtin::FragData) {
            self.decorations
                .decorate(variable, Decoration::Location, &[0]);
        } else if let Some(known) = self.use_builtin(builtin, global.name) {
            self.decorations
                .decorate(variable, Decoration::BuiltIn, &[known as u32]);
        }
        if self.is_volatile_builtin(global) && !self.has_memory_model() {
            self.decorations
                .decorate(variable, Decoration::Volatile, &[]);
        }
        let is_interpolated =
            self.module.stage == Stage::Fragment && global.space == AddressSpace::Input;
        match builtin {
            Builtin::TessLevelOuter | Builtin::TessLevelInner => Qualifier::PATCH,
            _ if is_interpolated && self.module.types.innermost(global.ty).is_integer() => {
                Qualifier::FLAT
            }
            _ => Qualifier::empty(),
        }
    }

    /// SPIR-V 1.6 wants it said of `gl_HelperInvocation`, whether or not the shader demotes.
    pub(in crate::writer) fn is_volatile_builtin(&self, global: &Global) -> bool {
        global.builtin.is_some_and(|builtin| {
            global.qualifiers.flags.contains(Qualifier::VOLATILE)
                || (builtin == Builtin::HelperInvocation && self.options.version >= Version::V1_6)
        })
    }

    pub(super) fn decorate_builtin_member(&mut self, target: Target, member: &Member) {
        if let Some(known) = member.builtin.and_then(translate) {
            if known == BuiltIn::PrimitiveShadingRateKHR {
                self.require(Capability::FragmentShadingRateKHR);
            }
            self.decorations
                .decorate(target, Decoration::BuiltIn, &[known as u32]);
        }
    }

    /// The SPIR-V index of a member that code reaches. Only then does a built-in member need
    /// its capability.
    pub(in crate::writer) fn use_member(&mut self, definition: &Struct, index: usize) -> u32 {
        let member = &definition.members[index];
        let Some(builtin) = member.builtin else {
            return index as u32;
        };
        self.use_builtin(builtin, member.name);
        let earlier = definition.members[..index].iter();
        earlier.filter(|member| is_written_member(member)).count() as u32
    }

    fn use_builtin(&mut self, builtin: Builtin, name: Name) -> Option<BuiltIn> {
        let Some(known) = translate(builtin) else {
            self.unsupported(Span::NONE, &format!("`{}`", self.module.names.text(name)));
            return None;
        };
        if builtin.is_extended() && self.module.names.text(name).starts_with("gl_SubGroup") {
            self.require(Capability::SubgroupBallotKHR);
        } else if let Some(capability) = capability(known, self.module.stage, self.options.version)
        {
            if capability == Capability::GroupNonUniformBallot {
                self.require(Capability::GroupNonUniform);
            }
            self.require(capability);
        }
        Some(known)
    }
}

fn capability(builtin: BuiltIn, stage: Stage, version: Version) -> Option<Capability> {
    use BuiltIn::*;
    use Stage::{Fragment, Geometry, TessControl, TessEvaluation};
    Some(match (builtin, stage) {
        (ClipDistance, _) => Capability::ClipDistance,
        (CullDistance, _) => Capability::CullDistance,
        (PointSize, Geometry) => Capability::GeometryPointSize,
        (PointSize, TessControl | TessEvaluation) => Capability::TessellationPointSize,
        (DrawIndex, Stage::Task | Stage::Mesh) => return None,
        (BaseVertex | BaseInstance | DrawIndex, _) => Capability::DrawParameters,
        (SampleId | SamplePosition, _) => Capability::SampleRateShading,
        (PrimitiveId | Layer, Fragment | Geometry) => Capability::Geometry,
        (ViewportIndex, Fragment | Geometry) => Capability::MultiViewport,
        (NumSubgroups | SubgroupId | SubgroupSize | SubgroupLocalInvocationId, _) => {
            Capability::GroupNonUniform
        }
        (SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask, _) => {
            Capability::GroupNonUniformBallot
        }
        (DeviceIndex, _) => Capability::DeviceGroup,
        (ViewIndex, _) => Capability::MultiView,
        (FragStencilRefEXT, _) => Capability::StencilExportEXT,
        (FragSizeEXT | FragInvocationCountEXT, _) => Capability::FragmentDensityEXT,
        (ShadingRateKHR | PrimitiveShadingRateKHR, _) => Capability::FragmentShadingRateKHR,
        (BaryCoordKHR | BaryCoordNoPerspKHR, _) => Capability::FragmentBarycentricKHR,
        (CullMaskKHR, _) => Capability::RayCullMaskKHR,
        (HitTriangleVertexPositionsKHR, _) => Capability::RayTracingPositionFetchKHR,
        (Layer | ViewportIndex, Stage::Mesh) => return None,
        (Layer | ViewportIndex, _) if version < Version::V1_5 => {
            Capability::ShaderViewportIndexLayerEXT
        }
        (Layer, _) => Capability::ShaderLayer,
        (ViewportIndex, _) => Capability::ShaderViewportIndex,
        _ => return None,
    })
}
