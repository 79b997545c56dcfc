//! The names in a `layout(...)`, and the versions that have each.

use std::mem::discriminant;

use tepui_ir::{
    BlockPacking, DepthLayout, ImageFormat, LayoutId, ModeFlags, Primitive, Spacing, Winding,
};

use crate::check::ENHANCED_LAYOUTS;
use crate::check::words::GPU_SHADER5;
use crate::language::Extension::*;
use crate::language::{Availability, Stages};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::check) enum LayoutKey {
    Id(LayoutId),
    Packing(BlockPacking),
    RowMajor,
    ColumnMajor,
    Format(ImageFormat),
    PushConstant,
    ConstantId,
    Primitive(Primitive),
    Spacing(Spacing),
    Winding(Winding),
    PointMode,
    Vertices,
    MaxVertices,
    Invocations,
    /// With its axis.
    LocalSize(u8),
    LocalSizeId(u8),
    EarlyFragmentTests,
    Noncoherent,
    OriginUpperLeft,
    PixelCenterInteger,
    Depth(DepthLayout),
    /// An index into [`BLEND_EQUATIONS`].
    BlendSupport(u8),
    Mode(ModeFlags),
    MaxPrimitives,
    BufferReference,
    BufferReferenceAlign,
    ShaderRecord,
}

impl LayoutKey {
    pub(super) fn from_name(name: &str) -> Option<LayoutKey> {
        let blend_support = || {
            let equation = name.strip_prefix(BLEND_PREFIX)?;
            let index = BLEND_EQUATIONS
                .iter()
                .position(|&known| known == equation)?;
            Some(LayoutKey::BlendSupport(index as u8))
        };
        (LayoutId::from_name(name).map(LayoutKey::Id))
            .or_else(|| BlockPacking::from_name(name).map(LayoutKey::Packing))
            .or_else(|| Some(NAMED_KEYS.iter().find(|row| row.0 == name)?.1))
            .or_else(|| ImageFormat::from_name(name).map(LayoutKey::Format))
            .or_else(|| Primitive::from_name(name).map(LayoutKey::Primitive))
            .or_else(|| Spacing::from_name(name).map(LayoutKey::Spacing))
            .or_else(|| Winding::from_name(name).map(LayoutKey::Winding))
            .or_else(|| DepthLayout::from_name(name).map(LayoutKey::Depth))
            .or_else(blend_support)
    }

