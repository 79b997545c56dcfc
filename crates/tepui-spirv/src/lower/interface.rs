//! SPIR-V matches nothing by name, so the whole interface must have its numbers by now.

use tepui_ir::{AddressSpace, Api, Global, LayoutId, Module, Opaque};
use tepui_source::Diagnostic;

use super::{interface_name, is_builtin};

pub(super) fn check(module: &Module, global: &Global) -> Result<(), Diagnostic> {
    if global.reads_framebuffer() {
        return Err(Diagnostic::error(
            global.span,
            "framebuffer fetch is not supported in SPIR-V",
        ));
    }
    let (missing, flag) = if lacks_location(module, global) {
        ("location", "-fauto-map-locations")
    } else if lacks_binding(module, global) {
        ("binding", "-fauto-bind-uniforms")
    } else {
        return Ok(());
    };
    let name = interface_name(module, global);
    let message = format!("`{name}` needs a {missing} in SPIR-V");
    let help = format!("add `layout({missing} = N)`, or compile with `{flag}`");
    Err(Diagnostic::error(global.span, message).with_help(help))
}

fn lacks_location(module: &Module, global: &Global) -> bool {
    let element = module.types.innermost(global.ty);
    let takes_one = match global.space {
        AddressSpace::Input | AddressSpace::Output => true,
        AddressSpace::Uniform => {
            module.types.as_opaque(element).is_none() && module.types.as_special(element).is_none()
        }
        _ => false,
    };
    let block = module.types.as_struct(element);
    let members = block.into_iter().flat_map(|block| &block.members);
    let mut qualifiers = (members.map(|member| &member.qualifiers)).chain([&global.qualifiers]);
    takes_one
        && !is_builtin(module, global)
        && qualifiers.all(|one| one.get(LayoutId::Location).is_none() && one.decorations.is_none())
}

/// OpenGL takes a missing binding as 0. Vulkan has no such rule.
fn lacks_binding(module: &Module, global: &Global) -> bool {
    let handle = module.types.as_opaque(module.types.innermost(global.ty));
    let takes_one = match global.space {
        AddressSpace::UniformBlock | AddressSpace::StorageBlock => true,
        AddressSpace::Uniform => !matches!(handle, None | Some(Opaque::Subroutine(_))),
        _ => false,
    };
    takes_one && module.api == Api::Vulkan && global.qualifiers.get(LayoutId::Binding).is_none()
}
