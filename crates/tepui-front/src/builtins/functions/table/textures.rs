//! The texture and image functions, the old ones that name their sampler included.

use tepui_ir::TextureKind::{self, *};
use tepui_ir::{AtomicOp, Dimension, Image, ImageOp, Scalar};

use super::{Family, Row, V130};
use crate::builtins::functions::image::{ImageForm, ImageFunction};
use crate::builtins::functions::texture::{FREE_GATHER_OFFSETS, TextureFunction, Words};
use crate::language::Extension::*;
use crate::language::{Availability, Stages};

const GATHER: &Availability = &Availability::since(400, 310).or(&[ArbTextureGather, ArbGpuShader5]);
const QUERY_LEVELS: &Availability = &Availability::desktop(430).or(&[ArbTextureQueryLevels]);
const QUERY_SAMPLES: &Availability =
    &Availability::desktop(450).or(&[ArbShaderTextureImageSamples]);
const QUERY_LOD: &Availability = &Availability::desktop(400).in_stages(Stages::DERIVATIVES);
const QUERY_LOD_ARB: &Availability =
    &Availability::extension(&[ArbTextureQueryLod]).in_stages(Stages::FRAGMENT);

/// The old functions were deprecated in GLSL 1.30, but left the core profile only in 4.20.
const fn deprecated(availability: Availability) -> Availability {
    availability.removed(420, 300).opengl_only()
}

const OLD: &Availability = &deprecated(Availability::ALWAYS);
const OLD_DESKTOP: &Availability = &deprecated(Availability::desktop(110));
const OLD_3D: &Availability = &OLD_DESKTOP.or(&[OesTexture3d]);
const OLD_DESKTOP_LOD: &Availability =
    &deprecated(Availability::desktop(130).or(&[ArbShaderTextureLod, ExtGpuShader4]));
const VERTEX_LOD: &Availability = &OLD.in_stages(Stages::VERTEX);
const VERTEX_DESKTOP_LOD: &Availability = &OLD_DESKTOP.in_stages(Stages::VERTEX);
const VERTEX_3D_LOD: &Availability = &OLD_3D.in_stages(Stages::VERTEX);
const LOD_ARB: &Availability = &Availability::extension(&[ArbShaderTextureLod]).opengl_only();
const GRAD_EXT: &Availability = &Availability::extension(&[ExtShaderTextureLod]).opengl_only();
const LOD_EXT: &Availability = &GRAD_EXT.in_stages(Stages::FRAGMENT);
const SHADOW_EXT: &Availability = &Availability::extension(&[ExtShadowSamplers]).opengl_only();
const RECTANGLE: &Availability = &Availability::extension(&[ArbTextureRectangle]).opengl_only();
const OLD_EXTERNAL: &Availability = &deprecated(Availability::extension(&[OesEglImageExternal]));
const ARRAY_EXT: &Availability = &Availability::extension(&[ExtTextureArray, ExtGpuShader4]);

const IMAGES: &Availability = &Availability::since(420, 310).or(&[ArbShaderImageLoadStore]);
const IMAGE_SIZE: &Availability = &Availability::since(430, 310).or(&[ArbShaderImageSize]);
const IMAGE_ATOMICS: &Availability =
    &Availability::since(420, 320).or(&[ArbShaderImageLoadStore, OesShaderImageAtomic]);
const SUBPASS: &Availability = &Availability::ALWAYS
    .in_stages(Stages::FRAGMENT)
    .vulkan_only();

const PROJ: Words = Words::PROJ;
const LOD: Words = Words::LOD;
const GRAD: Words = Words::GRAD;
const OFFSET: Words = Words::OFFSET;
const OFFSETS: Words = Words::OFFSETS;
const SPARSE: Words = Words::SPARSE;
const CLAMP: Words = Words::CLAMP;
const RESIDENCY: &Availability = &Availability::extension(&[ArbSparseTexture2]);
const CLAMPS: &Availability = &Availability::extension(&[ArbSparseTextureClamp]);

pub(super) const D1: Image = sampler(Dimension::D1);
pub(super) const D2: Image = sampler(Dimension::D2);
pub(super) const D3: Image = sampler(Dimension::D3);
pub(super) const CUBE: Image = sampler(Dimension::Cube);
pub(super) const RECT: Image = sampler(Dimension::Rect);
const EXTERNAL: Image = sampler(Dimension::External);

const fn sampler(dimension: Dimension) -> Image {
    Image {
        texel: Scalar::F32,
        dimension,
        arrayed: false,
        multisampled: false,
        shadow: false,
    }
}

pub(super) const fn shadow(mut image: Image) -> Image {
    image.shadow = true;
    image
}

