//! The `gl_Max` and `gl_Min` constants.

use tepui_ir::{Const, Constants, Limit, Limits, Precision, Scalar, Type};

use super::index::{NameIndex, Rows, name_index};
use super::nearest_way;
use crate::language::Extension::*;
use crate::language::{Availability, Language};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltinConstant(Rows);

impl BuiltinConstant {
    pub fn from_name(name: &str) -> Option<BuiltinConstant> {
        INDEX.find(name, |row| ROWS[row].name).map(BuiltinConstant)
    }

    pub fn all() -> impl Iterator<Item = BuiltinConstant> {
        INDEX.iter().map(BuiltinConstant)
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn availability(self, language: &Language) -> Availability {
        nearest_way(
            self.0.of(ROWS).iter().map(|row| *row.availability),
            language,
        )
    }

    /// An `int`, or an `ivec3`.
    pub fn value(self, limits: &Limits, constants: &mut Constants) -> Const {
        let components = self.row().components;
        let mut bits = [0; 3];
        for (slot, &limit) in bits.iter_mut().zip(components) {
            *slot = limits.get(limit) as u64;
        }
        constants.vector(Type::vector(Scalar::I32, components.len()), &bits)
    }

    pub fn precision(self, language: &Language) -> Precision {
        match self.row().components {
            _ if !language.is_es() => Precision::None,
            [_] => Precision::Medium,
            _ => Precision::High,
        }
    }

    fn row(self) -> &'static Row {
        &ROWS[self.0.first()]
    }
}

struct Row {
    name: &'static str,
    availability: &'static Availability,
    components: &'static [Limit],
}

macro_rules! constants {
    ($($availability:expr => [$($name:ident $(($($part:ident),*))?),* $(,)?],)*) => {
        &[$($(Row {
            name: concat!("gl_", stringify!($name)),
            availability: &$availability,
            components: constants!(@components $name $($($part)*)?),
        },)*)*]
    };
    (@components $name:ident) => { &[Limit::$name] };
    (@components $name:ident $($part:ident)+) => { &[$(Limit::$part),+] };
}

const FIXED_FUNCTION: Availability = Availability::desktop(110).removed_from_core(140);
/// glslc has the constants of the fixed-function pipeline in every desktop version.
const VULKAN: Availability = Availability::desktop(110).vulkan_only();
const GEOMETRY: Availability =
    Availability::since(150, 320).or(&[ExtGeometryShader, OesGeometryShader]);
const TESSELLATION: Availability = Availability::since(400, 320).or(&[
    ArbTessellationShader,
    ExtTessellationShader,
    OesTessellationShader,
]);
const COUNTERS: Availability = Availability::since(420, 310).or(&[ArbShaderAtomicCounters]);
const GEOMETRY_COUNTERS: Availability = Availability::since(420, 320).or(&[
    ArbShaderAtomicCounters,
    ExtGeometryShader,
    OesGeometryShader,
]);
const TESSELLATION_COUNTERS: Availability = Availability::since(420, 320).or(&[
    ArbShaderAtomicCounters,
    ExtTessellationShader,
    OesTessellationShader,
]);
const IMAGES: Availability = Availability::since(420, 310).or(&[ArbShaderImageLoadStore]);
const GEOMETRY_IMAGES: Availability = Availability::since(420, 320).or(&[
    ArbShaderImageLoadStore,
    ExtGeometryShader,
    OesGeometryShader,
]);
const TESSELLATION_IMAGES: Availability = Availability::since(420, 320).or(&[
    ArbShaderImageLoadStore,
    ExtTessellationShader,
    OesTessellationShader,
]);

static INDEX: NameIndex = name_index!(ROWS);

