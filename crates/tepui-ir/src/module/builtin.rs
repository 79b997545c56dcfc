//! Built-in variables. A declaration keeps its spelling, which an extension may have suffixed.

use crate::id::named_enum;

named_enum! {
    Builtin {
        Position = "gl_Position",
        PointSize = "gl_PointSize",
        ClipDistance = "gl_ClipDistance",
        CullDistance = "gl_CullDistance",
        VertexId = "gl_VertexID",
        InstanceId = "gl_InstanceID",
        VertexIndex = "gl_VertexIndex",
        InstanceIndex = "gl_InstanceIndex",
        BaseVertex = "gl_BaseVertex",
        BaseInstance = "gl_BaseInstance",
        DrawId = "gl_DrawID",
        /// Also `gl_PrimitiveIDIn`.
        PrimitiveId = "gl_PrimitiveID",
        InvocationId = "gl_InvocationID",
        Layer = "gl_Layer",
        ViewportIndex = "gl_ViewportIndex",
        TessLevelOuter = "gl_TessLevelOuter",
        TessLevelInner = "gl_TessLevelInner",
        TessCoord = "gl_TessCoord",
        PatchVertices = "gl_PatchVerticesIn",
        BoundingBox = "gl_BoundingBox",
        FragCoord = "gl_FragCoord",
        PointCoord = "gl_PointCoord",
        FrontFacing = "gl_FrontFacing",
        SampleId = "gl_SampleID",
        SamplePosition = "gl_SamplePosition",
        /// Also `gl_SampleMaskIn`.
        SampleMask = "gl_SampleMask",
        FragDepth = "gl_FragDepth",
        HelperInvocation = "gl_HelperInvocation",
        NumWorkGroups = "gl_NumWorkGroups",
        WorkGroupId = "gl_WorkGroupID",
        LocalInvocationId = "gl_LocalInvocationID",
        GlobalInvocationId = "gl_GlobalInvocationID",
        LocalInvocationIndex = "gl_LocalInvocationIndex",

        FragColor = "gl_FragColor",
        FragData = "gl_FragData",
        LastFragData = "gl_LastFragData",
        ClipVertex = "gl_ClipVertex",
        FrontColor = "gl_FrontColor",
        BackColor = "gl_BackColor",
        FrontSecondaryColor = "gl_FrontSecondaryColor",
        BackSecondaryColor = "gl_BackSecondaryColor",
        TexCoord = "gl_TexCoord",
        FogFragCoord = "gl_FogFragCoord",
        /// The attribute, or in a fragment shader the colour of the visible face.
        Color = "gl_Color",
        SecondaryColor = "gl_SecondaryColor",
        /// `gl_Vertex`, `gl_Normal`, `gl_MultiTexCoord0` and the like: the name tells which.
        FixedAttribute = "fixed_attribute",
        /// `gl_ModelViewMatrix`, `gl_DepthRange` and the like: the name tells which.
        UniformState = "uniform_state",

        // The rest are those of Vulkan's extensions.
        NumSubgroups = "gl_NumSubgroups",
        SubgroupId = "gl_SubgroupID",
        SubgroupSize = "gl_SubgroupSize",
        SubgroupInvocationId = "gl_SubgroupInvocationID",
        /// A mask is a `uvec4`, or as `GL_ARB_shader_ballot` spells it a `uint64_t`.
        SubgroupEqMask = "gl_SubgroupEqMask",
        SubgroupGeMask = "gl_SubgroupGeMask",
        SubgroupGtMask = "gl_SubgroupGtMask",
        SubgroupLeMask = "gl_SubgroupLeMask",
        SubgroupLtMask = "gl_SubgroupLtMask",
        DeviceIndex = "gl_DeviceIndex",
        ViewIndex = "gl_ViewIndex",
        FragStencilRef = "gl_FragStencilRefARB",
        FragSize = "gl_FragSizeEXT",
        FragInvocationCount = "gl_FragInvocationCountEXT",
        ShadingRate = "gl_ShadingRateEXT",
        PrimitiveShadingRate = "gl_PrimitiveShadingRateEXT",
        BaryCoord = "gl_BaryCoordEXT",
        BaryCoordNoPersp = "gl_BaryCoordNoPerspEXT",
        CullPrimitive = "gl_CullPrimitiveEXT",
        PrimitivePointIndices = "gl_PrimitivePointIndicesEXT",
        PrimitiveLineIndices = "gl_PrimitiveLineIndicesEXT",
        PrimitiveTriangleIndices = "gl_PrimitiveTriangleIndicesEXT",
        LaunchId = "gl_LaunchIDEXT",
        LaunchSize = "gl_LaunchSizeEXT",
        InstanceCustomIndex = "gl_InstanceCustomIndexEXT",
        GeometryIndex = "gl_GeometryIndexEXT",
        WorldRayOrigin = "gl_WorldRayOriginEXT",
        WorldRayDirection = "gl_WorldRayDirectionEXT",
        ObjectRayOrigin = "gl_ObjectRayOriginEXT",
        ObjectRayDirection = "gl_ObjectRayDirectionEXT",
        RayTmin = "gl_RayTminEXT",
        /// Also `gl_HitTEXT`.
        RayTmax = "gl_RayTmaxEXT",
        IncomingRayFlags = "gl_IncomingRayFlagsEXT",
        HitKind = "gl_HitKindEXT",
        ObjectToWorld = "gl_ObjectToWorldEXT",
        WorldToObject = "gl_WorldToObjectEXT",
        CullMask = "gl_CullMaskEXT",
        HitTriangleVertexPositions = "gl_HitTriangleVertexPositionsEXT",
    }
}

impl Builtin {
    /// Whether it is one of Vulkan's extensions.
    pub const fn is_extended(self) -> bool {
        self as u8 >= Builtin::NumSubgroups as u8
    }

    /// Whether it lists the vertices of each primitive of a mesh.
    pub const fn is_primitive_indices(self) -> bool {
        use Builtin::*;
        matches!(
            self,
            PrimitivePointIndices | PrimitiveLineIndices | PrimitiveTriangleIndices
        )
    }
}