    /// The names that a misspelt one may have meant.
    pub(super) fn usual_names() -> impl Iterator<Item = &'static str> {
        (NAMED_KEYS.iter().map(|row| row.0))
            .chain(LayoutId::ALL.iter().map(|id| id.name()))
            .chain(BlockPacking::ALL.iter().map(|packing| packing.name()))
            .chain(Primitive::ALL.iter().map(|primitive| primitive.name()))
            .chain(ImageFormat::ALL.iter().map(|format| format.name()))
    }

    pub fn name(self) -> String {
        match self {
            LayoutKey::Id(id) => id.name(),
            LayoutKey::Packing(packing) => packing.name(),
            LayoutKey::Format(format) => format.name(),
            LayoutKey::Primitive(primitive) => primitive.name(),
            LayoutKey::Spacing(spacing) => spacing.name(),
            LayoutKey::Winding(winding) => winding.name(),
            LayoutKey::Depth(depth) => depth.name(),
            LayoutKey::BlendSupport(index) => {
                return [BLEND_PREFIX, blend_equation(index)].concat();
            }
            _ => NAMED_KEYS
                .iter()
                .find(|row| row.1 == self)
                .map_or("", |row| row.0),
        }
        .to_owned()
    }

    /// What a `blend_support_` qualifier names.
    pub fn blend_equation(self) -> Option<&'static str> {
        match self {
            LayoutKey::BlendSupport(index) => Some(blend_equation(index)),
            _ => None,
        }
    }

    pub(super) const fn takes_value(self) -> bool {
        use LayoutKey::*;
        matches!(
            self,
            Id(_)
                | ConstantId
                | Vertices
                | MaxVertices
                | MaxPrimitives
                | BufferReferenceAlign
                | Invocations
                | LocalSize(_)
                | LocalSizeId(_)
        )
    }

    /// Where the name is known. Some declarations ask for more.
    pub(super) const fn availability(self) -> Availability {
        use LayoutId::*;
        const ALWAYS: Availability = Availability::ALWAYS;
        const BLOCKS: Availability = Availability::since(140, 300)
            .or(&[ArbUniformBufferObject, ArbShaderStorageBufferObject]);
        const IMAGES: Availability = Availability::since(420, 310).or(&[ArbShaderImageLoadStore]);
        match self {
            LayoutKey::Id(Location) => ALWAYS,
            LayoutKey::Id(Index) => Availability::desktop(330)
                .or(&[ArbExplicitAttribLocation, ArbExplicitUniformLocation]),
            LayoutKey::Id(Binding) => Availability::since(420, 310).or(&[
                ArbShadingLanguage420pack,
                ArbShaderAtomicCounters,
                ArbShaderStorageBufferObject,
            ]),
            LayoutKey::Id(Offset) => {
                Availability::since(420, 310).or(&[ArbShaderAtomicCounters, ArbEnhancedLayouts])
            }
            LayoutKey::Id(Component) => ENHANCED_LAYOUTS,
            LayoutKey::Id(Align) => ALWAYS,
            LayoutKey::Id(XfbBuffer | XfbOffset | XfbStride) => {
                ENHANCED_LAYOUTS.in_stages(Stages::VERTEX_PROCESSING)
            }
            LayoutKey::Id(Stream) => Availability::desktop(400)
                .or(&[ArbGpuShader5])
                .in_stages(Stages::GEOMETRY),
            LayoutKey::Id(Set | InputAttachmentIndex) | LayoutKey::PushConstant => {
                ALWAYS.vulkan_only()
            }
            LayoutKey::Packing(BlockPacking::Shared | BlockPacking::Packed) => BLOCKS.opengl_only(),
            LayoutKey::Packing(BlockPacking::Scalar) => {
                Availability::extension(&[ExtScalarBlockLayout])
            }
            LayoutKey::Format(ImageFormat::R64i | ImageFormat::R64ui) => {
                Availability::extension(&[ExtShaderImageInt64])
            }
            LayoutKey::Mode(mode) => mode_availability(mode),
            LayoutKey::BufferReference | LayoutKey::BufferReferenceAlign => {
                Availability::extension(&[ExtBufferReference])
            }
            LayoutKey::ShaderRecord => Availability::extension(&[ExtRayTracing]),
            LayoutKey::Packing(BlockPacking::Std430) => ALWAYS,
            LayoutKey::Packing(_) | LayoutKey::RowMajor | LayoutKey::ColumnMajor => BLOCKS,
            LayoutKey::Format(format) if is_in_es(format) => IMAGES,
            LayoutKey::Format(_) => {
                Availability::desktop(420).or(&[ArbShaderImageLoadStore, NvImageFormats])
            }
            LayoutKey::Invocations => {
                GPU_SHADER5.or(&[ArbGpuShader5, ExtGeometryShader, OesGeometryShader])
            }
            LayoutKey::EarlyFragmentTests => IMAGES,
            LayoutKey::OriginUpperLeft | LayoutKey::PixelCenterInteger => {
                Availability::desktop(150).or(&[ArbFragmentCoordConventions])
            }
            LayoutKey::Depth(_) => Availability::desktop(420).or(&[
                ArbConservativeDepth,
                AmdConservativeDepth,
                ExtConservativeDepth,
            ]),
            LayoutKey::Noncoherent => {
                Availability::extension(&[ExtShaderFramebufferFetchNonCoherent])
            }
            LayoutKey::BlendSupport(_) => Availability::es(320)
                .or(&[KhrBlendEquationAdvanced])
                .opengl_only(),
            _ => ALWAYS,
        }
    }

    /// Whether two keys say something about the same thing.
    pub(super) fn is_rival_of(self, other: LayoutKey) -> bool {
        match self {
            LayoutKey::Id(_)
            | LayoutKey::LocalSize(_)
            | LayoutKey::LocalSizeId(_)
            | LayoutKey::Mode(_)
            | LayoutKey::BlendSupport(_) => self == other,
            _ => discriminant(&self) == discriminant(&other),
        }
    }

    /// Whether any version lets one `layout` give it twice.
    pub(super) const fn may_always_repeat(self) -> bool {
        use LayoutKey::*;
        matches!(
            self,
            Packing(_) | RowMajor | ColumnMajor | Id(LayoutId::Binding | LayoutId::Offset)
        )
    }
}

