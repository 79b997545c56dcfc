//! Finds what a module takes from the extensions that only SPIR-V has a form for.

use tepui_source::Span;

use crate::{
    AddressSpace, ArrayLength, AtomicOp, Body, Global, ImageOp, Inst, Module, Op, Opaque, Scalar,
    TextureOperands, Type,
};

impl Module {
    /// The first thing that no version of GLSL has, and where it is. It is named as the subject of
    /// "is not supported". A target that lacks Vulkan's extensions asks this before all else.
    pub fn first_extended_use(&self) -> Option<(Span, String)> {
        if self.stage.is_extended() {
            return Some((Span::NONE, format!("a {} shader", self.stage.description())));
        } else if self.extensions.is_empty() {
            return None;
        } else if let Some(mode) = self.modes.flags.names().next() {
            return Some((Span::NONE, format!("`{mode}`")));
        } else if !self.raw.is_empty() {
            return Some((Span::NONE, "`GL_EXT_spirv_intrinsics`".to_owned()));
        }
        let of_global = |global: &Global| Some((global.span, self.extended_global(global)?));
        let mut found = self.globals.iter().find_map(of_global);
        for body in self.functions.iter().filter_map(|f| f.body.as_ref()) {
            body.walk(Body::ROOT, &mut |_, inst| {
                let place = Span::new(inst.origin.location, inst.origin.location);
                if found.is_none() {
                    found = self.extended_inst(body, inst).map(|what| (place, what));
                }
            });
        }
        found
    }

    fn extended_global(&self, global: &Global) -> Option<String> {
        if global.reads_framebuffer() {
            return Some("framebuffer fetch".to_owned());
        }
        let is_unsized = matches!(
            self.types.as_array(global.ty),
            Some((_, ArrayLength::Runtime))
        );
        let block = self.types.as_struct(self.types.innermost(global.ty));
        let mut members = block.into_iter().flat_map(|block| &block.members);
        let is_viewport_output = global.space == AddressSpace::Output
            && self.stage != crate::Stage::Geometry
            && matches!(
                global.builtin,
                Some(crate::Builtin::Layer | crate::Builtin::ViewportIndex)
            );
        let is_extended = is_unsized
            || is_viewport_output
            || global.space.is_extended()
            || global.space == AddressSpace::Workgroup && global.qualifiers.packing.is_some()
            || global.builtin.is_some_and(|builtin| builtin.is_extended())
            || global.qualifiers.flags.is_extended()
            || members.any(|member| member.qualifiers.flags.is_extended());
        let name = if global.name.is_none() {
            block.map_or(global.name, |block| block.name)
        } else {
            global.name
        };
        (self.extended_type(global.ty)).or_else(|| {
            is_extended.then(|| format!("the declaration of `{}`", self.names.text(name)))
        })
    }

    fn extended_type(&self, ty: Type) -> Option<String> {
        use Scalar::{Bool, F32, F64, I32, U32};
        let is_sized = |scalar| !matches!(scalar, Bool | I32 | U32 | F32 | F64);
        let contents = self.types.contents(ty.pointee());
        let is_extended = match self.types.as_opaque(self.types.innermost(ty.pointee())) {
            Some(Opaque::AccelerationStructure | Opaque::RayQuery) => true,
            Some(opaque) => opaque.image().is_some_and(|image| is_sized(image.texel)),
            None => contents.has_special || contents.has_scalar(is_sized),
        };
        is_extended.then(|| format!("the type `{}`", self.type_name(ty)))
    }

    fn extended_inst(&self, body: &Body, inst: &Inst) -> Option<String> {
        let operands = body.operands(inst);
        let is_sparse = self.types.is_aggregate(inst.ty);
        let what = match inst.op {
            Op::Intrinsic(intrinsic) if intrinsic.is_extended() => {
                return Some(format!("`{}`", intrinsic.name()));
            }
            Op::Texture(_) | Op::Image(_) if is_sparse => "a sparse lookup",
            Op::Texture(lookup) if lookup.operands.contains(TextureOperands::MIN_LOD) => {
                "a clamped lookup"
            }
            Op::Atomic(op) | Op::Image(ImageOp::Atomic(op))
                if inst.ty.is_float() && op != AtomicOp::Exchange =>
            {
                "this atomic on floats"
            }
            Op::Atomic(_) | Op::Image(ImageOp::Atomic(_))
                if !self.atomic_scope(body, inst).is_empty() =>
            {
                "an atomic with a scope"
            }
            _ => {
                let types = operands.iter().map(|&operand| self.type_of(body, operand));
                return types.chain([inst.ty]).find_map(|ty| self.extended_type(ty));
            }
        };
        Some(what.to_owned())
    }

    /// The operands of an atomic that follow its data: none, or its scope and semantics.
    fn atomic_scope<'b>(&self, body: &'b Body, inst: &Inst) -> &'b [crate::Value] {
        let operands = body.operands(inst);
        let leading = match inst.op {
            Op::Atomic(op) => 1 + op.data_count(),
            Op::Image(ImageOp::Atomic(op)) => {
                let handle = self
                    .types
                    .as_opaque(self.type_of(body, operands[0]).pointee());
                let has_sample = handle
                    .and_then(Opaque::image)
                    .is_some_and(|image| image.multisampled);
                2 + usize::from(has_sample) + op.data_count()
            }
            _ => operands.len(),
        };
        operands.get(leading..).unwrap_or_default()
    }
}
