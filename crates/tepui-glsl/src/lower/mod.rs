//! Rewrites the IR until each instruction has a spelling in the module's version.
//!
//! The result goes beyond what the verifier accepts, in four ways that GLSL has a spelling for:
//!
//! - Component-wise arithmetic and `Convert` may take whole matrices (see [`matrices`]).
//! - A `Select` of vectors may have a scalar condition (see [`operators`]).
//! - A lookup's coordinate may hold its reference too (see [`textures`]).
//! - A `Convert` to the same type asks for a variable of another precision (see [`precision`]).

mod hidden;
mod indices;
mod matrices;
mod operators;
mod precision;
mod rewrite;
mod textures;

use tepui_ir::{Body, Builder, FunctionId, Inst, Module, Op, Value};
use tepui_opt::lower::{
    ExitRules, expand_only_picked_alu, single_level_exits, widen_stored_numbers,
};

use crate::dialect::Dialect;
use rewrite::{Rewriter, rewrite};

/// Gives the functions that must be written before the interface.
pub fn lower(module: &mut Module, dialect: &Dialect) -> Vec<FunctionId> {
    // A block is written as a loop of one trip, which would catch the `continue`.
    let rules = ExitRules {
        continue_crosses_switch: true,
        continue_crosses_block: false,
    };
    single_level_exits(module, rules);
    // Where a narrow type can only be stored, it has neither literals nor variables.
    if (module.extensions.iter()).any(|&name| module.names.text(name).ends_with("bit_storage")) {
        widen_stored_numbers(module);
    }
    expand_only_picked_alu(module, &|alu, ty| {
        operators::needs_formula(dialect, alu, ty)
    });

    replace_bodies(module, |module, _, body| {
        rewrite(module, body, &mut Spellings { dialect })
    });
    let early = hidden::call_through_functions(module, dialect);
    if dialect.has_precision {
        replace_bodies(module, precision::keep);
    }
    early
}

fn replace_bodies(
    module: &mut Module,
    mut new: impl FnMut(&mut Module, FunctionId, &Body) -> Body,
) {
    for id in module.function_ids() {
        if let Some(body) = module.function_mut(id).body.take() {
            module.function_mut(id).body = Some(new(module, id, &body));
        }
    }
}

struct Spellings<'a> {
    dialect: &'a Dialect,
}

impl Rewriter for Spellings<'_> {
    fn replace(
        &mut self,
        b: &mut Builder,
        _: Value,
        inst: &Inst,
        operands: &[Value],
    ) -> Option<Value> {
        match inst.op {
            Op::Alu(alu) => operators::expand(b, self.dialect, alu, inst.ty, operands),
            Op::Construct if inst.ty.is_matrix() => {
                matrices::join(b, self.dialect, inst.ty, operands)
            }
            Op::Access => indices::past_default_length(b, inst.ty, operands),
            Op::Texture(texture) => textures::pack_coordinate(b, texture, inst.ty, operands),
            _ => None,
        }
    }
}
