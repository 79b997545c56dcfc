//! The functions that only OpenGL's extensions have: `EXT_gpu_shader4`'s, and AMD's.

use tepui_ir::{Alu, Dimension, Image, TextureKind};

use super::Operation::{Alu as Op, Median, OfThree};
use super::Slot::T;
use super::textures::{CUBE, D1, D2, D3, RECT, array, old, shadow};
use super::{Domain, FLOAT, Family, GEN_F, HALF, INT, INT16, Row, Shapes, UINT, UINT16, row};
use crate::builtins::functions::texture::Words;
use crate::language::Availability;
use crate::language::Extension::{AmdShaderTrinaryMinmax, AmdTextureTexture4, ExtGpuShader4};

const SHADER4: &Availability = &Availability::extension(&[ExtGpuShader4]);
const TRINARY: &Availability = &Availability::extension(&[AmdShaderTrinaryMinmax]);
const TEXTURE4: &Availability = &Availability::extension(&[AmdTextureTexture4]);

const BUFFER: Image = Image {
    dimension: Dimension::Buffer,
    ..D1
};
const NUMBERS: Domain = (
    &[FLOAT, INT, UINT, HALF, INT16, UINT16],
    Shapes::ScalarsAndVectors,
);

const PROJ: Words = Words::PROJ;
const LOD: Words = Words::LOD;
const GRAD: Words = Words::GRAD;
const OFFSET: Words = Words::OFFSET;

const fn sample(name: &'static str, sampler: Image, words: &[Words]) -> Row {
    old(name, SHADER4, sampler, words)
}

const fn fetch(name: &'static str, sampler: Image, words: &[Words]) -> Row {
    sample(name, sampler, words).of_kind(TextureKind::Fetch)
}

const fn size(name: &'static str, sampler: Image) -> Row {
    sample(name, sampler, &[]).of_kind(TextureKind::Size)
}

