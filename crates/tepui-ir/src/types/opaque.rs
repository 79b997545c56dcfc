//! Opaque types. They are never values: an instruction takes a pointer to the handle.

use crate::id::named_enum;
use crate::{FunctionId, Scalar};

named_enum! {
    /// The shape of an image, named as in GLSL's type names.
    Dimension {
        D1 = "1D",
        D2 = "2D",
        D3 = "3D",
        Cube = "Cube",
        Rect = "2DRect",
        Buffer = "Buffer",
        External = "ExternalOES",
        Subpass = "Subpass",
    }
}

impl Dimension {
    /// The components that address a texel of one layer. A cube takes a direction.
    pub const fn coordinates(self) -> usize {
        match self {
            Dimension::D1 | Dimension::Buffer => 1,
            Dimension::D2 | Dimension::Rect | Dimension::External | Dimension::Subpass => 2,
            Dimension::D3 | Dimension::Cube => 3,
        }
    }
}

/// What all kinds of image share. A storage image's format is a qualifier, as in GLSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub texel: Scalar,
    pub dimension: Dimension,
    pub arrayed: bool,
    pub multisampled: bool,
    pub shadow: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opaque {
    /// `sampler2D` and its kin: a texture with its sampler.
    Combined(Image),
    /// `texture2D` and its kin.
    Texture(Image),
    /// `image2D` and its kin, and with [`Dimension::Subpass`] `subpassInput`.
    Storage(Image),
    /// `sampler` or `samplerShadow`.
    Sampler {
        shadow: bool,
    },
    AtomicCounter,
    AccelerationStructure,
    /// Alone of all, it lives in private memory, and changes.
    RayQuery,
    /// A subroutine type: the bodiless function that gives its name and signature.
    Subroutine(FunctionId),
}

impl Opaque {
    pub const fn image(self) -> Option<Image> {
        match self {
            Opaque::Combined(image) | Opaque::Texture(image) | Opaque::Storage(image) => {
                Some(image)
            }
            _ => None,
        }
    }
}
