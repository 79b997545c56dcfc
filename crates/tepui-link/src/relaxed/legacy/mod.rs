//! Turns the fixed-function pipeline's attributes, varyings and colour outputs into declared
//! variables, which keep their names.

mod attributes;
mod join;

use rustc_hash::FxHashMap;
use tepui_ir::{
    ArrayLength, Builtin, Global, GlobalId, LayoutId, Module, Op, Qualifier, Stage, Type,
};
use tepui_source::Diagnostic;

use self::join::join;
use super::edit;
use crate::Separation;
use crate::usage::Usage;

/// The location of a varying whose other end is not in the program. These lie past the 16 that
/// every device has, where the shader's own varyings seldom reach.
fn fixed_location(builtin: Builtin) -> Option<u32> {
    Some(match builtin {
        Builtin::FrontColor | Builtin::Color => 16,
        Builtin::FrontSecondaryColor | Builtin::SecondaryColor => 17,
        Builtin::BackColor => 18,
        Builtin::BackSecondaryColor => 19,
        Builtin::FogFragCoord => 20,
        Builtin::ClipVertex => 21,
        Builtin::TexCoord => 22,
        _ => return None,
    })
}

/// Gives each old member of `gl_in` and `gl_out` that is used an array of its own.
pub(super) fn separate_from_blocks(module: &mut Module) {
    if matches!(
        module.stage,
        Stage::Vertex | Stage::Fragment | Stage::Compute
    ) {
        return;
    }
    let mut arrays: FxHashMap<(GlobalId, Builtin), GlobalId> = FxHashMap::default();
    edit::redirect(module, |out, block, indices| {
        let &[vertex, member, ref rest @ ..] = indices else {
            return None;
        };
        let module = &mut *out.raw.module;
        let (element, vertices) = module.types.as_array(module.global(block).ty)?;
        let members = &module.types.as_struct(element)?.members;
        let member = members.get(module.as_integer(member)? as usize)?.clone();
        let builtin = member
            .builtin
            .filter(|&one| fixed_location(one).is_some())?;
        let array = *arrays.entry((block, builtin)).or_insert_with(|| {
            let array = Global {
                name: member.name,
                ty: module.types.array(member.ty, vertices),
                qualifiers: member.qualifiers,
                builtin: Some(builtin),
                ..module.global(block).clone()
            };
            module.add_global(array)
        });
        Some(out.access(array.into(), &[&[vertex], rest].concat()))
    });
}

pub(super) fn declare(stages: &mut [Module], separation: Separation) -> Result<(), Diagnostic> {
    let is_joined = separation != Separation::Stages;
    for module in stages.iter_mut() {
        drop_unused(module);
        match module.stage {
            Stage::Vertex => attributes::declare(module)?,
            Stage::Fragment => declare_colour_outputs(module),
            _ => {}
        }
    }
    for consumer in (1..stages.len()).filter(|_| is_joined) {
        let (before, after) = stages.split_at_mut(consumer);
        join(&mut before[consumer - 1], &mut after[0])?;
    }
    for global in stages.iter_mut().flat_map(|module| &mut module.globals) {
        if let Some(location) = global.builtin.and_then(fixed_location) {
            make_plain(global, Some(location));
        }
    }
    Ok(())
}

fn make_plain(global: &mut Global, location: Option<u32>) {
    global.builtin = None;
    let flags = &mut global.qualifiers.flags;
    flags.remove(Qualifier::REDECLARED | Qualifier::REDECLARED_IN_BLOCK);
    if let Some(location) = location {
        global.qualifiers.resolve(LayoutId::Location, location);
    }
}

/// Drops the old built-ins that are only redeclared.
fn drop_unused(module: &mut Module) {
    let usage = Usage::new(module);
    let stays = |id| {
        let global = module.global(id);
        let is_old = global.builtin.and_then(fixed_location).is_some();
        let is_captured = global.qualifiers.get(LayoutId::XfbOffset).is_some();
        !is_old || global.is_mentioned || is_captured || usage.is_active(id)
    };
    let stays: Vec<bool> = module.global_ids().map(stays).collect();
    module.retain_globals(|id| stays[id.index()]);
}

fn declare_colour_outputs(module: &mut Module) {
    for id in module.global_ids() {
        let global = module.global(id);
        let is_old = matches!(global.builtin, Some(Builtin::FragColor | Builtin::FragData));
        if !is_old || !global.is_mentioned {
            continue;
        }
        if let Some(length) = elements_in_use(module, id) {
            module.global_mut(id).ty = module.types.array(Type::VEC4, ArrayLength::Literal(length));
        }
        make_plain(module.global_mut(id), Some(0));
    }
}

/// One more than the highest index into an array, if only constants index it.
pub(super) fn elements_in_use(module: &Module, array: GlobalId) -> Option<u32> {
    let mut length = module.types.as_array(module.global(array).ty).map(|_| 1);
    edit::for_each_inst(module, |_, inst, operands| {
        if operands.contains(&array.into()) {
            let index = operands.get(1).filter(|_| inst.op == Op::Access);
            let index = index.and_then(|&index| module.as_integer(index));
            length = length
                .zip(index)
                .map(|(old, at)| old.max((at as u32).saturating_add(1)));
        }
    });
    length
}