impl Row {
    const fn of_kind(mut self, kind: TextureKind) -> Row {
        if let Family::Texture(family) = &mut self.family {
            family.kind = kind;
        }
        self
    }
}

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    row("min3", TRINARY, NUMBERS, &[T, T, T], T, OfThree(Alu::Min)),
    row("max3", TRINARY, NUMBERS, &[T, T, T], T, OfThree(Alu::Max)),
    row("mid3", TRINARY, NUMBERS, &[T, T, T], T, Median),
    old("texture4", TEXTURE4, D2, &[]).of_kind(TextureKind::Gather),
    row("truncate", SHADER4, GEN_F, &[T], T, Op(Alu::Trunc)),

    size("textureSize1D", D1),
    size("textureSize2D", D2),
    size("textureSize3D", D3),
    size("textureSizeCube", CUBE),
    size("textureSize2DRect", RECT),
    size("textureSize1DArray", array(D1)),
    size("textureSize2DArray", array(D2)),
    size("textureSizeBuffer", BUFFER),
    fetch("texelFetch1D", D1, &[]),
    fetch("texelFetch1DOffset", D1, &[OFFSET]),
    fetch("texelFetch2D", D2, &[]),
    fetch("texelFetch2DOffset", D2, &[OFFSET]),
    fetch("texelFetch3D", D3, &[]),
    fetch("texelFetch3DOffset", D3, &[OFFSET]),
    fetch("texelFetch2DRect", RECT, &[]),
    fetch("texelFetch2DRectOffset", RECT, &[OFFSET]),
    fetch("texelFetch1DArray", array(D1), &[]),
    fetch("texelFetch1DArrayOffset", array(D1), &[OFFSET]),
    fetch("texelFetch2DArray", array(D2), &[]),
    fetch("texelFetch2DArrayOffset", array(D2), &[OFFSET]),
    fetch("texelFetchBuffer", BUFFER, &[]),

    sample("texture1DOffset", D1, &[OFFSET]),
    sample("texture1DLodOffset", D1, &[LOD, OFFSET]),
    sample("texture1DGrad", D1, &[GRAD]),
    sample("texture1DGradOffset", D1, &[GRAD, OFFSET]),
    sample("texture1DProjOffset", D1, &[PROJ, OFFSET]),
    sample("texture1DProjLodOffset", D1, &[PROJ, LOD, OFFSET]),
    sample("texture1DProjGrad", D1, &[PROJ, GRAD]),
    sample("texture1DProjGradOffset", D1, &[PROJ, GRAD, OFFSET]),
    sample("texture2DOffset", D2, &[OFFSET]),
    sample("texture2DLodOffset", D2, &[LOD, OFFSET]),
    sample("texture2DGrad", D2, &[GRAD]),
    sample("texture2DGradOffset", D2, &[GRAD, OFFSET]),
    sample("texture2DProjOffset", D2, &[PROJ, OFFSET]),
    sample("texture2DProjLodOffset", D2, &[PROJ, LOD, OFFSET]),
    sample("texture2DProjGrad", D2, &[PROJ, GRAD]),
    sample("texture2DProjGradOffset", D2, &[PROJ, GRAD, OFFSET]),
    sample("texture3DOffset", D3, &[OFFSET]),
    sample("texture3DLodOffset", D3, &[LOD, OFFSET]),
    sample("texture3DGrad", D3, &[GRAD]),
    sample("texture3DGradOffset", D3, &[GRAD, OFFSET]),
    sample("texture3DProjOffset", D3, &[PROJ, OFFSET]),
    sample("texture3DProjLodOffset", D3, &[PROJ, LOD, OFFSET]),
    sample("texture3DProjGrad", D3, &[PROJ, GRAD]),
    sample("texture3DProjGradOffset", D3, &[PROJ, GRAD, OFFSET]),
    sample("textureCubeGrad", CUBE, &[GRAD]),
    sample("texture2DRectOffset", RECT, &[OFFSET]),
    sample("texture2DRectGrad", RECT, &[GRAD]),
    sample("texture2DRectGradOffset", RECT, &[GRAD, OFFSET]),
    sample("texture2DRectProjOffset", RECT, &[PROJ, OFFSET]),
    sample("texture2DRectProjGrad", RECT, &[PROJ, GRAD]),
    sample("texture2DRectProjGradOffset", RECT, &[PROJ, GRAD, OFFSET]),
    sample("texture1DArrayOffset", array(D1), &[OFFSET]),
    sample("texture1DArrayLodOffset", array(D1), &[LOD, OFFSET]),
    sample("texture1DArrayGrad", array(D1), &[GRAD]),
    sample("texture1DArrayGradOffset", array(D1), &[GRAD, OFFSET]),
    sample("texture2DArrayOffset", array(D2), &[OFFSET]),
    sample("texture2DArrayLodOffset", array(D2), &[LOD, OFFSET]),
    sample("texture2DArrayGrad", array(D2), &[GRAD]),
    sample("texture2DArrayGradOffset", array(D2), &[GRAD, OFFSET]),
    sample("shadow1DOffset", shadow(D1), &[OFFSET]),
    sample("shadow1DLodOffset", shadow(D1), &[LOD, OFFSET]),
    sample("shadow1DGrad", shadow(D1), &[GRAD]),
    sample("shadow1DGradOffset", shadow(D1), &[GRAD, OFFSET]),
    sample("shadow1DProjOffset", shadow(D1), &[PROJ, OFFSET]),
    sample("shadow1DProjLodOffset", shadow(D1), &[PROJ, LOD, OFFSET]),
    sample("shadow1DProjGrad", shadow(D1), &[PROJ, GRAD]),
    sample("shadow1DProjGradOffset", shadow(D1), &[PROJ, GRAD, OFFSET]),
    sample("shadow2DOffset", shadow(D2), &[OFFSET]),
    sample("shadow2DLodOffset", shadow(D2), &[LOD, OFFSET]),
    sample("shadow2DGrad", shadow(D2), &[GRAD]),
    sample("shadow2DGradOffset", shadow(D2), &[GRAD, OFFSET]),
    sample("shadow2DProjOffset", shadow(D2), &[PROJ, OFFSET]),
    sample("shadow2DProjLodOffset", shadow(D2), &[PROJ, LOD, OFFSET]),
    sample("shadow2DProjGrad", shadow(D2), &[PROJ, GRAD]),
    sample("shadow2DProjGradOffset", shadow(D2), &[PROJ, GRAD, OFFSET]),
    sample("shadowCube", shadow(CUBE), &[]),
    sample("shadowCubeGrad", shadow(CUBE), &[GRAD]),
    sample("shadow2DRectOffset", shadow(RECT), &[OFFSET]),
    sample("shadow2DRectGrad", shadow(RECT), &[GRAD]),
    sample("shadow2DRectGradOffset", shadow(RECT), &[GRAD, OFFSET]),
    sample("shadow2DRectProjOffset", shadow(RECT), &[PROJ, OFFSET]),
    sample("shadow2DRectProjGrad", shadow(RECT), &[PROJ, GRAD]),
    sample("shadow2DRectProjGradOffset", shadow(RECT), &[PROJ, GRAD, OFFSET]),
    sample("shadow1DArrayOffset", shadow(array(D1)), &[OFFSET]),
    sample("shadow1DArrayLodOffset", shadow(array(D1)), &[LOD, OFFSET]),
    sample("shadow1DArrayGrad", shadow(array(D1)), &[GRAD]),
    sample("shadow1DArrayGradOffset", shadow(array(D1)), &[GRAD, OFFSET]),
    sample("shadow2DArrayOffset", shadow(array(D2)), &[OFFSET]),
    sample("shadow2DArrayGrad", shadow(array(D2)), &[GRAD]),
    sample("shadow2DArrayGradOffset", shadow(array(D2)), &[GRAD, OFFSET]),
];
