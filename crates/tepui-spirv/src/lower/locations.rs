//! Locations of inputs, outputs and loose uniforms, which SPIR-V never matches by name.

use tepui_ir::layout::location_count;
use tepui_ir::{AddressSpace, Global, LayoutId, Module, Opaque, Type, TypeData, Types};
use tepui_source::Diagnostic;

use super::slots::Slots;
use super::{interface_name, is_builtin};

/// Numbers what has no location in the order of declaration. An input takes the location of the
/// previous stage's output of the same name.
pub(super) fn assign(stages: &mut [Module]) {
    // The uniforms, the first stage's inputs, and then the outputs of each stage.
    let mut ranges: Vec<Slots> = Vec::new();
    ranges.resize_with(stages.len() + 2, Slots::default);
    let range_of = |stage: usize, global: &Global| match global.space {
        AddressSpace::Input => stage + 1,
        AddressSpace::Output => stage + 2,
        _ => 0,
    };
    for (stage, module) in stages.iter().enumerate() {
        for global in module.globals.iter().filter(|g| takes_location(module, g)) {
            let range = &mut ranges[range_of(stage, global)];
            for (start, count) in given_locations(module, global) {
                range.reserve(interface_name(module, global), start, count);
            }
        }
    }
    for (stage, module) in stages.iter_mut().enumerate() {
        for id in module.global_ids() {
            let global = module.global(id);
            if takes_location(module, global) && !has_location(module, global) {
                let range = &mut ranges[range_of(stage, global)];
                let name = interface_name(module, global);
                let location = range.allocate(name, 0, count(module, global));
                let qualifiers = &mut module.global_mut(id).qualifiers;
                qualifiers.resolve(LayoutId::Location, location);
            }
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