static ROWS: &[Row] = constants! {
    Availability::ALWAYS => [
        MaxVertexAttribs,
        MaxVertexTextureImageUnits,
        MaxCombinedTextureImageUnits,
        MaxTextureImageUnits,
        MaxDrawBuffers,
    ],
    Availability::desktop(110) => [MaxVertexUniformComponents, MaxFragmentUniformComponents],
    FIXED_FUNCTION => [MaxLights],
    VULKAN => [MaxLights],
    FIXED_FUNCTION => [MaxClipPlanes],
    VULKAN => [MaxClipPlanes],
    FIXED_FUNCTION => [MaxTextureUnits],
    VULKAN => [MaxTextureUnits],
    FIXED_FUNCTION => [MaxTextureCoords],
    VULKAN => [MaxTextureCoords],
    Availability::desktop(110).removed_from_core(420) => [MaxVaryingFloats],
    Availability::since(410, 100) => [MaxVertexUniformVectors, MaxFragmentUniformVectors],
    Availability::since(410, 100).removed_from_es(300) => [MaxVaryingVectors],
    Availability::es(300) => [MaxVertexOutputVectors, MaxFragmentInputVectors],
    Availability::since(420, 300).or(&[ArbShadingLanguage420pack, ExtGpuShader4]) => [
        MinProgramTexelOffset,
        MaxProgramTexelOffset,
    ],
    Availability::desktop(130).or(&[ExtClipCullDistance]) => [MaxClipDistances],
    Availability::desktop(130) => [MaxVaryingComponents],
    Availability::desktop(450).or(&[ArbCullDistance, ExtClipCullDistance]) => [
        MaxCullDistances,
        MaxCombinedClipAndCullDistances,
    ],
    Availability::desktop(150) => [
        MaxVertexOutputComponents,
        MaxFragmentInputComponents,
        MaxGeometryVaryingComponents,
    ],
    GEOMETRY => [
        MaxGeometryInputComponents,
        MaxGeometryOutputComponents,
        MaxGeometryTextureImageUnits,
        MaxGeometryOutputVertices,
        MaxGeometryTotalOutputComponents,
        MaxGeometryUniformComponents,
    ],
    TESSELLATION => [
        MaxPatchVertices,
        MaxTessGenLevel,
        MaxTessPatchComponents,
        MaxTessControlInputComponents,
        MaxTessControlOutputComponents,
        MaxTessControlTotalOutputComponents,
        MaxTessControlTextureImageUnits,
        MaxTessControlUniformComponents,
        MaxTessEvaluationInputComponents,
        MaxTessEvaluationOutputComponents,
        MaxTessEvaluationTextureImageUnits,
        MaxTessEvaluationUniformComponents,
    ],
    COUNTERS => [
        MaxVertexAtomicCounters,
        MaxFragmentAtomicCounters,
        MaxCombinedAtomicCounters,
        MaxAtomicCounterBindings,
    ],
    GEOMETRY_COUNTERS => [MaxGeometryAtomicCounters],
    TESSELLATION_COUNTERS => [MaxTessControlAtomicCounters, MaxTessEvaluationAtomicCounters],
    Availability::since(420, 310) => [
        MaxVertexAtomicCounterBuffers,
        MaxFragmentAtomicCounterBuffers,
        MaxCombinedAtomicCounterBuffers,
        MaxAtomicCounterBufferSize,
    ],
    Availability::since(420, 320).or(&[ExtGeometryShader, OesGeometryShader]) => [
        MaxGeometryAtomicCounterBuffers,
    ],
    Availability::since(420, 320).or(&[ExtTessellationShader, OesTessellationShader]) => [
        MaxTessControlAtomicCounterBuffers,
        MaxTessEvaluationAtomicCounterBuffers,
    ],
    IMAGES => [
        MaxImageUnits,
        MaxVertexImageUniforms,
        MaxFragmentImageUniforms,
        MaxCombinedImageUniforms,
    ],
    GEOMETRY_IMAGES => [MaxGeometryImageUniforms],
    TESSELLATION_IMAGES => [MaxTessControlImageUniforms, MaxTessEvaluationImageUniforms],
    Availability::desktop(420).or(&[ArbShaderImageLoadStore]) => [
        MaxCombinedImageUnitsAndFragmentOutputs,
        MaxImageSamples,
    ],
    Availability::since(430, 310).or(&[ArbComputeShader]) => [
        MaxComputeAtomicCounterBuffers,
        MaxComputeAtomicCounters,
        MaxComputeImageUniforms,
        MaxComputeTextureImageUnits,
        MaxComputeUniformComponents,
        MaxComputeWorkGroupCount(
            MaxComputeWorkGroupCountX,
            MaxComputeWorkGroupCountY,
            MaxComputeWorkGroupCountZ
        ),
        MaxComputeWorkGroupSize(
            MaxComputeWorkGroupSizeX,
            MaxComputeWorkGroupSizeY,
            MaxComputeWorkGroupSizeZ
        ),
    ],
    Availability::since(430, 310).or(&[ArbEs31Compatibility]) => [MaxCombinedShaderOutputResources],
    Availability::desktop(440).or(&[ArbEnhancedLayouts]) => [
        MaxTransformFeedbackBuffers,
        MaxTransformFeedbackInterleavedComponents,
    ],
    Availability::desktop(410).or(&[ArbViewportArray, OesViewportArray]) => [MaxViewports],
    Availability::since(450, 320).or(&[ArbEs31Compatibility, OesSampleVariables]) => [MaxSamples],
};
