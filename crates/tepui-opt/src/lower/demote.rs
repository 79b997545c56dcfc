//! `discard` as a demotion, which is what glslc makes of it from SPIR-V 1.6 on.
//!
//! The fragment goes on as a helper, so that its neighbours keep their derivatives. A `discard` in
//! a loop still ends the invocation, since it may be all that ends the loop. This must run before
//! the optimiser, which counts on nothing following a `discard`.

use tepui_ir::{Body, Builtin, Inst, Intrinsic, Module, Op, Qualifier, Type, Value};

use crate::PassSet;
use crate::rebuild::{Folder, Replay, Source, known_arm};

pub fn discard_as_demote(module: &mut Module) {
    let mut has_demoted = false;
    for function in module.function_ids() {
        let has_discard =
            |body: &mut Body| super::find_inst(body, |inst| inst.op == Op::Discard).is_some();
        let Some(body) = module.function_mut(function).body.take_if(has_discard) else {
            continue;
        };
        let result = module.function(function).result;
        let mut demoter = Demoter {
            out: Folder::new(module, &body, PassSet::NONE),
            exit: Some(Op::Return),
            result,
        };
        demoter.function(&body);
        let body = demoter.out.finish();
        module.function_mut(function).body = Some(body);
        has_demoted = true;
    }
    let helpers = module
        .globals
        .iter_mut()
        .filter(|global| global.builtin == Some(Builtin::HelperInvocation));
    for helper in helpers.filter(|_| has_demoted) {
        helper.qualifiers.flags |= Qualifier::VOLATILE;
    }
}

struct Demoter<'m> {
    out: Folder<'m>,
    /// The old terminator that goes on after the current region. `None` within a loop.
    exit: Option<Op>,
    result: Type,
}

impl<'m> Replay<'m> for Demoter<'m> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        let outer = self.exit;
        match (inst.op, outer) {
            // What follows an `if` whose arms all discarded can now be reached.
            (Op::Discard | Op::Unreachable, Some(exit)) => {
                if inst.op == Op::Discard {
                    self.out
                        .raw
                        .push(Op::Intrinsic(Intrinsic::Demote), Type::VOID, &[]);
                }
                let has_result = exit == Op::Return && self.result != Type::VOID;
                let undefined = has_result.then(|| self.out.raw.undefined(self.result));
                self.out.terminate(source.op(exit), undefined.as_slice());
            }
            (op, _) => {
                self.exit = match op.control() {
                    None => outer,
                    Some(control) if !source.body.results(control).is_empty() => None,
                    Some(_) if matches!(op, Op::Loop(_)) => None,
                    // The arm that is sure to run takes the place of the `if`, and has no `Yield`.
                    Some(_)
                        if known_arm(&self.out, source, inst, &source.operands(inst)).is_some() =>
                    {
                        outer
                    }
                    Some(_) if matches!(op, Op::If(_)) => outer.and(Some(Op::Yield)),
                    Some(control) => outer.and(Some(Op::Break(control))),
                };
                self.copy(source, value, inst);
                self.exit = outer;
            }
        }
    }
}
