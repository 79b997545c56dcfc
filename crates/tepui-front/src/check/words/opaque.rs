//! The names of samplers, textures and images, which are read by their parts.

use tepui_ir::{Dimension, Image, Opaque, Scalar};

use super::{ALWAYS, MODERN, Meaning, NEVER, Row, SHADER4, desktop, row, since};
use crate::language::Availability;
use crate::language::Extension::*;

const IMAGES: Availability = since(420, 310).or(&[ArbShaderImageLoadStore]);

const VULKAN: Availability = ALWAYS.vulkan_only();

const fn opaque(ty: Opaque, available: Availability, reserved: Availability) -> Option<Row> {
    Some(row(Meaning::Opaque(ty), available, reserved))
}

pub(super) fn opaque_type(text: &str) -> Option<Row> {
    const COUNTERS: Availability = since(420, 310).or(&[ArbShaderAtomicCounters]).opengl_only();

    match text {
        "sampler" => return opaque(Opaque::Sampler { shadow: false }, VULKAN, NEVER),
        "samplerShadow" => return opaque(Opaque::Sampler { shadow: true }, VULKAN, NEVER),
        "samplerExternalOES" => {
            const EXTERNAL: Availability =
                Availability::extension(&[OesEglImageExternal, OesEglImageExternalEssl3]);
            let image = Image {
                dimension: Dimension::External,
                ..image_shape(Scalar::F32, "2D")?
            };
            return opaque(Opaque::Combined(image), EXTERNAL, NEVER);
        }
        "atomic_uint" => return opaque(Opaque::AtomicCounter, COUNTERS, since(420, 300)),
        _ => {}
    }
    if let [sign @ (b'i' | b'u'), b'6', b'4', ..] = text.as_bytes() {
        let texel = if *sign == b'i' {
            Scalar::I64
        } else {
            Scalar::U64
        };
        let image = image_shape(texel, text[3..].strip_prefix("image")?)?;
        return opaque(
            Opaque::Storage(image),
            Availability::extension(&[ExtShaderImageInt64]),
            NEVER,
        );
    }
    prefixed_type(text)
}

/// A type whose name may start with the `i` or `u` of its texels.
fn prefixed_type(text: &str) -> Option<Row> {
    let (texel, rest) = match text.as_bytes() {
        [b'i', b's' | b't' | b'i', ..] => (Scalar::I32, &text[1..]),
        [b'u', ..] => (Scalar::U32, &text[1..]),
        _ => (Scalar::F32, text),
    };
    if let Some(shape) = rest.strip_prefix("sampler") {
        let image = image_shape(texel, shape)?;
        let (available, reserved) = sampler_availability(image);
        return opaque(Opaque::Combined(image), available, reserved);
    }
    if let Some(shape) = rest.strip_prefix("image") {
        let image = image_shape(texel, shape)?;
        let (available, reserved) = image_availability(image);
        return opaque(Opaque::Storage(image), available, reserved);
    }
    if let Some(shape) = rest.strip_prefix("texture") {
        let image = image_shape(texel, shape).filter(|image| !image.shadow)?;
        let available = sampler_availability(image).0.vulkan_only();
        return opaque(Opaque::Texture(image), available, NEVER);
    }
    let multisampled = match rest {
        "subpassInput" => false,
        "subpassInputMS" => true,
        _ => return None,
    };
    let image = Image {
        texel,
        dimension: Dimension::Subpass,
        arrayed: false,
        multisampled,
        shadow: false,
    };
    opaque(Opaque::Storage(image), VULKAN, NEVER)
}

/// Reads what follows `sampler` in a type's name, such as `2DArrayShadow`.
fn image_shape(texel: Scalar, mut shape: &str) -> Option<Image> {
    let mut strip = |suffix| {
        shape
            .strip_suffix(suffix)
            .map(|rest| shape = rest)
            .is_some()
    };
    let (shadow, arrayed, multisampled) = (strip("Shadow"), strip("Array"), strip("MS"));
    let dimension = Dimension::from_name(shape)?;
    let exists = match dimension {
        Dimension::D2 => !(multisampled && shadow),
        Dimension::D1 | Dimension::Cube => !multisampled,
        Dimension::Rect => !multisampled && !arrayed,
        Dimension::D3 | Dimension::Buffer => !multisampled && !arrayed && !shadow,
        Dimension::External | Dimension::Subpass => false,
    };
    (exists && (!shadow || texel == Scalar::F32)).then_some(Image {
        texel,
        dimension,
        arrayed,
        multisampled,
        shadow,
    })
}

