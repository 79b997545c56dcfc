//! The table of extensions. One that is not here is refused as not supported, and has no macro.

use super::Availability;

macro_rules! extensions {
    ($($variant:ident $name:literal $offered:expr $(=> [$($implied:ident),* $(,)?])?,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Extension {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Extension {
            pub const ALL: &[Extension] = &[$(Extension::$variant,)*];

            /// The name as `#extension` spells it.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Extension::$variant => $name,)*
                }
            }

            pub fn from_name(name: &str) -> Option<Extension> {
                match name {
                    $($name => Some(Extension::$variant),)*
                    _ => None,
                }
            }

            /// Where it may be enabled, and has its macro.
            pub const fn offered(self) -> Availability {
                match self {
                    $(Extension::$variant => $offered,)*
                }
            }

            /// The extensions that enabling this one enables too.
            pub const fn implied(self) -> &'static [Extension] {
                match self {
                    $(Extension::$variant => &[$($(Extension::$implied),*)?],)*
                }
            }
        }
    };
}

const fn desktop(version: u16) -> Availability {
    Availability::desktop(version)
}

const fn es(version: u16) -> Availability {
    Availability::es(version)
}

const fn since(desktop: u16, es: u16) -> Availability {
    Availability::since(desktop, es)
}

/// Where glslc offers the extensions that came with Vulkan.
const MODERN: Availability = since(140, 310);
const VULKAN: Availability = MODERN.vulkan_only();
// Drivers offer an ARB extension in every desktop version, whichever it was written against.
extensions! {
    AmdConservativeDepth "GL_AMD_conservative_depth" desktop(110).opengl_only(),
    AmdGpuShaderHalfFloat "GL_AMD_gpu_shader_half_float" desktop(400),
    AmdGpuShaderInt16 "GL_AMD_gpu_shader_int16" desktop(400),
    AmdShaderStencilExport "GL_AMD_shader_stencil_export" desktop(110).opengl_only(),
    AmdShaderTrinaryMinmax "GL_AMD_shader_trinary_minmax" desktop(110),
    AmdTextureTexture4 "GL_AMD_texture_texture4" desktop(110).opengl_only(),
    AmdVertexShaderLayer "GL_AMD_vertex_shader_layer" desktop(110).opengl_only(),
    AmdVertexShaderViewportIndex "GL_AMD_vertex_shader_viewport_index" desktop(110).opengl_only(),
    AndroidExtensionPackEs31a "GL_ANDROID_extension_pack_es31a" es(310) => [
        KhrBlendEquationAdvanced,
        OesSampleVariables,
        OesShaderImageAtomic,
        OesShaderMultisampleInterpolation,
        OesTextureStorageMultisample2dArray,
        ExtGeometryShader,
        ExtGpuShader5,
        ExtPrimitiveBoundingBox,
        ExtShaderIoBlocks,
        ExtTessellationShader,
        ExtTextureBuffer,
        ExtTextureCubeMapArray,
    ],
    ArbArraysOfArrays "GL_ARB_arrays_of_arrays" desktop(110),
    ArbCompatibility "GL_ARB_compatibility" desktop(110).opengl_only(),
    ArbComputeShader "GL_ARB_compute_shader" desktop(110),
    ArbConservativeDepth "GL_ARB_conservative_depth" desktop(110),
    ArbCullDistance "GL_ARB_cull_distance" desktop(110),
    ArbDerivativeControl "GL_ARB_derivative_control" desktop(110),
    ArbDrawBuffers "GL_ARB_draw_buffers" desktop(110),
    ArbDrawInstanced "GL_ARB_draw_instanced" desktop(110),
    ArbEnhancedLayouts "GL_ARB_enhanced_layouts" desktop(110),
    ArbEs31Compatibility "GL_ARB_ES3_1_compatibility" desktop(110),
    ArbExplicitAttribLocation "GL_ARB_explicit_attrib_location" desktop(110),
    ArbExplicitUniformLocation "GL_ARB_explicit_uniform_location" desktop(110),
    ArbFragmentCoordConventions "GL_ARB_fragment_coord_conventions" desktop(110),
    ArbFragmentLayerViewport "GL_ARB_fragment_layer_viewport" desktop(110),
    ArbFragmentShaderInterlock "GL_ARB_fragment_shader_interlock" desktop(420),
    ArbGpuShader5 "GL_ARB_gpu_shader5" desktop(110),
    ArbGpuShaderFp64 "GL_ARB_gpu_shader_fp64" desktop(110),
    ArbGpuShaderInt64 "GL_ARB_gpu_shader_int64" desktop(110),
    ArbPostDepthCoverage "GL_ARB_post_depth_coverage" desktop(140),
    ArbSampleShading "GL_ARB_sample_shading" desktop(110),
    ArbSeparateShaderObjects "GL_ARB_separate_shader_objects" desktop(110),
    ArbShaderAtomicCounterOps "GL_ARB_shader_atomic_counter_ops" desktop(110),
    ArbShaderAtomicCounters "GL_ARB_shader_atomic_counters" desktop(110),
    ArbShaderBallot "GL_ARB_shader_ballot" desktop(110),
    ArbShaderBitEncoding "GL_ARB_shader_bit_encoding" desktop(110),
    ArbShaderClock "GL_ARB_shader_clock" desktop(110),
    ArbShaderDrawParameters "GL_ARB_shader_draw_parameters" desktop(110),
    ArbShaderGroupVote "GL_ARB_shader_group_vote" desktop(110),
    ArbShaderImageLoadStore "GL_ARB_shader_image_load_store" desktop(110),
    ArbShaderImageSize "GL_ARB_shader_image_size" desktop(110),
    ArbShaderPrecision "GL_ARB_shader_precision" desktop(110),
    ArbShaderStencilExport "GL_ARB_shader_stencil_export" desktop(110),
    ArbShaderStorageBufferObject "GL_ARB_shader_storage_buffer_object" desktop(110),
    ArbShaderSubroutine "GL_ARB_shader_subroutine" desktop(110).opengl_only(),
    ArbShaderTextureImageSamples "GL_ARB_shader_texture_image_samples" desktop(110),
    ArbShaderTextureLod "GL_ARB_shader_texture_lod" desktop(110),
    ArbShaderViewportLayerArray "GL_ARB_shader_viewport_layer_array" desktop(110),
    ArbShadingLanguage420pack "GL_ARB_shading_language_420pack" desktop(110),
    ArbShadingLanguageInclude "GL_ARB_shading_language_include" desktop(110) => [GoogleCppStyleLineDirective],
    ArbShadingLanguagePacking "GL_ARB_shading_language_packing" desktop(110),
    ArbSparseTexture2 "GL_ARB_sparse_texture2" desktop(140),
    ArbSparseTextureClamp "GL_ARB_sparse_texture_clamp" desktop(140),
    ArbTessellationShader "GL_ARB_tessellation_shader" desktop(110),
    ArbTextureCubeMapArray "GL_ARB_texture_cube_map_array" desktop(110),
    ArbTextureGather "GL_ARB_texture_gather" desktop(110),
    ArbTextureMultisample "GL_ARB_texture_multisample" desktop(110),
    ArbTextureQueryLevels "GL_ARB_texture_query_levels" desktop(110),
    ArbTextureQueryLod "GL_ARB_texture_query_lod" desktop(110),
    ArbTextureRectangle "GL_ARB_texture_rectangle" desktop(110),
    ArbUniformBufferObject "GL_ARB_uniform_buffer_object" desktop(110),
    ArbVertexAttrib64bit "GL_ARB_vertex_attrib_64bit" desktop(110),
    ArbViewportArray "GL_ARB_viewport_array" desktop(110),
    ExtBufferReference "GL_EXT_buffer_reference" VULKAN,
    ExtBufferReference2 "GL_EXT_buffer_reference2" VULKAN => [ExtBufferReference],
    ExtBufferReferenceUvec2 "GL_EXT_buffer_reference_uvec2" VULKAN => [ExtBufferReference],
    ExtClipCullDistance "GL_EXT_clip_cull_distance" es(300),
    ExtConservativeDepth "GL_EXT_conservative_depth" es(300),
    ExtControlFlowAttributes "GL_EXT_control_flow_attributes" since(110, 100),
    ExtControlFlowAttributes2 "GL_EXT_control_flow_attributes2" since(110, 100) => [ExtControlFlowAttributes],
    ExtDebugPrintf "GL_EXT_debug_printf" VULKAN,
    ExtDemoteToHelperInvocation "GL_EXT_demote_to_helper_invocation" MODERN,
    ExtDeviceGroup "GL_EXT_device_group" VULKAN,
    ExtDrawBuffers "GL_EXT_draw_buffers" es(100),
    ExtDrawInstanced "GL_EXT_draw_instanced" es(100).opengl_only(),
    ExtExpectAssume "GL_EXT_expect_assume" VULKAN,
    ExtFragDepth "GL_EXT_frag_depth" es(100),
    ExtFragmentInvocationDensity "GL_EXT_fragment_invocation_density" VULKAN,
    ExtFragmentShaderBarycentric "GL_EXT_fragment_shader_barycentric" VULKAN,
    ExtFragmentShadingRate "GL_EXT_fragment_shading_rate" VULKAN,
    ExtGeometryPointSize "GL_EXT_geometry_point_size" es(310) => [ExtGeometryShader],
    ExtGeometryShader "GL_EXT_geometry_shader" es(310) => [ExtShaderIoBlocks],
    ExtGpuShader4 "GL_EXT_gpu_shader4" desktop(110).opengl_only(),
    ExtGpuShader5 "GL_EXT_gpu_shader5" es(310),
    ExtIntegerDotProduct "GL_EXT_integer_dot_product" VULKAN,
    ExtMaximalReconvergence "GL_EXT_maximal_reconvergence" VULKAN,
    ExtMeshShader "GL_EXT_mesh_shader" VULKAN,
    ExtMultiview "GL_EXT_multiview" VULKAN,
    ExtNonuniformQualifier "GL_EXT_nonuniform_qualifier" VULKAN,
    ExtNullInitializer "GL_EXT_null_initializer" VULKAN,
    ExtPostDepthCoverage "GL_EXT_post_depth_coverage" MODERN,
    ExtPrimitiveBoundingBox "GL_EXT_primitive_bounding_box" es(310).opengl_only(),
    ExtRayCullMask "GL_EXT_ray_cull_mask" VULKAN,
    ExtRayFlagsPrimitiveCulling "GL_EXT_ray_flags_primitive_culling" VULKAN,
    ExtRayQuery "GL_EXT_ray_query" VULKAN,
    ExtRayTracing "GL_EXT_ray_tracing" VULKAN,
    ExtRayTracingPositionFetch "GL_EXT_ray_tracing_position_fetch" VULKAN,
    ExtSamplerlessTextureFunctions "GL_EXT_samplerless_texture_functions" VULKAN,
    ExtScalarBlockLayout "GL_EXT_scalar_block_layout" VULKAN,
    ExtSeparateShaderObjects "GL_EXT_separate_shader_objects" es(100),
    ExtShader16bitStorage "GL_EXT_shader_16bit_storage" MODERN,
    ExtShader8bitStorage "GL_EXT_shader_8bit_storage" MODERN,
    ExtShaderAtomicFloat "GL_EXT_shader_atomic_float" MODERN,
    ExtShaderAtomicFloat2 "GL_EXT_shader_atomic_float2" VULKAN => [ExtShaderAtomicFloat],
    ExtShaderAtomicInt64 "GL_EXT_shader_atomic_int64" MODERN,
    ExtShaderExplicitArithmeticTypes "GL_EXT_shader_explicit_arithmetic_types" MODERN => [
        ExtShaderExplicitArithmeticTypesFloat16, ExtShaderExplicitArithmeticTypesFloat32,
        ExtShaderExplicitArithmeticTypesFloat64, ExtShaderExplicitArithmeticTypesInt16,
        ExtShaderExplicitArithmeticTypesInt32, ExtShaderExplicitArithmeticTypesInt64,
        ExtShaderExplicitArithmeticTypesInt8,
    ],
    ExtShaderExplicitArithmeticTypesFloat16 "GL_EXT_shader_explicit_arithmetic_types_float16" MODERN,
    ExtShaderExplicitArithmeticTypesFloat32 "GL_EXT_shader_explicit_arithmetic_types_float32" MODERN,
    ExtShaderExplicitArithmeticTypesFloat64 "GL_EXT_shader_explicit_arithmetic_types_float64" MODERN,
    ExtShaderExplicitArithmeticTypesInt16 "GL_EXT_shader_explicit_arithmetic_types_int16" MODERN,
    ExtShaderExplicitArithmeticTypesInt32 "GL_EXT_shader_explicit_arithmetic_types_int32" MODERN,
    ExtShaderExplicitArithmeticTypesInt64 "GL_EXT_shader_explicit_arithmetic_types_int64" MODERN,
    ExtShaderExplicitArithmeticTypesInt8 "GL_EXT_shader_explicit_arithmetic_types_int8" MODERN,
    ExtShaderFramebufferFetch "GL_EXT_shader_framebuffer_fetch" since(110, 100).opengl_only(),
    ExtShaderFramebufferFetchNonCoherent "GL_EXT_shader_framebuffer_fetch_non_coherent" since(110, 100).opengl_only(),
    ExtShaderImageInt64 "GL_EXT_shader_image_int64" VULKAN,
    ExtShaderImageLoadFormatted "GL_EXT_shader_image_load_formatted" since(130, 310),
    ExtShaderImplicitConversions "GL_EXT_shader_implicit_conversions" es(310),
    ExtShaderIntegerMix "GL_EXT_shader_integer_mix" since(130, 300),
    ExtShaderIoBlocks "GL_EXT_shader_io_blocks" es(310),
    ExtShaderNonConstantGlobalInitializers "GL_EXT_shader_non_constant_global_initializers" es(100),
    ExtShaderQuadControl "GL_EXT_shader_quad_control" VULKAN => [KhrShaderSubgroupVote],
    ExtShaderRealtimeClock "GL_EXT_shader_realtime_clock" MODERN,
    ExtShaderSubgroupExtendedTypesFloat16 "GL_EXT_shader_subgroup_extended_types_float16" VULKAN => [ExtShaderExplicitArithmeticTypesFloat16],
    ExtShaderSubgroupExtendedTypesInt16 "GL_EXT_shader_subgroup_extended_types_int16" VULKAN => [ExtShaderExplicitArithmeticTypesInt16],
    ExtShaderSubgroupExtendedTypesInt64 "GL_EXT_shader_subgroup_extended_types_int64" VULKAN => [ExtShaderExplicitArithmeticTypesInt64],
    ExtShaderSubgroupExtendedTypesInt8 "GL_EXT_shader_subgroup_extended_types_int8" VULKAN => [ExtShaderExplicitArithmeticTypesInt8],
    ExtShaderTextureLod "GL_EXT_shader_texture_lod" es(100),
    ExtShadowSamplers "GL_EXT_shadow_samplers" es(100),
    ExtSharedMemoryBlock "GL_EXT_shared_memory_block" VULKAN,
    ExtSpirvIntrinsics "GL_EXT_spirv_intrinsics" VULKAN,
    ExtSubgroupUniformControlFlow "GL_EXT_subgroup_uniform_control_flow" VULKAN,
    ExtTerminateInvocation "GL_EXT_terminate_invocation" VULKAN,
    ExtTessellationPointSize "GL_EXT_tessellation_point_size" es(310) => [ExtTessellationShader],
    ExtTessellationShader "GL_EXT_tessellation_shader" es(310) => [ExtShaderIoBlocks],
    ExtTextureArray "GL_EXT_texture_array" desktop(110).opengl_only(),
    ExtTextureBuffer "GL_EXT_texture_buffer" es(310),
    ExtTextureCubeMapArray "GL_EXT_texture_cube_map_array" es(310),
    ExtTextureShadowLod "GL_EXT_texture_shadow_lod" since(130, 300),
    GoogleCppStyleLineDirective "GL_GOOGLE_cpp_style_line_directive" since(110, 100),
    GoogleIncludeDirective "GL_GOOGLE_include_directive" since(110, 100) => [GoogleCppStyleLineDirective],
    IntelShaderAtomicFloatMinmax "GL_INTEL_shader_atomic_float_minmax" desktop(110).opengl_only(),
    KhrBlendEquationAdvanced "GL_KHR_blend_equation_advanced" es(300).opengl_only(),
    KhrComputeShaderDerivatives "GL_KHR_compute_shader_derivatives" VULKAN,
    KhrCooperativeMatrix "GL_KHR_cooperative_matrix" VULKAN => [KhrMemoryScopeSemantics],
    KhrMemoryScopeSemantics "GL_KHR_memory_scope_semantics" VULKAN,
    KhrShaderSubgroupArithmetic "GL_KHR_shader_subgroup_arithmetic" MODERN => [KhrShaderSubgroupBasic],
    KhrShaderSubgroupBallot "GL_KHR_shader_subgroup_ballot" MODERN => [KhrShaderSubgroupBasic],
    KhrShaderSubgroupBasic "GL_KHR_shader_subgroup_basic" MODERN,
    KhrShaderSubgroupClustered "GL_KHR_shader_subgroup_clustered" MODERN => [KhrShaderSubgroupBasic],
    KhrShaderSubgroupQuad "GL_KHR_shader_subgroup_quad" MODERN => [KhrShaderSubgroupBasic],
    KhrShaderSubgroupRotate "GL_KHR_shader_subgroup_rotate" MODERN => [KhrShaderSubgroupBasic],
    KhrShaderSubgroupShuffle "GL_KHR_shader_subgroup_shuffle" MODERN => [KhrShaderSubgroupBasic],
    KhrShaderSubgroupShuffleRelative "GL_KHR_shader_subgroup_shuffle_relative" MODERN => [KhrShaderSubgroupBasic],
    KhrShaderSubgroupVote "GL_KHR_shader_subgroup_vote" MODERN => [KhrShaderSubgroupBasic],
    MesaShaderIntegerFunctions "GL_MESA_shader_integer_functions" since(130, 300).opengl_only(),
    NvImageFormats "GL_NV_image_formats" es(310),
    NvShaderAtomicFloat "GL_NV_shader_atomic_float" desktop(110).opengl_only(),
    NvShaderNoperspectiveInterpolation "GL_NV_shader_noperspective_interpolation" es(300),
    OesEglImageExternal "GL_OES_EGL_image_external" es(100).opengl_only(),
    OesEglImageExternalEssl3 "GL_OES_EGL_image_external_essl3" es(300).opengl_only(),
    OesGeometryPointSize "GL_OES_geometry_point_size" es(310) => [OesGeometryShader],
    OesGeometryShader "GL_OES_geometry_shader" es(310) => [OesShaderIoBlocks],
    OesGpuShader5 "GL_OES_gpu_shader5" es(310),
    OesPrimitiveBoundingBox "GL_OES_primitive_bounding_box" es(310).opengl_only(),
    OesSampleVariables "GL_OES_sample_variables" es(300),
    OesShaderImageAtomic "GL_OES_shader_image_atomic" es(310),
    OesShaderIoBlocks "GL_OES_shader_io_blocks" es(310),
    OesShaderMultisampleInterpolation "GL_OES_shader_multisample_interpolation" es(300),
    OesStandardDerivatives "GL_OES_standard_derivatives" es(100),
    OesTessellationPointSize "GL_OES_tessellation_point_size" es(310) => [OesTessellationShader],
    OesTessellationShader "GL_OES_tessellation_shader" es(310) => [OesShaderIoBlocks],
    OesTexture3d "GL_OES_texture_3D" es(100),
    OesTextureBuffer "GL_OES_texture_buffer" es(310),
    OesTextureCubeMapArray "GL_OES_texture_cube_map_array" es(310),
    OesTextureStorageMultisample2dArray "GL_OES_texture_storage_multisample_2d_array" es(310),
    OesViewportArray "GL_OES_viewport_array" es(310),
}

/// A set of extensions, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ExtensionSet([u64; Extension::ALL.len().div_ceil(64)]);

impl ExtensionSet {
    pub const fn contains(&self, extension: Extension) -> bool {
        self.0[extension as usize / 64] >> (extension as usize % 64) & 1 != 0
    }

    pub const fn set(&mut self, extension: Extension, present: bool) {
        let word = &mut self.0[extension as usize / 64];
        let bit = 1 << (extension as usize % 64);
        *word = if present { *word | bit } else { *word & !bit };
    }

    pub fn iter(self) -> impl Iterator<Item = Extension> {
        let all = Extension::ALL.iter().copied();
        all.filter(move |&extension| self.contains(extension))
    }
}
