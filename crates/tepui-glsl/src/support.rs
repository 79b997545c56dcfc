//! Refuses what the writer has no spelling for.

use tepui_ir::{AddressSpace, Body, Inst, Intrinsic, Module, Op, Qualifier, TextureOperands};
use tepui_source::{Diagnostic, Span};

pub fn check(module: &Module) -> Result<(), Diagnostic> {
    if module.extensions.is_empty() {
        return Ok(());
    }
    let mut found = declaration(module);
    for body in module
        .functions
        .iter()
        .filter_map(|function| function.body.as_ref())
    {
        body.walk(Body::ROOT, &mut |_, inst| {
            if let (None, Some(what)) = (&found, instruction(module, body, inst)) {
                found = Some((Span::new(inst.origin.location, inst.origin.location), what));
            }
        });
    }
    found.map_or(Ok(()), |(span, what)| {
        Err(Diagnostic::error(
            span,
            format!("{what} is not supported in GLSL output"),
        ))
    })
}

fn declaration(module: &Module) -> Option<(Span, &'static str)> {
    if let Some(reference) = module.types.references().first() {
        return Some((reference.span, "a buffer reference"));
    } else if !module.raw.is_empty() {
        return Some((Span::NONE, "`GL_EXT_spirv_intrinsics`"));
    } else if module
        .types
        .iter()
        .any(|(ty, _)| module.types.as_special(ty).is_some())
    {
        return Some((Span::NONE, "a cooperative matrix"));
    }
    module.globals.iter().find_map(|global| match global.space {
        AddressSpace::Workgroup if global.qualifiers.packing.is_some() => {
            Some((global.span, "a `shared` block"))
        }
        _ if global.qualifiers.flags.contains(Qualifier::ZEROED) => {
            Some((global.span, "`{}` on a `shared` variable"))
        }
        _ => None,
    })
}

fn instruction(module: &Module, body: &Body, inst: &Inst) -> Option<&'static str> {
    let is_address = |position: usize| {
        !module
            .type_of(body, body.operands(inst)[position])
            .is_pointer()
    };
    Some(match inst.op {
        Op::Texture(_) | Op::Image(_) if module.types.is_aggregate(inst.ty) => "a sparse lookup",
        Op::Texture(lookup) if lookup.operands.contains(TextureOperands::MIN_LOD) => {
            "a clamped lookup"
        }
        Op::Intrinsic(Intrinsic::Null) => "`{}` as the initialiser of this type",
        Op::Intrinsic(Intrinsic::DebugPrintf) => "`debugPrintfEXT`",
        Op::Intrinsic(Intrinsic::QueryVertexPositions) => "a query of vertex positions",
        Op::Intrinsic(Intrinsic::TraceRay) if is_address(0) => {
            "an acceleration structure at an address"
        }
        Op::Intrinsic(Intrinsic::QueryInitialize) if is_address(1) => {
            "an acceleration structure at an address"
        }
        _ => return None,
    })
}
