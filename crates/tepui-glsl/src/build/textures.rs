//! Picks the texture function that this version has for a lookup, and orders its arguments.

use tepui_ir::{
    Api, Dimension, Image, Profile, Scalar, Stage, TextureKind, TextureOp, TextureOperands, Type,
    Value,
};

use super::FunctionBuilder;
use crate::syntax::{Callee, Expr};

/// GLSL's order of the arguments after the sampler.
const ORDER: [TextureOperands; 10] = [
    TextureOperands::COORDINATE,
    TextureOperands::REFERENCE,
    TextureOperands::LOD,
    TextureOperands::GRADIENT_X,
    TextureOperands::GRADIENT_Y,
    TextureOperands::SAMPLE,
    TextureOperands::OFFSET,
    TextureOperands::OFFSETS,
    TextureOperands::BIAS,
    TextureOperands::COMPONENT,
];

impl FunctionBuilder<'_> {
    pub(super) fn texture(&mut self, texture: TextureOp, ty: Type, operands: &[Value]) -> Expr {
        let opaque = self.module.types.as_opaque(self.ty(operands[0]).pointee());
        let image = opaque.and_then(|opaque| opaque.image());
        let mut handle = self.expression(operands[0]);
        if let (Some(image), Some(sampler)) =
            (image, texture.operand(operands, TextureOperands::SAMPLER))
        {
            let shadow = texture.operands.contains(TextureOperands::REFERENCE);
            let parts = vec![handle, self.expression(sampler)];
            handle = Expr::Call(Callee::Combine(Image { shadow, ..image }), parts);
        }
        let mut arguments = vec![handle];
        for kind in ORDER {
            let is_packed =
                |&value: &Value| kind == TextureOperands::REFERENCE && self.ty(value) == Type::VOID;
            if let Some(value) = texture
                .operand(operands, kind)
                .filter(|value| !is_packed(value))
            {
                arguments.push(self.expression(value));
            }
        }
        let name = match image.filter(|_| self.needs_legacy_name(texture, ty)) {
            Some(image) => self.legacy_name(texture, image),
            None if self.is_texture4(texture, image) => "texture4".to_owned(),
            None => self.modern_name(texture),
        };
        Expr::Call(Callee::Builtin(name.into()), arguments)
    }

    fn is_texture4(&self, texture: TextureOp, image: Option<Image>) -> bool {
        let is_plain = |image: Image| {
            (image.dimension, image.arrayed, image.texel) == (Dimension::D2, false, Scalar::F32)
        };
        self.dialect.has_texture4
            && (texture.kind, texture.operands)
                == (TextureKind::Gather, TextureOperands::COORDINATE)
            && image.is_some_and(is_plain)
    }

    fn needs_legacy_name(&self, texture: TextureOp, ty: Type) -> bool {
        let version = self.module.version;
        let is_legacy_shadow =
            texture.operands.contains(TextureOperands::REFERENCE) && ty.is_vector();
        let has_legacy_names = self.module.api == Api::OpenGl
            && (version.profile == Profile::Compatibility || !version.at_least(420, 300));
        // A sampler named `texture` is common in shaders that use the old names.
        let is_hidden =
            has_legacy_names && self.dialect.is_interface_name(&self.modern_name(texture));
        match texture.kind {
            TextureKind::Sample => !self.dialect.is_modern || is_legacy_shadow || is_hidden,
            TextureKind::Fetch | TextureKind::Size => !self.dialect.is_modern,
            _ => false,
        }
    }

    fn modern_name(&self, texture: TextureOp) -> String {
        let base = match texture.kind {
            TextureKind::Sample => {
                return format!(
                    "texture{}{}",
                    lookup_suffix(texture),
                    offset_suffix(texture)
                );
            }
            TextureKind::Fetch => "texelFetch",
            TextureKind::Gather => "textureGather",
            TextureKind::Size => "textureSize",
            TextureKind::Levels => "textureQueryLevels",
            TextureKind::Samples => "textureSamples",
            TextureKind::QueryLod if self.module.version.number < 400 => "textureQueryLOD",
            TextureKind::QueryLod => "textureQueryLod",
        };
        format!("{base}{}", offset_suffix(texture))
    }

    fn legacy_name(&self, texture: TextureOp, image: Image) -> String {
        let has = |operand| texture.operands.contains(operand);
        let base = match texture.kind {
            TextureKind::Fetch => "texelFetch",
            TextureKind::Size => "textureSize",
            _ if image.shadow => "shadow",
            _ => "texture",
        };
        let dimension = match image.dimension {
            Dimension::External => Dimension::D2,
            other => other,
        };
        let array = if image.arrayed { "Array" } else { "" };
        let is_explicit_in_fragment =
            has(TextureOperands::LOD) && self.module.stage == Stage::Fragment;
        let extension = match (
            self.module.version.is_es(),
            has(TextureOperands::GRADIENT_X),
        ) {
            (true, has_gradients) if has_gradients || image.shadow || is_explicit_in_fragment => {
                "EXT"
            }
            (false, true) if !self.dialect.has_gpu_shader4 => "ARB",
            _ => "",
        };
        let lookup = match texture.kind {
            TextureKind::Sample => lookup_suffix(texture),
            _ => "",
        };
        let (dimension, offset) = (dimension.name(), offset_suffix(texture));
        format!("{base}{dimension}{array}{lookup}{offset}{extension}")
    }
}

fn lookup_suffix(texture: TextureOp) -> &'static str {
    let has = |operand| texture.operands.contains(operand);
    match (
        texture.projective,
        has(TextureOperands::LOD),
        has(TextureOperands::GRADIENT_X),
    ) {
        (true, true, _) => "ProjLod",
        (true, _, true) => "ProjGrad",
        (true, ..) => "Proj",
        (_, true, _) => "Lod",
        (_, _, true) => "Grad",
        _ => "",
    }
}

fn offset_suffix(texture: TextureOp) -> &'static str {
    if texture.operands.contains(TextureOperands::OFFSETS) {
        "Offsets"
    } else if texture.operands.contains(TextureOperands::OFFSET) {
        "Offset"
    } else {
        ""
    }
}
