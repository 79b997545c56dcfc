//! The limits of the implementation that a shader is compiled for.

use crate::Api;

/// No limit.
const ANY: i32 = i32::MAX;

macro_rules! limits {
    ($($variant:ident = $vulkan:expr, $opengl:expr;)*) => {
        /// A limit, named as in glslc's `-flimit`. Each `gl_Max` constant has one of its name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Limit {
            $($variant,)*
        }

        impl Limit {
            pub const ALL: &[Limit] = &[$(Limit::$variant),*];

            pub const fn name(self) -> &'static str {
                match self {
                    $(Limit::$variant => stringify!($variant),)*
                }
            }
        }

        const VULKAN: Limits = Limits([$($vulkan),*]);
        const OPENGL: Limits = Limits([$($opengl),*]);
    };
}

// The default for Vulkan, then for OpenGL.
limits! {
    MaxLights = 8, 8;
    MaxClipPlanes = 6, 8;
    MaxTextureUnits = 2, 8;
    MaxTextureCoords = 8, 8;
    MaxVertexAttribs = 16, 16;
    MaxVertexUniformComponents = 4096, 16384;
    MaxVaryingFloats = 60, 128;
    MaxVertexTextureImageUnits = 16, 32;
    MaxCombinedTextureImageUnits = 80, 192;
    MaxTextureImageUnits = 16, 32;
    MaxFragmentUniformComponents = 1024, 16384;
    MaxDrawBuffers = 8, 8;
    MaxVertexUniformVectors = 256, 4096;
    MaxVaryingVectors = 15, 32;
    MaxFragmentUniformVectors = 256, 4096;
    MaxVertexOutputVectors = 16, 32;
    MaxFragmentInputVectors = 15, 32;
    MinProgramTexelOffset = -8, -32;
    MaxProgramTexelOffset = 7, 31;
    MaxClipDistances = 8, 8;
    MaxComputeWorkGroupCountX = 65535, 65535;
    MaxComputeWorkGroupCountY = 65535, 65535;
    MaxComputeWorkGroupCountZ = 65535, 65535;
    MaxComputeWorkGroupSizeX = 1024, 1024;
    MaxComputeWorkGroupSizeY = 1024, 1024;
    MaxComputeWorkGroupSizeZ = 64, 1024;
    MaxComputeUniformComponents = 512, 16384;
    MaxComputeTextureImageUnits = 16, 32;
    MaxComputeImageUniforms = 8, 32;
    MaxComputeAtomicCounters = 8, 4096;
    MaxComputeAtomicCounterBuffers = 1, 16;
    MaxVaryingComponents = 60, 128;
    MaxVertexOutputComponents = 64, 128;
    MaxGeometryInputComponents = 64, 128;
    MaxGeometryOutputComponents = 128, 128;
    MaxFragmentInputComponents = 128, 128;
    MaxImageUnits = 8, 192;
    MaxCombinedImageUnitsAndFragmentOutputs = 8, 280;
    MaxCombinedShaderOutputResources = 8, 280;
    MaxImageSamples = 0, 4;
    MaxVertexImageUniforms = 0, 32;
    MaxTessControlImageUniforms = 0, 32;
    MaxTessEvaluationImageUniforms = 0, 32;
    MaxGeometryImageUniforms = 0, 32;
    MaxFragmentImageUniforms = 8, 32;
    MaxCombinedImageUniforms = 8, 192;
    MaxGeometryTextureImageUnits = 16, 32;
    MaxGeometryOutputVertices = 256, 1024;
    MaxGeometryTotalOutputComponents = 1024, 1024;
    MaxGeometryUniformComponents = 512, 16384;
    MaxGeometryVaryingComponents = 60, 128;
    MaxTessControlInputComponents = 128, 128;
    MaxTessControlOutputComponents = 128, 128;
    MaxTessControlTextureImageUnits = 16, 32;
    MaxTessControlUniformComponents = 1024, 16384;
    MaxTessControlTotalOutputComponents = 4096, 4096;
    MaxTessEvaluationInputComponents = 128, 128;
    MaxTessEvaluationOutputComponents = 128, 128;
    MaxTessEvaluationTextureImageUnits = 16, 32;
    MaxTessEvaluationUniformComponents = 1024, 16384;
    MaxTessPatchComponents = 120, 128;
    MaxPatchVertices = 32, 32;
    MaxTessGenLevel = 64, 64;
    MaxViewports = 16, 16;
    MaxVertexAtomicCounters = 0, 4096;
    MaxTessControlAtomicCounters = 0, 4096;
    MaxTessEvaluationAtomicCounters = 0, 4096;
    MaxGeometryAtomicCounters = 0, 4096;
    MaxFragmentAtomicCounters = 8, 4096;
    MaxCombinedAtomicCounters = 8, 4096;
    MaxAtomicCounterBindings = 1, 16;
    MaxVertexAtomicCounterBuffers = 0, 16;
    MaxTessControlAtomicCounterBuffers = 0, 16;
    MaxTessEvaluationAtomicCounterBuffers = 0, 16;
    MaxGeometryAtomicCounterBuffers = 0, 16;
    MaxFragmentAtomicCounterBuffers = 0, 16;
    MaxCombinedAtomicCounterBuffers = 1, 80;
    MaxAtomicCounterBufferSize = 32, 16384;
    MaxTransformFeedbackBuffers = 4, 4;
    MaxTransformFeedbackInterleavedComponents = 64, 64;
    MaxCullDistances = 8, 8;
    MaxCombinedClipAndCullDistances = 8, 8;
    MaxSamples = 4, 4;
    MaxMeshOutputVerticesNV = 256, 256;
    MaxMeshOutputPrimitivesNV = 512, 512;
    MaxMeshWorkGroupSizeXNV = 32, 32;
    MaxMeshWorkGroupSizeYNV = 1, 1;
    MaxMeshWorkGroupSizeZNV = 1, 1;
    MaxTaskWorkGroupSizeXNV = 32, 32;
    MaxTaskWorkGroupSizeYNV = 1, 1;
    MaxTaskWorkGroupSizeZNV = 1, 1;
    MaxMeshViewCountNV = 4, 4;
    MaxMeshOutputVerticesEXT = 256, 256;
    MaxMeshOutputPrimitivesEXT = 256, 256;
    MaxMeshWorkGroupSizeXEXT = 128, 128;
    MaxMeshWorkGroupSizeYEXT = 128, 128;
    MaxMeshWorkGroupSizeZEXT = 128, 128;
    MaxTaskWorkGroupSizeXEXT = 128, 128;
    MaxTaskWorkGroupSizeYEXT = 128, 128;
    MaxTaskWorkGroupSizeZEXT = 128, 128;
    MaxMeshViewCountEXT = 4, 4;
    MaxDualSourceDrawBuffersEXT = 1, 1;
    // glslc has none of the rest, and leaves them to the driver.
    MaxComputeWorkGroupInvocations = ANY, 1024;
    MaxComputeSharedMemorySize = ANY, 32768;
    MaxGeometryShaderInvocations = ANY, 32;
    MaxVertexStreams = ANY, 4;
    MaxStageUniformBlocks = ANY, 15;
    MaxCombinedUniformBlocks = ANY, 90;
    MaxUniformBufferBindings = ANY, 90;
    MaxUniformBlockSize = ANY, 65536;
    MaxStageShaderStorageBlocks = ANY, 16;
    MaxCombinedShaderStorageBlocks = ANY, 80;
    MaxShaderStorageBufferBindings = ANY, 80;
    MaxShaderStorageBlockSize = ANY, 134217728;
    MaxUniformLocations = ANY, 81920;
    MaxSubroutines = ANY, 256;
    MaxSubroutineUniformLocations = ANY, 1024;
}

impl Limit {
    /// Underscores are ignored: glslc has one before some vendor suffixes.
    pub fn from_name(name: &str) -> Option<Limit> {
        let name = name.replace('_', "");
        Limit::ALL
            .iter()
            .copied()
            .find(|limit| limit.name() == name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits([i32; Limit::ALL.len()]);

impl Limits {
    /// glslc's defaults for Vulkan, and those of Mesa's llvmpipe for OpenGL.
    pub const fn new(api: Api) -> Limits {
        match api {
            Api::Vulkan => VULKAN,
            Api::OpenGl => OPENGL,
        }
    }

    pub const fn get(&self, limit: Limit) -> i32 {
        self.0[limit as usize]
    }

    /// A limit on how many there may be of something. One set below zero allows none.
    pub fn count(&self, limit: Limit) -> u32 {
        self.get(limit).try_into().unwrap_or(0)
    }

    pub const fn set(&mut self, limit: Limit, value: i32) {
        self.0[limit as usize] = value;
    }
}
