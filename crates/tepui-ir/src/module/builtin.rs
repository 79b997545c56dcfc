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
    }
}
