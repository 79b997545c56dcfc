//! Checks the ops on textures and storage images.

use super::instruction::{Typed, WRONG_COUNT, WRONG_OPERAND, WRONG_RESULT};
use super::memory::{atomic_data, require_general_atomic};
use super::{Check, require};
use crate::{
    ArrayLength, Dimension, Image, ImageOp, Opaque, Scalar, TextureKind, TextureOp,
    TextureOperands as Has, Type,
};

pub(super) fn check_texture(op: TextureOp, inst: &Typed) -> Check {
    use TextureKind::*;
    let has_sampler = op.operands.contains(Has::SAMPLER);
    let filters = matches!(op.kind, Sample | Gather | QueryLod);
    let image = match inst.handle(0) {
        Some(Opaque::Combined(image)) if !has_sampler => image,
        Some(Opaque::Texture(image)) if has_sampler || !filters => image,
        _ => return Err("the handle must be a combined sampler, or a texture with a sampler"),
    };
    require(
        inst.types.len() == 1 + op.operands.iter().count(),
        WRONG_COUNT,
    )?;
    require(
        has_fitting_operands(op, image),
        "the lookup cannot have this set of operands",
    )?;
    for (operand, position) in op.operands.iter().zip(1..) {
        require(
            operand_fits(op, image, operand, position, inst),
            WRONG_OPERAND,
        )?;
    }
    let result = texel_of(inst);
    let expected = match op.kind {
        Sample if op.operands.contains(Has::REFERENCE) && result.is_scalar() => {
            Type::scalar(image.texel)
        }
        Sample | Fetch | Gather => Type::vector(image.texel, 4),
        Size => size_type(image),
        Levels | Samples => Type::I32,
        QueryLod => Type::VEC2,
    };
    require(result == expected, WRONG_RESULT)
}

/// The result, without the residency code of a sparse lookup.
fn texel_of(inst: &Typed) -> Type {
    match inst.module.types.as_struct(inst.result) {
        Some(pair) if pair.members.len() == 2 && pair.members[0].ty == Type::I32 => {
            pair.members[1].ty
        }
        _ => inst.result,
    }
}

fn has_fitting_operands(op: TextureOp, image: Image) -> bool {
    use TextureKind::*;
    let gradients = Has::GRADIENT_X | Has::GRADIENT_Y;
    let levels = Has::BIAS | Has::LOD | gradients;
    let (required, optional) = match op.kind {
        Sample => (
            Has::COORDINATE,
            Has::REFERENCE | levels | Has::OFFSET | Has::MIN_LOD,
        ),
        Fetch if image.multisampled => (Has::COORDINATE | Has::SAMPLE, Has::empty()),
        Fetch => (Has::COORDINATE, Has::LOD | Has::OFFSET),
        Gather => (
            Has::COORDINATE,
            Has::REFERENCE | Has::OFFSET | Has::OFFSETS | Has::COMPONENT,
        ),
        QueryLod => (Has::COORDINATE, Has::empty()),
        Size => (Has::empty(), Has::LOD),
        Levels | Samples => (Has::empty(), Has::empty()),
    };
    op.operands.contains(required)
        && (required | optional | Has::SAMPLER).contains(op.operands)
        && [Has::empty(), Has::BIAS, Has::LOD, gradients].contains(&(op.operands & levels))
        && (!op.projective || op.kind == Sample && !image.arrayed)
}

fn operand_fits(op: TextureOp, image: Image, operand: Has, position: usize, inst: &Typed) -> bool {
    let ty = inst.types[position];
    let is_constant = inst.operands[position].is_const();
    let axes = image.dimension.coordinates();
    let scalar = match op.kind {
        TextureKind::Fetch | TextureKind::Size => Scalar::I32,
        _ => Scalar::F32,
    };
    match operand {
        Has::SAMPLER => matches!(inst.handle(position), Some(Opaque::Sampler { .. })),
        Has::COORDINATE => {
            let has_layer = image.arrayed && op.kind != TextureKind::QueryLod;
            ty == Type::vector(scalar, axes + usize::from(has_layer || op.projective))
        }
        Has::REFERENCE | Has::BIAS | Has::LOD | Has::MIN_LOD => ty == Type::scalar(scalar),
        Has::GRADIENT_X | Has::GRADIENT_Y => ty == Type::vector(scalar, axes),
        Has::OFFSET => ty == Type::vector(Scalar::I32, axes),
        Has::OFFSETS => {
            let four_offsets = (Type::vector(Scalar::I32, 2), ArrayLength::Literal(4));
            is_constant && inst.module.types.as_array(ty) == Some(four_offsets)
        }
        Has::COMPONENT => is_constant && ty == Type::I32,
        _ => ty == Type::I32,
    }
}

fn size_type(image: Image) -> Type {
    let axes = match image.dimension {
        Dimension::Cube => 2,
        dimension => dimension.coordinates(),
    };
    Type::vector(Scalar::I32, axes + usize::from(image.arrayed))
}

pub(super) fn check_image(op: ImageOp, inst: &Typed) -> Check {
    let Some(Opaque::Storage(image)) = inst.handle(0) else {
        return Err("the handle must be a storage image or a subpass input");
    };
    require(
        (image.dimension == Dimension::Subpass) == (op == ImageOp::SubpassLoad),
        "a subpass input has its own load, and no other op",
    )?;
    // The third coordinate of a cube array counts both layers and faces.
    let axes = (image.dimension.coordinates() + usize::from(image.arrayed)).min(3);
    let texel = Type::vector(image.texel, 4);
    let mut operands = vec![inst.types[0]];
    if matches!(op, ImageOp::Load | ImageOp::Store | ImageOp::Atomic(_)) {
        operands.push(Type::vector(Scalar::I32, axes));
    }
    if image.multisampled && !matches!(op, ImageOp::Size | ImageOp::Samples) {
        operands.push(Type::I32);
    }
    let result = match op {
        ImageOp::Load | ImageOp::SubpassLoad => texel,
        ImageOp::Store => {
            operands.push(texel);
            Type::VOID
        }
        ImageOp::Atomic(atomic) => {
            let data = inst.types.strip_prefix(&operands[..]);
            require_general_atomic(atomic)?;
            return atomic_data(
                atomic,
                texel.with_width(1),
                data.ok_or(WRONG_OPERAND)?,
                inst,
            );
        }
        ImageOp::Size => size_type(image),
        ImageOp::Samples => Type::I32,
    };
    inst.takes(&operands)?;
    require(texel_of(inst) == result, WRONG_RESULT)
}