/// The keys whose name no enum of the IR gives.
const NAMED_KEYS: &[(&str, LayoutKey)] = &[
    ("row_major", LayoutKey::RowMajor),
    ("column_major", LayoutKey::ColumnMajor),
    ("push_constant", LayoutKey::PushConstant),
    ("constant_id", LayoutKey::ConstantId),
    ("point_mode", LayoutKey::PointMode),
    ("vertices", LayoutKey::Vertices),
    ("max_vertices", LayoutKey::MaxVertices),
    ("invocations", LayoutKey::Invocations),
    ("local_size_x", LayoutKey::LocalSize(0)),
    ("local_size_y", LayoutKey::LocalSize(1)),
    ("local_size_z", LayoutKey::LocalSize(2)),
    ("local_size_x_id", LayoutKey::LocalSizeId(0)),
    ("local_size_y_id", LayoutKey::LocalSizeId(1)),
    ("local_size_z_id", LayoutKey::LocalSizeId(2)),
    ("early_fragment_tests", LayoutKey::EarlyFragmentTests),
    ("noncoherent", LayoutKey::Noncoherent),
    ("origin_upper_left", LayoutKey::OriginUpperLeft),
    ("pixel_center_integer", LayoutKey::PixelCenterInteger),
    (
        "post_depth_coverage",
        LayoutKey::Mode(ModeFlags::POST_DEPTH_COVERAGE),
    ),
    (
        "pixel_interlock_ordered",
        LayoutKey::Mode(ModeFlags::PIXEL_INTERLOCK_ORDERED),
    ),
    (
        "pixel_interlock_unordered",
        LayoutKey::Mode(ModeFlags::PIXEL_INTERLOCK_UNORDERED),
    ),
    (
        "sample_interlock_ordered",
        LayoutKey::Mode(ModeFlags::SAMPLE_INTERLOCK_ORDERED),
    ),
    (
        "sample_interlock_unordered",
        LayoutKey::Mode(ModeFlags::SAMPLE_INTERLOCK_UNORDERED),
    ),
    (
        "quad_derivatives",
        LayoutKey::Mode(ModeFlags::QUAD_DERIVATIVES),
    ),
    ("full_quads", LayoutKey::Mode(ModeFlags::FULL_QUADS)),
    (
        "derivative_group_quadsKHR",
        LayoutKey::Mode(ModeFlags::DERIVATIVE_GROUP_QUADS),
    ),
    (
        "derivative_group_linearKHR",
        LayoutKey::Mode(ModeFlags::DERIVATIVE_GROUP_LINEAR),
    ),
    (
        "primitive_culling",
        LayoutKey::Mode(ModeFlags::PRIMITIVE_CULLING),
    ),
    ("max_primitives", LayoutKey::MaxPrimitives),
    ("buffer_reference", LayoutKey::BufferReference),
    ("buffer_reference_align", LayoutKey::BufferReferenceAlign),
    ("shaderRecordEXT", LayoutKey::ShaderRecord),
];

const BLEND_PREFIX: &str = "blend_support_";

const BLEND_EQUATIONS: [&str; 16] = [
    "multiply",
    "screen",
    "overlay",
    "darken",
    "lighten",
    "colordodge",
    "colorburn",
    "hardlight",
    "softlight",
    "difference",
    "exclusion",
    "hsl_hue",
    "hsl_saturation",
    "hsl_color",
    "hsl_luminosity",
    "all_equations",
];

const fn mode_availability(mode: ModeFlags) -> Availability {
    const FRAGMENT: Stages = Stages::FRAGMENT;
    let (extensions, stages): (&[_], _) = match mode {
        ModeFlags::POST_DEPTH_COVERAGE => (&[ArbPostDepthCoverage, ExtPostDepthCoverage], FRAGMENT),
        ModeFlags::QUAD_DERIVATIVES | ModeFlags::FULL_QUADS => (&[ExtShaderQuadControl], FRAGMENT),
        ModeFlags::PRIMITIVE_CULLING => (&[ExtRayFlagsPrimitiveCulling], Stages::all()),
        _ if mode.intersects(ModeFlags::INTERLOCKS) => (&[ArbFragmentShaderInterlock], FRAGMENT),
        _ => (&[KhrComputeShaderDerivatives], Stages::WORKGROUPS),
    };
    Availability::extension(extensions).in_stages(stages)
}

const fn blend_equation(index: u8) -> &'static str {
    BLEND_EQUATIONS[index as usize]
}

const fn is_in_es(format: ImageFormat) -> bool {
    use ImageFormat::*;
    matches!(
        format,
        Rgba32f
            | Rgba16f
            | R32f
            | Rgba8
            | Rgba8Snorm
            | Rgba32i
            | Rgba16i
            | Rgba8i
            | R32i
            | Rgba32ui
            | Rgba16ui
            | Rgba8ui
            | R32ui
    )
}
