//! Makes plain 2D textures of rectangles and external images, which Vulkan lacks.
//!
//! A lookup in a rectangle counts texels, so its coordinates and gradients are divided by the size.

use tepui_ir::{
    Alu, Dimension, Lanes, Module, Op, Opaque, Operands, Precision, Scalar, TextureKind, TextureOp,
    TextureOperands, Type, Value,
};
use tepui_opt::rebuild::Folder;

use super::edit;

pub(super) fn in_vulkan(mut opaque: Opaque) -> Opaque {
    if let Opaque::Combined(image) | Opaque::Storage(image) = &mut opaque
        && matches!(image.dimension, Dimension::Rect | Dimension::External)
    {
        image.dimension = Dimension::D2;
    }
    opaque
}

/// Runs when no handle is in a struct or in more than one array.
pub(super) fn normalise(module: &mut Module) {
    let mut is_rectangle = vec![false; module.globals.len()];
    let mut is_changed = false;
    for id in module.global_ids() {
        let old = module.global(id).ty;
        let handle = module.types.as_opaque(module.types.innermost(old));
        let Some(handle) = handle.filter(|&handle| in_vulkan(handle) != handle) else {
            continue;
        };
        let mut ty = module.types.opaque(in_vulkan(handle));
        if let Some((_, length)) = module.types.as_array(old) {
            ty = module.types.array(ty, length);
        }
        module.global_mut(id).ty = ty;
        is_rectangle[id.index()] = (handle.image()).is_some_and(|i| i.dimension == Dimension::Rect);
        is_changed = true;
    }
    if is_changed {
        edit::rewrite(module, |out, inst, operands| {
            let Op::Texture(op) = inst.op else {
                return None;
            };
            let texture = out.body().path(operands[0]).0.as_global()?;
            is_rectangle[texture.index()].then(|| {
                let op = adapt(out, op, operands);
                out.emit(Op::Texture(op), inst.ty, operands)
            })
        });
    }
}

fn adapt(out: &mut Folder, mut op: TextureOp, operands: &mut Operands) -> TextureOp {
    if matches!(op.kind, TextureKind::Fetch | TextureKind::Size) {
        op.operands |= TextureOperands::LOD;
        if let Some(position) = op.position(TextureOperands::LOD) {
            operands.insert(position, out.raw.int(0));
        }
        return op;
    }
    // Texels are too many for a `mediump` fraction.
    let mode = out.raw.mode;
    out.raw.mode.precision = Precision::None;
    let size = size_of(out, operands[0]);
    let scaled = [
        TextureOperands::COORDINATE,
        TextureOperands::GRADIENT_X,
        TextureOperands::GRADIENT_Y,
    ];
    for position in scaled.into_iter().filter_map(|one| op.position(one)) {
        let given = operands[position];
        let texels = out.shuffle(&[given], Lanes::swizzle(0..2));
        let fraction = out.alu(Alu::Div, Type::VEC2, &[texels, size]);
        operands[position] = match out.ty(given).width() {
            2 => fraction,
            _ => out.raw.gather(&[(fraction, 0), (fraction, 1), (given, 2)]),
        };
    }
    out.raw.mode = mode;
    op
}

fn size_of(out: &mut Folder, texture: Value) -> Value {
    let query = TextureOp {
        kind: TextureKind::Size,
        projective: false,
        operands: TextureOperands::LOD,
    };
    let (level, ty) = (out.raw.int(0), Type::vector(Scalar::I32, 2));
    let size = out.emit(Op::Texture(query), ty, &[texture, level]);
    out.raw.convert(size, Scalar::F32)
}