/// Where a sampler type is available, and where its name is reserved.
fn sampler_availability(image: Image) -> (Availability, Availability) {
    const CUBE_ARRAYS: Availability = since(400, 320).or(&[
        ArbTextureCubeMapArray,
        ExtTextureCubeMapArray,
        OesTextureCubeMapArray,
    ]);
    const BUFFERS: Availability =
        since(140, 320).or(&[ExtTextureBuffer, OesTextureBuffer, ExtGpuShader4]);
    const MULTISAMPLE: Availability = since(150, 310).or(&[ArbTextureMultisample]);
    const MULTISAMPLE_ARRAYS: Availability =
        since(150, 320).or(&[ArbTextureMultisample, OesTextureStorageMultisample2dArray]);
    const ES3: Availability = Availability::es(300);
    let is_float = image.texel == Scalar::F32;
    match (image.dimension, image.arrayed) {
        (_, false) if image.multisampled => (MULTISAMPLE, ES3),
        (_, true) if image.multisampled => (MULTISAMPLE_ARRAYS, ES3),
        (Dimension::Cube, true) => (CUBE_ARRAYS, Availability::es(310)),
        (Dimension::Buffer, _) if is_float => (BUFFERS, MODERN),
        (Dimension::Buffer, _) => (BUFFERS, ES3),
        (Dimension::Rect, _) if is_float => (desktop(140).or(&[ArbTextureRectangle]), ALWAYS),
        (Dimension::Rect, _) => (desktop(140).or(&[ExtGpuShader4]), ES3),
        (Dimension::D1, _) if !is_float => (desktop(130).or(&[ExtGpuShader4]), ES3),
        _ if !is_float => (SHADER4, NEVER),
        (Dimension::D1, false) => (desktop(110), ALWAYS),
        (Dimension::D1, true) => (desktop(130).or(&[ExtTextureArray, ExtGpuShader4]), ES3),
        (_, true) => (MODERN.or(&[ExtTextureArray, ExtGpuShader4]), NEVER),
        (Dimension::D3, _) => (since(110, 300).or(&[OesTexture3d]), ALWAYS),
        (Dimension::D2, _) if image.shadow => (since(110, 300).or(&[ExtShadowSamplers]), ALWAYS),
        _ if image.shadow => (SHADER4, NEVER),
        _ => (ALWAYS, NEVER),
    }
}

/// Where an image type is available, and where its name is reserved.
fn image_availability(image: Image) -> (Availability, Availability) {
    const DESKTOP: Availability = desktop(420).or(&[ArbShaderImageLoadStore]);
    const BUFFERS: Availability =
        since(420, 320).or(&[ArbShaderImageLoadStore, ExtTextureBuffer, OesTextureBuffer]);
    const CUBE_ARRAYS: Availability = since(420, 320).or(&[
        ArbShaderImageLoadStore,
        ExtTextureCubeMapArray,
        OesTextureCubeMapArray,
    ]);
    match (image.dimension, image.arrayed) {
        (Dimension::D1 | Dimension::D2, _) if image.shadow => (NEVER, MODERN.removed(420, 310)),
        _ if image.shadow => (NEVER, NEVER),
        _ if image.multisampled => (DESKTOP, Availability::es(310)),
        (Dimension::Cube, true) => (CUBE_ARRAYS, Availability::es(310)),
        (Dimension::Rect, _) => (DESKTOP, Availability::es(300)),
        (Dimension::D1, _) => (DESKTOP, MODERN),
        (Dimension::Buffer, _) => (BUFFERS, MODERN),
        _ => (IMAGES, MODERN),
    }
}
