//! Locations of inputs, outputs and loose uniforms, which SPIR-V never matches by name.

use tepui_ir::layout::location_count;
use tepui_ir::{AddressSpace, Global, LayoutId, Module, Opaque, Type, TypeData, Types};
use tepui_source::Diagnostic;

use super::slots::Slots;
use super::{interface_name, is_builtin};

/// Numbers what has no location in the order of declaration, as glslc does for a lone stage.
pub(super) fn assign(module: &mut Module) {
    for space in [
        AddressSpace::Input,
        AddressSpace::Output,
        AddressSpace::Uniform,
    ] {
        let mut slots = Slots::default();
        let mut unplaced = Vec::new();
        for id in module.global_ids() {
            let global = module.global(id);
            if global.space == space && takes_location(module, global) {
                given_locations(module, global).for_each(|(at, count)| slots.reserve(at, count));
                unplaced.extend((!has_location(module, global)).then_some(id));
            }
        }
        for id in unplaced {
            let location = slots.allocate(0, count(module, module.global(id)));
            let qualifiers = &mut module.global_mut(id).qualifiers;
            qualifiers.resolve(LayoutId::Location, location);
        }
    }
}

pub(super) fn check(module: &Module, global: &Global) -> Result<(), Diagnostic> {
    if !takes_location(module, global) || has_location(module, global) {
        return Ok(());
    }
    let name = interface_name(module, global);
    Err(
        Diagnostic::error(global.span, format!("`{name}` needs a location in SPIR-V"))
            .with_help("add `layout(location = N)`, or compile with `-fauto-map-locations`"),
    )
}

fn takes_location(module: &Module, global: &Global) -> bool {
    let handle = module.types.as_opaque(module.types.innermost(global.ty));
    let is_located = match global.space {
        AddressSpace::Input | AddressSpace::Output => true,
        AddressSpace::Uniform => {
            let has_own = global.qualifiers.get(LayoutId::Location).is_some();
            handle.is_none() || (has_own && !matches!(handle, Some(Opaque::Subroutine(_))))
        }
        _ => false,
    };
    is_located && !is_builtin(module, global)
}

fn has_location(module: &Module, global: &Global) -> bool {
    given_locations(module, global).next().is_some()
}

/// The start and length of each stretch that a global, or else each of its members, has.
fn given_locations<'m>(
    module: &'m Module,
    global: &Global,
) -> impl Iterator<Item = (u32, u32)> + use<'m> {
    let whole = global.qualifiers.get(LayoutId::Location);
    let block = module.types.as_struct(module.types.innermost(global.ty));
    let members = block.into_iter().flat_map(|block| &block.members);
    let of_members = members.filter_map(|member| {
        let start = member.qualifiers.get(LayoutId::Location)?;
        Some((start, location_count(&module.types, member.ty)))
    });
    of_members.chain(whole.map(|start| (start, count(module, global))))
}

fn count(module: &Module, global: &Global) -> u32 {
    match global.space {
        AddressSpace::Uniform => uniform_count(&module.types, global.ty),
        _ if module.is_per_vertex(global) => {
            location_count(&module.types, module.types.part(global.ty, 0))
        }
        _ => location_count(&module.types, global.ty),
    }
}

/// A uniform takes one location for each scalar, vector, matrix and handle in it.
fn uniform_count(types: &Types, ty: Type) -> u32 {
    match types.data(ty) {
        Some(TypeData::Array(element, length)) => {
            uniform_count(types, *element).saturating_mul(length.for_layout())
        }
        _ => types.contents(ty).leaves,
    }
}
