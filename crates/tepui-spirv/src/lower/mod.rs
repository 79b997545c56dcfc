//! Takes out of a module what SPIR-V cannot say, and checks its interface.

mod interface;

use tepui_ir::layout::Packing;
use tepui_ir::{Function, Global, Module, Opaque, Scalar, Type};
use tepui_opt::analysis::may_have_nonuniform;
use tepui_opt::lower::{ExitRules, inline_calls, single_level_exits, split_aggregate_accesses};
use tepui_source::Diagnostic;

use crate::{Options, Version};

/// A universal limit of SPIR-V.
const MAX_PARAMETERS: usize = 255;

const EXIT_RULES: ExitRules = ExitRules {
    continue_crosses_switch: true,
    continue_crosses_block: true,
};

/// Gives the 8- and 16-bit types that need a capability to be stored, and none to be computed with.
pub(crate) fn lower(module: &mut Module, options: &Options) -> Result<Vec<Scalar>, Diagnostic> {
    for global in &module.globals {
        interface::check(module, global)?;
    }
    // Only where a handle is picked can it be seen that it is not uniform.
    let is_nonuniform = may_have_nonuniform(module);
    inline_calls(module, |module, function| {
        let is_handle =
            |param: &tepui_ir::Param| module.types.contents(param.ty.pointee()).has_opaque;
        has_no_signature(module, function)
            || (is_nonuniform && function.params.iter().any(is_handle))
    })?;
    single_level_exits(module, EXIT_RULES);
    split_aggregate_accesses(module, |module, pointer| {
        needs_copy_by_parts(module, pointer, options.version)
    });
    Ok(narrow_types(module))
}

fn narrow_types(module: &mut Module) -> Vec<Scalar> {
    let brings_them = |&name| {
        let name = module.names.text(name);
        name.contains("bit_storage") || name.contains("explicit_arithmetic_types")
    };
    match module.extensions.iter().any(brings_them) {
        true => tepui_opt::lower::widen_stored_numbers(module),
        false => Vec::new(),
    }
}

/// Whether no function type fits every call. A storage image's format is part of its SPIR-V
/// type, and only a whole variable or an element of an array of textures can be an argument.
fn has_no_signature(module: &Module, function: &Function) -> bool {
    let cannot_pass = |ty: Type| {
        let handle = module.types.as_opaque(module.types.innermost(ty));
        module.types.contents(ty).has_opaque
            && !matches!(
                handle,
                Some(Opaque::Combined(_) | Opaque::Texture(_) | Opaque::Sampler { .. })
            )
    };
    function.params.len() > MAX_PARAMETERS
        || function.params.iter().any(|p| cannot_pass(p.ty.pointee()))
}

/// Whether `OpCopyLogical` cannot turn what lies behind `pointer` into a plain value.
fn needs_copy_by_parts(module: &Module, pointer: Type, version: Version) -> bool {
    let contents = module.types.contents(pointer.pointee());
    pointer.layout().packing != Packing::None
        && (version < Version::V1_4 || contents.has_scalar(|scalar| scalar == Scalar::Bool))
}

/// The name by which other stages and the application know a global: for a block, its type's.
fn interface_name<'m>(module: &'m Module, global: &Global) -> &'m str {
    let block = module.types.as_struct(module.types.innermost(global.ty));
    let block = block.filter(|definition| definition.is_block);
    module.names.text(block.map_or(global.name, |b| b.name))
}

/// Whether a global is a built-in variable, or `gl_in` or `gl_out`.
pub(crate) fn is_builtin(module: &Module, global: &Global) -> bool {
    let block = module.types.as_struct(module.types.innermost(global.ty));
    let first_member = block.and_then(|block| block.members.first());
    global.builtin.is_some() || first_member.is_some_and(|member| member.builtin.is_some())
}
