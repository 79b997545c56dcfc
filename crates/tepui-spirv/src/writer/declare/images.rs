//! The types of textures, samplers and images.

use spirv::{Capability, Dim, Op as Spv};
use tepui_ir::{Dimension, Image, ImageFormat, Opaque, Type};
use tepui_source::Span;

use crate::Version;
use crate::writer::{Id, Writer};

/// The `Sampled` operand of `OpTypeImage`.
const WITH_SAMPLER: u32 = 1;
const WITHOUT_SAMPLER: u32 = 2;

impl Writer<'_> {
    pub(super) fn opaque_type(&mut self, opaque: Opaque, format: Option<ImageFormat>) -> Id {
        match opaque {
            Opaque::Combined(image) if self.holds_sampler(opaque) => self.sampled_image_type(image),
            Opaque::Combined(image) | Opaque::Texture(image) => self.texture_type(image),
            Opaque::Storage(image) => self.image_type(image, WITHOUT_SAMPLER, format),
            Opaque::Sampler { .. } => self.unique_type(Spv::TypeSampler, &[]),
            Opaque::AccelerationStructure => self.structure_type(),
            Opaque::RayQuery => {
                self.require(Capability::RayQueryKHR);
                self.unique_type(Spv::TypeRayQueryKHR, &[])
            }
            Opaque::AtomicCounter => {
                self.require(Capability::AtomicStorage);
                self.type_id(Type::U32)
            }
            Opaque::Subroutine(function) => {
                self.unsupported(self.module.function(function).span, "a subroutine")
            }
        }
    }

    /// Whether a handle is an `OpTypeSampledImage`. From SPIR-V 1.6, a `samplerBuffer` is not.
    pub(in crate::writer) fn holds_sampler(&self, opaque: Opaque) -> bool {
        matches!(opaque, Opaque::Combined(image)
            if image.dimension != Dimension::Buffer || self.options.version < Version::V1_6)
    }

    pub(in crate::writer) fn texture_type(&mut self, image: Image) -> Id {
        self.image_type(image, WITH_SAMPLER, None)
    }

    pub(in crate::writer) fn sampled_image_type(&mut self, image: Image) -> Id {
        let texture = self.texture_type(image);
        self.unique_type(Spv::TypeSampledImage, &[texture])
    }

    fn image_type(&mut self, image: Image, sampled: u32, format: Option<ImageFormat>) -> Id {
        let dim = match image.dimension {
            Dimension::D1 => Dim::Dim1D,
            Dimension::D2 => Dim::Dim2D,
            Dimension::D3 => Dim::Dim3D,
            Dimension::Cube => Dim::DimCube,
            Dimension::Rect => Dim::DimRect,
            Dimension::Buffer => Dim::DimBuffer,
            Dimension::Subpass => Dim::DimSubpassData,
            Dimension::External => return self.unsupported(Span::NONE, "an external texture"),
        };
        self.require_for_shape(image, sampled == WITHOUT_SAMPLER);
        if image.texel.bits() == 64 {
            self.require(Capability::Int64ImageEXT);
        }
        if format.is_some_and(is_extended) {
            self.require(Capability::StorageImageExtendedFormats);
        }
        let operands = [
            self.type_id(Type::scalar(image.texel)),
            dim as u32,
            image.shadow.into(),
            image.arrayed.into(),
            image.multisampled.into(),
            sampled,
            format.map_or(spirv::ImageFormat::Unknown, spirv_format) as u32,
        ];
        self.unique_type(Spv::TypeImage, &operands)
    }

    fn require_for_shape(&mut self, image: Image, is_storage: bool) {
        use Capability::*;
        let either = |storage, sampled| if is_storage { storage } else { sampled };
        match image.dimension {
            Dimension::D1 => self.require(either(Image1D, Sampled1D)),
            Dimension::Rect => self.require(either(ImageRect, SampledRect)),
            Dimension::Buffer => self.require(either(ImageBuffer, SampledBuffer)),
            Dimension::Cube if image.arrayed => {
                self.require(either(ImageCubeArray, SampledCubeArray));
            }
            Dimension::Subpass => self.require(InputAttachment),
            _ if image.multisampled && is_storage => {
                self.require(StorageImageMultisample);
                if image.arrayed {
                    self.require(ImageMSArray);
                }
            }
            _ => {}
        }
    }
}

/// Whether a format is beyond those of GLSL ES, which every device has.
fn is_extended(format: ImageFormat) -> bool {
    use ImageFormat::*;
    let is_float = matches!(format, Rgba32f | Rgba16f | R32f | Rgba8 | Rgba8Snorm);
    let is_signed = matches!(format, Rgba32i | Rgba16i | Rgba8i | R32i | R64i);
    let is_unsigned = matches!(format, Rgba32ui | Rgba16ui | Rgba8ui | R32ui | R64ui);
    !(is_float || is_signed || is_unsigned)
}

pub(crate) fn spirv_format(format: ImageFormat) -> spirv::ImageFormat {
    macro_rules! of_the_same_name {
        ($($name:ident)*) => {
            match format {
                $(ImageFormat::$name => spirv::ImageFormat::$name,)*
                ImageFormat::Rgb10A2ui => spirv::ImageFormat::Rgb10a2ui,
            }
        };
    }
    of_the_same_name! {
        Rgba32f Rgba16f Rg32f Rg16f R11fG11fB10f R32f R16f
        Rgba16 Rgb10A2 Rgba8 Rg16 Rg8 R16 R8
        Rgba16Snorm Rgba8Snorm Rg16Snorm Rg8Snorm R16Snorm R8Snorm
        Rgba32i Rgba16i Rgba8i Rg32i Rg16i Rg8i R32i R16i R8i
        Rgba32ui Rgba16ui Rgba8ui Rg32ui Rg16ui Rg8ui R32ui R16ui R8ui R64i R64ui
    }
}
