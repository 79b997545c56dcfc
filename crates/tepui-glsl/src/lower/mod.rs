//! Rewrites the IR until each instruction has a spelling in the module's version.
//!
//! The result goes beyond what the verifier accepts, in four ways that GLSL has a spelling for:
//!
//! - Component-wise arithmetic and `Convert` may take whole matrices (see [`matrices`]).
//! - A `Select` of vectors may have a scalar condition (see [`operators`]).
//! - A lookup's coordinate may hold its reference too (see [`textures`]).
//! - A `Convert` to the same type asks for a variable of another precision (see [`precision`]).

mod indices;
mod matrices;
mod operators;
mod precision;
mod rewrite;
mod textures;

use tepui_ir::{Builder, Inst, Module, Op, Value};
use tepui_opt::lower::{ExitRules, single_level_exits};

use crate::dialect::Dialect;
use rewrite::{Rewriter, rewrite};

pub fn lower(module: &mut Module, dialect: &Dialect) {
    // A block is written as a loop of one trip, which would catch the `continue`.
    let rules = ExitRules {
        continue_crosses_switch: true,
        continue_crosses_block: false,
    };
    single_level_exits(module, rules);
    // Where a narrow type can only be stored, it has neither literals nor variables.
    if (module.extensions.iter()).any(|&name| module.names.text(name).ends_with("bit_storage")) {
        tepui_opt::lower::widen_stored_numbers(module);
    }

    for id in module.function_ids() {
        let Some(body) = module.function_mut(id).body.take() else {
            continue;
        };
        let mut body = rewrite(module, &body, &mut Spellings { dialect });
        if dialect.has_precision {
            body = precision::keep(module, id, &body);
        }
        module.function_mut(id).body = Some(body);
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