pub(super) const fn array(mut image: Image) -> Image {
    image.arrayed = true;
    image
}

const fn lookup(
    name: &'static str,
    availability: &'static Availability,
    kind: TextureKind,
    mut list: &[Words],
) -> Row {
    let mut words = Words::empty();
    while let [word, others @ ..] = list {
        (words, list) = (words.union(*word), others);
    }
    let family = Family::Texture(TextureFunction {
        kind,
        words,
        only: None,
    });
    Row {
        name,
        availability,
        family,
    }
}

pub(super) const fn old(
    name: &'static str,
    availability: &'static Availability,
    sampler: Image,
    words: &[Words],
) -> Row {
    let mut row = lookup(name, availability, Sample, words);
    if let Family::Texture(family) = &mut row.family {
        family.only = Some(sampler);
    }
    row
}

const fn image(name: &'static str, availability: &'static Availability, op: ImageOp) -> Row {
    image_in_form(name, availability, op, ImageForm::Plain)
}

const fn scoped(name: &'static str, op: AtomicOp) -> Row {
    image_in_form(name, super::SCOPES, ImageOp::Atomic(op), ImageForm::Scoped)
}

const fn image_in_form(
    name: &'static str,
    availability: &'static Availability,
    op: ImageOp,
    form: ImageForm,
) -> Row {
    let family = Family::Image(ImageFunction(op, form));
    Row {
        name,
        availability,
        family,
    }
}

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    lookup("texture", V130, Sample, &[]),
    lookup("textureProj", V130, Sample, &[PROJ]),
    lookup("textureLod", V130, Sample, &[LOD]),
    lookup("textureOffset", V130, Sample, &[OFFSET]),
    lookup("textureProjOffset", V130, Sample, &[PROJ, OFFSET]),
    lookup("textureLodOffset", V130, Sample, &[LOD, OFFSET]),
    lookup("textureProjLod", V130, Sample, &[PROJ, LOD]),
    lookup("textureProjLodOffset", V130, Sample, &[PROJ, LOD, OFFSET]),
    lookup("textureGrad", V130, Sample, &[GRAD]),
    lookup("textureGradOffset", V130, Sample, &[GRAD, OFFSET]),
    lookup("textureProjGrad", V130, Sample, &[PROJ, GRAD]),
    lookup("textureProjGradOffset", V130, Sample, &[PROJ, GRAD, OFFSET]),
    lookup("texelFetch", V130, Fetch, &[]),
    lookup("texelFetchOffset", V130, Fetch, &[OFFSET]),
    lookup("textureGather", GATHER, Gather, &[]),
    lookup("textureGatherOffset", GATHER, Gather, &[OFFSET]),
    lookup("textureGatherOffsets", &FREE_GATHER_OFFSETS, Gather, &[OFFSETS]),
    lookup("textureSize", V130, Size, &[]),
    lookup("textureQueryLevels", QUERY_LEVELS, Levels, &[]),
    lookup("textureSamples", QUERY_SAMPLES, Samples, &[]),
    lookup("textureQueryLod", QUERY_LOD, QueryLod, &[]),
    lookup("textureQueryLOD", QUERY_LOD_ARB, QueryLod, &[]),

    old("texture1D", OLD_DESKTOP, D1, &[]),
    old("texture1DLod", OLD_DESKTOP_LOD, D1, &[LOD]),
    old("texture1DLod", VERTEX_DESKTOP_LOD, D1, &[LOD]),
    old("texture1DGradARB", LOD_ARB, D1, &[GRAD]),
    old("texture1DProj", OLD_DESKTOP, D1, &[PROJ]),
    old("texture1DProjLod", OLD_DESKTOP_LOD, D1, &[PROJ, LOD]),
    old("texture1DProjLod", VERTEX_DESKTOP_LOD, D1, &[PROJ, LOD]),
    old("texture1DProjGradARB", LOD_ARB, D1, &[PROJ, GRAD]),
    old("texture2D", OLD, D2, &[]),
    old("texture2D", OLD_EXTERNAL, EXTERNAL, &[]),
    old("texture2DLod", OLD_DESKTOP_LOD, D2, &[LOD]),
    old("texture2DLod", VERTEX_LOD, D2, &[LOD]),
    old("texture2DGradARB", LOD_ARB, D2, &[GRAD]),
    old("texture2DLodEXT", LOD_EXT, D2, &[LOD]),
    old("texture2DGradEXT", GRAD_EXT, D2, &[GRAD]),
    old("texture2DProj", OLD, D2, &[PROJ]),
    old("texture2DProj", OLD_EXTERNAL, EXTERNAL, &[PROJ]),
    old("texture2DProjLod", OLD_DESKTOP_LOD, D2, &[PROJ, LOD]),
    old("texture2DProjLod", VERTEX_LOD, D2, &[PROJ, LOD]),
    old("texture2DProjGradARB", LOD_ARB, D2, &[PROJ, GRAD]),
    old("texture2DProjLodEXT", LOD_EXT, D2, &[PROJ, LOD]),
    old("texture2DProjGradEXT", GRAD_EXT, D2, &[PROJ, GRAD]),
    old("texture3D", OLD_3D, D3, &[]),
    old("texture3DLod", OLD_DESKTOP_LOD, D3, &[LOD]),
    old("texture3DLod", VERTEX_3D_LOD, D3, &[LOD]),
    old("texture3DGradARB", LOD_ARB, D3, &[GRAD]),
    old("texture3DProj", OLD_3D, D3, &[PROJ]),
    old("texture3DProjLod", OLD_DESKTOP_LOD, D3, &[PROJ, LOD]),
    old("texture3DProjLod", VERTEX_3D_LOD, D3, &[PROJ, LOD]),
    old("texture3DProjGradARB", LOD_ARB, D3, &[PROJ, GRAD]),
    old("textureCube", OLD, CUBE, &[]),
    old("textureCubeLod", OLD_DESKTOP_LOD, CUBE, &[LOD]),
    old("textureCubeLod", VERTEX_LOD, CUBE, &[LOD]),
    old("textureCubeGradARB", LOD_ARB, CUBE, &[GRAD]),
    old("textureCubeLodEXT", LOD_EXT, CUBE, &[LOD]),
    old("textureCubeGradEXT", GRAD_EXT, CUBE, &[GRAD]),
    old("shadow1D", OLD_DESKTOP, shadow(D1), &[]),
    old("shadow1DLod", OLD_DESKTOP_LOD, shadow(D1), &[LOD]),
    old("shadow1DLod", VERTEX_DESKTOP_LOD, shadow(D1), &[LOD]),
    old("shadow1DGradARB", LOD_ARB, shadow(D1), &[GRAD]),
    old("shadow1DProj", OLD_DESKTOP, shadow(D1), &[PROJ]),
    old("shadow1DProjLod", OLD_DESKTOP_LOD, shadow(D1), &[PROJ, LOD]),
    old("shadow1DProjLod", VERTEX_DESKTOP_LOD, shadow(D1), &[PROJ, LOD]),
    old("shadow1DProjGradARB", LOD_ARB, shadow(D1), &[PROJ, GRAD]),
    old("shadow2D", OLD_DESKTOP, shadow(D2), &[]),
    old("shadow2DLod", OLD_DESKTOP_LOD, shadow(D2), &[LOD]),
    old("shadow2DLod", VERTEX_DESKTOP_LOD, shadow(D2), &[LOD]),
    old("shadow2DGradARB", LOD_ARB, shadow(D2), &[GRAD]),
    old("shadow2DEXT", SHADOW_EXT, shadow(D2), &[]),
    old("shadow2DProj", OLD_DESKTOP, shadow(D2), &[PROJ]),
    old("shadow2DProjLod", OLD_DESKTOP_LOD, shadow(D2), &[PROJ, LOD]),
    old("shadow2DProjLod", VERTEX_DESKTOP_LOD, shadow(D2), &[PROJ, LOD]),
    old("shadow2DProjGradARB", LOD_ARB, shadow(D2), &[PROJ, GRAD]),
    old("shadow2DProjEXT", SHADOW_EXT, shadow(D2), &[PROJ]),
    old("texture2DRect", RECTANGLE, RECT, &[]),
    old("texture2DRectGradARB", LOD_ARB, RECT, &[GRAD]),
    old("texture2DRectProj", RECTANGLE, RECT, &[PROJ]),
    old("texture2DRectProjGradARB", LOD_ARB, RECT, &[PROJ, GRAD]),
    old("shadow2DRect", RECTANGLE, shadow(RECT), &[]),
    old("shadow2DRectGradARB", LOD_ARB, shadow(RECT), &[GRAD]),
    old("shadow2DRectProj", RECTANGLE, shadow(RECT), &[PROJ]),
    old("shadow2DRectProjGradARB", LOD_ARB, shadow(RECT), &[PROJ, GRAD]),
    old("texture1DArray", ARRAY_EXT, array(D1), &[]),
    old("texture1DArrayLod", ARRAY_EXT, array(D1), &[LOD]),
    old("texture2DArray", ARRAY_EXT, array(D2), &[]),
    old("texture2DArrayLod", ARRAY_EXT, array(D2), &[LOD]),
    old("shadow1DArray", ARRAY_EXT, shadow(array(D1)), &[]),
    old("shadow1DArrayLod", ARRAY_EXT, shadow(array(D1)), &[LOD]),
    old("shadow2DArray", ARRAY_EXT, shadow(array(D2)), &[]),

    image("imageLoad", IMAGES, ImageOp::Load),
    image("imageStore", IMAGES, ImageOp::Store),
    image("imageSize", IMAGE_SIZE, ImageOp::Size),
    image("imageSamples", QUERY_SAMPLES, ImageOp::Samples),
    image("imageAtomicAdd", IMAGE_ATOMICS, ImageOp::Atomic(AtomicOp::Add)),
    scoped("imageAtomicAdd", AtomicOp::Add),
    image("imageAtomicMin", IMAGE_ATOMICS, ImageOp::Atomic(AtomicOp::Min)),
    scoped("imageAtomicMin", AtomicOp::Min),
    image("imageAtomicMax", IMAGE_ATOMICS, ImageOp::Atomic(AtomicOp::Max)),
    scoped("imageAtomicMax", AtomicOp::Max),
    image("imageAtomicAnd", IMAGE_ATOMICS, ImageOp::Atomic(AtomicOp::And)),
    scoped("imageAtomicAnd", AtomicOp::And),
    image("imageAtomicOr", IMAGE_ATOMICS, ImageOp::Atomic(AtomicOp::Or)),
    scoped("imageAtomicOr", AtomicOp::Or),
    image("imageAtomicXor", IMAGE_ATOMICS, ImageOp::Atomic(AtomicOp::Xor)),
    scoped("imageAtomicXor", AtomicOp::Xor),
    image("imageAtomicExchange", IMAGE_ATOMICS, ImageOp::Atomic(AtomicOp::Exchange)),
    scoped("imageAtomicExchange", AtomicOp::Exchange),
    image("imageAtomicCompSwap", IMAGE_ATOMICS, ImageOp::Atomic(AtomicOp::CompareExchange)),
    scoped("imageAtomicCompSwap", AtomicOp::CompareExchange),
    image("subpassLoad", SUBPASS, ImageOp::SubpassLoad),
    scoped("imageAtomicLoad", AtomicOp::Load),
    scoped("imageAtomicStore", AtomicOp::Store),

    image_in_form("sparseImageLoadARB", RESIDENCY, ImageOp::Load, ImageForm::Sparse),
    lookup("sparseTextureARB", RESIDENCY, Sample, &[SPARSE]),
    lookup("sparseTextureLodARB", RESIDENCY, Sample, &[SPARSE, LOD]),
    lookup("sparseTextureOffsetARB", RESIDENCY, Sample, &[SPARSE, OFFSET]),
    lookup("sparseTextureLodOffsetARB", RESIDENCY, Sample, &[SPARSE, LOD, OFFSET]),
    lookup("sparseTextureGradARB", RESIDENCY, Sample, &[SPARSE, GRAD]),
    lookup("sparseTextureGradOffsetARB", RESIDENCY, Sample, &[SPARSE, GRAD, OFFSET]),
    lookup("sparseTexelFetchARB", RESIDENCY, Fetch, &[SPARSE]),
    lookup("sparseTexelFetchOffsetARB", RESIDENCY, Fetch, &[SPARSE, OFFSET]),
    lookup("sparseTextureGatherARB", RESIDENCY, Gather, &[SPARSE]),
    lookup("sparseTextureGatherOffsetARB", RESIDENCY, Gather, &[SPARSE, OFFSET]),
    lookup("sparseTextureGatherOffsetsARB", RESIDENCY, Gather, &[SPARSE, OFFSETS]),
    lookup("sparseTextureClampARB", CLAMPS, Sample, &[SPARSE, CLAMP]),
    lookup("sparseTextureOffsetClampARB", CLAMPS, Sample, &[SPARSE, OFFSET, CLAMP]),
    lookup("sparseTextureGradClampARB", CLAMPS, Sample, &[SPARSE, GRAD, CLAMP]),
    lookup("sparseTextureGradOffsetClampARB", CLAMPS, Sample, &[SPARSE, GRAD, OFFSET, CLAMP]),
    lookup("textureClampARB", CLAMPS, Sample, &[CLAMP]),
    lookup("textureOffsetClampARB", CLAMPS, Sample, &[OFFSET, CLAMP]),
    lookup("textureGradClampARB", CLAMPS, Sample, &[GRAD, CLAMP]),
    lookup("textureGradOffsetClampARB", CLAMPS, Sample, &[GRAD, OFFSET, CLAMP]),
];
