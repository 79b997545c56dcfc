//! The GLSL names of SPIR-V's types and image formats, as `spirv-cross` spells them.

use spirv::{Dim, Op};
use tepui_ir::{ImageFormat, Scalar, ScalarKind};

use super::Declarations;
use crate::writer::spirv_format;

/// In `OpTypeImage`'s operand "sampled": the image is loaded and stored.
pub(super) const STORAGE: u32 = 2;

impl Declarations<'_> {
    /// The scalar that a numeric type is made of.
    pub(super) fn scalar(&self, ty: u32) -> Option<Scalar> {
        Some(match self.definition(ty) {
            (Op::TypeVector | Op::TypeMatrix, &[part, _]) => self.scalar(part)?,
            (Op::TypeBool, _) => Scalar::Bool,
            (Op::TypeInt, &[bits, 1]) => Scalar::of(ScalarKind::Signed, bits)?,
            (Op::TypeInt, &[bits, _]) => Scalar::of(ScalarKind::Unsigned, bits)?,
            (Op::TypeFloat, &[bits]) => Scalar::of(ScalarKind::Float, bits)?,
            _ => return None,
        })
    }

    /// The components of a vector, or the columns of a matrix. Every other type has 1.
    pub(super) fn count(&self, ty: u32) -> u32 {
        match self.definition(ty) {
            (Op::TypeVector | Op::TypeMatrix, &[_, count]) => count,
            _ => 1,
        }
    }

    /// For a type that is no array, struct or pointer.
    pub(super) fn type_name(&self, ty: u32) -> String {
        let (scalar, prefix) = self.scalar(ty).map_or(("void", ""), Scalar::glsl_spelling);
        match self.definition(ty) {
            (Op::TypeVector, &[_, width]) => format!("{prefix}vec{width}"),
            (Op::TypeMatrix, &[column, columns]) => match self.count(column) {
                rows if rows == columns => format!("{prefix}mat{columns}"),
                rows => format!("{prefix}mat{columns}x{rows}"),
            },
            (Op::TypeImage, _) => self.image_name(ty, false),
            (Op::TypeSampledImage, &[image]) => self.image_name(image, true),
            (Op::TypeSampler, _) => "sampler".to_owned(),
            (Op::TypeAccelerationStructureKHR, _) => "accelerationStructureNV".to_owned(),
            _ => scalar.to_owned(),
        }
    }

    fn image_name(&self, ty: u32, is_combined: bool) -> String {
        let &[texel, dim, depth, arrayed, multisampled, sampled, ..] = self.definition(ty).1 else {
            return String::new();
        };
        let prefix = self
            .scalar(texel)
            .map_or("", |scalar| scalar.glsl_spelling().1);
        let dim = Dim::from_u32(dim);
        let kind = match dim {
            Some(Dim::DimSubpassData) => "subpassInput",
            _ if sampled == STORAGE => "image",
            Some(Dim::DimBuffer) => "sampler",
            _ if is_combined => "sampler",
            _ => "texture",
        };
        let shape = match dim {
            Some(Dim::Dim1D) => "1D",
            Some(Dim::Dim2D) => "2D",
            Some(Dim::Dim3D) => "3D",
            Some(Dim::DimCube) => "Cube",
            Some(Dim::DimRect) => "2DRect",
            Some(Dim::DimBuffer) => "Buffer",
            _ => "",
        };
        let suffixes = [
            (multisampled == 1, "MS"),
            (arrayed == 1, "Array"),
            (is_combined && depth == 1, "Shadow"),
        ];
        let suffixes = suffixes.iter().filter(|one| one.0).map(|one| one.1);
        [prefix, kind, shape].into_iter().chain(suffixes).collect()
    }

    pub(super) fn format_name(&self, ty: u32) -> Option<&'static str> {
        let (Op::TypeImage, &[.., format]) = self.definition(ty) else {
            return None;
        };
        let mut formats = ImageFormat::ALL.iter();
        let found = formats.find(|&&one| spirv_format(one) as u32 == format)?;
        Some(found.name())
    }
}
