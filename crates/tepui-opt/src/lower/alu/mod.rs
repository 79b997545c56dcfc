//! Expands the built-in functions that a target lacks into simpler ones.
//!
//! The algebraic rules form some of them anew, `length` from `sqrt(dot(x, x))` for one. So this
//! pass applies no rule, and a target that optimises afterwards runs it again last.

mod common;
mod float_bits;
mod geometry;
mod packing;
mod transcendental;

use tepui_ir::{Alu, Inst, Intrinsic, Module, Op, Type, Value};

use super::math::Math;
use crate::rebuild::{Folder, Replay, Source};
use crate::{Pass, PassSet};

/// Tells from an op and the type of its first operand whether the target lacks it.
pub type AluPicker<'a> = &'a dyn Fn(Alu, Type) -> bool;

/// Expands the ops on scalars and vectors that `must_expand` picks, and every `fwidth`. An op
/// with no formula here stays. Of `sqrt` and `inverse_sqrt`, a target must have one.
pub fn expand_alu(module: &mut Module, passes: PassSet, must_expand: AluPicker) -> bool {
    expand_all(module, passes, must_expand, true)
}

/// The same for a target that has `fwidth`, and that wants no other change to the code.
pub fn expand_only_picked_alu(module: &mut Module, must_expand: AluPicker) {
    expand_all(module, PassSet::NONE, must_expand, false);
}

fn expand_all(
    module: &mut Module,
    passes: PassSet,
    must_expand: AluPicker,
    expands_fwidth: bool,
) -> bool {
    let mut is_changed = false;
    super::for_each_body(module, |module, body| {
        super::find_inst(body, |inst| match inst.op {
            Op::Alu(alu) => must_expand(alu, module.type_of(body, body.operands(inst)[0])),
            op => expands_fwidth && summed_derivatives(op).is_some(),
        })?;
        let mut expander = Expander {
            out: Folder::new(module, body, passes.without(Pass::Algebra)),
            must_expand,
            expands_fwidth,
        };
        expander.function(body);
        is_changed = true;
        Some(expander.out.finish())
    });
    is_changed
}

fn summed_derivatives(op: Op) -> Option<[Intrinsic; 2]> {
    use Intrinsic::*;
    match op {
        Op::Intrinsic(Fwidth) => Some([Ddx, Ddy]),
        Op::Intrinsic(FwidthFine) => Some([DdxFine, DdyFine]),
        Op::Intrinsic(FwidthCoarse) => Some([DdxCoarse, DdyCoarse]),
        _ => None,
    }
}

/// The formula for one op, if there is one.
pub(super) fn expand(m: &Math, alu: Alu, ty: Type, operands: &[Value]) -> Option<Value> {
    common::expand(m, alu, ty, operands)
        .or_else(|| geometry::expand(m, alu, operands))
        .or_else(|| transcendental::expand(m, alu, operands))
        .or_else(|| float_bits::expand(m, alu, ty, operands))
        .or_else(|| packing::expand(m, alu, ty, operands[0]))
}

struct Expander<'a, 'm> {
    out: Folder<'m>,
    must_expand: AluPicker<'a>,
    expands_fwidth: bool,
}

impl<'m> Replay<'m> for Expander<'_, 'm> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        let new = if let Op::Alu(alu) = inst.op {
            Math::new(&mut self.out, self.must_expand).alu(alu, inst.ty, &source.operands(inst))
        } else if let Some(derivatives) =
            summed_derivatives(inst.op).filter(|_| self.expands_fwidth)
        {
            let operands = source.operands(inst);
            let [x, y] = derivatives.map(|d| self.out.emit(Op::Intrinsic(d), inst.ty, &operands));
            let m = Math::new(&mut self.out, self.must_expand);
            m.add(m.abs(x), m.abs(y))
        } else {
            return self.copy(source, value, inst);
        };
        source.bind_named(&mut self.out, value, new);
    }
}
